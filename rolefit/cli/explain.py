"""`rolefit explain`: where a score comes from, or why one person is above another."""

import argparse

from rolefit.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jd", required=True, metavar="JOB", help="the job description")
    parser.add_argument("resume", metavar="RESUME")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="a second resume, to compare with the first")
    options.add_server_argument(parser)
    options.add_model_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    asyncio.run(_explain(args))
    return 0


async def _explain(args: argparse.Namespace) -> None:
    from rolefit.cli.console import Terminal, show
    from rolefit.reports.explain import explain_one, explain_pair
    from rolefit.service.ranking import compare
    from rolefit.service.workspaces import open_workspace

    resumes = [args.resume, *filter(None, [args.other])]
    with Terminal() as terminal:
        async with open_workspace(options.settings_from(args), terminal, readable=[args.jd, *resumes]) as workspace:
            path = workspace.files.for_server
            found = [await compare(workspace, path(resume), path(args.jd)) for resume in resumes]
    job, candidates = found[0].job, [each.candidate for each in found]
    show(explain_pair(job, *candidates) if args.other else explain_one(job, candidates[0]))
