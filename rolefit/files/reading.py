"""Read one file: short plain text in place, and everything else in a worker process."""

from __future__ import annotations

import asyncio
import base64
import collections
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from rolefit.documents.containers import Member, list_members
from rolefit.documents.extract import extract_plain
from rolefit.documents.model import Document
from rolefit.documents.pool import ReaderPool
from rolefit.files import disk, limits, names, operations
from rolefit.files.sandbox import FileLocation
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.mcp.paging import ReplyBudget, make_cursor, read_cursor

if TYPE_CHECKING:  # it needs pydantic, which `shortcuts` must not load
    from rolefit.files.results import FileContent

T = TypeVar("T")
_Key = tuple[str, str, str]

_TEXT_EXTENSIONS = tuple(names.TEXT_EXTENSIONS)
_MEMBER_CHARS = 200
_HIDDEN_CHARS = 100_000


def is_short_text(place: FileLocation) -> bool:
    """True if the file's name and size suggest a short text file."""
    short = place.status is not None and place.status.st_size <= limits.INLINE_BYTES and not place.member
    return short and place.real.lower().endswith(_TEXT_EXTENSIONS)


def read_plain(place: FileLocation) -> tuple[bytes, Document] | None:
    """Read a short file of ordinary text, which needs no parser. Return None for any other file."""
    if not is_short_text(place):
        return None
    try:
        data = disk.read_as_located(place)
    except OSError as error:
        raise disk.explain(error, place.asked) from None
    return (data, document) if data and (document := extract_plain(data, place.shown)) else None


def content_of(place: FileLocation, page: Document) -> FileContent:
    return {
        "path": place.shown,
        "format": page.format,
        "content": page.text,
        "hidden_text": page.hidden_text,
        "warnings": list(page.warnings),
    }


class _LruCache(collections.OrderedDict[_Key, tuple[T, int]]):
    """Caches what workers have read, by the file's state. It is in memory only, so no copy of a resume is stored."""

    size = 0

    def recall(self, key: _Key | None) -> T | None:
        if key is None or key not in self:
            return None
        self.move_to_end(key)
        return self[key][0]

    def keep(self, key: _Key | None, value: T, size: int) -> T:
        if key is not None and key not in self:
            self[key] = value, size
            self.size += size
            while self.size > limits.CACHED_CHARS:
                self.size -= self.popitem(last=False)[1][1]
        return value


def _key(place: FileLocation) -> _Key | None:
    """Return the file's cache key, or None if it is so new that it could change again with the same times."""
    if place.status is None or disk.rest_of_tick(place.status):
        return None
    return place.real, place.shown, disk.stamp(place.status)


class FileReader:
    def __init__(self, pool: ReaderPool) -> None:
        self.pool = pool
        self._documents: _LruCache[Document] = _LruCache()
        self._members: _LruCache[list[Member]] = _LruCache()

    async def document(self, place: FileLocation) -> Document:
        if plain := read_plain(place):
            return plain[1]
        if known := self._documents.recall(key := _key(place)):
            return known
        document = await self._run(operations.read_document, place, parses=True)
        return self._documents.keep(key, document, len(document.text) + len(document.hidden_text) + _MEMBER_CHARS)

    async def members(self, container: FileLocation) -> list[Member]:
        if (known := self._members.recall(key := _key(container))) is not None:
            return known
        with disk.explained(container.asked):
            members = await self.pool.run(list_members, container.real)
        return self._members.keep(key, members, (len(members) + 1) * _MEMBER_CHARS)

    async def size(self, place: FileLocation) -> int:
        return (await self._run(disk.read_bytes, place, 0, 0))[1]

    async def digest(self, place: FileLocation) -> str:
        return await self._run(operations.digest, place)

    async def text_page(self, place: FileLocation, cursor: str | None, context: Context) -> FileContent:
        start = _offset(place, cursor)
        document = await self.document(place)
        await context.caught_up()
        budget = ReplyBudget(context.revision)
        hidden, warnings = document.hidden_text, list(document.warnings)
        if hidden:
            if len(hidden) > _HIDDEN_CHARS:
                warnings.append(f"Only the first {_HIDDEN_CHARS:,} characters of the hidden text are shown.")
            budget.take(hidden := hidden[:_HIDDEN_CHARS])
        content = budget.take_text(document.text, start)
        page = Document(document.format, content, hidden, () if start else tuple(warnings))
        return _continued(content_of(place, page), place, start + len(content), len(document.text))

    async def bytes_page(self, place: FileLocation, cursor: str | None, context: Context) -> FileContent:
        start, count = _offset(place, cursor), ReplyBudget(context.revision).bytes_that_fit()
        await context.caught_up()
        if place.member:
            data, size = await self._run(disk.read_bytes, place, start, count)
        else:
            with disk.explained(place.asked):  # in place: reading a page takes less time than encoding it
                data, size = disk.read_bytes(place, start, count)
        page = Document(names.extension(place.shown)[1:], base64.b64encode(data).decode())
        return _continued(content_of(place, page), place, start + len(data), size)

    async def _run(self, function: Callable[..., T], place: FileLocation, *args: object, parses: bool = False) -> T:
        """Run the function in a worker if it parses or unpacks the file, and otherwise in a thread."""
        with disk.explained(place.asked):
            disk.require_readable(place)
            if not parses and not place.member:
                return await asyncio.to_thread(function, place, *args)
            return await self.pool.run(function, place, *args)


def _offset(place: FileLocation, cursor: str | None) -> int:
    if not cursor:
        return 0
    offset, stamp = read_cursor(cursor, int, str)
    if place.status and stamp != disk.stamp(place.status):
        raise ToolError("invalid_arguments", f"{place.asked} has changed since its first page. Start again.")
    return int(offset)


def _continued(result: FileContent, place: FileLocation, end: int, size: int) -> FileContent:
    if end < size and place.status:
        result["next_cursor"] = make_cursor(end, disk.stamp(place.status))
    return result
