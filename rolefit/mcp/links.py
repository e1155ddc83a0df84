"""The ways for a client to reach a server: a child process on pipes, or a TCP port. `http_client` has the third."""

import asyncio
import contextlib
import subprocess
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

from rolefit.mcp.errors import MCPConnectionError
from rolefit.mcp.launch import StrPath
from rolefit.processes.worker import kill_tree
from rolefit.rpc.caller import Caller, Disconnected
from rolefit.rpc.messages import Id, Object, RpcRequest

Streams = tuple[asyncio.StreamReader, asyncio.StreamWriter]

_EXIT_SECONDS = 2.0


class Link(Protocol):
    """A way to one server."""

    name: str

    async def open(self, on_notification: Callable[[RpcRequest], None]) -> None: ...

    async def request(self, id: Id, method: str, params: Object) -> Any:
        """Send a request and return its result. Raises RpcError for an error reply, or MCPConnectionError."""

    def notify(self, method: str, params: Object) -> None: ...

    async def close(self) -> None: ...


class _LineLink(ABC):
    """A link with one message on each line."""

    def __init__(self, name: str) -> None:
        self.name = name

    async def open(self, on_notification: Callable[[RpcRequest], None]) -> None:
        self._caller = Caller(*await self._connect(), on_notification)

    async def request(self, id: Id, method: str, params: Object) -> Any:
        try:
            return await self._caller.request(id, method, params)
        except Disconnected as last_word:
            raise MCPConnectionError(f"{await self._why_lost()} {last_word}".strip()) from None

    def notify(self, method: str, params: Object) -> None:
        self._caller.notify(method, params)

    async def close(self) -> None:
        self._caller.end_output()
        try:
            await self._stop()
        finally:
            await self._caller.close()

    @abstractmethod
    async def _connect(self) -> Streams: ...

    @abstractmethod
    async def _why_lost(self) -> str:
        """Return the cause and the remedy, once the streams have ended."""

    @abstractmethod
    async def _stop(self) -> None:
        """Stop what `_connect` started. Its input is closed by now."""


class TcpLink(_LineLink):
    def __init__(self, host: str, port: int) -> None:
        super().__init__(f"The server at {host}:{port}")
        self._host, self._port = host, port

    async def _connect(self) -> Streams:
        try:
            return await asyncio.open_connection(self._host.strip("[]"), self._port)
        except (OSError, OverflowError, UnicodeError) as error:
            cause = "nothing listens there" if isinstance(error, ConnectionRefusedError) else error
            raise MCPConnectionError(
                f"Cannot connect to {self._host}:{self._port}: {cause}. "
                f"Check the address, or start a server with `rolefit serve --transport tcp --port {self._port}`."
            ) from error

    async def _why_lost(self) -> str:
        return f"{self.name} closed the connection. See whether it still runs, look at its log, and try again."

    async def _stop(self) -> None:
        """Do nothing: there is no process to stop."""


class ChildLink(_LineLink):
    """A server run as a child. It has its own process group, so Ctrl-C skips it, and it exits when its pipes close."""

    def __init__(self, command: Sequence[str], cwd: StrPath | None, env: Mapping[str, str] | None) -> None:
        super().__init__("The server")
        self._command, self._cwd, self._env = command, cwd, env
        self.process: asyncio.subprocess.Process | None = None

    async def _connect(self) -> Streams:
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

    async def _why_lost(self) -> str:
        await self._wait()
        status = self.process.returncode if self.process else None
        if status is not None and status < 0:
            return f"The server was killed (signal {-status}), perhaps for lack of memory. Run the command again."
        ending = "closed its output" if status is None else f"stopped with exit status {status}"
        return f"The server {ending}. Mend what its message above names, if it left one, and run the command again."

    async def _stop(self) -> None:
        """Wait for the child, then terminate it, then kill it and its children."""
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
