"""The way back to a peer, and what happens when the peer is slow to read."""

import asyncio
import contextlib
import logging

from rolefit.rpc.messages import Object, request_line

log = logging.getLogger("rolefit.server")

SMALL_BYTES = 1 << 16  # such a reply always goes out: it may be the only word that a write took place


class Channel:
    """Carries replies and notifications: those of a whole connection, or of one HTTP request."""

    def __init__(self, writer: asyncio.StreamWriter, stall_seconds: float | None) -> None:
        self._writer, self._transport, self._stall_seconds = writer, writer.transport, stall_seconds
        self._queued_bytes = 0
        self._stall_check: asyncio.TimerHandle | None = None

    @property
    def unsent_bytes(self) -> int:
        return self._transport.get_write_buffer_size()

    def reply(self, line: bytes) -> None:
        self._write(line)

    def notify(self, method: str, params: Object) -> None:
        """Send a notification, unless the peer is behind with its reading."""
        if self.unsent_bytes < SMALL_BYTES:
            self._announce(request_line(None, method, params))

    async def caught_up(self) -> None:
        """Wait until the peer has read nearly all that it was sent."""
        while self.unsent_bytes > SMALL_BYTES:
            with contextlib.suppress(OSError):
                await self._writer.drain()
            await asyncio.sleep(0)

    async def flush(self) -> None:
        """Wait until all has been sent."""
        self._transport.set_write_buffer_limits(0)
        await self._writer.drain()

    def _announce(self, line: bytes) -> None:
        self._write(line)

    def _write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)
            self._queued_bytes += len(data)
            if self._stall_seconds and not self._stall_check:
                self._check_stall(self._stall_seconds, None)

    def _check_stall(self, seconds: float, sent_before: int | None) -> None:
        """Close the connection if the peer has read nothing since the last check. A slow reader is left alone."""
        unsent = self.unsent_bytes
        sent, self._stall_check = self._queued_bytes - unsent, None
        if unsent and sent == sent_before:
            log.warning("closed a connection that had stopped reading")
            self._transport.abort()
        elif unsent:
            self._stall_check = asyncio.get_running_loop().call_later(seconds, self._check_stall, seconds, sent)

    def _stop_checking(self) -> None:
        if self._stall_check:
            self._stall_check.cancel()
