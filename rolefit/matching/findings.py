"""What the rules make of one clause of a requirement, and how the clauses add up.

A rule seldom settles a status alone, so it gives `Bounds`: the least and the most that the resume can be said to show.
The fitted model then chooses between them.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

from rolefit.model import Evidence, Status
from rolefit.text import listing

ORDER: dict[Status, int] = {"missing": 0, "partial": 1, "unclear": 2, "met": 3}
_MOST_QUOTES = 4
QUOTE_SHOWS, QUOTES_SHOW = "The quoted line shows this.", "The quoted lines show this."
_NOTHING = "Nothing in the resume shows this."


class Finding(NamedTuple):
    status: Status
    reason: str
    evidence: tuple[Evidence, ...] = ()
    topic: str = ""
    """A short name for what it is about, for the reason of a requirement with several parts. May be empty."""
    firm: bool = False
    """It rests on a stated level, on dates or on the vocabulary, which the rules know better than the model does."""


class Bounds(NamedTuple):
    least: Finding
    most: Finding

    @classmethod
    def exactly(cls, finding: Finding) -> Self:
        return cls(finding, finding)


def best(findings: Sequence[Finding]) -> Finding:
    """Combine alternatives. Where none is shown, one with a quote says most."""
    return max(findings, key=lambda each: (ORDER[each.status], bool(each.evidence)))


def together(findings: Sequence[Finding]) -> Finding:
    """Combine parts that are all wanted."""
    if len(findings) == 1:
        return findings[0]
    statuses = {each.status for each in findings}
    shown = [each for each in findings if each.status != "missing" and each.evidence]
    status: Status = "partial" if statuses & {"met", "partial"} else "missing"
    if statuses <= {"met", "unclear"}:
        status = "unclear" if "unclear" in statuses else "met"
    evidence = {quote.start: quote for each in shown or findings for quote in each.evidence}
    ordered = [each.reason for each in sorted(findings, key=lambda each: -ORDER[each.status])]
    reasons = dict.fromkeys(_of_one_part(reason, status) for reason in ordered)
    topic = listing([each.topic for each in findings]) if all(each.topic for each in findings) else ""
    return Finding(status, " ".join(reasons), tuple(evidence.values())[:_MOST_QUOTES], topic)


def _of_one_part(reason: str, whole: Status) -> str:
    """A reason that says "this" would seem to speak of the whole requirement, and so contradict its neighbour."""
    quoted = QUOTES_SHOW if whole == "met" else "The quoted lines show a part of this."
    reason = reason.replace(QUOTE_SHOWS, QUOTES_SHOW).replace(QUOTES_SHOW, quoted)
    return reason if whole == "missing" else reason.replace(_NOTHING, "Nothing shows the rest.")


def nothing_shows(topic: str) -> Finding:
    return Finding("missing", f"Nothing shows {topic}." if topic else _NOTHING, (), topic)
