"""The LLM's verdict on one requirement, and its summary of one candidate. Replies are cached, so a re-run repeats."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

from rolefit.hashing import digest
from rolefit.judges.llm import prompts
from rolefit.judges.llm.chat import Answer, Chat, ChatError, parse_answer
from rolefit.judges.llm.guards import GuardError, checked_judgement, invented_facts
from rolefit.judges.protocol import Case, Opinion
from rolefit.matching.confidence import MAX_ATTEMPTS
from rolefit.matching.model import BlindResume, Passage
from rolefit.model import Assessment, Job


class ReplyCache(Protocol):
    def get(self, document_id: str, key: str) -> str | None: ...

    def put(self, document_id: str, key: str, reply: str) -> None: ...


class LLMJudge:
    def __init__(self, chat: Chat, cache: ReplyCache, as_of: date) -> None:
        self.name, self.key = chat.model, chat.name
        self.chat = chat
        self._cache = cache
        self._as_of = as_of

    async def judge(self, case: Case, earlier: Sequence[Assessment]) -> Opinion:
        """Ask once for each requirement, and once more for a summary."""
        blind, job, steps = case.blind, case.job, len(case.job.requirements) + 1
        case.progress(0, steps)
        retrievals, assessments = await case.stages.decide_retrieval(blind, job.requirements, MAX_ATTEMPTS), []
        for asked, retrieval, found in zip(job.requirements, retrievals, earlier, strict=True):
            if asked.use != "ask":
                found = await self.assess(blind, asked.text, retrieval.passages, found, fresh=case.fresh)
            assessments.append(found)
            case.progress(len(assessments), steps)
        counted = [each.for_llm_score() for each in assessments]
        summary = await self.summarize(blind, job, counted, fresh=case.fresh)
        case.progress(steps, steps)
        return Opinion(assessments, await case.stages.score_comparison(blind, job, counted), summary)

    async def assess(
        self, blind: BlindResume, requirement: str, passages: Sequence[Passage], built_in: Assessment, *, fresh: bool
    ) -> Assessment:
        """The built-in assessment with the model's verdict beside it, or with the reason why there is none."""
        prompt = prompts.judge_prompt(blind, requirement, passages, self._as_of)
        try:
            reply = await self._ask(blind, prompts.JUDGE, prompt, prompts.Reply, fresh)
            return built_in.with_judgement(checked_judgement(blind, requirement, reply))
        except (ChatError, GuardError) as error:
            return built_in.model_copy(update={"llm_error": str(error)})

    async def summarize(
        self, blind: BlindResume, job: Job, assessments: Sequence[Assessment], *, fresh: bool
    ) -> str | None:
        """None if the model gave no summary, or one with a fact that is not in the findings."""
        prompt = prompts.summary_prompt(job, assessments)
        try:
            answer = await self._ask(blind, prompts.SUMMARISE, prompt, prompts.Summary, fresh)
        except ChatError:
            return None
        summary = " ".join(answer.summary.split())
        return summary if summary.endswith(".") and not invented_facts(summary, prompt) else None

    async def _ask(self, blind: BlindResume, system: str, prompt: str, shape: type[Answer], fresh: bool) -> Answer:
        document_id, key = blind.resume.sha256, digest(self.chat.name, system, prompt)
        reply = None if fresh else self._cache.get(document_id, key)
        if reply is None:
            # A bad reply is kept too, or a re-run could change the ranking. A failed call is tried again next time.
            reply = await self.chat.ask(system, prompt, shape)
            self._cache.put(document_id, key, reply)
        return parse_answer(reply, shape)
