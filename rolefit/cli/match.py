"""`rolefit match`: rank resumes against a job."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rolefit.cli import match_eval, options
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.agent.state import Criteria

_FORMATS = ("md", "json", "html", "csv", "xlsx")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source_arguments(parser, or_stdin=True)
    parser.add_argument("--out", default="logs", metavar="DIR", help="where reports go (default: logs/)")
    parser.add_argument(
        "--formats",
        type=formats,
        default=_FORMATS[:3],
        metavar="LIST",
        help=f"any of {','.join(_FORMATS)} (default: md,json,html)",
    )
    parser.add_argument("--json", action="store_true", help="print each report as one line of JSON")
    criteria = parser.add_mutually_exclusive_group()
    criteria.add_argument(
        "--criteria", type=options.home_path, metavar="FILE", help="edited requirements; they are saved with the job"
    )
    criteria.add_argument("--reset-criteria", action="store_true", help="drop the job's saved criteria")
    ending = parser.add_mutually_exclusive_group()
    ending.add_argument("--watch", action="store_true", help="stay, and rank again as files arrive, change or go")
    ending.add_argument("--eval", action="store_true", help="score the run afterwards (the ragas extra, and an LLM)")
    match_eval.add_samples_argument(parser, "verdicts --eval scores for each job")
    options.add_ranking_arguments(parser)
    options.add_server_argument(parser)
    options.add_model_arguments(parser)


def formats(text: str) -> tuple[str, ...]:
    chosen = tuple(dict.fromkeys(word.strip().lstrip(".").lower() for word in text.split(",") if word.strip()))
    if not chosen or not set(chosen) <= set(_FORMATS):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of formats; choose from {', '.join(_FORMATS)}")
    return chosen


def run(args: argparse.Namespace) -> int:
    import asyncio

    job_text = _piped_job() if args.jd == "-" else None  # before the event loop, which would hold back Ctrl-C
    try:
        return asyncio.run(_match(args, job_text))
    except KeyboardInterrupt:
        if not args.watch:
            raise
        print("Stopped watching.", file=sys.stderr)
        return 0


async def _match(args: argparse.Namespace, job_text: str | None) -> int:
    from rolefit.agent.state import RunRequest
    from rolefit.cli.outcomes import MatchTerminal
    from rolefit.service.ranking import rank
    from rolefit.service.workspaces import open_workspace

    criteria = read_criteria_file(args.criteria)
    readable = [args.resumes] if job_text is not None else [args.resumes, args.jd]
    settings = options.settings_from(args)
    with MatchTerminal(as_json=args.json, watching=args.watch) as terminal:
        async with open_workspace(settings, terminal, readable=readable, writable=[args.out]) as workspace:
            path = workspace.files.for_server
            request = RunRequest(
                jd=path(args.jd),
                resumes=path(args.resumes),
                out=path(args.out),
                formats=args.formats,
                job_text=job_text,
                criteria=criteria,
                reset_criteria=args.reset_criteria,
                watch=args.watch,
                own_files=tuple(path(str(each)) for each in (args.data_dir, args.criteria, args.vocabulary) if each),
            )
            ranked = await (
                match_eval.rank_and_score(workspace, request, args) if args.eval else rank(workspace, request)
            )
    if ranked.failures:
        raise RolefitError("\n".join([*ranked.failures, "The other jobs were ranked."]))
    return 0


def read_criteria_file(path: Path | None) -> "Criteria | None":
    from rolefit.agent.state import Criteria
    from rolefit.matching.criteria import read_criteria

    if path is None:
        return None
    try:
        return Criteria(*read_criteria(path.read_bytes(), str(path)))
    except OSError as error:
        raise RolefitError(f"Cannot read {path} ({error.strerror}). `rolefit criteria` writes such a file.") from error


def _piped_job() -> str:
    from rolefit.documents.extract import extract
    from rolefit.documents.model import DocumentError

    if sys.stdin.isatty():
        print("Paste the job description, then press Ctrl-D (on Windows, Ctrl-Z and Enter).", file=sys.stderr)
    try:
        return extract(sys.stdin.buffer.read()).text
    except DocumentError as error:
        raise RolefitError(f"Cannot read the job description on standard input: {error}") from error
