"""The examples in the manual run as they are written."""

import json
import os
import re
import shlex
import subprocess
import sys

from rolefit.mcp.client import MCPClient
from rolefit.mcp.launch import rolefit_command
from tests.mcp.wire import PATIENCE, PROJECT, payload


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (PROJECT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def python(*words, given=None):
    options = {"cwd": PROJECT, "input": given, "text": True, "timeout": PATIENCE}
    return subprocess.check_output([sys.executable, *words], env={**os.environ, "ROLEFIT_SERVER": "stdio"}, **options)


def test_the_python_example():
    [example] = [block for block in blocks("python.md", "python") if "MCPClient" in block]
    listed, failed = python("-c", example).splitlines()
    assert "resumes/alice_chen.txt" in listed and failed.startswith("read_file -32001")


def test_the_raw_example():
    [example] = [block for block in blocks("servers.md", "sh") if "<<'END'" in block]
    command, *requests, _ = example.splitlines()
    replies = python(shlex.split(command)[1], given="\n".join(requests)).splitlines()
    assert "alice chen" in payload(json.loads(replies[1]))["content"].lower()


async def test_the_hosts_configurations_start_their_servers(tmp_path):
    [example] = blocks("hosts.md", "json")
    example = example.replace("/path/to/hiring", tmp_path.as_posix()).replace("/path/to", PROJECT.as_posix())
    [servers] = json.loads(example).values()
    async with MCPClient.stdio(rolefit_command(*servers["rolefit-files"]["args"])) as client:
        assert (await client.call_tool("get_file_info", {"path": "alice_chen.txt"}))["type"] == "file"
    async with MCPClient.stdio(rolefit_command(*servers["rolefit"]["args"])) as client:
        assert (await client.call_tool("list_jobs", {}))["total"] == 0
