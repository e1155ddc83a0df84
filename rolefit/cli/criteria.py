"""`rolefit criteria`: write a job's requirements as a file that a recruiter can edit."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from rolefit.cli import options
from rolefit.errors import RolefitError

if TYPE_CHECKING:
    from rolefit.model.job import Job


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--jd", default="job_descriptions", metavar="PATH", help="a job description")
    # Not --out: ROLEFIT_OUT names the folder for reports.
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="the CSV file (default: standard output)")
    parser.add_argument("--overwrite", action="store_true", help="replace that file if it exists")
    parser.add_argument("--from-text", action="store_true", help="start from the job's text, not its saved criteria")
    options.add_server_argument(parser)
    options.add_data_arguments(parser)


def run(args: argparse.Namespace) -> int:
    import asyncio

    from rolefit.matching.criteria import write_criteria

    text = write_criteria(asyncio.run(_read_job(args)).requirements)
    if args.output is None:
        sys.stdout.buffer.write(text.encode(errors="replace"))
        return 0
    try:
        # Without the byte order mark, Excel reads the file in the system's code page.
        with args.output.open("w" if args.overwrite else "x", encoding="utf-8-sig", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise RolefitError(f"{args.output} exists, and may hold your edits. Add --overwrite to replace it.") from None
    except OSError as error:
        raise RolefitError(f"Cannot write {args.output} ({error.strerror}). Choose another file.") from error
    print(f"Wrote {args.output}. Edit it, then give it to `rolefit match` with --criteria.", file=sys.stderr)
    return 0


async def _read_job(args: argparse.Namespace) -> "Job":
    import dataclasses

    from rolefit.agent.jobs import job_paths, read_job
    from rolefit.cli.console import Notices
    from rolefit.matching.job import parse_jd
    from rolefit.service.workspaces import open_workspace

    async with open_workspace(options.settings_from(args), Notices(), readable=[args.jd]) as workspace:
        paths = await job_paths(workspace, workspace.files.for_server(args.jd))
        if len(paths) > 1:
            raise RolefitError(f"{args.jd} holds {len(paths)} jobs. Give one of them with --jd.")
        opened = await read_job(workspace, paths[0])
        if args.from_text:
            opened = dataclasses.replace(opened, job=parse_jd(opened.job.text), criteria="job")
        opened.check()
        saved = ["These are the job's saved criteria. --from-text starts again from its text."]
        for notice in saved if opened.criteria == "saved" else opened.job.warnings:
            workspace.observer.notice(notice)
        return opened.job
