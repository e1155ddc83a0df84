"""The entries of a section, and what one of them shows about its neighbours."""

from itertools import pairwise
from typing import NamedTuple

from rolefit.resume.dates import find_length
from rolefit.resume.lines import TextLine, row_at
from rolefit.resume.model import Position
from rolefit.resume.profile import Employment, Fact


class SectionEntry(NamedTuple):
    """A position or a course of study."""

    position: Position
    employment: Employment
    is_study: bool
    is_certain: bool
    """It has a date range and a known title, so it is a position wherever it stands."""


def rejoined(entries: list[SectionEntry]) -> list[SectionEntry]:
    """Joins a title without dates to the dates without a title beside it, where another column came between them."""
    joined: list[SectionEntry] = []
    for entry in entries:
        pair = sorted([*joined[-1:], entry], key=lambda each: each.position.began is not None)
        titled, dated = pair[0], pair[-1]
        if titled.employment.dates or not titled.employment.title or dated.position.title or not dated.position.began:
            joined.append(entry)
            continue
        when = {"began": dated.position.began, "ended": dated.position.ended}
        joined[-1] = titled._replace(
            position=titled.position.model_copy(update=when | {"end": entry.position.end}),
            employment=titled.employment.model_copy(update=when | {"dates": dated.employment.dates}),
            is_certain=dated.position.ended is not None,
        )
    return joined


def grouped(entries: list[SectionEntry], lines: list[TextLine]) -> list[SectionEntry]:
    """Reads LinkedIn's layout: an employer, the whole time spent there, and then each position without the employer."""
    employers = {above for above, line in pairwise(lines) if _is_a_length(line) and len(above.text.split()) < 8}
    found, current = [], None
    for entry in entries if employers else ():
        title = entry.employment.title
        row = row_at(lines, title.start) if title else 0
        if row > 1 and lines[row - 2] in employers:
            current = Fact(text=lines[row - 2].text, start=lines[row - 2].start, end=lines[row - 2].end)
        elif not title or (entry.employment.employer and entry.employment.employer.start < title.start):
            current = None
        employment = entry.employment.model_copy(update={"employer": current}) if current else entry.employment
        found.append(entry._replace(employment=employment))
    return found or entries


def _is_a_length(line: TextLine) -> bool:
    length = find_length(line.folded) if line.text[0].isdigit() and len(line.text) < 20 else None
    return length is not None and length[1] == (0, len(line.text))


def employments(entries: list[SectionEntry]) -> list[Employment]:
    """The positions of a profile. Where several stand under one employer's heading, each gets that employer."""
    held: list[Employment] = []
    above: Employment | None = None
    for each in (entry.employment for entry in entries):
        if above and each.title and not each.employer and _is_within(each, above):
            if held[-1] is above:
                held.pop()
            each = each.model_copy(update={"employer": above.employer})
        else:
            above = None if each.title else each
        held.append(each)
    return held


def _is_within(inner: Employment, outer: Employment) -> bool:
    if not (inner.began and inner.ended and outer.began and outer.ended):
        return False
    pairs = (outer.began, inner.began), (inner.ended, outer.ended)
    return all(earlier[: len(later)] <= later[: len(earlier)] for earlier, later in pairs)
