"""The search index of the pool. It is filled in batches, and fuses a keyword ranking with a dense one."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from rolefit.index.dense import DenseIndex
from rolefit.index.passages import passages_of, statement_texts
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import tokenize
from rolefit.retrieval.local import MODEL
from rolefit.retrieval.vectors import Matrix, Vectors
from rolefit.store import Store
from rolefit.store.passages import KEYWORDS, PassageRow

ReportProgress = Callable[[str, int, int], None]

_EMBED_BATCH = 20  # small, so that Ctrl-C takes effect soon
_CHROMA_BATCH = 200
_DEPTH = 100
"""How far down each ranking is read before they are fused."""
_DOCUMENTS_IN_A_FILTER = 2000


class SearchHit(NamedTuple):
    row: PassageRow
    score: float
    keyword_rank: int | None
    dense_rank: int | None


class SearchIndex:
    def __init__(self, store: Store, vectors: Vectors | None, chroma_url: str | None) -> None:
        self._store, self._vectors = store, vectors
        self._dense = vectors and DenseIndex(store, vectors, chroma_url)
        self._key = f"vectors {vectors.name}" if vectors else KEYWORDS

    def held(self) -> set[str]:
        """Return the documents whose words and vectors are in the store."""
        return set(self._store.passages.held_by(self._key))

    def once_held(self) -> set[str]:
        """Return those too that an earlier release's local model embedded, so that an upgrade loses none."""
        local = f"vectors {MODEL} ("
        return self._store.passages.held_by_any(local) if self._key.startswith(local) else self.held()

    async def hold(self, documents: Collection[str], progress: ReportProgress) -> None:
        """Store the documents' words and vectors, and leave Chroma to the next `add`."""
        await in_batches("Indexing", sorted({*documents} - self.held()), _EMBED_BATCH, self._store_rows, progress)

    async def add(self, documents: Collection[str], progress: ReportProgress, *, check: bool = False) -> None:
        """Index the documents that are new. Each batch is kept, so an interrupted call goes on where it stopped.

        With `check`, Chroma is opened even if nothing is new, and gets again whatever it has lost.
        """
        if self._dense and (check or {*documents} - self.held()):
            self._dense.start()
        await self.hold(documents, progress)
        if dense := self._dense:
            for _ in range(2):  # writing may find the folder damaged, and empty it
                lacking = {*documents} & self.held() - {*await asyncio.to_thread(dense.held, check=check)}
                await in_batches("Storing vectors", sorted(lacking), _CHROMA_BATCH, dense.add, progress)
                if not lacking:
                    break

    def _store_rows(self, documents: list[str]) -> None:
        resumes = self._store.documents.resumes(documents)
        passages = {document: passages_of(resume) for document, resume in resumes.items()}
        self._store.passages.add(
            {
                document: [
                    (each.row, tokenize(resumes[document].text[each.row.start : each.row.end])) for each in found
                ]
                for document, found in passages.items()
            }
        )
        if self._vectors:
            for document, found in passages.items():
                self._vectors.of_passages(document, statement_texts(found))
            self._store.passages.mark(self._key, {document: len(found) for document, found in passages.items()})

    def search(self, query: str, top_k: int, documents: Collection[str], section: str | None) -> list[SearchHit]:
        """Return the passages of these documents that best match the query."""
        if not documents:
            return []
        words, depth = tokenize(query), max(_DEPTH, top_k)
        by_word = _within(documents, depth, lambda n, only: self._store.passages.matching(words, n, only, section))
        by_meaning = self._nearest(self._vectors.of_search(query), depth, documents, section) if self._vectors else []
        word_ranks, dense_ranks = ({row: rank for rank, row in enumerate(rows, 1)} for rows in (by_word, by_meaning))
        fused = fuse([by_word, by_meaning])[:top_k]
        return [SearchHit(row, round(score, 6), word_ranks.get(row), dense_ranks.get(row)) for row, score in fused]

    def nearest_documents(self, texts: Sequence[str], count: int, documents: Collection[str]) -> list[str]:
        """Return the documents with a passage closest in meaning to the mean of these texts of a job."""
        if not self._vectors:
            return []
        vector = self._vectors.of_queries(texts).mean(axis=0, keepdims=True)
        rows = self._nearest(vector, 4 * count, documents, None)
        return list(dict.fromkeys(row.document_id for row in rows))[:count]

    def _nearest(self, vector: Matrix, depth: int, documents: Collection[str], section: str | None) -> list[PassageRow]:
        dense = self._dense
        return _within(documents, depth, lambda n, only: dense.nearest(vector, n, only, section)) if dense else []

    def close(self) -> None:
        if self._dense:
            self._dense.close()


def _within(
    documents: Collection[str], depth: int, ask: Callable[[int, Collection[str] | None], list[PassageRow]]
) -> list[PassageRow]:
    """Return the first `depth` rows of a ranking that belong to these documents."""
    if len(documents) <= _DOCUMENTS_IN_A_FILTER:
        return ask(depth, documents)
    # A filter on thousands of ids is slow, and most rows would pass it. So ask for more, and filter afterwards.
    limit = 2 * depth
    while True:
        rows = ask(limit, None)
        kept = [row for row in rows if row.document_id in documents]
        if len(kept) >= depth or len(rows) < limit:
            return kept[:depth]
        limit *= 4


async def in_batches(
    step: str, documents: list[str], size: int, work: Callable[[list[str]], None], progress: ReportProgress
) -> None:
    for first in range(0, len(documents), size):
        progress(step, first, len(documents))
        await asyncio.to_thread(work, documents[first : first + size])
        progress(step, min(first + size, len(documents)), len(documents))
