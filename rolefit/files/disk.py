"""Read a file's bytes and version from the disk, and explain failures to the caller. These functions block."""

import contextlib
import errno
import functools
import os
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from rolefit.documents import parts
from rolefit.documents.containers import has_member, read_member
from rolefit.documents.limits import FILE_BYTES
from rolefit.documents.model import DocumentError, Part, file_too_large
from rolefit.files.names import is_container
from rolefit.files.sandbox import FileLocation
from rolefit.mcp.errors import ToolError

if TYPE_CHECKING:
    from rolefit.files.results import ErrorDetails

# Without O_NONBLOCK, a FIFO put in the file's place after the check would hang the open.
READ_FLAGS = os.O_RDONLY | sum(getattr(os, flag, 0) for flag in ("O_NONBLOCK", "O_NOFOLLOW", "O_NOCTTY", "O_BINARY"))
_SECOND = 1_000_000_000
_TICK = _SECOND // 50  # file times move in steps of up to 10 ms on Linux, and 16 ms on Windows
_COARSE_TICK = 2 * _SECOND  # FAT, and some network folders


def explain(error: OSError | DocumentError | UnicodeError, asked: str) -> ToolError:
    """Turn an error into a ToolError. An OSError's own text holds the real path, so it is never passed on."""
    if isinstance(error, DocumentError):
        return ToolError(error.kind, error.message)
    if isinstance(error, UnicodeError) or error.errno in (errno.ENAMETOOLONG, errno.EILSEQ):
        return ToolError("invalid_arguments", f"{asked[:200]} is not a name that this disk can hold. Choose another.")
    if isinstance(error, FileNotFoundError | NotADirectoryError):
        return ToolError("not_found", f"{asked} does not exist. Check its spelling, or list its folder.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        advice = "Check its permissions, and close any program that has it open."
        return ToolError("forbidden", f"The system denies access to {asked}. {advice}")
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return ToolError("disk_full", f"There is no room for {asked}, so nothing was written. Free some disk space.")
    return ToolError("unreadable", f"The system failed on {asked}: {os.strerror(error.errno or errno.EIO)}. Try again.")


def failure(error: ToolError) -> "ErrorDetails":
    return {"code": error.code, "kind": error.kind, "message": error.message}


@contextlib.contextmanager
def explained(asked: str) -> Iterator[None]:
    try:
        yield
    except (OSError, DocumentError, UnicodeError) as error:
        raise explain(error, asked) from None


def require_readable(place: FileLocation, status: os.stat_result | None = None) -> None:
    """Refuse what is missing, too large or not a regular file. Check before opening, which may act on a device."""
    status = status or place.status or os.lstat(place.real)
    if not stat.S_ISREG(status.st_mode):
        if stat.S_ISDIR(status.st_mode):
            raise ToolError("unreadable", f"{place.asked} is a folder. List it, or name a file in it.")
        raise not_a_file(place.asked)
    if status.st_size > FILE_BYTES and not place.member:
        raise explain(file_too_large(), place.asked)


def read_bytes(place: FileLocation, start: int = 0, count: int = FILE_BYTES) -> tuple[bytes, int]:
    """Return part or all of a file or a member, and its whole size."""
    require_readable(place)
    if place.member:
        data = part.data if (part := read_part(place)) else read_member(place.real, place.member)
        return data[start : start + count], len(data)
    descriptor = os.open(place.real, READ_FLAGS)
    try:
        require_readable(place, status := os.fstat(descriptor))
        if start:
            os.lseek(descriptor, min(start, status.st_size), os.SEEK_SET)
        wanted, data = min(count, status.st_size - start), b""
        while len(data) < wanted and (block := os.read(descriptor, wanted - len(data))):
            data += block
        return data, status.st_size
    finally:
        os.close(descriptor)


def read_as_located(place: FileLocation) -> bytes | None:
    """Read a small regular file in the fewest system calls. Return None if it is not the size that it was."""
    if place.status is None or not stat.S_ISREG(place.status.st_mode):
        return None
    descriptor = os.open(place.real, READ_FLAGS)
    try:
        data = os.read(descriptor, place.status.st_size + 1)
    finally:
        os.close(descriptor)
    return data if len(data) == place.status.st_size else None


def is_part(place: FileLocation) -> bool:
    """True if the path names one person's part of a shared file, which may itself lie in a container."""
    return bool(place.member and parts.shared_file(f"{place.real}/{place.member}"))


def read_part(place: FileLocation) -> Part | None:
    """Cut out the person's part that the path names. Return None if it names no part."""
    if not is_part(place):
        return None
    member, _, name = place.member.rpartition("/")
    if is_container(place.real) and has_member(place.real, place.member):  # a folder that is named like a file
        return None
    return _cutter(place.real, member, settled_version(place.real, os.lstat(place.real))[0])(name)


@functools.lru_cache(maxsize=2)
def _cutter(real: str, member: str, version: str) -> Callable[[str], Part]:
    """The last shared files stay open, so that reading all their people takes one pass."""
    data, _ = read_bytes(FileLocation(os.path.basename(real), "", real, member))
    return parts.cutter(data, member or real)


def not_a_file(asked: str) -> ToolError:
    return ToolError("unreadable", f"{asked} is a pipe, a device or a socket, and not a file. Name a document.")


def stamp(status: os.stat_result) -> str:
    """Return a string that changes when the file does, unless both states fall in one tick of the disk's clock."""
    return f"{status.st_ino:x}-{status.st_size:x}-{status.st_mtime_ns:x}-{status.st_ctime_ns:x}"


def settled_version(real: str, status: os.stat_result) -> tuple[str, os.stat_result]:
    """Return a version that any later change will alter, and the status that it belongs to.

    A second write in the tick of the first would leave the same times. So a file that has just changed is looked at
    again once its tick is over, and one that keeps changing gets a version that matches no other.
    """
    if wait := rest_of_tick(status):
        time.sleep(wait)
        if rest_of_tick(status := os.lstat(real)):
            return f"{stamp(status)}-{os.urandom(4).hex()}", status
    return stamp(status), status


def rest_of_tick(status: os.stat_result) -> float:
    """Return the seconds until a write would get a new time. A time far in the future is another machine's clock."""
    tick = _TICK if status.st_ctime_ns % (_SECOND // 100) else _COARSE_TICK
    now, rest = time.time_ns(), 0
    for changed in (status.st_mtime_ns, status.st_ctime_ns):
        if -_TICK < now - changed < tick:
            rest = max(rest, changed + tick - now)
    return rest / _SECOND


def member_version(container_version: str, member: str) -> str:
    return f"{container_version}-{zlib.crc32(member.encode()):x}" if member else container_version


def timestamp(seconds: float) -> str:
    """Format a time as ISO 8601, in UTC."""
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(max(seconds, 0), 2**34)))
