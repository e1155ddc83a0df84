"""The editor for a job's criteria."""

from collections.abc import Callable

import streamlit as st

from rolefit.advert.checks import MAX_WEIGHT
from rolefit.hashing import digest
from rolefit.model import OpenJob, Requirement
from rolefit.reports import wording
from rolefit.service.review import reset_criteria, save_criteria
from rolefit.ui.page import AppPage, announce, html, note

_MUST, _NICE = wording.PRIORITIES["must"], wording.PRIORITIES["nice"]


def edit_criteria(page: AppPage, job: OpenJob, then: Callable[[], None]) -> None:
    """`then` is called once they have changed."""
    rows = [
        {"text": each.text, "priority": wording.PRIORITIES[each.priority], "weight": each.weight}
        for each in job.job.requirements
    ]
    if job.criteria == "saved":
        if job.edited_since_saved:
            note("warning", "The job description has been edited since these criteria were saved. They still apply.")
    else:
        for warning in job.job.warnings:
            note("warning", warning)
    with st.form("criteria", border=False, enter_to_submit=False):
        html(
            "caption",
            "Double-click a cell to change it. Add one in the last row; tick a row and press Delete to drop it.",
        )
        edited = st.data_editor(
            rows or [{"text": "", "priority": _MUST, "weight": 1.0}],
            key=f"criteria-{digest(job.id, rows)}",
            num_rows="dynamic",
            height="content",
            column_config={
                "text": st.column_config.TextColumn("Requirement", width=760),
                "priority": st.column_config.SelectboxColumn("Priority", options=[_MUST, _NICE], default=_MUST),
                "weight": st.column_config.NumberColumn(
                    "Weight", help="2 counts twice as much as 1.", min_value=0.01, max_value=MAX_WEIGHT, default=1
                ),
            },
        )
        with st.container(horizontal=True):
            save = st.form_submit_button("Save and rank", type="primary")
            reset = st.form_submit_button("Go back to the job's text", disabled=job.criteria != "saved")
    if not (save or reset):
        return
    with page.explained():
        warnings = []
        if reset:
            reset_criteria(page.backend.workspace, job)
        else:
            warnings = save_criteria(page.backend.workspace, job, [_requirement(**row) for row in edited])
        then()
        announce(*(("warning", warning) for warning in warnings))


def _requirement(text: object, priority: object, weight: object) -> Requirement:
    """An empty cell comes back as None or as NaN."""
    return Requirement(
        id="",
        text=text if isinstance(text, str) else "",
        priority="nice" if priority == _NICE else "must",
        weight=weight if isinstance(weight, int | float) and weight > 0 else 1,
    )
