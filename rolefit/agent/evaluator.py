"""One document against one job: from the store if nothing has changed, else by the judges."""

import asyncio
import dataclasses
import functools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rolefit.agent.events import EventLog
from rolefit.agent.observer import Observer
from rolefit.agent.workspace import Models
from rolefit.hashing import digest
from rolefit.judges.built_in import BuiltInJudge
from rolefit.judges.protocol import Case, ModelJudge, Opinion
from rolefit.matching.manipulation import inspect
from rolefit.matching.model import BlindResume
from rolefit.matching.stages import Stages
from rolefit.model import Assessment, DocumentSummary, Evaluation, Job, OpenJob
from rolefit.model.evaluation import contradictions
from rolefit.model.summary import summarize
from rolefit.store import Store

_CAUSES_NAMED = 4


class SecondOpinions(NamedTuple):
    evaluations: list[Evaluation]
    notices: list[str]
    """What whoever reads them should know: of the model, and of the verdicts that it did not give."""


class Evaluator:
    """Its methods give None for a document that has been erased meanwhile."""

    def __init__(self, store: Store, models: Models, opened: OpenJob, events: EventLog, *, fresh: bool = False) -> None:
        self._store, self._models, self._opened, self._events, self._fresh = store, models, opened, events, fresh
        self._question = digest(opened.id, opened.job.model_dump(exclude={"warnings"}), models.fingerprint)
        self._advert = digest(opened.job.title, opened.job.text, opened.job.advertised, models.fingerprint)

    def stored(self, document: DocumentSummary) -> Evaluation | None:
        return None if self._fresh else self._store.evaluations.get(self._id(document))

    async def evaluate(self, document: DocumentSummary, stages: Stages) -> Evaluation | None:
        """Have the built-in judge assess a document on those requirements that it has not been judged on before."""
        if stored := self.stored(document):
            return stored
        opened, job = self._opened, self._opened.job
        basis = digest(self._advert, document.text_hash, document.parser_version)
        last = None if self._fresh else self._store.evaluations.latest(document.id, opened.id, basis)
        clean = last is not None and last.flags == last.scorecard.flags
        if (case := self._case(document.id, stages, clean=clean)) is None:
            return None
        assessments, scorecard, _ = await BuiltInJudge().judge(case, _still_valid(last, job) if last else [])
        evaluation = Evaluation(
            id=self._id(document),
            document_id=document.id,
            job_id=opened.id,
            job_text_hash=opened.text_hash,
            requirements=job.requirements,
            assessments=assessments,
            scorecard=scorecard,
            flags=case.blind.flags + scorecard.flags,
            summary=summarize(job.requirements, assessments, scorecard),
        )
        self._store.evaluations.put(evaluation, basis)
        return evaluation

    async def second_opinions(
        self, judge: ModelJudge, firsts: Sequence[Evaluation], observer: Observer
    ) -> SecondOpinions:
        """Put a model's judgements beside the built-in ones, with the score that they would give.

        The observer is told beforehand what it will take. A document that has been erased meanwhile is left out.
        """
        stages, step = self._models.stages, f"Asking {judge.name}"
        pairs = [(case, first) for first in firsts if (case := self._case(first.document_id, stages))]
        cases, done = [case for case, _ in pairs], dict.fromkeys((first.id for _, first in pairs), 0)
        steps = len(self._opened.for_report.scored) + 1  # the last is the summary
        if estimate := judge.estimate(cases):
            observer.notice(estimate)

        def progress(first: Evaluation, judged: int) -> None:
            done[first.id] = judged
            observer.progress(step, sum(done.values()), len(done) * steps)

        async def consult(case: Case, first: Evaluation) -> Evaluation:
            case = dataclasses.replace(case, progress=functools.partial(progress, first))
            second = self._with_opinion(judge, first, await judge.judge(case, first.assessments))
            if disputes := contradictions(second.requirements, second.assessments):
                case.log("escalated", contradictions=len(disputes))
            progress(first, steps)
            return second

        tasks = [asyncio.create_task(consult(*pair)) for pair in pairs]
        try:
            with self._events.timed("llm", job=self._opened.id, documents=len(tasks)):
                seconds = await asyncio.gather(*tasks)
        finally:  # not a TaskGroup, which would wrap a RolefitError in a group
            for task in tasks:
                task.cancel()
        return SecondOpinions(seconds, [*judge.notices(cases), *_fallbacks(seconds)] if seconds else [])

    def _with_opinion(self, judge: ModelJudge, first: Evaluation, opinion: Opinion) -> Evaluation:
        second = first.model_copy(update={"assessments": opinion.assessments})
        if any(each.llm for each in opinion.assessments):
            second.llm_score = opinion.scorecard.score
        if opinion.summary:
            second.summary, second.summary_by_llm = opinion.summary, True
        second.id = digest(judge.key, second.model_dump())
        self._store.evaluations.put(second, None)
        return second

    def _id(self, document: DocumentSummary) -> str:
        return digest(self._question, document.id, document.text_hash, document.parser_version)

    def _case(self, document_id: str, stages: Stages, *, clean: bool = False) -> Case | None:
        """`clean` says that the resume has been inspected against this advert before, and that nothing was found."""
        resume, job = self._store.documents.resume(document_id), self._opened.job
        if resume is None:
            return None
        if clean:
            blind = BlindResume(resume=resume, job_title=job.title, advert=job.text, advertised=job.advertised)
        else:
            blind = inspect(resume, job)
        log = functools.partial(self._events.write, job=self._opened.id, document=document_id)
        return Case(blind, job, stages, self._fresh, log, job_id=self._opened.id)


def _still_valid(last: Evaluation, job: Job) -> list[Assessment]:
    """The assessments of the requirements that the job still has, under their present ids."""
    known = {r.text: found for r, found in zip(last.requirements, last.assessments, strict=True) if r.use != "ask"}
    return [
        found if found.requirement == r.id else found.model_copy(update={"requirement": r.id})
        for r in job.requirements
        if r.use != "ask" and (found := known.get(r.text))
    ]


def _fallbacks(evaluations: Sequence[Evaluation]) -> list[str]:
    assessments = [each for evaluation in evaluations for each in evaluation.assessments]
    causes = Counter(each.llm_error for each in assessments if each.llm_error)
    if not causes:
        return []
    asked = causes.total() + sum(bool(each.llm) for each in assessments)
    why = "; ".join(f"{cause} ({count})" for cause, count in causes.most_common(_CAUSES_NAMED))
    return [
        f"{causes.total()} of the LLM's {asked} verdicts fell back to the built-in judge: {why}"
        f"{'; and others' * (len(causes) > _CAUSES_NAMED)}. Whoever has such a verdict keeps their built-in place."
    ]
