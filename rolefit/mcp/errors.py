"""The errors of tools, as the server raises them and as the client sees them."""

from typing import Literal

from rolefit.errors import RolefitError
from rolefit.rpc.messages import INTERNAL_ERROR, INVALID_PARAMS, TOO_LARGE

Kind = Literal[
    "invalid_arguments",
    "not_found",
    "forbidden",
    "unsupported",
    "unreadable",
    "too_large",
    "disk_full",
    "already_exists",
    "failed",
    "internal",
]

CODES: dict[Kind, int] = {
    "invalid_arguments": INVALID_PARAMS,
    "not_found": -32001,
    "forbidden": -32002,
    "unsupported": -32003,
    "unreadable": -32003,
    "too_large": TOO_LARGE,
    "disk_full": TOO_LARGE,
    "already_exists": -32005,
    "failed": -32000,
    "internal": INTERNAL_ERROR,
}


class ToolError(RolefitError):
    """A handler's expected failure. The caller sees the message; the code follows from the kind unless given."""

    def __init__(self, kind: Kind, message: str, code: int | None = None) -> None:
        super().__init__(kind, message, code)
        self.kind, self.message, self.code = kind, message, code or CODES[kind]

    def __str__(self) -> str:
        return self.message


class MCPToolError(RolefitError):
    """The server refused a call, or the tool failed."""

    def __init__(self, tool: str, code: int, message: str, kind: str | None = None) -> None:
        super().__init__(tool, code, message, kind)
        self.tool, self.code, self.message, self.kind = tool, code, message, kind

    def __str__(self) -> str:
        return f"{self.message} ({self.tool}, error {self.code})"


class MCPConnectionError(RolefitError):
    """The server cannot be reached, has died, or did not answer in time."""
