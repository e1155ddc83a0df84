"""`rolefit pack`: the shortlist and its resumes in one ZIP, for the hiring manager."""

import argparse

from rolefit.cli import options
from rolefit.errors import RolefitError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--jd",
        default="job_descriptions",
        metavar="PATH",
        help="a job that has been ranked, or a folder of them (default: job_descriptions/)",
    )
    parser.add_argument("--out", default="logs", metavar="DIR", help="where the pack goes (default: logs/)")
    parser.add_argument("--anonymous", action="store_true", help="leave out names, contact details and file names")
    options.add_server_argument(parser)
    options.add_data_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.store import Store

    if not Store.exists(args.data_dir):
        raise RolefitError(
            f"There is no data folder at {args.data_dir}. Run `rolefit match` first, or give its folder as --data-dir."
        )
    asyncio.run(_pack(args))
    return 0


async def _pack(args: argparse.Namespace) -> None:
    from rolefit.cli.console import Notices, show
    from rolefit.reports.wording import moment
    from rolefit.service.exports import latest_runs, write_pack
    from rolefit.service.workspaces import known_folders, open_workspace
    from rolefit.text import line

    settings, notices = options.settings_from(args), Notices()
    readable = [args.jd, *([] if args.anonymous else known_folders(settings))]
    async with open_workspace(settings, notices, readable=readable, writable=[args.out]) as workspace:
        path = workspace.files.for_server
        for head in await latest_runs(workspace, path(args.jd)):
            notices.notice(
                line(f"Packing the shortlist for {head.job.title or head.job.path}, {moment(head.created)}.")
            )
            show(line(await write_pack(workspace, head.run_id, path(args.out), anonymous=args.anonymous)))
