"""`rolefit search`: hybrid search over the resumes and the jobs."""

import argparse
import textwrap
from typing import TYPE_CHECKING

from rolefit.cli import options

if TYPE_CHECKING:
    from rolefit.service.library import Results

_SECTIONS = ("summary", "experience", "education", "skills", "projects", "certifications", "other")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="WORD", help="what to look for, by its words and by its meaning")
    parser.add_argument(
        "--resumes", metavar="DIR", help="the resume folder (default: resumes/ and all that were ranked or indexed)"
    )
    parser.add_argument(
        "--jd", default="job_descriptions", metavar="PATH", help="the jobs (default: job_descriptions/)"
    )
    parser.add_argument("--top-k", type=options.count, default=10, metavar="N", help="how many hits (default: 10)")
    parser.add_argument("--doc-type", choices=["resume", "job"], help="only resumes, or only jobs")
    parser.add_argument("--path", help="only this file or folder")
    parser.add_argument("--section", choices=_SECTIONS, help="only this kind of section")
    parser.add_argument("--json", action="store_true", help="print the hits as one line of JSON")
    options.add_server_argument(parser)
    options.add_model_arguments(parser, llm=False)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.cli.console import show_json

    results = asyncio.run(_search(args))
    if args.json:
        show_json(results.model_dump_json())
    else:
        _print(results)
    return 0


async def _search(args: argparse.Namespace) -> "Results":
    from rolefit.cli.console import Terminal
    from rolefit.errors import RolefitError
    from rolefit.service.library import CATCH_UP_FILES, Library
    from rolefit.service.workspaces import known_folders, open_workspace

    settings = options.settings_from(args)
    folders = [args.resumes] if args.resumes else [options.resume_folder(), *known_folders(settings)]
    folders += filter(None, [args.path])
    with Terminal() as terminal:
        async with open_workspace(settings, terminal, readable=[*folders, args.jd]) as workspace:
            path = workspace.files.for_server
            results = await Library(workspace, [path(folder) for folder in folders], [path(args.jd)]).search(
                " ".join(args.query),
                args.top_k,
                doc_type=args.doc_type,
                path=args.path and path(args.path),
                section=args.section,
            )
        if not results.indexed + results.not_indexed:
            raise RolefitError(f"There is nothing to search in {', '.join(folders)}. Give the folder with --resumes.")
        if results.not_indexed:
            terminal.notice(
                f"Files not searched: {results.not_indexed}. They cannot be read, or more than {CATCH_UP_FILES} "
                "are new. `rolefit index DIR` indexes the new ones, and names the others."
            )
    return results


def _print(results: "Results") -> None:
    from rolefit.cli.console import show
    from rolefit.text import line

    for hit in results.hits:
        ranks = f"keyword rank {hit.keyword_rank or '-'}, dense rank {hit.dense_rank or '-'}"
        show(line(f"{hit.rank}. {hit.path} ({hit.section}; {ranks})"))
        show(textwrap.fill(line(hit.text), 100, initial_indent="   ", subsequent_indent="   ") + "\n")
    show(f"Hits: {len(results.hits)}. Files searched: {results.indexed}.")
