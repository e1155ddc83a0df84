"""Work through many files in order, a few at a time, without holding up other calls."""

import asyncio
import collections
import contextlib
import time
from collections.abc import AsyncGenerator, Callable, Coroutine, Iterable
from typing import Any, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_TURN_SECONDS = 0.005
_AHEAD = 4  # jobs queued for each one that runs, so that a slow file does not leave the other workers idle


class TimeSlice:
    """Lets a loop that never waits give way to other calls every few milliseconds."""

    def __init__(self) -> None:
        self._ends = time.monotonic() + _TURN_SECONDS

    async def give_way(self) -> None:
        if time.monotonic() > self._ends:
            await asyncio.sleep(0)
            self._ends = time.monotonic() + _TURN_SECONDS


def in_order(
    work: Callable[[T], Coroutine[Any, Any, R]], jobs: Iterable[T], at_once: int
) -> contextlib.aclosing[AsyncGenerator[R, None]]:
    """Run the jobs concurrently and yield their results in order. Leaving the block cancels those started ahead."""
    slots = asyncio.Semaphore(at_once)

    async def run(job: T) -> R:
        async with slots:
            return await work(job)

    async def results() -> AsyncGenerator[R, None]:
        started: collections.deque[asyncio.Task[R]] = collections.deque()
        try:
            for job in jobs:
                started.append(asyncio.create_task(run(job)))
                if len(started) >= at_once * _AHEAD:
                    yield await started.popleft()
            while started:
                yield await started.popleft()
        finally:
            for task in started:
                task.cancel()
            await asyncio.gather(*started, return_exceptions=True)

    return contextlib.aclosing(results())
