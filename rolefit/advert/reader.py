"""Decides whether a criterion is scored or asked at interview."""

from rolefit.advert.wording import pattern
from rolefit.model.job import Use


def default_use(text: str) -> Use:
    """Returns "ask" for a criterion that a resume cannot show, going by its wording alone. In doubt it is scored."""
    asked = pattern("ask.condition").search(text) or pattern("ask.right_to_work").search(text)
    return "ask" if asked and not pattern("ask.showable").search(text) else "score"
