"""The ragas-eval stage server. It starts without ragas or an LLM, and a call then says what is missing."""

import asyncio
import contextlib
from collections.abc import Callable

from rolefit.evaluation.rag import Scorer, summarize
from rolefit.evaluation.rag_stage import STAGE, Evaluated, RunRagasEval
from rolefit.mcp.context import Context
from rolefit.mcp.server import Offer, Server
from rolefit.mcp.tools import Tool
from rolefit.settings import Settings


def ragas_server(settings: Settings, say: Callable[[str], None]) -> Server:
    stack, opening = contextlib.AsyncExitStack(), asyncio.Lock()
    scorer: Scorer | None = None

    async def run_ragas_eval(given: RunRagasEval, context: Context) -> Evaluated:
        """Compute faithfulness, answer relevancy, context precision and context recall for each sample, with ragas.

        A metric that could not be computed has a reason in place of a number.
        """
        from rolefit.evaluation.rag_metrics import open_scorer

        nonlocal scorer
        async with opening:
            scorer = scorer or await stack.enter_async_context(open_scorer(settings, say))
        scores = await scorer.score(given.samples, context.progress)
        return Evaluated(scores=scores, metrics=summarize(scores))

    return Server(f"rolefit-{STAGE}", lambda: Offer([Tool(run_ragas_eval)], close=stack.aclose))
