"""A verdict on one part of a requirement, and how the parts' verdicts add up."""

from collections.abc import Sequence
from dataclasses import dataclass

from rolefit.model import Evidence, Status
from rolefit.model.score import DOUBTFUL
from rolefit.text import listing

_ORDER: dict[Status, int] = {"missing": 0, "unclear": 1, "partial": 2, "met": 3}
_MOST_QUOTES = 4


@dataclass(frozen=True)
class Finding:
    status: Status
    confidence: float
    reason: str
    evidence: tuple[Evidence, ...] = ()
    topic: str = ""
    """What it is about, for the reason of a requirement that has several parts."""


def best(findings: Sequence[Finding]) -> Finding:
    """Of alternatives. Where none is shown, the nearest miss is the one to tell of."""
    return max(
        findings,
        key=lambda f: (
            (_ORDER[f.status], f.confidence)
            if f.status == "met"
            else (_ORDER[f.status], bool(f.evidence), -f.confidence)
        ),
    )


def together(findings: Sequence[Finding], enough: int | None = None) -> Finding:
    """Of parts that are all wanted, or `enough` of them."""
    if len(findings) == 1:
        return findings[0]
    met = [finding for finding in findings if finding.status == "met"]
    short = [finding for finding in findings if finding.status != "met"]
    near = [finding for finding in short if finding.status == "partial" and finding.confidence < DOUBTFUL]
    if met or 2 * len(near) < len(findings):  # a near miss on one part of many is not worth a quote
        short = [_as_missing(finding) if finding in near else finding for finding in short]
    shown = met + [finding for finding in short if finding.status == "partial"]
    evidence = tuple({quote.start: quote for finding in shown for quote in finding.evidence}.values())[:_MOST_QUOTES]
    if not short:
        return Finding("met", min(f.confidence for f in met), f"Shows {topics(met)}.", evidence, topics(met))
    if len(met) >= (enough or len(findings)):
        reason = f"Shows {topics(met)}, though not {topics(short, 'or')}."
        return Finding("met", min(0.7, *(f.confidence for f in met)), reason, evidence, topics(met))
    confidence = max(finding.confidence for finding in short)
    if met:
        status: Status = "unclear" if all(finding.status == "unclear" for finding in short) else "partial"
        gap = short[0].reason if len(short) == 1 else f"Does not show {topics(short, 'or')}."
        return Finding(status, confidence, f"Shows {topics(met)}. {gap}", evidence, topics(short))
    # Doubt about one part does not excuse the plain lack of another.
    absent = [finding for finding in short if finding.status == "missing"]
    short = short if shown or not absent else absent
    nearest = best(short)
    if nearest.evidence:
        return Finding(nearest.status, confidence, nearest.reason, evidence or nearest.evidence, topics(short))
    return Finding(nearest.status, confidence, f"Nothing shows {topics(short, 'or')}.", topic=topics(short))


def _as_missing(finding: Finding) -> Finding:
    return Finding("missing", finding.confidence, f"Nothing clearly shows {finding.topic}.", topic=finding.topic)


def topics(findings: Sequence[Finding], link: str = "and") -> str:
    return listing([finding.topic for finding in findings], link)
