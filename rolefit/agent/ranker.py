"""A pool ranked against one job."""

import itertools
from collections.abc import Mapping, Sequence

from rolefit.agent.accounting import Applicant, account
from rolefit.agent.candidates import candidate
from rolefit.agent.evaluator import Evaluator
from rolefit.agent.events import EventLog
from rolefit.agent.observer import Observer
from rolefit.agent.workers import Workers
from rolefit.agent.workspace import Models, Workspace
from rolefit.hashing import digest
from rolefit.judges.protocol import ModelJudge
from rolefit.matching import SCORING_VERSION
from rolefit.matching.near_copies import near_copies
from rolefit.matching.stages import Stages
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import DocumentSummary, Evaluation, OpenJob, PoolFile, Report, ReportSettings, SetAside
from rolefit.model.doubts import with_doubts
from rolefit.model.knockout import lacked_knockouts
from rolefit.model.notices import criteria_notices, near_copy_notices
from rolefit.model.ordering import by_rank, is_fully_judged
from rolefit.model.shortlist import cut_score, last_rank_of_top
from rolefit.store.database import now

_BIG_BATCH = 60
"""Fewer candidates than this are judged in the time that worker processes take to start."""
_AT_ONCE = 12
"""For each worker: two messages' worth, so that it works on one while the agent takes in the other."""


class Ranker:
    def __init__(
        self,
        workspace: Workspace,
        models: Models,
        llm: ModelJudge | None,
        opened: OpenJob,
        events: EventLog,
        observer: Observer,
        top: int,
    ) -> None:
        self._workspace, self._models, self._llm = workspace, models, llm
        self._opened, self._events, self._observer, self._top = opened, events, observer, top
        self._evaluations: dict[str, Evaluation] = {}

    async def run(
        self,
        folder: str,
        pool: Sequence[PoolFile],
        screened: Mapping[str, int] | None,
        workers: Workers,
        *,
        fresh: bool = False,
    ) -> Report:
        """`screened` has each document's place by the screen, if the pool is past the depth.

        The report is in the order of the built-in score. `Store.current` gives the order that models' verdicts make.
        """
        evaluator = Evaluator(self._workspace.store, self._models, self._opened, self._events, fresh=fresh)
        decided = self._workspace.store.decisions.latest(self._opened.id)
        applicants, aside = account(pool, decided)
        depth = len(applicants)
        if screened is not None:
            depth = self._depth() or depth
            applicants.sort(key=lambda each: screened[each.document.id])
        chosen = applicants[:depth] + [each for each in applicants[depth:] if each.document.id in decided]
        await self._assess(evaluator, chosen, workers)
        applicants.sort(key=self._by_score)
        of_llm = await self._consult(evaluator, self._llm, self._report(folder, applicants, aside)) if self._llm else []
        report = self._report(folder, applicants, aside)
        if (line := cut_score(report)) is not None:
            report.candidates = [
                with_doubts(each, evaluation.requirements, evaluation.scorecard, line)
                if (evaluation := self._evaluations.get(each.document_id))
                else each
                for each in report.candidates
            ]
        return report.model_copy(update={"notices": self._notices(report) + of_llm})

    def _depth(self) -> int | None:
        """How many are assessed in full: the depth, or more where the shortlist or the LLM needs them. None is all."""
        settings = self._workspace.settings
        for_llm = settings.llm_depth if self._llm else None
        return None if settings.depth is None or for_llm == "all" else max(settings.depth, self._top, for_llm or 0)

    async def _assess(self, evaluator: Evaluator, chosen: list[Applicant], workers: Workers) -> None:
        self._evaluations = {each.document.id: stored for each in chosen if (stored := evaluator.stored(each.document))}
        new = [each.document for each in chosen if each.document.id not in self._evaluations]
        remote = self._workspace.settings.stages == "servers"

        async def assess(document: DocumentSummary, stages: Stages) -> Evaluation | None:
            return await evaluator.evaluate(document, self._models.stages if remote else stages)

        step = f"Assessing for {self._opened.job.title or self._opened.path}"
        done = itertools.count(len(self._evaluations))
        self._observer.progress(step, next(done), len(chosen))
        async with workers.map(assess, new, big=len(new) >= _BIG_BATCH and not remote, each=_AT_ONCE) as evaluations:
            async for evaluation in evaluations:
                if evaluation:
                    self._evaluations[evaluation.document_id] = evaluation
                self._observer.progress(step, next(done), len(chosen))

    def _by_score(self, applicant: Applicant) -> tuple[bool, float, str]:
        """Order the assessed by score, then the screened as they stand, then those who lack a knock-out by score.

        A tie goes by the hash of the text, which favours no name.
        """
        evaluation = self._evaluations.get(applicant.document.id)
        if evaluation is None:
            return False, 1, ""
        return _lacks_knockout(evaluation), -evaluation.scorecard.score, applicant.document.text_hash

    async def _consult(self, evaluator: Evaluator, llm: ModelJudge, report: Report) -> list[str]:
        """Have the LLM judge down to its depth, but for those whom a host's model has judged. Returns its notices."""
        depth, now = self._workspace.settings.llm_depth, self._workspace.store.current(report).candidates
        assessed = [c for c in report.candidates if c.evaluation_id]
        if depth is None:
            top, listed = last_rank_of_top(report), {c.document_id for c in now if c.shortlisted}
            assessed = [c for c in assessed if by_rank(c) <= top or c.document_id in listed]
        elif depth != "all":
            assessed = assessed[:depth]
        judged = {c.document_id for c in now if is_fully_judged(c)}
        firsts = [self._evaluations[c.document_id] for c in assessed if c.document_id not in judged]
        seconds, notices = await evaluator.second_opinions(llm, firsts, self._observer)
        self._evaluations |= {each.document_id: each for each in seconds}
        return notices

    def _report(self, folder: str, applicants: list[Applicant], aside: list[SetAside]) -> Report:
        settings, vectors = self._workspace.settings, self._models.vectors
        llm = self._llm.name if self._llm else None
        return Report(
            run_id=f"{self._events.run_id}-{digest(self._opened.location)[:8]}",
            created=now(),
            resumes=folder,
            settings=ReportSettings(
                as_of=f"{settings.as_of:%Y-%m}",
                embeddings=vectors.name if vectors else None,
                llm=llm,
                depth=self._depth() or "all",
                top=self._top,
                scoring_version=SCORING_VERSION,
            ),
            job=self._opened.for_report,
            candidates=[
                candidate(a, self._evaluations.get(a.document.id), rank, settings.as_of, llm)
                for rank, a in enumerate(applicants, 1)
            ],
            set_aside=aside,
        )

    def _notices(self, report: Report) -> list[str]:
        requirements = report.job.requirements
        return [
            *filter(None, [self._models.fallback]),
            *self._opened.job.warnings,
            *criteria_notices(requirements, report.candidates, self._top),
            *near_copy_notices(near_copies(requirements, load_vocabulary(self._workspace.settings.vocabulary))),
        ]


def _lacks_knockout(evaluation: Evaluation) -> bool:
    return bool(lacked_knockouts(evaluation.requirements, evaluation.assessments))
