"""Work that is kept so as not to be done twice: vectors, readings, screen values and the LLM's replies."""

import json
from collections.abc import Mapping, Sequence

from rolefit.store.database import Table

_KEYS_A_QUERY = 500


class StoredVectors(Table):
    """Each document holds its own rows, so erasing one takes nothing from another with the same line."""

    def get(self, model: str, owner: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        found: dict[bytes, bytes] = {}
        for first in range(0, len(keys), _KEYS_A_QUERY):
            some = keys[first : first + _KEYS_A_QUERY]
            marks = ",".join("?" * len(some))
            found.update(
                self._database.rows(
                    f"SELECT key, vector FROM vectors WHERE model = ? AND key IN ({marks}) "
                    "AND ifnull(document_id, '') = ?",
                    [model, *some, owner],
                )
            )
        return found

    def put(self, model: str, owner: str, vectors: Mapping[bytes, bytes]) -> None:
        with self._database.transaction() as connection:
            if not owner or connection.execute("SELECT 1 FROM documents WHERE id = ?", [owner]).fetchone():
                rows = [(owner or None, model, key, vector) for key, vector in vectors.items()]
                connection.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?, ?)", rows)


class StoredScreens(Table):
    def get(self, key: str) -> dict[str, float]:
        return dict(self._database.rows("SELECT document_id, value FROM screens WHERE key = ?", [key]))

    def put(self, key: str, values: Mapping[str, float]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO screens SELECT ?, id, ? FROM documents WHERE id = ?",
                [(key, value, document_id) for document_id, value in values.items()],
            )


class StoredReadings(Table):
    def get(self, document_id: str, key: str) -> bytes | None:
        rows = self._database.rows("SELECT reading FROM readings WHERE document_id = ? AND key = ?", [document_id, key])
        return bytes(rows[0][0]) if rows else None

    def put(self, document_id: str, key: str, reading: bytes) -> None:
        """Only the latest is kept: an earlier one was made in another month, or by other rules."""
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO readings SELECT id, ?, ? FROM documents WHERE id = ?",
                [key, reading, document_id],
            )


class StoredReplies(Table):
    def get(self, document_id: str, key: str) -> str | None:
        rows = self._database.rows(
            "SELECT reply FROM llm_replies WHERE document_id = ? AND key = ?", [document_id, key]
        )
        return str(json.loads(rows[0][0])) if rows else None

    def put(self, document_id: str, key: str, reply: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO llm_replies SELECT id, ?, ? FROM documents WHERE id = ?",
                [key, json.dumps(reply), document_id],  # as JSON, since a model can send half a surrogate pair
            )
