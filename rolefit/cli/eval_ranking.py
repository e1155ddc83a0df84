"""`rolefit eval ranking`: how well the built-in score agrees with grades that you gave."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from rolefit.cli import options
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.evaluation.metrics import Estimate
    from rolefit.evaluation.ranking_quality import Experiment

_FEW_JOBS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="holds jobs/, resumes/ and qrels.tsv")
    parser.add_argument(
        "--judged-only",
        action="store_true",
        help="rank only the resumes graded for each job (default: all, with 0 for those not graded)",
    )
    parser.add_argument("--json", action="store_true", help="print the result, with each job's figures, as JSON")
    options.add_model_arguments(parser, llm=False)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.cli.console import show_json

    result = asyncio.run(_evaluate(args))
    if args.json:
        show_json(result.model_dump_json())
    else:
        _print(result)
    return 0


async def _evaluate(args: argparse.Namespace) -> "Experiment":
    from rolefit.cli.console import Terminal
    from rolefit.evaluation.ranking_quality import evaluate, read_qrels
    from rolefit.service.workspaces import open_workspace

    qrels = args.folder / "qrels.tsv"
    try:
        judgments = read_qrels(qrels.read_bytes(), str(qrels))
    except OSError as error:
        advice = "It has a line for each grade: the job's file, the resume's file and a number, with tabs between."
        raise RolefitError(f"Cannot read {qrels} ({error.strerror}). {advice}") from error
    folders = [str(args.folder / name) for name in ("jobs", "resumes")]
    with Terminal() as terminal:
        async with open_workspace(options.settings_from(args, server="stdio"), terminal, readable=folders) as workspace:
            jobs, resumes = map(workspace.files.for_server, folders)
            return await evaluate(workspace, jobs, resumes, judgments, judged_only=args.judged_only)


def _print(result: "Experiment") -> None:
    from rolefit.cli.console import show
    from rolefit.text import line

    show(f"Jobs: {result.jobs}. Resumes: {result.resumes}. Escalated: {result.escalated:.0%} of the pairs.")
    if result.not_read:
        show(line(f"Not readable, and ranked last: {', '.join(result.not_read)}"))
    if not result.figures["rolefit"]:
        show("No measure is defined, since no resume has a grade above 0.")
        return
    show("\nMeans over jobs, with 95% intervals:")
    show(_table(result.figures, ""))
    show("\nrolefit less each baseline, paired by job. An interval that spans 0 may be chance:")
    show(_table(result.differences, "+"))
    if result.jobs < _FEW_JOBS:
        show(f"\nWith fewer than {_FEW_JOBS} jobs, the intervals are too narrow to rely on.")


def _table(rows: dict[str, dict[str, "Estimate"]], sign: str) -> str:
    cells = [["", *next(iter(rows.values()))]] + [
        [system, *(f"{e.mean:{sign}.3f} [{e.low:{sign}.2f}, {e.high:{sign}.2f}]" for e in figures.values())]
        for system, figures in rows.items()
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells)
