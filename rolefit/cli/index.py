"""`rolefit index`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show
from rolefit.settings import Settings
from rolefit.text import line


def _ray_head(text: str) -> str:
    if not options.is_address(text):
        raise ValueError(f"{text!r} is not the address of a Ray head, such as 127.0.0.1:6379")
    return text


@command
@click.argument("folder", metavar="DIR")
@click.option("--ray", type=_ray_head, metavar="HOST:PORT", help="work on this Ray cluster (the cluster extra)")
@options.settings(options.server, *options.MODELS)
async def run(settings: Settings, folder: str, ray: str | None) -> None:
    """Read and embed DIR, a folder of resumes or a ZIP, ahead of time."""
    from rolefit.model import Problem
    from rolefit.service.indexing import index_folder

    async with options.workspace(settings, folder) as workspace:
        done = await index_folder(workspace, workspace.files.for_server(folder), ray)
    for file in done.set_aside:
        if isinstance(file.content, Problem) and file.content.reason != "erased":
            show(line(f"Set aside: {file.path}. {file.content.detail}"))
    indexed = done.files - len(done.set_aside)
    show(f"Files: {done.files}. Indexed: {indexed} ({done.new} new). Set aside: {len(done.set_aside)}.")
