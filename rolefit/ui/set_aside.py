"""The files that a ranking set aside, and what a reviewer can do with each."""

import streamlit as st

from rolefit.hashing import digest
from rolefit.model import PoolFile, SetAside
from rolefit.reports import wording
from rolefit.service.removal import mark_files, marked_files, settled_files
from rolefit.service.standings import Standing
from rolefit.ui import editing
from rolefit.ui.candidate import original_button
from rolefit.ui.page import AppPage, announce, choose_row, html
from rolefit.ui.removal import remove_button
from rolefit.ui.saving import follow_changes


def waiting(page: AppPage, standing: Standing) -> list[SetAside]:
    """Those that are still in the folder, and that no reviewer has dealt with."""
    files = [file for each in standing.report.set_aside if (file := page.files_by_source.get(each.source or ""))]
    open_sources = {file.source for file in files} - settled_files(page.backend.workspace, files)
    return [each for each in standing.report.set_aside if each.source in open_sources]


def show(page: AppPage, standing: Standing) -> None:
    everything, left = standing.report.set_aside, waiting(page, standing)
    if not everything:
        html("empty", "No file was set aside", "Every file in the folder is a candidate.")
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        handled = len(everything) - len(left)
        listed = everything if handled and st.toggle("Show handled files too", key="aside_all") else left
        if left[1:] and st.button(f"Mark all {len(left):,} as handled"):
            _mark_handled(page, [page.files_by_source[each.source or ""] for each in left])
    if not listed:
        html("empty", "No file is waiting", "Each has been handled. The reports still list them.")
        return
    reasons, owners = list(wording.SET_ASIDE), {each.path: each.document_id for each in standing.report.candidates}
    listed = sorted(listed, key=lambda each: reasons.index(each.reason))
    shown = [page.mask.set_aside(each, owners.get(each.belongs_to or "")) for each in listed]
    rows = [dict(zip(("File", "Reason", "Why"), wording.set_aside(each), strict=True)) for each in shown]
    at = min(choose_row(rows, f"aside-{digest([each.source for each in listed])}"), len(listed) - 1)
    if file := page.files_by_source.get(listed[at].source or ""):
        html("heading", rows[at]["File"], rows[at]["Why"])
        _actions(page, file, listed[at], is_waiting=listed[at] in left)


def _actions(page: AppPage, file: PoolFile, aside: SetAside, *, is_waiting: bool) -> None:
    """The keys name the file, so a late click can never land on the next one."""
    workspace, key = page.backend.workspace, f"{file.source}-{file.version}"
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_waiting and st.button("Mark as handled", key=f"handled-{key}", type="primary"):
            _mark_handled(page, [file])
        if marked_files(workspace, "handled", [file]) and st.button("Put back in the queue", key=f"reopen-{key}"):
            mark_files(workspace, "handled", [file], on=False)
            announce()
        if aside.reason == "attachment" and st.button("Rank it as a resume", key=f"resume-{key}"):
            mark_files(workspace, "resume", [file])
            follow_changes(page, [("success", f"{page.mask.file(file)} is now a candidate. Documents can undo that.")])
        if aside.reason != "unsupported":
            original_button(page, file.path, aside.document_id, None if aside.document_id else file.source)
        if aside.reason != "removed":
            remove_button(page, file)
    if aside.reason in ("unreadable", "unsupported"):
        _type_in(page, file)


def _mark_handled(page: AppPage, files: list[PoolFile]) -> None:
    mark_files(page.backend.workspace, "handled", files)
    announce(("success", f"Marked {wording.count(len(files), 'file')} as handled."))


def _type_in(page: AppPage, file: PoolFile) -> None:
    if page.mask.on:
        html("caption", "Show names to paste its text.")
        return
    if file.source not in editing.drafts():
        editing.begin_resume(page, file)
    label = "If you can open it yourself, paste its text, and it is ranked like any other"
    editing.edit_resume(page, file, label, "Save as a resume")
