"""What a tab is given, and the messages, tables and progress bars that the tabs share."""

import concurrent.futures
import contextlib
import dataclasses
import functools
import posixpath
from collections.abc import Callable, Coroutine, Iterator
from typing import Any, Literal, TypeVar

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import OpenJob, PoolFile
from rolefit.privacy.mask import Mask
from rolefit.resume.lexicon import fold
from rolefit.resume.model import Resume
from rolefit.service.backend import Backend, Progress, Step, message_of
from rolefit.service.standings import Standing
from rolefit.ui.markup import render
from rolefit.ui.window import Tone as Tone
from rolefit.ui.window import WindowState

T = TypeVar("T")

_PATIENCE_SECONDS = 0.3


@dataclasses.dataclass
class AppPage:
    backend: Backend
    job_paths: list[str]
    job: OpenJob | None
    files: list[PoolFile]
    """The resume folder."""
    reviewer: str
    mask: Mask
    window: WindowState
    has_shown_news: bool = False

    @property
    def resume_folder(self) -> str:
        return self._typed(self.backend.request.resumes)

    @functools.cached_property
    def standing(self) -> Standing | None:
        return self.backend.standing(self.job.id, self.job_paths) if self.job else None

    @functools.cached_property
    def files_by_source(self) -> dict[str, PoolFile]:
        return {file.source: file for file in self.files}

    @functools.cached_property
    def _names(self) -> dict[str, str]:
        return {file.document.id: file.document.name or file.path for file in self.files if file.document}

    def resume(self, document_id: str) -> Resume:
        if (resume := self.backend.resume(document_id)) is None:
            raise RolefitError("This person has been erased.")
        return resume

    def name_of(self, document_id: str, otherwise: str = "A resume that has left the folder") -> str:
        return self.mask.person(document_id, self._names.get(document_id, otherwise))

    def key(self, name: str) -> str:
        """A key for a box that may hold a name. It changes with Hide names and each erasure, which empties the box."""
        return f"{name}-{self.mask.on}-{st.session_state['version'].store.erasures}"

    @contextlib.contextmanager
    def explained(self) -> Iterator[None]:
        """Show an expected failure in place, and go on with the rest of the page."""
        try:
            yield
        except RolefitError as error:
            note("error", self.mask.text(message_of(error)))

    def wait(self, work: Callable[[Progress], Coroutine[Any, Any, T]]) -> T:
        """The result of work that may be slow, with a progress bar if it is."""
        progress = Progress()
        return wait_for(self.backend.submit(work(progress)), progress)

    def find_box(self, label: str, key: str, placeholder: str) -> str:
        """Show a box that filters a list, and return its text in the form that `fold` gives."""
        typed = st.text_input(label, key=self.key(key), placeholder=placeholder, label_visibility="collapsed")
        return fold(typed).strip()

    def job_or_advice(self, then: str) -> OpenJob | None:
        """Return the chosen job, or show how to add one. `then` says what the tab will offer once there is one."""
        if self.job is None and not self.job_paths:
            folder = self._typed(self.backend.request.jd)
            html("empty", "Start with a job", f"Upload or paste one in Documents, or put it in {folder}. {then}")
        return self.job

    def lacks_resumes(self) -> bool:
        if not self.backend.folder.revision:
            html("empty", "Reading the resumes", "They will be here in a moment. Each file is read only once.")
        elif not self.files:
            html("empty", "No resumes yet", f"Upload some in Documents, or put them in {self.resume_folder}.")
        return not self.files

    def _typed(self, path: str) -> str:
        """The path as the user would type it. A folder ends in a slash, so that resumes/ does not read as the word."""
        return self.backend.shown(path) + ("" if posixpath.splitext(path)[1] else "/")


def html(macro: str, *arguments: object, width: Literal["stretch", "content"] = "stretch") -> None:
    st.html(render(macro, *arguments), width=width)


def note(tone: Tone, text: str) -> None:
    html("note", tone, text)


def announce(*messages: tuple[Tone, str]) -> None:
    """Draw the page afresh, with these messages at its top until the reviewer leaves the tab."""
    st.session_state["messages"] = messages
    st.rerun()


def choose_row(rows: list[Any], key: str, **options: Any) -> int:
    """Show a table in which one row is always selected, and return that row's index."""
    table = st.dataframe(
        rows, key=key, hide_index=True, on_select="rerun", selection_mode="single-row-required", **options
    )
    return next(iter(table.selection.rows), 0)


def choose_one(label: str, choices: list[str], key: str, **options: Any) -> str:
    """Show a row of buttons of which one is always chosen, at first the leftmost."""
    chosen: str = st.segmented_control(
        label, choices, default=choices[0], required=True, key=key, label_visibility="collapsed", **options
    )
    return chosen


def wait_for(future: "concurrent.futures.Future[T]", progress: Progress) -> T:
    place = st.empty()
    while not concurrent.futures.wait([future], _PATIENCE_SECONDS).done:
        with place.container():
            progress_bar(progress.step)
    place.empty()
    return future.result()


def progress_bar(step: Step | None) -> None:
    html("caption", f"{step.name}: {step.done:,} of {step.total:,}" if step else "Working…")
    st.progress(step.done / step.total if step else 0)
