"""All that rolefit keeps, in one SQLite file that several processes may use at once.

`Store` has an attribute for each group of tables, and each group is a module. database.py opens the file and applies
the numbered scripts in migrations/.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import AsyncFileLock

from rolefit.model import Candidate, Report
from rolefit.model.shortlist import beside_ranking, with_decisions
from rolefit.store.caches import StoredReadings, StoredReplies, StoredScreens, StoredVectors
from rolefit.store.database import FILE_NAME, Database
from rolefit.store.decisions import Decisions
from rolefit.store.documents import Documents
from rolefit.store.erasure import Erasure
from rolefit.store.evaluations import Evaluations
from rolefit.store.jobs import Jobs
from rolefit.store.passages import Passages
from rolefit.store.people import People
from rolefit.store.runs import Runs


class StoreVersion(NamedTuple):
    """Each number grows when any process adds one."""

    rankings: int
    decisions: int
    erasures: int


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder)
        self.documents = Documents(self.database)
        self.vectors = StoredVectors(self.database)
        self.readings = StoredReadings(self.database)
        self.screens = StoredScreens(self.database)
        self.replies = StoredReplies(self.database)
        self.jobs = Jobs(self.database)
        self.evaluations = Evaluations(self.database)
        self.decisions = Decisions(self.database)
        self.runs = Runs(self.database)
        self.passages = Passages(self.database)
        self.people = People(self.database)
        self.erasure = Erasure(self.database)

    @staticmethod
    def exists(folder: Path) -> bool:
        return os.path.exists(folder / FILE_NAME)

    def revision(self) -> StoreVersion:
        [row] = self.database.rows(
            "SELECT (SELECT ifnull(max(number), 0) FROM runs WHERE kind = 'ranking'), "
            "(SELECT ifnull(max(number), 0) FROM decisions), (SELECT count(*) FROM erased)"
        )
        return StoreVersion(*row)

    def current(self, report: Report) -> Report:
        """A ranking as it stands after the reviewers' decisions."""
        return with_decisions(report, self.decisions.latest(report.job.id))

    def current_results(self, job_id: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Single results as they stand after the decisions, beside the job's latest ranking."""
        latest = self.runs.rankings(job_id, limit=1)
        ranking = self.runs.report(latest[0].head.run_id, assessments=False) if latest else None
        return beside_ranking(candidates, ranking, self.decisions.latest(job_id))

    def publishing(self) -> AsyncFileLock:
        """Held to write reports and to erase, so that no report names a person after their erasure."""
        return AsyncFileLock(self.folder / "reports.lock", mode=0o600, run_in_executor=False, thread_local=False)

    def close(self) -> None:
        self.database.close()
