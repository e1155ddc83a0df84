"""Erasing a person: finding all that is theirs, and then removing it."""

import asyncio
import contextlib
import dataclasses
import os
from collections.abc import Collection

from rolefit.agent.accounting import same_name
from rolefit.agent.connect import connect_files, outer_file
from rolefit.agent.files import FileAccess, Parsed, SharedFile, is_remote, is_within
from rolefit.agent.workspace import Workspace
from rolefit.documents.parts import shared_file
from rolefit.errors import RolefitError
from rolefit.index.dense import erase_vectors
from rolefit.mcp.errors import MCPToolError
from rolefit.model import DocumentSummary
from rolefit.privacy.contact import known_phones
from rolefit.privacy.known import KnownNames, words_of
from rolefit.privacy.redaction import redact
from rolefit.service.traces import naming, other_applicants, search_folders

OUT_OF_REACH = (
    "Out of rolefit's reach: copies of reports and packs, backups, and what an endpoint or LangSmith has kept."
)
_UNFINISHED = "erasure.unfinished"


class _HoldsOthersError(Exception):
    message = "It holds other people too. Remove this person's part by hand."


@dataclasses.dataclass
class Plan:
    documents: list[DocumentSummary]
    """The person's documents."""
    hashes: set[str]
    """Of their bytes and their text: all that will be kept."""
    unread: set[str]
    """Where there are files of theirs that may have no document."""
    originals: list[str]
    reports: list[str]
    others: list[str]
    """Where there are documents with the same e-mail address or phone number, under another name or none."""
    shared: list[str]
    """Their parts of files that hold other people too. Such a file is never deleted."""
    unsplit: set[str]
    """The documents in which an earlier release stored such a file whole."""
    doubtful: list[str]
    """Where there are other files that name them, or that may be theirs. These are kept."""
    names: KnownNames
    """What is taken out of the notes on other people."""
    noted: set[str] = dataclasses.field(default_factory=set)
    """The documents that those notes are on."""
    unsearched: list[str] = dataclasses.field(default_factory=list)

    def without_them(self, note: str) -> str:
        phones = [phone for document in self.documents for phone in document.phones]
        return redact(note, self.names.in_part(note) + known_phones(note, phones), "[erased]")

    def listing(self, *, originals: bool) -> dict[str, list[str]]:
        """What to show before asking: each list under its heading."""
        people = (", ".join(filter(None, [each.name, each.email])) or "(no name)" for each in self.documents)
        lists = {
            "This erases for good the results, vectors and reviewers' decisions of:": [*dict.fromkeys(people)]
            or sorted(self.unread),
            "Their files, which will be deleted:" if originals else "Their files:": self.originals,
            "Their parts of files that hold other people too, which are not deleted:": self.shared,
            "Reports that name them, which will be deleted:": self.reports,
            "Their name will be taken out of the notes on:": [f"{len(self.noted)} of the other candidates"]
            * bool(self.noted),
            "Left alone, with the same e-mail address or phone number but not the same name:": self.others,
            "Left alone, though they name this person or may be theirs. Look at each yourself:": self.doubtful,
        }
        return {heading: items for heading, items in lists.items() if items}


@dataclasses.dataclass
class Erased:
    documents: int
    doubtful: list[str]
    reports: list[str] = dataclasses.field(default_factory=list)
    originals: list[str] = dataclasses.field(default_factory=list)
    kept: list[str] = dataclasses.field(default_factory=list)
    """The originals, where they were not to be deleted."""
    unreached: list[str] = dataclasses.field(default_factory=list)

    @property
    def headline(self) -> str:
        return f"Erased. Documents: {self.documents}. Reports deleted: {len(self.reports)}."

    def listing(self) -> dict[str, list[str]]:
        lists = {
            "Deleted:": self.originals,
            "Not deleted, since you did not ask to delete the originals:": self.kept,
            "Kept, though they name this person or may be theirs:": self.doubtful,
            "Could not reach:": self.unreached,
        }
        return {heading: items for heading, items in lists.items() if items}


async def plan_erasure(workspace: Workspace, target: str) -> Plan:
    """`target` is a resume's path as the user typed it, an e-mail address or a document's id. Nothing is changed."""
    store = workspace.store
    jobs = {document_id for place in store.jobs.locations() for document_id in store.erasure.seen_at(place)}
    jobs -= store.erasure.ever_ranked()  # a resume may once have been given as --jd by mistake
    documents = {document.id: document for document in store.documents.summaries() if document.id not in jobs}
    address = target.strip().casefold()
    seeds = [document for document in documents.values() if address in (document.id, (document.email or "").casefold())]
    location, hashes, earlier = None, set[str](), list[DocumentSummary]()
    if not seeds:
        location, seeds, hashes, earlier = await _at_path(workspace, target, documents)
    if not seeds and not hashes:
        raise RolefitError(
            f"{target} is not a resume file, and {store.folder} holds nobody with that path or e-mail address. "
            "Check the spelling, and that --data-dir is the folder that you ranked with. "
            "Of a person who is already erased, rolefit knows a file only by its path."
        )
    ids = {id for id, document in documents.items() if any(_is_same_person(seed, document) for seed in seeds)}
    ids = store.edits.versions(ids | hashes)
    attached, strangers = store.erasure.belongings(ids), other_applicants(store, ids, documents)
    ids = store.edits.versions(ids | attached - strangers)
    rest = {id: document for id, document in documents.items() if id not in ids}
    theirs = {id: documents[id] for id in sorted(ids) if id in documents} | {seed.id: seed for seed in seeds}
    plan = await _plan(workspace, theirs, rest, ids, {location} if location and hashes else set(), strangers)
    plan.doubtful = sorted({*plan.doubtful, *store.erasure.locations(attached & strangers)}) + [
        f"The resume of {each.name or each.email or 'somebody'}, which was at {location} before"
        for each in earlier
        if each.id not in plan.hashes
    ]
    return plan


async def _plan(
    workspace: Workspace,
    theirs: dict[str, DocumentSummary],
    rest: dict[str, DocumentSummary],
    hashes: set[str],
    unread: set[str],
    strangers: set[str],
) -> Plan:
    """Widen what is known to be the person's by all else that is, and list what only may be."""
    store, resumes = workspace.store, list(theirs.values())
    unedited = store.edits.originals().values()
    unread = unread | {each.location for each in unedited if each.id in hashes}
    foreign = {*store.erasure.locations(strangers), *(each.location for each in unedited if each.id in strangers)}
    named, mentions = await asyncio.to_thread(naming, store, resumes, rest)
    traces = await search_folders(workspace, resumes, hashes, {*store.erasure.locations(theirs), *unread}, foreign)
    theirs = theirs | {id: rest.pop(id) for id in {*named, *traces.files.values()} & rest.keys()}
    others = {id for id, document in rest.items() if any(_shares_contact(each, document) for each in resumes)}
    unread |= traces.files.keys()
    places = sorted({*store.erasure.locations(theirs), *unread} - traces.moved - store.jobs.locations().keys())
    unsplit = _unsplit(workspace, places, list(theirs.values()))
    theirs = {id: document for id, document in theirs.items() if id not in unsplit}
    shared = {place: file for place in places if (file := _shared_file(place))}
    originals = [place for place in places if place not in shared and place not in shared.values()]
    originals = [place for place in originals if not any(is_within(place, mail) for mail in traces.messages)]
    listed = store.erasure.locations(others - unsplit)
    doubtful = {*store.erasure.locations(mentions - unsplit), *traces.doubtful} - {*places, *listed, *shared.values()}
    plan = Plan(
        documents=list(theirs.values()),
        hashes={*hashes, *theirs, *traces.files.values(), *traces.messages.values()}
        | {each.text_hash for each in theirs.values()},
        unread=unread,
        originals=sorted([*originals, *traces.messages]),
        reports=[],
        others=listed,
        shared=list(shared),
        unsplit=unsplit,
        doubtful=sorted(doubtful),
        # A first name that another applicant has too may well mean them.
        names=KnownNames.of(resumes).without(words_of(each.name for each in rest.values())),
        unsearched=traces.unreached,
    )
    plan.noted = {id for id, note in store.erasure.notes() if id not in theirs and plan.without_them(note) != note}
    plan.reports = store.erasure.reports({*theirs, *unsplit, *plan.noted}, unread)
    return plan


def _shared_file(location: str) -> str | None:
    outer = shared_file(location.replace(os.sep, "/"))
    return outer and location[: len(outer)]


def _unsplit(workspace: Workspace, places: list[str], theirs: list[DocumentSummary]) -> set[str]:
    """The documents that were stored from the person's shared files as a whole, and that name them."""
    store = workspace.store
    ids = {id for file in set(map(_shared_file, places)) if file for id in store.erasure.seen_at(file)}
    signs = {sign.casefold() for document in theirs for sign in (document.name, document.email) if sign} or {""}
    return {
        id for id, whole in store.documents.resumes(ids).items() if any(sign in whole.text.casefold() for sign in signs)
    }


async def _at_path(
    workspace: Workspace, typed: str, documents: dict[str, DocumentSummary]
) -> tuple[str, list[DocumentSummary], set[str], list[DocumentSummary]]:
    """The file's location, the documents of the person who is or last was there, and its hash if it exists.

    Last comes whoever was there before a file that cannot be read, where nothing says that it is theirs.
    """
    files, info = workspace.files, None
    with contextlib.suppress(MCPToolError):  # an unknown e-mail address is no valid path either
        info = await files.find(files.for_server(typed))
    if info and info.type != "file":
        raise RolefitError(f"{typed} holds many files. Give one resume in it, or the person's e-mail address.")
    location = files.locate(info.path if info else files.for_server(typed))
    past = [documents[id] for id in workspace.store.erasure.seen_at(location) if id in documents]
    now = (await files.parse([info.path]))[0] if info else None
    if isinstance(now, SharedFile):
        raise RolefitError(f"{typed} is not one person's file. {now.message} Or give the person's e-mail address.")
    if isinstance(now, Parsed):
        past.append(DocumentSummary.of(now.resume, ""))
    hashes = {info.sha256} if info and info.sha256 else set()
    if hashes and past and not isinstance(now, Parsed) and not _is_their_file(past[-1], location, hashes):
        return location, [], hashes, past[-1:]
    # A path is not an identity: an earlier file there is the person's only if it has their name.
    seeds = [document for document in past if document is past[-1] or same_name(document.name, past[-1].name)]
    return location, seeds, hashes, []


def _is_their_file(document: DocumentSummary, location: str, hashes: set[str]) -> bool:
    """Anybody's file may be called cv.pdf, so one with other bytes must be named after them."""
    in_name = words_of([os.path.basename(location).replace("_", " ")])
    return document.id in hashes or not in_name.isdisjoint(words_of([document.name]))


def _shares_contact(one: DocumentSummary, other: DocumentSummary) -> bool:
    same_email = bool(one.email) and (one.email or "").casefold() == (other.email or "").casefold()
    return same_email or not set(one.phones).isdisjoint(other.phones)


def _is_same_person(one: DocumentSummary, other: DocumentSummary) -> bool:
    """An agency's address or number may be on many people's resumes, so the name must agree too."""
    return one.text_hash == other.text_hash or (_shares_contact(one, other) and same_name(one.name, other.name))


async def erase(workspace: Workspace, plan: Plan, *, originals: bool) -> Erased:
    store, done = workspace.store, Erased(len(plan.documents), plan.doubtful, unreached=list(plan.unsearched))
    ids = [*(document.id for document in plan.documents), *plan.unsplit]
    async with store.publishing():
        # The files go first: if this is interrupted, the store still says where the rest are.
        reports = await _delete(
            workspace, store.erasure.reports([*ids, *plan.noted], plan.unread), None, done.unreached
        )
        store.erasure.drop_reports(reports)
        done.reports = _shown(workspace, reports)
        done.unreached += _missing(reports, "report")
        if originals:
            files = await _delete(workspace, plan.originals, plan.hashes, done.unreached)
            done.originals = _shown(workspace, files)
            done.unreached += _missing(files, "file")
        else:
            done.kept = plan.originals
        (store.folder / _UNFINISHED).touch(mode=0o600)
        await asyncio.to_thread(store.erasure.erase, ids, plan.hashes, plan.unread, plan.unsplit, plan.without_them)
    done.unreached += [
        f"{_shared_file(place)} is kept, since it may hold other people. It still has this person at "
        f"{os.path.splitext(os.path.basename(place))[0]}, which rolefit now sets aside. Remove that part by hand."
        for place in plan.shared
    ]
    done.unreached += await finish_erasures(workspace) or []
    return done


async def finish_erasures(workspace: Workspace) -> list[str] | None:
    """Clear erased people from the database's files and from Chroma, if that is still to do.

    Gives what could not be reached. It then stays to do, as it does if this process is killed.
    """
    store, unreached = workspace.store, []
    async with store.publishing():
        if not (store.folder / _UNFINISHED).exists():
            return None
        if not await asyncio.to_thread(store.database.scrub):
            unreached.append("The database's write-ahead log, which another program is reading. Close that program.")
        unreached += await asyncio.to_thread(erase_vectors, store, workspace.settings.chroma_url)
        if not unreached:
            (store.folder / _UNFINISHED).unlink()
    return [f"{what} The next `rolefit forget` tries again." for what in unreached]


def _missing(deleted: dict[str, bool], what: str) -> list[str]:
    advice = "If it was moved, delete it by hand."
    return [f"{place}: this {what} is no longer there. {advice}" for place in deleted if not deleted[place]]


def _shown(workspace: Workspace, deleted: dict[str, bool]) -> list[str]:
    files = workspace.files
    return [files.for_user(files.path_of(place) or place) for place in deleted if deleted[place]]


async def _delete(
    workspace: Workspace, locations: list[str], hashes: Collection[str] | None, unreached: list[str]
) -> dict[str, bool]:
    """Delete files through a file server; with `hashes`, only those that still have one of them.

    Gives, for each location that was reached, whether there was such a file.
    """
    deleted = {}
    async with contextlib.AsyncExitStack() as stack:
        local = None
        if folders := [os.path.dirname(outer_file(place)) for place in locations if not is_remote(place)]:
            local = await stack.enter_async_context(connect_files("stdio", [], folders, lambda _: None))
        for location in locations:
            files = workspace.files if is_remote(location) else local
            try:
                if files is None or (path := files.path_of(location)) is None:
                    unreached.append(f"{location}: it is on another file server. Delete it there.")
                else:
                    deleted[location] = await _delete_one(files, path, hashes)
            except (MCPToolError, _HoldsOthersError) as error:
                unreached.append(f"{location}: {error.message}")
    return deleted


async def _delete_one(files: FileAccess, path: str, hashes: Collection[str] | None) -> bool:
    info = await files.find(path)
    if info is None or (hashes is not None and info.sha256 not in hashes):
        return False
    if hashes is not None and isinstance((await files.parse([path]))[0], SharedFile):
        raise _HoldsOthersError
    await files.delete(path)
    return True
