"""Past runs, from which a report can be made again. A row for each file, so that a person can be taken out.

A run that repeats an earlier one's results takes over its head and entries, and the earlier run points to the new one.
"""

import json
import sqlite3
import uuid
from collections.abc import Callable, Collection
from typing import Any, Literal

from rolefit.model import Candidate, Evaluation, PastResult, PastRun, Report, SetAside
from rolefit.store.database import Table
from rolefit.store.documents import note_seen
from rolefit.store.rows import Model, intact, sealed

# The evaluation and the decisions hold these.
_NOT_STORED = {"assessments", "computed_score", "review", "other_decisions", "corrections", "shortlisted"}
_WITH_HOLDERS = "runs JOIN runs holder ON holder.number = ifnull(runs.same_as, runs.number)"


class Runs(Table):
    def save(
        self,
        report: Report,
        job_location: str,
        job_text_hash: str,
        locate: Callable[[str], str],
        kind: Literal["ranking", "comparison"] = "ranking",
    ) -> None:
        """Store a run, in place of an earlier state of the same one."""
        blank = {"run_id": "", "created": "", "candidates": [], "set_aside": []}
        head = sealed(report.model_copy(update=blank).model_dump_json())
        owners = {candidate.path: candidate.document_id for candidate in report.candidates}
        entries: list[tuple[str | None, ...]] = [
            (
                "candidate",
                locate(c.source),
                c.document_id,
                None,
                c.evaluation_id,
                sealed(c.model_dump_json(exclude=_NOT_STORED)),
            )
            for c in report.candidates
        ]
        entries += [
            ("set_aside", s.source and locate(s.source), s.document_id, owners.get(s.belongs_to or ""), None, body)
            for s in report.set_aside
            for body in [sealed(s.model_dump_json())]
        ]
        with self._database.transaction() as connection:
            _retire(connection, report.run_id)
            note_seen(connection, [document for _, _, document, *_ in entries if document])
            repeated = _repeated(connection, report.job.id, kind, head, entries)
            number = connection.execute(
                "INSERT INTO runs (id, job_id, job_location, job_text_hash, kind, head, created, last_decision) "
                "VALUES (?, ?, ?, ?, ?, ?, ?, (SELECT ifnull(max(number), 0) FROM decisions))",
                [report.run_id, report.job.id, job_location, job_text_hash, kind, head, report.created],
            ).lastrowid
            if repeated:
                connection.execute("UPDATE run_entries SET run = ? WHERE run = ?", [number, repeated])
                connection.execute(
                    "UPDATE runs SET same_as = ?, head = '' WHERE ifnull(same_as, number) = ?", [number, repeated]
                )
            else:
                connection.executemany(
                    "INSERT INTO run_entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                    [(number, position, *entry) for position, entry in enumerate(entries)],
                )

    def note_file(self, run_id: str, location: str, *, lasting: bool = True) -> None:
        """Remember where a report goes, so that an erasure can find it. Call this before writing it.

        A file that is not `lasting` is overwritten whenever its run is.
        """
        with self._database.transaction() as connection:
            connection.execute("INSERT OR IGNORE INTO report_files VALUES (?, ?, ?)", [location, run_id, lasting])

    def rankings(self, job_id: str | None = None, limit: int = -1) -> list[PastRun]:
        """Newest first."""
        rows = self._database.rows(
            "SELECT holder.head, runs.id, runs.created, runs.job_location, runs.job_text_hash, "
            "(SELECT count(*) FROM run_entries e WHERE run = holder.number AND e.kind = 'candidate'), "
            f"runs.last_decision FROM {_WITH_HOLDERS} WHERE runs.kind = 'ranking' "
            "AND (:job IS NULL OR runs.job_id = :job) ORDER BY runs.number DESC LIMIT :limit",
            {"job": job_id, "limit": limit},
        )
        return [PastRun(self._head(head, id, created), *rest) for head, id, created, *rest in rows]

    def comparisons(self, limit: int) -> list[Report]:
        """The runs that scored one resume alone, newest first, without assessments. An erased person's are left out."""
        ids = self._database.rows("SELECT id FROM runs WHERE kind = 'comparison' ORDER BY number DESC LIMIT ?", [limit])
        return [report for (id,) in ids if (report := self.report(id, assessments=False)) and report.candidates]

    def latest_rankings(self, job_locations: Collection[str]) -> list[PastRun]:
        """The latest ranking of the job at each of these locations."""
        rows = self._database.rows(
            "SELECT job_id FROM runs WHERE number IN (SELECT max(number) FROM runs WHERE kind = 'ranking' "
            "AND job_location IN (SELECT value FROM json_each(?)) GROUP BY job_location) GROUP BY job_id",
            [json.dumps(list(job_locations))],
        )
        return [run for (job_id,) in rows for run in self.rankings(job_id, limit=1)]

    def report(self, run_id: str, *, assessments: bool = True, screened: bool = True) -> Report | None:
        """The run as it was computed, without the reviewers' decisions. Without `screened`, only the assessed."""
        with self._database.snapshot():  # another process may hand the entries to a new run at any time
            heads = self._database.rows(
                f"SELECT holder.number, holder.head, runs.created FROM {_WITH_HOLDERS} "
                "WHERE runs.id = ? AND runs.kind != 'damaged'",
                [run_id],
            )
            if not heads:
                return None
            [(number, head, created)] = heads
            entries = self._database.rows(
                "SELECT kind, e.body, evaluations.body FROM run_entries e "
                "LEFT JOIN evaluations ON ? AND evaluations.id = evaluation_id "
                "WHERE run = ? AND (? OR evaluation_id IS NOT NULL) ORDER BY position",
                [assessments, number, screened],
            )
        report = self._head(head, run_id, created)
        for kind, body, evaluation in entries:
            if kind != "candidate":
                report.set_aside.append(self._read(SetAside, body))
            elif assessments:
                report.candidates.append(self._candidate(body, evaluation))
            else:
                report.candidates.append(self._read(Candidate, body))
        return report

    def results(
        self,
        wanted: Callable[[str, str], bool],
        evaluation_id: str | None = None,
        document_id: str | None = None,
        job_id: str | None = None,
        statuses: Collection[str] | None = None,
    ) -> list[PastResult]:
        """The latest result of each document and job whose two locations are `wanted`, newest run first."""
        filters = {"evaluation_id": evaluation_id, "document_id": document_id, "job_id": job_id}
        where = "".join(f" AND {name} = :{name}" for name, value in filters.items() if value is not None)
        latest: dict[tuple[str, str], Any] = {}
        for row in self._database.rows(
            "SELECT document_id, job_id, location, job_location, evaluation_id, body "
            f"FROM run_entries e JOIN runs ON number = run WHERE e.kind = 'candidate'{where} "
            "AND runs.kind != 'damaged' ORDER BY number DESC, position",
            filters,
        ):
            if row[:2] not in latest and wanted(row[2], row[3]):
                latest[row[:2]] = row
        rows = [row for row in latest.values() if statuses is None or self._read(Candidate, row[5]).status in statuses]
        query = "SELECT id, body FROM evaluations WHERE id IN (SELECT value FROM json_each(?))"
        bodies = dict(self._database.rows(query, [json.dumps([row[4] for row in rows])]))
        return [
            PastResult(self._candidate(body, bodies.get(evaluation)), location, job, job_location)
            for _, job, location, job_location, evaluation, body in rows
        ]

    def _head(self, head: str, run_id: str, created: str) -> Report:
        return self._read(Report, head).model_copy(update={"run_id": run_id, "created": created})

    def _candidate(self, body: str, evaluation: str | None) -> Candidate:
        candidate = self._read(Candidate, body)
        if candidate.evaluation_id:
            candidate.assessments = self._read(Evaluation, evaluation).assessments
        return candidate

    def _read(self, model: type[Model], body: str | None) -> Model:
        if (found := intact(model, body)) is None:
            raise self._database.damaged("a past ranking, which `rolefit match` can make again")
        return found


def _repeated(
    connection: sqlite3.Connection, job_id: str, kind: str, head: str, entries: list[tuple[str | None, ...]]
) -> int | None:
    """The number of the last run with this head, if it has these very entries."""
    query = "SELECT max(number) FROM runs WHERE job_id = ? AND kind = ? AND head = ?"
    [(last,)] = connection.execute(query, [job_id, kind, head])
    stored = connection.execute(
        "SELECT kind, location, document_id, owner_id, evaluation_id, body FROM run_entries "
        "WHERE run = ? ORDER BY position",
        [last],
    )
    return last if stored.fetchall() == entries else None


def _retire(connection: sqlite3.Connection, run_id: str) -> None:
    """Free a run's id. It stays under another if it says whom a lasting file names, or holds other runs' entries."""
    names = {"old": run_id, "new": f"{run_id}-{uuid.uuid4().hex[:8]}"}
    files = connection.execute("UPDATE report_files SET run_id = :new WHERE run_id = :old AND lasting", names).rowcount
    query = f"SELECT 1 FROM {_WITH_HOLDERS} WHERE holder.id = :old AND runs.id != :old LIMIT 1"
    if files or connection.execute(query, names).fetchone():
        connection.execute("UPDATE runs SET id = :new WHERE id = :old", names)
    else:
        connection.execute("DELETE FROM runs WHERE id = :old", names)
