"""The judge's fitted numbers, which the scripts in training/ write to data/, and the network that uses them."""

import json
from collections.abc import Sequence
from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rolefit.matching.wording import DATA
from rolefit.model import Status
from rolefit.retrieval.vectors import Matrix

Numbers = NDArray[np.float64]
Mode = Literal["tuned", "generic", "words"]
"""Similarities come from the adapted MiniLM, from any other embedder, or are absent. Each has its own weights."""
STATUSES: tuple[Status, ...] = ("missing", "partial", "met")


def two_layers(rows: Numbers | Matrix, first: Numbers | Matrix, second: Numbers | Matrix) -> Numbers:
    """A network with one hidden layer. The last row of each matrix is its bias."""
    return np.asarray(np.maximum(rows @ first[:-1] + first[-1], 0) @ second[:-1] + second[-1])


class Weights(NamedTuple):
    hidden: Numbers
    output: Numbers
    """The network from the features to the log odds of `STATUSES`."""
    quote: Numbers
    """From the features of a statement to how well it proves a requirement."""
    relevant: Numbers
    """One number: the closeness from which a position counts towards years of experience."""
    role: Numbers
    screen: Numbers

    def probabilities(self, features: Sequence[float]) -> dict[Status, float]:
        odds = two_layers(np.array(features, np.float64), self.hidden, self.output)
        shares = np.exp(odds - odds.max())
        return dict(zip(STATUSES, (shares / shares.sum()).tolist(), strict=True))


@cache
def weights(mode: Mode) -> Weights:
    with (DATA / "judge.npz").open("rb") as file, np.load(file) as stored:
        return Weights(*(stored[f"{mode}.{name}"].astype(np.float64) for name in Weights._fields))


def rarity(token: str) -> float:
    """A token's inverse document frequency in the training resumes, from 0 to 1. No user's pool moves it."""
    return _rarities().get(token, 1.0)


@cache
def _rarities() -> dict[str, float]:
    return dict(json.loads((DATA / "rarity.json").read_bytes()))
