"""What follows when a document has been saved."""

import posixpath

import streamlit as st

from rolefit.agent.pool import Problem
from rolefit.service.documents import Saved
from rolefit.ui.page import Page, Tone, announce


def note_saved(page: Page, saved: Saved, *, is_job: bool = False) -> tuple[Tone, str]:
    """Make it the document that is shown, and the chosen job if it is one. Gives what to say."""
    st.session_state.update(document=saved.path, added_job=saved.path if is_job else None)
    name = posixpath.basename(saved.path)
    if page.mask.on and not is_job:
        return ("success", "Saved.") if saved.new else ("info", "It is already there, just as it is.")
    if not saved.new:
        return "info", f"{name} is already there, just as it is."
    return "success", f"Saved as {name}" + (", since another file has its name." if saved.renamed else ".")


def follow_changes(page: Page, messages: list[tuple[Tone, str]], *, rank: bool = True) -> None:
    """Read the folder, say which new files cannot be used, and bring the job's ranking up to date if it has one."""
    desk, known = page.desk, {(file.source, file.version) for file in page.files}
    page.wait(desk.folder.refresh)
    desk.library.outdate()
    for file in desk.folder.files():
        if isinstance(file.content, Problem) and (file.source, file.version) not in known:
            messages.append(("warning", f"{page.mask.file(file)} is set aside. {page.mask.text(file.content.detail)}"))
    if rank and page.job and page.standing:
        desk.start_ranking(page.job.path, page.standing.report.settings.top)
    announce(*messages)
