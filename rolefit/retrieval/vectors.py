"""Unit vectors for texts, through a cache by content hash and model."""

import hashlib
from collections.abc import Mapping, Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]

NOBODY = ""
"""The owner of the vectors that belong to no applicant, such as a job's."""
_REMEMBERED_QUERIES = 20_000


class Embedder(Protocol):
    @property
    def name(self) -> str: ...

    def embed(self, texts: Sequence[str], *, query: bool) -> Matrix:
        """Return a row for each text, which depends on that text alone."""


class VectorCache(Protocol):
    def get(self, model: str, owner: str, keys: Sequence[bytes]) -> dict[bytes, bytes]: ...

    def put(self, model: str, owner: str, vectors: Mapping[bytes, bytes]) -> None: ...


def pack(matrix: Matrix) -> list[bytes]:
    """Encode rows as unit vectors in half precision. Fresh ones pass through this too, to equal cached ones."""
    lengths = np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
    return [row.tobytes() for row in (matrix / lengths).astype("<f2")]


def _unpack(rows: Sequence[bytes]) -> Matrix:
    return np.frombuffer(b"".join(rows), "<f2").reshape(len(rows), -1).astype(np.float32)


def are_unit_vectors(*rows: bytes) -> bool:
    """False if a stored row is damaged enough to matter: half precision errs by less than this allows."""
    if not all(isinstance(row, bytes) and len(row) == len(rows[0]) for row in rows) or len(rows[0]) % 2:
        return False
    with np.errstate(all="ignore"):
        matrix = _unpack(rows)
        return bool((abs(np.einsum("ij,ij->i", matrix, matrix) - 1) < 0.002).all())


def cache_key(text: str, *, query: bool) -> bytes:
    return hashlib.sha256((b"query:" if query else b"passage:") + text.encode(errors="replace")).digest()[:16]


class Vectors:
    """An embedder behind a cache."""

    def __init__(self, embedder: Embedder, cache: VectorCache | None = None) -> None:
        self.name = embedder.name
        self.embedder = embedder
        self._cache = cache
        self._queries: dict[str, bytes] = {}

    def of_passages(self, document_id: str, texts: Sequence[str]) -> Matrix:
        """Embed a document's texts. The vectors are stored under its id, so that they are erased with it."""
        return _unpack(self._rows(document_id, texts, query=False)) if texts else self._no_rows()

    def of_queries(self, texts: Sequence[str]) -> Matrix:
        """Embed a job's texts. They are also kept in memory, since every resume needs them."""
        if not texts:
            return self._no_rows()
        if len(self._queries) > _REMEMBERED_QUERIES:
            self._queries = {}
        known = self._queries
        if new := [text for text in texts if text not in known]:
            known.update(zip(new, self._rows(NOBODY, new, query=True), strict=True))
        return _unpack([known[text] for text in texts])

    def of_search(self, text: str) -> Matrix:
        """Embed a search query. It may name a person, so its vector is never cached."""
        return _unpack(pack(self.embedder.embed([text], query=True)))

    def _no_rows(self) -> Matrix:
        """Return an empty matrix of the model's width, which only an embedding reveals."""
        return self.of_queries(["width"])[:0]

    def _rows(self, owner: str, texts: Sequence[str], *, query: bool) -> list[bytes]:
        keys = [cache_key(text, query=query) for text in texts]
        found = self._cache.get(self.name, owner, keys) if self._cache else {}
        if found and not are_unit_vectors(*found.values()):
            found = {key: row for key, row in found.items() if are_unit_vectors(row)}
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in found}:
            fresh = dict(zip(missing, pack(self.embedder.embed(list(missing.values()), query=query)), strict=True))
            if self._cache:
                self._cache.put(self.name, owner, fresh)
            found |= fresh
        return [found[key] for key in keys]
