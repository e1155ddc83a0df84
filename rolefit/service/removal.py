"""Removing a file or a job, and marking the files that were set aside. Unlike an erasure, it keeps the decisions."""

import os
import posixpath
from collections.abc import Iterable

from rolefit.agent.edits import mark_key
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.files.names import SERVED_EXTENSIONS, extension
from rolefit.mcp.errors import CODES, MCPToolError
from rolefit.model import PoolFile, Problem
from rolefit.service.documents import Saved, add_file, is_packed
from rolefit.store.edits import Mark


def can_delete(file: PoolFile) -> bool:
    """The file server deletes no part of another file, and no type of file that it does not serve."""
    return extension(file.source) in SERVED_EXTENSIONS and not is_packed(file.source)


async def remove_file(workspace: Workspace, file: PoolFile, *, is_job: bool = False) -> None:
    """Delete the file. One in the resume folder that cannot be deleted is set aside as removed."""
    files = workspace.files
    if not is_job and not can_delete(file):
        mark_files(workspace, "removed", [file])
        return
    if file.version and (await files.info(file.source)).version != file.version:
        raise RolefitError("The file has changed since it was shown, so it was not removed. Look at it again.")
    try:
        await files.delete(file.source)
    except MCPToolError as error:
        if error.code != CODES["forbidden"]:
            raise
        raise RolefitError(
            f"rolefit may only read {files.for_user(file.source)}, so it cannot remove it. "
            "Delete it yourself, or start `rolefit review` with its folder."
        ) from error
    workspace.store.edits.note_deleted(files.locate(file.source))


async def move_file(workspace: Workspace, file: PoolFile, folder: str, *, is_job: bool) -> Saved:
    """Move a job that is really a resume, or the other way round. `is_job` says which it was taken for."""
    content = await workspace.files.read_bytes(file.source)
    saved = await add_file(workspace, folder, posixpath.basename(file.source), content, is_job=not is_job)
    if len({os.path.realpath(workspace.files.locate(path)) for path in (saved.path, file.source)}) == 1:
        raise RolefitError(
            "That folder has the very same file, so nothing was moved. Keep the jobs and the resumes in two folders."
        )
    await remove_file(workspace, file, is_job=is_job)
    return saved


def mark_files(workspace: Workspace, mark: Mark, files: Iterable[PoolFile], *, on: bool = True) -> None:
    workspace.store.edits.mark(mark, [mark_key(workspace, file) for file in files], on=on)


def marked_files(workspace: Workspace, mark: Mark, files: Iterable[PoolFile]) -> set[str]:
    """The sources of those of the files that have the mark."""
    keys = workspace.store.edits.marked(mark)
    return {file.source for file in files if keys and mark_key(workspace, file) in keys}


def settled_files(workspace: Workspace, files: list[PoolFile]) -> set[str]:
    """The sources of the files that need nobody's attention: a reviewer has handled, replaced or removed them."""
    covered = {file.source for file in files if isinstance(file.content, Problem) and file.content.covers}
    return covered | marked_files(workspace, "handled", files)
