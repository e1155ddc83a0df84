"""The Shortlist tab: a job's criteria, its ranking, and each candidate."""

import functools
import itertools

import streamlit as st

from rolefit.model import Candidate, OpenJob, Report
from rolefit.model.notices import near_copy_notices
from rolefit.reports import wording
from rolefit.reports.finalists import FEWEST, MOST, side_by_side
from rolefit.reports.outline import Outline
from rolefit.reports.questions import questions_for_everyone
from rolefit.service.criteria import review_criteria
from rolefit.service.standings import Standing
from rolefit.settings import Settings
from rolefit.ui.candidate import Walk, masked, show_candidate
from rolefit.ui.criteria import edit_criteria
from rolefit.ui.downloads import download_button
from rolefit.ui.exports import export_buttons
from rolefit.ui.grid import filter_candidates, show_grid
from rolefit.ui.markup import local_time
from rolefit.ui.page import AppPage, announce, html, note

_NAMES_SHOWN = 30
_WHILE_RANKING = "A ranking goes on while you use the other tabs. Its results are kept, so the next one is quick."


def show(page: AppPage) -> None:
    if not (job := page.job_or_advice("Its ranked shortlist will be here, with a quote for every claim.")):
        return
    standing = page.standing
    editing, top = _controls(page, job, standing)
    with st.container():
        if editing:
            edit_criteria(page, job, lambda: _close_editor_and_rank(page, job, top))
        else:
            _job_warnings(job)
        if standing:
            _changes(page, job, standing)
    if standing:
        _ranking(page, standing)
    elif not page.lacks_resumes() and not editing:
        files = f"{wording.count(len(page.files), 'file')} in {page.resume_folder}"
        advice = f"Check the criteria below, then press Rank to score the {files}."
        html("empty", "Not ranked yet", _WHILE_RANKING if page.backend.busy else advice)
        _criteria(page, job)


def _job_warnings(job: OpenJob) -> None:
    for warning in job.job.warnings:
        note("warning", warning)
    if job.edited_since_saved:
        st.button("Show what the edit adds and drops", on_click=st.session_state.update, args=({_switch(job): True},))


def _criteria(page: AppPage, job: OpenJob) -> None:
    review = review_criteria(page.backend.workspace, job, job.job.requirements)
    for notice in near_copy_notices(review.near_copies):
        note("warning", notice)
    html("understood", job.job.requirements, review.understood)
    if review.passed_over:
        lines = wording.count(len(review.passed_over), "line")
        html("caption", f"Passed over: {lines} of the job description. Edit criteria lists them, ready to be added.")


def _switch(job: OpenJob) -> str:
    """The key of the switch that opens the editor."""
    return f"editing-{job.id}-{st.session_state.get('criteria_edits', 0)}"


def _controls(page: AppPage, job: OpenJob, standing: Standing | None) -> tuple[bool, int]:
    """Whether the criteria are being edited, and the shortlist's size."""
    top, asked = page.backend.settings.top, page.window.chosen.get(f"top-{job.id}")
    if asked and page.backend.busy:
        top = int(asked)
    elif standing and (asked or top == Settings.top):  # without --top, a job keeps the size that it had
        top = standing.report.settings.top
    with st.container(horizontal=True, vertical_alignment="center"):
        html("heading", job.job.title or job.path, _summary(standing) if standing else "")
        editing = st.toggle("Edit criteria", not job.job.requirements, key=_switch(job), persist_state="session")
        key = f"top-{job.id}-{standing and standing.report.run_id}"
        resize = (lambda: _rank(page, job, st.session_state[key])) if standing and not editing else None
        top = st.number_input(
            "Shortlist size", 1, None, top, key=key, on_change=resize, width=220, persist_state="session"
        )
        # With the editor open, it would rank by the old criteria while the new ones are on the screen.
        if st.button("Rank", type="primary", disabled=editing or page.backend.busy or not page.files, width=90):
            _rank(page, job, top)
            announce()
        with st.popover("Export", icon=":material/download:", disabled=standing is None):
            if standing:
                html("caption", "With the decisions so far" + (", and without names." if page.mask.on else "."))
                export_buttons(page, standing.report, packs=any(c.shortlisted for c in standing.report.candidates))
                if any(each.corrections for each in standing.report.candidates) and not page.mask.on:
                    content = functools.partial(page.backend.corrections_zip, job.path)
                    hint = "For `rolefit eval verdicts`. It holds the text of each corrected resume."
                    download_button("Corrections", content, "corrections.zip", f"corrections-{job.id}", hint)
    if not job.job.requirements:
        note("warning", "No requirements were found in this job description. Write them below, one a row.")
    return editing, top


def _close_editor_and_rank(page: AppPage, job: OpenJob, top: int) -> None:
    st.session_state["criteria_edits"] = st.session_state.get("criteria_edits", 0) + 1  # the switch gets a new key
    _rank(page, job, top)


def _rank(page: AppPage, job: OpenJob, top: int) -> None:
    if page.files:
        page.window.chosen[f"top-{job.id}"] = str(top)
        page.backend.start_ranking(job.path, top)


def _summary(standing: Standing) -> str:
    report, waiting = standing.report, len(standing.queue)
    queue = f" {waiting:,} in the queue." if waiting else ""
    outline = Outline.of(report)
    counts = " ".join(filter(None, [f"{outline.size:,} on the shortlist.", outline.lacking_sentence]))
    return f"{wording.accounting(report)}. {counts}{queue} Ranked {local_time(report.created)}."


def _changes(page: AppPage, job: OpenJob, standing: Standing) -> None:
    """What has changed since this ranking, and what changed with it."""
    report, drift = standing.report, standing.drift(page.files)
    since = [f"{wording.count(drift.arrived, 'file')} arrived or changed"] * bool(drift.arrived)
    since += [f"{wording.count(drift.gone, 'file')} left {page.resume_folder}"] * bool(drift.gone)
    # Under saved criteria, another ranking would not follow the edit, and the job's own warning says so.
    since += ["the job description was edited"] * (
        standing.job_text_hash != job.text_hash and not job.edited_since_saved
    )
    outdated = report.job.requirements != job.job.requirements
    since += ["the criteria changed"] * outdated
    if since and page.backend.folder.revision and not page.backend.busy:
        note("warning", f"Since this ranking, {' and '.join(since)}. Press Rank to bring it up to date.")
    if notices := [page.mask.text(each) for each in report.notices if each not in job.job.warnings]:
        html("notices", notices)
    if not outdated and (moved := standing.movement) and (moved.entered or moved.left or moved.criteria_changed):
        cause = "With the new criteria:" if moved.criteria_changed else "Since the ranking before:"
        entered, left = ([page.mask.name(each) for each in group] for group in (moved.entered, moved.left))
        html("movement", cause, _few(entered), _few(left))


def _few(names: list[str]) -> list[str]:
    return names[:_NAMES_SHOWN] + [f"and {len(names) - _NAMES_SHOWN} more"] * (len(names) > _NAMES_SHOWN)


def _ranking(page: AppPage, standing: Standing) -> None:
    if not standing.report.candidates:
        html("empty", "Every file was set aside", "The Queue tab gives the reason for each.")
        return
    report, chosen = standing.report, page.window.chosen
    ticks = {f"ticked-{report.job.id}{each.document_id}": each for each in report.candidates}
    ticked = [each for name, each in ticks.items() if chosen.get(name)]
    with st.container(horizontal=True, vertical_alignment="center"):
        candidates = filter_candidates(page, standing)
        st.button(
            f"Compare {len(ticked)}" if ticked else "Compare",
            key="compare",
            disabled=not FEWEST <= len(ticked) <= MOST,
            help=f"Tick {FEWEST} to {MOST} people in the table to see them side by side.",
            on_click=chosen.update,
            kwargs={"comparing": "yes"},
        )
    if candidates:
        show_grid(page, standing, candidates, ticked)
    else:
        html("empty", "Nobody fits these filters", "Choose Everyone, or clear the two boxes beside it.")
    if questions := questions_for_everyone(report.job):
        html("questions", questions)
    # Decisions reorder the table, so a walk through it keeps the order that it began with.
    if chosen.get("opened") not in page.window.orders.get("opened", ()):
        page.window.orders["opened"] = [each.document_id for each in candidates]
    if chosen.get("opened"):
        _candidate_dialog(page, standing)
    elif chosen.get("comparing") and FEWEST <= len(ticked) <= MOST:
        _finalists_dialog(page, report, ticked)


def _close_dialog() -> None:
    window = st.session_state["window"]
    window.chosen.update(opened="", comparing="")
    window.orders.pop("opened", None)


@st.dialog("Candidate", width="large", on_dismiss=_close_dialog)
def _candidate_dialog(page: AppPage, standing: Standing) -> None:
    report, document = standing.report, page.window.chosen["opened"]
    ranked = {each.document_id: each for each in report.candidates}
    if document not in ranked:
        note("info", "This resume is not in the latest ranking.")
        return
    order = [each for each in page.window.orders["opened"] if each in ranked]
    before, after = dict(zip(order[1:], order, strict=False)), dict(itertools.pairwise(order))
    walk = Walk("opened", before.get(document), after.get(document))
    with page.explained():
        show_candidate(page, report.job, standing.job_text_hash, ranked[document], report, walk)


@st.dialog("Side by side", width="large", on_dismiss=_close_dialog)
def _finalists_dialog(page: AppPage, report: Report, finalists: list[Candidate]) -> None:
    html("finalists", side_by_side(report.job, masked(page, report, finalists)))
