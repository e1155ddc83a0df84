"""The dense half of search: one Chroma collection for each embedder, kept in step with the store."""

from collections.abc import Callable, Collection
from typing import Any, TypeVar

import numpy as np

from rolefit.endpoint import without_password
from rolefit.hashing import digest
from rolefit.index.chroma import Chroma, ChromaError, ChromaFolder, ChromaServer
from rolefit.index.passages import chunk_texts, passage_vectors, passages_of
from rolefit.retrieval.vectors import Matrix, Vectors
from rolefit.store import Store
from rolefit.store.passages import PassageRow

Result = TypeVar("Result")

_ROWS_A_CALL = 2000
_CONFIGURATION = {"hnsw": {"space": "ip", "ef_search": 200}}


class _LostRows(ChromaError):
    pass


def _prefix(store: Store) -> str:
    return f"rolefit-{store.passages.store_id()}-"


class DenseIndex:
    def __init__(self, store: Store, vectors: Vectors, url: str | None) -> None:
        self._store, self._vectors, self._url = store, vectors, url
        self._name = _prefix(store) + digest(vectors.name)[:16]
        unmark = store.passages.unmark
        self._chroma: Chroma = ChromaServer(url, unmark) if url else ChromaFolder(store.folder, unmark)
        self._ledger = self._chroma.ledger + self._name

    def held(self, *, check: bool) -> Collection[str]:
        """The documents that it holds. With `check`, Chroma is opened, and emptied if it has lost any."""
        if check:
            self._use(self._count_rows)
        elif isinstance(self._chroma, ChromaFolder) and not self._chroma.is_whole():
            return ()
        return self._store.passages.held_by(self._ledger).keys()

    def add(self, documents: Collection[str]) -> None:
        if self._url:
            self._store.passages.note_server(self._url)
        rows: dict[str, list[PassageRow]] = {}
        blocks: dict[str, Matrix] = {}
        for document, resume in self._store.documents.resumes(documents).items():
            passages = passages_of(resume)
            rows[document] = [passage.row for passage in passages]
            if passages:
                blocks[document] = passage_vectors(passages, self._vectors.of_passages(document, chunk_texts(passages)))
        if rows:
            self._use(lambda collection: self._write(collection, rows, blocks), writing=True)

    def nearest(
        self, query: Matrix, limit: int, documents: Collection[str] | None, section: str | None
    ) -> list[PassageRow]:
        filters: list[dict[str, Any]] = [{"section": section}] if section else []
        filters += [{"document": {"$in": list(documents)}}] if documents is not None else []
        where = {"$and": filters} if len(filters) > 1 else next(iter(filters), None)
        found = self._use(lambda each: each.query(query_embeddings=query, n_results=limit, where=where, include=[]))
        return [PassageRow(id, int(start), int(end), kind) for id, start, end, kind in map(str.split, found["ids"][0])]

    def close(self) -> None:
        self._chroma.close()

    def _write(self, collection: Any, rows: dict[str, list[PassageRow]], blocks: dict[str, Matrix]) -> None:
        collection.delete(where={"document": {"$in": list(rows)}})  # what an earlier reading of them left
        kept = blocks.keys() - self._store.documents.erased()
        flat = [row for document in sorted(kept) for row in rows[document]]
        matrix = np.concatenate([blocks[document] for document in sorted(kept)]) if kept else np.empty(0)
        for first in range(0, len(flat), _ROWS_A_CALL):
            some = flat[first : first + _ROWS_A_CALL]
            collection.upsert(
                ids=[" ".join(map(str, row)) for row in some],
                embeddings=matrix[first : first + _ROWS_A_CALL],
                metadatas=[{"document": row.document_id, "section": row.section} for row in some],
            )
        self._store.passages.mark(self._ledger, {document: len(found) for document, found in rows.items()})
        if late := kept & self._store.documents.erased():  # no lock orders a server's writes and an erasure
            collection.delete(where={"document": {"$in": list(late)}})

    def _count_rows(self, collection: Any) -> None:
        expected = sum(self._store.passages.held_by(self._ledger).values())
        if collection.count() > expected and (erased := self._store.documents.erased()):
            collection.delete(where={"document": {"$in": sorted(erased)}})  # the server was away at their erasure
        if collection.count() < expected:
            raise _LostRows("The search index has lost rows. Run `rolefit index`.")

    def _use(self, action: Callable[[Any], Result], *, writing: bool = False) -> Result:
        """After a failure the action is tried once more. A damaged collection is emptied, which the ledger notes."""
        try:
            return self._attempt(action, writing)
        except ChromaError as error:
            if isinstance(error, _LostRows) or not self._url:  # a dropped connection must not cost a server's index
                self._chroma.reset(self._name)
            return self._attempt(action, writing)

    def _attempt(self, action: Callable[[Any], Result], writing: bool) -> Result:
        with self._chroma.client(writing=writing) as client:
            return action(
                client.get_or_create_collection(self._name, configuration=_CONFIGURATION, embedding_function=None)
            )


def erase_vectors(store: Store, url: str | None = None) -> list[str]:
    """Remove the erased documents from every dense index. Says for each server what was out of reach."""
    # Chroma only marks a vector as deleted. So the folder goes whole, and is rebuilt when it is next needed.
    ChromaFolder(store.folder, store.passages.unmark).reset()
    erased, failures = sorted(store.documents.erased()), []
    for address in dict.fromkeys(each.rstrip("/") for each in [*store.passages.servers(), url] if each):
        server = ChromaServer(address, store.passages.unmark)
        try:
            with server.client(writing=True) as client:
                for collection in client.list_collections():
                    if erased and collection.name.startswith(_prefix(store)):
                        collection.delete(where={"document": {"$in": erased}})
        except ChromaError as error:
            failures.append(f"{error} Their vectors are deleted there by the next `rolefit index` with that server.")
        else:
            failures.append(
                f"The disk of the Chroma server at {without_password(address)}. Their vectors are deleted there, but "
                "Chroma leaves the bytes in its files. To be rid of those, empty its folder and run `rolefit index`."
            )
        finally:
            server.close()
    return failures
