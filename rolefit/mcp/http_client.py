"""The client's end of Streamable HTTP. It holds a session, and posts each message by itself."""

import asyncio
import contextlib
from collections.abc import AsyncGenerator, Callable
from http import HTTPStatus
from typing import Any

import httpx2

from rolefit.mcp.errors import MCPConnectionError
from rolefit.rpc import limits
from rolefit.rpc.caller import MAX_LINE_BYTES, checked_request, reply_to
from rolefit.rpc.messages import Id, Object, RpcMessage, RpcRequest, RpcResponse, parse, request_line

_HEADERS = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
_NOTICE_SECONDS = 10.0
_GOODBYE_SECONDS = 2.0


class _SessionEnded(MCPConnectionError):
    """The server no longer knows the session, so it did not run the request."""


class HttpLink:
    def __init__(self, url: str, token: str | None) -> None:
        try:
            self._url = httpx2.URL(url)
        except httpx2.InvalidURL as error:
            raise MCPConnectionError(f"That is not a server's URL: {error}.") from None
        self.name = f"The server at {self._url.copy_with(userinfo=b'', query=None)}"
        self._bearer = {"Authorization": f"Bearer {token}"} if token else {}
        self._session: dict[str, str] = {}
        self._hello: Object = {}
        self._notices: set[asyncio.Task[None]] = set()
        self._renewing = asyncio.Lock()

    async def open(self, on_notification: Callable[[RpcRequest], None]) -> None:
        self._on_notification = on_notification
        self._http = httpx2.AsyncClient(
            headers=httpx2.Headers(_HEADERS | self._bearer, encoding="utf-8"),
            limits=httpx2.Limits(max_connections=limits.MAX_CONNECTIONS, max_keepalive_connections=8),
            timeout=None,  # the client times each call's silence itself
            trust_env=False,  # resumes go to the address that was named, and not to a proxy
        )

    async def request(self, id: Id, method: str, params: Object) -> Any:
        """Send a request and return its result. Raises RpcError for an error reply, or MCPConnectionError."""
        line, session = checked_request(id, method, params), self._session
        if method == "initialize":
            return await self._initialize(id, params)
        try:
            return (await self._ask(id, line, session))[0]
        except _SessionEnded:
            async with self._renewing:
                if self._session is session:
                    await self._initialize(id, self._hello)
                    self.notify("notifications/initialized", {})
            return (await self._ask(id, line, self._session))[0]

    def notify(self, method: str, params: Object) -> None:
        self._tell(request_line(None, method, params))

    async def close(self) -> None:
        try:
            with contextlib.suppress(TimeoutError, httpx2.HTTPError):
                async with asyncio.timeout(_GOODBYE_SECONDS):
                    await asyncio.gather(*self._notices)
                    if "Mcp-Session-Id" in self._session:
                        await self._http.delete(self._url, headers=self._session)
        finally:
            await self._http.aclose()

    async def _initialize(self, id: Id, params: Object) -> Any:
        result, headers = await self._ask(id, request_line(id, "initialize", params), {})
        version = result.get("protocolVersion") if isinstance(result, dict) else None
        session = {"Mcp-Session-Id": headers.get("mcp-session-id"), "MCP-Protocol-Version": version}
        self._hello, self._session = params, {name: str(value) for name, value in session.items() if value}
        return result

    async def _ask(self, id: Id, line: bytes, session: dict[str, str]) -> tuple[Any, httpx2.Headers]:
        if self._notices:  # they travel on other connections, and this request must not overtake them
            await asyncio.wait(self._notices)
        if self._http.is_closed:
            raise MCPConnectionError("The client is not connected. Use it inside `async with`.")
        try:
            async with self._http.stream("POST", self._url, content=line, headers=session) as response:
                reply = await self._find_reply(id, response)
        except httpx2.HTTPError as error:
            raise MCPConnectionError(self._explain(error)) from None
        if response.status_code == HTTPStatus.NOT_FOUND and "Mcp-Session-Id" in session:
            raise _SessionEnded(f"{self.name} keeps ending the session. Look at its log.")
        if reply is None or reply.id != id:
            cause = reply.error.message if reply and reply.error else "Check the URL, which usually ends in /mcp."
            raise MCPConnectionError(f"{self.name} gave no reply (HTTP {response.status_code}). {cause}")
        if reply.error:
            raise reply.error
        return reply.result, response.headers

    async def _find_reply(self, id: Id, response: httpx2.Response) -> RpcResponse | None:
        async with contextlib.aclosing(self._messages(response)) as messages:
            async for message in messages:
                if isinstance(message, RpcResponse) and (message.id == id or message.error):
                    return message
                if isinstance(message, RpcRequest) and message.id is None:
                    self._on_notification(message)
                elif isinstance(message, RpcRequest):
                    self._tell(reply_to(message))
        return None

    async def _messages(self, response: httpx2.Response) -> AsyncGenerator[RpcMessage | list[RpcMessage], None]:
        if response.headers.get("content-type", "").lower().startswith("text/event-stream"):
            async for event in httpx2.EventSource(response, MAX_LINE_BYTES):
                yield parse(event.data.encode(), MAX_LINE_BYTES)
            return
        body = bytearray()
        async for block in response.aiter_bytes():
            body += block
            if len(body) > MAX_LINE_BYTES:
                raise MCPConnectionError(f"{self.name} sent a reply of over {MAX_LINE_BYTES >> 20} MiB.")
        yield parse(bytes(body), MAX_LINE_BYTES)

    def _tell(self, line: bytes) -> None:
        """Post a message that has no reply. If that fails, the next request will say why."""

        async def post(session: dict[str, str]) -> None:
            with contextlib.suppress(httpx2.HTTPError):
                if not self._http.is_closed:
                    await self._http.post(self._url, content=line, headers=session, timeout=_NOTICE_SECONDS)

        self._notices.add(notice := asyncio.create_task(post(self._session)))
        notice.add_done_callback(self._notices.discard)

    def _explain(self, error: httpx2.HTTPError) -> str:
        if isinstance(error, httpx2.LocalProtocolError):  # its message would quote the token
            return "The token has characters that HTTP cannot carry. Check ROLEFIT_TOKEN."
        if isinstance(error, httpx2.ConnectError | httpx2.UnsupportedProtocol):
            advice = "Check the URL, or start a server with `rolefit serve --transport http`."
            return f"{self.name} cannot be reached: {str(error).rstrip('.')}. {advice}"
        return f"{self.name} closed the connection. See that it still runs, with --transport http, and look at its log."
