"""Adding documents, and fetching an original. No file is ever replaced by another."""

import contextlib
import hashlib
import itertools
import posixpath
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from rolefit.agent.files import ALREADY_EXISTS
from rolefit.agent.observer import Observer
from rolefit.agent.pool import is_report
from rolefit.agent.workspace import Workspace
from rolefit.documents.parts import shared_file
from rolefit.errors import RolefitError
from rolefit.files.names import extension, is_container
from rolefit.hashing import text_hash
from rolefit.mcp.errors import MCPToolError
from rolefit.resume.model import Resume, Span
from rolefit.retrieval.chunking import Chunk, statements
from rolefit.text import line

_STEM_BYTES = 150  # file systems stop at 255
_NOT_IN_A_NAME = re.compile(r'[<>:"|?*]')


class Saved(NamedTuple):
    path: str
    new: bool = True
    """False where this very file was there already."""
    renamed: bool = False
    """Another file had the name."""


class SectionStatements(NamedTuple):
    span: Span
    statements: list[Chunk]


def sections(resume: Resume) -> list[SectionStatements]:
    """Return each section with its statements, which the judge reads and search joins into passages."""
    found = statements(resume, resume.blind)
    return [
        SectionStatements(span, [each for each in found if span.start <= each.start < span.end])
        for span in resume.section_spans
    ]


async def add_file(workspace: Workspace, folder: str, name: str, content: bytes, *, is_job: bool = False) -> Saved:
    """Save a file under its name, or under "name (2)" if another has that."""
    files, sha256 = workspace.files, hashlib.sha256(content).hexdigest()
    if not content:
        raise RolefitError("The file is empty. Ask for another copy.")
    if not is_job and sha256 in workspace.store.documents.erased(on_request=True):
        raise RolefitError("This file belongs to a person who was erased on request, so it was not saved.")
    await _require_folder(workspace, folder)
    stem, suffix = _file_name(name)
    for number in itertools.count(1):
        path = posixpath.join(folder, stem + (f" ({number})" if number > 1 else "") + suffix)
        try:
            if (there := await files.find(path)) is None:
                return Saved(await files.write(path, content), renamed=number > 1)
            if there.sha256 == sha256:
                return Saved(there.path, new=False)
        except MCPToolError as error:
            if error.code != ALREADY_EXISTS or await files.find(path) is None:
                raise RolefitError(error.message.replace(path, files.for_user(path))) from error
    raise AssertionError("unreachable")


async def add_files(
    workspace: Workspace, folder: str, files: Sequence[tuple[str, bytes]], observer: Observer, *, are_jobs: bool = False
) -> list[Saved | RolefitError]:
    """For each name and content, where it was saved or why it was not. One refusal stops no other."""
    results: list[Saved | RolefitError] = []
    for name, content in files:
        try:
            results.append(await add_file(workspace, folder, name, content, is_job=are_jobs))
        except RolefitError as error:
            results.append(error)
        observer.progress("Saving", len(results), len(files))
    return results


async def add_text(workspace: Workspace, folder: str, name: str, text: str, *, is_job: bool = False) -> Saved:
    """Save pasted text. Without a name, its first line names the file."""
    check_text(workspace, text, is_job=is_job)
    name = re.sub(r"[/\\]", " ", name.strip() or text.strip().partition("\n")[0][:60])
    return await add_file(
        workspace,
        folder,
        name if extension(name) in (".txt", ".md") else f"{name}.txt",
        text_bytes(text),
        is_job=is_job,
    )


async def read_original(workspace: Workspace, document_id: str) -> bytes | None:
    """The bytes that were ranked, from any file that still has them."""
    unread = {each.location for each in workspace.store.edits.originals().values() if each.id == document_id}
    for location in [*workspace.store.erasure.locations([document_id]), *unread]:
        with contextlib.suppress(MCPToolError):
            if path := workspace.files.path_of(location):
                content = await workspace.files.read_bytes(path)
                if hashlib.sha256(content).hexdigest() == document_id:
                    return content
    return None


async def _require_folder(workspace: Workspace, folder: str) -> None:
    info = await workspace.files.find(folder)
    if info and info.type != "directory":
        raise RolefitError(
            f"{workspace.files.for_user(folder)} is one file, so nothing can be saved in it. "
            "Start `rolefit review` with a folder in its place."
        )


def check_text(workspace: Workspace, text: str, *, is_job: bool = False) -> None:
    """Refuse an empty text, or an erased person's. A job passes, since it may have been erased as a misfiled resume."""
    if not text.strip():
        raise RolefitError("There is no text to save. Type or paste some.")
    if not is_job and text_hash(text) in workspace.store.documents.erased(on_request=True):
        raise RolefitError("This text belongs to a person who was erased on request, so it was not saved.")


def text_bytes(text: str) -> bytes:
    return text.rstrip().encode(errors="replace") + b"\n"


def is_packed(path: str) -> bool:
    return bool(shared_file(path)) or any(map(is_container, path.split("/")[:-1]))


def _file_name(given: str) -> tuple[str, str]:
    """A stem and a suffix that any system takes, and that no listing skips as hidden, as litter or as a report."""
    name = _NOT_IN_A_NAME.sub("_", unicodedata.normalize("NFC", line(re.split(r"[/\\]", given)[-1])))
    stem, dot, suffix = name.rpartition(".") if "." in name else (name, "", "")
    stem = stem.lstrip(".~$ ").encode()[:_STEM_BYTES].decode(errors="ignore").rstrip(". ") or "document"
    return f"_{stem}" if is_report(stem + dot + suffix) else stem, dot + suffix
