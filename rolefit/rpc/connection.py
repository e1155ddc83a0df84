"""The serving end of a connection that carries one message a line, as stdio and TCP do."""

import asyncio
from collections.abc import Callable

from rolefit.rpc import limits
from rolefit.rpc.calls import Calls
from rolefit.rpc.channel import Channel, log
from rolefit.rpc.framing import LineFramer, OversizeLine
from rolefit.rpc.messages import parse

_READ_BYTES = 1 << 16
_LINES_A_TURN = 32


class Connection(Channel):
    def __init__(
        self,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        *,
        stall_seconds: float | None = None,
        is_foreign: Callable[[bytes], object] | None = None,
    ) -> None:
        """`is_foreign` recognises a line of another protocol, which closes the connection."""
        super().__init__(writer, stall_seconds)
        self._reader, self._is_foreign = reader, is_foreign

    async def serve(self, calls: Calls) -> None:
        """Run until the input has ended and all is answered, or until nobody is left to read the answers."""
        talking = asyncio.create_task(self._talk(calls))
        closed = asyncio.create_task(self._writer.wait_closed())
        try:
            await asyncio.wait([talking, closed], return_when=asyncio.FIRST_COMPLETED)
        finally:
            if not self._transport.is_closing() or self.unsent_bytes:
                self._transport.abort()
            self._stop_checking()
            talking.cancel()
            closed.cancel()
            outcome, *_ = await asyncio.gather(talking, closed, calls.cancel_all(), return_exceptions=True)
        if isinstance(outcome, Exception) and not isinstance(outcome, OSError):
            raise outcome

    async def _talk(self, calls: Calls) -> None:
        read_to_the_end = await self._read_requests(calls)
        calls.input_ended.set()
        if calls.running and read_to_the_end:
            await asyncio.wait(calls.running.values())
        await asyncio.sleep(0)  # a batch's line is sent in the turn after its last call
        await self.flush()
        self._writer.close()

    async def _read_requests(self, calls: Calls) -> bool:
        """Return True at the end of the input, or False if the peer is turned away before that."""
        framer = LineFramer(limits.MAX_REQUEST_BYTES)
        while True:
            data = await self._reader.read(_READ_BYTES)
            for count, line in enumerate(framer.receive_data(data), 1):
                if self._is_foreign and self._is_foreign(line.head if isinstance(line, OversizeLine) else line):
                    log.warning("closed a connection that spoke another protocol")
                    return False
                if self.unsent_bytes:
                    await self._writer.drain()
                await calls.receive(parse(line), len(line), self)
                if calls.input_ended.is_set():
                    return False
                if count % _LINES_A_TURN == 0:
                    await asyncio.sleep(0)
            if not data:
                return True
            if len(data) == _READ_BYTES:  # more is waiting, and reading it would not give other connections a turn
                await asyncio.sleep(0)
