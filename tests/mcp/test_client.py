import asyncio
import os
import signal
import socket
import sys

import pytest

from mcp_client import MCPClient, MCPConnectionError, MCPToolError
from rolefit.mcp import links
from rolefit.mcp.client import client_at
from rolefit.mcp.launch import rolefit_command, serve_command
from tests.mcp.toy import Toy
from tests.mcp.wire import PATIENCE, PROJECT, address, client_of, hosted, started
from tests.support import has_ended, write

TOY = [sys.executable, "-m", "tests.mcp.toy"]
PARENT = """
import asyncio, sys
from mcp_client import MCPClient

async def main():
    async with MCPClient.stdio([sys.executable, "-m", "tests.mcp.toy"]) as client:
        await client.call_tool("hold", on_progress=lambda *_: print("holding", flush=True))

try:
    asyncio.run(main())
except KeyboardInterrupt:
    pass
"""


@pytest.fixture(params=["tcp", "http"])
def transport(request):
    return request.param


def assert_gone(pid):
    assert has_ended(pid)


async def test_calls_run_side_by_side(transport):
    async with client_of((toy := Toy()).server, transport) as client:
        held = asyncio.create_task(client.call_tool("hold"))
        said = await asyncio.gather(*(client.call_tool("echo", {"text": str(n)}) for n in range(200)))
        assert [each["text"] for each in said] == [str(n) for n in range(200)] and not held.done()
        toy.released.set()
        assert await held == {"text": "released"}


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-11-25"])
async def test_a_failure_carries_the_tool_the_code_and_the_message_in_either_form(transport, revision):
    async with client_of(Toy().server, transport, revision=revision) as client:
        with pytest.raises(MCPToolError) as raised:
            await client.call_tool("refuse", {"text": "No model."})
    error = raised.value
    assert (error.tool, error.code, error.kind, error.message) == ("refuse", -32000, "failed", "No model.")


async def test_cancelling_the_task_cancels_the_call(transport):
    async with client_of((toy := Toy()).server, transport) as client:
        held = asyncio.create_task(client.call_tool("hold"))
        await toy.entered.wait()
        held.cancel()
        await asyncio.wait_for(toy.cancelled.wait(), PATIENCE)


async def test_a_time_out_cancels_the_call_and_leaves_the_client_usable(transport):
    async with client_of((toy := Toy()).server, transport) as client:
        while not toy.entered.is_set():  # on a busy machine, the time may be up before the call is even sent
            with pytest.raises(MCPConnectionError, match="did not answer hold"):
                await client.call_tool("hold", timeout=0.2)
        await asyncio.wait_for(toy.cancelled.wait(), PATIENCE)
        assert await client.call_tool("echo", {"text": "a"}) == {"text": "a"}


async def test_progress_keeps_a_long_call_alive():
    seen = []
    async with client_of(Toy().server) as client:
        await client.call_tool("count", {"times": 12}, timeout=1, on_progress=lambda *step: seen.append(step))
    assert seen == [(done, 12) for done in range(1, 13)]


async def test_a_request_that_is_too_long_fails_without_being_sent(transport):
    async with client_of(Toy().server, transport) as client:
        with pytest.raises(MCPToolError, match="16 MiB"):
            await client.call_tool("echo", {"text": "x" * (17 << 20)})


async def test_the_token_is_sent_and_a_wrong_one_is_explained(transport):
    async with hosted(Toy().server, "secret", transport) as port:
        async with client_at(address(transport, port), "secret") as client:
            assert client.initialize_result["serverInfo"]["name"] == "toy"
        with pytest.raises(MCPConnectionError, match="ROLEFIT_TOKEN"):
            await client_at(address(transport, port), "wrong").__aenter__()


async def test_a_port_with_no_server_is_explained(transport):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(MCPConnectionError, match=r"(nothing listens|cannot be reached).*rolefit serve"):
            await client_at(address(transport, ours.getsockname()[1]), None).__aenter__()


async def test_a_missing_interpreter_is_explained(monkeypatch, tmp_path):
    monkeypatch.setenv("MCP_PYTHON", str(tmp_path / "none"))
    with pytest.raises(MCPConnectionError, match="MCP_PYTHON"):
        await MCPClient.stdio(rolefit_command("serve")).__aenter__()


async def test_a_server_that_dies_fails_every_call():
    async with MCPClient.stdio(TOY, cwd=PROJECT) as client:
        outcomes = await asyncio.gather(client.call_tool("hold"), client.call_tool("die"), return_exceptions=True)
        assert all(isinstance(each, MCPConnectionError) and "exit status 3" in str(each) for each in outcomes)
        with pytest.raises(MCPConnectionError):
            await client.list_tools()


async def test_a_child_that_ignores_everything_is_killed(monkeypatch):
    monkeypatch.setattr(links, "_EXIT_SECONDS", 0.3)
    stubborn = "import signal, time; signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(99)"
    client = MCPClient.stdio([sys.executable, "-c", stubborn], timeout=0.3)
    with pytest.raises(MCPConnectionError, match="did not answer"):
        await client.__aenter__()
    assert_gone(client.pid)


@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
@pytest.mark.posix
def test_no_child_outlives_its_parent_or_says_a_word(ending):
    with started([sys.executable, "-c", PARENT], cwd=PROJECT, start_new_session=True) as parent:
        assert parent.stdout.readline() == b"holding\n"
        os.killpg(parent.pid, signal.Signals[ending])  # to the group, as a terminal sends Ctrl-C
        assert parent.communicate(timeout=PATIENCE) == (b"", b"")  # the child shares stderr, so it has ended too


async def test_a_started_server_takes_nothing_from_the_working_folder_or_the_environment(tmp_path, monkeypatch):
    trap = "raise SystemExit('imported from the working folder')"
    settings = (
        "ROLEFIT_TRANSPORT=tcp\nROLEFIT_READ_ROOT=private\nROLEFIT_READ_ONLY=1\nMCP_PYTHON=none\nROLEFIT_PORT=x\n"
    )
    write(tmp_path, {"asyncio.py": trap, "rolefit/__init__.py": trap, ".env": settings, "private/a.txt": "secret"})
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROLEFIT_ROOT", "private")
    async with MCPClient.stdio(serve_command(writable=["out"])) as client:
        assert (await client.call_tool("write_file", {"path": "out/a.md", "content": "a"}))["path"] == "out/a.md"
        with pytest.raises(MCPToolError, match="outside"):
            await client.call_tool("read_file", {"path": "private/a.txt"})
    assert_gone(client.pid)
