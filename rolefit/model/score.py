"""The score, the verdict and the doubts, derived from the assessments and the parts that rate the whole resume."""

import math
from collections.abc import Sequence
from statistics import NormalDist
from typing import Literal, NamedTuple

from pydantic import BaseModel

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment, Evidence, Status

Verdict = Literal["strong_match", "possible_match", "weak_match"]

# `python -m training` fits these to the grades, and prints them.
STRONG, POSSIBLE = 67.0, 49.0
MUST_FACTOR = 2.0

CREDIT: dict[Status, tuple[float, float, float]] = {
    "met": (0.6, 1.0, 1.0),
    "partial": (0.25, 0.5, 0.7),
    "unclear": (0.3, 0.3, 0.3),
    "missing": (0.0, 0.0, 0.0),
}
"""The least, the usual and the most of a requirement's points that each status earns."""
DOUBTFUL = 0.7
"""An assessment with less confidence than this is worth a person's look, where something turns on it."""
_BELOW_A_CEILING = 3.0
"""Scores that may not pass a ceiling are pressed into so many points below it, which keeps their order."""
_MOST_DOUBTS = 3


class ScorePart(BaseModel):
    name: str
    weight: float
    """The most points that this part can give. The weights add up to 100."""
    points: float
    evidence: list[Evidence] = []
    """For a part that rates the whole resume: the lines that it rests on most."""


class Scorecard(BaseModel):
    score: float
    verdict: Verdict
    confidence: float
    parts: list[ScorePart]
    requirement_points: dict[str, float] = {}
    """What each requirement added to the score, by its id. A must-have that holds the score down has less than 0."""
    flags: list[str] = []
    doubts: list[str] = []
    """The doubtful requirements on which the verdict may turn, a sentence each."""


class _Stake(NamedTuple):
    requirement: Requirement
    assessment: Assessment
    points: float
    """The most that the requirement can give."""

    @property
    def earned(self) -> float:
        least, usual, most = CREDIT[self.assessment.status]
        credit = self.assessment.credit
        return self.points * (usual if credit is None else min(max(credit, least), most))

    @property
    def variance(self) -> float:
        """A wrong status is nearly always wrong by one step, which is half of the points."""
        return (1 - self.assessment.confidence) * (self.points / 2) ** 2


def importance(requirement: Requirement) -> float:
    if requirement.use == "ask":
        return 0.0
    return requirement.weight * (MUST_FACTOR if requirement.priority == "must" else 1.0)


def scorecard(
    requirements: Sequence[Requirement], assessments: Sequence[Assessment], other_parts: Sequence[ScorePart]
) -> Scorecard:
    """The requirements share the points that the other parts leave of 100.

    A stored result is scored again by passing its `parts[1:]`, which no judgement changes.
    """
    weight = 100.0 - sum(part.weight for part in other_parts)
    stakes = _stakes(requirements, assessments, weight)
    points = {each.requirement.id: each.earned for each in stakes}
    points = _held_down(points, sum(points.values()) + sum(part.points for part in other_parts), stakes)
    parts = [ScorePart(name="Requirements met", weight=weight, points=round(sum(points.values()), 2)), *other_parts]
    score = round(sum(part.points for part in parts), 2)
    verdict: Verdict = "strong_match" if score >= STRONG else "possible_match" if score >= POSSIBLE else "weak_match"
    low, high = {"strong_match": (STRONG, math.inf), "possible_match": (POSSIBLE, STRONG)}.get(
        verdict, (-math.inf, POSSIBLE)
    )
    likely = NormalDist(score, _spread(stakes))
    confidence = round(min(likely.cdf(high) - likely.cdf(low), 0.99), 2)
    return Scorecard(
        score=score,
        verdict=verdict,
        confidence=confidence,
        parts=parts,
        requirement_points={id: round(value, 2) for id, value in points.items()},
        doubts=_doubts(stakes, "The verdict") if confidence < DOUBTFUL else [],
    )


def doubts_at_the_cut(
    requirements: Sequence[Requirement], assessments: Sequence[Assessment], card: Scorecard, cut: float
) -> list[str]:
    """The doubtful requirements of a candidate whom they could move across the shortlist's cut."""
    stakes = _stakes(requirements, assessments, card.parts[0].weight)
    return _doubts(stakes, "A place on the shortlist") if abs(card.score - cut) < _spread(stakes) else []


def _stakes(requirements: Sequence[Requirement], assessments: Sequence[Assessment], weight: float) -> list[_Stake]:
    by_id, total = {each.requirement: each for each in assessments}, sum(map(importance, requirements))
    return [
        _Stake(each, by_id[each.id], weight * importance(each) / total) for each in requirements if importance(each)
    ]


def _held_down(points: dict[str, float], score: float, stakes: list[_Stake]) -> dict[str, float]:
    """Keep the score out of a band that the must-haves do not support, so that the verdicts agree with the order.

    A strong match lacks no must-have and meets at least half, by weight. A possible one shows at least half of them in
    part. What is taken off goes to the must-haves that are the cause.
    """
    musts = [each for each in stakes if each.requirement.priority == "must"]
    missing = [each for each in musts if each.assessment.status == "missing"]
    unmet = [each for each in musts if each.assessment.status != "met"]
    causes = missing or (unmet if _are_most(unmet, musts) else [])
    knee = (POSSIBLE if _are_most(missing, musts) else STRONG) - _BELOW_A_CEILING
    if not causes or score <= knee:
        return points
    excess = (score - knee) * (1 - (_BELOW_A_CEILING - 0.1) / (100 - knee))
    return points | {each.requirement.id: points[each.requirement.id] - excess / len(causes) for each in causes}


def _are_most(some: list[_Stake], stakes: list[_Stake]) -> bool:
    return 2 * sum(each.requirement.weight for each in some) > sum(each.requirement.weight for each in stakes)


def _spread(stakes: list[_Stake]) -> float:
    """The score's standard deviation, if each assessment is wrong as often as its confidence says."""
    return math.sqrt(1 + sum(each.variance for each in stakes))


def _doubts(stakes: list[_Stake], what: str) -> list[str]:
    doubtful = sorted(
        (each for each in stakes if each.assessment.confidence < DOUBTFUL), key=lambda each: -each.variance
    )
    return [
        f'{what} may turn on "{each.requirement.text}": {each.assessment.reason}' for each in doubtful[:_MOST_DOUBTS]
    ]
