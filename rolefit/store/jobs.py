"""Jobs: an id that outlasts a new name or an edit, and the criteria saved under it.

A job has one file. A copy, told from a move because the first file is still there, is another job. It starts from the
first one's criteria, and never shares its decisions.
"""

import os
import sqlite3
import uuid
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from pydantic import BaseModel, model_validator

from rolefit.model import OpenJob, Requirement
from rolefit.model.criteria import text_key
from rolefit.store.database import Table
from rolefit.store.rows import intact, sealed

PIPED = "stdin:"
"""Starts the location of a job that was read from standard input."""


class SavedCriteria(BaseModel):
    requirements: list[Requirement]
    job_text: str | None = None
    """The job description when they were saved. The first release did not keep it."""
    copied: bool = False
    """They came with a copy of another job's file, and nobody has saved them for this one."""

    @model_validator(mode="before")
    @classmethod
    def _from_the_first_release(cls, stored: object) -> object:
        """It stored the bare list."""
        return {"requirements": stored} if isinstance(stored, list) else stored


class _JobFile(NamedTuple):
    location: str
    job_id: str
    text_hash: str
    title: str


class Jobs(Table):
    def identify(self, location: str, text_hash: str, title: str, exists: Callable[[str], bool]) -> str:
        """The id of the job with this text at this place. `exists` says whether a file is still at a location."""
        with self._database.transaction() as connection:
            query = (
                "SELECT location, job_id, f.text_hash, title FROM job_files f JOIN jobs ON id = job_id ORDER BY f.rowid"
            )
            known = [_JobFile(*row) for row in connection.execute(query)]
            if earlier := _recognise(known, _JobFile(location, "", text_hash, title), exists):
                job_id = earlier.job_id
                if earlier.location != location and not location.startswith(PIPED):  # its old name is free again
                    connection.execute("DELETE FROM job_files WHERE location = ?", [earlier.location])
                connection.execute("UPDATE jobs SET title = ?, text_hash = ? WHERE id = ?", [title, text_hash, job_id])
            else:
                job_id = uuid.uuid4().hex[:16]
                connection.execute("INSERT INTO jobs VALUES (?, ?, ?, NULL, NULL)", [job_id, title, text_hash])
                if original := next((each for each in known if each.text_hash == text_hash), None):
                    self._copy_criteria(connection, original.job_id, job_id)
            connection.execute(
                "INSERT INTO job_files VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET (job_id, text_hash) = (excluded.job_id, excluded.text_hash)",
                [location, job_id, text_hash],
            )
        return job_id

    def _copy_criteria(self, connection: sqlite3.Connection, original_id: str, job_id: str) -> None:
        if saved := self.criteria(original_id):
            connection.execute(
                "UPDATE jobs SET (criteria, criteria_text_hash) = "
                "(SELECT ?, criteria_text_hash FROM jobs WHERE id = ?) WHERE id = ?",
                [sealed(saved.model_copy(update={"copied": True}).model_dump_json()), original_id, job_id],
            )

    def locations(self) -> dict[str, str]:
        """The job id of each file that was read as a job."""
        return dict(self._database.rows("SELECT location, job_id FROM job_files ORDER BY rowid"))

    def text_hash(self, job_id: str) -> str:
        """Of the job as it was last read."""
        return str(self._database.rows("SELECT text_hash FROM jobs WHERE id = ?", [job_id])[0][0])

    def criteria(self, job_id: str) -> SavedCriteria | None:
        [(title, body)] = self._database.rows("SELECT title, criteria FROM jobs WHERE id = ?", [job_id])
        if (saved := intact(SavedCriteria, body)) is None and body is not None:
            raise self._database.damaged(f"the saved criteria of {title or 'a job'}")
        return saved

    def edited_since_saved(self, job_id: str) -> bool:
        """Whether the job has saved criteria, and its text as it was last read is not the one they were saved for."""
        query = "SELECT 1 FROM jobs WHERE id = ? AND criteria IS NOT NULL AND criteria_text_hash != text_hash"
        return bool(self._database.rows(query, [job_id]))

    def save_criteria(self, opened: OpenJob, requirements: list[Requirement]) -> None:
        body = sealed(SavedCriteria(requirements=requirements, job_text=opened.advert.text).model_dump_json())
        with self._database.transaction(durable=True) as connection:
            connection.execute(
                "UPDATE jobs SET criteria = ?, criteria_text_hash = ? WHERE id = ?", [body, opened.text_hash, opened.id]
            )

    def drop_criteria(self, job_id: str) -> None:
        """Let the job go back to the requirements in its text."""
        with self._database.transaction(durable=True) as connection:
            connection.execute("UPDATE jobs SET criteria = NULL, criteria_text_hash = NULL WHERE id = ?", [job_id])


def _recognise(known: list[_JobFile], read: _JobFile, exists: Callable[[str], bool]) -> _JobFile | None:
    """Find the known file that this is: itself, perhaps edited, or one that was moved or saved in another format."""

    def is_gone(file: _JobFile) -> bool:
        return not any(exists(each.location) for each in known if each.job_id == file.job_id)

    here = next((each for each in known if each.location == read.location), None)
    if here and here.title == read.title:
        return here
    same_text = [each for each in known if each.text_hash == read.text_hash]
    if read.location.startswith(PIPED):  # it has no file of its own, so it is no copy
        return here or next(iter(same_text), None)
    if here not in same_text and (moved := list(filter(is_gone, same_text))):
        # Where a folder with two copies was moved, each is the one whose path is most like its own.
        return max(reversed(moved), key=lambda each: SequenceMatcher(None, each.location, read.location).ratio())
    return here or next((each for each in known if _is_other_format(each, read) and is_gone(each)), None)


def _is_other_format(earlier: _JobFile, read: _JobFile) -> bool:
    """Another format changes the text a little, but not the title. The name alone is too weak: many are called job."""
    is_same_name = os.path.splitext(earlier.location)[0] == os.path.splitext(read.location)[0]
    return is_same_name and text_key(earlier.title) == text_key(read.title) != ""
