"""`rolefit search`."""

import textwrap
from typing import Any

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show, show_json
from rolefit.errors import RolefitError
from rolefit.settings import Settings
from rolefit.text import line

_SECTIONS = ("summary", "experience", "education", "skills", "projects", "certifications", "other")


@command
@click.argument("words", nargs=-1, required=True)
@click.option("--resumes", metavar="DIR", help="the folder (default: resumes/ and all that were ranked or indexed)")
@options.jd()
@click.option("--top-k", type=options.count, default=10, metavar="N", help="how many hits")
@click.option("--doc-type", type=click.Choice(["resume", "job"]), help="only resumes, or only jobs")
@click.option("--path", metavar="PATH", help="only this file or folder")
@click.option("--section", type=click.Choice(_SECTIONS), help="only this kind of section")
@options.as_json
@options.settings(options.server, *options.MODELS)
async def run(
    settings: Settings, words: tuple[str, ...], resumes: str | None, jd: str, top_k: int, as_json: bool, **only: Any
) -> None:
    """Search the resumes and the jobs for WORDS, by keyword and by meaning."""
    from rolefit.service.library import CATCH_UP_FILES, Library
    from rolefit.service.workspaces import known_folders

    folders = [resumes] if resumes else [options.resume_folder(), *known_folders(settings)]
    folders += filter(None, [only["path"]])
    async with options.workspace(settings, *folders, jd) as workspace:
        path = workspace.files.for_server
        only["path"] = only["path"] and path(only["path"])
        library = Library(workspace, [path(folder) for folder in folders], [path(jd)])
        results = await library.search(" ".join(words), top_k, **only)
    if not results.indexed + results.not_indexed:
        raise RolefitError(f"There is nothing to search in {', '.join(folders)}. Give the folder with --resumes.")
    if results.not_indexed:
        notify(
            f"Files not searched: {results.not_indexed}. They cannot be read, or more than {CATCH_UP_FILES} "
            "are new. `rolefit index DIR` indexes the new ones, and names the others."
        )
    if as_json:
        show_json(results.model_dump_json())
        return
    for hit in results.hits:
        ranks = f"keyword rank {hit.keyword_rank or '-'}, dense rank {hit.dense_rank or '-'}"
        show(line(f"{hit.rank}. {hit.path} ({hit.section}; {ranks})"))
        show(textwrap.fill(line(hit.text), 100, initial_indent="   ", subsequent_indent="   ") + "\n")
    show("\n".join([f"Hits: {len(results.hits)}. Files searched: {results.indexed}.", *results.notices]))
