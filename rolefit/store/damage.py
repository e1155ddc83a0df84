"""Finds the damaged records of a database whose pages are sound, and removes them."""

import sqlite3
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

from rolefit.model import Candidate, DocumentSummary, Evaluation, Judgement, Report, SetAside
from rolefit.resume.model import Resume
from rolefit.retrieval.vectors import are_unit_vectors
from rolefit.store.caches import is_whole_reading, read_reply
from rolefit.store.database import KEYWORD_INDEX, Table
from rolefit.store.decisions import LOG, LogRow
from rolefit.store.documents import describe_damaged_resume
from rolefit.store.jobs import SavedCriteria
from rolefit.store.rows import intact

_BATCH = 500
_CACHES: list[tuple[str, str, Callable[[Any], object]]] = [
    ("evaluations", "body", partial(intact, Evaluation)),
    ("verdicts", "body", partial(intact, Judgement)),
    ("llm_replies", "reply", lambda text: read_reply(text) is not None),
    ("readings", "reading", is_whole_reading),
    ("vectors", "vector", are_unit_vectors),
]
"""Each table of work that can be done again, its column, and a test of a whole one."""

_Statement = tuple[str, list[object]]


class Fault(NamedTuple):
    what: str
    repair: list[_Statement]
    """Empty where `what` has another remedy."""
    remains: str = ""
    """What is left of a record that a person made."""


class Damage(Table):
    def find(self) -> list[Fault]:
        """Raises if the file itself is damaged."""
        self._database.verify()
        with self._database.snapshot():
            faults = self._records()
        with self._database.transaction() as connection:
            return [*faults, *_keyword_indexes(connection)]

    def repair(self) -> list[Fault]:
        """Remove the damaged records, and return them."""
        with self._database.transaction(durable=True) as connection:
            faults = [*self._records(), *_keyword_indexes(connection)]
            for query, values in (statement for fault in faults for statement in fault.repair):
                connection.execute(query, values)
        return [fault for fault in faults if fault.repair]

    def _records(self) -> list[Fault]:
        return [*self._decisions(), *self._criteria(), *self._documents(), *self._caches(), *self._runs()]

    def _decisions(self) -> Iterator[Fault]:
        for row in map(LogRow._make, self._database.rows(LOG)):
            if row.read() is None:
                queries = "INSERT INTO discarded_decisions VALUES (?)", "DELETE FROM decisions WHERE number = ?"
                yield Fault(row.description, [(query, [row.number]) for query in queries], str(row.body))

    def _criteria(self) -> Iterator[Fault]:
        for row, title, body in self._database.rows("SELECT rowid, title, criteria FROM jobs WHERE criteria NOT NULL"):
            if not intact(SavedCriteria, body):
                query = "UPDATE jobs SET criteria = NULL, criteria_text_hash = NULL WHERE rowid = ?"
                yield Fault(f"the saved criteria of {title or 'a job'}", [(query, [row])], str(body))

    def _documents(self) -> Iterator[Fault]:
        for row, id, first_seen, card, body in self._scan("documents", "id, first_seen, card, resume"):
            if (resume := intact(Resume, body)) is None:
                yield Fault(describe_damaged_resume(id), [])
            elif not intact(DocumentSummary, card):
                anew = DocumentSummary.of(resume, first_seen).model_dump_json()
                yield Fault("a cached result", [("UPDATE documents SET card = sealed(?) WHERE rowid = ?", [anew, row])])

    def _caches(self) -> Iterator[Fault]:
        for table, column, is_whole in _CACHES:
            for row, stored in self._scan(table, column):
                if not is_whole(stored):
                    # A run must not seem to have found no evidence, so it goes with its evaluation.
                    runs = self._runs_with_evaluation(row) if table == "evaluations" else []
                    yield Fault("a cached result", [(f"DELETE FROM {table} WHERE rowid = ?", [row]), *runs])

    def _runs_with_evaluation(self, row: int) -> list[_Statement]:
        query = (
            "SELECT DISTINCT run FROM run_entries WHERE evaluation_id = (SELECT id FROM evaluations WHERE rowid = ?)"
        )
        return [statement for (run,) in self._database.rows(query, [row]) for statement in _discard_run(run)]

    def _runs(self) -> Iterator[Fault]:
        heads = dict(self._database.rows("SELECT number, head FROM runs WHERE same_as IS NULL AND kind != 'damaged'"))
        damaged = {number for number, head in heads.items() if not intact(Report, head)}
        query = "SELECT run FROM run_entries LEFT JOIN evaluations ON id = evaluation_id WHERE id IS NOT evaluation_id"
        damaged |= {run for (run,) in self._database.rows(query) if run in heads}
        for _, run, kind, body in self._scan("run_entries", "run, kind, body"):
            if run in heads and not (intact(Candidate, body) if kind == "candidate" else intact(SetAside, body)):
                damaged.add(run)
        return (Fault("a past ranking", _discard_run(run)) for run in sorted(damaged))

    def _scan(self, table: str, columns: str) -> Iterator[Any]:
        """Each row after its rowid, a batch at a time."""
        query, last = f"SELECT rowid, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT {_BATCH}", 0
        while rows := self._database.rows(query, [last]):
            yield from rows
            last = rows[-1][0]


def _keyword_indexes(connection: sqlite3.Connection) -> Iterator[Fault]:
    """FTS5 takes its commands as insertions, so even a check needs the right to write."""
    for table in ("passage_words", "people_words"):
        command = f"INSERT INTO {table} ({table}) VALUES (?)"
        try:
            connection.execute(command, ["integrity-check"])
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_CORRUPT_VTAB:
                raise
            yield Fault(KEYWORD_INDEX, [(command, ["rebuild"])])


def _discard_run(number: int) -> list[_Statement]:
    """Its rows stay, empty, since they tell an erasure whom its reports name."""
    return [
        ("UPDATE runs SET kind = 'damaged', head = '' WHERE ifnull(same_as, number) = ?", [number]),
        ("UPDATE run_entries SET body = '{}' WHERE run = ?", [number]),
    ]
