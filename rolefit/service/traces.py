"""Looks for what else is a person's before they are erased: in the resume folders, and in other documents' text."""

import contextlib
import dataclasses
import posixpath
import re
from collections.abc import Collection, Mapping

from rolefit.agent.accounting import same_name
from rolefit.agent.connect import connect_files
from rolefit.agent.files import FileAccess, FileFailure, ListedFile, Parsed, SharedFile, is_remote, is_within
from rolefit.agent.pool import is_report
from rolefit.agent.workspace import Workspace
from rolefit.files.names import extension
from rolefit.mcp.errors import MCPToolError
from rolefit.model import DocumentSummary
from rolefit.privacy.known import KnownNames
from rolefit.store import Store

_LABEL = re.compile(r"(?: \((?:text|edited|\d+)\))*\.\w+$")
_SINGLE_MESSAGES = (".eml", ".msg")


@dataclasses.dataclass
class Traces:
    files: dict[str, str] = dataclasses.field(default_factory=dict)
    """The hash of each further file of theirs, by its location."""
    messages: dict[str, str] = dataclasses.field(default_factory=dict)
    """The same for each saved e-mail that holds nobody else."""
    moved: set[str] = dataclasses.field(default_factory=set)
    """Where a file used to be that has been found elsewhere."""
    doubtful: set[str] = dataclasses.field(default_factory=set)
    unreached: list[str] = dataclasses.field(default_factory=list)


def other_applicants(store: Store, theirs: Collection[str], documents: Mapping[str, DocumentSummary]) -> set[str]:
    """Every version of those who are ranked under another name. One may once have been taken for an attachment."""
    names = {documents[id].name for id in theirs if id in documents}
    ranked = (documents[id] for id in store.erasure.candidates() & documents.keys())
    others = {each.id for each in ranked if each.name and not any(same_name(each.name, name) for name in names)}
    return store.edits.versions(others).difference(theirs)


def naming(
    store: Store, theirs: Collection[DocumentSummary], rest: Mapping[str, DocumentSummary]
) -> tuple[set[str], set[str]]:
    """Of the other documents that name the person, those that are theirs, and those that only may be.

    A certificate or a letter with no contact details is theirs, unless another applicant sent it or has that name.
    """
    names = KnownNames.of([each.model_copy(update={"email": None}) for each in theirs if " " in (each.name or "")])
    found = [rest[id] for id, text in store.documents.texts() if id in rest and names.in_full(text)]

    def agrees(document: DocumentSummary) -> bool:
        return any(same_name(document.name, each.name) for each in theirs)

    has_namesake = any(each.kind == "resume" and agrees(each) for each in rest.values())
    sent_by_others = store.erasure.belongings(rest)
    own = {
        each.id
        for each in found
        if not (has_namesake or each.id in sent_by_others or each.email or each.phones)
        if (each.kind == "certificate" and not each.name)
        or (each.kind in ("certificate", "cover_letter") and agrees(each))
    }
    return own, {each.id for each in found} - own


async def search_folders(
    workspace: Workspace,
    theirs: Collection[DocumentSummary],
    hashes: Collection[str],
    places: Collection[str],
    foreign: Collection[str],
    *,
    with_new_files: bool,
) -> Traces:
    """Look through every folder that was ranked or indexed.

    `places` are where their files were last seen, and `foreign` where those of other applicants were. Without
    `with_new_files`, a copy that has not been read yet is only doubtful, since it may be a new application.
    """
    traces, folders = Traces(), workspace.store.passages.folders()
    async with contextlib.AsyncExitStack() as stack:
        local = None
        if here := [folder for folder in folders if not is_remote(folder)]:
            local = await stack.enter_async_context(connect_files("stdio", here, [], lambda _: None))
        for folder in folders:
            files = workspace.files if is_remote(folder) else local
            if files is None or (path := files.path_of(folder)) is None:
                traces.unreached.append(f"{folder} is on another file server, and was not searched.")
                continue
            try:
                entries = (await files.list(path)).entries if await files.find(path) else []
            except MCPToolError as error:
                traces.unreached.append(f"{folder} could not be searched: {error.message}")
                continue
            listed = {files.locate(e.path): e for e in entries if e.type == "file" and not is_report(e.path)}
            found = await _unread_copies(workspace.store, files, listed, hashes)
            if not with_new_files:
                traces.doubtful |= found.keys()
                found = {}
            old = workspace.store.erasure.locations(found.values())
            traces.moved |= {place for place in old if is_within(place, folder) and place not in listed}
            traces.files |= found
            own = {*places, *found}
            for message in {listed[place].message for place in own & listed.keys()}:
                if message:
                    await _search_message(files, message, listed, theirs, foreign, traces)
            traces.doubtful |= _named_after(listed, own, KnownNames.of(list(theirs)))
    return traces


async def _unread_copies(
    store: Store, files: FileAccess, listed: Mapping[str, ListedFile], hashes: Collection[str]
) -> dict[str, str]:
    """Their files among those that the store does not know as they are now, such as one that was moved."""
    known = {place: version for place, (version, _) in store.documents.known(listed).items()}
    found = {place: await _hash(files, each.path) for place, each in listed.items() if known.get(place) != each.version}
    return {place: sha256 for place, sha256 in found.items() if sha256 and sha256 in hashes}


async def _search_message(
    files: FileAccess,
    message: str,
    listed: Mapping[str, ListedFile],
    theirs: Collection[DocumentSummary],
    foreign: Collection[str],
    traces: Traces,
) -> None:
    """All that came in their e-mail is theirs, unless it brought somebody else too, as an agency's does."""
    paths = [each.path for each in listed.values() if each.message == message]
    has_applicant = any(files.locate(path) in foreign for path in paths)
    if has_applicant or any(_is_somebody_else(read, theirs) for read in await files.parse(paths)):
        traces.doubtful.add(files.locate(message))
        return
    for path in paths:
        if sha256 := await _hash(files, path):
            traces.files[files.locate(path)] = sha256
    if extension(message) in _SINGLE_MESSAGES and (sha256 := await _hash(files, message)):
        traces.messages[files.locate(message)] = sha256
    else:
        traces.doubtful.add(files.locate(message))


def _is_somebody_else(read: Parsed | FileFailure, theirs: Collection[DocumentSummary]) -> bool:
    """True for another person's resume. Any short text passes for one, so it needs a name, an address or a position."""
    if not isinstance(read, Parsed):
        return isinstance(read, SharedFile)
    other = read.resume
    addresses = {each.email.casefold() for each in theirs if each.email}
    is_namesake = bool(addresses and other.email and other.email.casefold() not in addresses)
    agrees = any(each.id == other.sha256 or (same_name(other.name, each.name) and not is_namesake) for each in theirs)
    return other.kind == "resume" and not agrees and bool(other.name or other.email or other.positions)


def _named_after(listed: Mapping[str, ListedFile], own: Collection[str], names: KnownNames) -> set[str]:
    """The files with the person's name in their path, or from which one of their files was typed in or edited."""
    stems = {_LABEL.sub("", place) for place in own if place.endswith((" (text).txt", " (edited).txt"))}
    return {
        place
        for place, each in listed.items()
        if posixpath.splitext(place)[0] in stems or names.in_full(re.sub("[_-]", " ", each.path))
    }


async def _hash(files: FileAccess, path: str) -> str | None:
    with contextlib.suppress(MCPToolError):  # it has gone, or is of a type that is not served
        return (await files.info(path)).sha256
    return None
