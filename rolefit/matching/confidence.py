"""When to look again, and when to ask a person."""

from rolefit.model import Assessment
from rolefit.model.score import DOUBTFUL

MAX_ATTEMPTS = 2


def worth_retrying(assessment: Assessment) -> bool:
    """More passages can only add evidence, so they are worth fetching for a near miss alone."""
    return assessment.status == "partial" and assessment.confidence < DOUBTFUL
