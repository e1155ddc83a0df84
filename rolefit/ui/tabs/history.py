"""The History tab: past runs with their reports, and every decision."""

import streamlit as st

from rolefit.model import PastDecision, PastRun
from rolefit.model.decision import in_force
from rolefit.privacy.reference import reference
from rolefit.reports import wording
from rolefit.resume.lexicon import fold
from rolefit.text import clip
from rolefit.ui.exports import export_buttons
from rolefit.ui.markup import local_time
from rolefit.ui.page import AppPage, choose_row, html

_DECISIONS_A_PAGE = 50


def show(page: AppPage) -> None:
    runs, decisions = page.backend.history()
    if not runs and not decisions:
        advice = "Each ranking and each decision is kept here, also those from the command line or an MCP host."
        html("empty", "No history yet", advice)
        return
    if runs:
        _runs(page, runs)
    html("heading", "Decisions", "Newest first. None is ever changed: a later one replaces it, and both stay here.")
    if decisions:
        _decisions(page, decisions)
    else:
        html("empty", "No decisions yet", "Approve, override or reject a candidate in Shortlist or in Queue.")


def _runs(page: AppPage, runs: list[PastRun]) -> None:
    names = ", and without names" if page.mask.on else ""
    html("heading", "Runs", f"Choose one to download it, with the decisions as they stand now{names}.")
    height = "content" if len(runs) <= 6 else 250
    run = runs[choose_row([_row(run) for run in runs], f"runs-{runs[0].head.run_id}", height=height)]
    with st.container(horizontal=True):
        export_buttons(page, run.head, packs=run.candidates > 0)


def _row(run: PastRun) -> dict[str, str | int]:
    head = run.head
    origin = "from the job's text" if head.job.criteria == "job" else "edited"
    return {
        "When": local_time(head.created),
        "Job": clip(head.job.title or head.job.path, 80),
        "Criteria": f"{len(head.job.requirements)}, {origin}",
        "Candidates": run.candidates,
        "Shortlist size": head.settings.top,
        "Judge": wording.judge(head),
        "Embedder": wording.embedder(head),
    }


def _decisions(page: AppPage, decisions: list[PastDecision]) -> None:
    standing = {past.number for past in in_force(decisions)}
    wanted = page.find_box("Find a decision", "find_decision", "Find a name, job, reviewer or note")
    listed = [(_shown(page, past), past.number in standing) for past in reversed(decisions)]
    listed = [(past, latest) for past, latest in listed if wanted in fold(_words(past))]
    if not listed:
        html("caption", "No decision fits.")
        return
    table, pages = st.container(), -(-len(listed) // _DECISIONS_A_PAGE)
    number = st.pagination(pages) if pages > 1 else 1
    with table:
        html("decisions", listed[(number - 1) * _DECISIONS_A_PAGE : number * _DECISIONS_A_PAGE])


def _shown(page: AppPage, past: PastDecision) -> PastDecision:
    name = page.mask.person(past.document_id, past.name, f"Reference {reference(past.document_id)}")
    return past._replace(name=name, decision=page.mask.decision(past.decision))


def _words(past: PastDecision) -> str:
    made = past.decision
    return " ".join([past.name or "", past.job_title, made.decision, made.reviewer, made.note])
