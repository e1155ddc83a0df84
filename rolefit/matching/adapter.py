"""The adapter shifts MiniLM's vectors, so that a requirement lies close to what proves it.

MiniLM's tuned layers know which jobs and duties belong together. The adapter adds a fitted vector for each word and
pair of words that a text has, which brings in what the verdicts teach. A requirement then passes through a small
network, since it is worded as a demand and its proof as a deed. training/adapter.py fits both.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from rolefit.matching.fitted import Numbers, two_layers
from rolefit.matching.wording import DATA
from rolefit.retrieval.vectors import Matrix

Tokens = Sequence[str]


def terms_of(tokens: Tokens) -> list[str]:
    """A text's distinct words and pairs of words. A repeat adds nothing."""
    return list(dict.fromkeys([*tokens, *map(" ".join, pairwise(tokens))]))


class Adapter:
    """The terms' vectors are stored as int8, and `projection` takes them to MiniLM's width and scale."""

    def __init__(self, stored: Mapping[str, NDArray[np.generic]]) -> None:
        self._rows = {term: row for row, term in enumerate(stored["terms"].tobytes().decode().split("\n"))}
        self._vectors = stored["vectors"].astype(np.int8)
        self._projection, self._up, self._down = (
            stored[name].astype(np.float32) for name in ("projection", "up", "down")
        )

    def statements(self, vectors: Matrix, texts: Sequence[Tokens]) -> Numbers:
        known = [[row for row in map(self._rows.get, terms_of(tokens)) if row is not None] for tokens in texts]
        counts = np.array(list(map(len, known)), int)
        sums = np.zeros((len(texts), len(self._projection)), np.float32)
        if counts.any():
            terms, starts = self._vectors[list(chain.from_iterable(known))], counts.cumsum() - counts
            sums[counts > 0] = np.add.reduceat(terms.astype(np.float32), starts[counts > 0])
        return _unit(vectors + sums @ self._projection / np.sqrt(np.maximum(counts, 1))[:, None])

    def queries(self, vectors: Matrix, texts: Sequence[Tokens]) -> Numbers:
        rows = self.statements(vectors, texts).astype(np.float32)
        return _unit(rows + two_layers(rows, self._up, self._down))

    def words(self, tokens: Tokens) -> Matrix:
        """A row of whole numbers for each word alone, so that products are exact. An unknown word has zeros."""
        rows = np.array([self._rows.get(token, -1) for token in tokens], int)
        return np.asarray(self._vectors[rows] * (rows >= 0)[:, None], np.float32)


def _unit(rows: Numbers | Matrix) -> Numbers:
    exact = rows.astype(np.float64)
    return np.asarray(exact / np.linalg.norm(exact, axis=1, keepdims=True))


@cache
def load_adapter() -> Adapter:
    with (DATA / "adapter.npz").open("rb") as file, np.load(file) as stored:
        return Adapter(stored)
