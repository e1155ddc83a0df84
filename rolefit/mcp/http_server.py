"""MCP's Streamable HTTP transport: one endpoint, to which each message is posted.

After `initialize`, a client names its session in `Mcp-Session-Id`. A session is what a connection is on TCP, with the
same limits, and its calls outlive the requests that started them. A stateless request has a session to itself, which
ends with the request, so that closing the connection cancels the call.
"""

import asyncio
import base64
import contextlib
import secrets
from collections.abc import AsyncIterator, Mapping
from http import HTTPStatus

from rolefit.mcp import revisions
from rolefit.mcp.access import AllowedHosts, is_token
from rolefit.mcp.server import Server
from rolefit.mcp.session import open_session
from rolefit.rpc import http, limits
from rolefit.rpc.calls import ERROR_BYTES, Calls
from rolefit.rpc.channel import log
from rolefit.rpc.framing import OversizeLine
from rolefit.rpc.http import Exchange
from rolefit.rpc.messages import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    TOO_LARGE,
    InvalidMessage,
    RpcError,
    RpcMessage,
    RpcRequest,
    RpcResponse,
    parse,
)

PATH = "/mcp"

_NAMED_BY = {"tools/call": "name", "prompts/get": "name", "resources/read": "uri"}


class _Refusal(RpcError):
    """An error with a status of its own. Any other that stops a request here is 400."""

    def __init__(self, status: HTTPStatus, message: str, code: int = INVALID_REQUEST) -> None:
        super().__init__(code, message)
        self.status = status


_ADVICE = {
    HTTPStatus.UNAUTHORIZED: {"WWW-Authenticate": 'Bearer realm="rolefit"'},
    HTTPStatus.METHOD_NOT_ALLOWED: {"Allow": "POST, DELETE"},
}


@contextlib.asynccontextmanager
async def listen(server: Server, address: str, port: int, token: str | None, hosts: AllowedHosts) -> AsyncIterator[int]:
    """Serve while the block runs, and give it the port. Leaving the block ends every session."""
    endpoint = _Endpoint(server, token, hosts)
    try:
        async with http.listen(address, port, endpoint.handle) as port:
            yield port
    finally:
        await asyncio.gather(*(session.cancel_all() for session in endpoint.sessions.values()))


class _Endpoint:
    def __init__(self, server: Server, token: str | None, hosts: AllowedHosts) -> None:
        self.sessions: dict[str, Calls] = {}
        """The least recently used comes first."""
        self._server, self._token, self._hosts = server, token, hosts

    async def handle(self, exchange: Exchange) -> None:
        message: RpcMessage | list[RpcMessage] | None = None
        try:
            self._admit(exchange.headers)
            body = await exchange.read_body()
            _check_form(exchange)
            if exchange.method == "DELETE":
                return self._end_session(exchange)
            if isinstance(message := parse(body), InvalidMessage):
                status = HTTPStatus(413 if isinstance(body, OversizeLine) else 400)
                raise _Refusal(status, message.error.message, message.error.code)
            await self._post(exchange, message, len(body))
        except RpcError as error:
            status = error.status if isinstance(error, _Refusal) else HTTPStatus.BAD_REQUEST
            id = message.id if isinstance(message, RpcRequest | InvalidMessage) else None
            exchange.refuse(status, error, id, _ADVICE.get(status))

    def _admit(self, headers: Mapping[str, str]) -> None:
        """Refuse a stranger, before any of the body is read."""
        scheme, _, token = headers.get("authorization", "").partition(" ")
        if "origin" in headers and not self._hosts.has_origin(headers["origin"]):
            refusal = _Refusal(HTTPStatus.FORBIDDEN, "Web pages of that Origin may not use this server.")
        elif not self._hosts.has_host(headers.get("host", "")):
            advice = "Use the address that it printed, or start it with --allow-host NAME."
            refusal = _Refusal(HTTPStatus.FORBIDDEN, f"This server does not answer to that Host. {advice}")
        elif self._token and not (scheme.lower() == "bearer" and is_token(self._token, token.strip())):
            advice = "Send the server's ROLEFIT_TOKEN as `Authorization: Bearer TOKEN`."
            refusal = _Refusal(HTTPStatus.UNAUTHORIZED, f"The token is wrong or missing. {advice}")
        else:
            return
        log.warning("refused a request: %s", refusal.message)
        raise refusal

    async def _post(self, exchange: Exchange, message: RpcMessage | list[RpcMessage], size: int) -> None:
        request = message if isinstance(message, RpcRequest) and message.id is not None else None
        if _is_stateless(exchange.headers, request):
            calls = open_session(self._server, stateless=True)
            try:
                await _answer(calls, exchange, message, size)
            finally:
                await calls.cancel_all()
            exchange.respond(_status(exchange.answer, unknown_method=HTTPStatus.NOT_FOUND))
        elif request and request.method == "initialize" and "mcp-session-id" not in exchange.headers:
            await _answer(calls := open_session(self._server), exchange, message, size)
            exchange.respond(HTTPStatus.OK, {} if _error(exchange.answer) else {"Mcp-Session-Id": self._keep(calls)})
        else:
            await _answer(self._session(exchange.headers), exchange, message, size)
            exchange.respond(_status(exchange.answer))

    def _keep(self, session: Calls) -> str:
        """Give a session its id. Many clients never end theirs, so the one that has been idle longest makes room."""
        if len(self.sessions) >= limits.MAX_SESSIONS:
            if not (idle := next((id for id, each in self.sessions.items() if not each.running), None)):
                reason = f"{len(self.sessions)} sessions are busy already. Try again when one has finished."
                raise _Refusal(HTTPStatus.SERVICE_UNAVAILABLE, reason, TOO_LARGE)
            del self.sessions[idle]
        self.sessions[id := secrets.token_urlsafe()] = session
        return id

    def _session(self, headers: Mapping[str, str]) -> Calls:
        if not (id := headers.get("mcp-session-id")):
            raise RpcError(INVALID_PARAMS, "Send initialize first, and then its Mcp-Session-Id with every request.")
        if id not in self.sessions or self.sessions[id].input_ended.is_set():
            raise _Refusal(HTTPStatus.NOT_FOUND, "That session has ended. Send initialize again, with no session id.")
        self.sessions[id] = self.sessions.pop(id)
        return self.sessions[id]

    def _end_session(self, exchange: Exchange) -> None:
        """End a session, as the end of input does on TCP. It keeps its place while calls of its own still run."""
        session = self._session(exchange.headers)
        session.input_ended.set()
        if not session.running:
            del self.sessions[exchange.headers["mcp-session-id"]]
        exchange.respond(HTTPStatus.OK)


def _check_form(exchange: Exchange) -> None:
    if exchange.path.rstrip("/") != PATH:
        raise _Refusal(HTTPStatus.NOT_FOUND, f"The endpoint is {PATH}, and its transport is Streamable HTTP.")
    if exchange.method not in ("POST", "DELETE"):
        reason = "This is an MCP server, to which a client posts its requests. It has no stream to listen to."
        raise _Refusal(HTTPStatus.METHOD_NOT_ALLOWED, reason)
    # A browser posts JSON to another origin only after asking leave, which is never given.
    kind = exchange.headers.get("content-type", "").partition(";")[0].strip().lower()
    if exchange.method == "POST" and kind != http.JSON:
        raise _Refusal(HTTPStatus.UNSUPPORTED_MEDIA_TYPE, f"Send the header Content-Type: {http.JSON}.")


def _is_stateless(headers: Mapping[str, str], request: RpcRequest | None) -> bool:
    """True for a message of the stateless revision. Raises RpcError if its headers and its body disagree."""
    meta, version = revisions.meta_of(request.params) if request else {}, headers.get("mcp-protocol-version")
    if revisions.VERSION_KEY in meta and meta[revisions.VERSION_KEY] != version:
        raise _mismatch("MCP-Protocol-Version", f"{revisions.VERSION_KEY} in _meta")
    if version is None or not revisions.named(version).stateless:
        return False
    if request:
        if headers.get("mcp-method") != request.method:
            raise _mismatch("Mcp-Method", "the method")
        if (key := _NAMED_BY.get(request.method)) and _decoded(headers.get("mcp-name")) != request.params.get(key):
            raise _mismatch("Mcp-Name", f"params.{key}")
        if not revisions.stateless_revision(meta):
            raise RpcError(INVALID_PARAMS, f"_meta needs {revisions.VERSION_KEY}.")
    return True


def _mismatch(header: str, field: str) -> RpcError:
    return RpcError(revisions.HEADER_MISMATCH, f"The header {header} must be there, and the same as {field}.")


def _decoded(value: str | None) -> str | None:
    """Return a header's text, which is in base64 unless it is plain ASCII, or None if it is malformed."""
    if value is None or not value.isascii():
        return None
    if not (value.startswith("=?base64?") and value.endswith("?=")):
        return value
    try:
        return base64.b64decode(value.removeprefix("=?base64?").removesuffix("?="), validate=True).decode()
    except ValueError:
        return None


async def _answer(calls: Calls, exchange: Exchange, message: RpcMessage | list[RpcMessage], size: int) -> None:
    if running := await calls.receive(message, size, exchange):
        await exchange.wait_for(running)


def _error(answer: bytes) -> RpcResponse | None:
    """Return the reply if it is an error. A long one is not, so it is spared the parsing."""
    reply = parse(answer) if len(answer) < ERROR_BYTES else None
    return reply if isinstance(reply, RpcResponse) and reply.error else None


def _status(answer: bytes, unknown_method: HTTPStatus = HTTPStatus.OK) -> HTTPStatus:
    if not answer:
        return HTTPStatus.ACCEPTED
    if not (reply := _error(answer)) or not reply.error:
        return HTTPStatus.OK
    if reply.id is None:
        return HTTPStatus.BAD_REQUEST
    return unknown_method if reply.error.code == METHOD_NOT_FOUND else HTTPStatus.OK
