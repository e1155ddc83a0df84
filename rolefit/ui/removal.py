"""Removing a file and erasing a person, which are two different things. Each says what it will do, and asks first."""

import os
from concurrent.futures import Future

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import PoolFile
from rolefit.service.backend import Progress
from rolefit.service.forgetting import OUT_OF_REACH, Erased, erase, plan_erasure
from rolefit.service.removal import can_delete, move_file, remove_file
from rolefit.ui.page import AppPage, announce, html, note, wait_for
from rolefit.ui.saving import follow_changes, note_saved

_ROWS_IN_VIEW = 6
_KEPT = "What was decided stays in History, and applies again if the same file is added later."


def remove_button(page: AppPage, file: PoolFile, *, is_job: bool = False) -> None:
    """The keys name the file, so a late click can never land on the next one."""
    backend, name, key = page.backend, file.path if is_job else page.mask.file(file), f"{file.source}-{file.version}"
    with st.popover("Remove", key=f"remove-{key}"):
        html("caption", _consequence(name, file, is_job))
        with st.container(horizontal=True):
            label = "Delete the file" if is_job or can_delete(file) else "Take it out"
            removed = st.button(label, key=f"delete-{key}", type="primary")
            moved = st.button("It is a resume: move it" if is_job else "It is a job: move it", key=f"move-{key}")
    if removed:
        backend.call(remove_file(backend.workspace, file, is_job=is_job))
        follow_changes(page, [("success", f"{name} was removed.")], rank=not is_job)
    if moved:
        folder = backend.request.resumes if is_job else backend.request.jd
        saved = backend.call(move_file(backend.workspace, file, folder, is_job=is_job))
        note_saved(page, saved, is_job=not is_job)
        follow_changes(
            page, [("success", f"{name} is now among the {'resumes' if is_job else 'jobs'}.")], rank=not is_job
        )


def _consequence(name: str, file: PoolFile, is_job: bool) -> str:
    if is_job:
        return f"This deletes {name} from the folder. {_KEPT}"
    if file.edited:
        return f"This deletes the edit {name}. The original is then ranked again, with the same decisions."
    if can_delete(file):
        return f"This deletes {name} from the folder. {_KEPT} To leave nothing of the person, use Erase instead."
    return f"rolefit cannot delete {name}, so this sets it aside. You can put it back in Documents."


def erase_button(page: AppPage, target: str) -> None:
    """`target` is a document's id, or the path of a file that has none."""
    backend, state, key = page.backend, st.session_state, page.key(f"erase-{target}")
    hint = "Show names first, so that you see whom you erase." if page.mask.on else None
    popover = st.popover(
        "Erase", key=key, on_change=lambda: state.pop("erasure_plan", None), disabled=page.mask.on, help=hint
    )
    if not popover.open or page.mask.on:
        return
    with popover, page.explained():
        if state.get("erasure_plan", (None,))[0] != target:  # what is erased is what was shown
            state["erasure_plan"] = target, page.wait(lambda _: plan_erasure(backend.workspace, target))
        plan = state["erasure_plan"][1]
        note("warning", "This erases the person from every job, as when they ask you to. It cannot be undone.")
        originals = st.checkbox("Delete their files too", key=f"{key}-originals")
        _lists(plan.listing(originals=originals))
        if st.button("Erase this person", key=f"{key}-confirm", type="primary"):
            state["erased"] = backend.submit(erase(backend.workspace, plan, originals=originals))
            announce()


def show_outcome(page: AppPage) -> None:
    """Wait for the erasure in hand, and say what it reached until the reviewer closes that."""
    erasure: Future[Erased] | None = st.session_state.get("erased")
    if erasure is None:
        return
    with st.container(border=True):
        was_done = erasure.done()
        try:
            done = wait_for(erasure, Progress())
        except RolefitError as error:
            note("error", page.mask.text(f"The erasure did not finish. {error}"))
        else:
            if not was_done:
                st.rerun()
            note("warning" if done.unreached else "success", done.headline)
            if not page.mask.on:
                _lists(done.listing())
            html("caption", OUT_OF_REACH)
        st.button("Close", key="close-erased", on_click=st.session_state.pop, args=("erased", None))


def _lists(lists: dict[str, list[str]]) -> None:
    """Long lists scroll, so that the button below them stays in view."""
    here = os.path.join(os.getcwd(), "")
    with st.container(height=260 if sum(map(len, lists.values())) > _ROWS_IN_VIEW else "content", border=False):
        for heading, items in lists.items():
            note("info", "\n".join([heading, *(f"• {item.removeprefix(here)}" for item in items)]))
