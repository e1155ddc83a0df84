"""Our client, as the suite runs it: `python -m tests.conformance.client URL`."""

import asyncio
import sys

from mcp_client import MCPClient


async def main(url):
    async with MCPClient.http(url, revision="2025-11-25") as client:
        for tool in await client.list_tools():
            await client.call_tool(tool["name"], {"a": 2, "b": 3})


if __name__ == "__main__":
    asyncio.run(main(sys.argv[1]))
