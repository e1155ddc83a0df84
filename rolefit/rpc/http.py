"""Serve JSON-RPC over HTTP/1.1, which h11 parses. A connection carries one `Exchange` after another.

A reply goes out as a JSON body. If a notification comes first, or the call is slow, the response becomes a stream of
server-sent events instead, and the reply is its last event.
"""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Collection, Mapping
from http import HTTPStatus

import h11

from rolefit.rpc import limits, tcp
from rolefit.rpc.calls import Call
from rolefit.rpc.channel import Channel
from rolefit.rpc.framing import HEAD_BYTES, OversizeLine
from rolefit.rpc.messages import INVALID_REQUEST, Id, RpcError, error_line

JSON, EVENT_STREAM = "application/json", "text/event-stream"

_READ_BYTES = 1 << 16
_HEARTBEAT_SECONDS = 15.0  # proxies and Node's fetch drop a response that stays silent for minutes
_LINGER_SECONDS = 2.0


class Exchange(Channel):
    """One request and its response."""

    def __init__(self, parser: h11.Connection, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        super().__init__(writer, limits.STALL_SECONDS)
        self.method = self.path = ""
        self.headers: dict[str, str] = {}
        """By their names in lower case. The values of a repeated header are joined with commas."""
        self.answer = b""
        """The reply, which is held until `respond`."""
        self._parser, self._reader = parser, reader
        self._streaming = self._over = False

    async def read_head(self) -> bool:
        """Read the request line and the headers. Return False if the client has left instead."""
        if not isinstance(head := await self._next_event(), h11.Request):
            return False
        self.method, self.path = head.method.decode(), head.target.decode().partition("?")[0]
        for raw_name, raw_value in head.headers:
            name, value = raw_name.decode(), raw_value.decode(errors="replace")
            self.headers[name] = f"{self.headers[name]}, {value}" if name in self.headers else value
        return True

    async def read_body(self) -> bytes | OversizeLine:
        """Read the body. Of one that is too long, only the start is kept."""
        if self._parser.they_are_waiting_for_100_continue:
            self._send(h11.InformationalResponse(status_code=HTTPStatus.CONTINUE, headers=[]))
        body, size = bytearray(), 0
        while isinstance(part := await self._next_event(), h11.Data):
            body += part.data
            if (size := size + len(part.data)) > limits.MAX_REQUEST_BYTES:
                del body[HEAD_BYTES:]
        return bytes(body) if size == len(body) else OversizeLine(bytes(body))

    def reply(self, line: bytes) -> None:
        self.answer = line

    async def wait_for(self, calls: Collection[Call]) -> None:
        """Wait until the calls have ended. Raises ConnectionError if the client leaves first."""
        watching = asyncio.create_task(self._until_the_client_leaves())
        ending = asyncio.create_task(asyncio.wait(calls))
        try:
            both = [watching, ending]
            while not (await asyncio.wait(both, timeout=_HEARTBEAT_SECONDS, return_when=asyncio.FIRST_COMPLETED))[0]:
                self._stream(b":\n\n")
            if not ending.done():
                raise ConnectionError
            if not self.answer:  # a cancelled call has no reply, so its response is a stream that ends without one
                self._stream(b":\n\n")
        finally:
            watching.cancel()
            ending.cancel()
            await asyncio.wait([watching, ending])

    def respond(self, status: HTTPStatus, headers: Mapping[str, str] | None = None) -> None:
        """End the response with the reply, if there is one. A stream has had its status and headers already."""
        if self._streaming:
            if self.answer:
                self._stream(_event(self.answer))
        else:
            content = {"Content-Length": str(len(self.answer))} | ({"Content-Type": JSON} if self.answer else {})
            self._send_head(status, {**content, **(headers or {})})
            if self.method != "HEAD":
                self._send(h11.Data(self.answer))
        self._send(h11.EndOfMessage())
        self._over = True

    def refuse(
        self, status: HTTPStatus, error: RpcError, id: Id | None = None, headers: Mapping[str, str] | None = None
    ) -> None:
        self.answer = error_line(id, error, null_id=False)
        self.respond(status, headers)

    def close(self) -> None:
        """Drop whatever a call that outlives the exchange still sends."""
        self._over = True
        self._stop_checking()

    def _announce(self, line: bytes) -> None:
        self._stream(_event(line))

    def _stream(self, data: bytes) -> None:
        if self._over or EVENT_STREAM not in self.headers.get("accept", "").lower():
            return
        if not self._streaming:
            self._streaming = True
            self._send_head(HTTPStatus.OK, {"Content-Type": EVENT_STREAM, "X-Accel-Buffering": "no"})
        self._send(h11.Data(data))

    def _send_head(self, status: HTTPStatus, headers: Mapping[str, str]) -> None:
        closing = {} if self._parser.their_state is h11.DONE else {"Connection": "close"}
        fields = {**headers, "Cache-Control": "no-store", **closing}
        self._send(h11.Response(status_code=status, reason=status.phrase, headers=list(fields.items())))

    def _send(self, event: h11.Event) -> None:
        if data := self._parser.send(event):
            self._write(data)

    async def _next_event(self) -> object:
        while (event := self._parser.next_event()) is h11.NEED_DATA:
            async with asyncio.timeout(limits.STALL_SECONDS):
                self._parser.receive_data(data := await self._reader.read(_READ_BYTES))
            if len(data) == _READ_BYTES:  # more is waiting, and reading it would not give other connections a turn
                await asyncio.sleep(0)
        return event

    async def _until_the_client_leaves(self) -> None:
        with contextlib.suppress(OSError):
            if data := await self._reader.read(_READ_BYTES):
                self._parser.receive_data(data)  # its next request, so it is still there
                await asyncio.Event().wait()


def _event(line: bytes) -> bytes:
    return b"event: message\ndata: " + line + b"\n"


def listen(
    address: str, port: int, handle: Callable[[Exchange], Awaitable[None]]
) -> contextlib.AbstractAsyncContextManager[int]:
    """Serve while the block runs, and give it the port. `handle` gets each request once its head is read."""

    async def serve_client(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with contextlib.suppress(OSError):  # a time-out is one too
                await _serve_requests(reader, writer, handle)
                # Closing with input unread would reset the connection, and the client could lose our last response.
                writer.write_eof()
                async with asyncio.timeout(_LINGER_SECONDS):
                    while await reader.read(_READ_BYTES):
                        await asyncio.sleep(0)
        finally:
            writer.transport.abort()

    return tcp.accept_clients(address, port, serve_client, _turn_away)


async def _serve_requests(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, handle: Callable[[Exchange], Awaitable[None]]
) -> None:
    parser, patience = h11.Connection(h11.SERVER, limits.MAX_HEADER_BYTES), limits.LOGIN_SECONDS
    while True:
        with contextlib.closing(Exchange(parser, reader, writer)) as exchange:
            try:
                async with asyncio.timeout(patience):
                    if not await exchange.read_head():
                        return
                await handle(exchange)
            except h11.RemoteProtocolError as error:
                reason = "That is not an HTTP/1.1 request, or its headers are too long. Use http://, and not https://."
                exchange.refuse(HTTPStatus(error.error_status_hint), RpcError(INVALID_REQUEST, reason))
            await exchange.flush()
        if parser.our_state is not h11.DONE or parser.their_state is not h11.DONE:
            return
        parser.start_next_cycle()
        patience = limits.STALL_SECONDS
        await asyncio.sleep(0)  # or a client that pipelines its requests would keep the others waiting


def _turn_away(error: RpcError) -> bytes:
    body = error_line(None, error, null_id=False)
    head = f"Content-Type: {JSON}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    return b"HTTP/1.1 503 Service Unavailable\r\n" + head.encode() + body
