"""`rolefit index`: read and embed a whole archive ahead of time."""

import argparse

from rolefit.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder of resumes, or a ZIP")
    options.add_server_argument(parser)
    options.add_model_arguments(parser, llm=False)


def run(args: argparse.Namespace) -> int:
    import asyncio

    asyncio.run(_index(args))
    return 0


async def _index(args: argparse.Namespace) -> None:
    from rolefit.agent.pool import Problem
    from rolefit.cli.console import Terminal, show
    from rolefit.reports.text import line
    from rolefit.service.indexing import index_folder
    from rolefit.service.workspaces import open_workspace

    with Terminal() as terminal:
        async with open_workspace(options.settings_from(args), terminal, readable=[args.folder]) as workspace:
            done = await index_folder(workspace, workspace.files.for_server(args.folder))
    for file in done.set_aside:
        if isinstance(file.content, Problem) and file.content.reason != "erased":
            show(line(f"Set aside: {file.path}. {file.content.detail}"))
    indexed = done.files - len(done.set_aside)
    show(f"Files: {done.files}. Indexed: {indexed} ({done.new} new). Set aside: {len(done.set_aside)}.")
