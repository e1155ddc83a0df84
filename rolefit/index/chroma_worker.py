"""Every call to the chromadb library. They run in a worker process, which must never be sent any text.

Chroma 1.5 writes uninitialised memory into its index files. In a process that has read resumes, that would put their
text on disk, so Chroma gets a process that sees only ids and vectors.
"""

import functools
import os
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

_CONFIGURATION = {"hnsw": {"space": "ip", "ef_search": 200}}

_client: Any = None


def guarded(function: Callable[..., Any], *arguments: object) -> tuple[Any, str | None]:
    """Call a function, and return its result or its error's message."""
    try:
        load()  # each time, since the pool replaces a process that has died
        return function(*arguments), None
    except BaseException as error:  # a panic in Chroma's Rust core is not an Exception
        return None, str(error)


@functools.cache
def load() -> None:
    """Prepare this process and import chromadb, which takes about a second."""
    os.umask(0o077)
    # Chroma reads .env in the working folder, where a variable meant for another program could send vectors elsewhere.
    os.chdir(os.path.dirname(__file__))
    import chromadb  # noqa: F401


def open_folder(path: str, reopen: bool) -> None:
    import chromadb
    from chromadb.config import Settings

    global _client
    if reopen:
        close_folder()
    _client = _client or chromadb.PersistentClient(path, Settings(anonymized_telemetry=False))


def close_folder() -> None:
    global _client
    if _client:
        _client.close()
        _client = None


def open_server(url: str, use_proxy: bool) -> None:
    import chromadb
    from chromadb.config import Settings

    global _client
    if not use_proxy:
        os.environ["no_proxy"] = "*"
    parts = urlsplit(url)
    secure = parts.scheme == "https"
    # The environment may name another server, which Chroma would refuse as a conflict.
    settings = Settings(anonymized_telemetry=False, chroma_server_host=None, chroma_server_http_port=None)
    _client = _client or chromadb.HttpClient(url, parts.port or (443 if secure else 80), secure, settings=settings)


def collection_names() -> list[str]:
    return [each.name for each in _client.list_collections()]


def delete_collection(name: str) -> None:
    if name in collection_names():
        _client.delete_collection(name)


def count(name: str) -> int:
    return int(_collection(name).count())


def upsert(name: str, ids: list[str], vectors: Any, metadatas: list[dict[str, str]]) -> None:
    _collection(name).upsert(ids=ids, embeddings=vectors, metadatas=metadatas)


def delete_documents(name: str, documents: list[str]) -> None:
    _collection(name).delete(where={"document": {"$in": documents}})


def nearest(name: str, vector: Any, limit: int, documents: list[str] | None, section: str | None) -> list[str]:
    """Return the ids of the rows closest to a vector, optionally within some documents or a kind of section."""
    filters: list[dict[str, Any]] = [{"section": section}] if section else []
    if documents is not None:
        filters.append({"document": {"$in": documents}})
    where = {"$and": filters} if len(filters) > 1 else next(iter(filters), None)
    return list(_collection(name).query(query_embeddings=vector, n_results=limit, where=where, include=[])["ids"][0])


def _collection(name: str) -> Any:
    return _client.get_or_create_collection(name, configuration=_CONFIGURATION, embedding_function=None)
