"""What is round the tabs: the choice of job, the reviewer's name, the progress of a task, and staying up to date."""

import posixpath
import re
from importlib.resources import files

import streamlit as st

from rolefit.privacy.mask import Mask
from rolefit.service.backend import Backend
from rolefit.text import line
from rolefit.ui.page import AppPage, html, note, progress_bar
from rolefit.ui.saving import finish_upload
from rolefit.ui.tabs import documents, history, people, queue, retrieval, score, shortlist

_TABS = {
    "Shortlist": shortlist,
    "Queue": queue,
    "Score": score,
    "Documents": documents,
    "People": people,
    "Retrieval": retrieval,
    "History": history,
}
_STYLE = files("rolefit.ui").joinpath("templates/app.css").read_text(encoding="utf-8")
# For an emoji or a named icon, the browser would ask another host.
_ICON = (
    '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="3" fill="#1f4e8c"/>'
    '<path d="M4 8.5l3 3 5-7" fill="none" stroke="#fff" stroke-width="2"/></svg>'
)
_TEXT_LEAVES = re.compile("leave this machine|Tracing is on")  # too grave to wait behind the Notices button
_OUTLASTS_AN_ERASURE = ("tab", "job", "reviewer", "hide_names")


def show(backend: Backend, reviewer: str) -> None:
    st.set_page_config("rolefit", _ICON, layout="wide")
    st.html(f"<style>{_STYLE}</style>")
    _note_version(backend)
    page = _header(backend, reviewer)
    with st.container():  # whatever comes and goes up here, the tabs keep their place and their state
        _watch(backend)
        for text in backend.notices:
            if _TEXT_LEAVES.search(text):
                note("warning", text)
        if backend.failure:
            note("error", page.mask.text(backend.failure))
        for tone, text in st.session_state.get("messages", ()):
            note(tone, text)
        finish_upload(page)
    for tab, module in zip(
        st.tabs(list(_TABS), key="tab", on_change=_clear_messages, bind="query-params"), _TABS.values(), strict=True
    ):
        if tab.open:
            with tab, page.explained():
                module.show(page)


def _note_version(backend: Backend) -> None:
    """After an erasure, drop all that this session remembers: any of it may be the person's."""
    state, version = st.session_state, backend.version()
    if state.get("version", version).store.erasures != version.store.erasures:
        for key in [key for key in state if key not in _OUTLASTS_AN_ERASURE]:
            del state[key]
    state.update(version=version, version_is_fresh=True)


@st.fragment(run_every=1)
def _watch(backend: Backend) -> None:
    """It also runs as part of the whole page, where starting afresh would drop the click that is being handled."""
    if not st.session_state.pop("version_is_fresh", False) and backend.version() != st.session_state.get("version"):
        st.rerun()
    if backend.busy or backend.step:
        bar, button = st.columns([9, 1], vertical_alignment="center")
        with bar.container(gap=None):
            progress_bar(backend.step)
        if backend.busy:
            button.button("Stop", on_click=backend.stop, help="The work done so far is kept.", width="stretch")


def _header(backend: Backend, reviewer: str) -> AppPage:
    pool = backend.folder.files()
    brand, choice, name, switches = st.columns([3.2, 3, 1.8, 2], vertical_alignment="bottom")
    with brand:
        html("brand")
    reviewer = name.text_input("Reviewer", reviewer, key="reviewer", max_chars=80, placeholder="Your name")
    with switches.container(horizontal=True, vertical_alignment="center", horizontal_alignment="right"):
        hide = st.toggle("Hide names", key="hide_names", on_change=_clear_messages, bind="query-params")
        with st.popover("Notices", type="tertiary"):
            for text in backend.notices:
                html("caption", text)
    page = AppPage(backend, [], None, pool, reviewer, Mask(hide, backend.people, pool))
    with st.container(), page.explained():
        page.job_paths = backend.job_paths()
        _settle_job(page)
        shared = posixpath.commonpath([posixpath.dirname(path) for path in page.job_paths] or [""])
        path = choice.selectbox(
            "Job",
            page.job_paths,
            page.backend.last_ranked(page.job_paths),
            key="job",
            format_func=lambda path: line(path.removeprefix(f"{shared}/")),
            placeholder="No job yet",
            bind="query-params",
            on_change=_clear_messages,
        )
        if page.job_paths:
            page.job = backend.job(path or page.job_paths[0])
    return page


def _settle_job(page: AppPage) -> None:
    """Choose a job that has just been added, or another where the chosen one is not there."""
    state = st.session_state
    if (added := state.pop("added_job", None)) in page.job_paths:
        state["job"] = added
    elif page.job_paths and "job" in state and state["job"] not in page.job_paths:
        state["job"] = page.job_paths[page.backend.last_ranked(page.job_paths)]


def _clear_messages() -> None:
    st.session_state.pop("messages", None)
