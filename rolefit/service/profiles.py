"""The profiles of one resume, or of a folder of them."""

from collections.abc import Iterator
from typing import NamedTuple

from rolefit.agent.accounting import account
from rolefit.agent.files import SharedFile
from rolefit.agent.pool import is_report, read_new, read_resume, resume_extensions, survey
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.model import SetAside
from rolefit.resume.model import Resume


class Profiles(NamedTuple):
    resumes: Iterator[tuple[str, Resume]]
    """Each with its path. They are loaded one by one, while the workspace is open."""
    set_aside: list[SetAside]
    is_folder: bool


async def read_profiles(workspace: Workspace, path: str) -> Profiles:
    """A folder, a resume book or an export gives the people that a ranking of it would list."""
    info, shown = await workspace.files.find(path), workspace.files.for_user(path)
    if info is None:
        raise RolefitError(f"There is no resume or folder at {shown}.")
    if info.type == "file" and not isinstance((await workspace.files.parse([info.path]))[0], SharedFile):
        file, document = await read_resume(workspace, path)
        return Profiles(_load(workspace, {file.path: document.id}), [], is_folder=False)
    pool = await survey(workspace, info.path, is_report, resume_extensions())
    if not pool:
        raise RolefitError(f"There are no resumes in {shown}. Give the folder that has them.")
    await read_new(workspace, pool, workspace.observer)
    applicants, aside = account(pool, {})
    return Profiles(_load(workspace, {each.file.path: each.document.id for each in applicants}), aside, is_folder=True)


def _load(workspace: Workspace, documents: dict[str, str]) -> Iterator[tuple[str, Resume]]:
    return (
        (path, resume) for path in sorted(documents) if (resume := workspace.store.documents.resume(documents[path]))
    )
