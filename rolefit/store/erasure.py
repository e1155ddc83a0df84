"""Taking documents out of the database for good."""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Collection

from rolefit.hashing import digest
from rolefit.model import DocumentSummary, SetAside
from rolefit.store.database import Table
from rolefit.store.rows import sealed

ERASED = SetAside(path=None, reason="erased", detail="This person was erased.")

_THESE = "(SELECT value FROM json_each(:ids))"
_THEIR_FILES = f"(SELECT location FROM files WHERE document_id IN {_THESE})"
# A file that could not be read has no document, but its name may be the person's.
_THEIR_ENTRIES = (
    f"document_id IN {_THESE} OR owner_id IN {_THESE} "
    f"OR (document_id IS NULL AND (location IN {_THEIR_FILES} OR location IN (SELECT value FROM json_each(:unread))))"
)

_NOTE = "json_extract(body, '$.note')"
_FIRST_RELEASES_MARK = "erasure.unfinished"


class Erasure(Table):
    def belongings(self, ids: Collection[str]) -> set[str]:
        """The documents that a run took for these people's attachments or duplicates."""
        query = f"SELECT document_id FROM run_entries WHERE owner_id IN {_THESE} AND document_id IS NOT NULL"
        return {id for (id,) in self._database.rows(query, _values(ids))}

    def owners(self, ids: Collection[str]) -> set[str]:
        """The people whose attachments or duplicates a run took these documents for."""
        query = f"SELECT owner_id FROM run_entries WHERE document_id IN {_THESE} AND owner_id IS NOT NULL"
        return {id for (id,) in self._database.rows(query, _values(ids))}

    def unread_before(self, time: str) -> set[str]:
        """Where runs found files that they could not read, though none has since this time."""
        rows = self._database.rows(
            "SELECT location FROM run_entries JOIN runs ON number = run WHERE document_id IS NULL "
            "AND location NOT NULL AND location NOT IN (SELECT location FROM files) "
            "GROUP BY 1 HAVING max(created) <= ?",
            [time],
        )
        return {place for (place,) in rows}

    def candidates(self) -> set[str]:
        """The documents that were candidates in the last run that listed them."""
        query = "SELECT document_id, kind, max(run) FROM run_entries WHERE document_id IS NOT NULL GROUP BY 1"
        return {id for id, kind, _ in self._database.rows(query) if kind == "candidate"}

    def seen_at(self, location: str) -> list[str]:
        """The documents that have been at a location, the latest last."""
        rows = self._database.rows(
            "SELECT document_id FROM (SELECT document_id, run FROM run_entries WHERE location = :location "
            "UNION ALL SELECT document_id, 1e18 FROM files WHERE location = :location) "
            "WHERE document_id IS NOT NULL GROUP BY 1 ORDER BY max(run)",
            {"location": location},
        )
        return [id for (id,) in rows]

    def locations(self, ids: Collection[str]) -> list[str]:
        """Where these documents were last seen."""
        return [place for (place,) in self._database.rows(f"SELECT * FROM {_THEIR_FILES} ORDER BY 1", _values(ids))]

    def reports(self, ids: Collection[str], unread: Collection[str]) -> list[str]:
        """The report files that name these documents, or the unread files at these locations."""
        rows = self._database.rows(
            "SELECT DISTINCT location FROM report_files WHERE run_id IN "
            "(SELECT id FROM runs WHERE ifnull(same_as, number) IN "
            f"(SELECT run FROM run_entries WHERE {_THEIR_ENTRIES})) ORDER BY 1",
            _values(ids, unread),
        )
        return [place for (place,) in rows]

    def drop_reports(self, locations: Collection[str]) -> None:
        with self._database.transaction() as connection:
            connection.executemany("DELETE FROM report_files WHERE location = ?", [(place,) for place in locations])

    def notes(self) -> list[tuple[str, str]]:
        """Each reviewer's note, after the document that it is on."""
        return self._database.rows(f"SELECT document_id, {_NOTE} FROM decisions WHERE {_NOTE} != ''")

    def ever_ranked(self) -> set[str]:
        query = "SELECT DISTINCT document_id FROM run_entries WHERE document_id IS NOT NULL"
        return {id for (id,) in self._database.rows(query)}

    def erase(
        self,
        ids: Collection[str],
        hashes: Collection[str],
        unread: Collection[str] = (),
        shared: Collection[str] = (),
        without_them: Callable[[str, str], str] = lambda _, note: note,
        *,
        targets: Collection[str] = (),
        expired: bool = False,
    ) -> None:
        """Delete the documents and keep the hashes. `Database.scrub` then clears their bytes from the files.

        Those of `ids` that are `shared` hold other people too, so their files are not barred. `without_them` rewrites
        each note on somebody else. The erasure counts as unfinished, under each of `targets`, until `finish`. People
        who have `expired` may apply again.
        """
        values = _values(ids, unread)
        with self._database.transaction(durable=True) as connection:
            _bar(connection, ids, hashes, expired)
            marks = [(digest(each),) for each in ("", *targets)]
            connection.executemany("INSERT OR IGNORE INTO unfinished_erasures VALUES (?)", marks)
            paths = defaultdict[int, list[str]](list)
            named = f"SELECT run, json_extract(body, '$.path') FROM run_entries WHERE {_THEIR_ENTRIES}"
            for run, path in connection.execute(named, values):
                paths[run] += [path] if path else []
            connection.executemany(
                "UPDATE run_entries SET body = resealed(CAST(body AS BLOB), json_set(body, :links, json(("
                "SELECT json_group_array(value) FROM json_each(body, :links) "
                "WHERE value NOT IN (SELECT value FROM json_each(:paths))"
                ")))) WHERE run = :run AND json_array_length(body, :links)",
                [{"run": run, "paths": json.dumps(paths[run]), "links": "$.possible_duplicates"} for run in paths],
            )
            # A past run keeps its count of files, with nothing of whose they were.
            connection.execute(
                "UPDATE run_entries SET (kind, location, document_id, owner_id, evaluation_id, body) = "
                f"('set_aside', NULL, NULL, NULL, NULL, :erased) WHERE {_THEIR_ENTRIES}",
                {**values, "erased": sealed(ERASED.model_dump_json())},
            )
            connection.execute(f"DELETE FROM documents WHERE id IN {_THESE}", values)
            connection.execute("DELETE FROM edits WHERE document_id IN erased OR original_id IN erased")
            for number, document_id, note in connection.execute(
                f"SELECT number, document_id, {_NOTE} FROM decisions WHERE {_NOTE} != ''"
            ).fetchall():
                if (rewritten := without_them(document_id, note)) != note:
                    body = "resealed(CAST(body AS BLOB), json_set(body, '$.note', ?))"
                    connection.execute(f"UPDATE decisions SET body = {body} WHERE number = ?", [rewritten, number])
            connection.execute(f"DELETE FROM erased WHERE hash IN {_THESE}", _values(shared))
            # FTS5 only marks a deleted row's words until its index is made again.
            connection.execute("INSERT INTO passage_words (passage_words) VALUES ('rebuild')")

    def is_unfinished(self) -> bool:
        """Whether the bytes of somebody who was erased are still to be cleared."""
        return self.was_asked_for("") or self._database.path.with_name(_FIRST_RELEASES_MARK).exists()

    def was_asked_for(self, target: str) -> bool:
        """Whether an unfinished erasure is of this target."""
        return bool(self._database.rows("SELECT 1 FROM unfinished_erasures WHERE hash = ?", [digest(target)]))

    def finish(self) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM unfinished_erasures")
            self._database.path.with_name(_FIRST_RELEASES_MARK).unlink(missing_ok=True)


def _bar(connection: sqlite3.Connection, ids: Collection[str], hashes: Collection[str], expired: bool) -> None:
    barred = _values({*ids, *hashes})
    if expired:
        connection.execute(f"INSERT OR IGNORE INTO expired SELECT * FROM {_THESE} WHERE value NOT IN erased", barred)
        files = connection.execute(f"SELECT location, version FROM files WHERE document_id IN {_THESE}", barred)
        connection.executemany("INSERT OR IGNORE INTO expired VALUES (?)", [(digest(*file),) for file in files])
    else:
        connection.execute(f"DELETE FROM expired WHERE hash IN {_THESE}", barred)
    connection.execute(f"INSERT OR IGNORE INTO erased SELECT * FROM {_THESE}", barred)


def is_barred(connection: sqlite3.Connection, document: DocumentSummary, location: str, version: str) -> bool:
    """Whether a file is an erased person's. One who only expired is let in again when they come in a new file."""
    hashes = [document.id, document.text_hash]
    found = connection.execute("SELECT hash IN expired FROM erased WHERE hash IN (?, ?)", hashes).fetchall()
    if not found:
        return False
    is_old_file = connection.execute("SELECT 1 FROM expired WHERE hash = ?", [digest(location, version)]).fetchone()
    if is_old_file or not version or (False,) in found:
        return True
    for table in ("erased", "expired"):
        connection.execute(f"DELETE FROM {table} WHERE hash IN (?, ?)", hashes)
    return False


def _values(ids: Collection[str], unread: Collection[str] = ()) -> dict[str, str]:
    return {"ids": json.dumps(list(ids)), "unread": json.dumps(list(unread))}
