"""Chroma, in a folder or on a server. It holds vectors and ids, never text, and can always be made again."""

import contextlib
import json
import os
import re
import shutil
import struct
import threading
import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, Protocol
from urllib.parse import urlsplit

from filelock import FileLock

from rolefit.endpoint import is_loopback, without_password
from rolefit.errors import RolefitError

FOLDER_INDEXES = "chroma folder "
"""How the ledger's names for the collections in the folder start."""
_GREETING_SECONDS = 10
_CALL_SECONDS = 300
_HNSW_HEADER = struct.Struct("<I4Q")


class ChromaError(RolefitError):
    pass


class Chroma(Protocol):
    @property
    def ledger(self) -> str:
        """How the ledger's names for its collections start."""

    def client(self, *, writing: bool) -> contextlib.AbstractContextManager[Any]: ...

    def reset(self, collection: str) -> None:
        """Start afresh after damage."""

    def close(self) -> None: ...


def _settings() -> Any:
    from chromadb.config import Settings

    # Told not to read .env, where a CHROMA_ variable meant for another program could send vectors elsewhere.
    return Settings(anonymized_telemetry=False, _env_file=None)  # type: ignore[call-arg]


@contextlib.contextmanager
def _explained(advice: str) -> Iterator[None]:
    try:
        yield
    except (RolefitError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # a panic in Chroma's Rust core is not an Exception
        detail = re.sub(r"//[^/\s]*@", "//", str(error))  # it may quote a URL with its password
        raise ChromaError(f"{advice} ({detail[:200]})") from error


def _blank_stray_memory(header: Path) -> None:
    """Chroma's HNSW index writes buffers that it never filled, so they hold whatever this process freed: resumes too.

    They are the slots past its last row, and the vectors' lengths, which an inner-product index does not use.
    """
    version, _, _, rows, row_bytes = _HNSW_HEADER.unpack_from(header.read_bytes())
    if version == 1:
        for name, used in (("data_level0.bin", rows * row_bytes), ("length.bin", 0)):
            with header.with_name(name).open("r+b") as file:
                size = file.seek(0, os.SEEK_END)
                file.seek(used)
                file.write(bytes(max(size - used, 0)))


class ChromaFolder:
    """Two processes that write one folder corrupt it, and a reader misses another's rows until it reopens.

    So each use holds a lock and leaves a seal, which describes the files. A seal that is not ours means that another
    process wrote. Files that do not fit their seal were damaged or half written, and are thrown away unopened, since
    a bad index file can crash the process that loads it.
    """

    ledger = FOLDER_INDEXES

    def __init__(self, data_dir: Path, emptied: Callable[[str], None]) -> None:
        self._folder = data_dir.absolute() / "chroma"
        self._seal = data_dir.absolute() / "chroma.seal"
        self._lock = FileLock(data_dir.absolute() / "chroma.lock", mode=0o600, thread_local=False)
        self._turn = threading.RLock()
        self._emptied = emptied
        self._client: Any = None
        self._edition = ""

    @contextlib.contextmanager
    def client(self, *, writing: bool) -> Iterator[Any]:
        with self._turn, self._lock, _explained(f"The search index failed. Delete {self._folder}, and it is rebuilt."):
            self._catch_up()
            if writing or self._client is None:
                self._seal.unlink(missing_ok=True)
                self._edition = uuid.uuid4().hex if writing or not self._edition else self._edition
                self._client = self._client or self._open()
            yield self._client
            self._write_seal()

    def is_whole(self) -> bool:
        """Without loading Chroma."""
        with self._turn, self._lock:
            return self._sealed_edition() is not None

    def reset(self, collection: str = "") -> None:
        with self._turn, self._lock:
            self._release()
            self._seal.unlink(missing_ok=True)
            self._emptied(self.ledger)
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(self._folder) if self._folder.is_dir() else self._folder.unlink()
            self._edition = ""

    def close(self) -> None:
        if self._client:
            with self._turn, self._lock:
                self._release()

    def _catch_up(self) -> None:
        edition = self._sealed_edition()
        if edition is None:
            self.reset()
        elif edition != self._edition:
            self._release()
            self._edition = edition

    def _open(self) -> Any:
        import chromadb

        self._folder.mkdir(mode=0o700, exist_ok=True)
        (self._folder / "chroma.sqlite3").touch(mode=0o600)
        return chromadb.PersistentClient(self._folder, _settings())

    def _release(self) -> None:
        from chromadb.api.shared_system_client import SharedSystemClient

        with contextlib.suppress(Exception):  # its files may be gone
            if self._client:
                self._client.close()
        self._client = None
        SharedSystemClient._identifier_to_system.pop(str(self._folder), None)  # a failed open leaves one behind

    def _files(self) -> dict[str, list[int]]:
        """Chroma's database is left out: it changes on a read too, and SQLite checks it."""
        return {
            f"{path.parent.name}/{path.name}": [stat.st_size, stat.st_mtime_ns]
            for path in self._folder.glob("*/*")
            for stat in [path.stat()]
        }

    def _sealed_edition(self) -> str | None:
        try:
            edition, files = json.loads(self._seal.read_bytes())
            return str(edition) if files == self._files() and (self._folder / "chroma.sqlite3").is_file() else None
        except (OSError, ValueError, TypeError):
            return None

    def _write_seal(self) -> None:
        if self._sealed_edition() != self._edition:
            for header in self._folder.glob("*/header.bin"):
                _blank_stray_memory(header)
            for path in self._folder.glob("**/*"):
                path.chmod(0o700 if path.is_dir() else 0o600)
            self._seal.touch(mode=0o600)
            self._seal.write_text(json.dumps([self._edition, self._files()]))


class ChromaServer:
    def __init__(self, url: str, emptied: Callable[[str], None]) -> None:
        self._url = url.rstrip("/")
        self.ledger = f"chroma server {without_password(self._url)} "
        self._emptied = emptied
        self._client: Any = None

    @contextlib.contextmanager
    def client(self, *, writing: bool) -> Iterator[Any]:
        shown = without_password(self._url)
        with _explained(f"The Chroma server at {shown} failed. Start it with `chroma run`, or correct --chroma-url."):
            self._client = self._client or self._connect()
            yield self._client

    def reset(self, collection: str) -> None:
        with self.client(writing=True) as client:
            self._emptied(self.ledger + collection)
            if collection in [each.name for each in client.list_collections()]:
                client.delete_collection(collection)

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _connect(self) -> Any:
        import chromadb
        import httpx2

        # Chroma's client has no time-out, and calls the server as soon as it is made.
        heartbeat = self._url.removesuffix("/api/v2") + "/api/v2/heartbeat"
        reply = httpx2.get(heartbeat, timeout=_GREETING_SECONDS, trust_env=not is_loopback(self._url))
        if not reply.is_success:
            raise ValueError(f"its heartbeat answers with status {reply.status_code}")
        parts = urlsplit(self._url)
        if is_loopback(self._url):  # Chroma's client has no setting for this
            others = os.environ.get("no_proxy") or os.environ.get("NO_PROXY")
            os.environ["no_proxy"] = ",".join(filter(None, [others, parts.hostname]))
        secure = parts.scheme == "https"
        settings = _settings()
        settings.chroma_server_host = settings.chroma_server_http_port = None  # the environment may name another
        client: Any = chromadb.HttpClient(self._url, parts.port or (443 if secure else 80), secure, settings=settings)
        client._server._session.timeout = _CALL_SECONDS
        return client
