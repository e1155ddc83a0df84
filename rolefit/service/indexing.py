"""Indexing a whole archive ahead of time."""

from typing import NamedTuple

from rolefit.agent.pool import PoolFile, Problem, find_folder, is_report, read_new, resume_extensions, survey
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.store.documents import Card


class Indexed(NamedTuple):
    files: int
    new: int
    """The documents that were not in the index before."""
    set_aside: list[PoolFile]


async def index_folder(workspace: Workspace, path: str) -> Indexed:
    """Work is stored batch by batch, so after an interruption only the rest is done."""
    folder = await find_folder(workspace, path)
    pool = await survey(workspace, folder, is_report, resume_extensions())
    if not pool:
        raise RolefitError(
            f"There are no resumes in {workspace.files.for_user(folder)}. Give the folder that has them."
        )
    index = (await workspace.models()).index
    held = {*index.held()}
    await read_new(workspace, pool, workspace.observer)
    documents = {file.content.id for file in pool if isinstance(file.content, Card)}
    await index.add(documents, workspace.observer.progress, check=True)
    return Indexed(len(pool), len(documents - held), [file for file in pool if isinstance(file.content, Problem)])
