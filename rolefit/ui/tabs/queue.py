"""The Queue tab: the candidates that rolefit is unsure of, and the files that it set aside."""

import streamlit as st

from rolefit.model import Candidate
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports import wording
from rolefit.reports.view import CandidateView
from rolefit.service.standings import Standing
from rolefit.text import clip
from rolefit.ui import set_aside
from rolefit.ui.candidate import show_candidate
from rolefit.ui.page import AppPage, announce, choose_one, html, note


def show(page: AppPage) -> None:
    if not page.job_or_advice("After a ranking, doubtful candidates and the files set aside wait here for you."):
        return
    if (standing := page.standing) is None:
        advice = "Rank the job in Shortlist. Those whom rolefit is unsure of wait here, with the files it set aside."
        html("empty", "Nothing to review yet", advice)
        return
    if standing.report.job.edited_since_saved:
        note("warning", ADVERT_EDITED)
    waiting, aside = standing.queue, set_aside.waiting(page, standing)
    with st.container(horizontal=True, vertical_alignment="center"):
        part = choose_one("Queue", ["Candidates", "Files set aside"], "queue_part")
        html(
            "caption",
            f"{wording.count(len(waiting), 'candidate')} to review, {wording.count(len(aside), 'file')} set aside",
        )
    if part == "Candidates":
        _candidates(page, standing, waiting)
    else:
        set_aside.show(page, standing)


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
