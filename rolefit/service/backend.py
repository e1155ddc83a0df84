"""The reviewer app's backend: one workspace that all its pages share, on an event loop of its own."""

import asyncio
import concurrent.futures
import contextlib
import dataclasses
import logging
import os
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, NamedTuple, Self, TypeVar

from rolefit.agent.jobs import job_paths, read_job
from rolefit.agent.observer import Observer
from rolefit.agent.state import RunRequest
from rolefit.errors import RolefitError
from rolefit.mcp.errors import MCPToolError
from rolefit.model import (
    Candidate,
    Decision,
    DocumentSummary,
    JobError,
    OpenJob,
    PastDecision,
    PastRun,
    PoolFile,
    Report,
    Requirement,
)
from rolefit.model.decision import Recorded
from rolefit.model.document import document_ids
from rolefit.reports.pack import zipped
from rolefit.resume.model import Resume
from rolefit.service.documents import read_original
from rolefit.service.exports import export_report
from rolefit.service.folder import ResumeFolder
from rolefit.service.indexing import index_folder
from rolefit.service.labels import correction_set
from rolefit.service.library import Library
from rolefit.service.people import PeopleSearch
from rolefit.service.ranking import for_server, rank
from rolefit.service.review import current_report, record
from rolefit.service.similar import Suggestion, similar_applicants
from rolefit.service.standings import Standing, Standings
from rolefit.service.workspaces import open_workspace
from rolefit.settings import Settings
from rolefit.store import StoreVersion

T = TypeVar("T")

_CLOSE_SECONDS = 15
_JOBS_SECONDS = 2
_SCORED_ALONE = 50


def message_of(error: RolefitError) -> str:
    """The message without the code that a tool's error carries."""
    return error.message if isinstance(error, MCPToolError) else str(error)


class Step(NamedTuple):
    name: str
    done: int
    total: int


class Progress(Observer):
    """An observer that keeps the current step, for another thread to show."""

    step: Step | None = None

    def progress(self, step: str, done: int, total: int) -> None:
        self.step = Step(step, done, total) if done < total else None


class StateVersion(NamedTuple):
    """A page is out of date when this has changed."""

    store: StoreVersion
    folder: int
    jobs: object
    notices: int
    busy: bool
    failure: str | None


class Backend(Progress):
    """`typed` has the paths as the user typed them. A long task belongs to the backend, so it outlives a page."""

    def __init__(self, settings: Settings, typed: RunRequest, say: Callable[[str], None]) -> None:
        self.notices: list[str] = []
        self.failure: str | None = None
        """Why the last task did not finish."""
        self.settings, self._typed, self._say = settings, typed, say
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._run, name="backend", daemon=True)
        self._opened: concurrent.futures.Future[None] = concurrent.futures.Future()
        self._turn = asyncio.Lock()
        self._tasks: list[concurrent.futures.Future[None]] = []
        self._closed = False
        self._erasures = 0
        self._job_files: object = None

    def __enter__(self) -> Self:
        self._life = self._loop.create_task(self._live())
        self._thread.start()
        try:
            self._opened.result()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        with contextlib.suppress(RuntimeError):  # the loop has ended already if opening failed
            self._loop.call_soon_threadsafe(self._life.cancel)
        self._thread.join(_CLOSE_SECONDS)

    def notice(self, text: str) -> None:
        if text not in self.notices:
            self.notices.append(text)
            self._say(text)

    def submit(self, work: Coroutine[Any, Any, T]) -> "concurrent.futures.Future[T]":
        if self._closed:
            work.close()
            raise RolefitError("The app has been stopped. Run `rolefit review` again.")
        return asyncio.run_coroutine_threadsafe(work, self._loop)

    def call(self, work: Coroutine[Any, Any, T]) -> T:
        return self.submit(work).result()

    @property
    def busy(self) -> bool:
        return not all(task.done() for task in self._tasks)

    def version(self) -> StateVersion:
        """Return the state's version. After an erasure, also drop what is cached, and read the folder again."""
        revision = self.workspace.store.revision()
        if revision.erasures != self._erasures:
            self._erasures, self.failure = revision.erasures, None
            self.standings.drop_outdated()
            self.submit(self._explained(self.folder.refresh(self)))
        return StateVersion(revision, self.folder.revision, self._job_files, len(self.notices), self.busy, self.failure)

    def shown(self, path: str) -> str:
        """A path from the file server, as the user would type it."""
        return self.workspace.files.for_user(path)

    def job_paths(self) -> list[str]:
        try:
            return self.call(job_paths(self.workspace, self.request.jd, self.request.not_jobs))
        except JobError:  # there is none yet
            return []

    def job(self, path: str) -> OpenJob:
        return self.call(read_job(self.workspace, path))

    def last_ranked(self, jobs: list[str]) -> int:
        """The index of the job that was ranked last, or 0."""
        places, runs = self._locations(jobs), self.workspace.store.runs.rankings(limit=1)
        return places.index(runs[0].job_location) if runs and runs[0].job_location in places else 0

    def export(self, run_id: str, format: str, open_jobs: list[str], *, anonymous: bool) -> bytes:
        """A past run as a report, with the other jobs that suit its people, as the page shows them."""
        report = self.standings.with_other_jobs(current_report(self.workspace, run_id), self._locations(open_jobs))
        return export_report(self.workspace, report, format, anonymous=anonymous)

    def standing(self, job_id: str, open_jobs: list[str]) -> Standing | None:
        return self.standings.of(job_id, self._locations(open_jobs))

    def _locations(self, paths: list[str]) -> list[str]:
        return list(map(self.workspace.files.locate, paths))

    def people(self) -> list[DocumentSummary]:
        return self.workspace.store.documents.summaries()

    def resume(self, document_id: str) -> Resume | None:
        return self.workspace.store.documents.resume(document_id)

    def erased(self) -> set[str]:
        return self.workspace.store.documents.erased()

    def has_original(self, files: list[PoolFile], document_id: str | None, source: str | None) -> bool:
        """True if the file is still in the folder. One that was never read has no document, and goes by `source`."""
        places = self.workspace.store.erasure.locations([document_id]) if document_id else []
        return not {source, *map(self.workspace.files.path_of, places)}.isdisjoint(file.source for file in files)

    def original(self, document_id: str | None, source: str | None) -> bytes | None:
        if document_id:
            return self.call(read_original(self.workspace, document_id))
        return self.call(self.workspace.files.read_bytes(source or ""))

    def decide(self, document_id: str, job_id: str, job_text_hash: str, made: Decision) -> Recorded:
        """Store a decision or a correction."""
        return record(self.workspace.store, document_id, job_id, job_text_hash, made)

    def recorded_since(self, job_id: str, seen: int) -> list[PastDecision]:
        return self.workspace.store.decisions.history(job_id, after=seen)

    def similar_applicants(self, report: Report, candidate: Candidate, requirement: Requirement) -> list[Suggestion]:
        return similar_applicants(self.workspace.store, report, self.current(report.job.id, candidate), requirement)

    def corrections_zip(self, job_path: str) -> bytes:
        return zipped(self.call(correction_set(self.workspace, job_path)).files)

    def current(self, job_id: str, candidate: Candidate) -> Candidate:
        return self.workspace.store.current_results(job_id, [candidate])[0]

    def history(self) -> tuple[list[PastRun], list[PastDecision]]:
        return self.workspace.store.runs.rankings(), self.workspace.store.decisions.history()

    def scored_alone(self) -> list[Report]:
        """The latest runs that scored one resume on demand, each with its one candidate as they now stand."""
        return list(map(self.workspace.store.current, self.workspace.store.runs.comparisons(_SCORED_ALONE)))

    def index_state(self) -> tuple[bool, int]:
        """Whether search goes by meaning too, and how many of the folder's documents it does not cover yet."""
        models = self.call(self.workspace.models())
        return models.vectors is not None, len(document_ids(self.folder.files()) - models.index.held())

    def start_ranking(self, job: str, top: int) -> None:
        request = dataclasses.replace(self.request, jd=job, top=top)
        self._start(lambda: rank(self.workspace, request, self))

    def start_indexing(self) -> None:
        self._start(lambda: index_folder(self.workspace, self.request.resumes))

    def stop(self) -> None:
        """Cancel the tasks. What they have done is stored."""
        for task in self._tasks:
            task.cancel()

    def _start(self, work: Callable[[], Awaitable[object]]) -> None:
        async def in_turn() -> None:
            async with self._turn:
                try:
                    await self.folder.refresh(self)  # or the two would read the same new files at once
                    await work()
                finally:
                    self.step = None
                    self.library.outdate()

        self.failure = None
        self._tasks = [*(task for task in self._tasks if not task.done()), self.submit(self._explained(in_turn()))]

    async def _explained(self, work: Awaitable[None]) -> None:
        try:
            await work
        except RolefitError as error:
            self.failure = str(error)
        except Exception:
            logging.getLogger(__name__).exception("A task of the app failed.")
            self.failure = "Something went wrong in rolefit. The details are in the terminal where it was started."

    async def _follow_jobs(self) -> None:
        """List the jobs now and then. A watch would not do, since their folder may be one file or not exist yet."""
        files, path = self.workspace.files, self.request.jd
        while True:
            with contextlib.suppress(MCPToolError):
                info = await files.find(path)
                self._job_files = await files.list(path) if info and info.type != "file" else info
            await asyncio.sleep(_JOBS_SECONDS)

    def _run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop), contextlib.suppress(asyncio.CancelledError):
            try:
                self._loop.run_until_complete(self._life)
            except Exception as error:
                if self._opened.done():
                    raise
                self._opened.set_exception(error)

    async def _live(self) -> None:
        typed = self._typed
        inputs = [typed.resumes, typed.jd]
        single = [path for path in inputs if os.path.isfile(os.path.expanduser(path))]  # one job, or a ZIP
        writable = [*(path for path in inputs if path not in single), typed.out]
        async with open_workspace(self.settings, self, readable=single, writable=writable) as self.workspace:
            request = for_server(self.workspace, typed)
            self.request = dataclasses.replace(request, own_files=(request.jd, *request.own_files))
            self.folder = ResumeFolder(self.workspace, request.resumes, [request.jd, request.out])
            self.library = Library(self.workspace, [request.resumes], [request.jd])
            self.people_search = PeopleSearch(self.workspace, self.folder)
            self.standings = Standings(self.workspace.store)
            self._erasures = self.workspace.store.revision().erasures
            self._opened.set_result(None)
            try:
                await asyncio.gather(self._explained(self.folder.follow(self)), self._explained(self._follow_jobs()))
                await asyncio.Event().wait()
            finally:  # the store and the file server close only after the work on them has ended
                self.stop()
                async with self._turn:
                    pass
