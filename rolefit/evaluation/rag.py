"""The samples and scores of RAG evaluation. A metric that could not be computed has a reason in place of a number."""

import collections
import statistics
from collections.abc import Callable, Sequence
from typing import Literal, Protocol, get_args

from pydantic import BaseModel, Field

Metric = Literal["faithfulness", "answer_relevancy", "context_precision", "context_recall"]
METRICS: tuple[Metric, ...] = get_args(Metric)

Gap = Literal["no_answer", "no_contexts", "no_reference", "no_embedder", "too_long", "no_reply", "bad_reply"]
GAPS: dict[Gap, str] = {
    "no_answer": "there was no answer",
    "no_contexts": "nothing was retrieved",
    "no_reference": "there was no reference",
    "no_embedder": "it needs an embedder",
    "too_long": "too long for the model's context",
    "no_reply": "the endpoint failed or timed out",
    "bad_reply": "the model's reply was unusable",
}

MOST_CONTEXTS = 12


class Sample(BaseModel, extra="forbid", use_attribute_docstrings=True):
    question: str = Field(pattern=r"\S")
    contexts: list[str] = Field(max_length=MOST_CONTEXTS)
    """The retrieved passages, best first."""
    answer: str
    reference: str = ""
    """What a right answer holds. Context precision and context recall need it."""


class Scores(BaseModel):
    """The scores of one sample. Each metric has either a value or a reason why it has none."""

    values: dict[Metric, float] = {}
    gaps: dict[Metric, Gap] = {}


class Figure(BaseModel):
    """One metric over many samples."""

    mean: float | None
    """The mean over the samples for which it was computed."""
    computed: int
    not_computed: dict[Gap, int]

    def shortfall(self) -> str:
        return "; ".join(f"{count} not computed: {GAPS[gap]}" for gap, count in self.not_computed.items())


class Scorer(Protocol):
    async def score(self, samples: Sequence[Sample], progress: Callable[[int, int], None]) -> list[Scores]:
        """Score each sample. A call with none only checks that ragas and its models are available."""


def summarize(scores: Sequence[Scores]) -> dict[Metric, Figure]:
    figures = {}
    for metric in METRICS:
        values = [each.values[metric] for each in scores if metric in each.values]
        gaps = collections.Counter(each.gaps[metric] for each in scores if metric in each.gaps)
        mean = round(statistics.fmean(values), 4) if values else None
        figures[metric] = Figure(mean=mean, computed=len(values), not_computed=dict(gaps))
    return figures
