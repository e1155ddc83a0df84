"""Parsed documents by content hash, and the files in which they were seen."""

import json
from collections.abc import Collection, Iterable
from typing import NamedTuple

from rolefit.model.document import DocumentSummary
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
        return {location: (version, DocumentSummary.model_validate_json(card)) for location, version, card in rows}

    def add(self, read_files: Iterable[ReadFile]) -> list[DocumentSummary | None]:
        """Store what was read. An erased document gives None, and nothing of it is stored."""
        cards: list[DocumentSummary | None] = []
        with self._database.transaction() as connection:
            for location, version, resume in read_files:
                card, body = DocumentSummary.of(resume, now()), resume.model_dump_json()
                if connection.execute(
                    "SELECT 1 FROM erased WHERE hash IN (?, ?)", [card.id, card.text_hash]
                ).fetchone():
                    connection.execute("DELETE FROM files WHERE location = ?", [location])
                    cards.append(None)
                    continue
                query = "SELECT first_seen, resume FROM documents WHERE id = ?"
                card.first_seen, stored = connection.execute(query, [card.id]).fetchone() or (card.first_seen, None)
                if stored != body:
                    if stored:  # read anew, so the offsets in the index no longer hold
                        for table in ("passages", "indexed", "screens"):
                            connection.execute(f"DELETE FROM {table} WHERE document_id = ?", [card.id])
                    connection.execute(
                        "INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET "
                        "(text_hash, parser_version, card, resume) = "
                        "(excluded.text_hash, excluded.parser_version, excluded.card, excluded.resume)",
                        [card.id, card.text_hash, card.parser_version, card.first_seen, card.model_dump_json(), body],
                    )
                connection.execute("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", [location, version, card.id])
                cards.append(card)
        return cards

    def resumes(self, ids: Collection[str]) -> dict[str, Resume]:
        """Those of these documents that have not been erased."""
        rows = self._database.rows(
            "SELECT id, resume FROM documents WHERE id IN (SELECT value FROM json_each(?))", [json.dumps(list(ids))]
        )
        return {id: Resume.model_validate_json(resume) for id, resume in rows}

    def cards(self) -> list[DocumentSummary]:
        return [
            DocumentSummary.model_validate_json(card) for (card,) in self._database.rows("SELECT card FROM documents")
        ]

    def erased(self) -> set[str]:
        return {hash for (hash,) in self._database.rows("SELECT hash FROM erased")}
