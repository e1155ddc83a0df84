"""`rolefit pack`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import notify, show
from rolefit.settings import Settings
from rolefit.text import line


@command
@options.jd("a job that has been ranked, or a folder of them")
@options.out
@click.option("--anonymous", is_flag=True, help="leave out names, contact details and file names")
@click.option("--notes", is_flag=True, help="include reviewers' notes, which are otherwise left out")
@options.settings(options.server)
async def run(settings: Settings, jd: str, out: str, anonymous: bool, notes: bool) -> None:
    """Write a job's latest shortlist and its resumes as one ZIP, for the hiring manager."""
    from rolefit.reports.wording import moment
    from rolefit.service.exports import latest_runs, write_pack
    from rolefit.service.workspaces import known_folders, require_store

    require_store(settings)
    resumes = [] if anonymous else known_folders(settings)
    async with options.workspace(settings, jd, *resumes, writable=[out]) as workspace:
        path = workspace.files.for_server
        for head in await latest_runs(workspace, path(jd)):
            notify(line(f"Packing the shortlist for {head.job.title or head.job.path}, {moment(head.created)}."))
            show(line(await write_pack(workspace, head.run_id, path(out), anonymous=anonymous, notes=notes)))
