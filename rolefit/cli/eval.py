"""`rolefit eval ranking`, `rolefit eval verdicts` and `rolefit eval chunking`."""

import contextlib
import dataclasses
import functools
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show, show_json
from rolefit.errors import RolefitError
from rolefit.settings import Settings
from rolefit.text import line

if TYPE_CHECKING:
    from rolefit.evaluation.chunking import ChunkingReport, ShareEstimate
    from rolefit.evaluation.chunking_questions import QuestionSet
    from rolefit.evaluation.metrics import Estimate
    from rolefit.evaluation.verdicts import ModelComparison, VerdictReport

_FEW_JOBS = 10
_LEFT_OUT_SHOWN = 5
_OUTCOMES = {
    "better": "{} beats the built-in judge on these labels. With --llm-depth it can judge more of a ranking.",
    "worse": "{} is worse than the built-in judge on these labels. Rank with --llm off, or try a larger model.",
    "undecided": "These labels cannot tell {} from the built-in judge. More resumes might.",
    "unusable": "Too many verdicts of {} could not be used. Mend the cause above, or rank with --llm off.",
}


@command
@click.argument("folder", type=Path, metavar="DIR")
@click.option("--judged-only", is_flag=True, help="rank only each job's graded resumes (default: all; no grade is 0)")
@options.as_json
@options.settings(*options.MODELS)
async def _ranking(settings: Settings, folder: Path, judged_only: bool, as_json: bool) -> None:
    """Measure the ranking on jobs whose good resumes are known. DIR holds jobs/, resumes/ and qrels.tsv."""
    from rolefit.evaluation.ranking_quality import evaluate, read_qrels

    qrels = folder / "qrels.tsv"
    try:
        judgments = read_qrels(qrels.read_bytes(), str(qrels))
    except OSError as error:
        advice = "It has a line for each grade: the job's file, the resume's file and a number, with tabs between."
        raise RolefitError(f"Cannot read {qrels} ({error.strerror}). {advice}") from error
    folders = [str(folder / name) for name in ("jobs", "resumes")]
    async with options.workspace(settings, *folders) as workspace:
        jobs, resumes = map(workspace.files.for_server, folders)
        result = await evaluate(workspace, jobs, resumes, judgments, judged_only=judged_only)
    if as_json:
        show_json(result.model_dump_json())
        return
    show(f"Jobs: {result.jobs}. Resumes: {result.resumes}. Escalated: {result.escalated:.0%} of the pairs.")
    if result.not_read:
        show(line(f"Not readable, and ranked last: {', '.join(result.not_read)}"))
    if not result.figures["rolefit"]:
        show("No measure is defined, since no resume has a grade above 0.")
        return
    show("\nMeans over jobs, with 95% intervals:")
    show(_ranking_table(result.figures, ""))
    show("\nrolefit less each baseline, paired by job. An interval that spans 0 may be chance:")
    show(_ranking_table(result.differences, "+"))
    if result.jobs < _FEW_JOBS:
        show(f"\nWith fewer than {_FEW_JOBS} jobs, the intervals are too narrow to rely on.")


def _ranking_table(rows: dict[str, dict[str, "Estimate"]], sign: str) -> str:
    cells = (
        [system, *(f"{e.mean:{sign}.3f} [{e.low:{sign}.2f}, {e.high:{sign}.2f}]" for e in figures.values())]
        for system, figures in rows.items()
    )
    return "\n".join(_table(["", *next(iter(rows.values()))], *cells))


@command
@click.argument("folder", type=Path, required=False, metavar="[DIR]")
@click.option("--errors", is_flag=True, help="list the opposite verdicts, with their quotes")
@options.as_json
@options.settings(*options.llm("a chat model to compare with the built-in judge", "off"), *options.MODELS)
async def _verdicts(settings: Settings, folder: Path | None, errors: bool, as_json: bool) -> None:
    """Measure the verdicts on single requirements, and tell whether a chat model beats the built-in judge.

    DIR holds jobs/, resumes/ and the labels: verdicts.csv, with the columns job, resume, requirement and status (met,
    partial or missing), or a file labels/JOB.json for each job. The default is a fictional, model-labelled set.
    """
    from rolefit.evaluation.verdict_labels import read_labels
    from rolefit.evaluation.verdicts import SAMPLE_DATE, SAMPLE_SET, evaluate
    from rolefit.store import Store

    with contextlib.ExitStack() as stack:
        if folder is None:
            notify("Using fictional resumes with model-labelled verdicts. Give a folder to use your own.")
            scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # they must not join real applicants
            Store(scratch).close()  # or the user would be told of a new data folder
            folder = SAMPLE_SET
            settings = dataclasses.replace(settings, data_dir=scratch, chroma_url=None, as_of=SAMPLE_DATE)
        labels, folders = read_labels(folder), [str(folder / name) for name in ("jobs", "resumes")]
        async with options.workspace(settings, *folders) as workspace:
            jobs, resumes = map(workspace.files.for_server, folders)
            report = await evaluate(workspace, jobs, resumes, labels)
    if as_json:
        left_out: Any = {"errors": True, "llm": {"verdicts": {"errors"}}}
        show_json(report.model_dump_json(exclude=None if errors else left_out))
        return
    show("\n".join(_verdict_lines(report)))
    if errors:
        for judged in report, *([report.llm.verdicts] if report.llm else []):
            _show_errors(judged, "by the model" if judged is not report else "")
    if report.llm:
        show("\n".join(_comparison_lines(report.llm)))


def _show_errors(report: "VerdictReport", by: str) -> None:
    for each in report.errors:
        show("\n" + line(f"{each.job}, {each.resume}: {each.requirement}"))
        show(f"  labelled {each.label}, judged {each.status} {by or f'at confidence {each.confidence:.2f}'}")
        show("\n".join(f"  “{line(quote)}”" for quote in each.quotes) or "  no quote")


def _verdict_lines(report: "VerdictReport") -> Iterator[str]:
    from rolefit.evaluation.verdicts import SURE

    yield f"Labels: {report.labels}. Jobs: {report.jobs}. Resumes: {report.resumes}."
    if report.not_judged:
        yield "\nNot judged, and counted as unclear:"
        yield from (f"  {line(why)}" for why in report.not_judged)
    judges = [("built-in", report), *([(line(report.llm.model), report.llm.verdicts)] if report.llm else [])]
    for name, judged in judges:
        yield ""
        yield from _table(
            [f"{name} judged:" if report.llm else "judged:", *judged.confusion["met"]],
            *([f"labelled {label}", *map(str, counts.values())] for label, counts in judged.confusion.items()),
        )
    shares = {
        "exactly right": [each.exact for _, each in judges],
        "precision of met": [each.met_precision for _, each in judges],
        "recall of met": [each.met_recall for _, each in judges],
        "opposite (met for missing, or the reverse)": [each.opposite for _, each in judges],
        f"sure (confidence {SURE} or more)": [report.sure],
        "opposite among the sure": [report.opposite_when_sure],
    }
    rows = [[name, *("undefined" if each is None else f"{each:.1%}" for each in row)] for name, row in shares.items()]
    yield ""
    yield from _table(*[["", *(name for name, _ in judges)]] * bool(report.llm), *rows)
    if report.calibration and not report.llm:
        yield f"\nExpected calibration error: {report.expected_calibration_error:.3f}"
        yield from _table(
            ["confidence", "count", "mean", "right"],
            *(
                [f"{band.low} to {band.high}", str(band.count), f"{band.mean_confidence:.1%}", f"{band.right:.1%}"]
                for band in report.calibration
            ),
        )


def _comparison_lines(llm: "ModelComparison") -> Iterator[str]:
    if llm.unusable:
        yield "\nThe model's verdicts that could not be used, and count as unclear:"
        yield from (f"  {count}: {line(why)}" for why, count in llm.unusable.items())
    low, high = (f"{100 * end:+.0f}" for end in llm.gain_interval)
    yield f"\nExactly right, against the built-in judge: {100 * llm.gain:+.0f} points (95% interval: {low} to {high})."
    yield line(_OUTCOMES[llm.outcome].format(llm.model))


@command
@click.argument("folder", type=Path, required=False, metavar="[DIR]")
@options.as_json
@click.option("--ragas", is_flag=True, help="add the ragas metrics (the ragas extra, and an LLM)")
@options.eval_samples
@options.settings(*options.LLM, *options.MODELS)
async def _chunking(settings: Settings, folder: Path | None, as_json: bool, ragas: bool, eval_samples: int) -> None:
    """Compare section-first with naive chunks.

    DIR holds resumes/ and questions.tsv, whose evidence is known (default: model-labelled questions about the samples).
    """
    import asyncio

    from rolefit.cli.console import Terminal
    from rolefit.endpoint import Endpoint
    from rolefit.evaluation import chunking
    from rolefit.retrieval.embedders import choose_embedder
    from rolefit.retrieval.vectors import Vectors
    from rolefit.tracing import configure_tracing, flush_traces

    async with contextlib.AsyncExitStack() as stack:
        terminal = stack.enter_context(Terminal())
        if notice := configure_tracing(settings.trace):
            terminal.notice(notice)
            stack.callback(flush_traces)
        questions, left_out = await _load_questions(folder)
        if ragas:
            from rolefit.evaluation.chunking_ragas import score_chunks
            from rolefit.evaluation.rag_metrics import open_scorer

            scorer = await stack.enter_async_context(open_scorer(settings, terminal.notice))
            embedder = scorer.embedder
        else:
            embedder, _, fallback = choose_embedder(settings.embeddings, Endpoint(settings.llm_url), terminal.notice)
            if fallback:
                terminal.notice(fallback)
        vectors, retrieved = Vectors(embedder) if embedder else None, {}
        for name in chunking.CHUNKERS:
            progress = functools.partial(terminal.progress, name)
            retrieved[name] = await asyncio.to_thread(chunking.retrieve, name, questions, vectors, progress)
        results = chunking.compare(questions, retrieved)
        for name, (rankings, _) in retrieved.items() if ragas else ():
            progress = functools.partial(terminal.progress, f"Scoring {name} with ragas")
            results[name].ragas = await score_chunks(scorer, questions, rankings, eval_samples, progress)
    report = chunking.ChunkingReport(
        questions=len(questions),
        resumes=len({question.resume.sha256 for question in questions}),
        left_out=left_out,
        embeddings=vectors.name if vectors else None,
        llm=scorer.chat.model.name if ragas else None,
        chunkers=results,
    )
    if as_json:
        show_json(report.model_dump_json())
    else:
        show("\n".join(_chunking_lines(report)))


async def _load_questions(folder: Path | None) -> "QuestionSet":
    from rolefit.agent.connect import connect_files
    from rolefit.cli.tour import samples_folder
    from rolefit.evaluation.chunking_questions import SAMPLE_QUESTIONS, load_questions, read_rows

    if folder is None:
        notify("Using model-labelled questions about the fictional samples. Give a folder to use your own.")
    file = folder / "questions.tsv" if folder else SAMPLE_QUESTIONS
    rows, resumes = read_rows(file), str((folder or samples_folder()) / "resumes")
    async with connect_files("stdio", [resumes], [], lambda _: None) as files:
        loaded = await load_questions(files, files.for_server(resumes), rows)
    if left_out := loaded.left_out:
        shown = [f"  {line(why)}" for why in left_out[:_LEFT_OUT_SHOWN]]
        more = ["  --json lists the rest."] * (len(left_out) > _LEFT_OUT_SHOWN)
        notify("\n".join([f"Questions left out: {len(left_out)}.", *shown, *more]))
    if not loaded.questions:
        raise RolefitError(f"{file} has no usable question. Each names a file in {resumes}, and words from that file.")
    return loaded


def _chunking_lines(report: "ChunkingReport") -> Iterator[str]:
    from rolefit.evaluation.chunking import BASELINE, MEASURES

    results = report.chunkers.items()
    yield f"Questions: {report.questions}. Resumes: {report.resumes}. Embeddings: {report.embeddings or 'off'}.\n"
    yield "Share of questions whose whole evidence was retrieved, with 95% intervals:"
    yield from _table(
        ["", *MEASURES.values()],
        *([name, *(_shown(each) for each in result.found.values())] for name, result in results),
        *(
            [f"{name} less {BASELINE}", *(_shown(each, "+") for each in result.against_section_first.values())]
            for name, result in results
            if result.against_section_first
        ),
    )
    yield "\nCost:"
    yield from _table(
        ["", f"words in the {MEASURES['top_k']}", "chunks stored", "words", "text bytes", "vector bytes"],
        *(
            [name, f"{result.words_in_top_k:.0f}", *(f"{size:,}" for size in result.storage.model_dump().values())]
            for name, result in results
        ),
    )
    for name, result in results:
        if result.ragas:
            from rolefit.cli.match_eval import metric_lines

            yield f"\nragas on {name}, judged by {report.llm}:"
            yield from metric_lines(result.ragas)


def _shown(estimate: "ShareEstimate", sign: str = "") -> str:
    interval = " to ".join(f"{end:{sign}.2f}" for end in estimate.interval or ())
    return f"{estimate.mean:{sign}.2f} ({interval or 'no interval'})"


def _table(*rows: list[str]) -> Iterator[str]:
    """Yield the lines of an indented table with aligned columns."""
    widths = [max(map(len, column)) for column in itertools.zip_longest(*rows, fillvalue="")]
    for row in rows:
        yield "  " + "  ".join(map(str.ljust, row, widths)).rstrip()


run = click.Group(
    commands={"ranking": _ranking, "verdicts": _verdicts, "chunking": _chunking},
    help="Measure rolefit on known answers.",
)
