"""Similarities on one scale, whichever embedder gives them: 0 is unrelated, and 1 a typical paraphrase."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rolefit.matching.adapter import Adapter, Tokens
from rolefit.matching.fitted import Numbers
from rolefit.matching.wording import table
from rolefit.retrieval.keywords import tokenize
from rolefit.retrieval.vectors import NOBODY, Matrix, Vectors


class Similarity:
    """An embedder's vectors, through the adapter if it has one, on the scale that data/probes.toml sets."""

    def __init__(self, vectors: Vectors, adapter: Adapter | None) -> None:
        self.vectors, self.adapter = vectors, adapter
        self.plain: Similarity = Similarity(vectors, None) if adapter else self

    def queries(self, texts: Sequence[str]) -> Numbers:
        rows = self.vectors.of_queries(texts)
        return self.adapter.queries(rows, list(map(tokenize, texts))) if self.adapter else rows.astype(np.float64)

    def statements(self, rows: Matrix, texts: Sequence[Tokens]) -> Numbers:
        return self.adapter.statements(rows, texts) if self.adapter else rows.astype(np.float64)

    def between(self, queries: Numbers, statements: Numbers) -> Numbers:
        """A row for each query."""
        low, high = self._ends
        # Rounded, in double precision, so that no figure depends on which other rows were multiplied beside it.
        return (np.round(queries @ statements.T, 6) - low) / (high - low)

    @cached_property
    def _ends(self) -> tuple[float, float]:
        queries, passages = zip(*table("probes")["pairs"], strict=True)
        rows = self.statements(self.vectors.of_passages(NOBODY, passages), list(map(tokenize, passages)))
        cosines = self.queries(queries) @ rows.T
        same = np.eye(len(queries), dtype=bool)
        low, high = round(float(cosines[~same].mean()), 4), round(float(cosines[same].mean()), 4)
        return low, max(high, low + 0.01)
