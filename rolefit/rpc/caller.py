"""The calling end of one connection: send requests, and match replies to them by id."""

import asyncio
import contextlib
from collections.abc import Callable
from typing import Any

from rolefit.rpc import limits
from rolefit.rpc.framing import LineFramer, OversizeLine
from rolefit.rpc.messages import (
    METHOD_NOT_FOUND,
    TOO_LARGE,
    Id,
    Object,
    RpcError,
    RpcRequest,
    RpcResponse,
    error_line,
    parse,
    request_line,
    result_line,
)

MAX_LINE_BYTES = 64 << 20  # other people's servers do not keep to our pages


class Disconnected(Exception):
    """The connection has ended, so no reply will come. The message is the peer's last error, if it sent one."""


class Caller:
    def __init__(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter, on_notification: Callable[[RpcRequest], None]
    ) -> None:
        self._writer, self._on_notification = writer, on_notification
        self._waiting: dict[Id | None, asyncio.Future[RpcResponse | None]] = {}
        self._last_word = ""
        self._listening = asyncio.create_task(self._listen(reader))

    async def request(self, id: Id, method: str, params: Object) -> Any:
        """Send a request and return its result. Raises RpcError for an error reply, or Disconnected."""
        line = checked_request(id, method, params)
        if self._listening.done():
            raise Disconnected(self._last_word)
        self._waiting[id] = waiting = asyncio.get_running_loop().create_future()
        try:
            self._send(line)
            reply = await waiting
        finally:
            del self._waiting[id]
        if reply is None:
            raise Disconnected(self._last_word)
        if reply.error:
            raise reply.error
        return reply.result

    def notify(self, method: str, params: Object) -> None:
        self._send(request_line(None, method, params))

    def end_output(self) -> None:
        """Tell the peer that no more will come. What it still sends is read, so that a full pipe cannot hold it up."""
        self._writer.close()

    async def close(self) -> None:
        if self._writer.transport.get_write_buffer_size():
            self._writer.transport.abort()
        self._listening.cancel()
        await asyncio.wait([self._listening])

    def _send(self, line: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(line)

    async def _listen(self, reader: asyncio.StreamReader) -> None:
        framer = LineFramer(MAX_LINE_BYTES)
        try:
            with contextlib.suppress(OSError):
                while data := await reader.read(1 << 20):
                    for line in framer.receive_data(data):
                        if isinstance(line, OversizeLine):
                            self._last_word = f"It sent a reply of over {MAX_LINE_BYTES >> 20} MiB."
                            return
                        self._receive(parse(line, max_values=MAX_LINE_BYTES))
        finally:
            for waiting in self._waiting.values():
                if not waiting.done():
                    waiting.set_result(None)

    def _receive(self, message: object) -> None:
        """Handle a reply or a request. Ignore anything else, such as a server's stray print."""
        if isinstance(message, RpcResponse):
            if (waiting := self._waiting.get(message.id)) and not waiting.done():
                waiting.set_result(message)
            elif message.id is None and message.error:
                self._last_word = message.error.message
        elif isinstance(message, RpcRequest):
            if message.id is None:
                self._on_notification(message)
            else:
                self._send(reply_to(message))


def checked_request(id: Id, method: str, params: Object) -> bytes:
    """Encode a request, or raise the error that the server would answer it with for its size."""
    if len(line := request_line(id, method, params)) > limits.MAX_REQUEST_BYTES:
        raise RpcError(TOO_LARGE, f"The request is over {limits.MAX_REQUEST_BYTES >> 20} MiB. Send it in parts.")
    return line


def reply_to(request: RpcRequest) -> bytes:
    """Answer a request from the server."""
    if request.method == "ping":
        return result_line(request.id, {})
    return error_line(request.id, RpcError(METHOD_NOT_FOUND, "This client offers no methods."))
