"""Measures of one ranking against known grades, and intervals for their means over jobs.

A run is each resume's score, and qrels are each resume's grade. A measure is None for a job where it is undefined.
"""

import hashlib
import math
import statistics
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from pydantic import BaseModel

Run = Mapping[str, float]
Qrels = Mapping[str, float]

CUTOFF = 10
_RESAMPLES = 10_000


class Estimate(BaseModel):
    """A mean over jobs, with its 95% interval."""

    mean: float
    low: float
    high: float
    jobs: int


def ndcg(run: Run, qrels: Qrels) -> float | None:
    """Return the normalised discounted cumulative gain at the cut-off, with the grade as the gain."""

    def gain(grades: Sequence[float]) -> float:
        return sum(max(grade, 0) / math.log2(place + 2) for place, grade in enumerate(grades[:CUTOFF]))

    ideal = gain(sorted(qrels.values(), reverse=True))
    return gain(_grades_in_order(run, qrels)) / ideal if ideal else None


def average_precision(run: Run, qrels: Qrels) -> float | None:
    """Return the average precision, where a resume is relevant if its grade is above 0."""
    places = [place for place, grade in enumerate(_grades_in_order(run, qrels), 1) if grade > 0]
    relevant = sum(grade > 0 for grade in qrels.values())
    return sum(found / place for found, place in enumerate(places, 1)) / relevant if relevant else None


def spearman(run: Run, qrels: Qrels) -> float | None:
    """Return the rank correlation of scores and grades. A run that gives everyone the same score gets 0."""
    grades, scores = [qrels.get(name, 0) for name in run], list(run.values())
    if len(set(grades)) < 2:
        return None
    return statistics.correlation(_ranks(scores), _ranks(grades)) if len(set(scores)) > 1 else 0.0


def pairs_right(run: Run, qrels: Qrels) -> float | None:
    """Return the share of pairs with different grades that are in the right order. A tie counts half."""
    by_grade = defaultdict(list)
    for name, score in run.items():
        by_grade[qrels.get(name, 0)].append(score)
    right = total = 0.0
    lower: list[float] = []
    for grade in sorted(by_grade):
        right += sum(bisect_left(lower, score) + bisect_right(lower, score) for score in by_grade[grade]) / 2
        total += len(lower) * len(by_grade[grade])
        lower = sorted(lower + by_grade[grade])
    return right / total if total else None


MEASURES: dict[str, Callable[[Run, Qrels], float | None]] = {
    f"nDCG@{CUTOFF}": ndcg,
    "MAP": average_precision,
    "Spearman": spearman,
    "Pairs right": pairs_right,
}


def estimate(values: Sequence[float]) -> Estimate:
    """Return the mean of one value for each job, with its interval."""
    low, high = interval(values, range(len(values)))
    return Estimate(mean=statistics.fmean(values), low=low, high=high, jobs=len(values))


def interval(values: Sequence[float], groups: Sequence[str] | Sequence[int]) -> tuple[float, float]:
    """Return the 95% interval of a mean, from a seeded percentile bootstrap that draws whole groups."""
    _, group = np.unique(groups, return_inverse=True)
    sums, sizes = np.bincount(group, values), np.bincount(group)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    low, high = np.quantile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975])
    return float(low), float(high)


def _grades_in_order(run: Run, qrels: Qrels) -> list[float]:
    # Ties go by a hash, since file names often follow the grades: hired_1.pdf, rejected_1.pdf.
    order = sorted(run, key=lambda name: (-run[name], hashlib.sha256(name.encode(errors="replace")).digest()))
    return [qrels.get(name, 0) for name in order]


def _ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [(bisect_left(ordered, value) + bisect_right(ordered, value)) / 2 for value in values]
