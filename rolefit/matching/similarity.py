"""Similarities on one scale, whichever embedder gives them: 0 is unrelated, and 1 a typical paraphrase."""

from functools import cached_property

import numpy as np

from rolefit.matching.wording import table
from rolefit.retrieval.vectors import Matrix, Vectors

_PROBES = "probes"
"""The owner of the probes' vectors in the cache."""


class Similarities:
    """How alike a requirement's phrases are to the chunks that were retrieved for it."""

    def __init__(self, chunks: list[int], rows: dict[str, list[float]] | None, titles: dict[int, int]) -> None:
        """A row has a column for each chunk, then one for each title. `titles` gives each job's, among those."""
        self._titles = titles
        self.chunks = {chunk: column for column, chunk in enumerate(chunks)}
        self.by_meaning = rows is not None
        self._rows = rows or {}

    def of(self, phrase: str, chunk: int) -> float:
        return self._rows[phrase][self.chunks[chunk]]

    def of_title(self, phrase: str, job: int | None) -> float | None:
        """How well a phrase suits the title of one of the applicant's jobs."""
        return self._rows[phrase][len(self.chunks) + self._titles[job]] if job in self._titles else None


class SimilarityCalibration:
    def __init__(self, vectors: Vectors) -> None:
        self.vectors = vectors

    def between(self, queries: Matrix, passages: Matrix) -> list[list[float]]:
        """A row for each query."""
        low, high = self._ends
        # Rounded, in double precision, so that no figure depends on which other rows were multiplied beside it.
        cosines = np.round(queries.astype(np.float64) @ passages.astype(np.float64).T, 6)
        rows: list[list[float]] = ((cosines - low) / (high - low)).tolist()
        return rows

    @cached_property
    def _ends(self) -> tuple[float, float]:
        queries, passages = zip(*table("probes")["pairs"], strict=True)
        cosines = self.vectors.of_queries(queries).astype(np.float64) @ self.vectors.of_passages(_PROBES, passages).T
        same = np.eye(len(queries), dtype=bool)
        low, high = round(float(cosines[~same].mean()), 4), round(float(cosines[same].mean()), 4)
        return low, max(high, low + 0.01)
