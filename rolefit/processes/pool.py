"""Worker processes, so that a file that crashes or hangs a parser costs that file alone."""

import asyncio
import contextlib
import json
import logging
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from rolefit.documents import limits
from rolefit.documents.model import DocumentError
from rolefit.processes.worker import HEADER_BYTES, frame, kill_tree

T = TypeVar("T")
log = logging.getLogger(__name__)

# multiprocessing would import the caller's main script again, and cannot kill one worker of a pool.
_BOOT = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from rolefit.processes.worker import main; main()"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS"), "1")
_EXIT_SECONDS = 5


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class WorkerPool:
    """Up to `size` processes, each started when first needed and replaced when it dies."""

    def __init__(
        self, size: int | None = None, *, seconds: float = limits.SECONDS, memory_bytes: int = limits.WORKER_BYTES
    ) -> None:
        self.size = size or usable_cores()
        self._seconds, self._memory_bytes = seconds, memory_bytes
        self._slots = asyncio.Semaphore(self.size)
        self._idle: list[asyncio.subprocess.Process] = []
        self._all: set[asyncio.subprocess.Process] = set()
        self._closed = False

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        """Call a module-level function in a worker. An OSError passes through; any other failure is a DocumentError.

        Time spent waiting for a free worker does not count against the limit. Cancelling kills the worker.
        """
        async with self._slots:
            request = frame((function, args))
            process = await self._take()
            try:
                outcome, value = await self._call(process, request)
            except BaseException:
                await self._stop(process)
                raise
            self._idle.append(process)
        if outcome == "raised":
            raise value
        if outcome == "failed":
            log.warning("A reader failed:\n%s", value)
            raise DocumentError("The file is damaged: the reader failed on it. Ask for another copy.")
        result: T = value
        return result

    async def close(self) -> None:
        self._closed = True
        self._idle.clear()
        await asyncio.gather(*map(self._stop, list(self._all)))

    async def _take(self) -> asyncio.subprocess.Process:
        while self._idle:
            process = self._idle.pop()
            if process.returncode is None:
                return process
            await self._stop(process)
        if self._closed:
            raise RuntimeError("The worker pool is closed.")
        return await self._start()

    async def _start(self) -> asyncio.subprocess.Process:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-I", "-c", _BOOT, json.dumps(_import_path())),
            *(str(self._seconds), str(self._memory_bytes)),
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.DEVNULL,
            env={**os.environ, **_ONE_THREAD},
            start_new_session=True,  # Ctrl-C goes to the parent alone, and the worker's children share its group
        )
        self._all.add(process)
        try:
            await asyncio.wait_for(_receive(process), limits.SECONDS)
            if self._closed:
                raise RuntimeError("The worker pool is closed.")
        except BaseException as error:
            await self._stop(process)
            if isinstance(error, EOFError | TimeoutError):  # no fault of the file's, so not a DocumentError
                raise RuntimeError(f"A worker process did not start with {sys.executable}.") from error
            raise
        return process

    async def _call(self, process: asyncio.subprocess.Process, request: bytes) -> Any:
        assert process.stdin
        try:
            async with asyncio.timeout(self._seconds):
                process.stdin.write(request)
                await process.stdin.drain()
                return await _receive(process)
        except TimeoutError:
            message = f"Reading the file took over {self._seconds:g} seconds. Ask for a shorter or simpler copy."
            raise DocumentError(message, "too_large") from None
        except (EOFError, ConnectionError):
            raise DocumentError("The file is damaged: it crashed the reader. Ask for another copy.") from None

    async def _stop(self, process: asyncio.subprocess.Process) -> None:
        if process not in self._all:
            return
        self._all.remove(process)
        kill_tree(process.pid)
        assert process.stdin
        process.stdin.close()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(process.wait(), _EXIT_SECONDS)


async def _receive(process: asyncio.subprocess.Process) -> Any:
    assert process.stdout
    size = int.from_bytes(await process.stdout.readexactly(HEADER_BYTES))
    return pickle.loads(await process.stdout.readexactly(size))


def _import_path() -> list[str]:
    """This process's path without the working folder, where applicants' files may lie, and with this very package."""
    here = os.path.realpath(os.curdir)
    path = [entry for entry in sys.path if os.path.isabs(entry) and os.path.realpath(entry) != here]
    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    return path if home in path else [home, *path]
