"""A run's event log. It holds ids, numbers and settings, and nothing from a resume, so an erasure need not touch it."""

import contextlib
import json
import os
import time
import uuid
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path

_KEPT_LOGS = 20
_KEPT_SECONDS = 30 * 24 * 3600


class EventLog:
    def __init__(self, data_dir: Path) -> None:
        self.run_id = f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{uuid.uuid4().hex[:8]}"
        self.path = data_dir / "events" / f"{self.run_id}.jsonl"
        self._prune()

    def _prune(self) -> None:
        """Make room for this log among the latest few, and delete any that is a month old."""
        with contextlib.suppress(OSError):  # another run may be doing the same
            logs = sorted(((path.stat().st_mtime, path) for path in self.path.parent.glob("*.jsonl")), reverse=True)
            for place, (written, path) in enumerate(logs, 1):
                if place >= _KEPT_LOGS or written < time.time() - _KEPT_SECONDS:
                    path.unlink(missing_ok=True)

    def write(self, event: str, **fields: object) -> None:
        line = json.dumps(
            {"at": datetime.now(UTC).isoformat(timespec="milliseconds"), "event": event, **fields}, default=str
        )
        with contextlib.suppress(OSError):  # a log that cannot be written must not cost the run
            self.path.parent.mkdir(mode=0o700, exist_ok=True)
            with open(self.path, "a", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
                log.write(line + "\n")

    @contextlib.contextmanager
    def timed(self, event: str, **fields: object) -> Iterator[None]:
        began = time.perf_counter()
        try:
            yield
        except BaseException as error:
            fields["failed"] = type(error).__name__  # not its message, which may name a file
            raise
        finally:
            self.write(event, **fields, seconds=round(time.perf_counter() - began, 4))
