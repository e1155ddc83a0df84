"""The four stages over MCP, one server each."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from typing import TypeVar

from pydantic import BaseModel

from rolefit.errors import RolefitError
from rolefit.matching.model import BlindResume, Retrieval
from rolefit.mcp.client import MCPClient, OnProgress
from rolefit.mcp.errors import MCPConnectionError
from rolefit.mcp.launch import serve_command
from rolefit.model import Assessment, Job, Requirement, Scorecard
from rolefit.settings import Settings

Shape = TypeVar("Shape", bound=BaseModel)

STAGE_TOOLS = {
    "jd-parser": "parse_jd",
    "rag-router": "decide_retrieval",
    "resume-comparator": "compare_resume_jd",
    "scorer": "score_comparison",
    "ragas-eval": "run_ragas_eval",
}
_PIPELINE = ("jd-parser", "rag-router", "resume-comparator", "scorer")
_CALL_SECONDS = 600


class ParseJob(BaseModel):
    text: str


class DecideRetrieval(BaseModel):
    blind: BlindResume
    requirements: list[Requirement]
    attempt: int


class Retrievals(BaseModel):
    retrievals: list[Retrieval]


class CompareResume(BaseModel):
    blind: BlindResume
    requirements: list[Requirement]
    retrievals: list[Retrieval]


class Assessments(BaseModel):
    assessments: list[Assessment]


class ScoreComparison(BaseModel):
    blind: BlindResume
    job: Job
    assessments: list[Assessment]


def stage_client(name: str, settings: Settings) -> MCPClient:
    """A client that starts one stage server with these settings."""
    flags = {
        "data-dir": os.path.abspath(settings.data_dir),
        "embeddings": settings.embeddings,
        "llm": settings.llm,
        "llm-url": settings.llm_url,
        "llm-timeout": settings.llm_timeout,
        "llm-context": settings.llm_context,
        "as-of": settings.as_of,
        "vocabulary": settings.vocabulary,
    }
    words = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    return MCPClient.stdio(serve_command("stage", name, *words), timeout=_CALL_SECONDS)


async def call_stage(
    client: MCPClient, name: str, request: BaseModel, shape: type[Shape], on_progress: OnProgress | None = None
) -> Shape:
    arguments = request.model_dump(mode="json")
    try:
        return shape.model_validate(await client.call_tool(STAGE_TOOLS[name], arguments, on_progress=on_progress))
    except MCPConnectionError as error:
        raise RolefitError(
            f"The {name} stage server stopped answering. The work done so far is kept: "
            f"run again, or use --stages local. ({error})"
        ) from error


class RemoteStages:
    def __init__(self, clients: dict[str, MCPClient]) -> None:
        self._clients = clients

    async def parse_jd(self, text: str) -> Job:
        return await self._call("jd-parser", ParseJob(text=text), Job)

    async def decide_retrieval(
        self, blind: BlindResume, requirements: list[Requirement], attempt: int
    ) -> list[Retrieval]:
        request = DecideRetrieval(blind=blind, requirements=requirements, attempt=attempt)
        return (await self._call("rag-router", request, Retrievals)).retrievals

    async def compare_resume_jd(
        self, blind: BlindResume, requirements: list[Requirement], retrievals: list[Retrieval]
    ) -> list[Assessment]:
        request = CompareResume(blind=blind, requirements=requirements, retrievals=retrievals)
        return (await self._call("resume-comparator", request, Assessments)).assessments

    async def score_comparison(self, blind: BlindResume, job: Job, assessments: list[Assessment]) -> Scorecard:
        return await self._call("scorer", ScoreComparison(blind=blind, job=job, assessments=assessments), Scorecard)

    async def _call(self, name: str, request: BaseModel, shape: type[Shape]) -> Shape:
        return await call_stage(self._clients[name], name, request, shape)


@contextlib.asynccontextmanager
async def stage_servers(settings: Settings) -> AsyncIterator[RemoteStages]:
    """Start the pipeline's servers side by side, and stop them afterwards."""
    async with contextlib.AsyncExitStack() as stack:
        starts = (stack.enter_async_context(stage_client(name, settings)) for name in _PIPELINE)
        clients = {}
        for name, started in zip(_PIPELINE, await asyncio.gather(*starts, return_exceptions=True), strict=True):
            if isinstance(started, BaseException):
                raise RolefitError(f"The {name} stage server did not start: {started}") from started
            clients[name] = started
        yield RemoteStages(clients)
