"""Keep callers inside the roots. Every path that a caller sends is checked by `Sandbox.locate`."""

import os
import re
import stat
import sys
from typing import NamedTuple

from rolefit.documents.parts import shared_file
from rolefit.files import limits, names
from rolefit.files.roots import Roots
from rolefit.mcp.errors import CODES, ToolError

_PLAIN_NAME = re.compile(r"\w[\w ().,+-]{0,200}", re.ASCII)
# A stream, a wildcard, a name that Windows would shorten into another, or a device.
_SPECIAL_ON_WINDOWS = re.compile(
    r'[<>:"|?*\x00-\x1f]|[. ]$|^(?:CON|PRN|AUX|NUL|CONIN\$|CONOUT\$|(?:COM|LPT)[1-9¹²³]) *(?:\.|$)', re.IGNORECASE
)


class FileLocation(NamedTuple):
    """A path that lies inside the roots. Nothing need exist there."""

    asked: str
    """As the caller sent it: the only form that an error may show."""
    shown: str
    """As results show it."""
    real: str
    """On disk, with no symlink in it. For a member, its container, and for a person's part, the shared file."""
    member: str = ""
    writable: bool = False
    status: os.stat_result | None = None
    """The status of `real`, if it exists."""


class _RootSpelling(NamedTuple):
    """One way to spell a root: as it was given, or with its symlinks resolved."""

    key: str
    depth: int
    path: str
    real: str
    writable: bool


class Sandbox:
    def __init__(self, roots: Roots) -> None:
        resumes, served = names.path_on_disk(roots.resumes), [names.path_on_disk(root.path) for root in roots.served]
        self.roots = roots._replace(resumes=resumes)
        self._bases = [os.path.join(base, "") for base in (roots.base, os.path.realpath(roots.base))]
        reals = list(map(os.path.realpath, served))
        writable = {real for real, root in zip(reals, roots.served, strict=True) if root.writable}
        anchors = {
            _RootSpelling(_key(typed), len(_split(path)), path, real, real in writable)
            for real, found, root in zip(reals, served, roots.served, strict=True)
            for typed, path in ((root.path, found), (found, found), (real, real))
        }
        self._anchors = sorted(anchors, key=lambda anchor: (-anchor.depth, anchor))  # the most specific decides
        self._real_roots = set(reals)
        self._by_prefix = {
            prefix: folder
            for anchor in self._anchors
            for folder in [self._as_prefixes(anchor)]
            for prefix in (_join(anchor.path, ""), folder.shown)
            if os.path.normpath(os.path.join(roots.base, prefix)) == anchor.path
        }

    def locate(
        self, path: str | None, *, asked: str = "", bare_is_resume: bool = True, follow: bool = True
    ) -> FileLocation:
        """Resolve a path, and refuse it if it leaves the roots. None means the resume folder.

        `asked` is what errors call it, if not `path`. With `follow` off, a symlink at the end is not resolved.
        """
        if not path:
            return self._locate(self.name_of(self.roots.resumes), self.roots.resumes, follow)
        if "\0" in path or len(path) > limits.PATH_CHARS:
            raise ToolError("invalid_arguments", f"A path has at most {limits.PATH_CHARS} characters, and no NUL.")
        full = os.path.normpath(path if os.path.isabs(path) else os.path.join(self.roots.base, path))
        if bare_is_resume and "/" not in path and _is_bare(path) and not self._anchor(full):
            full = os.path.join(self.roots.resumes, path)
        return self._locate(asked or path, full, follow)

    def locate_file(self, path: str, *, asked: str = "") -> FileLocation:
        """Locate a file, and refuse a type that is not served."""
        if place := self._file_in_root(path, asked or path):
            return place
        place = self.locate(path, asked=asked)
        if not is_folder(place):
            require_served_type(place)
        return place

    def locate_for_change(self, path: str, *, follow: bool = True) -> FileLocation:
        """Locate a file, and refuse it unless it may be written or deleted."""
        place = self.locate(path, bare_is_resume=False, follow=follow)
        if place.member:
            raise ToolError("forbidden", f"{path} lies inside another file, which is read-only.")
        if not place.writable or self._is_guarded(place.real):
            raise ToolError("forbidden", f"{path} is read-only on this server.{self._choices(writable=True)}")
        if is_folder(place) or self.is_root(place):
            raise ToolError("forbidden", f"{path} is a folder. Name one file.")
        require_served_type(place)
        return place

    def is_root(self, place: FileLocation) -> bool:
        return place.real in self._real_roots

    def show(self, full: str) -> str:
        """Spell an absolute path as results show it: relative to the base, where it lies under it."""
        for base in self._bases:
            if full.startswith(base) or full == base[:-1]:
                full = full[len(base) :] or "."
                break
        return names.printable(full.replace(os.sep, "/"))

    def name_of(self, full: str) -> str:
        """Name a root for an error message, which never shows an absolute path."""
        return os.path.basename(shown) if os.path.isabs(shown := self.show(full)) else shown

    def _file_in_root(self, path: str, asked: str) -> FileLocation | None:
        """Locate the usual case in a third of the time: an ordinary file with a plain name, directly in a root."""
        folder, slash, name = path.rpartition("/")
        root = self._by_prefix.get(folder + slash)
        if root is None or not _PLAIN_NAME.fullmatch(name) or names.extension(name) not in names.SERVED_EXTENSIONS:
            return None
        status = status_of(real := root.real + name)
        if status is None or not stat.S_ISREG(status.st_mode) or real in self._real_roots:
            return None
        return FileLocation(asked, root.shown + name, real, "", root.writable, status)

    def _as_prefixes(self, anchor: _RootSpelling) -> FileLocation:
        shown = self.show(anchor.path)
        prefix = "" if shown == "." else shown.rstrip("/") + "/"
        return FileLocation("", prefix, _join(anchor.real, ""), writable=anchor.writable)

    def _locate(self, asked: str, full: str, follow: bool) -> FileLocation:
        """Walk down from a root. A symlink is resolved, and where it leads is checked afresh from its own root."""
        anchor = self._anchor(full) or self._enter(asked, full := _resolve_outside(full))
        rest = _split(full)[anchor.depth :]
        spelt, real, writable, hops = anchor.path, anchor.real, anchor.writable, 0
        status = None if rest and not _holds(real, rest) else status_of(real)
        if len(rest) > limits.PATH_DEPTH:
            raise ToolError("invalid_arguments", f"A path goes at most {limits.PATH_DEPTH} folders deep.")
        _require_visible(asked, rest)
        while rest and not (status and stat.S_ISREG(status.st_mode) and _holds(real, rest)):
            _require_possible(asked, rest[:1])  # only on disk: a ZIP may hold a folder called "John Smith Jr."
            name = names.spelling_on_disk(real, rest.pop(0))
            spelt, real = _join(spelt, name), _join(real, name)
            status = status_of(real)
            if status and is_link(status) and (rest or follow):
                real, status, hops = self._follow(asked, real, hops)
        if spelt != real:  # the real path decides, but a link in a read-only folder does not permit a write
            writable = (writable or not hops) and self._enter(asked, real).writable
        member = names.fold("/".join(rest))
        shown = f"{self.show(spelt)}/{member}".removeprefix("./") if member else self.show(spelt)
        return FileLocation(asked, shown, real, member, writable, status)

    def _follow(self, asked: str, link: str, hops: int) -> tuple[str, os.stat_result | None, int]:
        try:
            real = os.path.realpath(link, strict=True)
        except FileNotFoundError:
            real = os.path.realpath(link)
        except OSError:
            real, hops = link, limits.LINK_HOPS
        if hops >= limits.LINK_HOPS or real != os.path.realpath(real):
            raise ToolError("unreadable", f"{asked} is a link that leads nowhere, or in a circle. Mend the link.")
        _require_visible(asked, below := _split(real)[self._enter(asked, real).depth :])
        _require_possible(asked, below)
        return real, status_of(real), hops + 1

    def _anchor(self, full: str) -> _RootSpelling | None:
        key = _key(full)
        for anchor in self._anchors:
            if key.startswith(anchor.key) and (key.isascii() or _is_same_folder(anchor, full)):
                return anchor
        return None

    def _enter(self, asked: str, full: str) -> _RootSpelling:
        if anchor := self._anchor(full):
            return anchor
        raise ToolError("forbidden", f"{asked} lies outside the folders that this server serves.{self._choices()}")

    def _is_guarded(self, real: str) -> bool:
        """True if the path reaches a read-only root under another case: `RESUMES/` for `resumes/`, on some disks."""
        parts, deciding = _split(real), self._enter(real, real)
        return any(
            _same_file(os.sep.join(parts[: anchor.depth]), anchor.real)
            for anchor in self._anchors
            if not anchor.writable and deciding.depth < anchor.depth <= len(parts)
        )

    def _choices(self, writable: bool = False) -> str:
        shown = [self.show(root.path) for root in self.roots.served if root.writable or not writable]
        relative = [path for path in shown if not os.path.isabs(path) and path != "."]
        return f" Use a path in: {', '.join(relative)}." if relative else ""


def _holds(real: str, rest: list[str]) -> bool:
    """True if a file at this path could have the rest of the path inside it."""
    return names.is_container(real) or (len(rest) == 1 and shared_file(f"{real}/{rest[0]}") is not None)


def is_folder(place: FileLocation) -> bool:
    return place.status is not None and stat.S_ISDIR(place.status.st_mode)


def require_served_type(place: FileLocation) -> None:
    """Refuse the file unless its name and, behind a symlink, its target's name are both of a served type."""
    if names.extension(place.shown) not in names.SERVED_EXTENSIONS:
        suffix = os.path.splitext(place.shown)[1][:20]
        what = f"{suffix} files" if suffix else "files with no extension"
    elif names.extension(place.real) not in names.SERVED_EXTENSIONS:
        what = "the type of file that this link leads to"
    else:
        return
    raise ToolError("unsupported", f"rolefit does not open {what}. Save it as PDF, DOCX or text.", CODES["forbidden"])


def _require_visible(asked: str, parts: list[str]) -> None:
    if any(part.startswith(".") for part in parts):
        raise ToolError("forbidden", f"{asked} is hidden: a name that starts with a dot is never served.")


def _require_possible(asked: str, parts: list[str]) -> None:
    if sys.platform == "win32" and any(map(_SPECIAL_ON_WINDOWS.search, parts)):
        raise ToolError("forbidden", f"{asked} is not a name that a file can have on Windows.")


def _resolve_outside(full: str) -> str:
    """Resolve symlinks above a root, such as /tmp on macOS. A network path is left alone, so no host is contacted."""
    try:
        return full if full.startswith("\\\\") else os.path.realpath(full)
    except (OSError, UnicodeError):
        return full


def _is_same_folder(anchor: _RootSpelling, full: str) -> bool:
    """True if the path is really under the root. Two Unicode spellings of a name may be two different folders."""
    if full.startswith(anchor.path):
        return True
    spelt = os.sep.join(_split(full)[: anchor.depth])
    return not os.path.lexists(spelt) or _same_file(spelt, anchor.real)


def _same_file(one: str, other: str) -> bool:
    try:
        return os.path.samefile(one, other)
    except OSError:
        return False


def _is_bare(path: str) -> bool:
    return os.path.basename(path) == path and path not in (".", "..")


def is_link(status: os.stat_result) -> bool:
    """True for a symlink, or a Windows junction."""
    return stat.S_ISLNK(status.st_mode) or (sys.platform == "win32" and bool(status.st_reparse_tag & 0x2000_0000))


def status_of(path: str) -> os.stat_result | None:
    try:
        return os.lstat(path)
    except (OSError, UnicodeError):
        return None


def _join(folder: str, name: str) -> str:
    return folder.rstrip(os.sep) + os.sep + name


def _split(full: str) -> list[str]:
    return full.rstrip(os.sep).split(os.sep)


def _key(full: str) -> str:
    """Normalise a path, so that its spellings are equal and it is a prefix of the key of all that lies under it."""
    return names.fold(os.path.normcase(full)).rstrip(os.sep) + os.sep
