"""JSON-RPC 2.0 messages, to and from bytes."""

import itertools
import re
from typing import Any, NamedTuple

import orjson

from rolefit.rpc import limits
from rolefit.rpc.framing import OversizeLine

PARSE_ERROR = -32700
INVALID_REQUEST = -32600
METHOD_NOT_FOUND = -32601
INVALID_PARAMS = -32602
INTERNAL_ERROR = -32603
TOO_LARGE = -32004

Id = int | str
Object = dict[str, Any]

_LEADING_ID = re.compile(rb'\s*\{\s*(?:"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*,\s*)*"id"\s*:\s*(\d{1,18}|"[\w -]*")\s*,')
_STRING_OR_MARK = re.compile(rb'"[^"\\]*+(?:\\.[^"\\]*+)*+"?|[\[{,]', re.DOTALL)


class RpcError(Exception):
    """A failure that goes to the peer, or came from it, as an error object."""

    def __init__(self, code: int, message: str, data: object = None) -> None:
        super().__init__(message)
        self.code, self.message, self.data = code, message, data


class RpcRequest(NamedTuple):
    id: Id | None
    """None for a notification."""
    method: str
    params: Object


class RpcResponse(NamedTuple):
    id: Id | None
    result: Any
    error: RpcError | None


class InvalidMessage(NamedTuple):
    """Input that is not a valid message, with the error that answers it."""

    id: Id | None
    error: RpcError


RpcMessage = RpcRequest | RpcResponse | InvalidMessage


def parse(line: bytes | OversizeLine, max_values: int = limits.MAX_VALUES) -> RpcMessage | list[RpcMessage]:
    """Parse a line into a message or a batch of them. It never raises."""
    if isinstance(line, OversizeLine):
        return _refused(line.head, f"The message is over {limits.MAX_REQUEST_BYTES >> 20} MiB. Send it in parts.")
    if len(line) > max_values and _has_more_values(line, max_values):
        return _refused(line, f"The message holds over {max_values:,} values. Send it in parts.")
    try:
        value = orjson.loads(line.removeprefix(b"\xef\xbb\xbf"))  # PowerShell puts a mark before what it pipes
    except orjson.JSONDecodeError as error:
        if "depth" in error.msg or "recursion" in error.msg:
            return _refused(line, f"The message is nested over {limits.MAX_NESTING:,} deep.")
        reason = f"Not JSON in UTF-8: {error.msg}. Send one message a line, or one in each HTTP request."
        return InvalidMessage(None, RpcError(PARSE_ERROR, reason))
    if isinstance(value, list) and value:
        return [_message(each) for each in value]
    return _message(value)


def _has_more_values(line: bytes, limit: int) -> bool:
    return any(itertools.islice(_STRING_OR_MARK.finditer(line), limit, None))


def _refused(head: bytes, reason: str) -> InvalidMessage:
    """Refuse a message, under its id if that is near the start, so that the caller does not wait in vain."""
    found = _LEADING_ID.match(head[:256])
    id: Id | None = None
    if found:
        id = int(found[1]) if found[1].isdigit() else found[1][1:-1].decode()
    return InvalidMessage(id, RpcError(INVALID_REQUEST, reason))


def is_id(value: object) -> bool:
    return type(value) is int or (type(value) is str and len(value) <= limits.MAX_ID_CHARS)


def _message(value: object) -> RpcMessage:
    if not isinstance(value, dict):
        return InvalidMessage(None, RpcError(INVALID_REQUEST, "A message must be a JSON object."))
    id = value["id"] if is_id(value.get("id")) else None
    if value.get("jsonrpc") != "2.0":
        return InvalidMessage(id, RpcError(INVALID_REQUEST, 'A message must have "jsonrpc": "2.0".'))
    if "method" not in value and ("result" in value or "error" in value):
        return RpcResponse(id, value.get("result"), _error(value["error"]) if value.get("error") else None)
    if id is None and "id" in value:
        return InvalidMessage(None, RpcError(INVALID_REQUEST, "An id must be an integer or a short string."))
    method, params = value.get("method"), value.get("params")
    if not isinstance(method, str):
        return InvalidMessage(id, RpcError(INVALID_REQUEST, "A request must name its method, as a string."))
    if params is not None and not isinstance(params, dict):
        code = INVALID_PARAMS if isinstance(params, list) else INVALID_REQUEST
        return InvalidMessage(id, RpcError(code, "params must be an object, with each value under its name."))
    return RpcRequest(id, method, params or {})


def _error(value: object) -> RpcError:
    if isinstance(value, dict) and isinstance(value.get("code"), int):
        return RpcError(value["code"], str(value.get("message", "")), value.get("data"))
    return RpcError(INTERNAL_ERROR, "The peer sent an error without a code.")


def to_json(value: object, option: int = 0) -> bytes:
    try:
        return orjson.dumps(value, option=option)
    except orjson.JSONEncodeError:  # a lone surrogate, which would make some clients raise
        import json

        text = json.dumps(value, ensure_ascii=False, default=lambda fragment: orjson.loads(orjson.dumps(fragment)))
        return orjson.dumps(orjson.Fragment(re.sub("[\ud800-\udfff]", "\ufffd", text)), option=option)


def request_line(id: Id | None, method: str, params: Object) -> bytes:
    """Encode a request, or a notification when there is no id."""
    head = {"jsonrpc": "2.0"} if id is None else {"jsonrpc": "2.0", "id": id}
    return to_json({**head, "method": method, "params": params}, orjson.OPT_APPEND_NEWLINE)


def result_line(id: Id | None, result: object) -> bytes:
    return to_json({"jsonrpc": "2.0", "id": id, "result": result}, orjson.OPT_APPEND_NEWLINE)


def error_line(id: Id | None, error: RpcError, *, null_id: bool = True) -> bytes:
    """Encode an error. An unknown id is null, as JSON-RPC has it, or else is left out."""
    head = {"jsonrpc": "2.0", "id": id} if null_id or id is not None else {"jsonrpc": "2.0"}
    body = {"code": error.code, "message": error.message, **({} if error.data is None else {"data": error.data})}
    return to_json({**head, "error": body}, orjson.OPT_APPEND_NEWLINE)
