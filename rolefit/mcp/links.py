"""The ways for a client to reach a server: a child process on pipes, or a TCP port."""

import asyncio
import contextlib
import subprocess
from collections.abc import Mapping, Sequence

from rolefit.mcp.errors import MCPConnectionError
from rolefit.mcp.launch import StrPath
from rolefit.processes.worker import kill_tree

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_EXIT_SECONDS = 2.0


class TcpLink:
    def __init__(self, host: str, port: int) -> None:
        self.name = f"The server at {host}:{port}"
        self._host, self._port = host, port

    async def open(self) -> Streams:
        try:
            return await asyncio.open_connection(self._host.strip("[]"), self._port)
        except (OSError, OverflowError, UnicodeError) as error:
            cause = "nothing listens there" if isinstance(error, ConnectionRefusedError) else error
            raise MCPConnectionError(
                f"Cannot connect to {self._host}:{self._port}: {cause}. "
                f"Check the address, or start a server with `rolefit serve --transport tcp --port {self._port}`."
            ) from error

    async def why_lost(self) -> str:
        """Return the cause and the remedy, once the streams have ended."""
        return f"{self.name} closed the connection. See whether it still runs, look at its log, and try again."

    async def close(self) -> None:
        """Do nothing: the client has closed the streams, and there is no process to stop."""


class ChildLink:
    """A server run as a child. It has its own process group, so Ctrl-C skips it, and it exits when its pipes close."""

    name = "The server"

    def __init__(self, command: Sequence[str], cwd: StrPath | None, env: Mapping[str, str] | None) -> None:
        self._command, self._cwd, self._env = command, cwd, env
        self.process: asyncio.subprocess.Process | None = None

    async def open(self) -> Streams:
        try:
            self.process = await asyncio.create_subprocess_exec(
                *self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                cwd=self._cwd,
                env=self._env,
                limit=1 << 20,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError as error:
            raise MCPConnectionError(
                f"Cannot start the server: {error}. Check the command, and MCP_PYTHON if you have set it."
            ) from error
        assert self.process.stdout and self.process.stdin
        return self.process.stdout, self.process.stdin

    async def why_lost(self) -> str:
        await self._wait()
        status = self.process.returncode if self.process else None
        if status is not None and status < 0:
            return f"The server was killed (signal {-status}), perhaps for lack of memory. Run the command again."
        ending = "closed its output" if status is None else f"stopped with exit status {status}"
        return f"The server {ending}. Mend what its message above names, if it left one, and run the command again."

    async def close(self) -> None:
        """Stop the child, whose input is closed by now: wait, then terminate it, then kill it and its children."""
        assert self.process
        try:
            if not await self._wait():
                with contextlib.suppress(ProcessLookupError):
                    self.process.terminate()
                await self._wait()
        finally:  # also when a second Ctrl-C cuts the waiting short
            kill_tree(self.process.pid)
        await self._wait()

    async def _wait(self) -> bool:
        """True if the child has ended, after a short wait for that."""
        assert self.process
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_EXIT_SECONDS):
                await self.process.wait()
        return self.process.returncode is not None
