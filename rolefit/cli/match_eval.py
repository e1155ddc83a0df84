"""`rolefit match --eval`: a run, and then its ragas scores."""

import argparse
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rolefit.cli import options

if TYPE_CHECKING:
    from rolefit.agent.state import RunRequest
    from rolefit.agent.workspace import Workspace
    from rolefit.evaluation.rag import Figure, Metric
    from rolefit.evaluation.rag_run import RunFigures
    from rolefit.service.ranking import Ranked


def add_samples_argument(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument(
        "--eval-samples",
        type=options.count,
        default=10,
        metavar="N",
        help=f"how many {what}; each takes about eight calls to the LLM (default: %(default)s)",
    )


async def rank_and_score(workspace: "Workspace", request: "RunRequest", args: argparse.Namespace) -> "Ranked":
    from rolefit.cli.console import show
    from rolefit.evaluation.rag_run import score_run
    from rolefit.evaluation.rag_stage import scorer_for
    from rolefit.service.ranking import rank
    from rolefit.text import line

    tell = workspace.observer.notice if args.json else show
    async with scorer_for(workspace) as scorer:
        ranked = await rank(workspace, request)
        for report in (outcome.report for outcome in ranked.outcomes):
            figures = await score_run(workspace, scorer, ranked, report, args.eval_samples)
            tell("\n".join([f"RAG evaluation of {line(report.job.title or report.job.path)}:", *_lines(figures)]))
    tell(f"Each sample's scores are in {ranked.events.path}")
    return ranked


def _lines(figures: "RunFigures") -> Iterator[str]:
    if not figures.sampled:
        yield "  No verdict on the shortlist has a quote, so there is nothing to score."
        return
    yield (
        f"  {figures.sampled} of the shortlist's {figures.quoted} quoted verdicts "
        f"(the LLM's: {figures.by_llm}; built-in: {figures.sampled - figures.by_llm})"
    )
    yield from metric_lines(figures.metrics)


def metric_lines(metrics: "dict[Metric, Figure]") -> Iterator[str]:
    for metric, figure in metrics.items():
        mean = "   -" if figure.mean is None else f"{figure.mean:.2f}"
        counts = "; ".join(filter(None, [f"{figure.computed} computed", figure.shortfall()]))
        yield f"  {metric.replace('_', ' '):<18} {mean}  ({counts})"
