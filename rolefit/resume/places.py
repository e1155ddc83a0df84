"""Recognises countries, regions and large cities."""

import re

from rolefit.resume.lexicon import terms

_PLACES = terms("places", "countries", "regions", "cities")
REGIONS = terms("places", "regions", "countries") - {"new york", "washington", "singapore"}  # these are cities too
REGION_CODES = terms("places", "region_codes")
_AROUND = re.compile(r"^greater | (?:metropolitan |metro )?area$")


def is_place(folded: str) -> bool:
    """True for a country, a state or a large city."""
    return _AROUND.sub("", folded) in _PLACES or folded.rstrip(".") in _PLACES
