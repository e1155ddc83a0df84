"""The app's HTML.

Streamlit reads Markdown in labels, captions, alerts and tooltips, and makes links of bare addresses even after
escaping. So text from an applicant, a job, a reviewer or a model goes only through these templates, or into a table's
cells or a drop-down's options, which are plain.
"""

import itertools
import re
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from typing import Any, NamedTuple

from rolefit.model import Candidate, Requirement
from rolefit.reports.page import templates
from rolefit.reports.questions import topic
from rolefit.text import clip

_HEADING_LIMIT = 40
_AFTER_YEARS = re.compile(r"(?<=years)['’]? (?:of )?experience (?:with|in|using|as an?) ", re.IGNORECASE)


class Stretch(NamedTuple):
    """A part of a resume's text inside which no quote starts or ends."""

    start: int
    end: int
    quoted: bool
    ends: list[str]
    """The requirements whose quotes end with it."""


def render(macro: str, *arguments: object) -> str:
    return str(getattr(_macros(), macro)(*arguments)).strip()


def stretches(candidate: Candidate, length: int) -> Iterator[Stretch]:
    """The whole text, cut wherever a quote starts or ends. Quotes may overlap."""
    quotes = [
        (quote.start, quote.end, each.requirement)
        for each in candidate.assessments
        for judgement in (each, *each.others)
        for quote in judgement.evidence
    ]
    cuts = sorted({0, length, *(min(offset, length) for start, end, _ in quotes for offset in (start, end))})
    for start, end in itertools.pairwise(cuts):
        covering = [(last, id) for first, last, id in quotes if first <= start < last]
        yield Stretch(start, end, bool(covering), list(dict.fromkeys(id for last, id in covering if last == end)))


def column_heading(requirement: Requirement) -> str:
    """Shorten a requirement to the few words that tell it from the others."""
    return clip(_AFTER_YEARS.sub(": ", topic(requirement)), _HEADING_LIMIT)


def option_label(requirement: Requirement) -> str:
    return f"{requirement.id} {clip(topic(requirement), 70)}"


def local_time(timestamp: str) -> str:
    """Give a time in this machine's zone, which is the browser's too, in a form that sorts as text."""
    return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M}"


@cache
def _macros() -> Any:
    environment = templates("rolefit.ui")
    environment.filters.update(local_time=local_time, column_heading=column_heading)
    return environment.get_template("app.html").module
