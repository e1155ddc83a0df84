"""What is round the tabs: the choice of job, the reviewer's name, the progress of a task, and staying up to date."""

import posixpath
import re
from importlib.resources import files

import streamlit as st

from rolefit.disclosure import Disclosure
from rolefit.privacy.mask import Mask
from rolefit.service.backend import Backend
from rolefit.text import line
from rolefit.ui import deciding, editing, removal
from rolefit.ui.clicks import handle_clicks
from rolefit.ui.page import AppPage, html, note, progress_bar
from rolefit.ui.saving import finish_upload
from rolefit.ui.tabs import documents, history, people, queue, retrieval, score, shortlist
from rolefit.ui.window import WindowState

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
_OUTLASTS_AN_ERASURE = re.compile(r"tab|job|reviewer|hide_names|erased|window|(clicks|criteria|editing).*")
_DRAFT = re.compile(r"(?:note|proof)-.*-(?P<document>\w+)")


def show(backend: Backend, reviewer: str) -> None:
    st.set_page_config("rolefit", _ICON, layout="wide")
    st.html(f"<style>{_STYLE}</style>")
    _note_version(backend)
    page = _header(backend, reviewer)
    with st.container():  # whatever comes and goes up here, the tabs keep their place and their state
        handle_clicks(page, deciding.HANDLERS)
        if backend.version().store != st.session_state["version"].store:
            st.rerun()
        _watch(backend)
        for text in backend.notices:
            if isinstance(text, Disclosure):
                note("warning", text)
        if backend.failure:
            note("error", page.mask.text(backend.failure))
        for tone, text in st.session_state.get("messages", ()):
            note(tone, text)
        removal.show_outcome(page)
        finish_upload(page)
    for tab, module in zip(
        st.tabs(list(_TABS), key="tab", on_change=_clear_messages, bind="query-params"), _TABS.values(), strict=True
    ):
        if tab.open:
            with tab, page.explained():
                module.show(page)
    if not page.has_shown_news:
        deciding.show_news(page)


def _note_version(backend: Backend) -> None:
    """After an erasure, drop all that this session remembers, but for the reviewer's place and drafts about others."""
    state, version = st.session_state, backend.version()
    window = state.setdefault("window", WindowState(version.store.decisions))
    if state.get("version", version).store.erasures != version.store.erasures:
        editing.drop_erased(backend)
        window.said = window.offered = None
        if not backend.resume(window.chosen.get("opened", "")):
            window.chosen["opened"] = ""
        window.last_word = {key: word for key, word in window.last_word.items() if backend.resume(key[1])}
        for key in map(str, list(state)):
            draft = _DRAFT.fullmatch(key)
            if not (backend.resume(draft["document"]) if draft else _OUTLASTS_AN_ERASURE.fullmatch(key)):
                del state[key]
    state.update(version=version, version_is_fresh=True)


@st.fragment(run_every=1)
def _watch(backend: Backend) -> None:
    """Show progress, and redraw a page that is out of date. In a run of the whole page, that would drop a click."""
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
    with st.container(horizontal=True, vertical_alignment="center", gap="medium", key="header"):
        html("brand", width="content")
        choice = st.container(width=400, key="job-choice")
        st.space("stretch")
        reviewer = st.text_input(
            "Reviewer", reviewer, 80, "reviewer", placeholder="Your name", width=220, bind="query-params"
        )
        hide = st.toggle("Hide names", key="hide_names", on_change=_clear_messages, bind="query-params")
        notices = st.popover("Notices", type="tertiary")
    page = AppPage(backend, [], None, pool, reviewer, Mask(hide, backend.people, pool), st.session_state["window"])
    with notices:
        for text in backend.notices:
            html("caption", page.mask.text(text))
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
    window = st.session_state["window"]
    window.said = None
    window.chosen.pop("queued", None)
    st.rerun()  # all of the page, also when the browser sends this change together with one in the criteria editor
