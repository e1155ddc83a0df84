"""The limits of a connection, on real sockets with the limits lowered."""

import asyncio
import contextlib
import json
import socket

import pytest

from rolefit.rpc import limits
from tests.mcp.toy import Toy
from tests.mcp.wire import PATIENCE, STATELESS, call, hello, hosted, line, payload


class Peer:
    def __init__(self, reader, writer):
        self.reader, self.send = reader, writer.write

    async def reply(self):
        return json.loads(await asyncio.wait_for(self.reader.readline(), PATIENCE))

    async def ask(self, data):
        self.send(data)
        return await self.reply()

    async def is_closed(self):
        with contextlib.suppress(ConnectionResetError):
            return await asyncio.wait_for(self.reader.read(), PATIENCE) == b""
        return True


@contextlib.asynccontextmanager
async def peer_of(port, revision="2024-11-05"):
    reader, writer = await asyncio.open_connection("127.0.0.1", port, limit=limits.MAX_REPLY_BYTES)
    with contextlib.closing(writer):
        peer = Peer(reader, writer)
        if revision:
            await peer.ask(line(0, "initialize", hello(revision)))
        yield peer


@pytest.fixture
async def toy():
    toy = Toy()
    async with hosted(toy.server) as toy.port:
        yield toy


async def test_pipelined_calls_past_the_limit_are_all_answered(toy):
    async with peer_of(toy.port) as peer:
        peer.send(b"".join(call(n, "echo", text=str(n)) for n in range(500)))
        replies = [await peer.reply() for _ in range(500)]
    assert {reply["id"]: payload(reply)["text"] for reply in replies} == {n: str(n) for n in range(500)}


@pytest.mark.parametrize(("limit", "value"), [("MAX_CALLS_IN_FLIGHT", 2), ("MAX_BYTES_IN_FLIGHT", 150)])
async def test_too_many_slow_calls_are_refused_until_one_is_cancelled(toy, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    monkeypatch.setattr(limits, "SLOT_WAIT_SECONDS", 0.01)
    async with peer_of(toy.port) as peer:
        refusal = await peer.ask(call(1, "hold") + call(2, "hold") + call(3, "hold"))
        assert (refusal["id"], refusal["error"]["code"]) == (3, -32004)
        assert (await peer.ask(line(4, "ping")))["result"] == {}
        peer.send(line(None, "notifications/cancelled", {"requestId": 1}))
        assert payload(await peer.ask(call(5, "echo", text="in"))) == {"text": "in"}


async def test_an_id_that_is_in_use_is_refused(toy):
    async with peer_of(toy.port) as peer:
        assert (await peer.ask(call(1, "hold") + call(1, "echo")))["error"]["code"] == -32600
        toy.released.set()
        assert payload(await peer.reply()) == {"text": "released"}


async def test_a_reply_that_would_be_too_long_is_an_error(toy):
    async with peer_of(toy.port) as peer:
        assert (await peer.ask(call(1, "echo", text="x", times=9 << 20)))["error"]["code"] == -32004


async def test_the_replies_of_a_batch_share_one_line_s_room(toy):
    calls = [call(n, "echo", text="x", times=3 << 20).strip() for n in range(3)]
    async with peer_of(toy.port, "2025-03-26") as peer:
        replies = await peer.ask(b"[" + b",".join(calls) + b"]\n")
    assert ["result" in reply for reply in replies] == [True, True, False]


async def test_connections_past_the_limit_are_told_so(toy, monkeypatch):
    monkeypatch.setattr(limits, "MAX_CONNECTIONS", 1)
    async with peer_of(toy.port) as first, peer_of(toy.port, None) as second:
        assert (await second.reply())["error"]["code"] == -32004
        assert await second.is_closed()
        assert (await first.ask(line(1, "ping")))["result"] == {}


async def test_a_client_that_stops_reading_is_dropped_and_holds_nobody_up(toy, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.05)
    with socket.create_connection(("127.0.0.1", toy.port)) as deaf:
        big = b"".join(call(n, "echo", text="x", times=7 << 20) for n in (2, 3))
        deaf.sendall(line(0, "initialize", hello()) + call(1, "hold") + big)
        async with peer_of(toy.port) as other:
            assert (await other.ask(line(1, "ping")))["result"] == {}
        await asyncio.wait_for(toy.cancelled.wait(), PATIENCE)


async def test_unread_replies_do_not_pile_up_without_bound(toy, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNSENT_BYTES", 1 << 20)
    async with peer_of(toy.port) as peer:
        peer.send(b"".join(call(n, "echo", text="x", times=4 << 20) for n in range(8)))
        replies = [await peer.reply() for _ in range(8)]
    assert "result" in replies[0] and replies[-1]["error"]["code"] == -32004


@pytest.mark.parametrize("start", [b"POST / HTTP/1.1\r\n", b"GET /" + b"a" * 300 + b"\n", b"\x16\x03\x01\x02\n"])
async def test_a_web_request_closes_the_connection_before_its_body_is_read(toy, start):
    async with peer_of(toy.port, None) as peer:
        peer.send(start + b"\r\n" + line(0, "initialize", hello()) + call(1, "hold"))
        assert await peer.is_closed()
    assert not toy.entered.is_set()


@pytest.mark.parametrize("meta", [{}, {"rolefit/token": "guess"}, {"rolefit/token": ["secret"]}])
async def test_a_wrong_token_closes_the_connection_with_no_second_try(meta):
    async with hosted(Toy().server, "secret") as port, peer_of(port, None) as peer:
        right = line(1, "initialize", hello(_meta={"rolefit/token": "secret"}))
        assert "ROLEFIT_TOKEN" in (await peer.ask(line(0, "initialize", hello(_meta=meta)) + right))["error"]["message"]
        assert await peer.is_closed()


async def test_a_stateless_client_shows_the_token_every_time():
    async with hosted(Toy().server, "secret") as port, peer_of(port, None) as peer:
        assert "result" in await peer.ask(line(1, "tools/list", {"_meta": STATELESS | {"rolefit/token": "secret"}}))
        assert "error" in await peer.ask(line(2, "tools/list", {"_meta": STATELESS}))
        assert await peer.is_closed()


async def test_a_stranger_cannot_keep_a_connection(monkeypatch):
    monkeypatch.setattr(limits, "LOGIN_SECONDS", 0.01)
    async with hosted(Toy().server, "secret") as port, peer_of(port, None) as peer:
        assert await peer.is_closed()


async def test_a_fault_shows_nothing_to_the_client_and_no_text_in_the_log(toy, caplog):
    async with peer_of(toy.port) as peer:
        reply = await peer.ask(call(1, "crash", text="Ana Ruiz"))
    assert reply["error"] == {"code": -32603, "message": "The server failed at this call. Its log has the details."}
    assert "KeyError" in caplog.text and "toy.py" in caplog.text and "Ana Ruiz" not in caplog.text
