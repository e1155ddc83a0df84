"""The score, the verdict and the doubts, derived from the assessments and the parts that rate the whole resume."""

import math
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment, Status

Verdict = Literal["strong_match", "possible_match", "weak_match"]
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
DOUBTFUL = 0.7
"""An assessment with less confidence than this is wrong about one time in three."""
ESCALATE_BELOW = 0.75
_MOST_DOUBTS = 3


class ScorePart(BaseModel):
    name: str
    weight: float
    """The most points that this part can give. The weights add up to 100."""
    points: float


class Scorecard(BaseModel):
    score: float
    verdict: Verdict
    confidence: float
    parts: list[ScorePart]
    requirement_points: dict[str, float] = {}
    """What each requirement added to the score, by its id."""
    doubts: list[str] = []
    """Why a person should look at this candidate, a sentence each. Any doubt escalates."""


def importance(requirement: Requirement) -> float:
    return requirement.weight * (MUST_FACTOR if requirement.priority == "must" else 1.0)


def scorecard(
    requirements: Sequence[Requirement], assessments: Sequence[Assessment], other_parts: Sequence[ScorePart]
) -> Scorecard:
    """The requirements share the points that the other parts leave of 100.

    A stored result is scored again by passing its `parts[1:]`, which no judgement changes.
    """
    by_id = {each.requirement: each for each in assessments}
    judged = [(requirement, by_id[requirement.id]) for requirement in requirements]
    weight, total = 100.0 - sum(part.weight for part in other_parts), sum(map(importance, requirements)) or 1.0
    stakes = [weight * importance(requirement) / total for requirement in requirements]
    earned = [stake * _credit(assessment) for stake, (_, assessment) in zip(stakes, judged, strict=True)]
    parts = [ScorePart(name="Requirements met", weight=weight, points=round(sum(earned), 2)), *other_parts]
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


def chance_between(low: float, high: float, mean: float, spread: float) -> float:
    """That a score with this mean and standard deviation lies in a range."""
    return (math.erf((high - mean) / spread / math.sqrt(2)) - math.erf((low - mean) / spread / math.sqrt(2))) / 2


def doubts(judged: Sequence[tuple[Requirement, Assessment]], confidence: float) -> list[str]:
    """The doubtful must-haves, where the verdict may turn on them."""
    if confidence >= ESCALATE_BELOW:
        return []
    doubtful = [pair for pair in judged if pair[0].priority == "must" and pair[1].confidence < DOUBTFUL]
    doubtful.sort(key=lambda pair: pair[1].confidence)
    return [f'The verdict may turn on "{r.text}": {a.reason}' for r, a in doubtful[:_MOST_DOUBTS]]
