"""Reading and embedding a pool on Ray. Bytes come from the file server, and only this process writes to the store."""

import asyncio
import hashlib
import posixpath
from collections.abc import AsyncIterator, Collection, Sequence
from typing import TypeGuard

from rolefit.agent.files import FileFailure, Parsed
from rolefit.agent.pool import read_new, store_results
from rolefit.agent.workspace import Workspace
from rolefit.cluster import tasks
from rolefit.cluster.connection import Cluster
from rolefit.documents.limits import MIB
from rolefit.documents.model import DocumentError
from rolefit.documents.parts import shared_file
from rolefit.index.passages import passages_of, statement_texts
from rolefit.mcp.errors import CODES, MCPToolError
from rolefit.model import PoolFile, Problem
from rolefit.resume.lexicon import WORD, fold
from rolefit.resume.model import Resume
from rolefit.retrieval.vectors import cache_key
from rolefit.store import Store

# A task takes a second or so: enough to pay for its trip, and little to lose with a worker.
_FILES_PER_TASK = 100
_BYTES_PER_TASK = 8 * MIB
_DOCUMENTS_PER_TASK = 10

_Keys = dict[str, list[bytes]]
"""For each document, the cache's keys of the texts that were sent."""


async def read_on(cluster: Cluster, workspace: Workspace, pool: list[PoolFile]) -> None:
    """Read and store every file that has no content yet. What Ray cannot finish is left to the file server."""
    new = [file for file in pool if file.content is None and not shared_file(file.source)]
    done = 0

    def keep(batch: list[PoolFile], outcomes: list[tasks.ReadResult]) -> None:
        nonlocal done
        final = [(file, each) for file, each in zip(batch, outcomes, strict=True) if _is_final(each, file)]
        store_results(workspace, [file for file, _ in final], [_result(*pair) for pair in final])
        workspace.observer.progress("Reading files on Ray", done := done + len(batch), len(new))

    size = min(_FILES_PER_TASK, len(new) // max(cluster.cores(), 1) + 1)  # so that a small pool is shared out too
    await cluster.map(tasks.read_files, _fetched(workspace, new, size), keep)
    workspace.observer.progress("Reading files on Ray", len(new), len(new))
    await read_new(workspace, pool, workspace.observer)


def _is_final(outcome: tasks.ReadResult, file: PoolFile) -> TypeGuard[Resume | DocumentError]:
    """False for a shared file, and where the file's name, which Ray never gets, may tell who the applicant is."""
    if isinstance(outcome, Resume) and not outcome.name:
        stem = posixpath.splitext(posixpath.basename(file.source))[0]
        return set(WORD.findall(fold(stem))).isdisjoint(WORD.findall(fold(outcome.text)))
    return not isinstance(outcome, list)


def _result(file: PoolFile, outcome: Resume | DocumentError) -> Parsed | FileFailure:
    if isinstance(outcome, DocumentError):
        return FileFailure(code=CODES[outcome.kind], message=outcome.message, kind=outcome.kind)
    # The version is from before the read: if the file changed meanwhile, the next listing shows another.
    return Parsed(outcome, file.version or "")


async def _fetched(
    workspace: Workspace, new: Sequence[PoolFile], size: int
) -> AsyncIterator[tuple[list[PoolFile], list[tasks.File]]]:
    """Yield batches of files with their bytes. A file that the server refuses, or that was erased, is set aside."""
    batch: list[PoolFile] = []
    sent: list[tasks.File] = []
    for file in new:
        if not batch:
            erased = workspace.store.documents.erased()
        if (data := await _bytes_of(workspace, file, erased)) is not None:
            batch.append(file)
            sent.append((posixpath.splitext(file.source)[1], data))
        if len(batch) == size or sum(len(content) for _, content in sent) >= _BYTES_PER_TASK:
            yield batch, sent
            batch, sent = [], []
    if batch:
        yield batch, sent


async def _bytes_of(workspace: Workspace, file: PoolFile, erased: Collection[str]) -> bytes | None:
    try:
        data = await workspace.files.read_bytes(file.source)
    except MCPToolError as error:
        store_results(workspace, [file], [FileFailure(code=error.code, message=error.message, kind=error.kind or "")])
        return None
    if hashlib.sha256(data).hexdigest() in erased:
        file.content = Problem("erased")
        return None
    return data


async def embed_on(cluster: Cluster, workspace: Workspace, model: str, documents: Collection[str]) -> None:
    """Put the documents' vectors into the store's cache, where the index finds them. Only blind text is sent."""
    store, ordered = workspace.store, sorted(documents)

    async def batches() -> AsyncIterator[tuple[_Keys, list[list[str]]]]:
        for first in range(0, len(ordered), _DOCUMENTS_PER_TASK):
            workspace.observer.progress("Embedding on Ray", first, len(ordered))
            if lacking := await asyncio.to_thread(
                _uncached, store, model, ordered[first : first + _DOCUMENTS_PER_TASK]
            ):
                keys = {document: list(texts) for document, texts in lacking.items()}
                yield keys, [list(texts.values()) for texts in lacking.values()]

    def keep(sent: _Keys, vectors: list[list[bytes]]) -> None:
        for (document, keys), rows in zip(sent.items(), vectors, strict=True):
            store.vectors.put(model, document, dict(zip(keys, rows, strict=True)))

    await cluster.map(tasks.embed_texts, batches(), keep)
    workspace.observer.progress("Embedding on Ray", len(ordered), len(ordered))


def _uncached(store: Store, model: str, documents: list[str]) -> dict[str, dict[bytes, str]]:
    """Return each document's texts that have no vector yet, by their keys in the cache."""
    lacking = {}
    for document, resume in store.documents.resumes(documents).items():
        texts = {cache_key(text, query=False): text for text in statement_texts(passages_of(resume))}
        cached = store.vectors.get(model, document, list(texts))
        if missing := {key: text for key, text in texts.items() if key not in cached}:
            lacking[document] = missing
    return lacking
