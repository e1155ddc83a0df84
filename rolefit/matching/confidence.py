"""When the built-in judge looks again."""

from rolefit.model import Assessment

MAX_ATTEMPTS = 2
_TOSS_UP = 0.4


def worth_retrying(assessment: Assessment) -> bool:
    """More statements can only offer a better quote, so they are fetched for a claim that is barely believed."""
    return assessment.status in ("partial", "met") and assessment.confidence < _TOSS_UP
