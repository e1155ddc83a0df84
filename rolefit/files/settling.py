"""Tell when a file that is being copied or downloaded is complete."""

import os
import re
import signal
import sys
import time

from rolefit.files import disk
from rolefit.files.walking import DiskEntry

_TEMPORARY = re.compile(
    r"(?:^|/)(?:~\$[^/]*|#[^/]*#|thumbs\.db|desktop\.ini|4913)$"  # Office, Emacs, Windows and Vim
    r"|(?:~|\.(?:tmp|temp|swp|swx|part|partial|filepart|crdownload|crswap|download|opdownload))$"
    r"|\.download/",  # Safari's is a folder
    re.IGNORECASE,
)

# How long a file must have stayed the same.
CLOSED_SECONDS = 0.75  # some programs copy by opening, appending and closing again
UNKNOWN_SECONDS = 1.5
OPEN_SECONDS = 30.0  # not for ever: some programs never close a file, and some network disks always say that it is open


def is_temporary(path: str) -> bool:
    return bool(_TEMPORARY.search(path))


def is_arriving(item: DiskEntry) -> bool:
    """True if the file is known to be in the middle of a copy or a download."""
    recent = item.place.status is not None and _age(item.place.status) < OPEN_SECONDS
    return recent and bool(_is_placeholder(item) or _is_being_written(item.place.real))


class SettleTimer:
    """Remembers since when each changed file has looked as it does now."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[str, float]] = {}
        self._first_look = True

    def seconds_left(self, changed: list[DiskEntry]) -> list[float]:
        """Return how much longer each file must stay unchanged. This blocks."""
        self._seen = {item.place.shown: (item.version, self._same_since(item)) for item in changed}
        self._first_look = False
        return [_seconds_left(item, time.monotonic() - self._seen[item.place.shown][1]) for item in changed]

    def _same_since(self, item: DiskEntry) -> float:
        """Return when the file last changed. Its own times count only at first, as a disk's clock may be off."""
        version, since = self._seen.get(item.place.shown, ("", 0.0))
        if version == item.version:
            return since
        return time.monotonic() - (_age(item.place.status) if self._first_look and item.place.status else 0)


def _age(status: os.stat_result) -> float:
    """Return the seconds since the last change. A time in the future, set by hand or by an archive, is ignored."""
    now = time.time()
    return min((now - then for then in (status.st_mtime, status.st_ctime) if then <= now), default=0)


def _seconds_left(item: DiskEntry, quiet: float) -> float:
    if quiet >= OPEN_SECONDS:
        return 0
    busy = _is_placeholder(item) or _is_being_written(item.place.real)
    return max({True: OPEN_SECONDS, False: CLOSED_SECONDS, None: UNKNOWN_SECONDS}[busy] - quiet, 0)


def _is_placeholder(item: DiskEntry) -> bool:
    """True for the empty file that Firefox makes while it downloads into a temporary file beside it."""
    if item.place.status and item.place.status.st_size:
        return False
    folder, name = os.path.split(item.place.real)
    try:
        return any(is_temporary(other) and other.startswith(name.partition(".")[0]) for other in os.listdir(folder))
    except OSError:
        return False


def _is_being_written(path: str) -> bool | None:
    """True if the file is open for writing, in which case Linux refuses a read lease. None if we cannot tell."""
    if sys.platform != "linux":
        return None
    import fcntl

    try:
        descriptor = os.open(path, disk.READ_FLAGS)
    except OSError:
        return None
    try:
        # A writer that came in this instant would raise SIGIO, which kills. SIGURG is ignored.
        fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGURG)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_RDLCK)
        fcntl.fcntl(descriptor, fcntl.F_SETLEASE, fcntl.F_UNLCK)
    except OSError as error:
        return True if isinstance(error, BlockingIOError) else None
    finally:
        os.close(descriptor)
    return False
