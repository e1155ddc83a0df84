import json
import os
import subprocess
import sys

import pytest

from rolefit.mcp.launch import rolefit_command
from tests.mcp.wire import PATIENCE, PROJECT, call, hello, line, on_stdio, payload


@pytest.mark.parametrize("source", ["pipe", "file"])
@pytest.mark.parametrize("sink", ["pipe", "file"])
def test_all_is_answered_before_it_exits_whatever_stdio_is(tmp_path, source, sink):
    (tmp_path / "a.txt").write_text("word " * 400_000)
    requests = line(1, "initialize", hello()) + call(2, "read_file", path="a.txt").strip()  # with no last line end
    (tmp_path / "in").write_bytes(requests)
    with open(tmp_path / "in") as given, open(tmp_path / "out", "w") as taken:
        done = subprocess.run(
            rolefit_command("serve", "--root", str(tmp_path)),
            **({"input": requests} if source == "pipe" else {"stdin": given}),
            stdout=subprocess.PIPE if sink == "pipe" else taken,
            stderr=subprocess.PIPE,
            timeout=PATIENCE,
        )
    first, second = map(json.loads, (done.stdout or (tmp_path / "out").read_bytes()).splitlines())
    assert (done.returncode, done.stderr, first["id"]) == (0, b"", 1)
    assert payload(second)["content"] == "word " * 400_000


@pytest.mark.skipif(os.name == "nt", reason="Windows calls its null device a terminal")
def test_it_exits_quietly_on_no_input(tmp_path):
    with open(os.devnull) as nothing:
        done = subprocess.run(
            rolefit_command("serve"), stdin=nothing, capture_output=True, cwd=tmp_path, timeout=PATIENCE
        )
    assert (done.returncode, done.stdout, done.stderr, os.listdir(tmp_path)) == (0, b"", b"", [])


def test_what_a_library_prints_stays_off_the_wire():
    with on_stdio([sys.executable, "-m", "tests.mcp.toy"], cwd=PROJECT) as wire:
        wire.initialize()
        assert payload(wire.call("babble")) == {"text": "done"}
        wire.end_input()
        assert wire.read_line() == b""
        assert wire.process.stderr.read().splitlines() == [b"from Python", b"from C"]


@pytest.mark.posix
def test_it_drops_its_calls_and_exits_when_nobody_reads():
    with on_stdio([sys.executable, "-m", "tests.mcp.toy"], cwd=PROJECT) as wire:
        wire.initialize()
        wire.send(call("h", "hold"))
        wire.request("ping")
        wire.process.stdout.close()
        assert wire.process.wait(PATIENCE) == 0
        assert wire.process.stderr.read() == b""
