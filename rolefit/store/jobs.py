"""Jobs: an id that outlasts a new name or an edit, and the criteria saved under it."""

import json
import sqlite3
import uuid
from collections.abc import Callable

from pydantic import BaseModel

from rolefit.model import OpenJob, Requirement
from rolefit.store.database import Table


class SavedCriteria(BaseModel):
    requirements: list[Requirement]
    job_text: str | None = None
    """The job description when they were saved. The first release did not keep it."""


class Jobs(Table):
    def identify(self, location: str, text_hash: str, title: str, exists: Callable[[str], bool]) -> str:
        """The id of the job with this text at this place. `exists` says whether a file is still at a location."""
        with self._database.transaction() as connection:
            job_id = _recognise(connection, location, text_hash, exists) or _new_id()
            connection.execute(
                "INSERT INTO jobs (id, title, text_hash) VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET (title, text_hash) = (excluded.title, excluded.text_hash)",
                [job_id, title, text_hash],
            )
            connection.execute(
                "INSERT INTO job_files VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET (job_id, text_hash) = (excluded.job_id, excluded.text_hash)",
                [location, job_id, text_hash],
            )
        return job_id

    def locations(self) -> dict[str, str]:
        """The job id of each file that was read as a job."""
        return dict(self._database.rows("SELECT location, job_id FROM job_files ORDER BY rowid"))

    def text_hash(self, job_id: str) -> str:
        """Of the job as it was last read."""
        return str(self._database.rows("SELECT text_hash FROM jobs WHERE id = ?", [job_id])[0][0])

    def criteria(self, job_id: str) -> SavedCriteria | None:
        [(body,)] = self._database.rows("SELECT criteria FROM jobs WHERE id = ?", [job_id])
        if not body:
            return None
        stored = json.loads(body)
        # The first release stored the bare list.
        return SavedCriteria.model_validate({"requirements": stored} if isinstance(stored, list) else stored)

    def edited_since_saved(self, job_id: str) -> bool:
        """Whether the job has saved criteria, and its text as it was last read is not the one they were saved for."""
        query = "SELECT 1 FROM jobs WHERE id = ? AND criteria IS NOT NULL AND criteria_text_hash != text_hash"
        return bool(self._database.rows(query, [job_id]))

    def save_criteria(self, opened: OpenJob, requirements: list[Requirement]) -> None:
        body = SavedCriteria(requirements=requirements, job_text=opened.advert.text).model_dump_json()
        with self._database.transaction(durable=True) as connection:
            connection.execute(
                "UPDATE jobs SET criteria = ?, criteria_text_hash = ? WHERE id = ?", [body, opened.text_hash, opened.id]
            )

    def drop_criteria(self, job_id: str) -> None:
        """Let the job go back to the requirements in its text."""
        with self._database.transaction(durable=True) as connection:
            connection.execute("UPDATE jobs SET criteria = NULL, criteria_text_hash = NULL WHERE id = ?", [job_id])


def _new_id() -> str:
    return uuid.uuid4().hex[:16]


def _recognise(
    connection: sqlite3.Connection, location: str, text_hash: str, exists: Callable[[str], bool]
) -> str | None:
    files: list[tuple[str, str, str]] = connection.execute(
        "SELECT location, job_id, text_hash FROM job_files ORDER BY rowid"
    ).fetchall()
    here = next((job for place, job, _ in files if place == location), None)
    same_text = [(place, job) for place, job, text in files if text == text_hash]
    if (location, here) in same_text:
        return here
    if renamed := [(place, job) for place, job in same_text if not exists(place)]:
        # The old name is free again, for another job.
        connection.executemany("DELETE FROM job_files WHERE location = ? AND job_id = ?", renamed)
        return renamed[-1][1]
    if here is None:  # a copy is the same job until one of the two is edited
        return same_text[-1][1] if same_text else None
    original, *copies = (place for place, job, _ in files if job == here and (place == location or exists(place)))
    if not copies:
        return here
    if location != original:
        return _split(connection, here, [location])
    _split(connection, here, copies)
    return here


def _split(connection: sqlite3.Connection, job_id: str, locations: list[str]) -> str:
    """Make these files a job of their own, with all the decisions and criteria that they have had so far."""
    new = _new_id()
    connection.execute(
        "INSERT INTO jobs SELECT ?, title, text_hash, criteria, criteria_text_hash FROM jobs WHERE id = ?",
        [new, job_id],
    )
    connection.execute(
        "INSERT INTO decisions SELECT NULL, document_id, ?, job_text_hash, body FROM decisions "
        "WHERE job_id = ? ORDER BY number",
        [new, job_id],
    )
    connection.executemany("UPDATE job_files SET job_id = ? WHERE location = ?", [(new, place) for place in locations])
    return new
