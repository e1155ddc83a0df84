"""One candidate beside their resume, and the form for a decision."""

import posixpath
import re
from collections.abc import Callable
from typing import Literal, get_args

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import Candidate, Decision, Report, ReportJob, Verdict
from rolefit.model.shortlist import place_numbers
from rolefit.reports import wording
from rolefit.reports.pack import attachments
from rolefit.reports.questions import questions_for_everyone
from rolefit.reports.view import CandidateView
from rolefit.service.review import make_decision
from rolefit.ui.markup import local_time, stretches
from rolefit.ui.page import AppPage, html, note

_PANE_PIXELS = 560
_CHOICES: dict[Literal["approve", "reject", "override"], str] = {
    "approve": "Put them on the shortlist. Nobody is pushed off.",
    "reject": "Take them off the shortlist. The next one moves up.",
    "override": "Show your verdict in place of the computed one.",
}


def show_candidate(
    page: AppPage, job: ReportJob, job_text_hash: str, candidate: Candidate, report: Report | None = None
) -> Decision | None:
    """Gives the decision, if one has just been made. `report` is the ranking that they are in, if any."""
    document = candidate.document_id
    resume = page.backend.resume(document)
    if resume is None:
        raise RolefitError("This person has been erased.")
    shown = CandidateView(job, page.mask.candidate(candidate, job, resume, report))
    html("head", shown, _standing(candidate, report))
    made = decision_form(page, job.id, job_text_hash, document)
    left, right = st.columns(2)
    with left.container(height=_PANE_PIXELS, key=f"assessment-{document}"):
        html("assessment", shown)
        if questions := questions_for_everyone(job):
            html("questions", questions)
    with right.container(height=_PANE_PIXELS, key=f"resume-{document}"):
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
            html("caption", "The resume as it was read, with the quotes highlighted")
            for file in attachments(report, candidate) if report else ():
                original_button(page, file.path or "", file.document_id, label="Attachment")
            original_button(page, candidate.path, document)
        quoted = [quote for each in candidate.assessments for quote in each.evidence]
        if any(resume.text[quote.start : quote.end] != quote.quote for quote in quoted):
            note("warning", "This file has been read anew since. Rank again to see the quotes in it.")
            candidate = candidate.model_copy(update={"assessments": []})
        parts = list(stretches(candidate, len(resume.text)))
        texts = page.mask.excerpts(resume, candidate.path, [(part.start, part.end) for part in parts], job)
        html("resume", list(zip(parts, texts, strict=True)), shown.candidate.hidden_text)
    return made


def _standing(candidate: Candidate, report: Report | None) -> list[str]:
    if report is None:
        return []
    place = place_numbers(report).get(candidate.path)
    facts = [f"Place {place} on the shortlist" if place else "Not on the shortlist"]
    facts.append(f"rank {candidate.rank:,} of {len(report.candidates):,}")
    return facts + ([f"first seen {local_time(candidate.first_seen)}"] if candidate.first_seen else [])


def decision_form(page: AppPage, job_id: str, job_text_hash: str, document: str) -> Decision | None:
    """Its keys name the document, so a late click can never land on the next person."""
    key = f"{job_id}-{document}-{st.session_state.get('decisions_made', 0)}"
    with (
        st.form(f"decision-{key}", border=False, enter_to_submit=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        why = st.text_input("Note", key=f"note-{key}", placeholder="A note: why?", label_visibility="collapsed")
        pressed = [_button("approve", key), _button("reject", key)]
        verdict = st.selectbox(
            "New verdict",
            get_args(Verdict),
            index=None,
            key=f"verdict-{key}",
            format_func=wording.label,
            placeholder="New verdict",
            label_visibility="collapsed",
            width=175,
        )
        pressed.append(_button("override", key))
    choice = next((each for each, clicked in zip(_CHOICES, pressed, strict=True) if clicked), None)
    if choice and not page.reviewer.strip():
        note("error", "A decision records who made it. Give your name under Reviewer, at the top of the page.")
    elif choice == "override" and verdict is None:
        note("error", "Choose the new verdict, then press Override.")
    elif choice:
        made = make_decision(choice, page.reviewer, why.strip(), verdict if choice == "override" else None, "app")
        page.backend.decide(document, job_id, job_text_hash, made)
        st.session_state["decisions_made"] = st.session_state.get("decisions_made", 0) + 1
        return made
    return None


def _button(choice: Literal["approve", "reject", "override"], key: str) -> bool:
    kind: Literal["primary", "secondary"] = "primary" if choice == "approve" else "secondary"
    return st.form_submit_button(wording.label(choice), _CHOICES[choice], key=f"{choice}-{key}", type=kind)


def original_button(
    page: AppPage, path: str, document: str | None, source: str | None = None, label: str = "Original"
) -> None:
    """A file that was never read has no document, and is fetched from `source`."""
    gone = f"The {label.lower()} has been changed or moved."
    if not page.backend.has_original(page.files, document, source):
        html("caption", gone)
        return

    def content() -> bytes:
        if (data := page.backend.original(document, source)) is None:
            raise RolefitError(gone)
        return data

    name = page.mask.path(path, document) + posixpath.splitext(path)[1] if page.mask.on else posixpath.basename(path)
    hint = "The file as it came, with the name in it." if page.mask.on else None
    download_button(label, content, name, key=f"original-{document or source}", hint=hint)


def download_button(label: str, content: Callable[[], bytes], name: str, key: str, hint: str | None = None) -> None:
    """Made on the click, so it follows the latest decisions and erasures. Its type keeps a browser from opening it."""
    name = re.sub(r"[^\w.() -]+", "_", name)
    st.download_button(
        label, content, name, "application/octet-stream", key, hint, on_click="ignore", icon=":material/download:"
    )
