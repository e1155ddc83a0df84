"""The judge's fitted numbers, which the scripts in training/ write to data/, and the networks that use them."""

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


class Adapter(NamedTuple):
    """Two small networks that shift MiniLM's vectors, so that a requirement lies close to what proves it."""

    query_up: Numbers
    query_down: Numbers
    statement_up: Numbers
    statement_down: Numbers

    def query(self, vectors: Matrix) -> Numbers:
        return _shifted(vectors, self.query_up, self.query_down)

    def statement(self, vectors: Matrix) -> Numbers:
        return _shifted(vectors, self.statement_up, self.statement_down)


def _layers(rows: Numbers | Matrix, first: Numbers, second: Numbers) -> Numbers:
    """A network with one hidden layer. The last row of each matrix is its bias."""
    return np.asarray(np.maximum(rows @ first[:-1] + first[-1], 0) @ second[:-1] + second[-1])


def _shifted(vectors: Matrix, up: Numbers, down: Numbers) -> Numbers:
    rows = (vectors + _layers(vectors, up, down)).astype(np.float64)
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True))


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
        odds = _layers(np.array(features, np.float64), self.hidden, self.output)
        shares = np.exp(odds - odds.max())
        return dict(zip(STATUSES, (shares / shares.sum()).tolist(), strict=True))


@cache
def weights(mode: Mode) -> Weights:
    with (DATA / "judge.npz").open("rb") as file, np.load(file) as stored:
        return Weights(*(stored[f"{mode}.{name}"].astype(np.float64) for name in Weights._fields))


@cache
def adapter() -> Adapter:
    with (DATA / "adapter.npz").open("rb") as file, np.load(file) as stored:
        return Adapter(*(stored[name].astype(np.float32) for name in Adapter._fields))


def rarity(token: str) -> float:
    """A token's inverse document frequency in the training resumes, from 0 to 1. No user's pool moves it."""
    return _rarities().get(token, 1.0)


@cache
def _rarities() -> dict[str, float]:
    return dict(json.loads((DATA / "rarity.json").read_bytes()))
