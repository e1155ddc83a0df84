"""All that rolefit keeps, in one SQLite file that several processes may use at once.

`Store` has an attribute for each group of tables, and each group is a module. database.py opens the file and applies
the numbered scripts in migrations/. rows.py gives each JSON column a checksum, and damage.py checks them all.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import AsyncFileLock

from rolefit.model import Candidate, Correction, Report
from rolefit.model.corrections import corrected, with_candidates
from rolefit.model.shortlist import arrange, beside_ranking, cut_score, with_review
from rolefit.model.verdicts import Verdicts, with_verdicts
from rolefit.store.backups import Backups
from rolefit.store.caches import StoredReadings, StoredReplies, StoredScreens, StoredVectors
from rolefit.store.damage import Damage
from rolefit.store.database import FILE_NAME, Database
from rolefit.store.decisions import Decisions
from rolefit.store.documents import Documents
from rolefit.store.edits import Edits
from rolefit.store.erasure import Erasure
from rolefit.store.evaluations import Evaluations
from rolefit.store.jobs import Jobs
from rolefit.store.passages import Passages
from rolefit.store.people import People
from rolefit.store.runs import Runs
from rolefit.store.verdicts import StoredVerdicts


class StoreVersion(NamedTuple):
    """Each number changes when any process adds one."""

    rankings: int
    decisions: int
    """Corrections count too."""
    erasures: int
    verdicts: int
    """Those of hosts, which can also be discarded."""


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.database = Database(folder)
        self.documents = Documents(self.database)
        self.edits = Edits(self.database)
        self.vectors = StoredVectors(self.database)
        self.readings = StoredReadings(self.database)
        self.screens = StoredScreens(self.database)
        self.replies = StoredReplies(self.database)
        self.jobs = Jobs(self.database)
        self.evaluations = Evaluations(self.database)
        self.verdicts = StoredVerdicts(self.database)
        self.decisions = Decisions(self.database)
        self.runs = Runs(self.database)
        self.passages = Passages(self.database)
        self.people = People(self.database)
        self.erasure = Erasure(self.database)
        self.backups = Backups(self.database)
        self.damage = Damage(self.database)

    @staticmethod
    def exists(folder: Path) -> bool:
        return os.path.exists(folder / FILE_NAME)

    def revision(self) -> StoreVersion:
        [row] = self.database.rows(
            "SELECT (SELECT ifnull(max(number), 0) FROM runs WHERE kind = 'ranking'), "
            "(SELECT ifnull(max(number), 0) FROM decisions), (SELECT count(*) FROM erased), "
            "(SELECT ifnull(sum(number), 0) FROM verdicts WHERE by_host)"
        )
        return StoreVersion(*row)

    def current(self, report: Report, until: int | None = None) -> Report:
        """A ranking with hosts' verdicts, and with the corrections and decisions up to `until` in their log."""
        candidates = self._reviewed(report.job.id, report.candidates, report, until)
        return arrange(with_candidates(report, candidates))

    def current_ranking(self, job_id: str, *, assessments: bool = True) -> Report | None:
        """The job's latest ranking as it stands."""
        ranking = self._stored_ranking(job_id, assessments=assessments)
        return ranking and self.current(ranking)

    def current_results(self, job_id: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        """Single results as they stand, beside the job's latest ranking."""
        stored = self._stored_ranking(job_id, assessments=False)
        return beside_ranking(self._reviewed(job_id, candidates, stored), stored and self.current(stored))

    def _stored_ranking(self, job_id: str, *, assessments: bool) -> Report | None:
        latest = self.runs.rankings(job_id, limit=1)
        return self.runs.report(latest[0].head.run_id, assessments=assessments) if latest else None

    def _reviewed(
        self, job_id: str, candidates: Sequence[Candidate], ranking: Report | None, until: int | None = None
    ) -> list[Candidate]:
        """Doubts are weighed against the cut of the `ranking` as it was stored, as the run itself weighed them."""
        reviews = self.decisions.latest(job_id, until)
        verdicts = self.verdicts.by_hosts(job_id, [each.document_id for each in candidates if each.evaluation_id])
        is_rejudged = verdicts or any(each.corrections for each in reviews.values())
        cut = cut_score(ranking) if ranking and is_rejudged else None
        return [
            with_review(
                self._judged(each, verdicts.get(each.document_id), review.corrections if review else [], cut), review
            )
            for each in candidates
            for review in [reviews.get(each.document_id)]
        ]

    def _judged(
        self,
        candidate: Candidate,
        verdicts: Mapping[str, Verdicts] | None,
        corrections: Sequence[Correction],
        cut: float | None,
    ) -> Candidate:
        """Start from the stored evaluation, since the candidate may lack its assessments or be corrected already."""
        evaluation = self.evaluations.get(candidate.evaluation_id or "") if verdicts or corrections else None
        if evaluation is None:
            return candidate
        judged = candidate.model_copy(update={"assessments": evaluation.assessments})
        if verdicts:
            judged = with_verdicts(judged, evaluation, verdicts, cut)
        if corrections and (resume := self.documents.resume(candidate.document_id)):
            judged = corrected(judged, evaluation.requirements, [each.quoting(resume) for each in corrections], cut)
        return judged

    def publishing(self) -> AsyncFileLock:
        """Held to write reports and to erase, so that no report names a person after their erasure."""
        return AsyncFileLock(self.folder / "reports.lock", mode=0o600, run_in_executor=False, thread_local=False)

    def close(self) -> None:
        self.database.close()
