"""The table of candidates by requirements, and its filters."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from rolefit.hashing import digest
from rolefit.model import Candidate, Requirement
from rolefit.model.shortlist import place_numbers
from rolefit.reports import wording
from rolefit.reports.questions import topic
from rolefit.reports.view import CandidateView, RequirementView, flag_tag
from rolefit.resume.lexicon import fold
from rolefit.service.standings import Standing, is_reviewed
from rolefit.text import clip
from rolefit.ui.markup import local_time
from rolefit.ui.page import AppPage, choose_one

_COLOURS = {"met": "#a9dcb9", "partial": "#f8e09c", "missing": "#fbe3e0", "unclear": "#d5d0f0"}
_ROW_PIXELS, _MOST_ROWS = 32, 15.5  # half a row shows that there are more
_COLUMNS_IN_VIEW = 9  # past so many requirements the table scrolls, and the names are pinned


def filter_candidates(page: AppPage, standing: Standing) -> list[Candidate]:
    report = standing.report
    views: dict[str, Callable[[Candidate], bool]] = {
        "Everyone": lambda _: True,
        "Shortlist": lambda each: each.shortlisted,
        "Not yet reviewed": lambda each: not is_reviewed(each),
        "New": lambda each: each.document_id in standing.newcomers,
    }
    with st.container(horizontal=True, vertical_alignment="center"):
        view = choose_one("Show", list(views), "view", persist_state="session")
        wanted = page.find_box("Find", "find", "Find a name, title, file or flag")
        needed = st.multiselect(
            "Must meet",
            report.job.scored,
            format_func=lambda each: f"{each.id} {clip(topic(each), 70)}",
            placeholder="Only those who meet…",
            label_visibility="collapsed",
        )

    def fits(each: Candidate) -> bool:
        view = CandidateView(report.job, each)
        known = [page.mask.name(each), page.mask.path(each.path, each.document_id), *view.tags, view.reference]
        return wanted in fold(" ".join([*known, wording.who(page.mask.profile(each))]))

    ids = {each.id for each in needed}
    return [
        each
        for each in sorted(report.candidates, key=lambda each: not each.shortlisted)
        if views[view](each)
        and (not wanted or fits(each))
        and ids <= {found.requirement for found in each.assessments if found.status == "met"}
    ]


def show_grid(page: AppPage, standing: Standing, candidates: list[Candidate], on_open: Callable[[str], None]) -> None:
    """`on_open` is given the document of the row that was clicked."""
    requirements, places = standing.report.job.scored, place_numbers(standing.report)
    views = [CandidateView(standing.report.job, each) for each in candidates]
    profiles = [page.mask.profile(each) for each in candidates]
    columns: dict[str, list[Any]] = {
        "open": ["Open"] * len(candidates),
        "Place": [places.get(each.path) for each in candidates],
        "Candidate": [page.mask.name(each) for each in candidates],
        "Latest position": [wording.position(each.title, each.employer) for each in profiles],
        "Years": [each.years for each in profiles],
        "Rank": [each.rank for each in candidates],
        "Score": [each.score for each in candidates],
        "LLM score": [each.llm_score for each in candidates],
        "Verdict": [each.verdict_label + "*" * bool(each.override_note) for each in views],
        "Review": [each.decision_tag or ("needs review" if each.candidate.doubts else "not yet") for each in views],
    }
    columns["Flags"] = [_flags(each, standing) for each in views]
    columns |= {asked.id: [_marks(each.by_requirement.get(asked.id)) for each in views] for asked in requirements}
    columns["Degree"] = [each.degree for each in profiles]
    columns["Location"] = [each.location for each in profiles]
    columns["First seen"] = [each.first_seen and local_time(each.first_seen) for each in candidates]
    columns["File"] = [page.mask.path(each.path, each.document_id) for each in candidates]
    unused = {name: not any(columns[name]) for name in ("Latest position", "Years", "Flags", "Degree", "Location")}
    unused |= {"LLM score": not standing.report.settings.llm, "File": page.mask.on}
    pinned = len(requirements) > _COLUMNS_IN_VIEW
    # A click gives a row's number, so the key is of these very rows: one on an older table opens nobody else.
    click = f"open-{digest([each.document_id for each in candidates])}"
    st.dataframe(
        {name: cells for name, cells in columns.items() if not unused.get(name)},
        key="grid",
        hide_index=True,
        lazy=False,
        placeholder="",
        row_height=_ROW_PIXELS,
        height=round(_ROW_PIXELS * min(len(candidates), _MOST_ROWS)) + 36,
        column_config={
            "open": st.column_config.ButtonColumn(
                "",
                width=62,
                pinned=True,
                key=click,
                on_click=lambda: on_open(candidates[st.session_state[click]["row"]].document_id),
            ),
            "Place": st.column_config.NumberColumn(width=52, pinned=pinned, format="%d", help="On the shortlist"),
            "Candidate": st.column_config.TextColumn(width=140, pinned=pinned),
            "Latest position": st.column_config.TextColumn(width=170),
            "Years": st.column_config.NumberColumn(width=52, format="%.1f", help="Of all positions together"),
            "Rank": st.column_config.NumberColumn(width=50, help="As computed. No decision changes it."),
            "Score": st.column_config.ProgressColumn(width=100, format="%.2f", min_value=0, max_value=100),
            "Verdict": st.column_config.TextColumn(width=105),
            "Review": st.column_config.TextColumn(width=95),
            "Flags": st.column_config.TextColumn(width=125),
            "First seen": st.column_config.TextColumn(width=120),
            "LLM score": st.column_config.NumberColumn(format="%.2f", help=wording.TWO_SCORES),
            **{asked.id: _requirement_column(asked, columns[asked.id]) for asked in requirements},
        },
    )


def _flags(view: CandidateView, standing: Standing) -> str:
    """The column is narrow, so the longest and mildest comes last."""
    candidate = view.candidate
    flags = sorted(candidate.flags, key=lambda flag: flag == "possible_duplicate")
    tags = ["new"] * (candidate.document_id in standing.newcomers) + [*map(flag_tag, flags)]
    return ", ".join(filter(None, [*tags, view.other_job_tag]))


def _marks(judged: RequirementView | None) -> list[str]:
    if judged is None:
        return []
    return [wording.MARKS[judged.assessment.status], *(f"{d.source} {wording.MARKS[d.status]}" for d in judged.dissent)]


def _requirement_column(asked: Requirement, cells: list[list[str]]) -> Any:
    text = clip(asked.text, 200).replace("`", "'")  # a tooltip is Markdown, in which only code is never a link
    return st.column_config.MultiselectColumn(
        width=100 if any(len(marks) > 1 for marks in cells) else 40,
        help=f"`{text}` ({wording.priority(asked)})",
        options=[wording.MARKS[status] for status in _COLOURS],
        color=list(_COLOURS.values()),
    )
