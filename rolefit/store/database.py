"""The SQLite file: opening it, migrating it, copying it, and transactions on it."""

import contextlib
import functools
import os
import sqlite3
import threading
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from filelock import FileLock

from rolefit.errors import RolefitError
from rolefit.store.rows import is_sealed, resealed, sealed

FILE_NAME = "rolefit.db"
MIGRATIONS = sorted((Path(__file__).parent / "migrations").glob("*.sql"))
_BUSY_SECONDS = 120  # an erasure rewrites the whole file, and others wait for it
_HEADER_BYTES = 100
_JOURNALS = ("-wal", "-shm", "-journal")
KEYWORD_INDEX = "the keyword index"
_SIGNS_OF_DAMAGE = ("no such table", "no such column", "vtable constructor failed")
"""How SQLite starts the message of some damage that it reports as an error in the query."""


def now(days_ago: float = 0) -> str:
    return (datetime.now(UTC) - timedelta(days_ago)).isoformat(timespec="seconds")


class Database:
    """One connection, which threads take turns to use. Other processes may have their own."""

    def __init__(self, folder: Path, migrations: Sequence[Path] = MIGRATIONS) -> None:
        self.path = folder / FILE_NAME
        self.copied_to: Path | None = None
        """The copy that was made of an older database, if this opening migrated it."""
        self._turn = threading.RLock()
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Changing the journal mode ignores the busy time-out, so those who open the file queue for it.
            with FileLock(folder / "open.lock", mode=0o600):
                self.is_new = not self.path.exists()
                if self.is_new:
                    with _whole(self.path) as part, contextlib.closing(_connect(part)) as connection:
                        _migrate(connection, migrations, 0)
                if self.path.stat().st_size < _HEADER_BYTES:  # SQLite would delete its log, and start a new database
                    raise sqlite3.DatabaseError("it has been emptied")
                self._connection = _connect(self.path)
                try:
                    self._upgrade(migrations)
                except BaseException:
                    self._connection.close()
                    raise

    def _upgrade(self, migrations: Sequence[Path]) -> None:
        [(version,)] = self._connection.execute("PRAGMA user_version")
        if version < 1:
            raise sqlite3.DatabaseError("it has no schema of rolefit's")
        if version > len(migrations):
            raise RolefitError(
                f"{self.path} was written by a newer rolefit (schema {version}; this one knows {len(migrations)}). "
                "Upgrade rolefit, or choose another --data-dir."
            )
        if version < len(migrations):
            self.copied_to = self.path.with_name(f"schema-{version}-copy")
            self.copy_to(self.copied_to)
        _migrate(self._connection, migrations, version)

    def copy_to(self, folder: Path) -> None:
        """Write the database, as it is at one moment, into another folder. Raises SQLite's and the system's errors."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._turn, _whole(folder / FILE_NAME) as part:
            self._connection.execute("VACUUM INTO CAST(? AS TEXT)", [os.fsencode(part.absolute())])

    def copies(self) -> list[Path]:
        """The folders that hold the database as it was before a migration."""
        return sorted(self.path.parent.glob("schema-*-copy"))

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

    @contextlib.contextmanager
    def snapshot(self) -> Iterator[None]:
        """The queries inside see the database as it was at one moment."""
        with self._turn, self._explained(), self._connection:
            self._connection.execute("BEGIN")
            yield

    def outside_changes(self) -> int:
        """A number that changes whenever another connection has written."""
        return int(self.rows("PRAGMA data_version")[0][0])

    def verify(self) -> None:
        """Check every page and index of the file.

        SQLite 3.44 and later also check the keyword indexes. Those can be built again, so they are left to `Damage`.
        """
        with self._explained():
            for (fault,) in self.rows("PRAGMA integrity_check"):
                if fault != "ok" and "fts5" not in fault.lower():
                    raise sqlite3.DatabaseError(" ".join(fault.splitlines()[:2]))

    def damaged(self, what: str) -> RolefitError:
        """The error for a record that cannot be computed again."""
        return RolefitError(
            f"{self.path} has a damaged record: {what}. "
            "Restore a backup, or run `rolefit doctor --repair`, which removes it and keeps the rest."
        )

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
        except (
            OSError,
            sqlite3.DatabaseError,
            UnicodeDecodeError,
        ) as error:  # the last, from a message that quotes damage
            if str(error) == "malformed JSON":
                raise self.damaged(str(error)) from error
            if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT_VTAB:
                raise self.damaged(KEYWORD_INDEX) from error
            if isinstance(error, OSError | sqlite3.OperationalError) and not str(error).startswith(_SIGNS_OF_DAMAGE):
                raise RolefitError(
                    f"Cannot use the data folder {self.path.parent} ({error}). "
                    "Check that it can be written and that the disk has room, or choose another --data-dir."
                ) from error
            raise RolefitError(
                f"{self.path} is damaged ({error}). Move its folder away. Then put a backup in its place, "
                "or start afresh, without the earlier decisions and saved criteria."
            ) from error


def _connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    # A damaged byte must fail its own row's checksum, and not the whole query.
    connection.text_factory = functools.partial(str, encoding="utf-8", errors="replace")
    connection.create_function("sealed", 1, sealed, deterministic=True)
    connection.create_function("resealed", 2, resealed, deterministic=True)
    connection.create_function("is_sealed", 1, is_sealed, deterministic=True)
    return connection


def _migrate(connection: sqlite3.Connection, migrations: Sequence[Path], version: int) -> None:
    for setting in ("journal_mode = WAL", "synchronous = NORMAL", "foreign_keys = ON", "secure_delete = ON"):
        connection.execute(f"PRAGMA {setting}")
    for number, migration in enumerate(migrations[version:], version + 1):
        script = migration.read_text(encoding="utf-8")
        connection.executescript(f"BEGIN IMMEDIATE; {script}\nPRAGMA user_version = {number}; COMMIT;")


@contextlib.contextmanager
def _whole(path: Path) -> Iterator[Path]:
    """Give an empty file that becomes the database at `path` once it is complete, so that an empty one means damage."""
    part = path.with_suffix(".part")
    _unlink(part, "", *_JOURNALS)
    part.touch(mode=0o600)  # SQLite gives its journals the same mode
    try:
        yield part
        with part.open("rb+") as file:
            os.fsync(file.fileno())
        _unlink(path, *_JOURNALS)  # an earlier database's, which SQLite would apply to this one
        part.replace(path)
    finally:
        _unlink(part, "", *_JOURNALS)


def _unlink(path: Path, *endings: str) -> None:
    for ending in endings:
        path.with_name(path.name + ending).unlink(missing_ok=True)


class Table:
    """A part of the store."""

    def __init__(self, database: Database) -> None:
        self._database = database
