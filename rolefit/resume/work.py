"""Recognises job titles, employers, schools and degrees."""

import re
from functools import lru_cache

from rolefit.resume.lexicon import WORD, either, fold, phrases, terms

_OCCUPATIONS = terms("work", "occupations")
_ENDINGS = tuple(terms("work", "occupation_endings"))
ORGANISATIONS = terms("work", "organisations", "schools")
_SCHOOL = phrases("work", "schools")
_DEGREE = phrases("work", "degrees")
_DEGREES_IN_TITLES = ("phd", "mba", "ba")  # "MBA Intern"; a BA is also a business analyst
_TITLE_LABEL = re.compile(rf"(?<!\w){either(terms('work', 'title_labels'))} ?:\s*")
_BREAK = re.compile(
    r"[,;:|•·()\[\]\t*#]|  +|(?<=\w{4})\. | [-/@]+ |(?<=\w)- "
    r"|\s(?:at|bei|chez|presso|bij|hos|with|for|where|wherein|as an?|as) "
)
_EDGES = ' -–—/"'
_PLACEHOLDER = re.compile(r"\[[A-Z_ ]{2,30}\]")
_LABELS = terms("work", "heading_labels")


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
    return bool(_DEGREE.search(folded) or _SCHOOL.search(folded)) and not any(map(_is_title, _BREAK.split(folded)))


def _is_title(part: str) -> bool:
    words = WORD.findall(part)
    if degree := _DEGREE.match(part.strip()):
        return degree[0] in _DEGREES_IN_TITLES and is_occupation(words[-1])
    if _DEGREE.search(part):
        return False
    return is_occupation(words[-1]) if _SCHOOL.search(part) else any(map(is_occupation, words))


def find_title(rows: list[str]) -> str:
    """The job title among the lines of a position's heading, from which the dates have been taken."""
    for row in rows:
        if (label := _TITLE_LABEL.search(fold(row))) and (parts := _parts(row[label.end() :])):
            return parts[0]
    parts = [part for row in rows for part in _parts(row)]
    return max(parts, key=_title_likeness, default="")


def _parts(row: str) -> list[str]:
    row = _PLACEHOLDER.sub("\t", row)
    cuts = [0, *(edge for found in _BREAK.finditer(fold(row)) for edge in found.span()), len(row)]
    parts = (row[start:end].strip(_EDGES).rstrip(".") for start, end in zip(cuts[::2], cuts[1::2], strict=True))
    return [_without_employer(part.removeprefix("and ")) for part in parts if WORD.search(fold(part))]


def _without_employer(part: str) -> str:
    """Drops the employer from "Engineer in Nimbus Ltd", but leaves "Engineer in Test" whole."""
    title, _, employer = part.partition(" in ")
    return title if WORD.search(fold(title)) and fold(employer).rpartition(" ")[2] in ORGANISATIONS else part


def _title_likeness(part: str) -> int:
    words = WORD.findall(fold(part))
    named = any(map(is_occupation, words))
    if len(words) > 9 or " ".join(words) in _LABELS or (not named and words[0].endswith("ed")):
        return -3
    if words[-1] in ORGANISATIONS and "of" not in words:
        return named - 2
    if named:
        return 3 - (words[-1] in ("tech", "partners") and len(words) < 3)
    return int(words[-1].removesuffix("s").endswith(("er", "or", "ist", "ian", "ant"))) - part.islower()
