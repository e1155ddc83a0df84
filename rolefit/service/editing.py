"""Editing a resume or a job. The original file is never changed."""

import hashlib
import posixpath
from typing import NamedTuple

from rolefit.agent.jobs import read_job
from rolefit.agent.workspace import Workspace
from rolefit.decoding import decode
from rolefit.documents.extract import extract
from rolefit.errors import RolefitError
from rolefit.files.names import SERVED_EXTENSIONS, TEXT_EXTENSIONS, extension
from rolefit.hashing import digest, text_hash
from rolefit.model import DocumentSummary, PoolFile
from rolefit.parsing import parse_resume
from rolefit.resume.model import Resume
from rolefit.service.documents import Saved, add_file, check_text, is_packed, text_bytes
from rolefit.store.documents import ReadFile
from rolefit.store.edits import JobEdit, Original


class ResumeDraft(NamedTuple):
    """A resume's text when editing began, with the file that it came from."""

    path: str
    source: Original
    text: str


class JobDraft(NamedTuple):
    path: str
    file_text: str
    edit: JobEdit | None

    @property
    def is_edited(self) -> bool:
        """False too where the file has changed since the edit, and so counts again."""
        return self.edit is not None and self.edit.file_text_hash == text_hash(self.file_text)

    @property
    def text(self) -> str:
        return self.edit.text if self.edit and self.is_edited else self.file_text

    def parsed(self) -> Resume:
        return _parsed(self.text)


async def open_draft(workspace: Workspace, file: PoolFile) -> ResumeDraft:
    """A file that cannot be read gives an empty draft, for a person to fill."""
    files, location = workspace.files, workspace.files.locate(file.source)
    if not isinstance(file.as_read, DocumentSummary):
        sha256 = (await files.info(file.source)).sha256 if extension(file.source) in SERVED_EXTENSIONS else None
        return ResumeDraft(
            file.source, Original(sha256 or text_hash(f"{location} {file.version}"), location, file.version or ""), ""
        )
    content, read = await files.read_bytes(file.source), await files.read(file.source)
    # Plain text is shown as it was typed, with its Markdown.
    plain = (
        read["format"] in ("text", "markdown") and extension(file.source) in TEXT_EXTENSIONS and not read["hidden_text"]
    )
    text = decode(content).replace("\r\n", "\n") if plain else read["content"]
    return ResumeDraft(file.source, Original(hashlib.sha256(content).hexdigest(), location, file.version or ""), text)


async def save_draft(workspace: Workspace, folder: str, draft: ResumeDraft, text: str) -> Saved:
    """Save the text beside the original, whose place it takes. An archive takes no new member, so then in `folder`.

    An earlier edit is written over, unless somebody else has changed it meanwhile.
    """
    store, files, content = workspace.store, workspace.files, text_bytes(text)
    check_text(workspace, text)
    if text.strip() == draft.text.strip():
        return Saved(draft.path, new=False)
    if draft.source.id in store.documents.erased():
        raise RolefitError("This person has been erased on request, so the text was not saved.")
    parent, name = posixpath.split(draft.path)
    stem, suffix = posixpath.splitext(name)
    is_edit = draft.source.id in store.edits.originals()
    # Recorded first, so that no watcher of the folder ever sees two candidates.
    store.edits.record(hashlib.sha256(content).hexdigest(), draft.source)
    if (
        is_edit
        and not is_packed(draft.path)
        and (now := await files.find(draft.path))
        and now.sha256 == draft.source.id
    ):
        return Saved(await files.write(draft.path, content, overwrite=True))
    name = name if is_edit else f"{stem} ({'edited' if draft.text else 'text'}){'.md' if suffix == '.md' else '.txt'}"
    saved = await add_file(workspace, folder if is_packed(draft.path) else parent or ".", name, content)
    return saved._replace(new=True)  # the file may hold an earlier edit, which has just become the latest


async def open_job_draft(workspace: Workspace, path: str) -> JobDraft:
    read = await workspace.files.read(path)
    return JobDraft(read["path"], read["content"], workspace.store.edits.job_edit(workspace.files.locate(read["path"])))


async def save_job_draft(workspace: Workspace, draft: JobDraft, text: str) -> None:
    """The text is kept in the data folder and read in place of the file's, so the job stays the same job."""
    check_text(workspace, text, is_job=True)
    now = await open_job_draft(workspace, draft.path)
    if now.text not in (draft.text, text):
        raise RolefitError(
            "The job has been changed since you began, so your text was not saved. "
            "Copy what you need from it, press Discard, and edit the job as it is now."
        )
    edit = None if text.strip() == now.file_text.strip() else JobEdit(text_hash(now.file_text), text)
    workspace.store.edits.save_job_edit(workspace.files.locate(draft.path), edit)
    await read_job(workspace, draft.path)  # so that the store knows the job by its new text, should the file be renamed


def edit_location(job_location: str) -> str:
    """Where the store says that a job's edit is, since it has no file."""
    return f"edit:{job_location}"


def job_as_edited(workspace: Workspace, job: DocumentSummary, location: str) -> DocumentSummary | None:
    """The document that search reads for a job's file. An edit that stands is stored as a document of its own."""
    documents, edit = workspace.store.documents, workspace.store.edits.job_edit(location)
    if edit is None or edit.file_text_hash != job.text_hash:
        return job
    place, version = edit_location(location), digest(edit.text)
    stored_version, stored = documents.known([place]).get(place, (None, None))
    return stored if stored_version == version else documents.add([ReadFile(place, version, _parsed(edit.text))])[0]


def _parsed(job_text: str) -> Resume:
    return parse_resume(extract(text_bytes(job_text), "job.txt"), text_hash(job_text))
