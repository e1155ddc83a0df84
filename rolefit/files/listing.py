"""List a folder, with ZIPs, e-mails and mailboxes as read-only folders."""

import asyncio
from typing import NamedTuple

from rolefit.documents.containers import Member
from rolefit.files import disk, names, walking
from rolefit.files.disk import failure
from rolefit.files.pacing import TimeSlice, in_order
from rolefit.files.reading import FileReader
from rolefit.files.results import FileInfo, ListingEntry
from rolefit.files.sandbox import FileLocation, Sandbox, is_folder
from rolefit.files.walking import DiskEntry
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError

_EMPTY = ToolError("unreadable", "There are no files in it. Ask for another copy.")


class LocatedEntry(NamedTuple):
    entry: ListingEntry
    place: FileLocation


class Lister:
    def __init__(self, sandbox: Sandbox, reader: FileReader) -> None:
        self._sandbox, self._reader = sandbox, reader

    async def list_all(
        self, top: FileLocation, pattern: str | None, recursive: bool, context: Context | None = None
    ) -> list[LocatedEntry]:
        """List what is under `top`, sorted by path. A container lists all its members, and a file lists itself."""
        items = await asyncio.to_thread(walking.walk, self._sandbox, top, recursive)
        if top.member or (items and not is_folder(top) and items[0].type == "container"):
            found = await self._inside(top, items[0])
        else:
            found = await self._with_members(items, recursive, context)
        if pattern:  # what could not be opened may hold matches, so it stays in view
            matches = names.matcher(pattern)
            found = [e for e in found if _is_closed(e.entry) or matches(walking.path_below(top, e.entry["path"]))]
        return sorted(found, key=lambda each: each.entry["path"])

    async def info(self, place: FileLocation) -> FileInfo:
        with disk.explained(place.asked):
            if place.status is None:
                disk.require_readable(place)
            item = await asyncio.to_thread(walking.describe, place)
        entry = _entry(item)
        if place.member:
            first = (await self._inside(place, item))[0].entry
            entry = first if first["path"] == place.shown else {**entry, "type": "directory", "size_bytes": 0}
        sha256 = None
        if entry["type"] in ("file", "container") and "error" not in entry:
            try:
                sha256 = await self._reader.digest(self._sandbox.locate_file(place.asked))
            except ToolError as error:
                entry["error"] = failure(error)
        return {**entry, "sha256": sha256}

    async def _with_members(
        self, items: list[DiskEntry], recursive: bool, context: Context | None
    ) -> list[LocatedEntry]:
        found, turns = [], TimeSlice()
        containers = [item for item in items if recursive and item.type == "container"]
        for item in items:
            if not recursive or item.type != "container":
                found.append(LocatedEntry(_entry(item), item.place))
                await turns.give_way()
        async with in_order(self._container_and_members, containers, self._reader.pool.size) as unpacked:
            async for listed in unpacked:
                found += listed
                walking.require_few(len(found))
                if context:
                    context.progress(len(found))
        return found

    async def _container_and_members(self, container: DiskEntry) -> list[LocatedEntry]:
        try:
            members = await self._reader.members(container.place)
        except ToolError as error:
            return [LocatedEntry(_entry(container._replace(error=error)), container.place)]
        entry = _entry(container if members else container._replace(error=_EMPTY))
        return [LocatedEntry(entry, container.place), *(_member(entry, container.place, member) for member in members)]

    async def _inside(self, top: FileLocation, item: DiskEntry) -> list[LocatedEntry]:
        """Return the members at or under `top`, which is a container, a path in one or a person's part."""
        shown = top.shown.removesuffix(top.member).removesuffix("/") or "."
        container = item.place._replace(shown=shown, member="")
        entry = _entry(item._replace(place=container))
        if disk.is_part(top):
            return [_member(entry, container, Member(top.member, await self._reader.size(top)))]
        members = await self._reader.members(container)
        if top.member:
            members = [each for each in members if f"{each.name}/".startswith(f"{top.member}/")]
            if not members:
                raise disk.explain(FileNotFoundError(), top.asked)
        return [_member(entry, container, member) for member in members]


def _entry(item: DiskEntry) -> ListingEntry:
    status = item.place.status
    entry: ListingEntry = {
        "path": item.place.shown,
        "type": item.type,
        "size_bytes": status.st_size if status and item.type != "directory" else 0,
        "modified": disk.timestamp(status.st_mtime if status else 0),
        "version": item.version,
    }
    if item.error:
        entry["error"] = failure(item.error)
    return entry


def _member(outer: ListingEntry, container: FileLocation, member: Member) -> LocatedEntry:
    prefix = "" if container.shown == "." else f"{container.shown}/"
    entry: ListingEntry = {
        "path": prefix + member.name,
        "type": "file",
        "size_bytes": member.size_bytes,
        "modified": outer["modified"],
        "version": disk.member_version(outer["version"], member.name),
    }
    if member.message is not None:
        entry["message"] = prefix + member.message if member.message else container.shown
    if member.error:
        entry["error"] = failure(ToolError("unreadable", member.error))
    return LocatedEntry(
        entry, FileLocation(member.name, entry["path"], container.real, member.name, False, container.status)
    )


def _is_closed(entry: ListingEntry) -> bool:
    return "error" in entry and entry["type"] in ("directory", "container")
