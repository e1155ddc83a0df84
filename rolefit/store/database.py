"""The SQLite file: opening it, migrating it, and transactions on it."""

import contextlib
import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from rolefit.errors import RolefitError

FILE_NAME = "rolefit.db"
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_BUSY_SECONDS = 120  # an erasure rewrites the whole file, and others wait for it


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


class Database:
    """One connection, which threads take turns to use. Other processes may have their own."""

    def __init__(self, folder: Path, migrations: Sequence[Path] = MIGRATIONS) -> None:
        self.path = folder / FILE_NAME
        self.is_new = not os.path.exists(self.path)
        self._turn = threading.RLock()
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Changing the journal mode ignores the busy time-out, so those who open the file queue for it.
            with FileLock(folder / "open.lock", mode=0o600):
                if not self.path.exists():
                    self.path.touch(mode=0o600)  # SQLite gives its journals the same mode
                self._connection = sqlite3.connect(
                    self.path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
                )
                try:
                    self._migrate(migrations)
                except BaseException:
                    self._connection.close()
                    raise

    def _migrate(self, migrations: Sequence[Path]) -> None:
        [(version,)] = self._connection.execute("PRAGMA user_version")
        if version > len(migrations):
            raise RolefitError(
                f"{self.path} was written by a newer rolefit (schema {version}; this one knows {len(migrations)}). "
                "Upgrade rolefit, or choose another --data-dir."
            )
        for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
            self._connection.execute(f"PRAGMA {setting}")
        for number, migration in enumerate(migrations[version:], version + 1):
            script = migration.read_text(encoding="utf-8")
            self._connection.executescript(f"BEGIN IMMEDIATE; {script}\nPRAGMA user_version = {number}; COMMIT;")

    def rows(self, query: str, values: Sequence[object] | Mapping[str, object] = ()) -> list[Any]:
        with self._turn, self._explained():
            return self._connection.execute(query, values).fetchall()

    @contextlib.contextmanager
    def transaction(self, *, durable: bool = False) -> Iterator[sqlite3.Connection]:
        """All or nothing. Any commit outlives a killed process; a durable one outlives a power cut too."""
        with self._turn, self._explained():
            self._connection.execute(f"PRAGMA synchronous = {'FULL' if durable else 'NORMAL'}")
            with self._connection:
                self._connection.execute("BEGIN IMMEDIATE")
                yield self._connection

    def outside_changes(self) -> int:
        """A number that changes whenever another connection has written."""
        return int(self.rows("PRAGMA data_version")[0][0])

    def verify(self) -> None:
        with self._explained():
            if (faults := self.rows("PRAGMA quick_check(1)")) != [("ok",)]:
                raise sqlite3.DatabaseError(" ".join(faults[0][0].split()))

    def scrub(self) -> bool:
        """Rewrite the file without what was deleted, and empty the write-ahead log. False if a reader kept the log."""
        self.rows("INSERT INTO people_words (people_words) VALUES ('rebuild')")  # FTS5 only marks words as deleted
        self.rows("VACUUM")
        [(busy, _, _)] = self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        return not busy

    def close(self) -> None:
        with self._turn:
            self._connection.close()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.IntegrityError, sqlite3.ProgrammingError):
            raise  # our fault, not the user's
        except (OSError, sqlite3.OperationalError) as error:
            raise RolefitError(
                f"Cannot use the data folder {self.path.parent} ({error}). "
                "Check that it can be written and that the disk has room, or choose another --data-dir."
            ) from error
        except sqlite3.DatabaseError as error:
            raise RolefitError(
                f"{self.path} is damaged ({error}). Restore it from a backup, or move it away to start afresh."
            ) from error


class Table:
    """A part of the store."""

    def __init__(self, database: Database) -> None:
        self._database = database
