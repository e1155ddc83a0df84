"""Report what has changed in a folder.

Changes are found by comparing two scans, so nothing is missed between calls or where the system sends no
events. An event only brings the next scan forward.
"""

import asyncio
import collections
import contextlib
import os
import time
from typing import Literal, NamedTuple

from rolefit.files import disk, limits, names, settling, walking
from rolefit.files.arguments import WatchDirectoryInput
from rolefit.files.results import FileEvent, WatchResults
from rolefit.files.sandbox import FileLocation, Sandbox
from rolefit.files.walking import DiskEntry
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.mcp.paging import ReplyBudget, bad_cursor, make_cursor, read_cursor

POLL_SECONDS = 1.0
_PAUSE_SECONDS = 0.05
_GRACE_SECONDS = settling.UNKNOWN_SECONDS + 0.25  # even with no time-out, a file that has just come is waited for
_LINGER_SECONDS = 0.25  # so that files that came together are reported together

_Versions = dict[str, str]
"""The version of each path that the caller last heard of."""


class _Checkpoint(NamedTuple):
    """The state of the folder that a token stands for, and the reply that gave the token out."""

    scope: tuple[str, str | None]
    versions: _Versions
    events: list[FileEvent]
    reset: bool


class _ScanResult(NamedTuple):
    whole: list[DiskEntry]
    """New or changed, and ready to announce."""
    gone: list[str]
    waits: list[float]
    """For each file that is still arriving, the seconds until it may be whole."""


class Watcher:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._checkpoints: collections.OrderedDict[str, _Checkpoint] = collections.OrderedDict()

    async def watch(self, arguments: WatchDirectoryInput, context: Context) -> WatchResults:
        top = self._sandbox.locate(arguments.path)
        if arguments.cursor:
            token, offset = read_cursor(arguments.cursor, str, int)
            if token not in self._checkpoints:
                raise bad_cursor()
            return _page(token, self._checkpoints[token], offset, ReplyBudget(context.revision))
        scope = (top.shown, arguments.pattern or None)
        earlier = self._checkpoints.get(arguments.since or "")
        if earlier and earlier.scope != scope:
            earlier = None
        reset = bool(arguments.since) and earlier is None
        watch = _WatchCall(self._sandbox, top, arguments, earlier.versions if earlier else None)
        look = await watch.wait(0 if reset else arguments.timeout_seconds, context)
        checkpoint = _Checkpoint(scope, *watch.announce(look), reset)
        if earlier and arguments.since and not checkpoint.events:
            token, checkpoint = arguments.since, earlier._replace(events=[], reset=False)
        else:
            token = os.urandom(12).hex()
        self._remember(token, checkpoint)
        return _page(token, checkpoint, 0, ReplyBudget(context.revision))

    def _remember(self, token: str, checkpoint: _Checkpoint) -> None:
        kept = self._checkpoints
        kept[token] = checkpoint
        kept.move_to_end(token)
        while len(kept) > limits.WATCH_TOKENS or sum(len(c.versions) for c in kept.values()) > limits.WATCHED_FILES:
            kept.popitem(last=False)


class _WatchCall:
    """Scans the folder for one call, until there is something to report or the time is up."""

    def __init__(
        self, sandbox: Sandbox, top: FileLocation, arguments: WatchDirectoryInput, told: _Versions | None
    ) -> None:
        self._sandbox, self._top, self._arguments = sandbox, top, arguments
        self._told, self._has_baseline = told or {}, told is not None
        self._matches, self._settling = names.matcher(arguments.pattern), settling.SettleTimer()
        self._scan_seconds = 0.0

    async def wait(self, seconds: float, context: Context) -> _ScanResult:
        look = await asyncio.to_thread(self._look)
        deadline = time.monotonic() + max(seconds, _GRACE_SECONDS if look.waits else 0)
        rung = asyncio.Event()
        with contextlib.ExitStack() as stack:
            listening = False
            while (left := (deadline := _brought_forward(deadline, look)) - time.monotonic()) > 0:
                if (context.input_ended.is_set() or not seconds) and not look.waits:
                    break
                if context.input_ended.is_set():
                    deadline = min(deadline, time.monotonic() + _GRACE_SECONDS)
                if not listening:
                    from rolefit.files.alarm import alarm

                    stack.enter_context(alarm(self._top.real, rung))
                    listening = True
                await self._pause(min(left, max(POLL_SECONDS, self._scan_seconds * 10), *look.waits), rung, context)
                look = await asyncio.to_thread(self._look)
        return look

    def announce(self, look: _ScanResult) -> tuple[_Versions, list[FileEvent]]:
        """Return the versions that the caller will know after this scan, and the events to send."""
        versions = self._told | {item.place.shown: item.version for item in look.whole}
        events = [self._event(item) for item in look.whole]
        for path in look.gone:
            del versions[path]
            events.append(
                FileEvent(event="file_deleted", path=path, timestamp=disk.timestamp(time.time()), size_bytes=0)
            )
        return versions, sorted(events, key=lambda event: event["path"])

    async def _pause(self, seconds: float, rung: asyncio.Event, context: Context) -> None:
        """Wait for an event or the time-out, and always rest briefly, so that many events cannot cause many scans."""
        began = time.monotonic()
        signals = [rung] if context.input_ended.is_set() else [rung, context.input_ended]
        waits = [asyncio.create_task(signal.wait()) for signal in signals]
        try:
            await asyncio.wait(waits, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for wait in waits:
                wait.cancel()
        await asyncio.sleep(min(seconds, max(_PAUSE_SECONDS, self._scan_seconds)) - (time.monotonic() - began))
        rung.clear()

    def _look(self) -> _ScanResult:
        began = time.monotonic()
        present = self._scan()
        self._scan_seconds = time.monotonic() - began
        if not self._has_baseline:
            self._told, self._has_baseline = self._from_known_files(present), True
        changed = [item for path, item in present.items() if self._told.get(path) != item.version]
        waits = self._settling.seconds_left(changed)
        whole = [item for item, wait in zip(changed, waits, strict=True) if not wait]
        return _ScanResult(
            whole, [path for path in self._told if path not in present], [wait for wait in waits if wait]
        )

    def _scan(self) -> dict[str, DiskEntry]:
        top = self._sandbox.locate(self._arguments.path)
        if top.member:
            raise ToolError("invalid_arguments", f"{top.asked} lies inside a container. Watch the container itself.")
        if top.status is None and self._has_baseline:
            return {}  # the folder has gone, and its files with it
        items = walking.walk(self._sandbox, top, recursive=True)
        return {i.place.shown: i for i in items if i.type in ("file", "container") and self._counts(i.place.shown)}

    def _counts(self, shown: str) -> bool:
        below = walking.path_below(self._top, shown)
        return self._matches(below) and not settling.is_temporary(below)

    def _from_known_files(self, present: dict[str, DiskEntry]) -> _Versions:
        """Make the baseline from `known_files`: each is known in its present state, and a missing one was deleted.

        With no list, the watch starts from now. After an expired token, every file is reported as new.
        """
        if self._arguments.known_files is None and not self._arguments.since:
            return {path: item.version for path, item in present.items() if not settling.is_arriving(item)}
        told: _Versions = {}
        inside = "" if self._top.shown == "." else f"{self._top.shown}/"
        for path in self._arguments.known_files or []:
            with contextlib.suppress(ToolError):
                place = present[path].place if path in present else self._sandbox.locate(path)
                shown = place.shown.removesuffix(place.member).removesuffix("/")
                if shown in present:
                    told[shown] = present[shown].version
                elif place.status is None and shown.startswith(inside) and self._counts(shown):
                    told[shown] = ""
        return told

    def _event(self, item: DiskEntry) -> FileEvent:
        assert item.place.status
        path, status = item.place.shown, item.place.status
        kind: Literal["file_modified", "file_created"] = "file_modified" if path in self._told else "file_created"
        return FileEvent(event=kind, path=path, timestamp=disk.timestamp(status.st_ctime), size_bytes=status.st_size)


def _brought_forward(deadline: float, look: _ScanResult) -> float:
    """Shorten the deadline once there is something to report, waiting only for files that are nearly complete."""
    if not look.whole and not look.gone:
        return deadline
    soon = [wait for wait in look.waits if wait <= settling.CLOSED_SECONDS]
    return min(deadline, time.monotonic() + (max(soon) + _LINGER_SECONDS if soon else 0))


def _page(token: str, checkpoint: _Checkpoint, offset: int, budget: ReplyBudget) -> WatchResults:
    """Cut one page from the events followed by the known files. `offset` counts through both."""
    events, paths = checkpoint.events[offset:], sorted(checkpoint.versions)[max(offset - len(checkpoint.events), 0) :]
    count = budget.take_some([(event, event["path"]) for event in events])  # a new file's path is sent twice
    known = paths[: budget.take_some(paths)] if count == len(events) else []
    new_files = [event["path"] for event in events[:count] if event["event"] == "file_created"]
    changes = WatchResults(
        events=events[:count], new_files=new_files, known_files=known, token=token, reset=checkpoint.reset
    )
    if count + len(known) < len(events) + len(paths):
        changes["next_cursor"] = make_cursor(token, offset + count + len(known))
    return changes
