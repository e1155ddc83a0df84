"""Where a job stands: its latest ranking, what has changed around it, and who waits for a reviewer."""

import functools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from rolefit.model import Candidate, PastRun, PoolFile, Report
from rolefit.model.other_jobs import with_other_jobs
from rolefit.model.shortlist import cut_score
from rolefit.service.review import noting_an_edit
from rolefit.store import Store


class Movement(NamedTuple):
    """How the latest ranking changed the shortlist, as far as that still holds."""

    entered: list[Candidate]
    left: list[Candidate]
    criteria_changed: bool


class Drift(NamedTuple):
    """How many files differ between a folder and its ranking."""

    arrived: int
    gone: int


class Standing(NamedTuple):
    report: Report
    """With the decisions as they stand now."""
    job_text_hash: str
    movement: Movement | None
    newcomers: set[str]
    """The documents that came last, if any came after the job's first ranking."""

    @property
    def queue(self) -> list[Candidate]:
        """Those with a doubt and with no decision, or a stale one. Whoever is nearest the cut comes first."""
        waiting = [each for each in self.report.candidates if each.doubts and not is_reviewed(each)]
        line = cut_score(self.report)
        return waiting if line is None else sorted(waiting, key=lambda each: abs((each.score or 0) - line))

    def drift(self, files: Sequence[PoolFile]) -> Drift:
        report = self.report
        entries: list[tuple[str | None, str]] = [(c.document_id, c.path) for c in report.candidates]
        entries += [(s.document_id, s.path) for s in report.set_aside if s.path]
        now = {(file.document.id if file.document else None, file.path) for file in files}
        return Drift(len(now - {*entries}), len({path for _, path in entries} - {file.path for file in files}))


def is_reviewed(candidate: Candidate) -> bool:
    return candidate.review is not None and not candidate.review.stale


class Standings:
    """Loading a big run is slow, so the last few are kept, but only until the next run or erasure in any process."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._load = functools.lru_cache(maxsize=4)(store.runs.report)
        self._load_assessed = functools.cache(functools.partial(store.runs.report, assessments=False, screened=False))
        self._loaded_at = store.revision()._replace(decisions=0, verdicts=0)

    def of(self, job_id: str, open_jobs: Collection[str] = ()) -> Standing | None:
        self.drop_outdated()
        runs = self._store.runs.rankings(job_id)
        if not runs or (stored := self._load(runs[0].head.run_id)) is None:
            return None
        report = self.with_other_jobs(noting_an_edit(self._store, self._store.current(stored)), open_jobs)
        earlier = self._load(runs[1].head.run_id, assessments=False) if runs[1:] else None
        movement = None
        if earlier:  # both as they stood when the later was made, so that no decision since is taken for its effect
            before, after = (self._store.current(each, runs[0].last_decision) for each in (earlier, stored))
            movement = _movement(before, after, report)
        return Standing(report, runs[0].job_text_hash, movement, _newcomers(report, earlier, runs[1:]))

    def with_other_jobs(self, report: Report, open_jobs: Collection[str]) -> Report:
        """`open_jobs` are the locations of the jobs that may suit someone who is not shortlisted for this one."""
        return with_other_jobs(report, self._other_rankings(report.job.id, open_jobs))

    def _other_rankings(self, job_id: str, locations: Collection[str]) -> Iterator[Report]:
        """The latest ranking of each other job, unless the job has been edited since."""
        for run in self._store.runs.latest_rankings(locations):
            other = run.head.job.id
            is_current = other != job_id and run.job_text_hash == self._store.jobs.text_hash(other)
            if is_current and (stored := self._load_assessed(run.head.run_id)):
                yield self._store.current(stored)

    def drop_outdated(self) -> None:
        if (revision := self._store.revision()._replace(decisions=0, verdicts=0)) != self._loaded_at:
            self._load.cache_clear()
            self._load_assessed.cache_clear()
            self._loaded_at = revision


def _movement(before: Report, after: Report, now: Report) -> Movement:
    def only_in(ones: list[Candidate], other: Report) -> list[Candidate]:
        # An edited file keeps its path, and a renamed one its document.
        theirs = {key for each in other.candidates if each.shortlisted for key in (each.document_id, each.path)}
        return [each for each in ones if each.shortlisted and theirs.isdisjoint((each.document_id, each.path))]

    entered = {each.document_id for each in only_in(after.candidates, before)}
    return Movement(
        [each for each in now.candidates if each.shortlisted and each.document_id in entered],
        only_in(only_in(before.candidates, after), now),
        before.job.requirements != after.job.requirements,
    )


def _newcomers(report: Report, before: Report | None, earlier: Sequence[PastRun]) -> set[str]:
    """The documents that arrived last. They stay new through later rankings, until others arrive."""
    if before is None:
        return set()
    if added := {each.document_id for each in report.candidates} - {each.document_id for each in before.candidates}:
        return added
    newest = max((each.first_seen or "" for each in report.candidates), default="")
    since = next((run.head.created for run in earlier if run.head.created < newest), newest)
    return {each.document_id for each in report.candidates if (each.first_seen or "") > since}
