"""The revisions of MCP, and everything that differs between them."""

from typing import NamedTuple

from rolefit.rpc.messages import INVALID_PARAMS, Object, RpcError

VERSION_KEY = "io.modelcontextprotocol/protocolVersion"
CAPABILITIES_KEY = "io.modelcontextprotocol/clientCapabilities"
SERVER_INFO_KEY = "io.modelcontextprotocol/serverInfo"
TOKEN_KEY = "rolefit/token"

HEADER_MISMATCH = -32020
UNSUPPORTED_VERSION = -32022


class ProtocolRevision(NamedTuple):
    name: str
    batches: bool = False
    annotations: bool = False
    failures_as_results: bool = False
    """A failed tool call is a result with `isError`, and not a JSON-RPC error."""
    structured: bool = False
    """Tools and prompts have `title`, tools `outputSchema`, and results `structuredContent`."""
    bad_arguments_as_results: bool = False
    stateless: bool = False
    """No handshake and no ping; results have `resultType`, and lists and resources say how to cache them."""
    missing_resource_code: int = -32002


_2024_11 = ProtocolRevision("2024-11-05")
_2025_03 = _2024_11._replace(name="2025-03-26", batches=True, annotations=True, failures_as_results=True)
_2025_06 = _2025_03._replace(name="2025-06-18", batches=False, structured=True)
_2025_11 = _2025_06._replace(name="2025-11-25", bad_arguments_as_results=True)
_2026_07 = _2025_11._replace(name="2026-07-28", stateless=True, missing_resource_code=-32602)

REVISIONS = {revision.name: revision for revision in (_2026_07, _2025_11, _2025_06, _2025_03, _2024_11)}
"""Newest first."""


def negotiate(wanted: str) -> ProtocolRevision:
    """Choose the revision that the client wants, or else the newest that has a handshake."""
    offered = [revision for revision in REVISIONS.values() if not revision.stateless]
    return next((revision for revision in offered if revision.name == wanted), offered[0])


def named(name: str) -> ProtocolRevision:
    if name not in REVISIONS:
        data = {"supported": list(REVISIONS), "requested": name[:80]}
        raise RpcError(UNSUPPORTED_VERSION, "Unsupported protocol version.", data)
    return REVISIONS[name]


def meta_of(params: Object) -> Object:
    if not isinstance(meta := params.get("_meta") or {}, dict):
        raise RpcError(INVALID_PARAMS, "_meta must be an object.")
    return meta


def stateless_revision(meta: Object) -> ProtocolRevision | None:
    """Return the revision that a request names for itself, or None if it is left to the handshake."""
    if VERSION_KEY not in meta:
        return None
    if not isinstance(name := meta[VERSION_KEY], str) or not name:
        raise RpcError(INVALID_PARAMS, f"{VERSION_KEY} must be a string.")
    if not (revision := named(name)).stateless:
        return None
    if not isinstance(meta.get(CAPABILITIES_KEY), dict):
        raise RpcError(INVALID_PARAMS, f"_meta needs {CAPABILITIES_KEY}, as an object.")
    return revision
