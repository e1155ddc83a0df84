"""One document against one job: from the store if nothing has changed, else by the judges."""

import dataclasses
import functools
from collections.abc import Callable

from rolefit.agent.events import EventLog
from rolefit.agent.workspace import Models
from rolefit.hashing import digest
from rolefit.judges.built_in import BuiltInJudge
from rolefit.judges.protocol import Case, Judge
from rolefit.matching.manipulation import inspect
from rolefit.matching.stages import Stages
from rolefit.model import DocumentSummary, Evaluation, OpenJob
from rolefit.model.evaluation import contradictions
from rolefit.model.summary import summarize
from rolefit.store import Store


class Evaluator:
    """Its methods give None for a document that has been erased meanwhile."""

    def __init__(self, store: Store, models: Models, opened: OpenJob, events: EventLog, *, fresh: bool = False) -> None:
        self._store, self._models, self._opened, self._events, self._fresh = store, models, opened, events, fresh
        self._question = digest(opened.id, opened.job.model_dump(exclude={"warnings"}), models.fingerprint)

    def stored(self, document: DocumentSummary) -> Evaluation | None:
        return None if self._fresh else self._store.evaluations.get(self._id(document))

    async def evaluate(self, document: DocumentSummary, stages: Stages) -> Evaluation | None:
        """Have the built-in judge assess a document on those requirements that it has not been judged on before."""
        if stored := self.stored(document):
            return stored
        if (case := self._case(document.id, stages)) is None:
            return None
        opened, job = self._opened, self._opened.job
        seen = case.blind.ignored, job.title, job.text, job.advertised
        basis = digest(self._models.fingerprint, document.text_hash, document.parser_version, *seen)
        known = {} if self._fresh else self._store.evaluations.reusable(document.id, opened.id, basis)
        earlier = [
            known[r.text].model_copy(update={"requirement": r.id})
            for r in job.requirements
            if r.use != "ask" and r.text in known
        ]
        assessments, scorecard, _ = await BuiltInJudge().judge(case, earlier)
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

    async def second_opinion(
        self, judge: Judge, first: Evaluation, progress: Callable[[int, int], None]
    ) -> Evaluation | None:
        """Put a model's judgements beside the built-in ones, with the score that they would give."""
        if (case := self._case(first.document_id, self._models.stages)) is None:
            return None
        with self._events.timed("llm", job=first.job_id, document=first.document_id):
            opinion = await judge.judge(dataclasses.replace(case, progress=progress), first.assessments)
        second = first.model_copy(update={"assessments": opinion.assessments})
        if any(each.llm for each in opinion.assessments):
            second.llm_score = opinion.scorecard.score
        if opinion.summary:
            second.summary, second.summary_by_llm = opinion.summary, True
        if disputes := contradictions(case.job.requirements, opinion.assessments):
            case.log("escalated", contradictions=len(disputes))
        second.id = digest(judge.key, second.model_dump())
        self._store.evaluations.put(second, None)
        return second

    def _id(self, document: DocumentSummary) -> str:
        return digest(self._question, document.id, document.text_hash, document.parser_version)

    def _case(self, document_id: str, stages: Stages) -> Case | None:
        resume, job = self._store.documents.resume(document_id), self._opened.job
        log = functools.partial(self._events.write, job=self._opened.id, document=document_id)
        return Case(inspect(resume, job), job, stages, self._fresh, log) if resume else None
