"""Gathers a resume's degrees, certificates and languages from the sections where each may stand."""

import re
from collections.abc import Callable, Iterable
from typing import TypeVar

from rolefit.resume.certificates import claimed_certificates, find_certificates
from rolefit.resume.degrees import distinct, find_degrees
from rolefit.resume.lexicon import fold
from rolefit.resume.lines import TextLine
from rolefit.resume.profile import Degree, Fact, SpokenLanguage
from rolefit.resume.sections import Section
from rolefit.resume.spoken import find_languages

T = TypeVar("T")
Body = tuple[Section, list[TextLine]]
"""A section, with its lines of the blind text."""

_GAINED = re.compile(r"earned|completed|obtained|graduated")


def degrees_in(bodies: list[Body]) -> list[Degree]:
    """Those under Education, and any of another level that the rest of the resume says is held."""
    listed = [each for section, lines in bodies if section.topic == "education" for each in find_degrees(lines, True)]
    elsewhere = [
        line
        for section, lines in bodies
        if section.topic not in ("education", "references", "interests")
        for line in lines
        if section.topic not in ("experience", "projects") or _GAINED.search(line.folded)
    ]
    levels = {each.level for each in listed} | ({None} if listed else set())
    return distinct(listed + [each for each in find_degrees(elsewhere, False) if each.level not in levels])


def certificates_in(text: str, bodies: list[Body]) -> list[Fact]:
    found = (
        fact
        for section, lines in bodies
        if section.topic in ("certifications", "education")
        for fact in find_certificates(lines, fold(text[section.start : section.body]))
    )
    claimed = claimed_certificates(
        [line for section, lines in bodies if section.topic in ("skills", "summary") for line in lines]
    )
    return sorted(_once_each([*found, *claimed], lambda fact: fact.text), key=lambda fact: fact.start)


def languages_in(text: str, bodies: list[Body]) -> list[SpokenLanguage]:
    found = [
        language
        for section, lines in bodies
        if section.topic not in ("experience", "projects", "education", "references")
        for language in find_languages(text, lines, listed=section.topic == "languages")
    ]
    best = _once_each(sorted(found, key=lambda each: each.level is None), lambda each: each.name.text)
    return sorted(best, key=lambda each: each.name.start)


def _once_each(found: Iterable[T], name: Callable[[T], str]) -> list[T]:
    first: dict[str, T] = {}
    for each in found:
        first.setdefault(name(each).casefold(), each)
    return list(first.values())
