"""`rolefit match --eval`: a run, and then its ragas scores. It is imported only when scores are asked for."""

from collections.abc import Callable, Iterator

from rolefit.agent.state import RunRequest
from rolefit.agent.workspace import Workspace
from rolefit.evaluation.rag import Figure, Metric
from rolefit.evaluation.rag_run import RunFigures, score_run
from rolefit.evaluation.rag_stage import scorer_for
from rolefit.service.ranking import Ranked, rank
from rolefit.text import line


async def rank_and_score(
    workspace: Workspace, request: RunRequest, samples: int, tell: Callable[[str], None]
) -> Ranked:
    async with scorer_for(workspace) as scorer:
        ranked = await rank(workspace, request)
        for report in (outcome.report for outcome in ranked.outcomes):
            figures = await score_run(workspace, scorer, ranked, report, samples)
            tell("\n".join([f"RAG evaluation of {line(report.job.title or report.job.path)}:", *_lines(figures)]))
    tell(f"Each sample's scores are in {ranked.events.path}")
    return ranked


def _lines(figures: RunFigures) -> Iterator[str]:
    if not figures.sampled:
        yield "  No verdict on the shortlist has a quote, so there is nothing to score."
        return
    yield (
        f"  {figures.sampled} of the shortlist's {figures.quoted} quoted verdicts "
        f"(the LLM's: {figures.by_llm}; built-in: {figures.sampled - figures.by_llm})"
    )
    yield from metric_lines(figures.metrics)


def metric_lines(metrics: dict[Metric, Figure]) -> Iterator[str]:
    for metric, figure in metrics.items():
        mean = "   -" if figure.mean is None else f"{figure.mean:.2f}"
        counts = "; ".join(filter(None, [f"{figure.computed} computed", figure.shortfall()]))
        yield f"  {metric.replace('_', ' '):<18} {mean}  ({counts})"
