"""Walk a folder on disk. Only dot files are left out: what cannot be read is listed with an error."""

import os
import stat
from collections.abc import Iterator
from typing import NamedTuple

from rolefit.files import disk, limits, names
from rolefit.files.results import EntryType
from rolefit.files.sandbox import FileLocation, Sandbox, is_folder, is_link
from rolefit.mcp.errors import ToolError


class DiskEntry(NamedTuple):
    place: FileLocation
    type: EntryType
    version: str
    error: ToolError | None = None


def walk(sandbox: Sandbox, top: FileLocation, recursive: bool) -> list[DiskEntry]:
    """List the entries of a folder, or the one entry of anything else. This blocks."""
    if top.status is None and top.writable and sandbox.is_root(top):
        return []  # such a root is made by the first write
    with disk.explained(top.asked):
        if not is_folder(top):
            return [describe(top._replace(status=top.status or os.lstat(top.real)))]
        items = list(_children(sandbox, top))
    entered = {top.real}
    for position, item in enumerate(items if recursive else []):  # the list grows as the loop goes
        if item.type == "directory" and _is_new(item.place, top, entered):
            try:
                items += _children(sandbox, item.place)
            except OSError as error:
                items[position] = item._replace(error=disk.explain(error, item.place.asked))
        require_few(len(items))
    return items


def describe(place: FileLocation) -> DiskEntry:
    if place.status is None:
        return DiskEntry(
            place, "other", "", ToolError("not_found", "This link leads to nothing. Mend it, or remove it.")
        )
    if stat.S_ISDIR(place.status.st_mode):
        return DiskEntry(place, "directory", disk.stamp(place.status))
    if not stat.S_ISREG(place.status.st_mode):
        return DiskEntry(place, "other", disk.stamp(place.status), disk.not_a_file(place.asked))
    version, status = disk.settled_version(place.real, place.status)
    is_container = names.is_container(place.shown) and names.is_container(place.real)
    current = place if status is place.status else place._replace(status=status)
    return DiskEntry(current, "container" if is_container else "file", version)


def _children(sandbox: Sandbox, folder: FileLocation) -> Iterator[DiskEntry]:
    shown, asked = ("" if path == "." else path.rstrip("/") + "/" for path in (folder.shown, folder.asked))
    with os.scandir(folder.real) as entries:
        for count, entry in enumerate(entries):
            if entry.name.startswith("."):
                continue
            require_few(count)
            name = names.printable(entry.name)
            place = FileLocation(asked + name, shown + name, entry.path)
            try:
                status = os.lstat(entry.path)
                if is_link(status):
                    yield describe(sandbox.locate(place.shown, asked=place.asked))
                else:
                    yield describe(FileLocation(place.asked, place.shown, place.real, "", False, status))
            except FileNotFoundError:
                pass  # deleted since the folder was opened
            except OSError as error:
                yield DiskEntry(place, "other", "", disk.explain(error, place.asked))
            except ToolError as error:
                yield DiskEntry(place, "other", "", error)


def _is_new(folder: FileLocation, top: FileLocation, entered: set[str]) -> bool:
    """True if the folder should be entered: only once, and by its own name rather than a link if it is under `top`."""
    below = os.path.join(top.real, "")
    if folder.real.startswith(below):
        own_name = names.printable(folder.real[len(below) :].replace(os.sep, "/"))
        if own_name != path_below(top, folder.shown):
            return False
    if folder.real in entered:
        return False
    entered.add(folder.real)
    return True


def path_below(top: FileLocation, shown: str) -> str:
    """Return the path relative to `top`, which patterns are matched against. For `top` itself, return its name."""
    if shown == top.shown and not is_folder(top):
        return shown.rpartition("/")[2]
    return shown if top.shown == "." else shown[len(top.shown) :].lstrip("/")


def require_few(count: int) -> None:
    if count > limits.LISTED_ENTRIES:
        raise ToolError("too_large", f"The folder holds over {limits.LISTED_ENTRIES:,} entries. Name a subfolder.")
