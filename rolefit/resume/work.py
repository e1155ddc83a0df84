"""Recognises the words of job titles, employers, schools and studies."""

import re
from functools import lru_cache

from rolefit.resume.lexicon import WORD, phrases, terms

_OCCUPATIONS = terms("work", "occupations")
_ENDINGS = tuple(terms("work", "occupation_endings"))
ORGANISATIONS = terms("work", "organisations", "schools")
SCHOOL = phrases("work", "schools")
_DEGREE = phrases("work", "degrees")
_DEGREES_IN_TITLES = ("phd", "mba", "ba")  # "MBA Intern"; a BA is also a business analyst
_BREAK = re.compile(
    r"[,;:|•·()\[\]\t*#]|  +|(?<=\w{4})\. | [-/@]+ |(?<=\w)- "
    r"|\s(?:at|bei|chez|presso|bij|hos|with|for|where|wherein|as an?|as) "
)
PLACEHOLDER = (
    r"\[[a-z_ ]{2,30}\]|\bcompany name\b(?! ?:)|\bcity ?, ?state\b|\bcity(?= ,)|(?<=company name )city\b"
    r"|(?:^|(?<=[-|¼“\t] )|(?<=name ))(?:city|state)(?= ?$| ?,)"
)
"""What a template or an anonymiser leaves, in folded text, in the place of an employer, a school or a town."""


@lru_cache(maxsize=8192)
def is_occupation(word: str) -> bool:
    singular = word.removesuffix("s")
    return word in _OCCUPATIONS or singular in _OCCUPATIONS or singular.endswith(_ENDINGS)


@lru_cache(maxsize=512)
def has_occupation(folded: str) -> bool:
    return any(map(is_occupation, WORD.findall(folded)))


def has_degree(folded: str) -> bool:
    return bool(_DEGREE.search(folded))


def is_study(folded: str) -> bool:
    """True for the heading of a degree, and false for a position at a school, or for "PhD Researcher"."""
    return bool(_DEGREE.search(folded) or SCHOOL.search(folded)) and not any(map(_is_title, _BREAK.split(folded)))


def _is_title(part: str) -> bool:
    words = WORD.findall(part)
    if degree := _DEGREE.match(part.strip()):
        return degree[0] in _DEGREES_IN_TITLES and is_occupation(words[-1])
    if _DEGREE.search(part):
        return False
    return is_occupation(words[-1]) if SCHOOL.search(part) else any(map(is_occupation, words))
