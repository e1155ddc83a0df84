"""Wake a waiting watch when the system reports a change in a folder."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Iterator

from watchdog import events
from watchdog.observers import Observer

from rolefit.rpc.channel import log

# Opening and reading are left out, or the watch's own looks would wake it.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileClosedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class _ChangeHandler(events.FileSystemEventHandler):
    def __init__(self, rung: asyncio.Event) -> None:
        self._loop, self._rung = asyncio.get_running_loop(), rung

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if not self._rung.is_set():
            with contextlib.suppress(RuntimeError):  # the loop has closed
                self._loop.call_soon_threadsafe(self._rung.set)


@contextlib.contextmanager
def alarm(path: str, rung: asyncio.Event) -> Iterator[None]:
    """Set `rung` on any change under `path`, and once when watching has begun. Some systems send no events."""
    observer, bell = Observer(), _ChangeHandler(rung)
    is_folder = os.path.isdir(path)

    def start() -> None:
        try:
            observer.schedule(
                bell, path if is_folder else os.path.dirname(path), recursive=is_folder, event_filter=_CHANGES
            )
            observer.start()
        except OSError as error:
            log.info("no file events (%s), so polling alone", os.strerror(error.errno or 0))

    # Both block: starting walks the whole tree, and stopping joins threads.
    starting = asyncio.get_running_loop().run_in_executor(None, start)
    starting.add_done_callback(lambda _: rung.set())
    try:
        yield
    finally:
        starting.add_done_callback(lambda _: threading.Thread(target=observer.stop, daemon=True).start())
