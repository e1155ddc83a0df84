"""The four stages as the graph calls them, and their implementation in this process."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Protocol, TypeVar

from rolefit.matching.job import parse_jd
from rolefit.matching.matcher import Matcher
from rolefit.matching.model import Assessment, Job, Requirement, Retrieval, Scorecard, Subject
from rolefit.resume.model import Resume

Result = TypeVar("Result")

AT_ONCE = 2
"""Resumes in hand: one is judged in Python while the next is embedded, which needs no interpreter lock."""


class Stages(Protocol):
    async def parse_jd(self, text: str) -> Job: ...

    async def decide_retrieval(
        self, subject: Subject, requirements: list[Requirement], attempt: int
    ) -> list[Retrieval]: ...

    async def compare_resume_jd(
        self, subject: Subject, requirements: list[Requirement], retrievals: list[Retrieval]
    ) -> list[Assessment]: ...

    async def score_comparison(self, subject: Subject, job: Job, assessments: list[Assessment]) -> Scorecard: ...


class LocalStages:
    """Runs the matcher on threads of its own, so that the event loop stays free."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher = matcher
        self._threads = ThreadPoolExecutor(AT_ONCE, "stages")

    async def parse_jd(self, text: str) -> Job:
        return await self._run(parse_jd, text)

    async def decide_retrieval(
        self, subject: Subject, requirements: list[Requirement], attempt: int
    ) -> list[Retrieval]:
        return await self._run(self._matcher.decide_retrieval, subject, requirements, attempt)

    async def compare_resume_jd(
        self, subject: Subject, requirements: list[Requirement], retrievals: list[Retrieval]
    ) -> list[Assessment]:
        return await self._run(self._matcher.compare_resume_jd, subject, requirements, retrievals)

    async def score_comparison(self, subject: Subject, job: Job, assessments: list[Assessment]) -> Scorecard:
        return await self._run(self._matcher.score_comparison, subject, job, assessments)

    async def screen(self, job: Job, resumes: list[Resume]) -> list[float]:
        return await self._run(self._matcher.screen, job, resumes)

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)

    async def _run(self, stage: Callable[..., Result], *arguments: object) -> Result:
        return await asyncio.get_running_loop().run_in_executor(self._threads, stage, *arguments)
