"""The four metrics, computed by the ragas library with the configured endpoint and embedder."""

import asyncio
import contextlib
import importlib.util
import math
import os
import warnings
from collections.abc import AsyncIterator, Callable, Sequence
from typing import Any

from rolefit.endpoint import EndpointError
from rolefit.errors import RolefitError
from rolefit.evaluation.rag import METRICS, Metric, Sample, Scores
from rolefit.evaluation.rag_judge import NotComputed, RagasEmbeddings, RagasLLM
from rolefit.judges.llm.chat import Chat, open_chat
from rolefit.judges.llm.choice import choose_chat_model
from rolefit.judges.llm.standard import as_data
from rolefit.retrieval.embedders import choose_embedder
from rolefit.retrieval.vectors import Embedder
from rolefit.settings import Settings

_INSTALL = 'Run `pip install ".[ragas]"` in the checkout.'


def load_ragas() -> Any:
    """Import ragas, which takes seconds, and return its module of metrics."""
    if importlib.util.find_spec("ragas") is None:
        raise RolefitError(f"RAG evaluation needs the ragas extra. {_INSTALL}")
    os.environ["RAGAS_DO_NOT_TRACK"] = "true"
    try:
        with warnings.catch_warnings(action="ignore"):
            from ragas.embeddings.base import BaseRagasEmbedding
            from ragas.llms.base import InstructorBaseRagasLLM
            from ragas.metrics import collections
    except ImportError as error:
        raise RolefitError(f"ragas is installed, but does not load ({error}). {_INSTALL}") from error
    InstructorBaseRagasLLM.register(RagasLLM)
    BaseRagasEmbedding.register(RagasEmbeddings)
    return collections


class RagasScorer:
    def __init__(self, chat: Chat, embedder: Embedder | None) -> None:
        self.chat, self.embedder = chat, embedder
        self._ragas = load_ragas()

    async def score(self, samples: Sequence[Sample], progress: Callable[[int, int], None]) -> list[Scores]:
        self.chat.try_again()
        results = [Scores() for _ in samples]
        steps = [(*pair, metric) for pair in zip(samples, results, strict=True) for metric in METRICS]
        for done, (sample, scores, metric) in enumerate(steps):
            progress(done, len(steps))
            try:
                scores.values[metric] = await self._value(metric, sample)
            except NotComputed as why:
                scores.gaps[metric] = why.gap
        progress(len(steps), len(steps))
        return results

    async def _value(self, name: Metric, sample: Sample) -> float:
        inputs = _inputs(name, sample)
        try:
            value = float((await self._metric(name).ascore(**inputs)).value)
        except EndpointError as error:
            raise NotComputed("no_reply") from error
        if not math.isfinite(value):
            raise NotComputed("bad_reply")
        return round(value, 4)

    def _metric(self, name: Metric) -> Any:
        ragas, judge = self._ragas, RagasLLM(self.chat)
        if name == "answer_relevancy":
            if self.embedder is None:
                raise NotComputed("no_embedder")
            # Its default asks three times, and at temperature 0 would get the same question each time.
            return ragas.AnswerRelevancy(judge, RagasEmbeddings(self.embedder), strictness=1)
        if name == "faithfulness":
            return ragas.Faithfulness(judge)
        return (ragas.ContextPrecisionWithReference if name == "context_precision" else ragas.ContextRecall)(judge)


def _inputs(name: Metric, sample: Sample) -> dict[str, object]:
    """Return the fields of the sample that the metric needs, under ragas's names."""
    inputs: dict[str, object] = {"user_input": as_data(sample.question)}
    if name in ("faithfulness", "answer_relevancy"):
        inputs["response"] = as_data(sample.answer)
        if not inputs["response"]:
            raise NotComputed("no_answer")
    else:
        inputs["reference"] = as_data(sample.reference)
        if not inputs["reference"]:
            raise NotComputed("no_reference")
    if name != "answer_relevancy":
        inputs["retrieved_contexts"] = [text for text in map(as_data, sample.contexts) if text]
        if not inputs["retrieved_contexts"]:
            raise NotComputed("no_contexts")
    return inputs


@contextlib.asynccontextmanager
async def open_scorer(settings: Settings, say: Callable[[str], None]) -> AsyncIterator[RagasScorer]:
    """Open a scorer with models of its own, for a command that has no workspace."""
    await asyncio.to_thread(load_ragas)
    try:
        model = await asyncio.to_thread(choose_chat_model, settings)
    except EndpointError as error:
        raise RolefitError(f"RAG evaluation needs an LLM. {error}") from error
    async with open_chat(model, "judge the ragas metrics", say) as chat:
        choice = await asyncio.to_thread(choose_embedder, settings.embeddings, model.endpoint, say)
        if choice.fallback:
            say(choice.fallback)
        yield RagasScorer(chat, choice.embedder)
