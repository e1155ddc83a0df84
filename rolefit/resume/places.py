"""Recognises the parts of a postal address."""

import re

from rolefit.resume.lexicon import either, terms

_PLACES = terms("places", "countries", "regions", "cities")
REGION_CODES = terms("places", "region_codes")
_STREET_WORD = rf"(?<!\w){either(terms('places', 'street_words'))}(?!\w)"
_STREET = re.compile(
    rf"\d\w{{0,4}},? (?:[\w.'-]+ ){{0,4}}{_STREET_WORD}|^{_STREET_WORD}\D{{0,40}}\d"
    rf"|\w{either(terms('places', 'street_endings'))}\.? ?\d"
    r"|^(?!(?:19|20)\d\d )\d{1,5}[a-z]? [a-z]+ [a-z]+$(?<!years)(?<!experience)"
)
_POSTCODE = re.compile(
    r"(?<![\w$€£.,])(?:\d{5,6}(?:-\d{3,4})?|\d\d-\d{3}|\d{4}-\d{3}|\d{3} \d\d(?= [a-z])|(?!19|20)\d{4}(?= [a-z]|$)"
    r"|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]\d\d [a-z\d]{4})(?![\w+%])"
)
_AROUND = re.compile(r"^greater | (?:metropolitan |metro )?area$")


def is_place(folded: str) -> bool:
    """True for a country, a state or a large city."""
    return _AROUND.sub("", folded) in _PLACES or folded.rstrip(".") in _PLACES


def has_street_or_postcode(folded: str) -> bool:
    return bool(_STREET.search(folded) or _POSTCODE.search(folded))
