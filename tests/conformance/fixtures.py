"""A server on our MCP core with the tools, resources and prompts that the official suite asks for by name."""

import asyncio

from rolefit.errors import RolefitError
from rolefit.mcp.context import Context
from rolefit.mcp.errors import ToolError
from rolefit.mcp.server import Offer, Server
from rolefit.mcp.tools import Arguments, Prompt, Tool
from tests.mcp.toy import Said


class Pair(Arguments):
    arg1: str
    arg2: str


async def test_simple_text(_: Arguments, context: Context) -> Said:
    return Said(text="Some text.")


async def test_error_handling(_: Arguments, context: Context) -> Said:
    raise RolefitError("This tool always fails.")


async def test_tool_with_progress(_: Arguments, context: Context) -> Said:
    for done in (0, 50, 100):
        context.progress(done, 100)
        await asyncio.sleep(0.06)  # reports that come faster than this are thinned out
    return Said(text="Done.")


async def test_logging_tool(_: Arguments, context: Context) -> Said:
    """The suite checks that no log message comes unasked."""
    return Said(text="Nothing was logged.")


def test_simple_prompt(_: Arguments) -> str:
    return "A prompt."


def test_prompt_with_arguments(pair: Pair) -> str:
    return f"A prompt about {pair.arg1} and {pair.arg2}."


class Resources:
    def templates(self):
        return {"resourceTemplates": [{"uriTemplate": "test://template/{id}/data", "name": "data"}]}

    async def list(self, cursor):
        return {"resources": [{"uri": "test://static-text", "name": "text"}]}

    async def read(self, uri):
        if uri != "test://static-text" and not uri.startswith("test://template/"):
            raise ToolError("not_found", "There is no such resource.")
        return {"contents": [{"uri": uri, "mimeType": "text/plain", "text": f"The text of {uri}."}]}


def fixture_server():
    tools = map(Tool, (test_simple_text, test_error_handling, test_tool_with_progress, test_logging_tool))
    offer = Offer([*tools], Resources(), prompts=[Prompt(test_simple_prompt), Prompt(test_prompt_with_arguments)])
    return Server("fixtures", lambda: offer, has_resources=True, has_prompts=True)
