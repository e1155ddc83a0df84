"""List an MCP server's tools, or call one: the same as `rolefit call`. It also exports the client."""

import sys

from rolefit.cli import run_command
from rolefit.mcp.client import MCPClient, MCPConnectionError, MCPToolError

__all__ = ["MCPClient", "MCPConnectionError", "MCPToolError"]

if __name__ == "__main__":
    sys.exit(run_command("call", sys.argv[1:], sys.argv[0]))
