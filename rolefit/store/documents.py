"""Parsed documents by content hash, and the files in which they were seen."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rolefit.model import DocumentSummary
from rolefit.resume.model import Resume
from rolefit.store.database import Table, now


class ReadFile(NamedTuple):
    location: str
    version: str
    resume: Resume


class Documents(Table):
    def known(self, locations: Collection[str]) -> dict[str, tuple[str, DocumentSummary]]:
        """The version and the document that each of these files had when it was last read."""
        rows = self._database.rows(
            "SELECT location, version, card FROM json_each(?) wanted CROSS JOIN files ON location = wanted.value "
            "JOIN documents ON documents.id = document_id",
            [json.dumps(list(locations))],
        )
        return {
            location: (version, DocumentSummary.model_validate_json(document)) for location, version, document in rows
        }

    def add(self, read_files: Iterable[ReadFile]) -> list[DocumentSummary | None]:
        """Store what was read. An erased document gives None, and nothing of it is stored."""
        documents: list[DocumentSummary | None] = []
        with self._database.transaction() as connection:
            for location, version, resume in read_files:
                document, body = DocumentSummary.of(resume, now()), resume.model_dump_json()
                if connection.execute(
                    "SELECT 1 FROM erased WHERE hash IN (?, ?)", [document.id, document.text_hash]
                ).fetchone():
                    connection.execute("DELETE FROM files WHERE location = ?", [location])
                    documents.append(None)
                    continue
                query = "SELECT first_seen, resume FROM documents WHERE id = ?"
                document.first_seen, stored = connection.execute(query, [document.id]).fetchone() or (
                    document.first_seen,
                    None,
                )
                if stored != body:
                    if stored:  # read anew, so the offsets in the index no longer hold
                        for table in ("passages", "indexed", "screens"):
                            connection.execute(f"DELETE FROM {table} WHERE document_id = ?", [document.id])
                    connection.execute(
                        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                        "(text_hash, parser_version, card, resume) = "
                        "(excluded.text_hash, excluded.parser_version, excluded.card, excluded.resume)",
                        [
                            document.id,
                            document.text_hash,
                            document.parser_version,
                            document.first_seen,
                            document.model_dump_json(),
                            body,
                        ],
                    )
                connection.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", [location, version, document.id])
                documents.append(document)
        return documents

    def resumes(self, ids: Collection[str]) -> dict[str, Resume]:
        """Those of these documents that have not been erased."""
        rows = self._database.rows(
            "SELECT id, resume FROM documents WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))]
        )
        return {id: Resume.model_validate_json(resume) for id, resume in rows}

    def resume(self, document_id: str) -> Resume | None:
        return self.resumes([document_id]).get(document_id)

    def summaries(self) -> list[DocumentSummary]:
        return [
            DocumentSummary.model_validate_json(document)
            for (document,) in self._database.rows("SELECT card FROM documents")
        ]

    def erased(self) -> set[str]:
        return {hash for (hash,) in self._database.rows("SELECT hash FROM erased")}
