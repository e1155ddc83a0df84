"""`rolefit eval chunking`: section-first against naive chunks."""

import argparse
import contextlib
import functools
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from rolefit.cli import match_eval, options
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.agent.observer import Observer
    from rolefit.evaluation.chunking import ChunkingReport, Estimate
    from rolefit.evaluation.chunking_questions import QuestionSet

_LEFT_OUT_SHOWN = 5


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        metavar="DIR",
        help="holds resumes/ and questions.tsv (default: model-labelled questions about the fictional samples)",
    )
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    parser.add_argument("--ragas", action="store_true", help="add the ragas metrics (the ragas extra, and an LLM)")
    match_eval.add_samples_argument(parser, "questions --ragas scores for each way of chunking")
    options.add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.cli.console import Terminal, show, show_json
    from rolefit.tracing import configure_tracing, flush_traces

    with Terminal() as terminal, contextlib.ExitStack() as stack:
        if notice := configure_tracing(args.trace):
            terminal.notice(notice)
            stack.callback(flush_traces)
        report = asyncio.run(_evaluate(args, terminal))
    if args.json:
        show_json(report.model_dump_json())
    else:
        show("\n".join(_lines(report)))
    return 0


async def _evaluate(args: argparse.Namespace, observer: "Observer") -> "ChunkingReport":
    import asyncio

    from rolefit.endpoint import Endpoint
    from rolefit.evaluation import chunking
    from rolefit.retrieval.embedders import choose_embedder
    from rolefit.retrieval.vectors import Vectors

    def progress(step: str) -> Callable[[int, int], None]:
        return functools.partial(observer.progress, step)

    settings, (questions, left_out) = options.settings_from(args), await _load(args.folder, observer)
    async with contextlib.AsyncExitStack() as stack:
        if args.ragas:
            from rolefit.evaluation.chunking_ragas import score_chunks
            from rolefit.evaluation.rag_metrics import open_scorer

            scorer = await stack.enter_async_context(open_scorer(settings, observer.notice))
            embedder = scorer.embedder
        else:
            embedder, _, fallback = choose_embedder(settings.embeddings, Endpoint(settings.llm_url), observer.notice)
            if fallback:
                observer.notice(fallback)
        vectors, retrieved = Vectors(embedder) if embedder else None, {}
        for name in chunking.CHUNKERS:
            retrieved[name] = await asyncio.to_thread(chunking.retrieve, name, questions, vectors, progress(name))
        results = chunking.compare(questions, retrieved)
        for name, (rankings, _) in retrieved.items() if args.ragas else ():
            step = progress(f"Scoring {name} with ragas")
            results[name].ragas = await score_chunks(scorer, questions, rankings, args.eval_samples, step)
    return chunking.ChunkingReport(
        questions=len(questions),
        resumes=len({question.resume.sha256 for question in questions}),
        left_out=left_out,
        embeddings=vectors.name if vectors else None,
        llm=scorer.chat.model if args.ragas else None,
        chunkers=results,
    )


async def _load(folder: Path | None, observer: "Observer") -> "QuestionSet":
    from rolefit.agent.connect import connect_files
    from rolefit.cli.tour import samples_folder
    from rolefit.evaluation.chunking_questions import SAMPLE_QUESTIONS, load_questions, read_rows
    from rolefit.text import line

    if folder is None:
        observer.notice("Using model-labelled questions about the fictional samples. Give a folder to use your own.")
    table = folder / "questions.tsv" if folder else SAMPLE_QUESTIONS
    rows, resumes = read_rows(table), str((folder or samples_folder()) / "resumes")
    async with connect_files("stdio", [resumes], [], lambda _: None) as files:
        loaded = await load_questions(files, files.for_server(resumes), rows)
    if left_out := loaded.left_out:
        shown = [f"  {line(why)}" for why in left_out[:_LEFT_OUT_SHOWN]]
        more = ["  --json lists the rest."] * (len(left_out) > _LEFT_OUT_SHOWN)
        observer.notice("\n".join([f"Questions left out: {len(left_out)}.", *shown, *more]))
    if not loaded.questions:
        raise RolefitError(f"{table} has no usable question. Each names a file in {resumes}, and words from that file.")
    return loaded


def _lines(report: "ChunkingReport") -> Iterator[str]:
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
            yield f"\nragas on {name}, judged by {report.llm}:"
            yield from match_eval.metric_lines(result.ragas)


def _shown(estimate: "Estimate", sign: str = "") -> str:
    interval = " to ".join(f"{end:{sign}.2f}" for end in estimate.interval or ())
    return f"{estimate.mean:{sign}.2f} ({interval or 'no interval'})"


def _table(*rows: list[str]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
