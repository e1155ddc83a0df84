"""The cheap first pass over a pool that is too big to assess in full."""

from collections.abc import Collection, Sequence

from rolefit.agent.jobs import OpenJob
from rolefit.agent.observer import Observer
from rolefit.agent.workspace import Models, Workspace
from rolefit.hashing import digest

_BATCH = 200


async def screen(
    workspace: Workspace, models: Models, jobs: Sequence[OpenJob], documents: Collection[str], observer: Observer
) -> list[dict[str, float]]:
    """Each job's value for each document. Only new pairs are computed, and each resume is loaded once for all jobs."""
    store = workspace.store
    keys = [digest(opened.job.model_dump(exclude={"warnings"}), models.fingerprint) for opened in jobs]
    values = [store.screens.get(key) for key in keys]
    new = [document for document in documents if any(document not in known for known in values)]
    for first in range(0, len(new), _BATCH):
        observer.progress("Screening", first, len(new))
        resumes = store.documents.resumes(new[first : first + _BATCH])
        for opened, key, known in zip(jobs, keys, values, strict=True):
            unknown = [document for document in resumes if document not in known]
            found = await models.local.screen(opened.job, [resumes[document] for document in unknown])
            fresh = dict(zip(unknown, found, strict=True))
            store.screens.put(key, fresh)
            known.update(fresh)
        observer.progress("Screening", min(first + _BATCH, len(new)), len(new))
    return values
