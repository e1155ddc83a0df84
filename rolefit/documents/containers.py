"""List and read the files inside a ZIP, an e-mail or a mailbox, each under a safe and stable name."""

import functools
import io
import os
import re
import unicodedata
from collections.abc import Iterator
from typing import Any, NamedTuple

from rolefit.documents import limits
from rolefit.documents.model import DocumentError, PackedFile

CONTAINER_EXTENSIONS = frozenset({".zip", ".eml", ".msg", ".mbox"})
_MESSAGES = (".eml", ".msg")

_LITTER = re.compile(r"(?:^|/)(?:__MACOSX/|\.(?!\.?/)|~\$|(?:thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
_UNSAFE = re.compile("[\0-\x1f\x7f-\x9f:\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NAME_CHARACTERS = 120
_OLE = b"\xd0\xcf"


class Member(NamedTuple):
    name: str
    """With `/` between folders, and between a nested container and what it holds."""
    size_bytes: int
    message: str | None = None
    """The start of `name` that stands for the e-mail this came in: "" for the container itself, None for no e-mail."""
    error: str | None = None
    """Why it cannot be unpacked."""


class _ContainerFile(NamedTuple):
    """A container's path and current state on disk, which together are the key to its cached contents."""

    path: str
    size: int
    version: tuple[int, ...]


_Route = tuple[int, ...]
"""A member's position in each of the nested containers that hold it."""


def list_members(path: str | os.PathLike[str]) -> list[Member]:
    """List every file inside, except system files and signature logos. Raises DocumentError."""
    return [member for member, _, _ in _index(_identify(path)).values()]


def has_member(path: str | os.PathLike[str], name: str) -> bool:
    return name in _index(_identify(path))


def read_member(path: str | os.PathLike[str], name: str) -> bytes:
    """Unpack one member. Raises DocumentError if that fails, and FileNotFoundError if there is no such member."""
    file = _identify(path)
    found = _index(file).get(unicodedata.normalize("NFC", name))
    if found is None:
        raise FileNotFoundError(2, "No such member", name)
    _, route, error = found
    if error:
        raise DocumentError(error.message, error.kind)
    return _open(file, route[:-1])[route[-1]].load()


def _identify(path: str | os.PathLike[str]) -> _ContainerFile:
    status = os.stat(path)
    return _ContainerFile(
        os.path.abspath(path), status.st_size, (status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    )


@functools.lru_cache(maxsize=32)
def _index(file: _ContainerFile) -> dict[str, tuple[Member, _Route, DocumentError | None]]:
    walk = _ContainerWalk(file)
    top = _open(file, ())
    return {found[0].name: found for found in walk.members(top, (), "", "" if _kind(file.path) in _MESSAGES else None)}


@functools.lru_cache(maxsize=limits.CONTAINER_DEPTH + 1)
def _open(file: _ContainerFile, route: _Route) -> list[PackedFile]:
    """List the container at `route`. The last few are cached, so that reading all their members takes one pass."""
    from rolefit.documents import archives, mail, outlook

    source: io.BufferedIOBase
    if route:
        packed = _open(file, route[:-1])[route[-1]]
        source, kind = io.BytesIO(packed.load()), ".eml" if packed.is_message else _kind(packed.name)
    else:
        source, kind = io.BufferedReader(_ReopeningFile(file)), _kind(file.path)
    start = source.read(2)
    source.seek(0)
    if kind == ".zip" or start == b"PK":
        return archives.unpack(source)
    if kind == ".mbox":
        return mail.split_mailbox(source)
    if not route and file.size > limits.NESTED_BYTES:
        raise _too_large(limits.NESTED_BYTES)
    return mail.unpack(outlook.to_email(source.read()) if start == _OLE else source.read())


def _kind(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _too_large(limit: int) -> DocumentError:
    return DocumentError(f"The file unpacks to over {limit // limits.MIB} MB. Ask for a smaller copy.", "too_large")


class _ContainerWalk:
    """One pass over a container and those inside it, within the limits."""

    def __init__(self, file: _ContainerFile) -> None:
        self._file = file
        self._bytes_left = limits.NESTED_BYTES + limits.UNPACKED_RATIO * file.size
        self._members_left = limits.MEMBERS
        self._taken: set[str] = set()
        self._repeats: dict[str, int] = {}

    def members(
        self, contents: list[PackedFile], route: _Route, prefix: str, message: str | None
    ) -> Iterator[tuple[Member, _Route, DocumentError | None]]:
        names = [_safe(packed.name) for packed in contents]
        folders = {prefix + name[: slash.start()] for name in names for slash in re.finditer("/", name)}
        self._taken |= folders
        for position, packed in enumerate(contents):
            if _LITTER.search(packed.name.replace("\\", "/")):
                continue
            name, here = self._unique(prefix + names[position]), (*route, position)
            inner, error = self._look_into(packed, here)
            if inner:
                is_message = packed.is_message or _kind(packed.name) in _MESSAGES
                yield from self.members(inner, here, f"{name}/", name if is_message else message)
            else:
                yield Member(name, packed.size_bytes, message, error.message if error else None), here, error

    def _look_into(self, packed: PackedFile, route: _Route) -> tuple[list[PackedFile], DocumentError | None]:
        """Return a nested container's contents, and the error if it is refused. An ordinary file has neither."""
        nested = packed.is_message or _kind(packed.name) in CONTAINER_EXTENSIONS
        limit = limits.NESTED_BYTES if nested else limits.FILE_BYTES
        refused = packed.error or (_too_large(limit) if packed.size_bytes > limit else None)
        self._spend(0 if refused else packed.size_bytes)
        if refused or not nested:
            return [], refused
        if len(route) >= limits.CONTAINER_DEPTH:
            return [], DocumentError("It is packed inside too many other archives. Unpack it first.", "too_large")
        try:
            inner = _open(self._file, route)
        except DocumentError as error:
            return [], DocumentError(error.message, error.kind)  # a copy, whose traceback keeps no bytes alive
        return inner, None if inner else DocumentError("The archive is empty. Ask for another copy.")

    def _spend(self, size: int) -> None:
        self._bytes_left -= size
        self._members_left -= 1
        if self._members_left < 0:
            raise DocumentError(f"It holds over {limits.MEMBERS:,} files. Split it, or unpack it.", "too_large")
        if self._bytes_left < 0:
            raise DocumentError("It unpacks to far more than real documents do. Ask for another copy.", "too_large")

    def _unique(self, wanted: str) -> str:
        name, (stem, extension) = wanted, os.path.splitext(wanted)
        while name in self._taken:
            self._repeats[wanted] = self._repeats.get(wanted, 1) + 1
            name = f"{stem} ({self._repeats[wanted]}){extension}"
        self._taken.add(name)
        return name


def _safe(name: str) -> str:
    """Make the name a relative path with no `..`, no control characters and a bounded length."""
    parts = re.split(r"[/\\]", _UNSAFE.sub("_", unicodedata.normalize("NFC", name)))
    kept = [part for raw in parts if (part := raw.strip().lstrip(". "))]
    short = [part if len(part) <= _NAME_CHARACTERS else part[: _NAME_CHARACTERS - 10] + part[-10:] for part in kept]
    return "/".join(short[-32:]) or "unnamed"


class _ReopeningFile(io.RawIOBase):
    """A file that is open only during each read, so that remembering a container never locks it on Windows."""

    def __init__(self, file: _ContainerFile) -> None:
        self._file, self._position = file, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self._position, self._file.size)[whence]
        if position < 0:
            raise OSError("Seek before the start of the file")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        with open(self._file.path, "rb") as file:
            file.seek(self._position)
            count = file.readinto(buffer)
        self._position += count
        return count
