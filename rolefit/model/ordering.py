"""The order of a ranking.

The score gives each candidate a place. Those whom one model has judged on every scored requirement then share out their
places by that model's score. So no LLM score is ever set against a built-in one, or against another model's.
"""

import math
from collections.abc import Sequence

from rolefit.model.knockout import lacks_knockout
from rolefit.model.report import Candidate


def by_rank(candidate: Candidate) -> float:
    """A key to sort by, which puts last whoever has no rank."""
    return math.inf if candidate.rank is None else candidate.rank


def by_score(candidate: Candidate) -> tuple[bool, bool, float, float]:
    """A key that gives the assessed by score, then the screened as they stand, then those who lack a knock-out."""
    return lacks_knockout(candidate), candidate.score is None, -(candidate.score or 0), by_rank(candidate)


def by_llm_score(candidate: Candidate) -> tuple[bool, float]:
    return lacks_knockout(candidate), -(candidate.llm_score or 0)


def is_fully_judged(candidate: Candidate) -> bool:
    """True if a model has judged every scored requirement, so that its score can move them."""
    return candidate.llm_score is not None and not candidate.llm_unjudged


def ranked(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Put the candidates in order, and number them from 1."""
    order = sorted(candidates, key=by_score)
    places_by_model: dict[str | None, list[int]] = {}
    for place, candidate in enumerate(order):
        if is_fully_judged(candidate):
            places_by_model.setdefault(candidate.llm_model, []).append(place)
    for places in places_by_model.values():
        for place, candidate in zip(places, sorted((order[each] for each in places), key=by_llm_score), strict=True):
            order[place] = candidate
    return [each if each.rank == rank else each.model_copy(update={"rank": rank}) for rank, each in enumerate(order, 1)]
