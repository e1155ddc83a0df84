"""The serving end of one connection: read requests, run them side by side, write replies. It knows nothing of MCP."""

import asyncio
import contextlib
import logging
import traceback
from collections.abc import Awaitable, Callable
from typing import NamedTuple, Protocol

from rolefit.rpc import limits
from rolefit.rpc.framing import LineFramer, OversizeLine
from rolefit.rpc.messages import (
    INTERNAL_ERROR,
    INVALID_REQUEST,
    TOO_LARGE,
    Id,
    InvalidMessage,
    Object,
    RpcError,
    RpcMessage,
    RpcRequest,
    error_line,
    parse,
    request_line,
    result_line,
)

log = logging.getLogger("rolefit.server")

Work = Callable[[], Awaitable[Object]]

_READ_BYTES = 1 << 16
_LINES_A_TURN = 32
_ERROR_BYTES = 8 << 10
_SMALL_BYTES = 1 << 16  # such a reply always goes out: it may be the only word that a write took place


class Handler(Protocol):
    """Answers the requests of one connection."""

    @property
    def accepts_batches(self) -> bool: ...

    @property
    def admitted(self) -> bool:
        """True once the peer has given the token, or if none is needed."""

    def answer(self, request: RpcRequest) -> Object | Work:
        """Return the result, or an async function that gives it. Either may raise RpcError. Calls come in order."""

    def notice(self, notification: RpcRequest) -> None: ...


class _ReplySink(NamedTuple):
    """Where a reply goes, and how many bytes it may have."""

    deliver: Callable[[bytes], None]
    room: Callable[[], int]


class Connection:
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        *,
        stall_seconds: float | None = None,
        is_foreign: Callable[[bytes], object] | None = None,
    ) -> None:
        """`is_foreign` recognises a line of another protocol, which closes the connection."""
        self.input_ended = asyncio.Event()
        self._reader, self._writer, self._transport = reader, writer, writer.transport
        self._stall_seconds, self._is_foreign = stall_seconds, is_foreign
        self._calls: dict[Id, asyncio.Task[None]] = {}
        self._request_bytes: dict[Id, int] = {}
        self._own_line = _ReplySink(self._send, lambda: limits.MAX_REPLY_BYTES)
        self._jammed = self._hanging_up = False
        self._queued_bytes = 0
        self._stall_check: asyncio.TimerHandle | None = None

    async def serve(self, handler: Handler) -> None:
        """Run until the input has ended and all is answered, or until nobody is left to read the answers."""
        talking = asyncio.create_task(self._talk(handler))
        closed = asyncio.create_task(self._writer.wait_closed())
        try:
            await asyncio.wait([talking, closed], return_when=asyncio.FIRST_COMPLETED)
        finally:
            if not self._transport.is_closing() or self._transport.get_write_buffer_size():
                self._transport.abort()
            if self._stall_check:
                self._stall_check.cancel()
            tasks = [talking, closed, *self._calls.values()]
            for task in tasks:
                task.cancel()
            outcome, *_ = await asyncio.gather(*tasks, return_exceptions=True)
        if isinstance(outcome, Exception) and not isinstance(outcome, OSError):
            raise outcome

    def notify(self, method: str, params: Object) -> None:
        """Send a notification, unless the peer is behind with its reading."""
        if self._transport.get_write_buffer_size() < _SMALL_BYTES:
            self._send(request_line(None, method, params))

    async def caught_up(self) -> None:
        """Wait until the peer has read nearly all that it was sent."""
        while self._transport.get_write_buffer_size() > _SMALL_BYTES:
            with contextlib.suppress(OSError):
                await self._writer.drain()
            await asyncio.sleep(0)

    def cancel(self, id: Id) -> None:
        """Stop a call. It gets no reply."""
        if id in self._calls:
            self._release(id).cancel()

    def hang_up(self) -> None:
        """Close after the reply to the request at hand, and read nothing more."""
        self._hanging_up = True

    async def _talk(self, handler: Handler) -> None:
        await self._read_requests(handler)
        self.input_ended.set()
        if self._calls and not self._hanging_up:
            await asyncio.wait(self._calls.values())
        await asyncio.sleep(0)  # a batch's line is sent in the turn after its last call
        self._transport.set_write_buffer_limits(0)
        await self._writer.drain()
        self._writer.close()

    async def _read_requests(self, handler: Handler) -> None:
        framer = LineFramer(limits.MAX_REQUEST_BYTES)
        while True:
            data = await self._reader.read(_READ_BYTES)
            for count, line in enumerate(framer.receive_data(data), 1):
                if self._is_foreign and self._is_foreign(line.head if isinstance(line, OversizeLine) else line):
                    log.warning("closed a connection that spoke another protocol")
                    self.hang_up()
                else:
                    await self._receive(handler, line)
                if self._hanging_up:
                    return
                if count % _LINES_A_TURN == 0:
                    await asyncio.sleep(0)
            if not data:
                return
            if len(data) == _READ_BYTES:  # more is waiting, and reading it would not give other connections a turn
                await asyncio.sleep(0)

    async def _receive(self, handler: Handler, line: bytes | OversizeLine) -> None:
        if self._transport.get_write_buffer_size():
            await self._writer.drain()
        message = parse(line)
        if self._calls and (isinstance(message, list) or (isinstance(message, RpcRequest) and message.id is not None)):
            await self._wait_for_slot()
        if not isinstance(message, list):
            self._dispatch(handler, message, len(line), self._own_line)
        elif not handler.accepts_batches:
            self._send(error_line(None, RpcError(INVALID_REQUEST, "This session takes no batches: send one a line.")))
        elif len(message) > limits.MAX_CALLS_IN_FLIGHT:
            reason = f"A batch holds at most {limits.MAX_CALLS_IN_FLIGHT} messages."
            self._send(error_line(None, RpcError(INVALID_REQUEST, reason)))
        else:
            self._dispatch_batch(handler, message, len(line))

    def _is_full(self) -> bool:
        many = len(self._calls) >= limits.MAX_CALLS_IN_FLIGHT
        return many or sum(self._request_bytes.values()) >= limits.MAX_BYTES_IN_FLIGHT

    async def _wait_for_slot(self) -> None:
        while self._is_full() and not self._jammed:
            calls = self._calls.values()
            done, _ = await asyncio.wait(calls, timeout=limits.SLOT_WAIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if self._transport.get_write_buffer_size() > _SMALL_BYTES:  # the calls wait for the peer, so we do too
                await self._writer.drain()
            else:
                self._jammed = not done

    def _dispatch(
        self, handler: Handler, message: RpcMessage, size: int, outlet: _ReplySink
    ) -> asyncio.Task[None] | None:
        if isinstance(message, InvalidMessage):
            outlet.deliver(error_line(message.id, message.error))
        elif not isinstance(message, RpcRequest):
            pass  # a response, though this end asks nothing; answering it could start an endless exchange
        elif message.id is None:
            handler.notice(message)
        else:
            try:
                answer = handler.answer(message)
                if not isinstance(answer, dict):
                    return self._start(message.id, answer, size, outlet)
                outlet.deliver(self._reply(message.id, answer, outlet))
            except Exception as error:
                outlet.deliver(error_line(message.id, _as_rpc_error(error)))
        return None

    def _start(self, id: Id, work: Work, size: int, outlet: _ReplySink) -> asyncio.Task[None]:
        if id in self._calls:
            raise RpcError(INVALID_REQUEST, "A call with this id is still running. Give each request its own id.")
        if self._is_full():
            raise RpcError(TOO_LARGE, f"{len(self._calls)} calls are running already. Wait for one, or cancel one.")
        self._calls[id], self._request_bytes[id] = asyncio.create_task(self._run(id, work, outlet)), size
        return self._calls[id]

    async def _run(self, id: Id, work: Work, outlet: _ReplySink) -> None:
        try:
            line = self._reply(id, await work(), outlet)
        except Exception as error:
            line = error_line(id, _as_rpc_error(error))
        except asyncio.CancelledError as error:
            if self._calls.get(id) is not asyncio.current_task() or self._transport.is_closing():
                raise
            line = error_line(id, _as_rpc_error(error))  # nobody cancelled the call, but something that it awaited
        if self._calls.get(id) is asyncio.current_task():
            self._release(id)
            outlet.deliver(line)

    def _release(self, id: Id) -> asyncio.Task[None]:
        del self._request_bytes[id]
        self._jammed = False
        return self._calls.pop(id)

    def _reply(self, id: Id, result: Object, outlet: _ReplySink) -> bytes:
        line = result_line(id, result)
        if len(line) > outlet.room():
            megabytes = limits.MAX_REPLY_BYTES >> 20
            raise RpcError(TOO_LARGE, f"The reply would pass {megabytes} MiB. Ask for less, or use a tool that pages.")
        if len(line) > _SMALL_BYTES and self._transport.get_write_buffer_size() > limits.MAX_UNSENT_BYTES:
            raise RpcError(TOO_LARGE, "Too many replies are waiting to be read. Read them, then ask again.")
        return line

    def _dispatch_batch(self, handler: Handler, messages: list[RpcMessage], size: int) -> None:
        """Run a batch. Its replies go out as one line and share the size limit, less room for an error each."""
        replies: list[bytes] = []
        room = limits.MAX_REPLY_BYTES - len(messages) * _ERROR_BYTES
        outlet = _ReplySink(replies.append, lambda: room - sum(map(len, replies)))
        running = {call for each in messages if (call := self._dispatch(handler, each, size // len(messages), outlet))}

        def send_when_complete(call: asyncio.Task[None] | None) -> None:
            running.difference_update([call])
            if replies and not running:
                self._send(b"[" + b",".join(reply.rstrip() for reply in replies) + b"]\n")

        for call in running:
            call.add_done_callback(send_when_complete)
        send_when_complete(None)

    def _send(self, line: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(line)
            self._queued_bytes += len(line)
            if self._stall_seconds and not self._stall_check:
                self._check_stall(self._stall_seconds, None)

    def _check_stall(self, seconds: float, sent_before: int | None) -> None:
        """Close the connection if the peer has read nothing since the last check. A slow reader is left alone."""
        unsent = self._transport.get_write_buffer_size()
        sent, self._stall_check = self._queued_bytes - unsent, None
        if unsent and sent == sent_before:
            log.warning("closed a connection that had stopped reading")
            self._transport.abort()
        elif unsent:
            self._stall_check = asyncio.get_running_loop().call_later(seconds, self._check_stall, seconds, sent)


def _as_rpc_error(error: BaseException) -> RpcError:
    if isinstance(error, RpcError):
        return error
    log_fault(error)
    return RpcError(INTERNAL_ERROR, "The server failed at this call. Its log has the details.")


def log_fault(error: BaseException) -> None:
    """Log where our own code failed, without the exception's message, which may quote a document."""
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
