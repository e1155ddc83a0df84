"""The parts of a statement that prove less than they seem to: denied, only intended, lapsed, or someone else's."""

import datetime
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from rolefit.matching.wording import expand, pattern, table, words
from rolefit.resume.places import REGION_CODES, is_place

_HARD_END = re.compile(r"[;|()]|\s[-–—]\s|\.\s")
_ENTRY_START = re.compile(r"[;|•·]|\)\s*,|,(?![^()]*\))")
_REFERS_BACK = re.compile(r"(?:\b(?:which|that|something|(?:a|an|one) \w+|but)(?: I\S*)?(?: \w+){0,2}|[:(–—-]) ?$")
_LIST_WORDS = 3


class Scope(NamedTuple):
    assertion: str
    """negated, intended, lapsed, others, received, pastime, referee or slight."""
    start: int
    end: int
    cue: tuple[int, int]


def scopes(text: str, *, formal: bool = False, as_of: datetime.date | None = None) -> list[Scope]:
    """`formal` says that the statement is known to be about a course or a licence."""
    found = [*_ahead(text), *_around(text), *_behind(text, "behind")]
    if formal or pattern("cues", "resume.formal_subject").search(text):
        found += _behind(text, "formal")
    if as_of:
        found += _run_out(text, as_of, formal)
    return sorted(found, key=lambda scope: scope.assertion == "slight")


def _matches(cue: re.Pattern[str], text: str) -> Iterable[re.Match[str]]:
    return cue.finditer(text) if _for_lower_case(cue.pattern).search(text.lower()) else ()


@cache
def _for_lower_case(cue: str) -> re.Pattern[str]:
    """Finds in lower-case text all that the cue would, and rules out the rest three times as fast."""
    return re.compile(cue.replace("(?-i:", "(?i:"))


def _ahead(text: str) -> Iterator[Scope]:
    for assertion in table("cues")["ahead"]:
        for cue in _matches(pattern("cues", f"ahead.{assertion}"), text):
            if assertion == "negated" and pattern("cues", "resume.about_a_thing").search(text, 0, cue.start()):
                continue
            end = _clause_end(text, cue.end())
            if assertion == "others" and pattern("cues", "resume.audience").match(cue[0]):
                means = pattern("cues", "resume.means").search(text, cue.end(), end)
                end = means.start() if means else end
            if (
                assertion != "others"
                and _REFERS_BACK.search(text, 0, cue.start())
                and words("back_words").issuperset(re.findall(r"\w+", text[cue.end() : end].lower()))
            ):
                yield Scope(assertion, text.rfind(";", 0, cue.start()) + 1, cue.start(), (cue.start(), end))
            yield Scope(assertion, cue.end(), end, cue.span())


def _clause_end(text: str, start: int) -> int:
    """A comma ends the clause too, unless a list goes on after it."""
    ends = (_HARD_END.search(text, start), pattern("cues", "resume.clause_end").search(text, start))
    end = min((found.start() for found in ends if found), default=len(text))
    for comma in re.finditer(r",([^,]*)", text[start:end]):
        item = re.split(r"\b(?:and|or)\b", comma[1])[0].split()
        if len(item) > _LIST_WORDS or {"in", "with", "at"}.intersection(item):
            return start + comma.start()
    return end


@cache
def _around_patterns() -> list[tuple[str, list[str], re.Pattern[str]]]:
    return [
        (assertion, needed.split(), re.compile(rf"(?:(?<!\w)|(?=,)){expand('cues', source)}(?!\w)", re.IGNORECASE))
        for assertion, sources in table("cues")["around"].items()
        for needed, source in sources
    ]


def _around(text: str) -> Iterator[Scope]:
    present = set(re.findall(r"[a-z]+", text.lower()))
    for assertion, needed, cue in _around_patterns():
        for found in () if needed and present.isdisjoint(needed) else _matches(cue, text):
            start, end = found.span("scope")
            yield Scope(assertion, start, end, (found.start(), start) if found.start() < start else (end, found.end()))


def _behind(text: str, group: str) -> Iterator[Scope]:
    for assertion in table("cues")[group]:
        for cue in _matches(pattern("cues", f"{group}.{assertion}"), text):
            yield Scope(assertion, _entry_start(text, cue.start()), _entry_end(text, cue), cue.span())


def _entry_end(text: str, cue: re.Match[str]) -> int:
    """A cue that opens its statement, as in "In progress: CPA", is about what follows."""
    return cue.start() if text[: cue.start()].strip() else _clause_end(text, cue.end())


def _entry_start(text: str, cue: int) -> int:
    """Where the list entry that a cue belongs to starts. In "CPA, Ohio, lapsed" the commas are inside the entry."""
    marks = list(_ENTRY_START.finditer(text, 0, cue))
    if (
        marks
        and len(text[marks[-1].end() : cue].split()) <= 1
        and not re.search(r"\w.*[(:–—-]|[A-Z]{2}", text[marks[-1].end() : cue])
    ):
        marks = [mark for mark in marks[:-1] if mark[0] != ","]
    opening = text.rfind("(", 0, cue)
    if opening > text.rfind(")", 0, cue):
        marks, cue = list(_ENTRY_START.finditer(text, 0, opening)), opening
    while marks and marks[-1][0] in ",|" and _is_issuer(text[marks[-1].end() : cue].strip(" -–—:")):
        cue = marks.pop().start()
    return marks[-1].end() if marks else 0


def _is_issuer(text: str) -> bool:
    """Whether a piece of a list only says where or when the thing before it was given."""
    return (
        is_place(text.lower()) or text.lower() in REGION_CODES or bool(pattern("cues", "resume.issuer").fullmatch(text))
    )


def _run_out(text: str, as_of: datetime.date, formal: bool) -> Iterator[Scope]:
    for found in pattern("cues", "resume.valid_until").finditer(text):
        year = int(found["year"]) + 2000 * (len(found["year"]) == 2)
        if (year, int(found["month"] or 12)) < (as_of.year, as_of.month):
            yield Scope("lapsed", _entry_start(text, found.start()), found.start(), found.span())
    for found in pattern("cues", "resume.valid_between").finditer(text) if formal else ():
        start = _entry_start(text, found.start())
        if int(found["year"]) < as_of.year and pattern("cues", "resume.renewable").search(text, start, found.start()):
            yield Scope("lapsed", start, found.start(), found.span())
