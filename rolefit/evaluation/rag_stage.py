"""The ragas-eval stage as the agent reaches it: in this process, or on its own MCP server."""

import asyncio
import contextlib
import dataclasses
from collections.abc import AsyncIterator, Callable, Sequence

from pydantic import BaseModel

from rolefit.agent.remote_stages import call_stage, stage_client
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.evaluation.rag import Figure, Metric, Sample, Scorer, Scores
from rolefit.mcp.client import MCPClient
from rolefit.mcp.errors import MCPToolError

STAGE = "ragas-eval"
_NO_LLM = (
    "RAG evaluation needs an LLM. Start Ollama with a chat model (`ollama pull llama3.1:8b`), "
    "or name one with --llm and --llm-url."
)


class RunRagasEval(BaseModel, extra="forbid"):
    samples: list[Sample]


class Evaluated(BaseModel):
    scores: list[Scores]
    metrics: dict[Metric, Figure]


class RemoteScorer:
    def __init__(self, client: MCPClient) -> None:
        self._client = client

    async def score(self, samples: Sequence[Sample], progress: Callable[[int, int], None]) -> list[Scores]:
        def relay(done: float, total: float | None) -> None:
            progress(int(done), int(total or 0))

        try:
            reply = await call_stage(self._client, STAGE, RunRagasEval(samples=list(samples)), Evaluated, relay)
        except MCPToolError as error:
            raise RolefitError(error.message) from error
        return reply.scores


@contextlib.asynccontextmanager
async def scorer_for(workspace: Workspace) -> AsyncIterator[Scorer]:
    """Open a scorer with the run's own models. It fails at once if ragas or an LLM is missing."""
    from rolefit.evaluation.rag_metrics import RagasScorer, load_ragas

    settings = workspace.settings
    if settings.stages == "local":
        await asyncio.to_thread(load_ragas)
    if (chat := await workspace.chat()) is None:
        raise RolefitError(_NO_LLM)
    if settings.stages == "local":
        vectors = (await workspace.models()).vectors
        yield RagasScorer(chat, vectors.embedder if vectors else None)
        return
    async with stage_client(STAGE, dataclasses.replace(settings, llm=chat.model.name)) as client:
        scorer = RemoteScorer(client)
        await scorer.score([], lambda *_: None)  # MCP_PYTHON may have other packages than this process
        yield scorer
