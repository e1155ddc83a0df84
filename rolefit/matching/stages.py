"""The four stages as the graph calls them, and their implementation in this process."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

from rolefit.advert.reader import parse_jd
from rolefit.matching.matcher import Matcher
from rolefit.matching.model import BlindResume, Retrieval
from rolefit.model import Assessment, Job, Requirement, Scorecard

Result = TypeVar("Result")


class Stages(Protocol):
    async def parse_jd(self, text: str) -> Job: ...

    async def decide_retrieval(
        self, blind: BlindResume, requirements: list[Requirement], attempt: int
    ) -> list[Retrieval]: ...

    async def compare_resume_jd(
        self, blind: BlindResume, requirements: list[Requirement], retrievals: list[Retrieval]
    ) -> list[Assessment]: ...

    async def score_comparison(self, blind: BlindResume, job: Job, assessments: list[Assessment]) -> Scorecard: ...


class MatcherStages(ABC):
    """The stages as calls of a `Matcher`, wherever that runs."""

    @abstractmethod
    async def call(self, stage: Callable[..., Result], *arguments: object) -> Result: ...

    async def parse_jd(self, text: str) -> Job:
        return await asyncio.to_thread(parse_jd, text)

    async def decide_retrieval(
        self, blind: BlindResume, requirements: list[Requirement], attempt: int
    ) -> list[Retrieval]:
        return await self.call(Matcher.decide_retrieval, blind, requirements, attempt)

    async def compare_resume_jd(
        self, blind: BlindResume, requirements: list[Requirement], retrievals: list[Retrieval]
    ) -> list[Assessment]:
        return await self.call(Matcher.compare_resume_jd, blind, requirements, retrievals)

    async def score_comparison(self, blind: BlindResume, job: Job, assessments: list[Assessment]) -> Scorecard:
        return await self.call(Matcher.score_comparison, blind, job, assessments)


class LocalStages(MatcherStages):
    """Runs the matcher on one thread of its own, so that the event loop stays free and its caches need no locks."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._thread = ThreadPoolExecutor(1, "stages")

    async def call(self, stage: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._thread, stage, self._matcher, *arguments)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
