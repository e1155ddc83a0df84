"""Worker processes that load their libraries while the agent loads its own, which takes each of them over a second.

This module imports little, so that they can start first.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator

from rolefit.processes.pool import WorkerPool, usable_cores
from rolefit.processes.worker import WorkerError
from rolefit.settings import Settings

WORKER_FAILURES = (WorkerError, OSError, RuntimeError)
_WORKERS = 2
_BIG_STORE_BYTES = 6 << 20
"""About 60 assessed resumes. A smaller pool needs no workers, and a first run is too long to notice their start."""


@contextlib.asynccontextmanager
async def head_start(settings: Settings) -> AsyncIterator[list[WorkerPool]]:
    """Give workers that are on their way, if the data folder suggests that the run will want them."""
    in_workers = usable_cores() > 1 and settings.stages == "local" and settings.embeddings in ("local", "off")
    wanted = in_workers and _stored_bytes(settings) >= _BIG_STORE_BYTES
    workers = [WorkerPool(1) for _ in range(_WORKERS if wanted else 0)]

    async def load_in_turn() -> None:  # at once, they would take the agent's core
        with contextlib.suppress(*WORKER_FAILURES):  # the first real call meets the same failure, and reports it
            for worker in workers:
                await worker.run(_load, settings, worker is workers[0])

    loading = asyncio.create_task(load_in_turn())
    try:
        yield workers
    finally:
        loading.cancel()
        await asyncio.gather(loading, *(worker.close() for worker in workers), return_exceptions=True)


def _stored_bytes(settings: Settings) -> int:
    with contextlib.suppress(OSError):
        return sum(path.stat().st_size for path in settings.data_dir.glob("*.db"))
    return 0


def _load(settings: Settings, first: bool) -> None:
    """Only the first loads the embedder. The second starts later, and mostly finds the job's vectors in the store."""
    from rolefit.agent.workers import preload

    preload(settings.vocabulary, embeds=first and settings.embeddings == "local")
