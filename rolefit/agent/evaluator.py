"""One document against one job: from the store if nothing has changed, else by the judges."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from rolefit.agent.events import EventLog
from rolefit.agent.workspace import Models, Workspace
from rolefit.hashing import digest
from rolefit.judges.built_in import Case, judge
from rolefit.matching.confidence import MAX_ATTEMPTS
from rolefit.matching.manipulation import inspect
from rolefit.matching.model import BlindResume
from rolefit.matching.stages import Stages
from rolefit.model.document import DocumentSummary
from rolefit.model.evaluation import Evaluation
from rolefit.model.job import OpenJob
from rolefit.model.summary import summarize

if TYPE_CHECKING:
    from rolefit.judges.llm.judge import LLMJudge


class Evaluator:
    """Its methods give None for a document that has been erased meanwhile."""

    def __init__(
        self, workspace: Workspace, models: Models, opened: OpenJob, events: EventLog, *, fresh: bool = False
    ) -> None:
        self._store = workspace.store
        self._models = models
        self._opened = opened
        self._events = events
        self._fresh = fresh
        self._question = digest(opened.id, opened.job.model_dump(exclude={"warnings"}), models.fingerprint)

    def stored(self, card: DocumentSummary) -> Evaluation | None:
        return None if self._fresh else self._store.evaluations.get(self._id(card))

    async def built_in(self, card: DocumentSummary, stages: Stages | None = None) -> Evaluation | None:
        if stored := self.stored(card):
            return stored
        if (blind := self._blind(card.id)) is None:
            return None
        opened, job = self._opened, self._opened.job
        basis = digest(self._models.fingerprint, card.text_hash, card.parser_version, blind.ignored)
        known = {} if self._fresh else self._store.evaluations.reusable(card.id, opened.id, basis)
        case = Case(blind, job, opened.id, stages or self._models.stages, self._events)
        assessments, scorecard = await judge(case, known)
        evaluation = Evaluation(
            id=self._id(card),
            document_id=card.id,
            job_id=opened.id,
            job_text_hash=opened.text_hash,
            requirements=job.requirements,
            assessments=assessments,
            scorecard=scorecard,
            flags=blind.flags,
            summary=summarize(job, assessments, scorecard),
        )
        self._store.evaluations.put(evaluation, basis)
        return evaluation

    async def second_opinion(
        self, llm: "LLMJudge", first: Evaluation, answered: Callable[[], None]
    ) -> Evaluation | None:
        """The evaluation with the LLM's verdicts beside the built-in ones. `answered` is called after each reply."""
        from rolefit.judges.llm.guards import contradictions
        from rolefit.judges.llm.judge import as_the_model_judged

        if (blind := self._blind(first.document_id)) is None:
            return None
        job, stages, assessments = self._opened.job, self._models.stages, []
        retrievals = await stages.decide_retrieval(blind, job.requirements, MAX_ATTEMPTS)
        with self._events.timed("llm", job=first.job_id, document=first.document_id):
            for asked, retrieval, found in zip(job.requirements, retrievals, first.assessments, strict=True):
                assessments.append(await llm.assess(blind, asked.text, retrieval.passages, found, fresh=self._fresh))
                answered()
            judged = as_the_model_judged(assessments)
            summary = await llm.summarize(blind, job, judged, fresh=self._fresh)
            answered()
        second = first.model_copy(update={"assessments": assessments})
        if any(each.llm for each in assessments):
            second.llm_score = (await stages.score_comparison(blind, job, judged)).score
        if summary:
            second.summary, second.summary_by_llm = summary, True
        if disputes := contradictions(job, assessments):
            second.scorecard = first.scorecard.model_copy(update={"doubts": first.scorecard.doubts + disputes})
            self._events.write("escalated", job=first.job_id, document=first.document_id, contradictions=len(disputes))
        second.id = digest(llm.chat.name, second.model_dump())
        self._store.evaluations.put(second, None)
        return second

    def _id(self, card: DocumentSummary) -> str:
        return digest(self._question, card.id, card.text_hash, card.parser_version)

    def _blind(self, document_id: str) -> BlindResume | None:
        resume = self._store.documents.resumes([document_id]).get(document_id)
        return inspect(resume, self._opened.job) if resume else None
