"""The files of a resume folder, each with its document or with the reason why it has none.

A file that holds several people is replaced in the pool by their parts. Each part's version is the file's and the
number of its people, by which a later run knows from the store alone that it has them all.
"""

import contextlib
import os
import posixpath
import re
from collections.abc import Callable, Sequence

from rolefit.agent.edits import apply_edits
from rolefit.agent.files import FileFailure, FolderListing, ListedFile, Parsed, SharedFile
from rolefit.agent.observer import Observer
from rolefit.agent.workspace import Workspace
from rolefit.documents.model import is_partly_read
from rolefit.documents.parts import RESUME_EXTENSIONS, shared_file
from rolefit.environment import setting
from rolefit.errors import RolefitError
from rolefit.files.pacing import in_order
from rolefit.mcp.errors import MCPToolError, ToolError
from rolefit.model import DocumentSummary, PoolFile, Problem
from rolefit.settings import FORMATS
from rolefit.store.documents import KnownFile, ReadFile

_LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "icon\r"}
_REPORT = re.compile(rf"match_report_.*_(?:\d{{8}}-\d{{4}}|latest\.(?:{'|'.join(FORMATS)})$)")
"""A name with the time of a run, whatever a browser or a person added after it, or a `latest` report's."""
_IN_A_PACK = re.compile(r"\.pack(?: ?\(\d+\))?\.zip/")
_BATCH = 100
_BATCHES_AT_ONCE = 2  # so that the server parses one while the last is stored


def is_litter(entry: ListedFile) -> bool:
    """What systems and editors leave in a folder. The server itself never lists dot files."""
    *folders, name = entry.path.split("/")
    return name.lower() in _LITTER or name.startswith("~$") or "__MACOSX" in folders


def is_report(path: str) -> bool:
    """A report, a pack, or a file inside a pack."""
    return bool(_REPORT.match(posixpath.basename(_IN_A_PACK.split(path)[0])))


def resume_extensions() -> set[str]:
    chosen = setting("RESUME_EXTENSIONS") or ""
    extensions = {"." + word.strip().lstrip("*.").lower() for word in chosen.split(",") if word.strip()}
    return extensions or set(RESUME_EXTENSIONS)


async def find_folder(workspace: Workspace, path: str) -> str:
    """The server's own path for a resume folder or an export, which search covers from now on."""
    info = await workspace.files.find(path)
    shown = workspace.files.for_user(path)
    if info is None:
        raise RolefitError(f"There is no resume folder at {shown}. Give the folder, or a ZIP, with --resumes.")
    if info.type == "file" and not workspace.store.documents.known_parts(workspace.files.locate(info.path)):
        [read] = await workspace.files.parse([info.path])
        if not isinstance(read, SharedFile):
            advice = read.message if isinstance(read, FileFailure) else "Use `rolefit explain` on one resume."
            raise RolefitError(f"{shown} is one file. Give --resumes a folder, a ZIP or an export. {advice}")
    workspace.store.passages.note_folder(workspace.files.locate(info.path))
    return info.path


async def survey(
    workspace: Workspace,
    folder: str,
    excluded: Callable[[str], bool],
    extensions: set[str],
    before: Sequence[PoolFile] = (),
) -> list[PoolFile]:
    """List a folder without reading it. A file whose version is known gets its document from the store."""
    listing = await workspace.files.list(folder)
    prefix = "" if folder == "." else folder.rstrip("/") + "/"
    if [(entry.path, entry.type) for entry in listing.entries] == [(folder, "file")]:  # a resume book or an export
        prefix = folder.removesuffix(posixpath.basename(folder))
    pool = [
        PoolFile(entry.path, entry.path.removeprefix(prefix), entry.version, entry.message, _problem(entry, extensions))
        for entry in listing.entries
        if (entry.error or entry.type not in ("directory", "container"))
        and not is_litter(entry)
        and not excluded(entry.path)
    ]
    _recall(workspace, [file for file in pool if file.content is None], listing, before)
    pool = [each for file in pool for each in _recalled_parts(workspace, file, listing) or [file]]
    apply_edits(workspace, pool)
    return pool


def _failed(failure: FileFailure) -> Problem:
    return Problem("unsupported" if failure.kind == "unsupported" else "unreadable", failure.message)


def _problem(entry: ListedFile, extensions: set[str]) -> Problem | None:
    if entry.error:
        return _failed(entry.error)
    extension = posixpath.splitext(entry.path)[1].lower()
    if extension in extensions:
        return None
    if extension in RESUME_EXTENSIONS:
        return Problem("unsupported", f"RESUME_EXTENSIONS leaves out {extension} files. Add it there to rank them.")
    kind = f"{extension} files" if extension else "files with no extension"
    return Problem("unsupported", f"rolefit does not read {kind}. If it is a resume, save it as PDF, DOCX or TXT.")


def _recall(workspace: Workspace, pool: list[PoolFile], listing: FolderListing, before: Sequence[PoolFile]) -> None:
    # What was not read whole is remembered only in `before`. A later run tries again: the user may have installed OCR.
    tried = {(file.source, file.version): file.as_read for file in before}
    locations = [workspace.files.locate(file.source) for file in pool]
    known = workspace.store.documents.known(locations)
    for file, location in zip(pool, locations, strict=True):
        version, document = known.get(location, (None, None))
        earlier = tried.get((file.source, file.version))
        if document and version == file.version and document.parser_version == listing.parser_version:
            file.content = document if earlier or not is_partly_read(document.warnings) else None
        elif isinstance(earlier, Problem):
            file.content = earlier


def _recalled_parts(workspace: Workspace, file: PoolFile, listing: FolderListing) -> list[PoolFile]:
    """The people of a shared file, if the store has them all as the file is now."""
    if file.content is not None:
        return []
    known = workspace.store.documents.known_parts(workspace.files.locate(file.source))
    names = [name for name, (version, _) in known.items() if version.rpartition("/")[0] == file.version]
    parts = _parts(file, names, file.version, known, listing.parser_version)
    return parts if all(part.content for part in parts) else []


def _parts(
    file: PoolFile, names: list[str], version: str | None, known: dict[str, KnownFile], parser_version: int
) -> list[PoolFile]:
    """These parts of a shared file in order, each with its document if the store has that as the file is now."""
    parts = []
    for name in sorted(names, key=lambda name: [int(number) for number in re.findall(r"\d+", name)]):
        part = PoolFile(f"{file.source}/{name}", f"{file.path}/{name}", f"{version}/{len(names)}", file.message)
        stored, document = known.get(name, (None, None))
        if document and (stored, document.parser_version) == (part.version, parser_version):
            part.content = None if is_partly_read(document.warnings) else document
        parts.append(part)
    return parts


async def read_new(workspace: Workspace, pool: list[PoolFile], observer: Observer) -> None:
    """Read and store every file that has no content yet. A shared file is replaced in `pool` by its people."""
    if shared := await _read(workspace, [file for file in pool if file.content is None], observer):
        await _read_people(workspace, pool, shared, observer)
    apply_edits(workspace, pool)


async def _read_people(
    workspace: Workspace, pool: list[PoolFile], shared: list[tuple[PoolFile, SharedFile]], observer: Observer
) -> None:
    erased, people = workspace.store.documents.erased(), dict[str, list[PoolFile]]()
    for file, found in shared:
        if found.sha256 in erased:  # as one resume, by an earlier release: which of its people asked is not known
            file.content = Problem("erased")
            continue
        known = workspace.store.documents.known_parts(workspace.files.locate(file.source))
        if not known and workspace.store.documents.has_decisions(found.sha256):
            observer.notice(
                f"{file.path} holds {len(found.people)} people, who are now ranked apart. "
                "What was decided on it as one resume applies to none of them, so decide on each."
            )
        names = [posixpath.basename(path) for path in found.people]
        people[file.source] = _parts(file, names, found.version, known, found.parser_version)
    pool[:] = [each for file in pool for each in people.get(file.source, [file])]
    await _read(workspace, [part for parts in people.values() for part in parts if part.content is None], observer)


async def _read(workspace: Workspace, new: list[PoolFile], observer: Observer) -> list[tuple[PoolFile, SharedFile]]:
    """Read and store these files. Gives those that turn out to be shared."""
    shared: list[tuple[PoolFile, SharedFile]] = []

    async def read(first: int) -> int:
        batch = new[first : first + _BATCH]
        results = await workspace.files.parse([file.source for file in batch])
        store_results(workspace, batch, results)
        shared.extend((file, each) for file, each in zip(batch, results, strict=True) if isinstance(each, SharedFile))
        return first + len(batch)

    if new:
        observer.progress("Reading files", 0, len(new))
    async with in_order(read, range(0, len(new), _BATCH), _BATCHES_AT_ONCE) as finished:
        async for done in finished:
            observer.progress("Reading files", done, len(new))
    await _hide_erased(workspace, [file for file in new if isinstance(file.content, Problem)])
    return shared


async def _hide_erased(workspace: Workspace, unread: Sequence[PoolFile]) -> None:
    """A file that cannot be read may still be an erased one, and its name the person's."""
    if unread and (erased := workspace.store.documents.erased()):
        for file in unread:
            with contextlib.suppress(MCPToolError):
                if (await workspace.files.info(file.source)).sha256 in erased:
                    file.content = Problem("erased")


def store_results(workspace: Workspace, batch: Sequence[PoolFile], results: Sequence[Parsed | FileFailure]) -> None:
    read, read_files = [], []
    for file, result in zip(batch, results, strict=True):
        if isinstance(result, FileFailure):
            file.content = _failed(result)
        else:
            read.append(file)
            version = (file.version or "") if shared_file(file.source) else result.version
            read_files.append(ReadFile(workspace.files.locate(file.source), version, result.resume))
    for file, document in zip(read, workspace.store.documents.add(read_files), strict=True):
        file.content = document or Problem("erased")


async def read_resume(workspace: Workspace, path: str) -> tuple[PoolFile, DocumentSummary]:
    """One resume as it is now. Raises the server's own error if there is no such file."""
    source = (await workspace.files.info(path)).path
    file = PoolFile(source, posixpath.basename(source))
    for _, found in await _read(workspace, [file], Observer()):
        if len(found.people) == 1:  # an export of one row
            return await read_resume(workspace, found.people[0])
    apply_edits(workspace, [file])
    if isinstance(file.content, DocumentSummary):
        workspace.store.documents.note_seen([file.content.id])
        return file, file.content
    detail = (file.content and file.content.detail) or "this person has been erased."
    raise ToolError("unreadable", f"Cannot use {path if os.path.isabs(source) else source}: {detail}")
