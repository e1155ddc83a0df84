"""What is particular to Streamable HTTP, on real sockets. test_behaviour.py has what all transports share."""

import asyncio
import base64
import contextlib
import json
import socket

import httpx2
import pytest

from mcp_client import MCPClient, MCPConnectionError
from rolefit.mcp.access import AllowedHosts
from rolefit.rpc import limits
from tests.mcp.toy import Toy
from tests.mcp.wire import PATIENCE, STATELESS, address, call, headers_for, hello, hosted, line, listening, payload


class Web:
    """A plain HTTP client of a toy server."""

    def __init__(self, toy, port, client):
        self.toy, self.port, self.client, self.url = toy, port, client, address("http", port)

    async def post(self, body, headers=None):
        """A header that is None is left out."""
        headers = headers_for(json.loads(body)) | (headers or {})
        return await self.client.post(self.url, content=body, headers={k: v for k, v in headers.items() if v})

    async def start_session(self, revision="2025-11-25"):
        return {"Mcp-Session-Id": (await self.post(line(0, "initialize", hello(revision)))).headers["mcp-session-id"]}

    def raw(self, body, headers=None):
        fields = {"Host": "localhost", "Content-Length": len(body), **headers_for(json.loads(body)), **(headers or {})}
        return (
            "".join(["POST /mcp HTTP/1.1\r\n", *(f"{k}: {v}\r\n" for k, v in fields.items()), "\r\n"]).encode() + body
        )

    @contextlib.asynccontextmanager
    async def connection(self, data=b""):
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        with contextlib.closing(writer):
            writer.write(data)
            async with asyncio.timeout(PATIENCE):
                yield reader, writer


@contextlib.asynccontextmanager
async def web_of(token=None):
    toy = Toy()
    async with (
        hosted(toy.server, token, "http") as port,
        httpx2.AsyncClient(timeout=PATIENCE, trust_env=False) as client,
    ):
        yield Web(toy, port, client)


@pytest.fixture
async def web():
    async with web_of() as web:
        yield web


def stateless(id, tool, **meta):
    return line(id, "tools/call", {"name": tool, "_meta": STATELESS | meta})


def refusal(response):
    return response.status_code, response.json()["error"]["code"]


async def test_a_session_is_named_at_initialize_needed_afterwards_and_ended_by_delete(web):
    assert "mcp-session-id" not in (await web.post(line(0, "initialize", {}))).headers
    session = await web.start_session()
    noted = await web.post(line(None, "notifications/initialized"), session)
    assert (noted.status_code, noted.content) == (202, b"")
    assert refusal(await web.post(line(1, "ping"))) == (400, -32602)
    assert refusal(await web.post(line(1, "no/such"), session)) == (200, -32601)  # 404 would end the session
    assert refusal(await web.post(line(1, "ping"), session | {"MCP-Protocol-Version": "1999-01-01"})) == (400, -32022)
    assert (await web.client.delete(web.url, headers=session)).status_code == 200
    assert (await web.post(line(1, "ping"), session)).status_code == 404


async def test_what_is_not_a_post_of_one_json_message_to_the_endpoint_is_explained(web):
    session = await web.start_session()
    got = await web.client.get(web.url, headers=session)
    assert (got.status_code, got.headers["allow"]) == (405, "POST, DELETE") and "id" not in got.json()
    assert (await web.client.head(web.url)).status_code == 405
    assert "The endpoint is /mcp" in (await web.client.get(web.url.replace("mcp", "sse"))).text
    assert (await web.post(line(1, "ping"), session | {"Content-Type": "text/plain"})).status_code == 415
    headers = session | {"Content-Type": "Application/JSON; charset=utf-8"}
    for body, expected in [(b"{oops", -32700), (b"", -32700), (b"[" + line(1, "ping") + b"]", -32600)]:
        assert refusal(await web.client.post(web.url, content=body, headers=headers)) == (400, expected)
    indented = json.dumps(json.loads(line(1, "ping")), indent=2)
    assert (await web.client.post(f"{web.url}/?a=b", content=indented, headers=headers)).json()["result"] == {}


@pytest.mark.parametrize(
    "headers",
    [
        {"MCP-Protocol-Version": None},
        {"MCP-Protocol-Version": "2025-11-25"},
        {"Mcp-Method": None},
        {"Mcp-Method": "tools/list"},
        {"Mcp-Name": None},
        {"Mcp-Name": "echo"},
        {"Mcp-Name": "=?base64?!?="},
    ],
)
async def test_a_stateless_request_whose_headers_differ_from_its_body_is_not_run(web, headers):
    response = await web.post(stateless(7, "hold"), headers)
    assert refusal(response) == (400, -32020) and response.json()["id"] == 7 and not web.toy.entered.is_set()


async def test_a_stateless_request_needs_no_session_and_has_statuses_of_its_own(web):
    name = f"=?base64?{base64.b64encode(b'echo').decode()}?="
    response = await web.post(stateless(1, "echo"), {"Mcp-Name": name, "Mcp-Session-Id": "stale"})
    assert payload(response.json()) == {"text": ""} and "mcp-session-id" not in response.headers
    assert refusal(await web.post(line(1, "no/such", {"_meta": STATELESS}))) == (404, -32601)
    bare = {"MCP-Protocol-Version": "2026-07-28", "Mcp-Method": "tools/list"}
    assert refusal(await web.post(line(1, "tools/list"), bare)) == (400, -32602)


async def test_leaving_cancels_a_stateless_call_and_another_client_may_use_its_id(web):
    async with web.connection(web.raw(stateless(1, "hold"))):
        await web.toy.entered.wait()
        assert "result" in (await web.post(stateless(1, "echo"))).json()
    await asyncio.wait_for(web.toy.cancelled.wait(), PATIENCE)


async def test_leaving_does_not_cancel_a_call_of_a_session(web):
    session = await web.start_session()
    async with web.connection(web.raw(call(1, "hold"), session)) as (reader, writer):
        await web.toy.entered.wait()
        writer.write_eof()
        assert await reader.read() == b""
    assert "still running" in (await web.post(call(1, "echo"), session)).text


async def test_a_cancelled_call_ends_its_response_with_no_reply(web):
    session = await web.start_session()
    held = asyncio.create_task(web.post(call(1, "hold"), session))
    await web.toy.entered.wait()
    await web.post(line(None, "notifications/cancelled", {"requestId": 1}), session)
    assert ((await held).headers["content-type"], (await held).text) == ("text/event-stream", ":\n\n")


@pytest.mark.parametrize("accept", ["application/json, text/event-stream", "*/*"])
async def test_progress_is_streamed_only_to_a_client_that_takes_a_stream(web, accept):
    web.toy.released.set()
    response = await web.post(stateless(1, "hold", progressToken="p"), {"Accept": accept})
    *progress, reply = [response.json()] if accept == "*/*" else [e.json() for e in httpx2.EventSource(response)]
    assert len(progress) == (accept != "*/*") and payload(reply) == {"text": "released"}


async def test_a_silent_call_keeps_its_response_alive(web, monkeypatch):
    monkeypatch.setattr("rolefit.rpc.http._HEARTBEAT_SECONDS", 0.01)
    async with web.connection(web.raw(stateless(1, "hold"))) as (reader, _):
        assert b"text/event-stream" in await reader.readuntil(b":\n\n")
        web.toy.released.set()
        assert b"released" in await reader.readuntil(b"\r\n0\r\n\r\n")


async def test_one_connection_takes_pipelined_chunked_and_announced_requests(web):
    body = stateless(3, "echo")
    head = web.raw(body, {"Transfer-Encoding": "chunked", "Expect": "100-continue", "Connection": "close"})
    head = head.removesuffix(body).replace(b"Content-Length: %d\r\n" % len(body), b"")
    async with web.connection(web.raw(stateless(1, "echo")) + web.raw(stateless(2, "echo")) + head) as (reader, writer):
        assert (await reader.readuntil(b"HTTP/1.1 100")).count(b"200 OK") == 2
        writer.write(b"%x\r\n%s\r\n0\r\n\r\n" % (len(body), body))
        assert b'"id":3,"result"' in await reader.read()


@pytest.mark.parametrize(
    ("data", "status"),
    [(b"\x16\x03\x01\x02\x00", b"400"), (b"POST /mcp HTTP/1.1\r\nA: " + b"a" * (1 << 18), b"431")],
    ids=["TLS", "long headers"],
)
async def test_what_is_not_http_is_answered_and_closed(web, data, status):
    async with web.connection(data) as (reader, _):
        assert (await reader.read()).split()[1] == status


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://page.example"}, {"Origin": "null"}, {"Host": "page.example"}, {"Host": "localhost.example:80"}],
)
async def test_a_web_page_is_refused(web, headers):
    assert (await web.post(stateless(1, "hold"), headers)).status_code == 403 and not web.toy.entered.is_set()


def test_which_hosts_and_origins_are_allowed():
    local, shared = AllowedHosts([""]), AllowedHosts(["Hiring.Example:443"], any_address=True)
    assert all(map(local.has_host, ["localhost", "LocalHost:1", "127.0.0.1:8765", "[::1]:8765"]))
    assert not any(map(local.has_host, ["", "192.0.2.1", "a.example@localhost", "localhost:x", "[", "localhost, a"]))
    assert shared.has_host("hiring.example") and shared.has_host("192.0.2.1:8765") and not shared.has_host("a.example")
    assert local.has_origin("http://localhost:6274") and shared.has_origin("https://hiring.example")
    assert not shared.has_origin("http://192.0.2.1")


def test_the_command_takes_its_token_and_its_names(tmp_path, monkeypatch):
    monkeypatch.setenv("ROLEFIT_TOKEN", "secret")
    with listening(tmp_path, "--allow-host", "hiring.example", transport="http") as server:
        statuses = [
            httpx2.get(address("http", server.port), headers=headers, trust_env=False, timeout=PATIENCE).status_code
            for host in ("other.example", "hiring.example")
            for headers in ({"Host": host}, {"Host": host, "Authorization": "Bearer secret"})
        ]
    assert statuses == [403, 403, 401, 405]


async def test_every_request_shows_the_token_and_a_stranger_s_body_is_not_awaited():
    async with web_of("sécret") as web:
        bearer = {"Authorization": "bearer sécret".encode()}
        session = {"Mcp-Session-Id": (await web.post(line(0, "initialize", hello()), bearer)).headers["mcp-session-id"]}
        for given in (None, "Bearer guess", "Basic sécret".encode()):
            refused = await web.post(call(1, "hold"), session | {"Authorization": given})
            assert refused.status_code == 401 and refused.headers["www-authenticate"].startswith("Bearer")
        async with web.connection(web.raw(call(1, "hold"))[:-9]) as (reader, _):
            assert b"401" in await reader.read()
        async with MCPClient.http(web.url, "sécret") as client:
            assert await client.call_tool("echo") == {"text": ""}


async def test_a_long_body_is_refused_under_its_id(web, monkeypatch):
    monkeypatch.setattr(limits, "MAX_REQUEST_BYTES", 1000)
    response = await web.post(call(4, "echo", text="x" * 200_000))
    assert refusal(response) == (413, -32600) and response.json()["id"] == 4


async def test_the_calls_of_a_session_share_its_limit_whatever_their_connections(web, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CALLS_IN_FLIGHT", 1)
    monkeypatch.setattr(limits, "SLOT_WAIT_SECONDS", 0.01)
    busy, other = await web.start_session(), await web.start_session()
    async with web.connection(web.raw(call(1, "hold"), busy)):
        await web.toy.entered.wait()
        assert refusal(await web.post(call(2, "echo"), busy)) == (200, -32004)
        assert "result" in (await web.post(call(2, "echo"), other)).json()


async def test_the_longest_idle_session_makes_room_and_a_busy_one_never_does(web, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SESSIONS", 2)
    used, unused = await web.start_session(), await web.start_session()
    await web.post(line(1, "ping"), used)
    new = await web.start_session()
    assert [(await web.post(line(1, "ping"), each)).status_code for each in (used, unused, new)] == [200, 404, 200]
    for session in (used, new):
        async with web.connection(web.raw(call(1, "hold"), session)):
            await web.toy.entered.wait()
            web.toy.entered.clear()
    assert refusal(await web.post(line(0, "initialize", hello()))) == (503, -32004)


async def test_connections_past_the_limit_are_told_so(web, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    await web.start_session()
    async with web.connection() as (reader, _):
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
    assert head.split()[1] == b"503" and json.loads(body)["error"]["code"] == -32004


@pytest.mark.parametrize(("limit", "cut"), [("LOGIN_SECONDS", 20), ("STALL_SECONDS", -9)])
async def test_a_request_that_stops_halfway_loses_its_connection(web, monkeypatch, limit, cut):
    monkeypatch.setattr(limits, limit, 0.05)
    async with web.connection(web.raw(stateless(1, "echo"))[:cut]) as (reader, _):
        with contextlib.suppress(ConnectionResetError):
            assert await reader.read() == b""


async def test_a_client_that_stops_reading_is_dropped(web, monkeypatch):
    dropped = asyncio.Event()
    monkeypatch.setattr("rolefit.rpc.channel.log.warning", lambda _: dropped.set())
    body = line(1, "tools/call", {"name": "echo", "arguments": {"text": "x", "times": 7 << 19}, "_meta": STATELESS})
    with socket.socket() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        deaf.connect(("127.0.0.1", web.port))
        deaf.sendall(web.raw(stateless(1, "hold")) + web.raw(body) * 4)
        await web.toy.entered.wait()
        monkeypatch.setattr(limits, "STALL_SECONDS", 0.05)
        web.toy.released.set()
        await asyncio.wait_for(dropped.wait(), PATIENCE)


async def test_our_client_follows_progress_on_a_stream(web):
    async with MCPClient.http(web.url) as client:
        assert await client.call_tool("hold", on_progress=lambda *_: web.toy.released.set()) == {"text": "released"}


async def test_our_client_starts_one_new_session_when_its_own_has_ended(web, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SESSIONS", 1)
    async with MCPClient.http(web.url) as client:
        await web.start_session()
        said = await asyncio.gather(*(client.call_tool("echo", {"text": text}) for text in "abc"))
    assert [each["text"] for each in said] == ["a", "b", "c"]


async def test_our_client_explains_a_wrong_path_transport_or_token_and_shows_no_secret(web):
    async with hosted(Toy().server) as tcp_port:
        for url, token, said in [
            (web.url.replace("mcp", "sse?key=secret"), None, "HTTP 404.*The endpoint is /mcp"),
            (address("http", tcp_port), None, "--transport http"),
            (web.url, "secret\n", "Check ROLEFIT_TOKEN"),
        ]:
            with pytest.raises(MCPConnectionError, match=said) as raised:
                await MCPClient.http(url, token).__aenter__()
            assert "secret" not in str(raised.value)


async def test_our_client_reports_a_server_that_stops_during_a_call():
    async with contextlib.AsyncExitStack() as outer:
        async with web_of() as web:
            client = await outer.enter_async_context(MCPClient.http(web.url))
            held = asyncio.create_task(client.call_tool("hold"))
            await web.toy.entered.wait()
        with pytest.raises(MCPConnectionError, match="closed the connection"):
            await held
    assert web.toy.cancelled.is_set()
