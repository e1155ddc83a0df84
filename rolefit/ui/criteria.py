"""The editor for a job's criteria: a table, how each row is understood, and the advert's lines that can be added."""

import dataclasses
import functools
import posixpath
import secrets
from collections.abc import Callable, Iterable
from typing import Literal

import streamlit as st

from rolefit.advert.checks import MAX_WEIGHT, check_criteria
from rolefit.advert.criteria_file import read_criteria
from rolefit.advert.reader import default_use
from rolefit.hashing import digest
from rolefit.model import OpenJob, Requirement
from rolefit.model.criteria import AdvertChanges, CriteriaReview, with_changes
from rolefit.model.job import Use
from rolefit.model.notices import near_copy_notices
from rolefit.reports import wording
from rolefit.reports.criteria import criteria_file
from rolefit.service.criteria import reset_criteria, review_criteria, save_criteria
from rolefit.ui.downloads import download_button
from rolefit.ui.page import AppPage, announce, html, note

_MUST, _NICE = wording.PRIORITIES["must"], wording.PRIORITIES["nice"]
_USES: dict[object, Use] = {label: use for use, label in wording.USES.items()}
_USE_HELP = f"{wording.KNOCKOUTS} What you ask at interview moves no score. Left blank, it goes by the wording."
_CHANGE_BUTTONS = {"adds": "Add", "drops": "Drop", "changes": "Change"}
_LINES_IN_VIEW, _PANE_PIXELS = 8, 460


@dataclasses.dataclass
class CriteriaDraft:
    """The unsaved criteria of one job. They outlast a visit to another tab, and another reviewer's saving."""

    base: list[Requirement]
    """The job's criteria when the edits began."""
    given: list[Requirement]
    """What the table was given. It keeps its own edits for as long as this and its key stay the same."""
    edited: list[Requirement]
    version: str = dataclasses.field(default_factory=secrets.token_hex)
    warnings: list[str] = dataclasses.field(default_factory=list)
    """From the file that they came from."""

    def replace(self, requirements: Iterable[Requirement], warnings: Iterable[str] = ()) -> None:
        """Put these in the table, and draw the page again."""
        self.given = self.edited = list(requirements)
        self.version, self.warnings = secrets.token_hex(), list(warnings)
        st.rerun()


@st.fragment
def edit_criteria(page: AppPage, job: OpenJob, then: Callable[[], None]) -> None:
    """Show the editor, and call `then` once the criteria have changed. An edit redraws only this part of the page."""
    current = job.job.requirements
    key = f"criteria-{job.id}"
    draft = st.session_state.get(key)
    if draft is None or (draft.base != current and check_criteria(draft.edited)[0] == draft.base):
        draft = st.session_state[key] = CriteriaDraft(current, current, current)
    above = st.container()
    draft.edited = _table(draft, f"{key}-{draft.version}")
    criteria, left_out = check_criteria(draft.edited)
    with page.explained():
        review = review_criteria(page.backend.workspace, job, criteria)
        with above:
            _above_the_table(job, review, draft)
        with st.container():
            for warning in [*draft.warnings, *left_out, *near_copy_notices(review.near_copies)]:
                note("warning", warning)
        with st.container(horizontal=True, vertical_alignment="center"):
            save = st.button("Save and rank", type="primary")
            if st.button("Discard my edits", disabled=criteria == current and not left_out):
                draft.base = current
                draft.replace(current)
            own = job.advert.requirements
            hint = "Fills the table from the job description. Nothing changes until you save."
            if st.button("Go back to the job's text", disabled=criteria == own, help=hint):
                draft.replace(own)
            _files(page, review, draft)
            html("caption", "Not saved yet." if criteria != current else "")
        understood, passed_over = st.columns(2, gap="medium")
        with understood:
            html("understood", criteria, review.understood)
        with passed_over:
            _passed_over(review, draft)
        if save:
            warnings = []
            if own and criteria == own:
                reset_criteria(page.backend.workspace, job)
            else:
                warnings = save_criteria(page.backend.workspace, job, draft.edited)
            del st.session_state[key]
            then()
            announce(*(("warning", warning) for warning in warnings))


def _table(draft: CriteriaDraft, key: str) -> list[Requirement]:
    if key not in st.session_state:  # the table was not on the page, and so has forgotten its edits
        draft.given = draft.edited
    rows = [
        {
            "text": each.text,
            "priority": wording.PRIORITIES[each.priority],
            "weight": each.weight,
            "use": wording.USES[each.use],
        }
        for each in draft.given
    ]
    edited = st.data_editor(
        rows or [{"text": "", "priority": _MUST, "weight": 1.0, "use": ""}],
        key=key,
        num_rows="dynamic",
        height="content",
        placeholder="",
        column_config={
            "text": st.column_config.TextColumn("Requirement", width=700),
            "priority": st.column_config.SelectboxColumn("Priority", options=[_MUST, _NICE], default=_MUST),
            "weight": st.column_config.NumberColumn(
                "Weight", help="2 counts twice as much as 1.", min_value=0.01, max_value=MAX_WEIGHT, default=1
            ),
            "use": st.column_config.SelectboxColumn("Use", help=_USE_HELP, options=list(wording.USES.values())),
        },
    )
    return [requirement for row in edited if (requirement := _requirement(**row)).text.strip()]


def _requirement(text: object, priority: object, weight: object, use: object) -> Requirement:
    """An empty cell comes back as None or as NaN."""
    text = text if isinstance(text, str) else ""
    return Requirement(
        id="",
        text=text,
        priority="nice" if priority == _NICE else "must",
        weight=weight if isinstance(weight, int | float) and weight > 0 else 1,
        use=_USES.get(use) or default_use(text),
    )


def _above_the_table(job: OpenJob, review: CriteriaReview, draft: CriteriaDraft) -> None:
    for warning in job.job.warnings:
        note("warning", warning)
    if draft.base != job.job.requirements:
        note("warning", "The job's criteria have changed since you began. Save to replace them, or discard your edits.")
    if review.changes:
        with st.container(border=True, gap="xsmall", key="advert-changes"):
            _changes(review.changes, draft)
    html(
        "caption", "Double-click a cell to change it. Add one in the last row; tick a row and press Delete to drop it."
    )


def _changes(changes: AdvertChanges, draft: CriteriaDraft) -> None:
    """Offer each change that an edit of the advert has made."""
    html("subheading", wording.changes_heading(changes))
    waiting = [each for each in changes.items if with_changes(draft.edited, [each]) != with_changes(draft.edited, [])]
    for change in changes.items:
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            is_done = change not in waiting and (change.kind == "adds" or change.in_criteria)
            label, key = "Done" if is_done else _CHANGE_BUTTONS[change.kind], digest(change.requirement.text)
            if st.button(label, key=f"{change.kind}-{key}", disabled=change not in waiting, width=84):
                draft.replace(with_changes(draft.edited, [change]))
            html("change", change)
    label = "Make all these changes" if changes.earlier_text_known else "Add all"
    if len(changes.certain) > 1 and st.button(label, disabled=not any(each in waiting for each in changes.certain)):
        draft.replace(with_changes(draft.edited, changes.certain))
    html("caption", "Saving confirms the criteria for the new text, with these changes or without them.")


def _passed_over(review: CriteriaReview, draft: CriteriaDraft) -> None:
    lines = review.passed_over
    html("subheading", "Passed over in the job description")
    if not lines:
        html("caption", "None.")
    height: int | Literal["content"] = _PANE_PIXELS if len(lines) > _LINES_IN_VIEW else "content"
    with st.container(height=height, border=False, gap="xsmall", key="passed-over"):
        for each in lines:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                if st.button("Add", key=f"add-{digest(each.text)}", width=64):
                    draft.replace([*draft.edited, each])
                html("passed_over", each.text)


def _files(page: AppPage, review: CriteriaReview, draft: CriteriaDraft) -> None:
    """Offer the table as a file, and take one in its place."""
    stem = posixpath.splitext(posixpath.basename(review.job.path))[0]
    with st.popover("Criteria file", icon=":material/table:"):
        for format, label in ("xlsx", "Criteria for Excel"), ("csv", "Criteria as CSV"):
            content = functools.partial(criteria_file, review, format)
            download_button(label, content, f"{stem}.criteria.{format}", key=f"criteria-{format}")
        label, kinds = "Fill the table from a file", ["xlsx", "csv", "xls", "ods", "tsv", "txt"]
        if file := st.file_uploader(
            label, kinds, key=f"criteria-file-{review.job.id}-{draft.version}", max_upload_size=5
        ):
            with page.explained():
                draft.replace(*read_criteria(file.getvalue(), file.name))
