"""What an erasure will take, and what it will only list."""

import asyncio
import dataclasses
import os
from collections.abc import Iterable
from pathlib import Path

from rolefit.agent.accounting import contacts, same_name_and_contact
from rolefit.agent.files import is_within
from rolefit.agent.workspace import Workspace
from rolefit.documents.parts import shared_file
from rolefit.model import DocumentSummary
from rolefit.privacy.contact import known_phones
from rolefit.privacy.known import KnownNames, phrases_of, spellings, words_of
from rolefit.privacy.redaction import redact
from rolefit.service.editing import edit_location
from rolefit.service.traces import naming, search_folders
from rolefit.store import Store

BACKUPS = "Backups that may hold them. Delete each, or run this command on it with --data-dir:"


@dataclasses.dataclass
class Plan:
    documents: list[DocumentSummary]
    """The person's documents."""
    hashes: set[str]
    """The hashes of their files and their text, which are all that is kept of them."""
    unread: set[str]
    """The locations of files of theirs that may have no document."""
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
    namesakes: dict[str, frozenset[str]]
    """The spellings of the name of each other document that has theirs. In a note on it, they mean its own person."""
    noted: set[str] = dataclasses.field(default_factory=set)
    """The documents that those notes are on."""
    unsearched: list[str] = dataclasses.field(default_factory=list)
    copies: list[Path] = dataclasses.field(default_factory=list)
    """The copies of the database from before a migration. Their tables are older, so they are deleted whole."""
    backups: list[str] = dataclasses.field(default_factory=list)
    """The backups that may hold them, which are only listed."""
    cutoff: str | None = None
    """The time since which they have not been seen, where they are erased for that and not at their request."""
    unnamed: list[str] = dataclasses.field(default_factory=list)
    """Where there were files of expired people that could not be read."""

    def without_them(self, document_id: str, note: str) -> str:
        """Take them out of a note on somebody else. An expiry takes only whole names, since a first name may be May."""
        phones = [phone for document in self.documents for phone in document.phones]
        names = self.names.without(own) if (own := self.namesakes.get(document_id)) else self.names
        found = names.in_full(note) if self.cutoff else names.in_part(note)
        return redact(note, found + known_phones(note, phones), "[erased]")

    @property
    def targets(self) -> set[str]:
        """Each address, hash and location by which a user may ask for this erasure."""
        addresses = {each.email.casefold() for each in self.documents if each.email}
        return {*addresses, *self.hashes, *self.unread, *self.originals, *self.shared}

    def listing(self, *, originals: bool) -> dict[str, list[str]]:
        """What to show before asking: each list under its heading."""
        people = [*dict.fromkeys(map(who, self.documents))] or sorted(self.unread.difference(self.unnamed))
        lists = {
            "This erases for good the results, vectors and reviewers' decisions of:": people,
            "What an earlier release stored of shared files as one resume, which is erased too:": [
                f"Files: {len(self.unsplit)}"
            ]
            * bool(self.unsplit),
            "Files that could not be read, whose names will be taken out of past runs:": self.unnamed,
            "Their files, which will be deleted:" if originals else "Their files:": self.originals,
            "Their parts of files that hold other people too, which are not deleted:": self.shared,
            "Reports that name them, which will be deleted:": self.reports,
            "Their name will be taken out of the notes on:": [f"{len(self.noted)} of the other candidates"]
            * bool(self.noted),
            "Copies from before an upgrade, which will be deleted:": list(map(str, self.copies)),
            BACKUPS: self.backups,
            "Left alone, with the same e-mail address or phone number but not the same name:": self.others,
            "Left alone, though they name this person or may be theirs. Look at each yourself:": self.doubtful,
        }
        return {heading: items for heading, items in lists.items() if items}


def who(document: DocumentSummary) -> str:
    return ", ".join(filter(None, [document.name, document.email])) or "(no name)"


def applicants_documents(store: Store) -> dict[str, DocumentSummary]:
    places = [place for job in store.jobs.locations() for place in (job, edit_location(job))]
    jobs = {document_id for place in places for document_id in store.erasure.seen_at(place)}
    jobs -= store.erasure.ever_ranked()  # a resume may once have been given as --jd by mistake
    return {document.id: document for document in store.documents.summaries() if document.id not in jobs}


async def widen(
    workspace: Workspace,
    theirs: dict[str, DocumentSummary],
    rest: dict[str, DocumentSummary],
    hashes: set[str],
    unread: set[str],
    strangers: set[str],
    *,
    cutoff: str | None = None,
) -> Plan:
    """Widen what is known to be the person's by all else that is, and list what only may be.

    With a `cutoff`, all else that is stored is recent, so nothing more is taken or listed for its name.
    """
    store, resumes = workspace.store, list(theirs.values())
    unedited = store.edits.originals().values()
    unread = unread | {each.location for each in unedited if each.id in hashes}
    foreign = {*store.erasure.locations(strangers), *(each.location for each in unedited if each.id in strangers)}
    named, mentions = (set(), set()) if cutoff else await asyncio.to_thread(naming, store, resumes, rest)
    last_seen = {*store.erasure.locations(theirs), *unread}
    traces = await search_folders(workspace, resumes, hashes, last_seen, foreign, with_new_files=not cutoff)
    theirs = theirs | {id: rest.pop(id) for id in {*named, *traces.files.values()} & rest.keys()}
    shared_contacts = {contact for each in resumes for contact in contacts(each)}
    others = {id for id, document in rest.items() if not shared_contacts.isdisjoint(contacts(document))}
    unread |= traces.files.keys()
    places = sorted({*store.erasure.locations(theirs), *unread} - traces.moved - store.jobs.locations().keys())
    unsplit = _unsplit(workspace, places, list(theirs.values()))
    theirs = {id: document for id, document in theirs.items() if id not in unsplit}
    shared = {place: file for place in places if (file := file_around(place))}
    originals = sorted({*places} - {*shared, *shared.values()})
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
        # A name that another applicant has too may well mean them.
        names=KnownNames.of(resumes).without(words_of(each.name for each in rest.values())),
        namesakes=_namesakes(resumes, rest.values()),
        unsearched=traces.unreached,
        copies=store.database.copies(),
        backups=_backups(store),
        cutoff=cutoff,
    )
    plan.noted = {id for id, note in store.erasure.notes() if id not in theirs and plan.without_them(id, note) != note}
    plan.reports = store.erasure.reports({*theirs, *unsplit, *plan.noted}, unread)
    return plan


def _namesakes(theirs: list[DocumentSummary], others: Iterable[DocumentSummary]) -> dict[str, frozenset[str]]:
    words = words_of(each.name for each in theirs)
    return {each.id: phrases_of(spellings(each.name)) for each in others if each.name and words & words_of([each.name])}


def _backups(store: Store) -> list[str]:
    """List every backup. Even one from before the person's documents may hold an expired one, or a file's name."""
    made = {str(folder): Store.exists(folder) for folder in store.backups.others()}
    gone = ", ".join(place for place in made if not made[place])
    return [*filter(made.get, made), *[f"Deleted, or on a drive that is not plugged in: {gone}"] * bool(gone)]


def file_around(location: str) -> str | None:
    """The shared file of which this is a part."""
    outer = shared_file(location.replace(os.sep, "/"))
    return outer and location[: len(outer)]


def _unsplit(workspace: Workspace, places: list[str], theirs: list[DocumentSummary]) -> set[str]:
    """The documents that were stored from the person's shared files as a whole, and that name them."""
    store = workspace.store
    ids = {id for file in set(map(file_around, places)) if file for id in store.erasure.seen_at(file)}
    signs = {sign.casefold() for document in theirs for sign in (document.name, document.email) if sign} or {""}
    return {
        id for id, whole in store.documents.resumes(ids).items() if any(sign in whole.text.casefold() for sign in signs)
    }


def is_same_person(one: DocumentSummary, other: DocumentSummary) -> bool:
    """True for the same text, or the same name and contact. An agency's contact is on many people's resumes."""
    return one.text_hash == other.text_hash or same_name_and_contact(one, other)
