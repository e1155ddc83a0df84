"""`rolefit index`: read and embed a whole archive ahead of time."""

import argparse
import re

from rolefit.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder of resumes, or a ZIP")
    parser.add_argument(
        "--ray", type=_head, metavar="HOST:PORT", help="read and embed on this Ray cluster (the cluster extra)"
    )
    options.add_server_argument(parser)
    options.add_model_arguments(parser, llm=False)


def _head(text: str) -> str:
    found = re.fullmatch(r"[^\s/@]+:(\d{1,5})", text)
    if not found or not 0 < int(found[1]) < 65536:
        raise argparse.ArgumentTypeError(f"{text!r} is not the address of a Ray head, such as 127.0.0.1:6379")
    return text


def run(args: argparse.Namespace) -> int:
    import asyncio

    asyncio.run(_index(args))
    return 0


async def _index(args: argparse.Namespace) -> None:
    from rolefit.cli.console import Terminal, show
    from rolefit.model.document import Problem
    from rolefit.service.indexing import index_folder
    from rolefit.service.workspaces import open_workspace
    from rolefit.text import line

    with Terminal() as terminal:
        async with open_workspace(options.settings_from(args), terminal, readable=[args.folder]) as workspace:
            done = await index_folder(workspace, workspace.files.for_server(args.folder), args.ray)
    for file in done.set_aside:
        if isinstance(file.content, Problem) and file.content.reason != "erased":
            show(line(f"Set aside: {file.path}. {file.content.detail}"))
    indexed = done.files - len(done.set_aside)
    show(f"Files: {done.files}. Indexed: {indexed} ({done.new} new). Set aside: {len(done.set_aside)}.")
