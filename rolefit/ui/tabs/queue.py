"""The Queue tab: the candidates that rolefit is unsure of, and the files that it set aside."""

import streamlit as st

from rolefit.model import Candidate, SetAside
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports import wording
from rolefit.reports.outline import Outline
from rolefit.reports.view import CandidateView
from rolefit.service.documents import add_text_of
from rolefit.service.standings import Standing
from rolefit.text import clip
from rolefit.ui.candidate import decision_form, original_button, show_candidate
from rolefit.ui.page import AppPage, announce, choose_one, choose_row, html, note
from rolefit.ui.saving import follow_changes, note_saved


def show(page: AppPage) -> None:
    if not page.job_or_advice("After a ranking, doubtful candidates and the files set aside wait here for you."):
        return
    if (standing := page.standing) is None:
        advice = "Rank the job in Shortlist. Those whom rolefit is unsure of wait here, with the files it set aside."
        html("empty", "Nothing to review yet", advice)
        return
    if standing.report.job.edited_since_saved:
        note("warning", ADVERT_EDITED)
    waiting, aside = standing.queue, Outline.of(standing.report).set_aside
    with st.container(horizontal=True, vertical_alignment="center"):
        part = choose_one("Queue", ["Candidates", "Files set aside"], "queue_part")
        html(
            "caption",
            f"{wording.count(len(waiting), 'candidate')} to review, {wording.count(len(aside), 'file')} set aside",
        )
    if part == "Candidates":
        _candidates(page, standing, waiting)
    else:
        _files(page, standing, aside)


def _candidates(page: AppPage, standing: Standing, waiting: list[Candidate]) -> None:
    if not waiting:
        html("empty", "Nobody is waiting", "No doubt is left open. You can decide on anyone else in Shortlist.")
        return
    state, by_id = st.session_state, {each.document_id: each for each in waiting}
    order, wanted = list(by_id), state.pop("queue_next", None) or state.get("queued")
    state["queued"] = wanted if wanted in by_id else order[0]
    with st.container(horizontal=True):
        document = st.selectbox(
            "Waiting",
            order,
            key="queued",
            format_func=lambda id: f"{by_id[id].rank}. {page.mask.name(by_id[id])}: {_why(page, by_id[id])}",
            label_visibility="collapsed",
            persist_state="session",
        )
        following = order[(order.index(document) + 1) % len(order)]
        st.button("Skip", disabled=len(order) == 1, on_click=state.update, kwargs={"queue_next": following})
    report, candidate = standing.report, by_id[document]
    if page.job and page.job.text_hash != standing.job_text_hash:
        note("warning", "The job description was edited after this ranking. Rank it again before you decide.")
    if made := show_candidate(page, report.job, standing.job_text_hash, candidate, report):
        state["queue_next"] = following
        done = CandidateView(report.job, candidate.model_copy(update={"review": made})).decision_tag
        announce(("success", f"{page.mask.name(candidate)}: {done}."))


def _why(page: AppPage, candidate: Candidate) -> str:
    return wording.count(len(candidate.doubts), "doubt") if page.mask.on else clip(candidate.doubts[0], 130)


def _files(page: AppPage, standing: Standing, aside: list[SetAside]) -> None:
    if not aside:
        html("empty", "No file was set aside", "Every file in the folder is a candidate.")
        return
    owners = {each.path: each.document_id for each in standing.report.candidates}
    rows = [_row(page, file, owners) for file in aside]
    at = min(choose_row(rows, f"aside-{standing.report.run_id}"), len(aside) - 1)
    file = aside[at]
    if file.path is None or file.source is None:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        html("heading", rows[at]["File"], rows[at]["Why"])
        if file.reason != "unsupported":
            original_button(page, file.path, file.document_id, None if file.document_id else file.source)
    if file.reason == "attachment" and file.document_id:
        html("caption", "If this is really a resume, decide on it: a file with a decision is ranked as a candidate.")
        if decision_form(page, standing.report.job.id, standing.job_text_hash, file.document_id):
            follow_changes(page, [("success", f"{rows[at]['File']} is now a candidate.")])
    elif file.reason in ("unreadable", "unsupported"):
        _type_in(page, file.source)


def _row(page: AppPage, file: SetAside, owners: dict[str, str]) -> dict[str, str]:
    shown = page.mask.set_aside(file, owners.get(file.belongs_to or ""))
    return dict(zip(("File", "Reason", "Why"), wording.set_aside(shown), strict=True))


def _type_in(page: AppPage, source: str) -> None:
    with st.form(f"type-in-{source}", border=False, clear_on_submit=True):
        text = st.text_area("If you can open it yourself, paste its text, and it is ranked like any other", height=160)
        if st.form_submit_button("Save as a resume", type="primary"):
            saved = page.backend.call(
                add_text_of(page.backend.workspace, page.backend.request.resumes, source, text, "text")
            )
            follow_changes(page, [note_saved(page, saved)])
