"""Reading job descriptions, and settling what each one asks for."""

import contextlib
import dataclasses
import difflib
import os
from collections.abc import Sequence
from pathlib import Path

from rolefit.advert.checks import check_criteria
from rolefit.advert.reader import parse_jd
from rolefit.agent.files import is_remote, is_within
from rolefit.agent.pool import is_litter, is_report
from rolefit.agent.workspace import Workspace
from rolefit.hashing import text_hash
from rolefit.matching.stages import Stages
from rolefit.mcp.errors import MCPToolError
from rolefit.model import JobError, OpenJob, Requirement
from rolefit.model.criteria import text_key
from rolefit.model.job import ADVERT_EDITED, CriteriaOrigin
from rolefit.store import Store
from rolefit.store.jobs import PIPED

STANDARD_INPUT = "-"
_EDITED_IN_THE_APP = "The job description was edited in the app, and that text is used in place of its file's."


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
    store, location = workspace.store, workspace.files.locate(read["path"])
    edited = store.edits.job_text(
        location, text_hash(read["content"]), lambda place: _is_beside(store, place, location)
    )
    opened = await open_job(workspace, read["path"], edited or read["content"], stages)
    opened.job.warnings += [_EDITED_IN_THE_APP] * bool(edited)
    opened.job.warnings += [f"In the job description: {warning}" for warning in read["warnings"]]
    return opened


async def open_job(workspace: Workspace, path: str, text: str, stages: Stages | None = None) -> OpenJob:
    """Without `stages` the text is parsed in this process, and no model is loaded."""
    job = await stages.parse_jd(text) if stages else parse_jd(text)
    hashed = text_hash(text)
    location = PIPED + hashed if path == STANDARD_INPUT else workspace.files.locate(path)
    others = await _other_job_files(workspace, location)
    job_id = workspace.store.jobs.identify(location, hashed, job.title, others.__contains__)
    opened = OpenJob(job_id, path, location, hashed, job, advert=job)
    if (saved := workspace.store.jobs.criteria(job_id)) is None:
        return opened
    # An earlier release may have saved what is no longer allowed, such as a ceiling on years.
    requirements, warnings = check_criteria(saved.requirements)
    edited = workspace.store.jobs.edited_since_saved(job_id)
    if edited and saved.copied and _is_another_role(saved.job_text or "", text):
        workspace.store.jobs.drop_criteria(job_id)
        job.warnings.append(
            "This job was rewritten from a copy, so the criteria that came with the copy no longer apply."
        )
        return opened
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


def _is_another_role(earlier: str, text: str) -> bool:
    """True if less than half of the two adverts' lines are the same."""
    before, after = (list(filter(None, map(text_key, each.splitlines()))) for each in (earlier, text))
    return difflib.SequenceMatcher(None, before, after).ratio() < 0.5


async def _other_job_files(workspace: Workspace, location: str) -> set[str]:
    """Find the known job files that are still there beside the one at `location`, which tells a copy from a move."""
    files, known = workspace.files, workspace.store.jobs.locations()
    found = {place for place in known if _is_beside(workspace.store, place, location)}
    for place in [] if location in known else list(filter(is_remote, found)):
        with contextlib.suppress(MCPToolError):
            if (path := files.path_of(place)) and await files.find(path) is None:
                found.remove(place)
    return found


def _is_beside(store: Store, place: str, location: str) -> bool:
    """Whether another file may be at `place`. The disk is asked, since the file server may not reach it."""
    return (is_remote(place) or os.path.lexists(place)) and not _is_same_file(store, place, location)


def _is_same_file(store: Store, place: str, location: str) -> bool:
    """True for one file under two spellings, and for its twin in a project that was copied with its data folder."""
    with contextlib.suppress(OSError, ValueError):
        if os.path.samefile(place, location):
            return True
        data = Path(os.path.abspath(store.folder))
        within = Path(location).relative_to(data.parent).parts
        other_data = Path(*Path(place).parts[: -len(within)], data.name)
        return Path(place).parts[-len(within) :] == within and Store.exists(other_data)
    return False
