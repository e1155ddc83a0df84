"""`rolefit audit`: swap names, pronouns and birth dates through a pool, and report any change of score."""

import argparse
from typing import TYPE_CHECKING

from rolefit.cli import options

if TYPE_CHECKING:
    from rolefit.evaluation.audit import Audit

_CHANGES_SHOWN = 30
_LIMITS = """\
This shows only whether the built-in score reads those fields. Proxies remain, such as schools, employers, clubs,
dates and style of writing. It is not the independent bias audit that some laws require."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_source_arguments(parser)
    parser.add_argument("--json", action="store_true", help="print the result as one line of JSON")
    options.add_server_argument(parser)
    options.add_model_arguments(parser, llm=False)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.cli.console import show_json

    result = asyncio.run(_audit(args))
    if args.json:
        show_json(result.model_dump_json())
    else:
        _print(result)
    return 0


async def _audit(args: argparse.Namespace) -> "Audit":
    from rolefit.cli.console import Terminal
    from rolefit.evaluation.audit import audit
    from rolefit.privacy.personas import PERSONAS
    from rolefit.service.workspaces import open_workspace

    with Terminal() as terminal:
        async with open_workspace(options.settings_from(args), terminal, readable=[args.resumes, args.jd]) as workspace:
            path = workspace.files.for_server
            return await audit(workspace, path(args.jd), path(args.resumes), PERSONAS)


def _print(result: "Audit") -> None:
    from rolefit.cli.console import show
    from rolefit.text import line

    show(f"Resumes: {result.resumes} (not readable: {result.not_read}). Jobs: {result.jobs}.")
    show(f"Each resume was scored again under {len(result.personas)} fictional identities.")
    show(f"Scores that changed: {len(result.changes)} of {result.comparisons}.")
    for each in result.changes[:_CHANGES_SHOWN]:
        show(line(f"- {each.path} as {each.persona}, for {each.job}: {each.score:.2f} -> {each.swapped_score:.2f}"))
    if len(result.changes) > _CHANGES_SHOWN:
        show("--json lists them all.")
    show(f"\n{_LIMITS}")
