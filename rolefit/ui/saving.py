"""Saving uploads, and what follows when a document has been saved."""

import posixpath
from concurrent.futures import Future
from typing import NamedTuple

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import PoolFile, Problem
from rolefit.reports import wording
from rolefit.service.backend import Progress
from rolefit.service.documents import Saved, add_files
from rolefit.ui.page import AppPage, Tone, announce, wait_for

_LISTED_UPLOADS = 5


class Upload(NamedTuple):
    names: list[str]
    are_jobs: bool
    before: list[PoolFile]
    """The resume folder when it began."""
    results: Future[list[Saved | RolefitError]]
    progress: Progress


def start_upload(page: AppPage, folder: str, files: list[tuple[str, bytes]], *, are_jobs: bool) -> None:
    """The backend does the saving: any click ends the page's own work, which would leave some files unsaved."""
    progress = Progress()
    results = page.backend.submit(add_files(page.backend.workspace, folder, files, progress, are_jobs=are_jobs))
    st.session_state["upload"] = Upload([name for name, _ in files], are_jobs, page.files, results, progress)
    st.session_state["saves"] += 1
    announce()


def finish_upload(page: AppPage) -> None:
    """Wait for the upload in hand, on whichever tab is open by now, and say how it went."""
    upload: Upload | None = st.session_state.get("upload")
    if upload is None:
        return
    try:
        messages = _outcome(page, upload)
    except RolefitError as error:
        messages = [("error", page.mask.text(str(error)))]
    del st.session_state["upload"]
    announce(*messages)


def _outcome(page: AppPage, upload: Upload) -> list[tuple[Tone, str]]:
    messages: list[tuple[Tone, str]] = [
        note_saved(page, result, is_job=upload.are_jobs)
        if isinstance(result, Saved)
        else ("error", f"{page.mask.path(name)} was not saved. {page.mask.text(str(result))}")
        for name, result in zip(upload.names, wait_for(upload.results, upload.progress), strict=True)
    ]
    rank = not upload.are_jobs and any(tone == "success" for tone, _ in messages)
    return [*_brief(messages), *_take_in(page, upload.before, rank)]


def _brief(messages: list[tuple[Tone, str]]) -> list[tuple[Tone, str]]:
    if len(messages) <= _LISTED_UPLOADS:
        return messages
    tones = [tone for tone, _ in messages]
    summary = f"Saved {wording.count(tones.count('success'), 'file')}. No other file was replaced."
    summary += f" Already there: {tones.count('info')}." * ("info" in tones)
    return [("success", summary), *(each for each in messages if each[0] == "error")]


def note_saved(page: AppPage, saved: Saved, *, is_job: bool = False) -> tuple[Tone, str]:
    """Make it the document that is shown, and the chosen job if it is one. Gives what to say."""
    st.session_state.update(document=saved.path, added_job=saved.path if is_job else None)
    name = posixpath.basename(saved.path)
    if page.mask.on and not is_job:
        return ("success", "Saved.") if saved.new else ("info", "It is already there, just as it is.")
    if not saved.new:
        return "info", f"{name} is already there, just as it is."
    return "success", f"Saved as {name}" + (", since another file has its name." if saved.renamed else ".")


def follow_changes(page: AppPage, messages: list[tuple[Tone, str]], *, rank: bool = True) -> None:
    announce(*messages, *_take_in(page, page.files, rank))


def _take_in(page: AppPage, before: list[PoolFile], rank: bool) -> list[tuple[Tone, str]]:
    """Read the folder, and bring the job's ranking up to date if it has one. Gives which new files cannot be used."""
    backend, known = page.backend, {(file.source, file.version) for file in before}
    page.wait(backend.folder.refresh)
    backend.library.outdate()
    if rank and page.job and page.standing:
        backend.start_ranking(page.job.path, page.standing.report.settings.top)
    return [
        ("warning", f"{page.mask.file(file)} is set aside. {page.mask.text(file.content.detail)}")
        for file in backend.folder.files()
        if isinstance(file.content, Problem) and not file.content.covers and (file.source, file.version) not in known
    ]
