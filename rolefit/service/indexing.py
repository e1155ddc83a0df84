"""Indexing a whole archive ahead of time."""

import contextlib
from collections.abc import Collection
from typing import NamedTuple

from rolefit.agent.pool import find_folder, is_report, read_new, resume_extensions, survey
from rolefit.agent.workspace import Workspace
from rolefit.cluster.connection import Cluster, connect
from rolefit.cluster.indexing import embed_on, read_on
from rolefit.errors import RolefitError
from rolefit.index.people.index import index_people
from rolefit.model import PoolFile, Problem
from rolefit.model.document import document_ids
from rolefit.retrieval.local import LocalEmbedder


class Indexed(NamedTuple):
    files: int
    new: int
    """The documents that were not in the index before."""
    set_aside: list[PoolFile]


async def index_folder(workspace: Workspace, path: str, ray_address: str | None = None) -> Indexed:
    """Work is stored batch by batch, so after an interruption only the rest is done, with or without Ray."""
    folder = await find_folder(workspace, path)
    pool = await survey(workspace, folder, is_report, resume_extensions())
    if not pool:
        raise RolefitError(
            f"There are no resumes in {workspace.files.for_user(folder)}. Give the folder that has them."
        )
    index = (await workspace.models()).index
    held = index.held()
    with connect(ray_address, workspace.observer.notice) if ray_address else contextlib.nullcontext() as cluster:
        await (read_on(cluster, workspace, pool) if cluster else read_new(workspace, pool, workspace.observer))
        documents = document_ids(pool)
        if cluster:
            await _embed_ahead(cluster, workspace, documents - index.held())
    workspace.store.documents.note_seen(documents)
    await index_people(workspace.store, documents, workspace.observer.progress)
    await index.add(documents, workspace.observer.progress, check=True)
    return Indexed(len(pool), len(documents - held), [file for file in pool if isinstance(file.content, Problem)])


async def _embed_ahead(cluster: Cluster, workspace: Workspace, documents: Collection[str]) -> None:
    vectors = (await workspace.models()).vectors
    if vectors and isinstance(vectors.embedder, LocalEmbedder):
        await embed_on(cluster, workspace, vectors.name, documents)
    elif vectors:  # the endpoint does the work either way, and its key stays here
        workspace.observer.notice(f"Ray only reads the files: this machine asks {vectors.name} for the vectors.")
