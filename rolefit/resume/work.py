"""The words of working life: job titles, employers, schools and degrees."""

import re
from functools import lru_cache

from rolefit.resume.lexicon import WORD, either, fold, phrases, terms

_OCCUPATIONS = terms("work", "occupations")
_ENDINGS = tuple(terms("work", "occupation_endings"))
ORGANISATIONS = terms("work", "organisations", "schools")
_SCHOOL = phrases("work", "schools")
_DEGREE = phrases("work", "degrees")
_TITLE_LABEL = re.compile(rf"(?<!\w){either(terms('work', 'title_labels'))} ?:\s*")
_BREAK = re.compile(r"[,;:|•·()\[\]\t*#]|  +| [-/@]+ |(?<=\w)- | (?:at|bei|chez|presso|bij|hos|with|for|as an?|as) ")
_EDGES = " .-–—/"


@lru_cache(maxsize=8192)
def is_occupation(word: str) -> bool:
    singular = word.removesuffix("s")
    return word in _OCCUPATIONS or singular in _OCCUPATIONS or singular.endswith(_ENDINGS)


def has_occupation(folded: str) -> bool:
    return any(map(is_occupation, WORD.findall(folded)))


def has_degree(folded: str) -> bool:
    return bool(_DEGREE.search(folded))


def is_study(folded: str) -> bool:
    """True for the heading of a degree, and false for a job at a school or a job that names a degree."""
    parts = [part for part in _BREAK.split(folded) if not _DEGREE.search(part) and not _SCHOOL.search(part)]
    return bool(_DEGREE.search(folded) or _SCHOOL.search(folded)) and not any(map(has_occupation, parts))


def find_title(rows: list[str]) -> str:
    """The job title among the lines of a job's heading, from which the dates have been taken."""
    for row in rows:
        if (label := _TITLE_LABEL.search(fold(row))) and (parts := _parts(row[label.end() :])):
            return parts[0]
    parts = [part for row in rows for part in _parts(row)]
    return max(parts, key=_title_likeness, default="")


def _parts(row: str) -> list[str]:
    cuts = [0, *(edge for found in _BREAK.finditer(fold(row)) for edge in found.span()), len(row)]
    parts = (
        row[start:end]
        for start, end in zip(cuts[::2], cuts[1::2], strict=True)
        if row[start - 1 : start] != "[" or not start
    )
    return [part.strip(_EDGES) for part in parts if WORD.search(part)]


def _title_likeness(part: str) -> int:
    words = WORD.findall(fold(part))
    if len(words) > 9:
        return -2
    if words[-1] in ORGANISATIONS and "of" not in words:
        return -1 + any(map(is_occupation, words))
    return 2 * any(map(is_occupation, words)) - (words[-1] in ("tech", "partners") and len(words) < 3)
