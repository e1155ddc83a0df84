"""`rolefit decide`."""

from typing import Literal

import click

from rolefit.cli import options, recording
from rolefit.cli.command import command
from rolefit.cli.output import show
from rolefit.settings import Settings
from rolefit.text import line


@command
@click.argument("resume")
@click.argument("decision", type=click.Choice(["approve", "reject", "undo"], case_sensitive=False))
@recording.job
@click.option("--note", default="", show_default=False, metavar="TEXT", help="why, for yourself and other reviewers")
@click.option("--criterion", multiple=True, metavar="ID", help="one that a rejection rests on, such as R3; repeatable")
@options.reviewer
@options.settings(options.server)
async def run(
    settings: Settings,
    jd: str,
    resume: str,
    decision: Literal["approve", "reject", "undo"],
    note: str,
    criterion: tuple[str, ...],
    reviewer: str,
) -> None:
    """Put RESUME on the job's shortlist, take it off, or undo that. It stands through every later ranking."""
    from rolefit.reports.wording import reason_for_applicant
    from rolefit.service import review

    async with options.workspace(settings, jd, resume) as workspace:
        opened, document = await review.job_and_person(workspace, *map(workspace.files.for_server, (jd, resume)))
        criteria = [review.find_requirement(opened.job.requirements, each) for each in criterion]
        made = review.make_decision(decision, reviewer, note.strip(), None, "shell", criteria)
        recording.record(workspace.store, opened, document, resume, made)
    if reason := reason_for_applicant(made):
        show(line(f"Reason to give: {reason}"))
