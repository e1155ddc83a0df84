"""An async MCP client, for a server that it starts on stdio, or one that listens on TCP or HTTP."""

import asyncio
import contextlib
import itertools
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Any, Self

import orjson

from rolefit import __version__
from rolefit.mcp.errors import CODES, MCPConnectionError, MCPToolError
from rolefit.mcp.launch import StrPath
from rolefit.mcp.links import ChildLink, Link, TcpLink
from rolefit.mcp.paging import join_pages
from rolefit.mcp.revisions import REVISIONS, TOKEN_KEY
from rolefit.rpc import limits
from rolefit.rpc.messages import Object, RpcError, RpcRequest, is_id

__all__ = ["MCPClient", "MCPConnectionError", "MCPToolError", "OnProgress"]

OnProgress = Callable[[float, float | None], object]
"""Called with how much is done, and the total where the server knows it."""

TIMEOUT_SECONDS = 300.0
_HANDSHAKE_SECONDS = 60.0
_REVISION = "2024-11-05"  # every server speaks it, and it sends a result once where later ones send it twice
_HTTP_REVISION = "2025-03-26"  # the first with Streamable HTTP, and the last that sends a result once


class MCPClient:
    """Use it as `async with MCPClient.stdio(command) as client`. Calls may run side by side.

    A time-out counts seconds of silence: each report of progress starts it again.
    """

    def __init__(self, link: Link, timeout: float, revision: str, token: str | None = None) -> None:
        self.initialize_result: Object = {}
        self._link, self._timeout, self._revision, self._token = link, timeout, revision, token
        self._connected, self._ids = False, itertools.count(1)
        self._slots = asyncio.Semaphore(limits.MAX_CALLS_IN_FLIGHT)
        self._progress: dict[int, asyncio.Queue[Object | None]] = {}

    @classmethod
    def stdio(
        cls,
        command: Sequence[str],
        cwd: StrPath | None = None,
        env: Mapping[str, str] | None = None,
        timeout: float = TIMEOUT_SECONDS,
        *,
        revision: str = _REVISION,
    ) -> Self:
        """Start the command, and stop it on leaving the block. `env`, if given, is its whole environment."""
        return cls(ChildLink(command, cwd, env), timeout, revision)

    @classmethod
    def tcp(
        cls,
        host: str,
        port: int,
        token: str | None = None,
        timeout: float = TIMEOUT_SECONDS,
        *,
        revision: str = _REVISION,
    ) -> Self:
        return cls(TcpLink(host, port), timeout, revision, token)

    @classmethod
    def http(
        cls, url: str, token: str | None = None, timeout: float = TIMEOUT_SECONDS, *, revision: str = _HTTP_REVISION
    ) -> Self:
        from rolefit.mcp.http_client import HttpLink

        return cls(HttpLink(url, token), timeout, revision)

    @property
    def pid(self) -> int | None:
        """Return the process id of a server that this client started."""
        return self._link.process.pid if isinstance(self._link, ChildLink) and self._link.process else None

    async def __aenter__(self) -> Self:
        seconds = min(self._timeout, _HANDSHAKE_SECONDS)
        try:
            async with asyncio.timeout(seconds):
                await self._link.open(self._notice)
                self._connected = True
                await self._shake_hands()
        except BaseException as error:
            await self.__aexit__()
            if isinstance(error, TimeoutError):
                advice = "Check that it is an MCP server, and running."
                raise MCPConnectionError(f"{self._link.name} did not answer in {seconds:g} s. {advice}") from None
            raise
        return self

    async def __aexit__(self, *exception: object) -> None:
        if self._connected:
            self._connected = False
            await self._link.close()

    async def list_tools(self) -> list[Object]:
        return await self._list("tools/list", "tools")

    async def list_resources(self) -> list[Object]:
        return await self._list("resources/list", "resources")

    async def list_prompts(self) -> list[Object]:
        return await self._list("prompts/list", "prompts")

    async def get_prompt(self, name: str, arguments: Mapping[str, str] | None = None) -> str:
        """Return the text of the prompt's messages."""
        result = await self.request("prompts/get", {"name": name, "arguments": dict(arguments or {})})
        return "\n\n".join(message["content"].get("text", "") for message in result.get("messages", []))

    async def read_resource(self, uri: str) -> str:
        """Return the resource's text."""
        result = await self.request("resources/read", {"uri": uri})
        return "".join(part.get("text", "") for part in result.get("contents", []))

    async def call_tool(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        on_progress: OnProgress | None = None,
    ) -> Object:
        """Call a tool, and join the pages of its result. Cancelling the task cancels the call on the server."""
        return join_pages([p async for p in self.pages(name, arguments, timeout=timeout, on_progress=on_progress)])

    async def pages(
        self,
        name: str,
        arguments: Mapping[str, Any] | None = None,
        *,
        timeout: float | None = None,
        on_progress: OnProgress | None = None,
    ) -> AsyncIterator[Object]:
        """Call a tool, and yield its result a page at a time."""
        asked = dict(arguments or {})
        while True:
            params = {"name": name, "arguments": asked}
            page = _unwrap(name, await self.request("tools/call", params, timeout=timeout, on_progress=on_progress))
            cursor = page.get("next_cursor")
            yield page
            if not cursor:
                return
            if cursor == asked.get("cursor"):
                raise MCPConnectionError(f"{self._link.name} keeps sending the same page of {name}. Restart it.")
            asked["cursor"] = cursor

    async def request(
        self, method: str, params: Object, *, timeout: float | None = None, on_progress: OnProgress | None = None
    ) -> Object:
        """Call any method, and return its raw result."""
        subject = params["name"] if method == "tools/call" else method
        seconds = self._timeout if timeout is None else timeout
        try:
            async with self._slots:
                result = await self._exchange(method, params, seconds, on_progress)
        except RpcError as error:
            kind = error.data.get("kind") if isinstance(error.data, dict) else None
            raise MCPToolError(subject, error.code, error.message, kind) from None
        if not isinstance(result, dict):
            raise MCPConnectionError(f"{self._link.name} answered {subject} with no result. Is it an MCP server?")
        return result

    async def _exchange(self, method: str, params: Object, seconds: float, on_progress: OnProgress | None) -> object:
        if not self._connected:
            raise MCPConnectionError("The client is not connected. Use it inside `async with`.")
        id = next(self._ids)
        self._progress[id] = news = asyncio.Queue[Object | None]()
        if method == "tools/call":
            params = {**params, "_meta": {"progressToken": id}}
        reply = asyncio.create_task(self._link.request(id, method, params))
        reply.add_done_callback(lambda _: news.put_nowait(None))
        try:
            while (progress := await self._next(news, seconds, params.get("name", method))) is not None:
                if on_progress:
                    on_progress(progress.get("progress", 0), progress.get("total"))
            return reply.result()
        finally:
            del self._progress[id]
            if not reply.cancel():
                with contextlib.suppress(asyncio.CancelledError):
                    reply.exception()  # or asyncio would report it as overlooked
            elif method != "initialize":
                self._link.notify("notifications/cancelled", {"requestId": id})

    async def _next(self, news: asyncio.Queue[Object | None], seconds: float, subject: str) -> Object | None:
        try:
            async with asyncio.timeout(seconds):
                return await news.get()
        except TimeoutError:
            raise MCPConnectionError(
                f"{self._link.name} did not answer {subject} in {seconds:g} s. Ask for less at once, or restart it."
            ) from None

    def _notice(self, notification: RpcRequest) -> None:
        token: Any = notification.params.get("progressToken")
        if notification.method == "notifications/progress" and is_id(token) and token in self._progress:
            self._progress[token].put_nowait(notification.params)

    async def _shake_hands(self) -> None:
        hello = {
            "protocolVersion": self._revision,
            "capabilities": {},
            "clientInfo": {"name": "rolefit", "version": __version__},
            **({"_meta": {TOKEN_KEY: self._token}} if self._token else {}),
        }
        try:
            self.initialize_result = await self.request("initialize", hello)
        except MCPToolError as error:
            raise MCPConnectionError(f"{self._link.name} refused the connection. {error.message}") from None
        if (agreed := str(self.initialize_result.get("protocolVersion"))) not in REVISIONS:
            raise MCPConnectionError(f"{self._link.name} speaks MCP {agreed}, which is unknown here. Upgrade rolefit.")
        self._link.notify("notifications/initialized", {})

    async def _list(self, method: str, key: str) -> list[Object]:
        page = await self.request(method, {})
        items: list[Object] = page.get(key, [])
        while cursor := page.get("nextCursor"):
            page = await self.request(method, {"cursor": cursor})
            items += page.get(key, [])
        return items


def client_at(address: str, token: str | None, timeout: float = TIMEOUT_SECONDS) -> MCPClient:
    """Make a client for the server at a URL, or on TCP at HOST:PORT."""
    if "://" in address:
        return MCPClient.http(address, token, timeout)
    host, _, port = address.rpartition(":")
    return MCPClient.tcp(host, int(port), token, timeout)


def _unwrap(tool: str, result: Object) -> Object:
    """Parse a tool's result as a JSON object. Plain text, as other servers send, is returned as `content`."""
    text = "".join(part.get("text", "") for part in result.get("content", []))
    try:
        value = orjson.loads(text)
    except orjson.JSONDecodeError:
        value = None
    if not isinstance(value, dict):
        value = {"content": text}
    if result.get("isError"):
        error = value["error"] if isinstance(value.get("error"), dict) else {}
        raise MCPToolError(tool, error.get("code", CODES["failed"]), error.get("message", text), error.get("kind"))
    return value
