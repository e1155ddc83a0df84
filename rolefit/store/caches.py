"""Work that is kept so as not to be done twice: vectors, readings, screen values and the LLM's replies.

A damaged row counts as absent, so the work is done again and replaces it.
"""

import contextlib
import json
import zlib
from collections.abc import Mapping, Sequence

from rolefit.store.database import Table
from rolefit.store.rows import is_sealed, sealed


class StoredVectors(Table):
    """Each document holds its own rows, so erasing one takes nothing from another with the same line."""

    def get(self, model: str, owner: str, keys: Sequence[bytes]) -> dict[bytes, bytes]:
        if owner:  # a document's rows lie together, so reading them all is quicker than looking each one up
            query = "SELECT key, vector FROM vectors INDEXED BY vectors_by_document WHERE document_id = ? AND model = ?"
            held = dict(self._database.rows(query, [owner, model]))
            return {key: held[key] for key in keys if key in held}
        query = "SELECT key, vector FROM vectors WHERE model = ? AND key = ? AND ifnull(document_id, '') = ''"
        return dict(row for key in keys for row in self._database.rows(query, [model, key]))

    def put(self, model: str, owner: str, vectors: Mapping[bytes, bytes]) -> None:
        with self._database.transaction() as connection:
            if not owner or connection.execute("SELECT 1 FROM documents WHERE id = ?", [owner]).fetchone():
                rows = [(owner or None, model, key, vector) for key, vector in vectors.items()]
                connection.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)


class StoredScreens(Table):
    def get(self, key: str) -> dict[str, float]:
        query = "SELECT document_id, value FROM screens WHERE key = ? AND typeof(value) = 'real'"
        return dict(self._database.rows(query, [key]))

    def put(self, key: str, values: Mapping[str, float]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(
                "INSERT OR REPLACE INTO screens SELECT ?, id, ? FROM documents WHERE id = ?",
                [(key, value, document_id) for document_id, value in values.items()],
            )


class StoredReadings(Table):
    def get(self, document_id: str, key: str) -> bytes | None:
        rows = self._database.rows("SELECT reading FROM readings WHERE document_id = ? AND key = ?", [document_id, key])
        return rows[0][0] if rows else None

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
        return read_reply(rows[0][0]) if rows else None

    def put(self, document_id: str, key: str, reply: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(
                "INSERT OR REPLACE INTO llm_replies SELECT id, ?, ? FROM documents WHERE id = ?",
                [key, sealed(json.dumps({"reply": reply})), document_id],  # a model can send half a surrogate pair
            )


def is_whole_reading(reading: bytes) -> bool:
    """A reading is compressed, and so has a checksum of its own."""
    try:
        return bool(zlib.decompress(reading))
    except (zlib.error, TypeError):
        return False


def read_reply(text: str) -> str | None:
    with contextlib.suppress(ValueError, TypeError):
        stored = json.loads(text)
        reply = stored["reply"] if is_sealed(text) else stored  # the first release stored the bare string
        return reply if isinstance(reply, str) else None
    return None
