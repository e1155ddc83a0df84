"""Finds personal facts told in a sentence: "born on 4 May 1990", "a married father of two", "Irish citizen"."""

import re
from collections.abc import Iterator

from rolefit.resume.dates import FULL_DATE
from rolefit.resume.lexicon import either, terms
from rolefit.resume.lines import Range

_BORN, _MARRIED, _PARENT, _CHILD, _COUNT = (
    either(terms("privacy/identity", name)) for name in ("born", "married", "parents", "children", "counts")
)
_COUNTRY = either(terms("places", "countries"))
_CHILDREN = rf"{_COUNT}(?: (?:young|grown|grown-up|adult|small))? {_CHILD}"
_CITIZEN = rf"{either(terms('places', 'demonyms', 'countries'))} "
_FACT = re.compile(
    rf"\b(?:{_BORN} [^\n\d.]{{0,30}}(?:{FULL_DATE.pattern}|(?:19|20)\d\d)"
    rf"(?: (?:in|a|en) (?:new |san |los )?[a-z]+(?:, {_COUNTRY})?)?"
    r"|(?:1[6-9]|[2-7]\d)(?:[ -]years?[ -]old(?! (?:code|system|build|compan|business|student|patient))| jahre alt)"
    rf"|(?:{_MARRIED}|single(?= with {_COUNT} {_CHILD}| {_PARENT}))(?:(?:,| with| and have| mit) {_CHILDREN})?"
    rf"|{_PARENT} (?:of|to) (?:{_CHILDREN}|{_COUNT})"
    rf"|{_CITIZEN}(?:citizen(?:ship)?|nationality|passport holder|national(?=[.,;\n]| with| and| living)))(?!\w)"
)
_CITIZEN_ONLY = re.compile(rf"\b{_CITIZEN}citizen\b")


def personal_facts(folded: str, start: int, end: int, about_self: bool) -> Iterator[Range]:
    """Finds the facts in a section. Unless it is `about_self`, only citizenship counts: the rest describe others."""
    if about_self or folded.find("citizen", start, end) >= 0:
        yield from (found.span() for found in (_FACT if about_self else _CITIZEN_ONLY).finditer(folded, start, end))
