"""An embedder that calls a model on an OpenAI-compatible endpoint."""

import functools
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from rolefit.endpoint import Endpoint, EndpointError
from rolefit.retrieval.vectors import Matrix

if TYPE_CHECKING:
    import openai

_BATCH = 64
_TIMEOUT_SECONDS = 180
_PROBE = "size"
_BLANK = "-"
"""Stands for a blank text, which a model may refuse, or rightly give no direction."""
_PREFIXES = {"nomic-embed-text": ("search_query: ", "search_document: ")}
"""What a model was trained to see before a query, and before a document."""


class EndpointEmbedder:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.model = endpoint.require(model, "embeddings", {"input": [_PROBE]})
        self.name = f"{self.model} at {endpoint.label}"
        self._endpoint = endpoint
        self._prefixes = next((pair for name, pair in _PREFIXES.items() if name in model.lower()), ("", ""))
        self._size = self._matrix([_PROBE]).shape[1]
        # Vectors are stored under the name, and must never mix with those of another model that was served as this one.
        self.name += f" ({self._size} dimensions)"

    @functools.cached_property
    def _client(self) -> "openai.OpenAI":
        return self._endpoint.client(_TIMEOUT_SECONDS)

    def embed(self, texts: Sequence[str], *, query: bool) -> Matrix:
        matrix = self._matrix([self._prefixes[not query] + (text if text.strip() else _BLANK) for text in texts])
        if matrix.shape[1] != self._size:
            raise EndpointError(
                f"{self.name} now gives vectors of {matrix.shape[1]} dimensions, so the model has changed. "
                "Run again to embed everything with the new one, or use --embeddings local."
            )
        return matrix

    def _matrix(self, inputs: list[str]) -> Matrix:
        import openai

        try:
            rows = [row for first in range(0, len(inputs), _BATCH) for row in self._ask(inputs[first : first + _BATCH])]
            if len(sizes := sorted(set(map(len, rows)))) > 1:
                raise ValueError(f"its vectors change their size, from {sizes[0]} to {sizes[-1]} dimensions")
            matrix = np.array(rows, dtype=np.float32)
            if matrix.ndim != 2 or len(matrix) != len(inputs) or not np.isfinite(matrix).all():
                raise ValueError("its reply is not a vector for each text")
            if not matrix.any(axis=1).all():
                raise ValueError("a vector is all zeros, which says nothing of its text")
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            why = self._endpoint.describe(error.response) if isinstance(error, openai.APIStatusError) else str(error)
            raise EndpointError(
                f"{self.name} gave no usable embeddings ({why[:300]}). Check that it is running and that it is an "
                "embedding model, or use --embeddings local. The work done so far is kept."
            ) from error
        return matrix

    def _ask(self, inputs: list[str]) -> list[list[float]]:
        reply = self._client.embeddings.create(model=self.model, input=inputs, encoding_format="float")
        return [item.embedding for item in sorted(reply.data, key=lambda item: item.index)]
