"""The History tab: past runs with their reports, every decision and correction, and the resumes scored alone."""

import streamlit as st

from rolefit.model import PastDecision, PastRun, Report
from rolefit.model.decision import in_force
from rolefit.privacy.reference import reference
from rolefit.reports import wording
from rolefit.resume.lexicon import fold
from rolefit.ui.exports import export_buttons
from rolefit.ui.page import AppPage, html

_DECISIONS_A_PAGE = 50


def show(page: AppPage) -> None:
    (runs, decisions), alone = page.backend.history(), page.backend.scored_alone()
    if not (runs or decisions or alone):
        advice = "Each ranking and each decision is kept here, also those from the command line or an MCP host."
        html("empty", "No history yet", advice)
        return
    if runs:
        _runs(page, runs)
    html("heading", "Decisions", "With corrections, newest first. A later one replaces an earlier, and both stay here.")
    if decisions:
        _decisions(page, decisions)
    else:
        html("empty", "No decisions yet", "Approve, override or reject a candidate in Shortlist or in Queue.")
    if alone:
        _scored_alone(page, alone)


def _runs(page: AppPage, runs: list[PastRun]) -> None:
    names = ", and without names" if page.mask.on else ""
    html("heading", "Runs", f"Choose one to download it, with the decisions as they stand now{names}.")
    run = next((each for each in runs if each.head.run_id == page.window.chosen.get("run")), runs[0])
    html("runs", runs, run)
    with st.container(horizontal=True, vertical_alignment="center"):
        export_buttons(page, run.head, packs=run.candidates > 0)


def _decisions(page: AppPage, decisions: list[PastDecision]) -> None:
    standing = {past.number for past in in_force(decisions)}
    wanted = page.find_box("Find a decision", "find_decision", "Find a name, job, decision, reviewer or note")
    listed = [(_shown(page, past), past.number in standing) for past in reversed(decisions)]
    listed = [(past, stands) for past, stands in listed if wanted in fold(_words(past))]
    if not listed:
        html("caption", "No decision fits.")
        return
    table, pages = st.container(), -(-len(listed) // _DECISIONS_A_PAGE)
    number = st.pagination(pages) if pages > 1 else 1
    with table:
        html("decisions", listed[(number - 1) * _DECISIONS_A_PAGE : number * _DECISIONS_A_PAGE])


def _shown(page: AppPage, past: PastDecision) -> PastDecision:
    name = page.name_of(past.document_id, past.name or f"Reference {reference(past.document_id)}")
    return past._replace(name=name, decision=page.mask.decision(past.decision))


def _words(past: PastDecision) -> str:
    return " ".join([past.name or "", past.job_title, past.decision.decision, wording.recorded(past.decision)])


def _scored_alone(page: AppPage, reports: list[Report]) -> None:
    html("heading", "Scored alone", "The latest scores that were asked for outside a ranking, before any correction.")
    html("scored_alone", [(report, page.mask.name(each), each) for report in reports for each in report.candidates])
