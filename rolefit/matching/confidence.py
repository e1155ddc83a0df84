"""When to look again, and when to ask a person."""

import math
from collections.abc import Sequence

from rolefit.matching.model import Assessment, Requirement

MAX_ATTEMPTS = 2
DOUBTFUL = 0.7
"""An assessment with less confidence than this is wrong about one time in three."""
ESCALATE_BELOW = 0.75
_MOST_DOUBTS = 3


def worth_retrying(assessment: Assessment) -> bool:
    """More passages can only add evidence, so they are worth fetching for a near miss alone."""
    return assessment.status == "partial" and assessment.confidence < DOUBTFUL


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
