import json

import pytest

from rolefit.cli import main
from tests.mcp.wire import address, listening
from tests.support import script, write


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    home = tmp_path_factory.mktemp("call")
    write(home, {"resumes/ana.txt": "Ana Ruiz\nClass of 2024\n", "resumes/bo.txt": "Bo Lind\n"})
    with listening(home) as server:
        server.home = home
        yield server


@pytest.fixture
def call(server, capfd, monkeypatch):
    monkeypatch.chdir(server.home)
    return lambda *words: (main(["call", *words]), *capfd.readouterr())


def test_with_no_server_it_starts_one_and_lists_the_tools(tmp_path):
    done = script("mcp_client.py", cwd=tmp_path)
    assert (done.returncode, done.stderr) == (0, "") and "read_file path [encoding] [cursor]" in done.stdout


def test_it_finds_the_running_server_and_reads_values_by_the_schema(call, server):
    status, out, err = call("search_files", "query=2024")
    assert (status, json.loads(out)["matches"][0]["line"]) == (0, 2) and str(server.port) in err
    _, out, _ = call("batch_process", "files=ana.txt", "files=bo.txt", 'operations=["word_count"]', "max_concurrency=1")
    assert [result["words"] for result in json.loads(out)["results"]] == [5, 2]


def test_it_takes_an_address_a_json_object_and_a_resource(call, server):
    _, out, _ = call("--server", f"127.0.0.1:{server.port}", "read_file", '{"path": "bo.txt"}')
    assert json.loads(out)["content"] == call("resume://bo.txt")[1] == "Bo Lind\n"


def test_it_takes_a_url(call, server):
    with listening(server.home, transport="http") as web:
        assert call("--server", address("http", web.port), "resume:///bo.txt")[:2] == (0, "Bo Lind\n")


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["read_file", "path=none.txt"], "-32001"),
        (["read_file", "none.txt"], "NAME=VALUE"),
        (["read_file", "{oops"], "not valid JSON"),
        (["read"], "read_file"),
    ],
)
def test_a_failure_is_a_message_and_exit_1(call, words, said):
    status, out, err = call(*words)
    assert (status, out) == (1, "") and said in err
