"""Erasing a person: finding all that is theirs, and then removing it."""

import asyncio
import contextlib
import dataclasses
import os
from collections.abc import Collection
from pathlib import Path

from rolefit.agent.accounting import same_name
from rolefit.agent.connect import connect_files
from rolefit.agent.files import FileAccess, Parsed, is_remote
from rolefit.agent.workspace import Workspace
from rolefit.errors import RolefitError
from rolefit.mcp.client import MCPToolError
from rolefit.search.dense import erase_vectors
from rolefit.store import Store
from rolefit.store.documents import Card


@dataclasses.dataclass
class Plan:
    cards: list[Card]
    """The person's documents."""
    hashes: set[str]
    """Of their bytes and their text: all that will be kept."""
    location: str | None
    originals: list[str]
    reports: list[str]
    others: list[str]
    """Where there are documents with the same e-mail address or phone number, under another name."""


@dataclasses.dataclass
class Erased:
    reports: list[str] = dataclasses.field(default_factory=list)
    originals: list[str] = dataclasses.field(default_factory=list)
    unreached: list[str] = dataclasses.field(default_factory=list)


async def plan_erasure(workspace: Workspace, target: str) -> Plan:
    """`target` is a resume's path as the user typed it, or an e-mail address. Nothing is changed."""
    store = workspace.store
    jobs = {document for place in store.jobs.locations() for document in store.erasure.seen_at(place)}
    cards = {card.id: card for card in store.documents.cards() if card.id not in jobs}
    address = target.strip().casefold()
    seeds = [card for card in cards.values() if (card.email or "").casefold() == address]
    location, hashes = None, set[str]()
    if not seeds:
        location, seeds, hashes = await _at_path(workspace, target, cards)
    if not seeds and not hashes:
        raise RolefitError(
            f"{target} is not a resume file, and {store.folder} holds nobody with that path or e-mail address. "
            "Check the spelling, and that --data-dir is the folder that you ranked with."
        )
    theirs = {card.id: card for card in seeds}
    theirs |= {id: card for id, card in cards.items() if any(_is_same_person(seed, card) for seed in seeds)}
    theirs |= {id: cards[id] for id in store.erasure.belongings(theirs) if id in cards}
    others = [id for id, card in cards.items() if id not in theirs and any(_shares_contact(s, card) for s in seeds)]
    return Plan(
        cards=list(theirs.values()),
        hashes=hashes | theirs.keys() | {card.text_hash for card in theirs.values()},
        location=location,
        originals=sorted({*store.erasure.locations(theirs), *([location] if location and hashes else [])}),
        reports=store.erasure.reports(theirs, location),
        others=store.erasure.locations(others),
    )


async def _at_path(workspace: Workspace, typed: str, cards: dict[str, Card]) -> tuple[str, list[Card], set[str]]:
    """The file's location, the documents of the person who is or last was there, and its hash if it exists."""
    files, info = workspace.files, None
    with contextlib.suppress(MCPToolError):  # an unknown e-mail address is no valid path either
        info = await files.find(files.for_server(typed))
    if info and info.type != "file":
        raise RolefitError(f"{typed} holds many files. Give one resume in it, or the person's e-mail address.")
    location = files.locate(info.path if info else files.for_server(typed))
    past = [cards[id] for id in workspace.store.erasure.seen_at(location) if id in cards]
    if info and isinstance(now := (await files.parse([info.path]))[0], Parsed):
        past.append(Card.of(now.resume, ""))
    # A path is not an identity: an earlier file there is the person's only if it has their name.
    seeds = [card for card in past if card is past[-1] or _has_same_name(card, past[-1])]
    return location, seeds, {info.sha256} if info and info.sha256 else set()


def _has_same_name(one: Card, other: Card) -> bool:
    return bool(one.name and other.name) and same_name(one.name, other.name)


def _shares_contact(one: Card, other: Card) -> bool:
    same_email = bool(one.email) and (one.email or "").casefold() == (other.email or "").casefold()
    return same_email or not set(one.phones).isdisjoint(other.phones)


def _is_same_person(one: Card, other: Card) -> bool:
    """An agency's address or number may be on many people's resumes, so the name must agree too."""
    return one.text_hash == other.text_hash or (_shares_contact(one, other) and same_name(one.name, other.name))


async def erase(workspace: Workspace, plan: Plan, *, originals: bool) -> Erased:
    store, done = workspace.store, Erased()
    ids = [card.id for card in plan.cards]
    async with store.publishing():
        # The files go first: if this is interrupted, the store still says where the rest are.
        reports = store.erasure.reports(ids, plan.location)
        done.reports = await _delete(workspace, reports, None, done.unreached)
        if originals:
            done.originals = await _delete(workspace, plan.originals, plan.hashes, done.unreached)
        await asyncio.to_thread(_erase_stored, store, plan, workspace.settings.chroma_url, done.unreached)
    return done


def _erase_stored(store: Store, plan: Plan, chroma_url: str | None, unreached: list[str]) -> None:
    if not store.erasure.erase([card.id for card in plan.cards], plan.hashes, plan.location):
        unreached.append("The database's write-ahead log, which another program is reading. Close it, and run again.")
    unreached += erase_vectors(store, chroma_url)


async def _delete(
    workspace: Workspace, locations: list[str], hashes: Collection[str] | None, unreached: list[str]
) -> list[str]:
    """Delete files through a file server. With `hashes`, only those that still have one of them."""
    deleted = []
    async with contextlib.AsyncExitStack() as stack:
        local = None
        if folders := [_folder_of(place) for place in locations if not is_remote(place)]:
            local = await stack.enter_async_context(connect_files("stdio", [], folders, lambda _: None))
        for location in locations:
            files = workspace.files if is_remote(location) else local
            try:
                if files is None or (path := files.path_of(location)) is None:
                    unreached.append(f"{location}: it is on another file server. Delete it there.")
                elif await _delete_one(files, path, hashes):
                    deleted.append(files.for_user(path))
            except MCPToolError as error:
                unreached.append(f"{location}: {error.message}")
    return deleted


def _folder_of(location: str) -> str:
    """For a member of an export, the folder that has the export."""
    path = Path(location)
    return str(next((each for each in path.parents if os.path.isfile(each)), path).parent)


async def _delete_one(files: FileAccess, path: str, hashes: Collection[str] | None) -> bool:
    info = await files.find(path)
    if info is None or (hashes is not None and info.sha256 not in hashes):
        return False
    await files.delete(path)
    return True
