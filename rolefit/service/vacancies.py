"""The jobs that there are, and how far each has got."""

from collections.abc import Callable

from pydantic import BaseModel

from rolefit.agent.jobs import job_paths, read_job
from rolefit.agent.workspace import Workspace
from rolefit.model import JobError


class ListedJob(BaseModel, use_attribute_docstrings=True):
    job: str
    """The path that other tools take."""
    title: str | None = None
    criteria: int = 0
    """How many it has."""
    ranked: str | None = None
    """When it was last ranked, if ever."""
    candidates: int | None = None
    """How many that ranking holds."""
    outdated: bool = False
    """The advert or its criteria have changed since."""
    problem: str | None = None
    """Why it cannot be read."""


async def find_jobs(workspace: Workspace, visible: Callable[[str], bool], folder: str) -> list[str]:
    """The paths of the files in a folder of jobs, and of any other `visible` file that has been read as a job."""
    files = workspace.files
    try:
        found = set(await job_paths(workspace, folder)) if visible(files.locate(folder)) else set()
    except JobError:  # there is none yet
        found = set()
    known = [path for place in workspace.store.jobs.locations() if visible(place) and (path := files.path_of(place))]
    return sorted(found | {info.path for path in known if path not in found and (info := await files.find(path))})


async def describe_job(workspace: Workspace, path: str) -> ListedJob:
    try:
        opened = await read_job(workspace, path)
    except JobError as error:
        return ListedJob(job=path, problem=str(error))
    listed = ListedJob(job=path, title=opened.job.title, criteria=len(opened.job.requirements))
    for run in workspace.store.runs.rankings(opened.id, limit=1):
        listed.ranked, listed.candidates, listed.outdated = run.head.created, run.candidates, run.predates(opened)
    return listed
