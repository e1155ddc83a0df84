"""Where the stages run: on the local thread, or for a big pool in worker processes, which can use every core."""

import asyncio
import contextlib
import functools
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rolefit.files.pacing import in_order
from rolefit.matching.matcher import Matcher
from rolefit.matching.stages import LocalStages, MatcherStages
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.processes.pool import WorkerPool, usable_cores
from rolefit.processes.worker import WorkerError
from rolefit.retrieval.local import LocalEmbedder
from rolefit.retrieval.vectors import Vectors
from rolefit.store import Store

Work = TypeVar("Work")
Done = TypeVar("Done")

_MOST_WORKERS = 8  # each holds a model, and past this they would wait for the agent's process
_TURNS_A_WORKER = 2  # so that it has the next call in hand while the last one's result is stored


class MatcherConfig(NamedTuple):
    """All that a worker needs to make a matcher that equals the agent's own."""

    data_dir: Path
    embeds: bool
    vocabulary: Path | None
    vocabulary_digest: str
    as_of: date


class Workers:
    """Chooses where a batch of work runs. A process starts at its first call, and one core or no config means none."""

    def __init__(self, config: MatcherConfig | None, local: LocalStages, say: Callable[[str], None]) -> None:
        size = min(usable_cores(), _MOST_WORKERS)
        self._local = local
        self._workers = [_Worker(config, local, say) for _ in range(size)] if config and size > 1 else []

    def map(
        self, work: Callable[[Work, MatcherStages], Awaitable[Done]], items: Iterable[Work], *, big: bool
    ) -> contextlib.AbstractAsyncContextManager[AsyncIterator[Done]]:
        """Do the work on each item, and give the results in order. Only a `big` batch repays starting processes.

        All the calls for one item go to one worker, since it remembers the resume that it has just analysed.
        """
        free: list[MatcherStages] = [*self._workers * _TURNS_A_WORKER] if big and self._workers else [self._local]

        async def on_a_free_one(item: Work) -> Done:
            stages = free.pop(0)
            try:
                return await work(item, stages)
            finally:
                free.append(stages)

        return in_order(on_a_free_one, items, len(free))

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.process.close() for worker in self._workers))


class _Worker(MatcherStages):
    def __init__(self, config: MatcherConfig, local: LocalStages, say: Callable[[str], None]) -> None:
        self.process = WorkerPool(1)
        self._config, self._local, self._say = config, local, say
        self._failed = False

    async def call(self, stage: Callable[..., Any], *arguments: object) -> Any:
        """After a failure the agent's process does this worker's share, and so meets any real error itself."""
        if not self._failed:
            try:
                return await self.process.run(_in_worker, self._config, stage, *arguments)
            except (WorkerError, OSError, RuntimeError):
                if not self._failed:
                    self._say("A worker process failed. The run goes on without it, more slowly.")
                self._failed = True
        return await self._local.call(stage, *arguments)


def _in_worker(config: MatcherConfig, stage: Callable[..., Any], *arguments: object) -> Any:
    return stage(_matcher(config), *arguments)


@functools.cache
def _matcher(config: MatcherConfig) -> Matcher:
    vocabulary = load_vocabulary(config.vocabulary)
    if vocabulary.digest != config.vocabulary_digest:
        raise OSError("The vocabulary file has changed since the agent read it.")
    store = Store(config.data_dir)
    vectors = Vectors(LocalEmbedder(threads=1), store.vectors) if config.embeds else None
    return Matcher(vectors, vocabulary, config.as_of, store.readings)
