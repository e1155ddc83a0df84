"""`rolefit criteria`, which writes a criteria file, and the flags with which `rolefit match` reads one."""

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
    from rolefit.advert.criteria_file import CriteriaFile
    from rolefit.model import OpenJob
    from rolefit.model.criteria import CriteriaReview

file_option = click.option(
    "--criteria", type=options.home_path, metavar="FILE", help="edited requirements, as CSV or XLSX; saved with the job"
)
reset_option = click.option("--reset-criteria", is_flag=True, help="drop the job's saved criteria")


@command
@options.jd("a job description")
# Not --out: ROLEFIT_OUT names the folder for reports.
@click.option(
    "-o", "--output", type=Path, metavar="FILE", help="a .csv or .xlsx file (default: CSV on standard output)"
)
@click.option("--overwrite", is_flag=True, help="replace that file if it exists")
@click.option("--from-text", is_flag=True, help="start from the job's text, not its saved criteria")
@click.option("--update", is_flag=True, help="write the saved criteria with what an edit of the job adds and drops")
@click.option("--draft", is_flag=True, help="have a chat model propose five to ten short criteria from the job's text")
@options.settings(options.server, options.vocabulary, *options.llm("the chat model for --draft"), options.llm_url)
async def run(
    settings: Settings, jd: str, output: Path | None, overwrite: bool, from_text: bool, update: bool, draft: bool
) -> None:
    """Show how a job's requirements are understood, and write them as a file for `rolefit match --criteria`.

    Nothing is saved with the job until you give that file to `rolefit match`.
    """
    from rolefit.cli.console import Terminal
    from rolefit.reports.criteria import write_csv
    from rolefit.reports.terminal import print_criteria
    from rolefit.service.criteria import open_only_job, review_criteria, review_draft, updated_criteria

    options.refuse_together({"--from-text": from_text, "--update": update})
    options.refuse_together({"--draft": draft, "--update": update})
    if draft and output and output.exists() and not overwrite:  # before a model is paid for its draft
        raise _exists(output)
    terminal = Terminal()
    async with options.workspace(settings, jd, terminal=terminal) as workspace:
        opened = await open_only_job(workspace, workspace.files.for_server(jd), from_text=from_text)
        if draft:
            review, notices = await review_draft(workspace, opened)
            notices.append("A model drafted these. Check each against the advert before you rank with it.")
        else:
            review = review_criteria(workspace, opened, opened.job.requirements)
            if update and (changes := review.changes):
                review = review_criteria(workspace, opened, updated_criteria(opened, changes))
            notices = _notices(opened, review, update) if opened.job.requirements else []
    print_criteria(review, terminal.errors)
    for notice in notices:
        notify(notice)
    if output:  # with no requirement too, since the lines that were passed over are then the way to start
        _write_file(output, review, overwrite)
    if not draft:
        opened.check()
    if not output:
        sys.stdout.buffer.write(write_csv(review).encode(errors="replace"))


def _notices(opened: "OpenJob", review: "CriteriaReview", update: bool) -> list[str]:
    from rolefit.model.notices import near_copy_notices

    notices = [*opened.job.warnings, *near_copy_notices(review.near_copies)]
    if opened.criteria == "saved":
        notices.append("These are the job's saved criteria. --from-text starts again from its text.")
    if review.changes is None:
        return notices + ["The job has not been edited under saved criteria, so --update changes nothing."] * update
    if not update:
        return [
            *notices,
            "--update writes them with the changes. To confirm them as they are, give this file to --criteria.",
        ]
    by_hand = len(review.changes.items) - len(review.changes.certain)
    rest = f", but for {by_hand} that you may want to drop by hand" if by_hand else ""
    return [*notices, f"The file has these changes{rest}."]


def _write_file(path: Path, review: "CriteriaReview", overwrite: bool) -> None:
    from rolefit.reports.criteria import criteria_file

    format = path.suffix.lower().removeprefix(".")
    if format in ("xls", "xlsm", "xlsb", "ods"):
        raise RolefitError(f"rolefit does not write .{format} files. End the name with .xlsx or .csv.")
    content = criteria_file(review, format)
    try:
        with path.open("wb" if overwrite else "xb") as file:
            file.write(content)
    except FileExistsError:
        raise _exists(path) from None
    except OSError as error:
        raise RolefitError(f"Cannot write {path} ({error.strerror}). Choose another file.") from error
    notify(f"Wrote {path}. Edit it, then give it to `rolefit match` with --criteria.")


def _exists(path: Path) -> RolefitError:
    return RolefitError(f"{path} exists, and may hold your edits. Add --overwrite to replace it.")


def read_criteria_file(path: Path) -> "CriteriaFile":
    """Read the file that --criteria names."""
    from rolefit.advert.criteria_file import read_criteria

    try:
        return read_criteria(path.read_bytes(), str(path))
    except OSError as error:
        raise RolefitError(f"Cannot read {path} ({error.strerror}). `rolefit criteria` writes such a file.") from error
