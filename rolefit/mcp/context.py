"""The context that a tool's handler is given for each call."""

import asyncio
import threading
import time

from rolefit.mcp.revisions import ProtocolRevision
from rolefit.rpc.channel import Channel
from rolefit.rpc.messages import Id

_PROGRESS_SECONDS = 0.05


class Context:
    """Lets a handler report progress and follow its client. Cancellation arrives as CancelledError at an `await`."""

    def __init__(
        self, channel: Channel, input_ended: asyncio.Event, revision: ProtocolRevision, progress_token: Id | None
    ) -> None:
        self.revision = revision
        self.input_ended = input_ended
        """Set once the client will send no more. A call that only waits should then answer."""
        self._channel, self._token = channel, progress_token
        self._loop, self._loop_thread = asyncio.get_running_loop(), threading.get_ident()
        self._reported, self._reported_at = -1.0, 0.0

    async def caught_up(self) -> None:
        """Await this just before making a long reply, so that replies do not pile up for a client that reads slowly."""
        await self._channel.caught_up()

    def progress(self, done: float, total: float | None = None, message: str | None = None) -> None:
        """Report progress, if the client asked for it, as often as you like and from any thread."""
        if self._token is None or done <= self._reported:  # the specification wants it to rise
            return
        now = time.monotonic()
        if done != total and now - self._reported_at < _PROGRESS_SECONDS:
            return
        self._reported, self._reported_at = done, now
        fields = {"progressToken": self._token, "progress": done, "total": total, "message": message}
        params = {key: value for key, value in fields.items() if value is not None}
        if threading.get_ident() == self._loop_thread:
            self._channel.notify("notifications/progress", params)
        else:
            self._loop.call_soon_threadsafe(self._channel.notify, "notifications/progress", params)

    def finish(self) -> None:
        """Stop reporting progress. None may follow a reply or a cancellation, though a thread may still be at work."""
        self._token = None
