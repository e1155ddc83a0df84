"""Backups of the database, and the record of where they went."""

import sqlite3
from pathlib import Path

from rolefit.errors import RolefitError
from rolefit.store.database import Table, now


class Backups(Table):
    def write(self, folder: Path) -> None:
        """Copy the database into a folder. The place is recorded first, so that a killed backup is listed too."""
        location = str(folder.absolute())
        with self._database.transaction(durable=True) as connection:
            connection.execute("INSERT OR REPLACE INTO backups VALUES (?, ?)", [location, now()])
        try:
            self._database.copy_to(folder)
        except (OSError, sqlite3.DatabaseError) as error:
            with self._database.transaction() as connection:
                connection.execute("DELETE FROM backups WHERE location = ?", [location])
            raise RolefitError(
                f"Cannot write a backup in {folder} ({error}). Choose a folder that can be written and has room."
            ) from error

    def since(self, time: str) -> list[Path]:
        """The backups that were made from this time on, oldest first. A backup in use does not count itself."""
        rows = self._database.rows("SELECT location FROM backups WHERE made >= ? ORDER BY made", [time])
        return [Path(place) for (place,) in rows if Path(place).resolve() != self._database.path.parent.resolve()]
