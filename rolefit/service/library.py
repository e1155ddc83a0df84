"""The documents in some folders, kept in step with the files, and hybrid search over them."""

import asyncio
from collections.abc import Sequence
from typing import Literal, NamedTuple

from langsmith import traceable
from pydantic import BaseModel

from rolefit.agent.files import is_within
from rolefit.agent.observer import Observer
from rolefit.agent.pool import is_report, read_new, survey
from rolefit.agent.workspace import Workspace
from rolefit.documents.parts import RESUME_EXTENSIONS, holds_records
from rolefit.errors import RolefitError
from rolefit.index.index import SearchHit
from rolefit.index.relevance import missing_words
from rolefit.model import DocumentSummary, PoolFile, Problem
from rolefit.service.editing import job_as_edited
from rolefit.service.folder import until_changed

DocType = Literal["resume", "job"]

CATCH_UP_FILES = 200
"""A search indexes up to so many new files first. More would keep it waiting, and are left to `rolefit index`."""
_LISTED_EACH_TIME = 2000
"""Up to so many files, each search lists the folders. Past it that takes too long, so a watch stands by."""


class Hit(BaseModel):
    path: str
    doc_type: DocType
    name: str | None
    section: str
    text: str
    score: float
    rank: int
    keyword_rank: int | None
    dense_rank: int | None


class Results(BaseModel, use_attribute_docstrings=True):
    hits: list[Hit]
    indexed: int
    not_indexed: int
    """Files that this search did not cover: unreadable ones, and those that wait for `rolefit index`."""
    notices: list[str]
    """Says so if the hits lack words of the query, and may be unrelated."""


class LibraryFile(NamedTuple):
    file: PoolFile
    doc_type: DocType
    location: str
    document: DocumentSummary | None
    """What is searched: the file's document, or a job's edit."""


class Library:
    """`folders` are the server's paths. A file is a job if it lies in a job folder, or was ever ranked against."""

    def __init__(self, workspace: Workspace, folders: Sequence[str], job_folders: Sequence[str] = ()) -> None:
        self._workspace = workspace
        self._folders = [*folders, *job_folders]
        self._job_folders = job_folders
        self._turn = asyncio.Lock()
        self._watches: list[asyncio.Task[bool]] = []
        self._seen_writes = -1
        self._files: list[LibraryFile] = []
        self._searchable: list[tuple[str, LibraryFile]] = []

    @traceable(run_type="retriever", name="search", process_inputs=lambda given: {"query": given["query"]})
    async def search(
        self,
        query: str,
        top_k: int,
        *,
        doc_type: DocType | None = None,
        path: str | None = None,
        section: str | None = None,
        observer: Observer | None = None,
    ) -> Results:
        if not query.strip():
            raise RolefitError("The query is empty. Give some words to search for.")
        files = self._workspace.files
        inside = None if path is None else files.locate((await files.info(path)).path)

        def wanted(each: LibraryFile) -> bool:
            return doc_type in (None, each.doc_type) and (inside is None or is_within(each.location, inside))

        async with self._turn:
            listed = not self._is_current()
            for _ in range(2):
                if listed:
                    await self._refresh(observer or self._workspace.observer)
                covered = [pair for pair in self._searchable if wanted(pair[1])]
                by_document = dict(reversed(covered))
                index = (await self._workspace.models()).index
                found = await asyncio.to_thread(index.search, query, top_k, by_document, section)
                if listed or not await self._any_changed({each.row.document_id for each in found}, by_document):
                    break
                listed = True
            total = sum(map(wanted, self._files))
        hits = self._hits(found, by_document)
        notices = missing_words(query, [hit.text for hit in hits])
        return Results(hits=hits, indexed=len(covered), not_indexed=total - len(covered), notices=notices)

    def outdate(self) -> None:
        """Say that this process has indexed or erased documents."""
        self._seen_writes = -1

    def _hits(self, found: list[SearchHit], by_document: dict[str, LibraryFile]) -> list[Hit]:
        resumes = self._workspace.store.documents.resumes({each.row.document_id for each in found})
        return [
            Hit(
                path=by_document[row.document_id].file.source,
                doc_type=by_document[row.document_id].doc_type,
                name=resumes[row.document_id].name if by_document[row.document_id].doc_type == "resume" else None,
                section=row.section,
                text=resumes[row.document_id].text[row.start : row.end],
                score=score,
                rank=rank,
                keyword_rank=keyword_rank,
                dense_rank=dense_rank,
            )
            for rank, (row, score, keyword_rank, dense_rank) in enumerate(found, 1)
            if row.document_id in resumes
        ]

    def _is_current(self) -> bool:
        watched = self._watches and not any(watch.done() for watch in self._watches)
        return bool(watched) and self._workspace.store.database.outside_changes() == self._seen_writes

    async def _any_changed(self, documents: set[str], by_document: dict[str, LibraryFile]) -> bool:
        """True if a hit's file has changed. The watch may not say so yet, since it waits until a file is whole."""
        files = [by_document[each].file for each in documents]
        now = await asyncio.gather(*(self._workspace.files.find(file.source) for file in files))
        return [info and info.sha256 for info in now] != [file.document and file.document.id for file in files]

    async def _refresh(self, observer: Observer) -> None:
        workspace, writes = self._workspace, self._workspace.store.database.outside_changes()
        self._seen_writes = -1  # until this has finished
        for watch in self._watches:
            watch.cancel()
        self._watches = []
        pool, job_folders, tokens = await self._list()
        if sum(file.content is None for file in pool) <= CATCH_UP_FILES:
            await read_new(workspace, pool, observer)
        self._files = self._classify(pool, job_folders)
        self._mark_jobs()
        index = (await workspace.models()).index
        documents = {each.document.id for each in self._files if each.document}
        if len(documents - (indexed := index.once_held())) > CATCH_UP_FILES:
            documents &= indexed
        await index.add(documents, observer.progress, check=True)
        self._searchable = [
            (each.document.id, each) for each in self._files if each.document and each.document.id in documents
        ]
        self._seen_writes = writes
        if len(self._files) > _LISTED_EACH_TIME:
            self._watches = [asyncio.create_task(until_changed(workspace, *each)) for each in tokens.items()]

    def _mark_jobs(self) -> None:
        """Mark the jobs' documents, so that they never expire as an applicant's would."""
        edits, jobs = self._workspace.store.edits, [each for each in self._files if each.doc_type == "job"]
        ids = {found.id for each in jobs for found in (each.file.document, each.document) if found}
        if new := ids - edits.marked("job"):
            edits.mark("job", new)

    async def _list(self) -> tuple[list[PoolFile], list[str], dict[str, str]]:
        """The files, the job folders' locations, and for each folder the watch token from before its listing."""
        workspace, files = self._workspace, self._workspace.files
        before, found = [each.file for each in self._files], dict[str, PoolFile]()
        job_folders, tokens = [], {}
        for given in self._folders:
            if (info := await files.find(given)) is None:
                continue
            job_folders += [files.locate(info.path)] * (given in self._job_folders)
            if info.type == "directory":
                tokens[info.path] = (await files.changes(info.path, None)).token
            pool = await survey(workspace, info.path, _not_a_document, set(RESUME_EXTENSIONS), before)
            found |= {files.locate(file.source): file for file in pool}
        return [file for _, file in sorted(found.items())], job_folders, tokens

    def _classify(self, pool: list[PoolFile], job_folders: list[str]) -> list[LibraryFile]:
        """Tell jobs from resumes. A spreadsheet with no resume, and a replaced or removed file, are neither."""
        jobs, kept = self._workspace.store.jobs.locations(), []
        for file in pool:
            place, document = self._workspace.files.locate(file.source), file.document
            if isinstance(file.content, Problem) and (holds_records(file.source) or file.content.covers):
                continue
            if place in jobs or any(is_within(place, folder) for folder in job_folders):
                kept.append(
                    LibraryFile(file, "job", place, document and job_as_edited(self._workspace, document, place))
                )
            else:
                kept.append(LibraryFile(file, "resume", place, document))
        return kept


def _not_a_document(path: str) -> bool:
    return is_report(path) or not path.lower().endswith(tuple(RESUME_EXTENSIONS))
