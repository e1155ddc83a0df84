"""Run one peer's requests side by side, within the limits. Every transport hands its messages to `Calls`."""

import asyncio
import traceback
from collections.abc import Awaitable, Callable, Collection
from typing import NamedTuple, Protocol

from rolefit.rpc import limits
from rolefit.rpc.channel import SMALL_BYTES, Channel, log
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
    result_line,
)

Work = Callable[[], Awaitable[Object]]
Call = asyncio.Task[None]

ERROR_BYTES = 8 << 10


class Handler(Protocol):
    """Answers the requests of one peer."""

    @property
    def accepts_batches(self) -> bool: ...

    @property
    def admitted(self) -> bool:
        """True once the peer has given the token, or if none is needed."""

    def answer(self, request: RpcRequest, channel: Channel) -> Object | Work:
        """Return the result, or an async function that gives it. Either may raise RpcError. Calls come in order."""

    def notice(self, notification: RpcRequest) -> None: ...

    def refusal(self, message: RpcRequest | InvalidMessage, error: RpcError) -> bytes:
        """Encode the error that answers a message."""


class _Outlet(NamedTuple):
    """Where a reply goes, and how many bytes it may have."""

    channel: Channel
    deliver: Callable[[bytes], None]
    room: Callable[[], int] = lambda: limits.MAX_REPLY_BYTES


class Calls:
    """One peer's calls in flight. Its handler is made with it, so that the handler can cancel them."""

    def __init__(self, open_handler: Callable[["Calls"], Handler]) -> None:
        self.input_ended = asyncio.Event()
        """Set once the peer will send no more, or is not to be heard any more."""
        self.running: dict[Id, Call] = {}
        self._request_bytes: dict[Id, int] = {}
        self._jammed = False
        self.handler = open_handler(self)

    async def receive(self, message: RpcMessage | list[RpcMessage], size: int, channel: Channel) -> Collection[Call]:
        """Answer a message or a batch on the channel. Return the calls that must end before it is answered."""
        if self.running and (isinstance(message, list) or (isinstance(message, RpcRequest) and message.id is not None)):
            await self._wait_for_slot(channel)
        if not isinstance(message, list):
            return [call] if (call := self._dispatch(message, size, _Outlet(channel, channel.reply))) else ()
        if not self.handler.accepts_batches:
            reason = "This revision has no batches. Send one message at a time."
        elif len(message) > limits.MAX_CALLS_IN_FLIGHT:
            reason = f"A batch holds at most {limits.MAX_CALLS_IN_FLIGHT} messages."
        else:
            return self._dispatch_batch(message, size, channel)
        return await self.receive(InvalidMessage(None, RpcError(INVALID_REQUEST, reason)), size, channel)

    def cancel(self, id: Id) -> None:
        """Stop a call. It gets no reply."""
        if id in self.running:
            self._release(id).cancel()

    async def cancel_all(self) -> None:
        calls = list(self.running.values())
        for id in list(self.running):
            self.cancel(id)
        await asyncio.gather(*calls, return_exceptions=True)

    def _is_full(self) -> bool:
        many = len(self.running) >= limits.MAX_CALLS_IN_FLIGHT
        return many or sum(self._request_bytes.values()) >= limits.MAX_BYTES_IN_FLIGHT

    async def _wait_for_slot(self, channel: Channel) -> None:
        while self._is_full() and not self._jammed:
            calls = self.running.values()
            done, _ = await asyncio.wait(calls, timeout=limits.SLOT_WAIT_SECONDS, return_when=asyncio.FIRST_COMPLETED)
            if channel.unsent_bytes > SMALL_BYTES:  # the calls wait for the peer, so we do too
                await channel.caught_up()
            else:
                self._jammed = not done

    def _dispatch(self, message: RpcMessage, size: int, outlet: _Outlet) -> Call | None:
        if isinstance(message, InvalidMessage):
            outlet.deliver(self.handler.refusal(message, message.error))
        elif not isinstance(message, RpcRequest):
            pass  # a response, though this end asks nothing; answering it could start an endless exchange
        elif (id := message.id) is None:
            self.handler.notice(message)
        else:
            try:
                answer = self.handler.answer(message, outlet.channel)
                if not isinstance(answer, dict):
                    self._check_room(id)
                    self.running[id] = call = asyncio.create_task(self._run(id, message, answer, outlet))
                    self._request_bytes[id] = size
                    return call
                outlet.deliver(_reply(id, answer, outlet))
            except Exception as error:
                outlet.deliver(self.handler.refusal(message, _as_rpc_error(error)))
        return None

    def _check_room(self, id: Id) -> None:
        if id in self.running:
            raise RpcError(INVALID_REQUEST, "A call with this id is still running. Give each request its own id.")
        if self._is_full():
            raise RpcError(TOO_LARGE, f"{len(self.running)} calls are running already. Wait for one, or cancel one.")

    async def _run(self, id: Id, request: RpcRequest, work: Work, outlet: _Outlet) -> None:
        try:
            line = _reply(id, await work(), outlet)
        except Exception as error:
            line = self.handler.refusal(request, _as_rpc_error(error))
        except asyncio.CancelledError as error:
            if self.running.get(id) is not asyncio.current_task():
                raise
            # Nobody cancelled the call, but something that it awaited.
            line = self.handler.refusal(request, _as_rpc_error(error))
        if self.running.get(id) is asyncio.current_task():
            self._release(id)
            outlet.deliver(line)

    def _release(self, id: Id) -> Call:
        del self._request_bytes[id]
        self._jammed = False
        return self.running.pop(id)

    def _dispatch_batch(self, messages: list[RpcMessage], size: int, channel: Channel) -> list[Call]:
        """Run a batch. Its replies go out as one line and share the size limit, less room for an error each."""
        replies: list[bytes] = []
        room = limits.MAX_REPLY_BYTES - len(messages) * ERROR_BYTES
        outlet = _Outlet(channel, replies.append, lambda: room - sum(map(len, replies)))
        running = {call for each in messages if (call := self._dispatch(each, size // len(messages), outlet))}

        def send_when_complete(call: Call | None) -> None:
            running.difference_update([call])
            if replies and not running:
                channel.reply(b"[" + b",".join(reply.rstrip() for reply in replies) + b"]\n")

        for call in running:
            call.add_done_callback(send_when_complete)
        send_when_complete(None)
        return list(running)


def _reply(id: Id, result: Object, outlet: _Outlet) -> bytes:
    line = result_line(id, result)
    if len(line) > outlet.room():
        megabytes = limits.MAX_REPLY_BYTES >> 20
        raise RpcError(TOO_LARGE, f"The reply would pass {megabytes} MiB. Ask for less, or use a tool that pages.")
    if len(line) > SMALL_BYTES and outlet.channel.unsent_bytes > limits.MAX_UNSENT_BYTES:
        raise RpcError(TOO_LARGE, "Too many replies are waiting to be read. Read them, then ask again.")
    return line


def _as_rpc_error(error: BaseException) -> RpcError:
    if isinstance(error, RpcError):
        return error
    log_fault(error)
    return RpcError(INTERNAL_ERROR, "The server failed at this call. Its log has the details.")


def log_fault(error: BaseException) -> None:
    """Log where our own code failed, without the exception's message, which may quote a document."""
    log.error("%s at\n%s", type(error).__name__, "".join(traceback.format_tb(error.__traceback__)).rstrip())
