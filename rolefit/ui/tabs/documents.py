"""The Documents tab: each file with its sections and statements, and adding or editing one."""

import posixpath

import streamlit as st

from rolefit.hashing import digest
from rolefit.model import DocumentSummary, PoolFile, Problem
from rolefit.reports import wording
from rolefit.resume.lexicon import fold
from rolefit.service.documents import add_text, open_draft, save_draft, sections
from rolefit.ui.candidate import original_button
from rolefit.ui.markup import local_time
from rolefit.ui.page import AppPage, choose_one, choose_row, html, note
from rolefit.ui.saving import follow_changes, note_saved, start_upload

_USE_OF_A_RESUME = "The judge reads these, with no name or contact details. Search joins them into passages."
_USE_OF_A_JOB = "Search joins these into passages. The job's criteria are in Shortlist."


def show(page: AppPage) -> None:
    left, right = st.columns([2, 3], gap="large")
    with left:
        jobs = choose_one("Kind", ["Resumes", "Jobs"], "kind") == "Jobs"
        folder = page.backend.request.jd if jobs else page.backend.request.resumes
        with st.container(), page.explained():
            _add(page, folder, jobs)
        file = _choose(
            page, [PoolFile(path, posixpath.basename(path)) for path in page.job_paths] if jobs else page.files, jobs
        )
    with right:
        if file:
            _document(page, folder, file, jobs)
        elif jobs and not page.job_paths:
            html("empty", "No jobs yet", "Upload a job description, or paste one from its web page.")
        elif not jobs and not page.files and page.backend.folder.revision:
            advice = "Upload PDF, Word or text files, a ZIP of them, or saved e-mails. They go into"
            html("empty", "No resumes yet", f"{advice} {page.resume_folder}, on this machine.")


def _add(page: AppPage, folder: str, jobs: bool) -> None:
    """A new key after each saving empties the widgets, and lets go of what was uploaded."""
    turn = st.session_state.setdefault("saves", 0)
    key = f"{jobs}-{turn}"
    uploads = st.file_uploader("Upload", accept_multiple_files=True, key=f"upload-{key}", label_visibility="collapsed")
    with st.expander("Paste text"), st.form(f"paste-{key}", border=False, enter_to_submit=False):
        text = st.text_area("Text", height=200, key=f"text-{key}")
        name = st.text_input("File name", placeholder="Optional: the first line will do", key=f"name-{key}")
        pasted = st.form_submit_button("Save the text", type="primary")
    if uploads:
        start_upload(page, folder, [(each.name, each.getvalue()) for each in uploads], are_jobs=jobs)
    if pasted:
        saved = page.backend.call(add_text(page.backend.workspace, folder, name, text))
        st.session_state["saves"] = turn + 1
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
    elif isinstance(content, Problem):
        kind = wording.SET_ASIDE[content.reason]
    named = {} if page.mask.on else {"Name": name}
    return {"File": page.mask.file(file), **named, "Kind": wording.label(kind), "First seen": seen}


def _document(page: AppPage, folder: str, file: PoolFile, is_job: bool) -> None:
    title, resume = file.path if is_job else page.mask.file(file), page.backend.read(file)
    if isinstance(resume, str):
        html("heading", title)
        note("warning", page.mask.text(resume))
        return
    found, masked = sections(resume), page.mask.on and not is_job
    total = sum(len(each.statements) for each in found)
    counts = f"{wording.count(len(found), 'section')}, {wording.count(total, 'statement')}."
    with st.container(horizontal=True, vertical_alignment="center"):
        html("heading", title, f"{counts} {_USE_OF_A_JOB if is_job else _USE_OF_A_RESUME}")
        hint = "Show names to edit a resume." if masked else None
        key = f"edit-{file.source}-{st.session_state.get('saves', 0)}"
        editing = st.toggle("Edit", key=key, disabled=masked, help=hint, on_change=_drop_draft)
        if not is_job:
            original_button(page, file.path, resume.sha256)
    for warning in resume.warnings:
        note("warning", page.mask.text(warning))
    if editing and not masked:
        _edit(page, folder, file, is_job)
        return
    ranges = [(each.span.start, each.span.end) for each in found]
    texts = page.mask.excerpts(resume, file.path, ranges, None) if masked else [resume.text[a:b] for a, b in ranges]
    statements = [[page.mask.text(text) if masked else text for text in each.statements] for each in found]
    parts = list(zip([each.span.kind for each in found], texts, statements, strict=True))
    html("sections", parts, page.mask.hidden_text(resume, file.path))


def _drop_draft() -> None:
    st.session_state.pop("draft", None)


def _edit(page: AppPage, folder: str, file: PoolFile, is_job: bool) -> None:
    """The draft is kept from when editing began, so that a change on disk meanwhile loses neither text."""
    state = st.session_state
    if "draft" not in state:
        state["draft"] = page.backend.call(open_draft(page.backend.workspace, file.source))
    draft = state["draft"]
    if not draft.in_place:
        note("info", "The original stays as it is. Your text is saved beside it, as a file of its own.")
    elif not is_job:
        note(
            "info", "This replaces the file's text. A decision belongs to the text that it was made on, so decide anew."
        )
    with st.form(f"draft-{file.source}-{draft.sha256}", border=False):
        text = st.text_area("The document's text", draft.text, height=480, label_visibility="collapsed")
        if st.form_submit_button("Save", type="primary"):
            saved = page.backend.call(save_draft(page.backend.workspace, folder, draft, text))
            state["saves"] += 1
            affects_ranking = not is_job or (page.job is not None and page.job.path == saved.path)
            follow_changes(page, [note_saved(page, saved, is_job=is_job)], rank=saved.new and affects_ranking)
