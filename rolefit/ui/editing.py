"""The editors of a resume and of a job. A draft lasts until it is saved or discarded, whatever is opened meanwhile."""

import dataclasses
import uuid
from typing import Any

import streamlit as st

from rolefit.model import PoolFile
from rolefit.model.job import ADVERT_EDITED
from rolefit.service.backend import Backend
from rolefit.service.editing import JobDraft, ResumeDraft, open_draft, save_draft, save_job_draft
from rolefit.ui.page import AppPage, Tone, announce, note
from rolefit.ui.saving import follow_changes, note_saved


@dataclasses.dataclass
class _Unsaved:
    began: Any
    """The `ResumeDraft` or `JobDraft`, which is kept so that a change on disk meanwhile loses neither text."""
    text: str
    key: str = dataclasses.field(default_factory=lambda: f"draft-{uuid.uuid4().hex}")
    """Gives each draft a box of its own, since the browser keeps a box's text until its key changes."""


def drafts() -> dict[str, _Unsaved]:
    """By the file's source."""
    kept: dict[str, _Unsaved] = st.session_state.setdefault("editing-documents", {})
    return kept


def drop_erased(backend: Backend) -> None:
    erased, kept = backend.erased(), drafts()
    for source, unsaved in list(kept.items()):
        if isinstance(unsaved.began, ResumeDraft) and unsaved.began.source.id in erased:
            del kept[source]


def begin(source: str, draft: ResumeDraft | JobDraft, text: str | None = None) -> None:
    drafts()[source] = _Unsaved(draft, draft.text if text is None else text)


def begin_resume(page: AppPage, file: PoolFile) -> None:
    begin(file.source, page.backend.call(open_draft(page.backend.workspace, file)))


def edit_resume(page: AppPage, file: PoolFile, label: str = "The document's text", save: str = "Save") -> None:
    if drafts()[file.source].began.text:
        note("info", "The original is kept. Your text takes its place, with its decisions, and is marked as edited.")
    if (unsaved := _editor(file.source, label, save)) is None:
        return
    backend = page.backend
    saved = backend.call(save_draft(backend.workspace, backend.request.resumes, unsaved.began, unsaved.text))
    del drafts()[file.source]
    follow_changes(page, [note_saved(page, saved) if saved.new else ("info", "Nothing was changed.")], rank=saved.new)


def edit_job(page: AppPage, job: JobDraft) -> None:
    note("info", "The file stays as it is, and your text is read in its place. It stays the same job.")
    if (unsaved := _editor(job.path, "The document's text", "Save")) is None:
        return
    page.backend.call(save_job_draft(page.backend.workspace, unsaved.began, unsaved.text))
    del drafts()[job.path]
    messages: list[tuple[Tone, str]] = [("success", "Saved. The job keeps its ranking and its decisions.")]
    if page.backend.job(job.path).edited_since_saved:
        messages.append(("warning", f"{ADVERT_EDITED} Edit criteria, in Shortlist, takes the changes in."))
    follow_changes(page, messages, rank=page.job is not None and page.job.path == job.path)


def _editor(source: str, label: str, save: str) -> _Unsaved | None:
    """Gives the draft once Save has been pressed."""
    unsaved = drafts()[source]
    key = unsaved.key

    def keep() -> None:
        unsaved.text = st.session_state[key]

    unsaved.text = st.text_area(label, unsaved.text, 420 if unsaved.began.text else 160, key=key, on_change=keep)
    with st.container(horizontal=True):
        saving = st.button(save, key=f"save-{key}", type="primary")
        if st.button("Discard", key=f"discard-{key}", help="Drop what you have typed."):
            del drafts()[source]
            announce()
    return unsaved if saving else None
