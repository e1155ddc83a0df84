"""Finding people in a resume folder by a Boolean query."""

import asyncio
import contextlib
from typing import NamedTuple

from pydantic import BaseModel

from rolefit.agent.accounting import Applicant, account
from rolefit.agent.observer import Observer
from rolefit.agent.pool import find_folder
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.index.people.aliases import Aliases
from rolefit.index.people.index import Quote, Search, index_people
from rolefit.index.people.query import Query
from rolefit.index.people.query import QueryError as QueryError
from rolefit.index.people.query import parse_query as parse_query
from rolefit.mcp.errors import MCPToolError
from rolefit.model import Problem, ProfileSummary
from rolefit.reports.wording import count
from rolefit.service.folder import ResumeFolder, until_changed
from rolefit.text import listing

_LISTED_EACH_TIME = 500
"""Up to so many files, each search lists the folder. Past it that takes too long, so a watch stands by."""


class Person(BaseModel, use_attribute_docstrings=True):
    path: str
    """Within the resume folder."""
    source: str
    """The path that tools take."""
    document_id: str
    name: str | None
    profile: ProfileSummary
    possible_duplicates: list[str]
    quotes: list[Quote]


class FoundPeople(BaseModel, use_attribute_docstrings=True):
    query: str
    """As it was understood, with every operator and bracket written out."""
    aliases: dict[str, list[str]]
    """The other names that were searched for, by term."""
    people: list[Person]
    total: int
    """How many match."""
    searched: int
    notices: list[str]
    """What may have kept someone off the list."""

    @property
    def headline(self) -> str:
        if self.total:
            return f"{self.total:,} of {count(self.searched, 'resume')} {'matches' if self.total == 1 else 'match'}."
        return f"Nobody matches, of {count(self.searched, 'resume')}."

    @property
    def reading(self) -> list[str]:
        """How the query was understood, in sentences."""
        others = [f"{term} also finds {', '.join(names)}." for term, names in self.aliases.items()]
        return [f"Read as: {self.query}.", *others]


class _Roster(NamedTuple):
    """The folder's applicants by their rows in the index."""

    version: object
    applicants: dict[int, Applicant]
    years: dict[int, float | None]
    unread: int


class PeopleSearch:
    """It searches the folder as that was last read. Copies and attachments are left out, as in a ranking."""

    def __init__(self, workspace: Workspace, folder: ResumeFolder) -> None:
        self.folder = folder
        self._workspace = workspace
        self._turn = asyncio.Lock()
        self._aliases: Aliases | None = None
        self._roster = _Roster(None, {}, {}, 0)
        self._watch: asyncio.Task[bool] | None = None

    async def refresh(self, observer: Observer, *, watch: bool = False) -> None:
        """Read what has changed in the folder. With `watch`, a big one is watched until it changes or `close`."""
        files, path = self._workspace.files, self.folder.path
        async with self._turn:
            if self._watch and not self._watch.done():
                return
            await find_folder(self._workspace, path)
            token = None
            if watch and (not self.folder.revision or self._is_big()):
                with contextlib.suppress(MCPToolError):  # a folder inside a ZIP cannot be watched
                    token = (await files.changes(path, None)).token  # before the listing, so that nothing slips between
            await self.folder.refresh(observer)
            if token and self._is_big():
                self._watch = asyncio.create_task(until_changed(self._workspace, path, token))

    def close(self) -> None:
        if self._watch:
            self._watch.cancel()

    async def find(
        self, query: Query, observer: Observer, *, limit: int | None = None, offset: int = 0, blind: bool = False
    ) -> FoundPeople:
        """A `blind` search cannot find anyone by their name, address or other details that Hide names hides."""
        store, settings = self._workspace.store, self._workspace.settings
        async with self._turn:
            self._aliases = self._aliases or Aliases(settings.vocabulary)
            if self._roster.version != self._version():
                self._roster = await self._enrol(observer)
        roster = self._roster
        search = Search(store, self._aliases, query, roster.years, blind=blind)
        if blind and "location" in search.fields:
            raise RolefitError("Hide names hides where people live. Turn it off to search with location:.")
        rows = search.matches()
        listed = {row: roster.applicants[row] for row in rows[offset:][:limit]}
        people = [
            Person(
                path=each.file.path,
                source=each.file.source,
                document_id=each.document.id,
                name=each.document.name,
                profile=each.document.career.on(settings.as_of),
                possible_duplicates=each.possible_duplicates,
                quotes=search.quotes(row, resume),
            )
            for row, each in listed.items()
            if (resume := store.documents.resume(each.document.id))
        ]
        return FoundPeople(
            query=str(query),
            aliases={term.text: names for term, names in search.aliases.items() if names},
            people=people,
            total=len(rows),
            searched=len(roster.applicants),
            notices=_notices(search, roster.unread),
        )

    def _is_big(self) -> bool:
        return len(self.folder.files()) > _LISTED_EACH_TIME

    def _version(self) -> tuple[object, ...]:
        store = self._workspace.store
        return self.folder.revision, store.revision().erasures, store.jobs.locations(), store.people.version()

    async def _enrol(self, observer: Observer) -> _Roster:
        store, locate = self._workspace.store, self._workspace.files.locate
        before, jobs = self._version(), store.jobs.locations()
        pool = [file for file in self.folder.files() if locate(file.source) not in jobs]
        applicants, _ = account(pool, {})
        await index_people(store, [each.document.id for each in applicants], observer.progress)
        version, rows = (*before[:-1], store.people.version()), store.people.rows()
        applicants.sort(key=lambda each: each.document.text_hash)  # an order that favours no name
        by_row = {rows[each.document.id]: each for each in applicants if each.document.id in rows}
        years = {row: each.document.career.on(self._workspace.settings.as_of).years for row, each in by_row.items()}
        return _Roster(version, by_row, years, sum(isinstance(file.content, Problem) for file in pool))


def _notices(search: Search, unread: int) -> list[str]:
    notices = []
    if absent := search.absent():
        notices.append(f"No resume has {listing([str(term) for term in absent], 'or')}.")
    for field in search.fields:
        if unknown := search.unknown(field):
            notices.append(f"No {field} could be read in {count(unknown, 'resume')}, so {field}: finds nothing there.")
    if unread:
        notices.append(f"Not searched: {count(unread, 'file')} that cannot be read. A ranking lists them.")
    return notices
