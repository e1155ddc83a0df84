"""A pool of worker processes, in which a call that crashes or hangs affects no other call."""

import asyncio
import contextlib
import json
import logging
import os
import pickle
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from rolefit.processes.worker import HEADER_BYTES, WorkerError, frame, kill_tree

T = TypeVar("T")
log = logging.getLogger(__name__)

# multiprocessing would import the caller's main script again, and cannot kill one worker of a pool.
_BOOT = "import json, sys; sys.path[:] = json.loads(sys.argv[1]); from rolefit.processes.worker import main; main()"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS"), "1")
# Huge pages make the embedder a tenth faster, since it reads all its weights for each text. Only glibc heeds this.
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}
_EXIT_SECONDS = 5
_START_SECONDS = _CALL_SECONDS = 120.0
_MEMORY_BYTES = 2 << 30  # for each worker. OCR of a photograph needs the most, up to about half of this


def usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class WorkerPool:
    """Up to `size` processes, each started when first needed and replaced when it dies."""

    expected: tuple[type[Exception], ...] = (OSError,)
    """The exceptions that reach the caller as they were raised."""

    def __init__(
        self, size: int | None = None, *, seconds: float = _CALL_SECONDS, memory_bytes: int = _MEMORY_BYTES
    ) -> None:
        self.size = size or usable_cores()
        self._seconds, self._memory_bytes = seconds, memory_bytes
        self._slots = asyncio.Semaphore(self.size)
        self._idle: list[asyncio.subprocess.Process] = []
        self._all: set[asyncio.subprocess.Process] = set()
        self._closed = False

    async def run(self, function: Callable[..., T], *args: Any) -> T:
        """Call a module-level function in a worker. A failure that is not `expected` raises WorkerError.

        Time spent waiting for a free worker does not count against the limit. Cancelling kills the worker.
        """
        async with self._slots:
            request = frame((function, args, self.expected))
            process = await self._take()
            try:
                value, error = await self._call(process, request)
            except BaseException:
                await self._stop(process)
                raise
            self._idle.append(process)
        if isinstance(error, WorkerError) and error.cause == "exception":
            log.warning("A call failed in a worker:\n%s", error.detail)
        if error is not None:
            raise error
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
            env={**_HUGE_PAGES, **os.environ, **_ONE_THREAD},
            start_new_session=True,  # Ctrl-C goes to the parent alone, and the worker's children share its group
        )
        self._all.add(process)
        try:
            await asyncio.wait_for(_receive(process), _START_SECONDS)
            if self._closed:
                raise RuntimeError("The worker pool is closed.")
        except BaseException as error:
            await self._stop(process)
            if isinstance(error, EOFError | TimeoutError):  # the call is not at fault, so this is no WorkerError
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
            raise WorkerError("timeout", f"{self._seconds:g} seconds") from None
        except (EOFError, ConnectionError):
            raise WorkerError("crash") from None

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
    """Return `sys.path` with this package, and without the working folder, where applicants' files may lie."""
    here = os.path.realpath(os.curdir)
    path = [entry for entry in sys.path if os.path.isabs(entry) and os.path.realpath(entry) != here]
    home = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    return path if home in path else [home, *path]
