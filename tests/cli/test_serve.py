import asyncio
import signal
import socket
import subprocess
import sys

import pytest

from rolefit.cli import main
from tests.mcp.wire import PATIENCE, PROJECT, hello, line, listening, on_tcp
from tests.support import rolefit, write


def test_a_port_in_use_is_explained(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = rolefit("serve", "--transport", "tcp", "--port", taken.getsockname()[1], cwd=tmp_path)
    assert done.returncode == 1 and "is in use" in done.stderr and "--port" in done.stderr


@pytest.mark.parametrize("transport", ["tcp", "http"])
def test_it_will_not_listen_beyond_loopback_without_a_token(tmp_path, transport):
    done = rolefit("serve", "--transport", transport, "--host", "0.0.0.0", "--port", "0", cwd=tmp_path)
    assert done.returncode == 1 and "ROLEFIT_TOKEN" in done.stderr and "listening" not in done.stderr


@pytest.mark.posix
def test_the_log_has_each_call_but_no_name_or_text_and_ctrl_c_is_quiet(tmp_path):
    write(tmp_path, {"resumes/odile.txt": "Odile Vantongeren\n"})
    with listening(tmp_path) as server, on_tcp(server.port) as wire:
        wire.initialize()
        wire.call("read_file", path="odile.txt")
        wire.call("read_file", path="vantongeren.txt")
        server.send_signal(signal.SIGINT)
        assert server.wait(PATIENCE) == 0
        assert (
            server.stderr.read() == b"Any account on this machine can connect. Set ROLEFIT_TOKEN to ask for a secret.\n"
        )
    log = (tmp_path / "logs/rolefit-files.log").read_text().lower()
    assert "read_file ok" in log and "read_file not_found" in log
    assert "odile" not in log and "vantongeren" not in log


def test_the_handshake_loads_no_heavy_library(tmp_path):
    command = [sys.executable, "-X", "importtime", PROJECT / "filesystem_mcp_server.py"]
    done = subprocess.run(command, input=line(1, "initialize", hello()), capture_output=True, cwd=tmp_path)
    loaded = {row.split("|")[-1].strip().split(".")[0] for row in done.stderr.decode().splitlines()}
    assert b"rolefit-files" in done.stdout and "asyncio" in loaded
    assert not loaded & {"pydantic", "watchdog", "numpy", "pypdfium2", "lxml", "langgraph", "chromadb", "h11", "httpx2"}


def test_other_servers_get_the_shared_flags_from_before_and_after_their_name(monkeypatch):
    monkeypatch.setenv("ROLEFIT_PORT", "1")
    got = []
    monkeypatch.setattr("rolefit.cli.serve_services._serve_stage", lambda *given: asyncio.sleep(0, got.extend(given)))
    assert main(["serve", "--port", "2", "--root", "matching", "stage", "scorer", "--root=b", "--transport=tcp"]) == 0
    settings, flags, name = got
    assert (name, flags.port, flags.root, settings.llm) == ("scorer", 2, ("matching", "b"), "off")


def test_a_flag_after_the_servers_name_overrides_a_bad_setting(tmp_path):
    write(tmp_path, {".env": "ROLEFIT_PORT=x\nROLEFIT_TOP=x\n"})
    assert rolefit("serve", "files", "--port=0", cwd=tmp_path).returncode == 0


@pytest.mark.parametrize("words", [["nothing"], ["stage", "nothing"], ["--port", "70000"], ["files", "--llm", "off"]])
def test_wrong_usage_exits_with_2(words):
    assert main(["serve", *words]) == 2
