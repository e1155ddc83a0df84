"""Parsed documents by content hash, and the files in which they were seen."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rolefit.model import DocumentSummary
from rolefit.resume.model import Resume
from rolefit.store.database import Table, now

KnownFile = tuple[str, DocumentSummary]
"""A version of a file, and its document."""


class ReadFile(NamedTuple):
    location: str
    version: str
    """Empty where it is not known. The file then keeps the version that it had, if it has the same document."""
    resume: Resume


class Documents(Table):
    def known(self, locations: Collection[str]) -> dict[str, KnownFile]:
        """The version and the document that each of these files had when it was last read."""
        rows = self._database.rows(
            "SELECT location, version, card FROM json_each(?) wanted CROSS JOIN files ON location = wanted.value "
            "JOIN documents ON documents.id = document_id",
            [json.dumps(list(locations))],
        )
        return {
            location: (version, DocumentSummary.model_validate_json(document)) for location, version, document in rows
        }

    def known_parts(self, location: str) -> dict[str, KnownFile]:
        """The same for the people's parts of a shared file, by their names in it."""
        slash = "/" if "/" in location else os.sep
        rows = self._database.rows(
            "SELECT substr(location, length(:first) + 1), version, card FROM files "
            "JOIN documents ON documents.id = document_id WHERE location > :first AND location < :past",
            {"first": location + slash, "past": location + chr(ord(slash) + 1)},
        )
        return {name: (version, DocumentSummary.model_validate_json(document)) for name, version, document in rows}

    def has_decisions(self, document_id: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM decisions WHERE document_id = ? LIMIT 1", [document_id]))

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
                if version and not stored:
                    _inherit_decisions(connection, location, version, document)
                    _inherit_original(connection, location, document)
                connection.execute(
                    "INSERT INTO files VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET "
                    "(version, document_id) = (excluded.version, excluded.document_id) "
                    "WHERE excluded.version != '' OR document_id != excluded.document_id",
                    [location, version, document.id],
                )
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

    def texts(self) -> list[tuple[str, str]]:
        """Each document's id and text."""
        return self._database.rows("SELECT id, json_extract(resume, '$.text') FROM documents")

    def erased(self) -> set[str]:
        return {hash for (hash,) in self._database.rows("SELECT hash FROM erased")}


def _inherit_decisions(connection: sqlite3.Connection, location: str, version: str, document: DocumentSummary) -> None:
    """A later release may cut other bytes from an unchanged shared file. They are still the same person's resume."""
    connection.execute(
        "INSERT INTO decisions (document_id, job_id, job_text_hash, body) SELECT ?, job_id, job_text_hash, body "
        "FROM files JOIN decisions USING (document_id) JOIN documents ON documents.id = files.document_id "
        "WHERE location = ? AND version = ? AND json_extract(card, '$.name') IS ? ORDER BY number",
        [document.id, location, version, document.name],
    )


def _inherit_original(connection: sqlite3.Connection, location: str, document: DocumentSummary) -> None:
    """An edit that is changed again in another program is still an edit of the same original."""
    connection.execute(
        "INSERT OR IGNORE INTO edits SELECT NULL, :id, original_id, original_location, original_version "
        "FROM files JOIN edits USING (document_id) JOIN documents ON documents.id = files.document_id "
        "WHERE location = :location AND json_extract(card, '$.name') IS :name AND original_id != :id",
        {"id": document.id, "location": location, "name": document.name},
    )
