"""A resume folder that is kept read, for a program that stays open."""

import asyncio
import contextlib
from collections.abc import Sequence

from rolefit.agent.files import is_within
from rolefit.agent.observer import Observer
from rolefit.agent.pool import is_report, read_new, resume_extensions, survey
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.mcp.errors import MCPToolError
from rolefit.model import DocumentSummary, PoolFile, Problem
from rolefit.service.workspaces import own_files

_WATCH_SECONDS = 30
_RETRY_SECONDS = 2


class ResumeFolder:
    """`path` is the server's. rolefit's own files and what lies in `own`, such as the jobs, are never resumes."""

    def __init__(self, workspace: Workspace, path: str, own: Sequence[str] = ()) -> None:
        self.path = path
        self.revision = 0
        """0 until the folder has been read. It grows with each change."""
        self._workspace = workspace
        locate = workspace.files.locate
        places = map(locate, (*own, *own_files(workspace)))
        self._own = [place for place in places if not is_within(locate(path), place)]
        self._turn = asyncio.Lock()
        self._pool: list[PoolFile] = []
        self._erased: set[str] = set()

    def files(self) -> list[PoolFile]:
        """The files as last read, but not an erased person's, whose name it may bear. Any thread may call this."""
        pool, erased = self._pool, self._workspace.store.documents.erased()

        def shown(content: DocumentSummary | Problem | None) -> bool:
            if isinstance(content, DocumentSummary):
                return content.id not in erased and content.text_hash not in erased
            # An unreadable file has no hash at hand, so after an erasure it waits for the next reading.
            return content is not None and content.reason != "erased" and erased == self._erased

        return [file for file in pool if shown(file.content)]

    async def refresh(self, observer: Observer) -> None:
        workspace = self._workspace
        async with self._turn:
            erased, pool = workspace.store.documents.erased(), []
            info = await workspace.files.find(self.path)
            if info:
                before = self._pool if erased == self._erased else []
                pool = await survey(workspace, info.path, self._excluded, resume_extensions(), before)
                await read_new(workspace, pool, observer)
            changed = not self.revision or (pool, erased) != (self._pool, self._erased)
            self._pool, self._erased = pool, erased
            self.revision += changed

    async def follow(self, observer: Observer) -> None:
        """Read the folder, and again whenever it changes. Ends only by being cancelled."""
        while True:
            token = None
            with contextlib.suppress(MCPToolError):  # the folder may not exist yet
                token = (await self._workspace.files.changes(self.path, None)).token
            await self.refresh(observer)
            if not (token and await until_changed(self._workspace, self.path, token)):
                await asyncio.sleep(_RETRY_SECONDS)

    def _excluded(self, path: str) -> bool:
        location = self._workspace.files.locate(path)
        return is_report(path) or any(is_within(location, place) for place in self._own)


async def until_changed(workspace: Workspace, folder: str, token: str) -> bool:
    """Wait for a change to anything but a report. False if the watch fails: the next listing meets the error itself."""
    with contextlib.suppress(RolefitError):
        while True:
            token, paths, reset = await workspace.files.changes(folder, token, _WATCH_SECONDS)
            if reset or not all(map(is_report, paths)):
                return True
    return False
