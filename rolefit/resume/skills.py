"""Finds the skills that a resume lists, in its own words."""

import re

from rolefit.resume.lexicon import WORD, fold, terms
from rolefit.resume.lines import TextLine

_MOST_WORDS = 6  # A longer item is a sentence.
_MOST_SKILLS = 200
_ITEM = re.compile(r"[,;|•·●▪■◆()\t]|  +| [-–—/] |\. ")
_LEAD_IN = re.compile(
    r"(?:and|or|including|such as|e\.g\.?|(?:\w+ ){0,2}(?:proficien\w+|experienced?|skilled|skills|expert\w*|knowledge"
    r"|familiar\w*|fluent|competent|understanding) (?:in|with|of|at)(?: using)?) ",
    re.IGNORECASE,
)
_LEVELS = terms("work", "skill_levels")
_YEARS = re.compile(r"(?:less than )?\d+\+? (?:years?|yrs?)\b.*")


def find_skills(lines: list[TextLine]) -> list[str]:
    """The items of these lines, each once, without group labels and levels."""
    skills: dict[str, str] = {}
    for line in lines[:_MOST_SKILLS]:
        for item in _items(line.text[line.marker : 2000].replace("(s)", "")):
            key = fold(item)
            if (
                WORD.search(key)
                and len(key.split()) <= _MOST_WORDS
                and key not in _LEVELS
                and not _YEARS.fullmatch(key)
            ):
                skills.setdefault(key, item)
    return list(skills.values())[:_MOST_SKILLS]


def _items(row: str) -> list[str]:
    if row.endswith(".") and "," not in row and len(row.split()) > 3 and ":" not in row and not _LEAD_IN.match(row):
        return []  # a sentence
    label, colon, rest = row.partition(":")
    if colon and len(label) < 60:
        describes = fold(rest.strip(" .*")) in _LEVELS or (len(_ITEM.split(rest.strip())[0].split()) > 4)
        row = label if describes else rest  # "Payroll: ran it for 200 staff", but "Languages: Python, Go"
    items = (item.strip(" *-–").rstrip(".") for item in _ITEM.split(row))
    return [item[found.end() :] if (found := _LEAD_IN.match(item)) else item for item in items]
