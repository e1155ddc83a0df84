"""Where the stages run: on the local thread, or for a big pool in worker processes, which can use every core."""

import asyncio
import contextlib
import copyreg
import functools
import io
import pickle
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from datetime import date
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from rolefit.agent.head_start import WORKER_FAILURES
from rolefit.files.pacing import in_order
from rolefit.matching.adapter import load_adapter
from rolefit.matching.matcher import Matcher
from rolefit.matching.requirement import parse_requirement
from rolefit.matching.stages import LocalStages, MatcherStages
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.model import Job
from rolefit.processes.pool import WorkerPool, usable_cores
from rolefit.resume.model import Resume
from rolefit.retrieval.local import LocalEmbedder, is_downloaded
from rolefit.retrieval.vectors import Vectors
from rolefit.store import Store

Work = TypeVar("Work")
Done = TypeVar("Done")
_Call = tuple[Callable[..., Any], tuple[object, ...]]

_MOST_WORKERS = 8  # each holds a model, and past this they would wait for the agent's process
_CALLS_A_MESSAGE = 6
_REMEMBERED_RESUMES = 32  # more than are ever under way. Each takes a megabyte, and fresh memory is slow to get


class MatcherConfig(NamedTuple):
    """All that a worker needs to make a matcher that equals the agent's own."""

    data_dir: Path
    embeds: bool
    vocabulary: Path | None
    vocabulary_digest: str
    as_of: date


class Workers:
    """Chooses where a batch of work runs. A process starts at its first call, and one core or no config means none."""

    def __init__(
        self,
        config: MatcherConfig | None,
        local: LocalStages,
        say: Callable[[str], None],
        started: Sequence[WorkerPool] = (),
    ) -> None:
        size = min(usable_cores(), _MOST_WORKERS)
        processes = [*started, *(WorkerPool(1) for _ in range(size - len(started)))]
        self._local = local
        self._workers = [_Worker(each, config, local, say) for each in processes] if config and size > 1 else []

    def map(
        self, work: Callable[[Work, MatcherStages], Awaitable[Done]], items: Iterable[Work], *, big: bool, each: int
    ) -> contextlib.AbstractAsyncContextManager[AsyncIterator[Done]]:
        """Do the work on each item, and give the results in order. Only a `big` batch repays starting processes.

        Each worker has `each` items under way. All the calls for one item go to one worker, since it remembers the
        resume that it has just analysed.
        """
        free: list[MatcherStages] = [*self._workers * each] if big and self._workers else [self._local]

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
    """Calls that are made together go to the process in one message, since a message costs as much as a quick call."""

    def __init__(
        self, process: WorkerPool, config: MatcherConfig, local: LocalStages, say: Callable[[str], None]
    ) -> None:
        self.process = process
        self._config, self._local, self._say = config, local, say
        self._unsent: tuple[list[_Call], asyncio.Task[list[Any]]] | None = None
        self._turn = asyncio.Lock()
        self._failed = False

    async def call(self, stage: Callable[..., Any], *arguments: object) -> Any:
        """After a failure the agent's process does this worker's share, and so meets any real error itself."""
        if not self._failed:
            if self._unsent is None or len(self._unsent[0]) == _CALLS_A_MESSAGE:
                calls: list[_Call] = []
                self._unsent = calls, asyncio.create_task(self._send(calls))
            calls, results = self._unsent
            place = len(calls)
            calls.append((stage, arguments))
            try:
                return (await results)[place]
            except WORKER_FAILURES:
                if not self._failed:
                    self._say("A worker process failed. The run goes on without it, more slowly.")
                self._failed = True
        return await self._local.call(stage, *arguments)

    async def _send(self, calls: list[_Call]) -> list[Any]:
        async with self._turn:
            if self._unsent and self._unsent[0] is calls:
                self._unsent = None
            pickler = pickle.Pickler(message := io.BytesIO())
            # Each stage is given the resume. The worker opens the store itself, and need load it only once.
            pickler.dispatch_table = copyreg.dispatch_table | {
                Resume: lambda resume: (_resume, (self._config.data_dir, resume.sha256)),
                Store: lambda store: (_store, (store.folder,)),
            }
            pickler.dump(calls)
            return await self.process.run(_in_worker, self._config, message.getvalue())


def preload(vocabulary: Path | None, *, embeds: bool) -> None:
    """Load what a worker's matcher will need. The store stays shut, since the agent has to be the one to migrate it."""
    parse_requirement("3+ years of payroll", load_vocabulary(vocabulary))  # which compiles its patterns
    load_adapter()
    if embeds and is_downloaded():
        _embedder().embed([""], query=True)


def screen_stored(
    matcher: Matcher, store: Store, wanted: Sequence[tuple[Job, Sequence[str]]]
) -> list[dict[str, float]]:
    """Each job's screen value for each of its documents. They are loaded here, to spare the agent's process."""
    resumes = store.documents.resumes({document for _, documents in wanted for document in documents})
    kept = [(job, [document for document in documents if document in resumes]) for job, documents in wanted]
    return [dict(zip(ids, matcher.screen(job, [resumes[id] for id in ids]), strict=True)) for job, ids in kept]


def _in_worker(config: MatcherConfig, calls: bytes) -> list[Any]:
    return [stage(_matcher(config), *arguments) for stage, arguments in pickle.loads(calls)]


@functools.lru_cache(_REMEMBERED_RESUMES)
def _resume(data_dir: Path, document_id: str) -> Resume:
    if (resume := _store(data_dir).documents.resume(document_id)) is None:
        raise OSError("The resume has been erased since the agent loaded it.")
    return resume


@functools.cache
def _matcher(config: MatcherConfig) -> Matcher:
    vocabulary = load_vocabulary(config.vocabulary)
    if vocabulary.digest != config.vocabulary_digest:
        raise OSError("The vocabulary file has changed since the agent read it.")
    store = _store(config.data_dir)
    vectors = Vectors(_embedder(), store.vectors) if config.embeds else None
    matcher = Matcher(vectors, vocabulary, config.as_of, store.readings)
    matcher.remembered_resumes = _REMEMBERED_RESUMES
    return matcher


@functools.cache
def _store(data_dir: Path) -> Store:
    return Store(data_dir)


@functools.cache
def _embedder() -> LocalEmbedder:
    return LocalEmbedder(threads=1)
