"""Chroma in the data folder or on a server. It holds vectors and ids, never text, and can be rebuilt from the store."""

import asyncio
import contextlib
import functools
import json
import re
import shutil
import sys
import threading
import uuid
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeVar, TypeVarTuple, cast

from filelock import FileLock

from rolefit.endpoint import is_loopback, without_password
from rolefit.errors import RolefitError
from rolefit.index import chroma_worker
from rolefit.processes.pool import WorkerPool
from rolefit.store import Store

Result = TypeVar("Result")
Arguments = TypeVarTuple("Arguments")

_CONNECT_SECONDS = 10
_SERVER_CALL_SECONDS = 300
_FOLDER_CALL_SECONDS = 3600  # generous, since a failure empties the folder
# Windows cannot delete a file that is open, so there an idle process would stop another's erasure.
_STAYS_OPEN = sys.platform != "win32"


class ChromaError(RolefitError):
    pass


@functools.cache
def _event_loop() -> asyncio.AbstractEventLoop:
    """The worker pool needs an event loop, and the index is called from threads that have none."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="chroma", daemon=True).start()
    return loop


class ChromaProcess:
    """The process that runs the functions of `chroma_worker`. `advice` opens the message of any failure."""

    def __init__(self, advice: str, seconds: float) -> None:
        self._advice, self._seconds = advice, seconds
        self._pool = WorkerPool(1, seconds=_FOLDER_CALL_SECONDS, memory_bytes=sys.maxsize)

    def start(self) -> None:
        """Begin to load Chroma, and return at once. A failure shows at the next call."""
        asyncio.run_coroutine_threadsafe(self._pool.run(chroma_worker.guarded, chroma_worker.load), _event_loop())

    def run(self, function: Callable[[*Arguments], Result], *arguments: *Arguments, seconds: float = 0) -> Result:
        """Call a function there. Chroma's client has no time-out, so a call that takes too long ends the process."""
        call = asyncio.wait_for(self._pool.run(chroma_worker.guarded, function, *arguments), seconds or self._seconds)
        try:
            result, failure = asyncio.run_coroutine_threadsafe(call, _event_loop()).result()
        except TimeoutError as error:
            raise self.error("timed out") from error
        except Exception as error:
            raise self.error("Chroma's process crashed or did not start") from error
        if failure is not None:
            raise self.error(failure)
        return cast(Result, result)

    def error(self, detail: str) -> ChromaError:
        detail = re.sub(r"//[^/\s]*@", "//", detail)  # it may quote a URL with its password
        return ChromaError(f"{self._advice} ({detail[:200]})")

    def close(self) -> None:
        asyncio.run_coroutine_threadsafe(self._pool.close(), _event_loop()).result()


class _FolderVersion(NamedTuple):
    build: str
    """Changes whenever the folder is emptied."""
    write: str
    """Changes with every write."""


class ChromaFolder:
    """Chroma in the data folder, which several rolefit processes may use at once.

    Two writers would corrupt it, and a reader misses another's rows until it reopens. So each session holds a lock,
    and leaves a manifest: a version, and the size and time of each file. A new version means that another process
    wrote. Files that differ from the manifest are damaged or half written, and are deleted unopened.
    """

    key = "chroma folder "
    """The start of the names under which the store records what its collections hold."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._folder = store.folder.absolute() / "chroma"
        self._manifest = self._folder.with_suffix(".seal")
        self._file_lock = FileLock(self._folder.with_suffix(".lock"), mode=0o600, thread_local=False)
        self._thread_lock = threading.RLock()
        self._opened: _FolderVersion | None = None
        self.process = self._new_process()

    @contextlib.contextmanager
    def session(self, *, writing: bool) -> Iterator[ChromaProcess]:
        with self._thread_lock:
            self.process.run(chroma_worker.load)  # before the file lock, so that other processes need not wait for it
            with self._file_lock:
                try:
                    version = self._open(writing)
                    try:
                        yield self.process
                    finally:
                        if not _STAYS_OPEN:
                            self.process.run(chroma_worker.close_folder)
                    if self._read_manifest() != version:
                        self._manifest.touch(mode=0o600)
                        self._manifest.write_text(json.dumps([" ".join(version), self._files()]))
                except OSError as error:
                    raise self.process.error(str(error)) from error

    def is_intact(self) -> bool:
        """Check the files against the manifest, without loading Chroma."""
        with self._thread_lock, self._file_lock:
            return self._read_manifest() is not None

    def reset(self, collection: str = "") -> None:
        """Delete the folder, with all its collections."""
        with self._thread_lock, self._file_lock:
            if self._opened:
                self.close()
            self._manifest.unlink(missing_ok=True)
            self._store.passages.unmark(self.key)
            with contextlib.suppress(FileNotFoundError):
                shutil.rmtree(self._folder) if self._folder.is_dir() else self._folder.unlink()

    def close(self) -> None:
        """End the process, once any write has finished. A later session starts another."""
        with self._thread_lock:
            self.process.close()
            self.process, self._opened = self._new_process(), None

    def _new_process(self) -> ChromaProcess:
        return ChromaProcess(
            f"The search index failed. Delete {self._folder}, and it is rebuilt.", _FOLDER_CALL_SECONDS
        )

    def _open(self, writing: bool) -> _FolderVersion:
        """Catch up with other processes, and return the version that the folder has after this session."""
        if (version := self._read_manifest()) is None:
            self.reset()
            version = _FolderVersion(uuid.uuid4().hex, "")
        if self._opened and self._opened.build != version.build:
            self.close()  # its memory may hold an erased person's vectors, which must not reach the new files
        reopen = version != self._opened or not _STAYS_OPEN
        if writing or reopen:  # opening can write too
            self._manifest.unlink(missing_ok=True)
        self._opened = version._replace(write=uuid.uuid4().hex) if writing else version
        self.process.run(chroma_worker.open_folder, str(self._folder), reopen)
        return self._opened

    def _files(self) -> dict[str, list[int]]:
        """Describe the index files. Chroma's database is left out: it changes on a read too, and SQLite checks it."""
        stats = {f"{path.parent.name}/{path.name}": path.stat() for path in self._folder.glob("*/*")}
        return {name: [stat.st_size, stat.st_mtime_ns] for name, stat in stats.items()}

    def _read_manifest(self) -> _FolderVersion | None:
        """Return the folder's version, or None if the manifest is missing or does not describe the files."""
        with contextlib.suppress(OSError, ValueError, TypeError):
            version, files = json.loads(self._manifest.read_bytes())
            if files == self._files() and (self._folder / "chroma.sqlite3").is_file():
                build, _, write = str(version).partition(" ")
                return _FolderVersion(build, write)
        return None


class ChromaServer:
    """A Chroma server, which orders the writes of its clients itself."""

    def __init__(self, store: Store, url: str) -> None:
        self._store, self._url = store, url.rstrip("/")
        self._thread_lock = threading.Lock()
        shown = without_password(self._url)
        self.key = f"chroma server {shown} "
        advice = f"The Chroma server at {shown} failed. Start it with `chroma run`, or correct --chroma-url."
        self.process = ChromaProcess(advice, _SERVER_CALL_SECONDS)

    @contextlib.contextmanager
    def session(self, *, writing: bool) -> Iterator[ChromaProcess]:
        with self._thread_lock:
            self.process.run(chroma_worker.load)
            self.process.run(chroma_worker.open_server, self._url, not is_loopback(self._url), seconds=_CONNECT_SECONDS)
            yield self.process

    def reset(self, collection: str) -> None:
        """Delete one collection."""
        with self.session(writing=True) as process:
            self._store.passages.unmark(self.key + collection)
            process.run(chroma_worker.delete_collection, collection)

    def close(self) -> None:
        self.process.close()
