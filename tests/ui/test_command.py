"""Starting and stopping `rolefit review`."""

import http.client
import json
import os
import signal
import socket
import sys
from pathlib import Path

import pytest

from rolefit.cli import main
from tests.support import write
from tests.ui.app import running_app


def test_a_port_in_use_is_named_with_the_remedy(workdir, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["review", "--port", str(port)]) == 1
    said = capsys.readouterr().err
    assert f"Port {port} is in use" in said and "--port" in said


def test_without_the_extra_it_says_what_to_install(workdir, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "streamlit", None)
    assert main(["review", "--port", "0"]) == 1
    assert "-m rolefit.start" in capsys.readouterr().err and not (workdir / ".rolefit").exists()


def get(address, path, **headers):
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=90)
    connection.request("GET", path, headers=headers)
    reply = connection.getresponse()
    return reply.status, reply.read()


def children(pid):
    return [int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()]


@pytest.mark.browser
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_it_answers_only_to_its_own_address_and_leaves_no_process(workdir, stop):
    write(workdir, {".streamlit/config.toml": '[server]\naddress = "0.0.0.0"\nbaseUrlPath = "other"\n'})
    with running_app(workdir, "--jd", "job.txt", "--resumes", "pool") as (process, address):
        status, body = get(address, "/_stcore/host-config")
        assert status == 200 and not json.loads(body)["allowedOrigins"]
        assert get(address, "/", Host="rebound.invalid")[0] == 403
        [server] = children(process.pid)
        process.send_signal(stop)
        assert process.wait(60) == 0
        with pytest.raises(ProcessLookupError):
            os.killpg(server, 0)
