"""One client's session with a server: the lifecycle, the token, and each method in the client's revision."""

import functools
import logging
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, TypeVar

import orjson

from rolefit import __version__
from rolefit.errors import RolefitError
from rolefit.mcp import revisions
from rolefit.mcp.context import Context
from rolefit.mcp.errors import CODES, MCPToolError, ToolError
from rolefit.mcp.revisions import REVISIONS, ProtocolRevision
from rolefit.mcp.server import Resources, Server
from rolefit.rpc.connection import Connection, Work, log
from rolefit.rpc.messages import (
    INVALID_PARAMS,
    INVALID_REQUEST,
    METHOD_NOT_FOUND,
    Object,
    RpcError,
    RpcRequest,
    is_id,
    to_json,
)

if TYPE_CHECKING:
    from rolefit.mcp.tools import Prompt, Tool

_Named = TypeVar("_Named")

_RESOURCE_METHODS = ("resources/list", "resources/read", "resources/templates/list")
_FIXED = {"ttlMs": 3_600_000, "cacheScope": "private"}
_CHANGING = {"ttlMs": 0, "cacheScope": "private"}


class Session:
    def __init__(self, server: Server, connection: Connection, token: str | None = None) -> None:
        self.admitted = token is None
        self._server, self._connection, self._token = server, connection, token
        self._info = {"name": server.name, "version": __version__}
        self._agreed: ProtocolRevision | None = None

    @property
    def accepts_batches(self) -> bool:
        return self._agreed is not None and self._agreed.batches

    def notice(self, notification: RpcRequest) -> None:
        """Handle a cancellation. `notifications/initialized` needs no action: calls are served after `initialize`."""
        if notification.method == "notifications/cancelled" and is_id(notification.params.get("requestId")):
            self._connection.cancel(notification.params["requestId"])

    def answer(self, request: RpcRequest) -> Object | Work:
        _, method, params = request
        meta = params.get("_meta") or {}
        if not isinstance(meta, dict):
            raise RpcError(INVALID_PARAMS, "_meta must be an object.")
        if self._token is not None and (self._agreed is None or revisions.TOKEN_KEY in meta):
            self._check_token(self._token, meta.get(revisions.TOKEN_KEY))
        if method == "initialize":
            return self._initialize(params)
        revision = self._revision_of(meta)
        if method == "tools/call":
            return self._call(params, meta, _required(revision))
        if method == "ping" and not (revision and revision.stateless):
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

    def _check_token(self, expected: str, given: object) -> None:
        import hashlib
        import hmac

        # Digests have one length, so the time taken does not tell the token's.
        ours, theirs = (hashlib.sha256(to_json(token)).digest() for token in (expected, _text(given)))
        if not hmac.compare_digest(ours, theirs):
            log.warning("closed a connection that had a wrong token or none")
            self._connection.hang_up()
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

    def _revision_of(self, meta: Object) -> ProtocolRevision | None:
        """Return the revision that a stateless request names, else the handshake's."""
        if revisions.VERSION_KEY not in meta:
            return self._agreed
        if not (name := _text(meta[revisions.VERSION_KEY])):
            raise RpcError(INVALID_PARAMS, f"{revisions.VERSION_KEY} must be a string.")
        if name not in REVISIONS:
            data = {"supported": list(REVISIONS), "requested": name[:80]}
            raise RpcError(revisions.UNSUPPORTED_VERSION, "Unsupported protocol version.", data)
        if not REVISIONS[name].stateless:
            return self._agreed
        if not isinstance(meta.get(revisions.CAPABILITIES_KEY), dict):
            raise RpcError(INVALID_PARAMS, f"_meta needs {revisions.CAPABILITIES_KEY}, as an object.")
        return REVISIONS[name]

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

    def _call(self, params: Object, meta: Object, revision: ProtocolRevision) -> Object | Work:
        tool, began = _named("tool", self._server.tools, params), time.perf_counter()
        try:
            arguments = tool.validate(params.get("arguments"))
            outcome = tool.shortcut(arguments) if tool.shortcut else None
        except RolefitError as error:
            outcome = _as_tool_error(error)
        if outcome is not None:
            return self._conclude(tool, outcome, revision, began)
        token = meta["progressToken"] if is_id(meta.get("progressToken")) else None
        return functools.partial(self._run, tool, arguments, Context(self._connection, revision, token), began)

    async def _run(self, tool: "Tool", arguments: object, context: Context, began: float) -> Object:
        try:
            outcome = await tool.handler(arguments, context)
        except RolefitError as error:
            outcome = _as_tool_error(error)
        finally:
            context.finish()
        return self._conclude(tool, outcome, context.revision, began)

    def _conclude(self, tool: "Tool", outcome: Any, revision: ProtocolRevision, began: float) -> Object:
        """Make the call's reply, and log its outcome and time. Arguments and messages may name a person, so are not."""
        failed = isinstance(outcome, ToolError)
        if log.isEnabledFor(logging.INFO):
            log.info("%s %s %.1f ms", tool.name, outcome.kind if failed else "ok", (time.perf_counter() - began) * 1000)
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
            raise RpcError(code, error.message, {"kind": error.kind}) from None

    def _complete(self, result: Object, revision: ProtocolRevision, caching: Object | None = None) -> Object:
        if not revision.stateless:
            return result
        return {**result, **(caching or {}), "resultType": "complete", "_meta": {revisions.SERVER_INFO_KEY: self._info}}


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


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
