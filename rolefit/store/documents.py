"""Parsed documents by content hash, and the files in which they were seen."""

import json
import os
import sqlite3
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from rolefit.errors import RolefitError
from rolefit.model import DocumentSummary
from rolefit.resume.model import Resume
from rolefit.store.database import Table, now
from rolefit.store.erasure import is_barred
from rolefit.store.rows import intact, sealed

KnownFile = tuple[str, DocumentSummary]
"""A version of a file, and its document."""

_WHOLE = "is_sealed(CAST(resume AS BLOB))"
"""A file whose stored resume is damaged counts as unknown, and so is read again."""
NAME_ON_CARD = "iif(json_valid(card), json_extract(card, '$.name'), NULL)"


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
            f"JOIN documents ON documents.id = document_id WHERE {_WHOLE}",
            [json.dumps(list(locations))],
        )
        return _known_files(rows)

    def known_parts(self, location: str) -> dict[str, KnownFile]:
        """The same for the people's parts of a shared file, by their names in it."""
        slash = "/" if "/" in location else os.sep
        rows = self._database.rows(
            "SELECT substr(location, length(:first) + 1), version, card FROM files "
            f"JOIN documents ON documents.id = document_id WHERE location > :first AND location < :past AND {_WHOLE}",
            {"first": location + slash, "past": location + chr(ord(slash) + 1)},
        )
        return _known_files(rows)

    def has_decisions(self, document_id: str) -> bool:
        return bool(self._database.rows("SELECT 1 FROM decisions WHERE document_id = ? LIMIT 1", [document_id]))

    def add(self, read_files: Iterable[ReadFile]) -> list[DocumentSummary | None]:
        """Store what was read. An erased document gives None, and nothing of it is stored."""
        documents: list[DocumentSummary | None] = []
        with self._database.transaction() as connection:
            for location, version, resume in read_files:
                document, body = DocumentSummary.of(resume, now()), sealed(resume.model_dump_json())
                if is_barred(connection, document, location, version):
                    connection.execute("DELETE FROM files WHERE location = ?", [location])
                    documents.append(None)
                    continue
                query = "SELECT first_seen, card, resume FROM documents WHERE id = ?"
                row = connection.execute(query, [document.id]).fetchone()
                document.first_seen, card, stored = row or (document.first_seen, None, None)
                if stored != body or not intact(DocumentSummary, card):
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
                            sealed(document.model_dump_json()),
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

    def note_seen(self, ids: Collection[str]) -> None:
        """Record that these documents are still in use. Storing a run does so too."""
        with self._database.transaction() as connection:
            note_seen(connection, ids)

    def seen_since(self, time: str) -> set[str]:
        query = "SELECT document_id FROM seen WHERE at > :time UNION SELECT id FROM documents WHERE first_seen > :time"
        return {id for (id,) in self._database.rows(query, {"time": time})}

    def resumes(self, ids: Collection[str]) -> dict[str, Resume]:
        """Those of these documents that have not been erased."""
        rows = self._database.rows(
            "SELECT id, resume FROM documents WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))]
        )
        resumes = {}
        for id, body in rows:
            if (resume := intact(Resume, body)) is None:
                raise RolefitError(f"{self._database.path} has a damaged record: {describe_damaged_resume(id)}")
            resumes[id] = resume
        return resumes

    def resume(self, document_id: str) -> Resume | None:
        return self.resumes([document_id]).get(document_id)

    def summaries(self) -> list[DocumentSummary]:
        rows = self._database.rows("SELECT id, card FROM documents")
        return [intact(DocumentSummary, card) or self._summary_anew(id) for id, card in rows]

    def _summary_anew(self, id: str) -> DocumentSummary:
        """Where the resume is damaged too, the summary names nobody, but still lets the document be erased."""
        [(text_hash, first_seen, body)] = self._database.rows(
            "SELECT text_hash, first_seen, resume FROM documents WHERE id = ?", [id]
        )
        if resume := intact(Resume, body):
            return DocumentSummary.of(resume, first_seen)
        unknown: dict[str, Any] = {"name": None, "email": None, "language": None, "phones": [], "warnings": []}
        unknown |= {"parser_version": 0, "kind": "other", "ocr": False, "hidden_text": ""}
        return DocumentSummary(id=id, text_hash=text_hash, first_seen=first_seen, **unknown)

    def texts(self) -> list[tuple[str, str]]:
        """Each document's id and text, or what is left of a damaged one."""
        return self._database.rows(
            "SELECT id, ifnull(iif(json_valid(resume), json_extract(resume, '$.text'), NULL), resume) FROM documents"
        )

    def erased(self, *, on_request: bool = False) -> set[str]:
        """The hashes of all who were erased, or only of those who may never come again."""
        rows = self._database.rows("SELECT hash FROM erased WHERE NOT (? AND hash IN expired)", [on_request])
        return {hash for (hash,) in rows}


def describe_damaged_resume(document_id: str) -> str:
    return (
        "the stored text of a resume. Rank its folder again, which reads it anew. "
        f"If its file is gone, run `rolefit forget {document_id}`."
    )


def _known_files(rows: list[tuple[str, str, str]]) -> dict[str, KnownFile]:
    return {key: (version, summary) for key, version, card in rows if (summary := intact(DocumentSummary, card))}


def note_seen(connection: sqlite3.Connection, ids: Collection[str]) -> None:
    connection.execute(
        "INSERT OR REPLACE INTO seen SELECT id, ? FROM documents WHERE id IN (SELECT value FROM json_each(?))",
        [now(), json.dumps(list(ids))],
    )


def _inherit_decisions(connection: sqlite3.Connection, location: str, version: str, document: DocumentSummary) -> None:
    """A later release may cut other bytes from an unchanged shared file. They are still the same person's resume."""
    connection.execute(
        "INSERT INTO decisions (document_id, job_id, job_text_hash, body) SELECT ?, job_id, job_text_hash, body "
        "FROM files JOIN decisions USING (document_id) JOIN documents ON documents.id = files.document_id "
        f"WHERE location = ? AND version = ? AND {NAME_ON_CARD} IS ? ORDER BY number",
        [document.id, location, version, document.name],
    )


def _inherit_original(connection: sqlite3.Connection, location: str, document: DocumentSummary) -> None:
    """An edit that is changed again in another program is still an edit of the same original."""
    connection.execute(
        "INSERT OR IGNORE INTO edits SELECT NULL, :id, original_id, original_location, original_version "
        "FROM files JOIN edits USING (document_id) JOIN documents ON documents.id = files.document_id "
        f"WHERE location = :location AND {NAME_ON_CARD} IS :name AND original_id != :id",
        {"id": document.id, "location": location, "name": document.name},
    )
