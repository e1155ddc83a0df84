"""What the matching server's tools share: one workspace, and the folders that they may reach."""

import asyncio
import functools
import os
from collections.abc import Awaitable, Callable
from typing import Any

from rolefit.agent.files import is_within
from rolefit.agent.observer import Observer
from rolefit.agent.workspace import Workspace
from rolefit.files.roots import Roots
from rolefit.mcp.context import Context
from rolefit.mcp.errors import CODES, MCPToolError, ToolError
from rolefit.mcp.tools import Tool
from rolefit.service.library import Library

JOBS, REPORTS = "job_descriptions", "logs"


class ToolProgress(Observer):
    """An observer that keeps the notices, and adds up a run's steps, since MCP wants one number that only rises."""

    def __init__(self, context: Context) -> None:
        self._context, self._step, self._before, self._total = context, "", 0, 0
        self.notices: list[str] = []

    def progress(self, step: str, done: int, total: int) -> None:
        if step != self._step:
            self._step, self._before, self._total = step, self._before + self._total, total
        self._context.progress(self._before + done, self._before + total, step)

    def notice(self, text: str) -> None:
        self.notices.append(text)


class ServerScope:
    def __init__(self, open_workspace: Callable[[], Awaitable[Workspace]], roots: Roots) -> None:
        self._open_workspace, self._opening, self._is_open = open_workspace, asyncio.Lock(), False
        self._roots = [spelling(root.path) for root in roots.served for spelling in (str, os.path.realpath)]
        self.resumes = roots.resumes
        self.not_resumes = jobs, _ = tuple(os.path.join(roots.base, name) for name in (JOBS, REPORTS))
        self._resume_folders = [root.path for root in roots.served if root.path not in self.not_resumes]
        self._job_folders = [jobs] * self.is_served(jobs)

    def is_served(self, location: str) -> bool:
        return any(is_within(location, root) for root in self._roots)

    def tool(self, handler: Callable[[Any, Context], Awaitable[Any]], **hints: Any) -> Tool:
        """Make a tool that opens the workspace first. A failure of the file server behind it keeps its code."""

        @functools.wraps(handler)
        async def call(given: Any, context: Context) -> Any:
            try:
                await self._open()
                return await handler(given, context)
            except Exception as error:
                cause = error if isinstance(error, MCPToolError) else error.__cause__
                if not isinstance(cause, MCPToolError):
                    raise
                kinds = [k for k, code in CODES.items() if k == cause.kind or (not cause.kind and code == cause.code)]
                raise ToolError(kinds[0] if kinds else "failed", cause.message, cause.code) from error

        return Tool(call, **hints)

    async def _open(self) -> None:
        """Hosts start every server at launch, so the data folder is made or migrated only when a tool is called."""
        async with self._opening:
            if not self._is_open:
                self.workspace = await self._open_workspace()
                self.library = Library(self.workspace, self._resume_folders, self._job_folders)
                self._is_open = True


class Tools:
    """A group of tools. Each method's docstring is what the host shows its model."""

    def __init__(self, scope: ServerScope) -> None:
        self._scope = scope

    @property
    def _workspace(self) -> Workspace:
        return self._scope.workspace
