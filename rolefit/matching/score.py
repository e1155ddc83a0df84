"""The last stage: a score from three named parts with fixed weights, and the verdict that follows from it."""

import math
from collections.abc import Sequence

from rolefit.matching.confidence import DOUBTFUL, chance_between, doubts
from rolefit.matching.model import Assessment, Requirement, Scorecard, ScorePart, Status, Verdict

REQUIREMENTS, ROLE, RELEVANCE = 40.0, 35.0, 25.0
STRONG, POSSIBLE = 70.0, 45.0
MUST_FACTOR = 2.0

CREDIT: dict[Status, float] = {"met": 1.0, "partial": 0.5, "unclear": 0.3, "missing": 0.0}
ONLY_LISTED = 0.85
"""What is left of the credit for a skill that is in the list of skills and nowhere else."""
_BANDS: dict[Verdict, tuple[float, float]] = {
    "strong_match": (STRONG, math.inf),
    "possible_match": (POSSIBLE, STRONG),
    "weak_match": (-math.inf, POSSIBLE),
}
_LEAST_SPREAD = 1.0


def importance(requirement: Requirement) -> float:
    return requirement.weight * (MUST_FACTOR if requirement.priority == "must" else 1.0)


def scorecard(judged: Sequence[tuple[Requirement, Assessment]], role: float, relevance: float) -> Scorecard:
    """`role` and `relevance` run from 0 to 1."""
    total = sum(importance(requirement) for requirement, _ in judged) or 1.0
    stakes = [REQUIREMENTS * importance(requirement) / total for requirement, _ in judged]
    earned = [stake * _credit(assessment) for stake, (_, assessment) in zip(stakes, judged, strict=True)]
    parts = [
        ScorePart(name="Requirements met", weight=REQUIREMENTS, points=round(sum(earned), 2)),
        ScorePart(name="Closeness of role", weight=ROLE, points=round(ROLE * role, 2)),
        ScorePart(name="Overall relevance", weight=RELEVANCE, points=round(RELEVANCE * relevance, 2)),
    ]
    score = round(sum(part.points for part in parts), 2)
    lacking = [a for r, a in judged if r.priority == "must" and a.status == "missing"]
    verdict = next(verdict for verdict, (low, _) in _BANDS.items() if score >= low)
    verdict = "possible_match" if verdict == "strong_match" and lacking else verdict
    confidence = round(_confidence(verdict, score, stakes, judged), 2)
    return Scorecard(
        score=score,
        verdict=verdict,
        confidence=confidence,
        parts=parts,
        requirement_points={r.id: round(points, 2) for (r, _), points in zip(judged, earned, strict=True)},
        doubts=doubts(judged, confidence),
    )


def _credit(assessment: Assessment) -> float:
    listed = assessment.evidence and all(quote.section == "skills" for quote in assessment.evidence)
    return CREDIT[assessment.status] * (ONLY_LISTED if listed and assessment.status == "met" else 1.0)


def _confidence(
    verdict: Verdict, score: float, stakes: list[float], judged: Sequence[tuple[Requirement, Assessment]]
) -> float:
    """The chance that the verdict stands, if each assessment is wrong as often as its confidence says."""
    mean, variance, none_missing = score, _LEAST_SPREAD, 1.0
    for stake, (requirement, assessment) in zip(stakes, judged, strict=True):
        wrong = 1 - assessment.confidence
        swing = stake * (-0.75 if assessment.status == "met" else 1 - CREDIT[assessment.status])
        mean += wrong * swing
        variance += wrong * (1 - wrong) * swing**2
        if requirement.priority == "must" and assessment.status == "missing":
            none_missing *= wrong
        elif requirement.priority == "must" and assessment.confidence < DOUBTFUL:
            none_missing *= 1 - wrong / 2  # the other half of its errors are ones of degree
    chances = {name: chance_between(*band, mean, math.sqrt(variance)) for name, band in _BANDS.items()}
    chances["possible_match"] += chances["strong_match"] * (1 - none_missing)
    chances["strong_match"] *= none_missing
    return min(chances[verdict], 0.99)
