"""Record the TCP file servers that this user is running, so that `--server auto` can find one."""

import contextlib
import hashlib
import logging
import os
import socket
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from rolefit.environment import setting
from rolefit.files.roots import Root, Roots
from rolefit.files.sandbox import Sandbox
from rolefit.mcp.errors import ToolError

log = logging.getLogger("rolefit.server")


class ServerRecord(BaseModel, frozen=True):
    pid: int
    host: str
    port: int
    base: Path
    roots: list[Root]
    token_digest: str | None = None


def notes_folder() -> Path:
    """Return the folder of this machine's records. .env cannot move it, since a .env may come with downloads."""
    if chosen := os.environ.get("ROLEFIT_RUNTIME_DIR"):
        return Path(chosen)
    cache = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA") or os.path.expanduser("~/.cache")
    return Path(cache, "rolefit", "servers", socket.gethostname())


@contextlib.contextmanager
def announced(roots: Roots, host: str, port: int, token: str | None) -> Iterator[None]:
    """Record the server while the block runs. A lock shows that it is alive, since pids and ports are reused."""
    path = notes_folder() / f"{os.getpid()}-{port}.json"
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    note = ServerRecord(
        pid=os.getpid(), host=host, port=port, base=Path(roots.base), roots=[*roots.served], token_digest=_digest(token)
    )
    with contextlib.ExitStack() as stack:
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            path.parent.chmod(0o700)
            stack.callback(_remove, path)
            stack.enter_context(_lock(path))
            path.touch(mode=0o600)
            path.write_text(note.model_dump_json(), encoding="utf-8")
        except (OSError, ValueError) as error:
            log.warning("`--server auto` will not find this server (%s); give --server %s:%s", error, host, port)
        yield


def find_server(readable: Sequence[Path], writable: Sequence[Path]) -> ServerRecord | None:
    """Find a running server of this user's that serves all these paths, and accepts our ROLEFIT_TOKEN."""
    tokens = (None, _digest(setting("ROLEFIT_TOKEN")))
    usable = (note for note in _live_notes() if note.token_digest in tokens)
    return next((note for note in usable if _serves(note, readable, writable)), None)


def _live_notes() -> Iterator[ServerRecord]:
    if not _is_private(folder := notes_folder()):
        return
    for path in sorted(folder.glob("*-*.json")):
        with contextlib.suppress(OSError, ValidationError):
            note = ServerRecord.model_validate_json(path.read_bytes())
            if _is_held(path):
                yield note
            else:
                _remove(path)


def _serves(note: ServerRecord, readable: Sequence[Path], writable: Sequence[Path]) -> bool:
    sandbox = Sandbox(Roots(str(note.base), str(note.base), tuple(note.roots)))
    try:
        places = [sandbox.locate(os.path.abspath(path)) for path in (*writable, *readable)]
    except ToolError:
        return False
    return all(place.writable for place in places[: len(writable)])


def _is_private(folder: Path) -> bool:
    """True if only this user can write to the folder. A forged record would redirect resumes and reports."""
    try:
        status = folder.stat()
    except OSError:
        return False
    return sys.platform == "win32" or (status.st_uid == os.getuid() and not status.st_mode & 0o022)


def _lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=0, mode=0o600)


def _is_held(path: Path) -> bool:
    try:
        with _lock(path):
            return False
    except Timeout:
        return True


def _remove(path: Path) -> None:
    for each in (path, path.with_suffix(".lock")):
        with contextlib.suppress(OSError):
            each.unlink()


def _digest(token: str | None) -> str | None:
    return hashlib.sha256(os.fsencode(token)).hexdigest() if token else None
