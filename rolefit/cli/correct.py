"""`rolefit correct`."""

import shlex
from typing import Any

import click

from rolefit.cli import options, recording
from rolefit.cli.command import command
from rolefit.cli.output import notify, show
from rolefit.settings import Settings
from rolefit.text import line

_STATUSES = ["met", "partial", "missing", "unclear", "undo"]


@command
@click.argument("resume", required=False)
@click.argument("requirement", required=False)
@click.argument("status", required=False, type=click.Choice(_STATUSES, case_sensitive=False))
@recording.job
@click.option("--quote", default="", show_default=False, metavar="TEXT", help="the words of the resume that show it")
@click.option(
    "--note", default="", show_default=False, metavar="TEXT", help="how it is known, where the resume does not show it"
)
@click.option("--export", is_flag=True, help="write the job's corrections to --out, for `rolefit eval verdicts`")
@options.out
@options.reviewer
@options.settings(options.server)
async def run(settings: Settings, jd: str, export: bool, out: str, **correction: Any) -> None:
    """Correct the status of REQUIREMENT, such as R3, for RESUME. The score and the order follow at once.

    met and partial need --quote or --note. Other applicants whose resumes say much the same are listed, each with
    the command that corrects them too.
    """
    options.refuse_together({"--export": export, "RESUME": correction["resume"]})
    if export:
        await _export(settings, jd, out)
    elif correction["status"] is None:
        raise click.UsageError("Give the resume, the requirement and its status, such as: ana.pdf R3 met")
    else:
        await _correct(settings, jd, **correction)


async def _correct(
    settings: Settings, jd: str, resume: str, requirement: str, status: Any, quote: str, note: str, reviewer: str
) -> None:
    from rolefit.service import review
    from rolefit.service.similar import similar_applicants

    async with options.workspace(settings, jd, resume) as workspace:
        store, files = workspace.store, workspace.files
        opened, document = await review.job_and_person(workspace, *map(files.for_server, (jd, resume)))
        asked = review.find_requirement(opened.job.requirements, requirement)
        text = review.stored_resume(store, document.id)
        made = review.make_correction(text, asked, status, reviewer, "shell", quote=quote, note=note)
        if not (ranked := recording.record(store, opened, document, resume, made)) or status == "undo":
            return
        ranking, candidate = ranked
        there = next((each for each in ranking.job.scored if made.is_about(each)), None)
        if there is None or candidate.score is None:
            notify("The latest ranking did not judge them on it. It will count from the next `rolefit match`.")
            return
        offers = similar_applicants(store, ranking, candidate, there)
    if offers:
        show("\nThese resumes say much the same. Run the command for each that you accept.")
    flags = ["--jd", jd, f"--reviewer={made.reviewer}"]
    flags += [f"--data-dir={settings.data_dir}"] * (settings.data_dir != Settings.data_dir)
    for other, now, passage, _ in offers:
        show(line(f"{other.name or other.path}, rank {other.rank}, now {now}:"))
        arguments = [f"--quote={line(passage.quote)}", "--", files.for_user(other.source), asked.id, status]
        show(f"  rolefit correct {shlex.join([*flags, *arguments])}")


async def _export(settings: Settings, jd: str, out: str) -> None:
    from rolefit.reports.wording import count
    from rolefit.service.labels import write_correction_set

    async with options.workspace(settings, jd, writable=[out]) as workspace:
        folder, labels = await write_correction_set(workspace, *map(workspace.files.for_server, (jd, out)))
    show(line(folder))
    notify(f"Wrote {count(labels, 'correction')}, with the resumes' text. `rolefit eval verdicts` takes this folder.")
