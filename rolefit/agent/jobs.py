"""Reading job descriptions, and settling what each one asks for."""

import dataclasses
import os
from collections.abc import Sequence

from rolefit.advert.checks import check_criteria
from rolefit.advert.reader import parse_jd
from rolefit.agent.files import is_remote, is_within
from rolefit.agent.pool import is_litter, is_report
from rolefit.agent.workspace import Workspace
from rolefit.hashing import text_hash
from rolefit.matching.stages import Stages
from rolefit.mcp.errors import MCPToolError
from rolefit.model import JobError, OpenJob, Requirement
from rolefit.model.job import ADVERT_EDITED, CriteriaOrigin

STANDARD_INPUT = "-"


async def job_paths(workspace: Workspace, path: str, others: Sequence[str] = ()) -> list[str]:
    """The job at a path, or all those in a folder. Reports are not jobs, nor is what lies in `others` below it."""
    files = workspace.files
    info = await files.find(path)
    if info is None:
        raise JobError(f"There is no job description at {files.for_user(path)}. Give its file or folder with --jd.")
    if info.type == "file":
        return [info.path]
    below = [place for place in map(files.locate, others) if not is_within(files.locate(info.path), place)]
    paths = [
        each.path
        for each in (await files.list(info.path)).entries
        if each.type not in ("directory", "container") and not is_litter(each) and not is_report(each.path)
        if not any(is_within(files.locate(each.path), place) for place in below)
    ]
    if paths:
        return paths
    raise JobError(f"{files.for_user(path)} holds no job description. Put one there, or give its file with --jd.")


async def read_job(workspace: Workspace, path: str, stages: Stages | None = None) -> OpenJob:
    """The job in a file, with its saved criteria if it has any."""
    try:
        read = await workspace.files.read(path)
    except MCPToolError as error:
        raise JobError(f"Cannot read the job description {workspace.files.for_user(path)}: {error.message}") from error
    opened = await open_job(workspace, read["path"], read["content"], stages)
    opened.job.warnings += [f"In the job description: {warning}" for warning in read["warnings"]]
    return opened


async def open_job(workspace: Workspace, path: str, text: str, stages: Stages | None = None) -> OpenJob:
    """Without `stages` the text is parsed in this process, and no model is loaded."""
    job = await stages.parse_jd(text) if stages else parse_jd(text)
    hashed = text_hash(text)
    location = f"stdin:{hashed}" if path == STANDARD_INPUT else workspace.files.locate(path)
    job_id = workspace.store.jobs.identify(location, hashed, job.title, _may_exist)
    opened = OpenJob(job_id, path, location, hashed, job, advert=job)
    if (saved := workspace.store.jobs.criteria(job_id)) is None:
        return opened
    # An earlier release may have saved what is no longer allowed, such as a ceiling on years.
    requirements, warnings = check_criteria(saved.requirements)
    edited = workspace.store.jobs.edited_since_saved(job_id)
    return with_criteria(opened, requirements, "saved", [ADVERT_EDITED] * edited + warnings, edited=edited)


def with_criteria(
    opened: OpenJob,
    requirements: list[Requirement],
    origin: CriteriaOrigin,
    warnings: list[str],
    *,
    edited: bool = False,
) -> OpenJob:
    """Return the job with these criteria in place of those in its text."""
    job = opened.advert.model_copy(update={"requirements": requirements, "warnings": warnings})
    return dataclasses.replace(opened, job=job, criteria=origin, edited_since_saved=edited)


def _may_exist(location: str) -> bool:
    """Tells a copied job from a renamed one. The old place is outside what the server was given, so it cannot say."""
    return is_remote(location) or os.path.lexists(location)
