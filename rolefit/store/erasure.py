"""Taking documents out of the database for good."""

import json
from collections.abc import Callable, Collection

from rolefit.model import SetAside
from rolefit.store.database import Table

ERASED = SetAside(path=None, reason="erased", detail="This person was erased on request.")

_THESE = "(SELECT value FROM json_each(:ids))"
_THEIR_FILES = f"(SELECT location FROM files WHERE document_id IN {_THESE})"
# A file that could not be read has no document, but its name may be the person's.
_THEIR_ENTRIES = (
    f"document_id IN {_THESE} OR owner_id IN {_THESE} "
    f"OR (document_id IS NULL AND (location IN {_THEIR_FILES} OR location IN (SELECT value FROM json_each(:unread))))"
)

_NOTE = "json_extract(body, '$.note')"


class Erasure(Table):
    def belongings(self, ids: Collection[str]) -> set[str]:
        """The documents that a run took for these people's attachments or duplicates."""
        query = f"SELECT document_id FROM run_entries WHERE owner_id IN {_THESE} AND document_id IS NOT NULL"
        return {id for (id,) in self._database.rows(query, _values(ids))}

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
            f"(SELECT id FROM runs WHERE number IN (SELECT run FROM run_entries WHERE {_THEIR_ENTRIES})) ORDER BY 1",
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
        without_them: Callable[[str], str] = str,
    ) -> None:
        """Delete the documents and keep the hashes. `Database.scrub` then clears their bytes from the files.

        Those of `ids` that are `shared` hold other people too, so their files are not barred. `without_them` rewrites
        each note on somebody else.
        """
        values = _values(ids, unread)
        with self._database.transaction(durable=True) as connection:
            connection.executemany("INSERT OR IGNORE INTO erased VALUES (?)", [(hash,) for hash in {*ids, *hashes}])
            named = f"SELECT run, json_extract(body, '$.path') FROM run_entries WHERE {_THEIR_ENTRIES}"
            for run, path in connection.execute(named, values).fetchall():
                connection.execute(
                    "UPDATE run_entries SET body = json_set(body, :links, json("
                    "(SELECT json_group_array(value) FROM json_each(body, :links) WHERE value != :path)"
                    ")) WHERE run = :run AND json_array_length(body, :links)",
                    {"run": run, "path": path, "links": "$.possible_duplicates"},
                )
            # A past run keeps its count of files, with nothing of whose they were.
            connection.execute(
                "UPDATE run_entries SET (kind, location, document_id, owner_id, evaluation_id, body) = "
                f"('set_aside', NULL, NULL, NULL, NULL, :erased) WHERE {_THEIR_ENTRIES}",
                {**values, "erased": ERASED.model_dump_json()},
            )
            connection.execute(f"DELETE FROM documents WHERE id IN {_THESE}", values)
            connection.execute("DELETE FROM edits WHERE document_id IN erased OR original_id IN erased")
            for number, note in connection.execute(
                f"SELECT number, {_NOTE} FROM decisions WHERE {_NOTE} != ''"
            ).fetchall():
                if (rewritten := without_them(note)) != note:
                    query = "UPDATE decisions SET body = json_set(body, '$.note', ?) WHERE number = ?"
                    connection.execute(query, [rewritten, number])
            connection.execute(f"DELETE FROM erased WHERE hash IN {_THESE}", _values(shared))
            # FTS5 only marks a deleted row's words until its index is made again.
            connection.execute("INSERT INTO passage_words (passage_words) VALUES ('rebuild')")


def _values(ids: Collection[str], unread: Collection[str] = ()) -> dict[str, str]:
    return {"ids": json.dumps(list(ids)), "unread": json.dumps(list(unread))}
