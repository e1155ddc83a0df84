"""`rolefit criteria`, which writes a criteria file, and the flags with which `rolefit match` reads one."""

import dataclasses
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify
from rolefit.errors import RolefitError
from rolefit.settings import Settings

if TYPE_CHECKING:
    from rolefit.agent.state import Criteria

file_option = click.option(
    "--criteria", type=options.home_path, metavar="FILE", help="edited requirements; they are saved with the job"
)
reset_option = click.option("--reset-criteria", is_flag=True, help="drop the job's saved criteria")


@command
@options.jd("a job description")
# Not --out: ROLEFIT_OUT names the folder for reports.
@click.option("-o", "--output", type=Path, metavar="FILE", help="the CSV file (default: standard output)")
@click.option("--overwrite", is_flag=True, help="replace that file if it exists")
@click.option("--from-text", is_flag=True, help="start from the job's text, not its saved criteria")
@options.settings(options.server)
async def run(settings: Settings, jd: str, output: Path | None, overwrite: bool, from_text: bool) -> None:
    """Write a job's requirements as a file that you can edit, and then give to `rolefit match --criteria`."""
    from rolefit.agent.jobs import job_paths, read_job
    from rolefit.matching.criteria import write_criteria
    from rolefit.matching.job import parse_jd

    async with options.workspace(settings, jd) as workspace:
        paths = await job_paths(workspace, workspace.files.for_server(jd))
        if len(paths) > 1:
            raise RolefitError(f"{jd} holds {len(paths)} jobs. Give one of them with --jd.")
        opened = await read_job(workspace, paths[0])
    if from_text:
        opened = dataclasses.replace(opened, job=parse_jd(opened.job.text), criteria="job")
    opened.check()
    saved = ["These are the job's saved criteria. --from-text starts again from its text."]
    for notice in saved if opened.criteria == "saved" else opened.job.warnings:
        notify(notice)
    text = write_criteria(opened.job.requirements)
    if output is None:
        sys.stdout.buffer.write(text.encode(errors="replace"))
    else:
        _write_file(output, text, overwrite)


def _write_file(path: Path, text: str, overwrite: bool) -> None:
    try:
        # Without the byte order mark, Excel reads the file in the system's code page.
        with path.open("w" if overwrite else "x", encoding="utf-8-sig", errors="replace") as file:
            file.write(text)
    except FileExistsError:
        raise RolefitError(f"{path} exists, and may hold your edits. Add --overwrite to replace it.") from None
    except OSError as error:
        raise RolefitError(f"Cannot write {path} ({error.strerror}). Choose another file.") from error
    notify(f"Wrote {path}. Edit it, then give it to `rolefit match` with --criteria.")


def read_criteria_file(path: Path) -> "Criteria":
    """Read the file that --criteria names."""
    from rolefit.agent.state import Criteria
    from rolefit.matching.criteria import read_criteria

    try:
        return Criteria(*read_criteria(path.read_bytes(), str(path)))
    except OSError as error:
        raise RolefitError(f"Cannot read {path} ({error.strerror}). `rolefit criteria` writes such a file.") from error
