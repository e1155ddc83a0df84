"""Erasing a person: finding all that is theirs, and then removing it."""

import asyncio
import contextlib
import dataclasses
import os
import shutil
from collections.abc import Collection, Iterator
from typing import NamedTuple

from rolefit.agent.accounting import contacts, same_name
from rolefit.agent.connect import connect_files, outer_file
from rolefit.agent.files import FileAccess, Parsed, SharedFile, is_remote
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.fingerprints import near_pairs
from rolefit.index.dense import erase_vectors, give_up_server
from rolefit.mcp.errors import MCPToolError
from rolefit.model import DocumentSummary
from rolefit.privacy.known import words_of
from rolefit.service.erasure_plan import (
    BACKUPS,
    Plan,
    applicants_documents,
    file_around,
    is_same_person,
    who,
    widen,
)
from rolefit.service.labels import remove_emptied_sets
from rolefit.service.retention import recent_documents
from rolefit.service.traces import other_applicants

OUT_OF_REACH = (
    "Out of rolefit's reach: copies of reports and packs, backups, and what an endpoint or LangSmith has kept."
)


class NobodyError(RolefitError):
    """The target of an erasure is neither a file nor anyone who is stored."""


class _HoldsOthersError(Exception):
    message = "It holds other people too. Remove this person's part by hand."


@dataclasses.dataclass
class Erased:
    documents: int
    doubtful: list[str]
    reports: list[str] = dataclasses.field(default_factory=list)
    originals: list[str] = dataclasses.field(default_factory=list)
    kept: list[str] = dataclasses.field(default_factory=list)
    """The originals, where they were not to be deleted."""
    unreached: list[str] = dataclasses.field(default_factory=list)
    backups: list[str] = dataclasses.field(default_factory=list)
    is_finished: bool = True

    @property
    def headline(self) -> str:
        state = "Erased." if self.is_finished else "Erased, but not finished."
        return f"{state} Documents: {self.documents}. Reports deleted: {len(self.reports)}."

    def listing(self) -> dict[str, list[str]]:
        lists = {
            "Deleted:": self.originals,
            "Not deleted, since you did not ask to delete the originals:": self.kept,
            "Kept, though they name this person or may be theirs:": self.doubtful,
            BACKUPS: self.backups,
            "Could not reach:": self.unreached,
        }
        return {heading: items for heading, items in lists.items() if items}


async def plan_erasure(workspace: Workspace, target: str) -> Plan:
    """`target` is a resume's path as the user typed it, an e-mail address or a document's id. Nothing is changed."""
    store = workspace.store
    documents = applicants_documents(store)
    address = target.strip().casefold()
    seeds = [document for document in documents.values() if address in (document.id, (document.email or "").casefold())]
    location, hashes, earlier = None, set[str](), list[DocumentSummary]()
    if not seeds:
        location, seeds, hashes, earlier = await _at_path(workspace, target, documents)
    if not seeds and not hashes:
        raise NobodyError(
            f"{target} is not a resume file, and {store.folder} holds nobody with that path or e-mail address. "
            "Check the spelling, and that --data-dir is the folder that you ranked with. "
            "Of a person who is already erased, rolefit knows a file only by its path."
        )
    ids = {id for id, document in documents.items() if any(is_same_person(seed, document) for seed in seeds)}
    ids = store.edits.versions(ids | hashes)
    attached, strangers = store.erasure.belongings(ids), other_applicants(store, ids, documents)
    ids = store.edits.versions(ids | attached - strangers)
    rest = {id: document for id, document in documents.items() if id not in ids}
    theirs = {id: documents[id] for id in sorted(ids) if id in documents} | {seed.id: seed for seed in seeds}
    plan = await widen(workspace, theirs, rest, ids, {location} if location and hashes else set(), strangers)
    plan.doubtful = sorted({*plan.doubtful, *store.erasure.locations(attached & strangers)}) + [
        f"The resume of {who(each)}, which was at {location} before. "
        f"If it is theirs too, run `rolefit forget {each.id}`."
        for each in earlier
        if each.id not in plan.hashes
    ]
    return plan


async def _at_path(
    workspace: Workspace, typed: str, documents: dict[str, DocumentSummary]
) -> tuple[str, list[DocumentSummary], set[str], list[DocumentSummary]]:
    """The file's location, the documents of the person who is or last was there, and its hash if it exists.

    Last come those who were there before and only may be the same person.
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
    seeds = [document for document in past if _is_earlier_version(document, past[-1])]
    return location, seeds, hashes, [document for document in past if same_name(document.name, past[-1].name)]


def _is_their_file(document: DocumentSummary, location: str, hashes: set[str]) -> bool:
    """True if the file has their bytes, or is named after them. Anybody's file may be called cv.pdf."""
    in_name = words_of([os.path.basename(location).replace("_", " ")])
    return document.id in hashes or not in_name.isdisjoint(words_of([document.name]))


def _is_earlier_version(earlier: DocumentSummary, latest: DocumentSummary) -> bool:
    """True if two documents at one path are one person's. A shared name is not enough, since namesakes exist."""
    if is_same_person(earlier, latest):
        return True
    is_contradicted = any(contacts(earlier)) and any(contacts(latest))
    is_near_copy = bool(near_pairs([earlier.fingerprint, latest.fingerprint]))
    return same_name(earlier.name, latest.name) and is_near_copy and not is_contradicted


async def erase(workspace: Workspace, plan: Plan, *, originals: bool) -> Erased:
    store = workspace.store
    done = Erased(len(plan.documents), plan.doubtful, unreached=list(plan.unsearched), backups=plan.backups)
    ids = [*(document.id for document in plan.documents), *plan.unsplit]
    async with store.publishing():
        if plan.cutoff and not plan.hashes.isdisjoint(recent_documents(store, plan.cutoff)):
            raise RolefitError(
                "Nothing was erased: someone on the list has just been seen or decided on. Run it again."
            )
        with _half_way("They are still stored, though some of their files may be gone.", "the same command"):
            # The files go first: if this is interrupted, the store still says where the rest are.
            reports = await _delete(
                workspace, store.erasure.reports([*ids, *plan.noted], plan.unread), None, done.unreached
            )
            remove_emptied_sets(reports)
            store.erasure.drop_reports(reports)
            done.reports = _shown(workspace, reports)
            done.unreached += _missing(reports, "report")
            if originals:
                files = await _delete(workspace, plan.originals, plan.hashes, done.unreached)
                done.originals = _shown(workspace, files)
                done.unreached += _missing(files, "file")
            else:
                done.kept = plan.originals
            await asyncio.to_thread(
                store.erasure.erase,
                ids,
                plan.hashes,
                plan.unread,
                plan.unsplit,
                plan.without_them,
                targets=plan.targets,
                expired=bool(plan.cutoff),
            )
    done.unreached += [
        f"{file_around(place)} is kept, since it may hold other people. It still has this person at "
        f"{os.path.splitext(os.path.basename(place))[0]}, which rolefit now sets aside. Remove that part by hand."
        for place in plan.shared
    ]
    try:
        cleared = await finish_erasures(workspace)
    except RolefitError as error:  # the next run will no longer know what this one missed
        raise RolefitError("\n".join([str(error), *(f"Not reached: {each}" for each in done.unreached)])) from error
    if cleared:
        done.unreached += cleared.unreached
        done.is_finished = cleared.is_finished
    return done


class Cleared(NamedTuple):
    is_finished: bool
    unreached: list[str]


async def finish_erasures(workspace: Workspace, lost_server: str | None = None) -> Cleared | None:
    """Clear erased people from the database's files, its copies and Chroma. None if that is not still to do.

    It stays to do if something could not be reached, or if this process is killed. The Chroma server at `lost_server`
    is not tried again, now or later.
    """
    store = workspace.store
    async with store.publishing():
        if lost_server:
            give_up_server(store, lost_server)
        if not store.erasure.is_unfinished():
            return None
        with _half_way("They are out of the results, but their bytes are still on the disk.", "`rolefit forget`"):
            # These two come first, since they make room for rewriting the database.
            failed, left = await asyncio.to_thread(erase_vectors, store, workspace.settings.chroma_url)
            for copy in store.database.copies():
                shutil.rmtree(copy)
            if not await asyncio.to_thread(store.database.scrub):
                failed.append("The database's write-ahead log, which another program is reading. Close that program.")
            if not failed:
                store.erasure.finish()
    return Cleared(not failed, [f"{what} The next `rolefit forget` tries again." for what in failed] + left)


def is_unfinished(workspace: Workspace, target: str) -> bool:
    """Whether this is the target of an erasure that stopped half way."""
    location = workspace.files.locate(workspace.files.for_server(target))
    return any(map(workspace.store.erasure.was_asked_for, filter(None, [target.strip().casefold(), location])))


@contextlib.contextmanager
def _half_way(state: str, command: str) -> Iterator[None]:
    try:
        yield
    except (RolefitError, OSError) as error:
        raise RolefitError(
            f"The erasure stopped half way. {state}\n{error}\nOnce that is mended, run {command} to finish."
        ) from error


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
