"""The shortcuts give what the tools give, sooner."""

import subprocess
import sys

import pytest

from rolefit.files.reading import read_plain
from rolefit.files.roots import choose_roots
from rolefit.files.shortcuts import Shortcuts
from tests.mcp.wire import PROJECT, call, hello, line


def test_reading_plain_text_loads_no_pydantic(root):
    calls = call(2, "read_file", path="ana.txt") + call(3, "batch_process", files=["ana.txt"], operations=["read_all"])
    command = [sys.executable, "-X", "importtime", PROJECT / "filesystem_mcp_server.py", "--root", root]
    done = subprocess.run(command, input=line(1, "initialize", hello()) + calls, capture_output=True)
    assert done.stdout.count(b"Ana Ruiz") == 2 and b"asyncio" in done.stderr and b"pydantic" not in done.stderr


async def test_a_call_gives_the_same_with_its_defaults_spelt_out(use):
    assert await use("read_file", path="ana.txt") == await use("read_file", path="ana.txt", encoding="text")
    batch = {"files": ["ana.txt", "gone.txt", "../root-two/s.txt"], "operations": ["read_all", "word_count"]}
    assert await use("batch_process", **batch) == await use("batch_process", **batch, max_concurrency=4)


@pytest.mark.parametrize(
    "arguments",
    [
        None,
        {"path": ""},
        {"path": 1},
        {"path": "../root-two/s.txt"},
        {"path": "ana.txt", "page": 1},
        {"files": [1], "operations": ["read_all"]},
        {"files": ["ana.txt"], "operations": []},
        {"files": ["ana.txt"], "operations": [{}]},
    ],
)
def test_a_faulty_call_is_left_to_its_tool(root, arguments):
    shortcuts = Shortcuts(choose_roots([str(root)]))
    assert (shortcuts.read_file(arguments), shortcuts.batch_process(arguments)) == (None, None)


def test_a_file_that_has_grown_since_it_was_located_is_not_read_in_part(root):
    place = Shortcuts(choose_roots([str(root)])).sandbox.locate_file("ana.txt")
    (root / "ana.txt").write_text("longer " * 100)
    assert read_plain(place) is None
