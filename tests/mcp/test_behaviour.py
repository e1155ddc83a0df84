"""One suite for the file server as a process, over stdio, TCP and HTTP."""

import contextlib
import json
from pathlib import Path

import jsonschema
import pytest

from rolefit.mcp.launch import rolefit_command
from tests.mcp.wire import STATELESS, HttpWire, call, hello, line, listening, on_stdio, on_tcp, payload
from tests.support import write

HANDSHAKES = ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]
ANA = "Ana Ruiz\nana@example.com\n\nSkills\nPython, SQL\n"


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    write(folder, {"resumes/ana.txt": ANA, "resumes/Bad.txt": "\0\1\2" * 99})
    return folder


@pytest.fixture(scope="module")
def tcp_server(home):
    with listening(home) as process:
        yield process


@pytest.fixture(scope="module")
def http_server(home):
    with listening(home, transport="http") as process:
        yield process


@pytest.fixture(params=["stdio", "tcp", "http"])
def connect(request, home):
    """Opens another client's wire each time that it is called."""

    def open_wire():
        if request.param == "stdio":
            wire = stack.enter_context(on_stdio(rolefit_command("serve"), cwd=home))
            server = wire.process
        else:
            server = request.getfixturevalue(f"{request.param}_server")
            wire = stack.enter_context(on_tcp(server.port)) if request.param == "tcp" else HttpWire(server.port)
        wire.pid = server.pid
        return wire

    with contextlib.ExitStack() as stack:
        yield open_wire


@pytest.fixture
def wire(connect):
    return connect()


def code(reply):
    return reply["error"]["code"] if "error" in reply else payload(reply)["error"]["code"]


def test_the_lifecycle(wire):
    early = wire.request("ping")
    assert code(early) == -32602 if isinstance(wire, HttpWire) else early["result"] == {}  # HTTP needs a session for it
    assert code(wire.call("read_file", path="ana.txt")) == -32602
    assert code(wire.request("initialize", {})) == -32602
    result = wire.request("initialize", hello("2026-07-28"))["result"]
    assert (result["protocolVersion"], result["capabilities"]) == ("2025-11-25", {"tools": {}, "resources": {}})
    wire.send(
        line(None, "initialized") + line(None, "no/such") + b"\n \r\n" + b'{"jsonrpc":"2.0","id":9,"result":{}}\n'
    )
    assert code(wire.request("no/such")) == -32601
    assert code(wire.request("initialize", hello())) == -32600


@pytest.mark.parametrize("revision", HANDSHAKES)
def test_each_revision_has_its_own_forms(wire, revision):
    assert wire.initialize(revision)["protocolVersion"] == revision
    tool = wire.request("tools/list")["result"]["tools"][0]
    assert ("annotations" in tool, "outputSchema" in tool) == (revision >= "2025-03-26", revision >= "2025-06-18")
    assert ("structuredContent" in wire.call("read_file", path="ana.txt")["result"]) == (revision >= "2025-06-18")

    missing = wire.call("read_file", path="none.txt")
    assert code(missing) == -32001 and ("error" in missing) == (revision == "2024-11-05")
    assert "structuredContent" not in missing.get("result", {})
    misspelt = wire.call("read_file", file="ana.txt")
    assert code(misspelt) == -32602 and ("error" in misspelt) == (revision < "2025-11-25")
    assert "path, encoding, cursor" in json.dumps(misspelt)
    assert "batch_process" in wire.call("nothing")["error"]["message"]
    assert code(wire.request("resources/read", {"uri": "resume://none.txt"})) == -32002
    assert code(wire.request("resources/read", {"uri": "resume://Bad.txt"})) == -32003

    batch = [line("a", "ping"), line(None, "no/such"), call("b", "get_file_info", path="ana.txt"), b"7"]
    wire.send(b"[" + b",".join(each.strip() for each in batch) + b"]\n")
    wire.end_input()
    if revision == "2025-03-26":
        assert {reply["id"] for reply in wire.reply()} == {"a", "b", None}
    else:
        refusal = wire.reply()
        assert (refusal["id"], code(refusal)) == (None, -32600)


def test_the_stateless_revision(wire):
    def ask(method, meta=STATELESS, **params):
        return wire.request(method, {**params, "_meta": meta})

    assert ask("server/discover")["result"]["supportedVersions"] == ["2026-07-28", *reversed(HANDSHAKES)]
    for method in ("server/discover", "tools/list", "resources/list", "resources/templates/list", "resources/read"):
        result = ask(method, uri="resume://ana.txt")["result"]
        assert (result["resultType"], result["cacheScope"]) == ("complete", "private") and result["ttlMs"] >= 0
        assert result["_meta"]["io.modelcontextprotocol/serverInfo"]["name"] == "rolefit-files"
    failed = ask("tools/call", name="read_file", arguments={"path": "../a.txt"})
    assert (failed["result"]["resultType"], payload(failed)["error"]["kind"]) == ("complete", "forbidden")
    assert code(ask("ping")) == code(ask("initialize", **hello())) == -32601
    unreadable = ask("resources/read", uri="resume:///Bad.txt")["error"]
    assert (unreadable["code"], unreadable["data"]) == (-32603, {"kind": "unreadable", "code": -32003})
    wire.send(b"{oops\n")
    assert wire.reply().keys() == {"jsonrpc", "error"}
    assert (
        code(ask("resources/read", uri="resume://none.txt")) == code(ask("resources/read", uri="resume://.a")) == -32602
    )
    assert code(ask("tools/list", {"io.modelcontextprotocol/protocolVersion": "2026-07-28"})) == -32602
    unknown = ask("tools/list", STATELESS | {"io.modelcontextprotocol/protocolVersion": "1999-01-01"})["error"]
    assert (unknown["code"], unknown["data"]["requested"]) == (-32022, "1999-01-01")
    assert code(wire.request("tools/list")) == -32602  # a stateless request left no session behind


def test_all_eight_tools_keep_to_their_schemas(wire):
    wire.initialize("2025-11-25")
    tools = {tool["name"]: tool for tool in wire.request("tools/list")["result"]["tools"]}
    calls = {
        "write_file": {"path": "logs/note.md", "content": "hello"},
        "read_file": {"path": "logs/note.md"},
        "get_file_info": {"path": "logs"},
        "delete_file": {"path": "logs/note.md"},
        "list_directory": {},
        "search_files": {"query": "python"},
        "watch_directory": {},
        "batch_process": {"files": ["ana.txt", "none.txt"], "operations": ["word_count"]},
    }
    assert set(tools) == set(calls)
    for name, arguments in calls.items():
        reply = wire.call(name, **arguments)
        jsonschema.validate(arguments, tools[name]["inputSchema"])
        jsonschema.validate(payload(reply), tools[name]["outputSchema"])
        assert reply["result"]["structuredContent"] == payload(reply)
        assert tools[name]["annotations"]["readOnlyHint"] == (name not in ("write_file", "delete_file"))
        assert not any(word in json.dumps(tools[name]["inputSchema"]) for word in ("$schema", "$ref", "anyOf"))


def test_bad_lines_are_refused_in_bounded_memory_and_the_session_goes_on(wire):
    wire.initialize()
    for data, expected in [(b"{oops\n", -32700), (b"\xff\n", -32700), (b"[" * 9999 + b"]" * 9999 + b"\n", -32600)]:
        wire.send(data)
        assert code(wire.reply()) == expected
    wire.send(b'{"jsonrpc":"2.0","id":"long","method":"ping","params":{"x":"')
    for _ in range(120):
        wire.send(b"a" * (1 << 20))
    wire.send(b'"}}\n')
    refusal = wire.reply()
    assert (refusal["id"], code(refusal)) == ("long", -32600)
    assert wire.request("ping")["result"] == {}
    if (status := Path(f"/proc/{wire.pid}/status")).exists():
        assert int(status.read_text().split("VmHWM:")[1].split()[0]) < 110 << 10


def test_a_watch_blocks_nothing_can_be_cancelled_and_ends_with_the_input(wire):
    wire.initialize()
    waiting = {"known_files": ["ana.txt", "Bad.txt"], "timeout_seconds": 50}
    wire.send(call("cancelled", "watch_directory", **waiting) + call("ended", "watch_directory", **waiting))
    assert payload(wire.call("read_file", path="ana.txt"))["content"] == ANA
    wire.send(line(None, "notifications/cancelled", {"requestId": "cancelled"}))
    wire.end_input()
    reply = wire.reply()
    assert (reply["id"], payload(reply)["events"]) == ("ended", [])
    assert wire.read_line() == b""
    assert wire.process is None or wire.process.wait(30) == 0


def test_progress_is_sent_only_when_asked_for(wire):
    wire.initialize()
    params = {"name": "batch_process", "arguments": {"files": ["ana.txt", "b.txt"], "operations": ["read_all"]}}
    wire.request("tools/call", params)
    assert wire.notifications == []
    wire.request("tools/call", params | {"_meta": {"progressToken": 0}})
    assert wire.notifications[-1]["params"] == {"progressToken": 0, "progress": 2, "total": 2}


@pytest.mark.parametrize("connect", ["tcp", "http"], indirect=True)
def test_each_client_has_its_own_session(connect):
    old, new, fresh = connect(), connect(), connect()
    old.initialize("2024-11-05")
    new.initialize("2025-11-25")
    assert [("error" in wire.call("read_file", path="none.txt")) for wire in (old, new)] == [True, False]
    assert code(fresh.request("tools/list")) == -32602
