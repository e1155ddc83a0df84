"""Reciprocal rank fusion (Cormack, Clarke and Büttcher, 2009)."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

Id = TypeVar("Id", bound=Hashable)

DAMPING = 60  # the paper's constant: no single first place outweighs agreement further down


def fuse(rankings: Iterable[Iterable[Id]]) -> list[tuple[Id, float]]:
    """Return each id with its fused score, best first. Ties keep the order in which the ids were first seen."""
    scores: dict[Id, float] = {}
    for ranking in rankings:
        for rank, item in enumerate(ranking, 1):
            scores[item] = scores.get(item, 0.0) + 1 / (DAMPING + rank)
    return sorted(scores.items(), key=lambda pair: -pair[1])
