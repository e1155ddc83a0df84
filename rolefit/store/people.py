"""The words of each resume, for Boolean search (FTS5)."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rolefit.store.database import Table


class Phrase(NamedTuple):
    """Tokens that follow each other in one of these columns. With `prefix`, the last may have any ending."""

    columns: tuple[str, ...]
    tokens: tuple[str, ...]
    prefix: bool = False


class People(Table):
    def add(self, documents: Mapping[str, Mapping[str, str]]) -> None:
        """Index each document, given as the tokens of each column."""
        with self._database.transaction() as connection:
            for document_id, columns in documents.items():
                added = connection.execute(
                    "INSERT OR IGNORE INTO people SELECT NULL, id FROM documents WHERE id = ?", [document_id]
                )
                if added.rowcount:  # else it was erased meanwhile, or indexed by another process
                    connection.execute(
                        f"INSERT INTO people_words (rowid, {', '.join(columns)}) VALUES (?{', ?' * len(columns)})",
                        [added.lastrowid, *columns.values()],
                    )

    def rows(self) -> dict[str, int]:
        """Each indexed document's row."""
        return dict(self._database.rows("SELECT document_id, id FROM people"))

    def version(self) -> tuple[int, int | None]:
        """Changes whenever a row comes or goes."""
        [(count, last)] = self._database.rows("SELECT (SELECT count(*) FROM people), (SELECT max(id) FROM people)")
        return count, last

    def having(self, phrases: Sequence[Phrase]) -> set[int]:
        """The rows that hold any of the phrases."""
        query = " OR ".join(
            '{{{}}}: "{}"{}'.format(" ".join(columns), " ".join(tokens).replace('"', '""'), "*" * prefix)
            for columns, tokens, prefix in phrases
        )
        [(rows,)] = self._database.rows("SELECT json_group_array(rowid) FROM people_words(?)", [query])
        return set(json.loads(rows))
