"""One candidate beside their resume, with the buttons that decide on them and correct their verdicts."""

import posixpath
from typing import NamedTuple, get_args

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import Candidate, Report, ReportJob, Verdict
from rolefit.model.shortlist import cut
from rolefit.reports import wording
from rolefit.reports.comparison import compare
from rolefit.reports.pack import attachments
from rolefit.reports.questions import questions_for_everyone
from rolefit.reports.view import CandidateView
from rolefit.ui.deciding import box_key, show_news
from rolefit.ui.downloads import download_button
from rolefit.ui.markup import local_time, option_label, stretches
from rolefit.ui.page import AppPage, html, note
from rolefit.ui.removal import erase_button

PANE_PIXELS = 560


class Walk(NamedTuple):
    """Where Previous and Next lead. A decision moves on to the next too."""

    name: str
    """The key in `WindowState.chosen` that holds the open document."""
    previous: str | None
    next: str | None


class ClickTarget(NamedTuple):
    """The job and the person on the screen, which each button sends with its click."""

    job: ReportJob
    job_text_hash: str
    candidate: Candidate
    last: int
    """The number in the log of what this window last recorded about them. It tells a button that was pressed twice."""


def show_candidate(
    page: AppPage,
    job: ReportJob,
    job_text_hash: str,
    candidate: Candidate,
    report: Report | None = None,
    walk: Walk | None = None,
) -> None:
    """`report` is the ranking that they are in, if any."""
    document = candidate.document_id
    resume = page.resume(document)
    shown = CandidateView(job, page.mask.candidate(candidate, job, resume, report))
    quoted = [quote for each in candidate.assessments for quote in each.evidence]
    if is_outdated := any(resume.text[quote.start : quote.end] != quote.quote for quote in quoted):
        candidate = candidate.model_copy(update={"assessments": []})
    target = ClickTarget(job, job_text_hash, candidate, page.window.last_word.get((job.id, document), (0,))[0])
    html("head", shown, _facts(shown, candidate, report), target, walk)
    _decision_boxes(page, target, shown)
    left, right = st.columns(2)
    with left.container(height=PANE_PIXELS, key=f"assessment-{document}"):
        html("remarks", shown)
        if shown.requirements:
            st.text_input(
                "How it is known",
                key=box_key(page, "proof", job.id, document),
                placeholder="To correct a verdict, select a passage or write how you know. Then press ✓, ½ or ✗.",
                label_visibility="collapsed",
                persist_state="session",
            )
        proofs = {
            each.requirement: f"{each.evidence[0].start} {each.evidence[0].end}"
            for each in candidate.assessments
            if each.evidence and each.status != "missing"
        }
        html("assessment", shown, target, proofs, _offer(page, target))
        if questions := questions_for_everyone(job):
            html("questions", questions)
    with right.container(height=PANE_PIXELS, key=f"resume-{document}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            html("caption", "With quotes highlighted")
            if report:
                _against_the_cut(page, report, candidate)
                for file in attachments(report, candidate):
                    original_button(page, file.path or "", file.document_id, label="Attachment")
            original_button(page, candidate.path, document)
            erase_button(page, document)
        if is_outdated:
            note("warning", "This file has been read anew since. Rank again to see the quotes in it.")
        parts = list(stretches(candidate, len(resume.text)))
        texts = page.mask.excerpts(resume, candidate.path, [(part.start, part.end) for part in parts], job)
        html("resume", list(zip(parts, texts, strict=True)), shown.candidate.hidden_text)
    show_news(page)


def _facts(shown: CandidateView, candidate: Candidate, report: Report | None) -> list[str]:
    """The line under the name, with what matters least at its end, where a narrow window cuts it off."""
    if report is None:
        return shown.about
    seen = [f"first seen {local_time(candidate.first_seen)}"] if candidate.first_seen else []
    return [*wording.standing(report, candidate), *shown.about, *seen]


def _decision_boxes(page: AppPage, target: ClickTarget, shown: CandidateView) -> None:
    job, document = target.job, target.candidate.document_id
    gaps = {each.requirement.id: each.assessment.status for each in shown.gaps}
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text_input(
            "Note",
            key=box_key(page, "note", job.id, document),
            placeholder="A note for your decision",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.multiselect(
            "Reject for",
            sorted(job.requirements, key=lambda each: each.id not in gaps),
            key=box_key(page, "criteria", job.id, document),
            format_func=option_label,
            placeholder="Criteria that a rejection rests on",
            label_visibility="collapsed",
            persist_state="session",
            width=340,
        )
        st.selectbox(
            "New verdict",
            get_args(Verdict),
            index=None,
            key=box_key(page, "verdict", job.id, document),
            format_func=wording.label,
            placeholder="New verdict",
            label_visibility="collapsed",
            width=150,
        )
        html("other_decisions", target, width="content")


def _offer(page: AppPage, target: ClickTarget) -> dict[str, object] | None:
    """The others for whom the last correction may hold too, if it was of this person."""
    offered, job = page.window.offered, target.job
    if not offered or (offered.job_id, offered.document_id) != (job.id, target.candidate.document_id):
        return None
    people = [
        (other.document_id, page.mask.name(other), status, quote)
        for other, status, passage, _ in offered.offers
        if (resume := page.backend.resume(other.document_id))
        for quote in page.mask.excerpts(resume, other.path, [(passage.start, passage.end)], job)
    ]
    return {"requirement": offered.requirement.id, "status": offered.correction.status, "people": people}


def _against_the_cut(page: AppPage, report: Report, candidate: Candidate) -> None:
    """What separates them from the nearest person on the other side of the line."""
    if (line := cut(report)) is None or candidate.score is None:
        return
    rival, who = (line.first_out, "first one out") if candidate.shortlisted else (line.last_in, "last one in")
    with st.popover(f"Compare with the {who}"):
        html("comparison", compare(report.job, *masked(page, report, [candidate, rival]), use_llm=line.by_llm))


def masked(page: AppPage, report: Report, candidates: list[Candidate]) -> list[Candidate]:
    return [page.mask.candidate(each, report.job, page.backend.resume(each.document_id), report) for each in candidates]


def original_button(
    page: AppPage, path: str, document: str | None, source: str | None = None, label: str = "Original"
) -> None:
    """A file that was never read has no document, and is fetched from `source`."""
    backend, gone = page.backend, f"The {label.lower()} has been changed or moved."
    if not backend.has_original(page.files, document, source):
        html("caption", gone)
        return

    def content() -> bytes:
        if (data := backend.original(document, source)) is None:
            raise RolefitError(gone)
        return data

    name = page.mask.path(path, document) + posixpath.splitext(path)[1] if page.mask.on else posixpath.basename(path)
    hint = "The file as it came, with the name in it." if page.mask.on else None
    download_button(label, content, name, key=f"original-{document or source}", hint=hint)
