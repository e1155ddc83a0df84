"""The dense half of search: one Chroma collection for each embedder, kept in step with the store."""

import contextlib
from collections.abc import Callable, Collection
from typing import TypeVar

import numpy as np

from rolefit.endpoint import without_password
from rolefit.errors import RolefitError
from rolefit.hashing import digest
from rolefit.index import chroma_worker
from rolefit.index.chroma import ChromaError, ChromaFolder, ChromaProcess, ChromaServer
from rolefit.index.passages import passage_vectors, passages_of, statement_texts
from rolefit.retrieval.vectors import Matrix, Vectors
from rolefit.store import Store
from rolefit.store.passages import PassageRow

Result = TypeVar("Result")

_ROWS_PER_CALL = 2000


class _LostRows(ChromaError):
    pass


def _collection_prefix(store: Store) -> str:
    return f"rolefit-{store.passages.store_id()}-"


class DenseIndex:
    """The passages' vectors in Chroma. The store records which documents are in it."""

    def __init__(self, store: Store, vectors: Vectors, url: str | None) -> None:
        self._store, self._vectors, self._url = store, vectors, url
        self._chroma = ChromaServer(store, url) if url else ChromaFolder(store)
        self._collection = _collection_prefix(store) + digest(vectors.name)[:16]
        self._key = self._chroma.key + self._collection

    def start(self) -> None:
        """Begin to load Chroma in the background."""
        self._chroma.process.start()

    def held(self, *, check: bool) -> Collection[str]:
        """Return the documents in the index. With `check`, Chroma is opened, and emptied if it has lost any."""
        if check:
            self._with_retry(self._check_rows)
        elif isinstance(self._chroma, ChromaFolder) and not self._chroma.is_intact():
            return ()
        return self._store.passages.held_by(self._key).keys()

    def add(self, documents: Collection[str]) -> None:
        if self._url:
            self._store.passages.note_server(self._url)
        counts: dict[str, int] = {}
        vectors: dict[PassageRow, Matrix] = {}
        for document, resume in sorted(self._store.documents.resumes(documents).items()):
            passages = passages_of(resume)
            counts[document] = len(passages)
            if passages:
                matrix = passage_vectors(passages, self._vectors.of_passages(document, statement_texts(passages)))
                vectors.update(zip((passage.row for passage in passages), matrix, strict=True))
        if counts:
            self._with_retry(lambda process: self._write(process, counts, vectors), writing=True)

    def nearest(
        self, query: Matrix, limit: int, documents: Collection[str] | None, section: str | None
    ) -> list[PassageRow]:
        only = None if documents is None else list(documents)  # a mapping of ids would bring its values along
        ids = self._with_retry(
            lambda each: each.run(chroma_worker.nearest, self._collection, query, limit, only, section)
        )
        return [PassageRow(id, int(start), int(end), kind) for id, start, end, kind in map(str.split, ids)]

    def close(self) -> None:
        self._chroma.close()

    def _write(self, process: ChromaProcess, counts: dict[str, int], vectors: dict[PassageRow, Matrix]) -> None:
        process.run(chroma_worker.delete_documents, self._collection, list(counts))  # what an earlier reading left
        kept = counts.keys() - self._store.documents.erased()
        rows = [row for row in vectors if row.document_id in kept]
        for first in range(0, len(rows), _ROWS_PER_CALL):
            batch = rows[first : first + _ROWS_PER_CALL]
            ids = [" ".join(map(str, row)) for row in batch]
            metadatas = [{"document": row.document_id, "section": row.section} for row in batch]
            process.run(chroma_worker.upsert, self._collection, ids, np.stack([vectors[r] for r in batch]), metadatas)
        self._store.passages.mark(self._key, counts)
        if late := kept & self._store.documents.erased():  # no lock orders a server's writes and an erasure
            process.run(chroma_worker.delete_documents, self._collection, list(late))

    def _check_rows(self, process: ChromaProcess) -> None:
        expected = sum(self._store.passages.held_by(self._key).values())
        # Extra rows may be those of people who were erased while the server was down.
        if process.run(chroma_worker.count, self._collection) > expected and (erased := self._store.documents.erased()):
            process.run(chroma_worker.delete_documents, self._collection, sorted(erased))
        if process.run(chroma_worker.count, self._collection) < expected:
            raise _LostRows("The search index has lost rows. Run `rolefit index`.")

    def _with_retry(self, action: Callable[[ChromaProcess], Result], *, writing: bool = False) -> Result:
        """Run an action on Chroma. After a failure, empty what may be damaged and try once more."""
        try:
            with self._chroma.session(writing=writing) as process:
                return action(process)
        except ChromaError as error:
            if isinstance(error, _LostRows) or not self._url:  # a dropped connection must not cost a server's index
                self._chroma.reset(self._collection)
            with self._chroma.session(writing=writing) as process:
                return action(process)


def give_up_server(store: Store, url: str) -> None:
    """Stop counting a Chroma server among those that an erasure must reach."""
    known = {each: without_password(each).rstrip("/") for each in store.passages.servers()}
    if not (lost := [each for each in known if known[each] == without_password(url).rstrip("/")]):
        raise RolefitError(f"No vectors were sent to that server. Those in use: {', '.join(known.values()) or 'none'}.")
    for each in lost:
        store.passages.unmark(ChromaServer(store, each).key)
        store.passages.drop_server(each)


def erase_vectors(store: Store, url: str | None) -> tuple[list[str], list[str]]:
    """Remove the erased documents from every dense index. Says which servers failed, and what stays on the others."""
    # Chroma only marks a vector as deleted. So the whole folder goes, and is rebuilt when it is next needed.
    ChromaFolder(store).reset()
    erased, failed, left = sorted(store.documents.erased()), [], []
    for address in dict.fromkeys(each.rstrip("/") for each in [*store.passages.servers(), url] if each):
        try:
            with contextlib.closing(ChromaServer(store, address)) as server, server.session(writing=True) as process:
                for name in process.run(chroma_worker.collection_names):
                    if erased and name.startswith(_collection_prefix(store)):
                        process.run(chroma_worker.delete_documents, name, erased)
        except ChromaError as error:
            failed.append(
                f"{error} Their vectors are deleted there by the next `rolefit index` with that server. "
                f"If it is gone for good, run `rolefit forget --lost-server {without_password(address)}`."
            )
        else:
            left.append(
                f"The disk of the Chroma server at {without_password(address)}. Their vectors are deleted there, but "
                "Chroma leaves the bytes in its files. To be rid of those, empty its folder and run `rolefit index`."
            )
    return failed, left
