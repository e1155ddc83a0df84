"""The cheap first pass over a pool that is too big to assess in full."""

import asyncio
import math
from collections.abc import Collection, Sequence

from rolefit.agent.observer import Observer
from rolefit.agent.workers import Workers, screen_stored
from rolefit.agent.workspace import Models, Workspace
from rolefit.hashing import digest
from rolefit.matching.stages import MatcherStages
from rolefit.model import OpenJob

_BATCH = 200
_BIG_BATCH = 500
_NOMINATED_SHARE = 0.05
"""Of the depth: the places that the dense index may fill."""
_INDEXED_SHARE = 0.9
"""Of the pool. A few late arrivals should not switch the index off."""


async def screen(
    workspace: Workspace,
    models: Models,
    workers: Workers,
    jobs: Sequence[OpenJob],
    documents: Collection[str],
    observer: Observer,
) -> list[dict[str, int]]:
    """For each job, each document's place in the queue for the full assessment.

    The screen goes by words and job titles. Once the pool is indexed, those who come closest in meaning are sure of
    a place too, whatever words they used.
    """
    depth = workspace.settings.depth or len(documents)
    indexed = {*documents} & {*models.index.held()}
    if use_index := len(indexed) >= _INDEXED_SHARE * len(documents):
        await models.index.add(indexed, observer.progress)
    queues = []
    for opened, values in zip(jobs, await _values(workspace, models, workers, jobs, documents, observer), strict=True):
        order = sorted(documents, key=lambda document: (-values.get(document, -math.inf), document))
        if use_index:
            texts = [*filter(None, [opened.job.title]), *(each.text for each in opened.job.requirements)]
            count = math.ceil(_NOMINATED_SHARE * (depth - 1))
            nominated = await asyncio.to_thread(models.index.nearest_documents, texts, count, indexed) if count else []
            sure = {*nominated, *[each for each in order if each not in nominated][: depth - len(nominated)]}
            order.sort(key=lambda document: document not in sure)
        queues.append({document: place for place, document in enumerate(order)})
    return queues


async def _values(
    workspace: Workspace,
    models: Models,
    workers: Workers,
    jobs: Sequence[OpenJob],
    documents: Collection[str],
    observer: Observer,
) -> list[dict[str, float]]:
    """Each job's value for each document. Only new pairs are computed, and each resume is loaded once for all jobs."""
    store = workspace.store
    keys = [digest(opened.job.model_dump(exclude={"warnings"}), models.fingerprint) for opened in jobs]
    values = [store.screens.get(key) for key in keys]
    new = [document for document in documents if any(document not in known for known in values)]

    async def batch(first: int, stages: MatcherStages) -> int:
        unknown = [
            (opened.job, [document for document in new[first : first + _BATCH] if document not in known])
            for opened, known in zip(jobs, values, strict=True)
        ]
        for key, known, fresh in zip(keys, values, await stages.call(screen_stored, store, unknown), strict=True):
            store.screens.put(key, fresh)
            known.update(fresh)
        return min(first + _BATCH, len(new))

    async with workers.map(batch, range(0, len(new), _BATCH), big=len(new) >= _BIG_BATCH, each=1) as finished:
        async for done in finished:
            observer.progress("Screening", done, len(new))
    return values
