"""The LLM's verdict on one requirement, and its summary of one candidate. Replies are cached, so a re-run repeats."""

from collections.abc import Sequence
from datetime import date
from typing import Protocol

from rolefit.hashing import digest
from rolefit.judges.llm import prompts
from rolefit.judges.llm.chat import Answer, Chat, ChatError, parse_answer
from rolefit.judges.llm.guards import checked_verdict, invented_facts
from rolefit.matching.model import BlindResume, Passage
from rolefit.model.job import Job
from rolefit.model.judgement import Assessment


class ReplyCache(Protocol):
    def get(self, document_id: str, key: str) -> str | None: ...

    def put(self, document_id: str, key: str, reply: str) -> None: ...


class LLMJudge:
    def __init__(self, chat: Chat, cache: ReplyCache, as_of: date) -> None:
        self.chat = chat
        self._cache = cache
        self._as_of = as_of

    async def assess(
        self, blind: BlindResume, requirement: str, passages: Sequence[Passage], built_in: Assessment, *, fresh: bool
    ) -> Assessment:
        """The built-in assessment with the model's verdict beside it, or with the reason why there is none."""
        prompt = prompts.judge_prompt(blind, requirement, passages, self._as_of)
        try:
            judgement = await self._ask(blind, prompts.JUDGE, prompt, prompts.Judgement, fresh)
            return built_in.model_copy(update={"llm": checked_verdict(blind, requirement, judgement)})
        except ChatError as error:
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


def as_the_model_judged(assessments: Sequence[Assessment]) -> list[Assessment]:
    """The assessments with the model's status and quotes in place of the built-in ones, where it gave any."""
    return [
        each.model_copy(update={"status": each.llm.status, "evidence": each.llm.evidence}) if each.llm else each
        for each in assessments
    ]
