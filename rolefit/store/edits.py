"""What reviewers did to documents: edits of resumes and of jobs, and marks on files. None changes an original."""

import json
import uuid
from collections.abc import Callable, Collection, Iterable
from typing import Literal, NamedTuple

from rolefit.store.database import Table

Mark = Literal["handled", "removed", "resume", "job"]
"""`resume` is for a file that was taken for an attachment, and is to be ranked. `job` is for the document of a job that
a search has read, which is nobody's and so never expires."""


class Original(NamedTuple):
    """The applicant's own file. It has no document if it could not be read."""

    id: str
    location: str
    version: str


class JobEdit(NamedTuple):
    file_text_hash: str
    text: str


class Edits(Table):
    def record(self, document_id: str, source: Original) -> None:
        """Note that a document was made by editing `source`, which may be an edit itself."""
        original = self.originals().get(source.id) or self._decided_copy(source)
        if document_id != original.id:
            with self._database.transaction(durable=True) as connection:
                connection.execute("INSERT OR REPLACE INTO edits VALUES (NULL, ?, ?, ?, ?)", [document_id, *original])

    def _decided_copy(self, source: Original) -> Original:
        """Of several files with one text, only one is ranked, so an edit of any must stand for that one."""
        rows = self._database.rows(
            "SELECT id, location, version FROM documents JOIN files ON document_id = id "
            "WHERE id IN (SELECT document_id FROM decisions) AND id NOT IN (SELECT document_id FROM edits) "
            "AND text_hash = (SELECT text_hash FROM documents WHERE id = ?) ORDER BY location",
            [source.id],
        )
        copies = [Original(*row) for row in rows]
        return copies[0] if copies and all(each.id != source.id for each in copies) else source

    def originals(self) -> dict[str, Original]:
        """The original of each edited resume, the oldest edit first."""
        query = "SELECT document_id, original_id, original_location, original_version FROM edits ORDER BY number"
        return {id: Original(*rest) for id, *rest in self._database.rows(query)}

    def versions(self, ids: Collection[str]) -> set[str]:
        """These documents, with their originals and all the edits of those."""
        originals = {id: original.id for id, original in self.originals().items()}
        firsts = {originals.get(id, id) for id in ids}
        return firsts | {id for id, first in originals.items() if first in firsts}

    def text_hashes(self, ids: Collection[str]) -> dict[str, str]:
        query = "SELECT id, text_hash FROM documents WHERE id IN (SELECT value FROM json_each(?))"
        return dict(self._database.rows(query, [json.dumps(list(ids))]))

    def job_edit(self, location: str) -> JobEdit | None:
        rows = self._database.rows("SELECT file_text_hash, text FROM job_edits WHERE location = ?", [location])
        return JobEdit(*rows[0]) if rows else None

    def job_text(self, location: str, file_text_hash: str, exists: Callable[[str], bool]) -> str | None:
        """The edit of the job at a location, unless its file has changed since.

        It follows a renamed file, but never passes to a copy that is already a job of its own.
        """
        query = "SELECT location, text FROM job_edits WHERE file_text_hash = ?"
        texts: dict[str, str] = dict(self._database.rows(query, [file_text_hash]))
        if location in texts or (old := next((place for place in texts if not exists(place)), None)) is None:
            return texts.get(location)
        if self._database.rows(
            "SELECT 1 FROM job_files WHERE (location, text_hash) = (?, ?)", [location, file_text_hash]
        ):
            return None
        with self._database.transaction() as connection:
            connection.execute("UPDATE OR REPLACE job_edits SET location = ? WHERE location = ?", [location, old])
        return texts[old]

    def save_job_edit(self, location: str, edit: JobEdit | None) -> None:
        """With None, the job goes back to its file's text."""
        with self._database.transaction(durable=True) as connection:
            connection.execute("DELETE FROM job_edits WHERE location = ?", [location])
            if edit:
                connection.execute("INSERT INTO job_edits VALUES (?, ?, ?)", [location, *edit])

    def note_deleted(self, location: str) -> None:
        """Free a file's name. A job that was there counts as renamed, so the same text finds its decisions again."""
        nowhere = f"removed:{uuid.uuid4().hex}"
        with self._database.transaction(durable=True) as connection:
            connection.execute("DELETE FROM files WHERE location = ?", [location])
            for table in ("job_files", "job_edits"):
                connection.execute(f"UPDATE {table} SET location = ? WHERE location = ?", [nowhere, location])

    def marked(self, mark: Mark) -> set[str]:
        return {key for (key,) in self._database.rows("SELECT key FROM file_marks WHERE mark = ?", [mark])}

    def mark(self, mark: Mark, keys: Iterable[str], *, on: bool = True) -> None:
        add, drop = (
            "INSERT OR IGNORE INTO file_marks VALUES (?, ?)",
            "DELETE FROM file_marks WHERE (mark, key) = (?, ?)",
        )
        with self._database.transaction(durable=True) as connection:
            connection.executemany(add if on else drop, [(mark, key) for key in keys])
