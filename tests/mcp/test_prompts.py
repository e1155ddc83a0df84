import pytest

from mcp_client import MCPToolError
from rolefit.mcp.server import Server
from tests.mcp.toy import Toy
from tests.mcp.wire import client_of


@pytest.mark.parametrize(("revision", "title"), [("2024-11-05", {}), ("2025-11-25", {"title": "Ask for"})])
async def test_a_prompt_is_listed_with_its_arguments(revision, title):
    async with client_of(Toy().server, revision=revision) as client:
        assert "prompts" in client.initialize_result["capabilities"]
        [prompt] = await client.list_prompts()
    thing, many = prompt.pop("arguments")
    assert prompt == {"name": "ask_for", "description": "Ask nicely.", **title}
    assert thing == {"name": "thing", "description": "What is wanted.", "required": True} and not many["required"]


@pytest.mark.parametrize(("many", "text"), [("3", "3 teas, please."), (" ", "1 teas, please.")])
async def test_arguments_come_as_text_and_a_blank_one_is_left_out(many, text):
    async with client_of(Toy().server) as client:
        assert await client.get_prompt("ask_for", {"thing": "teas", "many": many}) == text


@pytest.mark.parametrize(("name", "cause"), [("ask_for", "thing: Field required"), ("beg", "prompts are: ask_for")])
async def test_a_wrong_name_or_a_missing_argument_is_explained(name, cause):
    async with client_of(Toy().server, revision="2025-11-25") as client:
        with pytest.raises(MCPToolError, match=f"{cause}.*-32602"):
            await client.get_prompt(name)


async def test_a_server_without_prompts_has_no_such_method():
    async with client_of(Server("bare", [])) as client:
        assert "prompts" not in client.initialize_result["capabilities"]
        with pytest.raises(MCPToolError, match="-32601"):
            await client.list_prompts()
