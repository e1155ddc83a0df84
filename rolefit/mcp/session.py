"""One client's session with a server: the lifecycle, the token, and each method in the client's revision."""

import functools
import logging
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import orjson

from rolefit import __version__
from rolefit.errors import RolefitError
from rolefit.mcp import revisions
from rolefit.mcp.context import Context
from rolefit.mcp.errors import CODES, MCPToolError, ToolError
from rolefit.mcp.revisions import REVISIONS, ProtocolRevision
from rolefit.mcp.server import Resources, Server
from rolefit.rpc.calls import Calls, Work
from rolefit.rpc.channel import Channel, log
from rolefit.rpc.messages import (
    INTERNAL_ERROR,
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    InvalidMessage,
    Object,
    RpcError,
    RpcRequest,
    error_line,
    is_id,
    to_json,
)

if TYPE_CHECKING:
    from rolefit.mcp.tools import Prompt, Tool

_Named = TypeVar("_Named")

_RESOURCE_METHODS = ("resources/list", "resources/read", "resources/templates/list")
_FIXED = {"ttlMs": 3_600_000, "cacheScope": "private"}
_CHANGING = {"ttlMs": 0, "cacheScope": "private"}
_RETIRED_CODES = range(-32019, -31999)  # by the stateless revision


def open_session(server: Server, token: str | None = None, *, stateless: bool = False) -> Calls:
    """Start a session, and return where its transport hands in the messages."""
    return Calls(lambda calls: _Session(server, calls, token, stateless))


class _Session:
    def __init__(self, server: Server, calls: Calls, token: str | None, stateless: bool) -> None:
        self.admitted = token is None
        self._server, self._calls, self._token = server, calls, token
        self._stateless = stateless
        """Whether the client is known to speak the stateless revision."""
        self._info = {"name": server.name, "version": __version__}
        self._agreed: ProtocolRevision | None = None

    @property
    def accepts_batches(self) -> bool:
        return self._agreed is not None and self._agreed.batches

    def notice(self, notification: RpcRequest) -> None:
        """Handle a cancellation. `notifications/initialized` needs no action: calls are served after `initialize`."""
        if notification.method == "notifications/cancelled" and is_id(notification.params.get("requestId")):
            self._calls.cancel(notification.params["requestId"])

    def answer(self, request: RpcRequest, channel: Channel) -> Object | Work:
        _, method, params = request
        meta = revisions.meta_of(params)
        if self._token is not None and (self._agreed is None or revisions.TOKEN_KEY in meta):
            self._check_token(self._token, meta.get(revisions.TOKEN_KEY))
        if stateless := revisions.stateless_revision(meta):
            self._stateless = True
        elif method == "initialize":
            return self._initialize(params)
        revision = stateless or self._agreed
        if method == "tools/call":
            return self._call(params, meta, _required(revision), channel)
        if method == "ping" and not stateless:
            return {}
        if method == "server/discover" and (revision is None or revision.stateless):
            return self._complete({"supportedVersions": list(REVISIONS), **self._about()}, _required(revision), _FIXED)
        if method == "tools/list":
            return self._list("tools", self._server.tools, params, _required(revision))
        if method == "prompts/list" and self._server.prompts:
            return self._list("prompts", self._server.prompts, params, _required(revision))
        if method == "prompts/get" and self._server.prompts:
            return self._get_prompt(params, _required(revision))
        if method in _RESOURCE_METHODS and (resources := self._server.offer.resources):
            return functools.partial(self._use_resources, resources, method, params, _required(revision))
        raise RpcError(METHOD_NOT_FOUND, f"There is no method {method[:80]!r}.")

    def refusal(self, message: RpcRequest | InvalidMessage, error: RpcError) -> bytes:
        """Encode an error. The stateless revision has no null id, and no place for our own codes for resources."""
        if error.code in _RETIRED_CODES and _is_stateless_resource_request(message):
            kind = error.data if isinstance(error.data, dict) else {}
            error = RpcError(INTERNAL_ERROR, error.message, {**kind, "code": error.code})
        return error_line(message.id, error, null_id=self._agreed is not None or not self._stateless)

    def _check_token(self, expected: str, given: object) -> None:
        from rolefit.mcp.access import is_token

        if not is_token(expected, _text(given)):
            log.warning("closed a connection that had a wrong token or none")
            self._calls.input_ended.set()
            raise RpcError(INVALID_REQUEST, "The token is wrong or missing. Set ROLEFIT_TOKEN to the server's.")
        self.admitted = True

    def _initialize(self, params: Object) -> Object:
        if self._agreed:
            raise RpcError(INVALID_REQUEST, "This session is initialized already.")
        if not (wanted := _text(params.get("protocolVersion"))):
            raise RpcError(INVALID_PARAMS, 'initialize needs a protocolVersion, such as "2024-11-05".')
        self._agreed = revisions.negotiate(wanted)
        return {"protocolVersion": self._agreed.name, "serverInfo": self._info, **self._about()}

    def _about(self) -> Object:
        instructions = {"instructions": self._server.instructions} if self._server.instructions else {}
        return {"capabilities": self._server.capabilities, **instructions}

    def _list(
        self, key: str, offered: Mapping[str, "Tool | Prompt"], params: Object, revision: ProtocolRevision
    ) -> Object:
        if params.get("cursor"):
            raise RpcError(INVALID_PARAMS, f"That cursor is not this server's: its {key} come in one page.")
        return self._complete({key: [each.describe(revision) for each in offered.values()]}, revision, _FIXED)

    def _get_prompt(self, params: Object, revision: ProtocolRevision) -> Object:
        try:
            return self._complete(_named("prompt", self._server.prompts, params).get(params.get("arguments")), revision)
        except ToolError as error:
            raise RpcError(INVALID_PARAMS, error.message, {"kind": error.kind}) from None

    def _call(self, params: Object, meta: Object, revision: ProtocolRevision, channel: Channel) -> Object | Work:
        name, arguments, began = _text(params.get("name")), params.get("arguments"), time.perf_counter()
        shortcut = self._server.shortcuts.get(name)
        if isinstance(work := shortcut(arguments) if shortcut else None, dict):
            return self._conclude(name, work, revision, began)
        if work is None:
            tool = _named("tool", self._server.tools, params)
            try:
                work = functools.partial(tool.handler, tool.validate(arguments))
            except RolefitError as error:
                return self._conclude(name, _as_tool_error(error), revision, began)
        token = meta["progressToken"] if is_id(meta.get("progressToken")) else None
        context = Context(channel, self._calls.input_ended, revision, token)
        return functools.partial(self._run, name, work, context, began)

    async def _run(
        self, name: str, work: Callable[[Context], Awaitable[Any]], context: Context, began: float
    ) -> Object:
        try:
            outcome = await work(context)
        except RolefitError as error:
            outcome = _as_tool_error(error)
        finally:
            context.finish()
        return self._conclude(name, outcome, context.revision, began)

    def _conclude(self, name: str, outcome: Any, revision: ProtocolRevision, began: float) -> Object:
        """Make the call's reply, and log its outcome and time. Arguments and messages may name a person, so are not."""
        failed = isinstance(outcome, ToolError)
        if log.isEnabledFor(logging.INFO):
            log.info("%s %s %.1f ms", name, outcome.kind if failed else "ok", (time.perf_counter() - began) * 1000)
        return self._complete(_failed_call(outcome, revision) if failed else _result(outcome, revision), revision)

    async def _use_resources(
        self, resources: Resources, method: str, params: Object, revision: ProtocolRevision
    ) -> Object:
        try:
            if method == "resources/templates/list":
                return self._complete(resources.templates(), revision, _FIXED)
            if method == "resources/list":
                cursor = params.get("cursor")
                return self._complete(await resources.list(str(cursor) if cursor else None), revision, _CHANGING)
            return self._complete(await resources.read(_text(params.get("uri"))), revision, _CHANGING)
        except ToolError as error:
            missing = error.kind == "not_found" or error.code == -32002
            code = revision.missing_resource_code if missing else error.code
            uri = {"uri": _text(params.get("uri"))[:1024]} if missing else {}
            raise RpcError(code, error.message, {"kind": error.kind, **uri}) from None

    def _complete(self, result: Object, revision: ProtocolRevision, caching: Object | None = None) -> Object:
        if not revision.stateless:
            return result
        return {**result, **(caching or {}), "resultType": "complete", "_meta": {revisions.SERVER_INFO_KEY: self._info}}


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _is_stateless_resource_request(message: RpcRequest | InvalidMessage) -> bool:
    if not isinstance(message, RpcRequest) or message.method not in _RESOURCE_METHODS:
        return False
    return revisions.stateless_revision(revisions.meta_of(message.params)) is not None


def _named(kind: str, offered: Mapping[str, _Named], params: Object) -> _Named:
    if (name := _text(params.get("name"))) not in offered:
        raise RpcError(INVALID_PARAMS, f"There is no {kind} {name[:80]!r}. The {kind}s are: {', '.join(offered)}.")
    return offered[name]


def _required(revision: ProtocolRevision | None) -> ProtocolRevision:
    if revision is None:
        raise RpcError(INVALID_PARAMS, f"Send initialize first, or give {revisions.VERSION_KEY} in _meta.")
    return revision


def _as_tool_error(error: RolefitError) -> ToolError:
    """Turn an error into a ToolError. One from another server that the handler called keeps its code."""
    if isinstance(error, MCPToolError):
        return ToolError(next((k for k in CODES if k == error.kind), "failed"), error.message, error.code)
    return error if isinstance(error, ToolError) else ToolError("failed", str(error))


def _result(value: Any, revision: ProtocolRevision) -> Object:
    data = to_json(value if isinstance(value, dict) else value.model_dump(mode="json", by_alias=True))
    result: Object = {"content": [{"type": "text", "text": data.decode()}], "isError": False}
    if revision.structured:
        result["structuredContent"] = orjson.Fragment(data)
    return result


def _failed_call(error: ToolError, revision: ProtocolRevision) -> Object:
    if not (revision.bad_arguments_as_results if error.code == INVALID_PARAMS else revision.failures_as_results):
        raise RpcError(error.code, error.message, {"kind": error.kind})
    text = to_json({"error": {"code": error.code, "kind": error.kind, "message": error.message}}).decode()
    return {"content": [{"type": "text", "text": text}], "isError": True}
