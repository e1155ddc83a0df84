"""`rolefit explain`."""

import click

from rolefit.cli import options
from rolefit.cli.command import command
from rolefit.cli.output import show
from rolefit.errors import RolefitError
from rolefit.settings import Settings


@command
@click.argument("resume")
@click.argument("others", nargs=-1, metavar="[OTHER]...")
@click.option("--jd", required=True, metavar="JOB", help="the job description, or a folder of them")
@options.settings(options.server, *options.LLM, *options.MODELS)
async def run(settings: Settings, jd: str, resume: str, others: tuple[str, ...]) -> None:
    """Show where the score of RESUME comes from, or why it is above or below the resume OTHER.

    Up to five finalists are set side by side.

    With a folder of jobs, list them for RESUME, best first, with the gaps for each.
    """
    from rolefit.reports.best_job import explain_jobs
    from rolefit.reports.explain import explain_finalists, explain_one
    from rolefit.reports.finalists import check_count
    from rolefit.service.ranking import compare, compare_with_jobs

    resumes = [resume, *others]
    if others:
        check_count(len(resumes))
    async with options.workspace(settings, jd, *resumes) as workspace:
        path = workspace.files.for_server
        info = await workspace.files.find(path(jd))
        if info is None or info.type == "file":
            found = [await compare(workspace, path(each), path(jd)) for each in resumes]
            job, candidates = found[0].job, [each.candidate for each in found]
            show(explain_finalists(job, candidates) if others else explain_one(job, candidates[0]))
            return
        if others:
            raise RolefitError(f"People are compared on one job, and {jd} is a folder. Give --jd the job's file.")
        found, failures = await compare_with_jobs(workspace, path(resume), info.path)
    show(explain_jobs([(each.job, each.candidate) for each in found], workspace.files.for_user))
    if failures:
        raise RolefitError("\n".join([*failures, "The other jobs are listed."]))
