"""The Documents tab: each file with its sections and statements, and adding, editing or removing one."""

import posixpath

import streamlit as st

from rolefit.hashing import digest
from rolefit.model import DocumentSummary, PoolFile, Problem
from rolefit.reports import wording
from rolefit.resume.lexicon import fold
from rolefit.resume.model import Resume
from rolefit.service.documents import add_text, sections
from rolefit.service.editing import open_job_draft
from rolefit.service.removal import mark_files, marked_files
from rolefit.ui import editing
from rolefit.ui.candidate import original_button
from rolefit.ui.markup import local_time
from rolefit.ui.page import AppPage, choose_row, html, note
from rolefit.ui.removal import erase_button, remove_button
from rolefit.ui.saving import follow_changes, note_saved, start_upload

_USE_OF_A_RESUME = "The judge reads these, with no name or contact details. Search joins them into passages."
_USE_OF_A_JOB = "The job's criteria are in Shortlist."


def show(page: AppPage) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        jobs = _kind(page) == "Jobs"
        folder = page.backend.request.jd if jobs else page.backend.request.resumes
        with st.container(), page.explained():
            _add(page, folder, jobs)
        file = _choose(
            page, [PoolFile(path, posixpath.basename(path)) for path in page.job_paths] if jobs else page.files, jobs
        )
    with right:
        if file:
            (_job if jobs else _resume)(page, file)
        elif jobs and not page.job_paths:
            html("empty", "No jobs yet", "Upload a job description, or paste one from its web page.")
        elif not jobs and not page.files and page.backend.folder.revision:
            advice = "Upload PDF, Word or text files, a ZIP of them, or saved e-mails. They go into"
            html("empty", "No resumes yet", f"{advice} {page.resume_folder}, on this machine.")


def _kind(page: AppPage) -> str | None:
    """Choose between resumes and jobs. With no job yet it opens on Jobs, since that is what the user came to add."""
    st.session_state.setdefault("kind", "Resumes" if page.job_paths else "Jobs")
    return st.segmented_control(
        "Kind", ["Resumes", "Jobs"], required=True, key="kind", label_visibility="collapsed", persist_state="session"
    )


def _add(page: AppPage, folder: str, jobs: bool) -> None:
    """A new key after each saving empties the widgets, and lets go of what was uploaded."""
    state = st.session_state
    label = "Add job descriptions" if jobs else "Add resumes, or a ZIP or e-mails of them"
    uploads = st.file_uploader(label, accept_multiple_files=True, key=f"upload-{jobs}-{state.setdefault('saves', 0)}")
    key = page.key(f"{jobs}-{state.get(f'pasted-{jobs}', 0)}")
    with st.expander("Paste text", expanded=bool(state.get(f"text-{key}"))):
        text = st.text_area("Text", height=200, key=f"text-{key}", persist_state="session")
        hint = "Optional: the first line will do"
        name = st.text_input("File name", placeholder=hint, key=f"name-{key}", persist_state="session")
        pasted = st.button("Save the text", type="primary")
    if uploads:
        start_upload(page, folder, [(each.name, each.getvalue()) for each in uploads], are_jobs=jobs)
    if pasted:
        saved = page.backend.call(add_text(page.backend.workspace, folder, name, text, is_job=jobs))
        state[f"pasted-{jobs}"] = state.get(f"pasted-{jobs}", 0) + 1
        follow_changes(page, [note_saved(page, saved, is_job=jobs)], rank=saved.new and not jobs)


def _choose(page: AppPage, files: list[PoolFile], jobs: bool) -> PoolFile | None:
    if not files:
        return None
    wanted = page.find_box("Find a file", "find_file", f"Find among {wording.count(len(files), 'file')}")
    listed = [({"File": file.path} if jobs else _row(page, file), file) for file in files]
    listed = [(row, file) for row, file in listed if wanted in fold(" ".join(row.values()))]
    if not listed:
        html("caption", "No file fits.")
        return None
    listed.sort(key=lambda each: each[0]["File"].casefold())
    sources = [file.source for _, file in listed]
    last = st.session_state.get("document")
    default = {"selection": {"rows": [sources.index(last) if last in sources else 0]}}
    _, file = listed[choose_row([row for row, _ in listed], f"documents-{digest(sources)}", selection_default=default)]
    st.session_state["document"] = file.source
    return file


def _row(page: AppPage, file: PoolFile) -> dict[str, str]:
    content, name, kind, seen = file.content, "", "", ""
    if isinstance(content, DocumentSummary):
        name, kind, seen = page.mask.person(content.id, content.name), content.kind, local_time(content.first_seen)
        kind += ", edited" * file.edited
    elif isinstance(content, Problem):
        kind = wording.SET_ASIDE[content.reason]
    named = {} if page.mask.on else {"Name": name}
    return {"File": page.mask.file(file), **named, "Kind": wording.label(kind), "First seen": seen}


def _resume(page: AppPage, file: PoolFile) -> None:
    read, mask = file.as_read, page.mask
    resume = page.backend.resume(read.id) if isinstance(read, DocumentSummary) else None
    html("heading", mask.file(file), f"{_counts(resume)} {_USE_OF_A_RESUME}" if resume else "")
    with st.container(horizontal=True, vertical_alignment="center"):
        can_edit = resume is not None and file.content is read and file.source not in editing.drafts()
        hint = "Show names to edit a resume." if mask.on else None
        if can_edit and st.button("Edit", key=f"edit-{file.source}", disabled=mask.on, help=hint):
            editing.begin_resume(page, file)
            st.rerun()
        if resume:
            original_button(page, file.path, resume.sha256, label="This edit" if file.edited else "Original")
        _undo_buttons(page, file)
        erase_button(page, resume.sha256 if resume else page.backend.shown(file.source))
    if isinstance(file.content, Problem):
        note("warning", mask.text(f"{file.content.detail} {file.content.belongs_to or ''}".strip()))
    if resume is None:
        return
    for warning in filter(None, [mask.caveat(resume), *resume.warnings]):
        note("warning", mask.text(warning))
    if file.source in editing.drafts() and not mask.on:
        editing.edit_resume(page, file)
    else:
        _sections(page, resume, file.path, masked=mask.on)


def _undo_buttons(page: AppPage, file: PoolFile) -> None:
    """Remove, and the way back from what a reviewer has done with the file."""
    workspace, name = page.backend.workspace, page.mask.file(file)
    if not marked_files(workspace, "removed", [file]):
        remove_button(page, file)
    elif st.button("Put it back", key=f"restore-{file.source}"):
        mark_files(workspace, "removed", [file], on=False)
        follow_changes(page, [("success", f"{name} is back.")])
    if marked_files(workspace, "resume", [file]) and st.button("It is no resume", key=f"attach-{file.source}"):
        mark_files(workspace, "resume", [file], on=False)
        follow_changes(page, [("success", f"{name} is an attachment again.")])


def _job(page: AppPage, file: PoolFile) -> None:
    head, buttons = st.container(), st.container(horizontal=True, vertical_alignment="center")
    job = None
    with page.explained():  # a job that cannot be read can still be removed
        job = page.backend.call(open_job_draft(page.backend.workspace, file.source))
    parsed = job and job.parsed()
    with head:
        html("heading", file.path, f"{_counts(parsed)} {_USE_OF_A_JOB}" if parsed else "")
    with buttons:
        if job and job.path not in editing.drafts():
            starts = {"Edit": job.text}
            if job.edit:
                starts |= (
                    {"Start from the file": job.file_text} if job.is_edited else {"Start from your edit": job.edit.text}
                )
            for label, text in starts.items():
                st.button(label, key=f"{label}-{job.path}", on_click=editing.begin, args=(job.path, job, text))
        remove_button(page, file, is_job=True)
    if job is None or parsed is None:
        return
    if job.edit:
        changed = "The file has changed since it was edited here, so its own text counts again."
        note("info", "Edited here. The file still has its own text." if job.is_edited else changed)
    if job.path in editing.drafts():
        editing.edit_job(page, job)
    else:
        _sections(page, parsed, file.path, masked=False)


def _counts(resume: Resume) -> str:
    found = sections(resume)
    total = sum(len(each.statements) for each in found)
    return f"{wording.count(len(found), 'section')}, {wording.count(total, 'statement')}."


def _sections(page: AppPage, resume: Resume, path: str, *, masked: bool) -> None:
    parts = []
    for span, statements in sections(resume):
        texts = [resume.text[span.start : span.end], *(each.text for each in statements)]
        if masked:
            ranges = [(span.start, span.end), *((each.start, each.end) for each in statements)]
            texts = page.mask.excerpts(resume, path, ranges, None)
        parts.append((span.kind, texts[0], texts[1:]))
    html("sections", parts, page.mask.hidden_text(resume, path))
