"""Write and delete. A write goes to a hidden file beside its target and is then renamed, so it is all or nothing."""

import asyncio
import base64
import contextlib
import os
import re
import stat
import threading
import time

from rolefit.files import disk, limits
from rolefit.files.arguments import WriteFileInput
from rolefit.files.results import WriteResult
from rolefit.files.sandbox import FileLocation, is_link, status_of
from rolefit.mcp.errors import ToolError

_STAGED = re.compile(r"\.rolefit-[0-9a-f]{24}\.part")
_ABANDONED_SECONDS = 3600


class _StagedFile:
    """A file that is being written. Its methods share a lock, since a cancelled call's thread may still run."""

    def __init__(self, place: FileLocation) -> None:
        self.id, self.place, self.size = os.urandom(12).hex(), place, 0
        self.turn = asyncio.Lock()
        self.expiry: asyncio.TimerHandle | None = None
        self._folder = os.path.dirname(place.real)
        self._staged = os.path.join(self._folder, f".rolefit-{os.urandom(12).hex()}.part")
        self._busy = threading.Lock()
        self.overwrite = self._started = self._ended = False

    def add(self, data: bytes, last: bool) -> None:
        with self._busy, disk.explained(self.place.asked):
            if self._ended:
                raise _no_such_upload()
            with open(self._staged, "ab", opener=self._open) as file:
                file.write(data)
                if last:
                    file.flush()
                    os.fsync(file.fileno())
            self.size += len(data)
            if last:
                self._commit()

    def discard(self) -> None:
        with self._busy, contextlib.suppress(OSError):
            self._ended = True
            os.unlink(self._staged)

    def _open(self, path: str, flags: int) -> int:
        flags |= getattr(os, "O_NOFOLLOW", 0)
        if self._started:
            return os.open(path, flags & ~os.O_CREAT)
        try:
            os.makedirs(self._folder, exist_ok=True)
        except (FileExistsError, NotADirectoryError):
            raise ToolError("already_exists", f"A file stands where {self.place.asked} needs a folder.") from None
        _remove_abandoned(self._folder)
        self._started = True
        # What replaces a file stays private until it gets that file's mode. A new one gets the umask's.
        return os.open(path, flags | os.O_EXCL, 0o600 if self.place.status else 0o666)

    def _commit(self) -> None:
        current = status_of(self.place.real)
        if old := current if current and stat.S_ISREG(current.st_mode) else self.place.status:
            _copy_access(old, self._staged)
        if self.overwrite:
            os.replace(self._staged, self.place.real)
        else:
            self._commit_as_new()
        with contextlib.suppress(OSError):  # Windows cannot open a folder, and some disks cannot flush one
            descriptor = os.open(self._folder, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def _commit_as_new(self) -> None:
        """Commit without overwriting. A hard link fails if the name is taken, so only one of two writers wins."""
        try:
            os.link(self._staged, self.place.real)
        except OSError:  # taken, or a disk without links
            if os.path.lexists(self.place.real):
                raise _exists(self.place) from None
            os.rename(self._staged, self.place.real)


class FileWriter:
    """Writes files, whole or in parts. It keeps uploads for the server, since a stateless client has no connection."""

    def __init__(self) -> None:
        self._uploads: dict[str, _StagedFile] = {}

    async def write(self, place: FileLocation, arguments: WriteFileInput) -> WriteResult:
        upload = self._resume(arguments.upload_id, place) if arguments.upload_id else self._begin(place, arguments)
        staged = False
        try:
            upload.overwrite |= arguments.overwrite
            _require_replaceable(place, upload.overwrite)
            async with upload.turn:  # parts that are sent without waiting keep their order
                await asyncio.to_thread(upload.add, _decode(arguments), not arguments.more)
                written = WriteResult(path=place.shown, size_bytes=upload.size)
            staged = arguments.more
        finally:
            if upload.expiry:
                upload.expiry.cancel()
            if not staged:
                await self._end(upload)
        if staged:
            upload.expiry = asyncio.get_running_loop().call_later(limits.UPLOAD_IDLE_SECONDS, self._end, upload)
            written["upload_id"] = upload.id
        return written

    async def close(self) -> None:
        await asyncio.gather(*map(self._end, list(self._uploads.values())))

    def _begin(self, place: FileLocation, arguments: WriteFileInput) -> _StagedFile:
        upload = _StagedFile(place)
        if arguments.more:
            if len(self._uploads) >= limits.UPLOADS:
                raise ToolError("too_large", f"{limits.UPLOADS} uploads are unfinished already. Finish one first.")
            self._uploads[upload.id] = upload
        return upload

    def _resume(self, id: str, place: FileLocation) -> _StagedFile:
        if (upload := self._uploads.get(id)) is None or upload.place.real != place.real:
            raise _no_such_upload()
        return upload

    def _end(self, upload: _StagedFile) -> "asyncio.Future[None]":
        self._uploads.pop(upload.id, None)
        return asyncio.shield(asyncio.get_running_loop().run_in_executor(None, upload.discard))


def delete(place: FileLocation) -> None:
    """Delete a file. For a symlink, delete the link and keep its target."""
    with disk.explained(place.asked):
        if place.status and not is_link(place.status) and not stat.S_ISREG(place.status.st_mode):
            raise disk.not_a_file(place.asked)
        os.unlink(place.real)


def _decode(arguments: WriteFileInput) -> bytes:
    if arguments.encoding == "utf-8":
        return arguments.content.encode()
    try:
        return base64.b64decode(arguments.content.encode().translate(None, b" \t\r\n"), validate=True)
    except ValueError:
        raise ToolError("invalid_arguments", "The content is not base64. Encode each part on its own.") from None


def _require_replaceable(place: FileLocation, overwrite: bool) -> None:
    if place.status is None:
        return
    if not stat.S_ISREG(place.status.st_mode):
        raise disk.not_a_file(place.asked)
    if not overwrite:
        raise _exists(place)
    if not os.access(place.real, os.W_OK):  # a rename would get round the file's own protection
        raise disk.explain(PermissionError(), place.asked)


def _copy_access(old: os.stat_result, path: str) -> None:
    if hasattr(os, "chown"):
        for owner in (old.st_uid, -1):  # only root can give a file away, but the group may still be ours
            with contextlib.suppress(OSError):
                os.chown(path, owner, old.st_gid)
                break
    with contextlib.suppress(PermissionError):  # FAT has no modes
        os.chmod(path, old.st_mode & 0o777)


def _remove_abandoned(folder: str) -> None:
    """Delete the staged files that a server left behind when it was killed during a write."""
    with contextlib.suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if _STAGED.fullmatch(entry.name) and entry.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                os.unlink(entry.path)


def _exists(place: FileLocation) -> ToolError:
    return ToolError("already_exists", f"{place.asked} exists already. Choose another name, or set overwrite.")


def _no_such_upload() -> ToolError:
    return ToolError("invalid_arguments", "No such upload is open for this path. Send the file again from its start.")
