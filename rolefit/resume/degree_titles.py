"""Finds the titles of degrees in a line of a resume or of an advert."""

import re
from functools import cache
from typing import NamedTuple

from rolefit.resume.lexicon import either, load, pattern, terms
from rolefit.resume.profile import DEGREE_LEVELS

_KEYS = [f"levels.{level}" for level in DEGREE_LEVELS]


class Mark(NamedTuple):
    start: int
    end: int
    level: int
    """Its place in DEGREE_LEVELS."""


def levelled_marks(text: str) -> list[Mark]:
    """Each title whose level is known, in order. Of two that overlap, the longer counts."""
    if not (first := _any_title().search(text)):
        return []
    marks = [
        Mark(*found.span(), level)
        for level, key in enumerate(_KEYS)
        for found in pattern("degrees", key).finditer(text, first.start())
    ]
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if not kept or mark.end > kept[-1].end or mark[:2] == kept[-1][:2]:
            kept.append(mark)
    return kept


@cache
def _any_title() -> re.Pattern[str]:
    """Checks a word's opening first, since trying every title on every word is slow."""
    opening = rf"(?-i:[A-Z][A-Z. ])|{either(terms('degrees', 'openings'))}"
    return re.compile(rf"\b(?=\w)(?={opening}){pattern('degrees', *_KEYS).pattern}", re.IGNORECASE)


def is_doubtful(title: str) -> bool:
    """True for a short form that is also something else, such as MA or MS."""
    return bool(pattern("degrees", "doubtful").fullmatch(title))


def implied_field(title: str) -> str:
    """The field that a title names by itself, as BSN names nursing, or an empty string."""
    return str(load("degrees")["fields"].get(re.sub(r"\W", "", title).lower(), ""))
