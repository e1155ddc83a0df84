"""Backups of the database, and the record of where they went."""

import os
import sqlite3
from pathlib import Path

from rolefit.errors import RolefitError
from rolefit.store.database import Table, now


class Backups(Table):
    def write(self, folder: Path) -> None:
        """Copy the database into a folder. The place is recorded first, so that a killed backup is listed too."""
        location = os.path.realpath(folder)
        with self._database.transaction(durable=True) as connection:
            is_new = connection.execute("INSERT OR IGNORE INTO backups VALUES (?, ?)", [location, now()]).rowcount
        try:
            self._database.copy_to(folder)
        except (OSError, sqlite3.DatabaseError) as error:
            if is_new:  # otherwise an earlier one may be on a drive that is not plugged in
                with self._database.transaction() as connection:
                    connection.execute("DELETE FROM backups WHERE location = ?", [location])
            raise RolefitError(
                f"Cannot write a backup in {folder} ({error}). Choose a folder that can be written and has room."
            ) from error

    def others(self) -> list[Path]:
        """The backups that were made, oldest first. A backup in use does not count itself."""
        return [folder for folder in self._folders() if not self._is_here(folder)]

    def is_one(self) -> bool:
        """Whether this data folder is itself a backup, still where it was written."""
        return any(map(self._is_here, self._folders()))

    def _folders(self) -> list[Path]:
        return [Path(place) for (place,) in self._database.rows("SELECT location FROM backups ORDER BY made")]

    def _is_here(self, folder: Path) -> bool:
        return os.path.realpath(folder) == os.path.realpath(self._database.path.parent)
