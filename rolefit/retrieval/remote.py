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
_PREFIXES = {"nomic-embed-text": ("search_query: ", "search_document: ")}
"""What a model was trained to see before a query, and before a document."""


class EndpointEmbedder:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self.model = endpoint.require(model)
        # Two endpoints may serve different models under one name, and their vectors must never mix.
        self.name = f"{self.model} at {endpoint.label}"
        self._endpoint = endpoint
        self._prefixes = next((pair for name, pair in _PREFIXES.items() if name in model.lower()), ("", ""))

    @functools.cached_property
    def _client(self) -> "openai.OpenAI":
        return self._endpoint.client(_TIMEOUT_SECONDS)

    def embed(self, texts: Sequence[str], *, query: bool) -> Matrix:
        import openai

        inputs = [self._prefixes[not query] + (text or " ") for text in texts]
        try:
            rows = [row for first in range(0, len(inputs), _BATCH) for row in self._ask(inputs[first : first + _BATCH])]
            matrix = np.array(rows, dtype=np.float32)
            if matrix.ndim != 2 or len(matrix) != len(texts) or not np.isfinite(matrix).all():
                raise ValueError("its reply is not a vector for each text")
        except (openai.OpenAIError, ValueError, TypeError, AttributeError) as error:
            raise EndpointError(
                f"{self.name} gave no embeddings ({str(error)[:200]}). Check that it is running and that it is an "
                "embedding model, or use --embeddings local. The work done so far is kept."
            ) from error
        return matrix

    def _ask(self, inputs: list[str]) -> list[list[float]]:
        reply = self._client.embeddings.create(model=self.model, input=inputs, encoding_format="float")
        return [item.embedding for item in sorted(reply.data, key=lambda item: item.index)]
