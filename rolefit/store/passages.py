"""The keyword half of search across the pool (FTS5), and the ledger of what each index holds."""

import json
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from rolefit.store.database import Table

KEYWORDS = ""
"""The ledger's name for the keyword index."""


class PassageRow(NamedTuple):
    document_id: str
    start: int
    end: int
    section: str


class Passages(Table):
    def add(self, documents: Mapping[str, Sequence[tuple[PassageRow, Sequence[str]]]]) -> None:
        """Index each document's passages under their words."""
        with self._database.transaction() as connection:
            for document_id, passages in documents.items():
                if not connection.execute(_MARK, [KEYWORDS, len(passages), document_id]).rowcount:
                    continue  # erased meanwhile, or indexed by another process
                for passage, words in passages:
                    row = connection.execute("INSERT INTO passages VALUES (NULL, ?, ?, ?, ?)", passage).lastrowid
                    connection.execute("INSERT INTO passage_words (rowid, words) VALUES (?, ?)", [row, " ".join(words)])

    def matching(
        self, words: Sequence[str], limit: int, documents: Collection[str] | None, section: str | None
    ) -> list[PassageRow]:
        """The passages with any of the words, best by BM25 first."""
        if not words:
            return []
        query = " OR ".join('"{}"'.format(word.replace('"', '""')) for word in dict.fromkeys(words))
        values = {"query": query, "limit": limit, "section": section, "documents": json.dumps(list(documents or ()))}
        narrow = " AND section = :section" if section else ""
        narrow += " AND document_id IN (SELECT value FROM json_each(:documents))" if documents is not None else ""
        # Without a filter, only the best rows need joining.
        rows = self._database.rows(
            "SELECT document_id, start, end, section FROM "
            "(SELECT rowid, bm25(passage_words) AS badness FROM passage_words WHERE passage_words MATCH :query "
            f"ORDER BY badness LIMIT {'-1' if narrow else ':limit'}) hit CROSS JOIN passages ON id = hit.rowid "
            f"WHERE TRUE{narrow} ORDER BY badness, document_id, start LIMIT :limit",
            values,
        )
        return [PassageRow(*row) for row in rows]

    def held_by(self, index: str) -> dict[str, int]:
        """The number of passages of each document in an index."""
        return dict(self._database.rows("SELECT document_id, passages FROM indexed WHERE name = ?", [index]))

    def held_by_any(self, prefix: str) -> set[str]:
        """The documents in any index whose name starts so."""
        query = "SELECT document_id FROM indexed WHERE substr(name, 1, ?) = ?"
        return {document for (document,) in self._database.rows(query, [len(prefix), prefix])}

    def mark(self, index: str, passages: Mapping[str, int]) -> None:
        with self._database.transaction() as connection:
            connection.executemany(_MARK, [(index, count, document_id) for document_id, count in passages.items()])

    def unmark(self, prefix: str) -> None:
        """Note that every index whose name starts so is empty."""
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM indexed WHERE substr(name, 1, length(:p)) = :p", {"p": prefix})

    def note_server(self, url: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO chroma_servers VALUES (?)", [url])

    def drop_server(self, url: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM chroma_servers WHERE url = ?", [url])

    def servers(self) -> list[str]:
        return [url for (url,) in self._database.rows("SELECT url FROM chroma_servers")]

    def note_folder(self, location: str) -> None:
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO folders VALUES (?)", [location])

    def folders(self) -> list[str]:
        return [location for (location,) in self._database.rows("SELECT location FROM folders")]

    def store_id(self) -> str:
        return str(self._database.rows("SELECT id FROM identity")[0][0])


_MARK = "INSERT OR IGNORE INTO indexed SELECT ?, id, ? FROM documents WHERE id = ?"
