"""The Queue tab: the candidates that rolefit is unsure of, and the files that it set aside."""

import streamlit as st

from rolefit.model import Candidate
from rolefit.model.job import ADVERT_EDITED
from rolefit.reports import wording
from rolefit.service.standings import Standing
from rolefit.text import clip
from rolefit.ui import set_aside
from rolefit.ui.candidate import Walk, show_candidate
from rolefit.ui.page import AppPage, choose_one, html, note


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
    """The person on the screen stays there until this reviewer moves on, whoever else decides on them."""
    report, chosen, orders = standing.report, page.window.chosen, page.window.orders
    ranked, left = {each.document_id: each for each in report.candidates}, [each.document_id for each in waiting]
    if chosen.get("queued") not in ranked:
        if not waiting:
            html("empty", "Nobody is waiting", "No doubt is left open. You can decide on anyone else in Shortlist.")
            return
        chosen["queued"], orders["queued"] = left[0], []
    document = chosen["queued"]
    order = orders["queued"] = [each for each in dict.fromkeys([*orders["queued"], *left, document]) if each in ranked]
    at, is_left = order.index(document), set(left).__contains__
    following = next(filter(is_left, order[at + 1 :] + order[:at]), None)
    options, key = [each for each in order if each == document or is_left(each)], f"waiting-{document}"
    st.selectbox(
        "Waiting",
        options,
        options.index(document),
        key=key,
        format_func=lambda id: f"{ranked[id].rank}. {page.mask.name(ranked[id])}: {_why(page, ranked[id])}",
        label_visibility="collapsed",
        on_change=lambda: chosen.update(queued=st.session_state[key]),
    )
    with st.container():
        if page.job and page.job.text_hash != standing.job_text_hash:
            note("warning", "The job description was edited after this ranking. Rank it again before you decide.")
    walk = Walk("queued", order[at - 1] if at else None, following)
    show_candidate(page, report.job, standing.job_text_hash, ranked[document], report, walk)


def _why(page: AppPage, candidate: Candidate) -> str:
    doubts = candidate.doubts
    return clip(doubts[0], 130) if doubts and not page.mask.on else wording.count(len(doubts), "doubt")
