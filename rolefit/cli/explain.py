"""`rolefit explain`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show
from rolefit.settings import Settings


@command
@click.argument("resume")
@click.argument("other", required=False)
@click.option("--jd", required=True, metavar="JOB", help="the job description")
@options.settings(options.server, *options.LLM, *options.MODELS)
async def run(settings: Settings, jd: str, resume: str, other: str | None) -> None:
    """Show where the score of RESUME comes from, or why it is above or below the resume OTHER."""
    from rolefit.reports.explain import explain_one, explain_pair
    from rolefit.service.ranking import compare

    resumes = [resume, other] if other else [resume]
    async with options.workspace(settings, jd, *resumes) as workspace:
        path = workspace.files.for_server
        found = [await compare(workspace, path(each), path(jd)) for each in resumes]
    job, candidates = found[0].job, [each.candidate for each in found]
    show(explain_pair(job, *candidates) if other else explain_one(job, candidates[0]))
