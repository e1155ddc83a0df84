"""The table of candidates by requirements: its filters, its order, and who is ticked to be compared."""

from collections.abc import Callable
from operator import itemgetter
from typing import NamedTuple

import streamlit as st

from rolefit.model import Candidate
from rolefit.model.shortlist import place_numbers
from rolefit.reports import wording
from rolefit.reports.view import CandidateView, flag_tag
from rolefit.resume.lexicon import fold
from rolefit.service.standings import Standing, is_reviewed
from rolefit.ui.markup import option_label, render
from rolefit.ui.page import AppPage, choose_one, html

_ROWS_AT_A_TIME = 100
_BEST_FIRST = ("met", "partial", "unclear", "missing")


class GridRow(NamedTuple):
    view: CandidateView
    name: str
    """This and the next two are as Hide names leaves them."""
    position: str
    who: str
    tags: list[str]


def filter_candidates(page: AppPage, standing: Standing) -> list[Candidate]:
    """Show the filters, and return those who pass them, in the table's order."""
    report = standing.report
    views: dict[str, Callable[[Candidate], bool]] = {
        "Everyone": lambda _: True,
        "Shortlist": lambda each: each.shortlisted,
        "Not yet reviewed": lambda each: not is_reviewed(each),
        "New": lambda each: each.document_id in standing.newcomers,
    }
    view = choose_one("Show", list(views), "view", persist_state="session")
    wanted = page.find_box("Find", "find", "Find a name, title, file or flag")
    needed = st.multiselect(
        "Must meet",
        report.job.scored,
        format_func=option_label,
        placeholder="Only those who meet…",
        label_visibility="collapsed",
    )

    def fits(each: Candidate) -> bool:
        view = CandidateView(report.job, each)
        known = [page.mask.name(each), page.mask.path(each.path, each.document_id), *view.tags, view.reference]
        return wanted in fold(" ".join([*known, wording.who(page.mask.profile(each))]))

    ids = {each.id for each in needed}
    passed = [
        each
        for each in sorted(report.candidates, key=lambda each: not each.shortlisted)
        if views[view](each)
        and (not wanted or fits(each))
        and ids <= {found.requirement for found in each.assessments if found.status == "met"}
    ]
    return _sorted(page, standing, passed)


def _sorted(page: AppPage, standing: Standing, candidates: list[Candidate]) -> list[Candidate]:
    """A column sorts best first, or with a minus the other way round. Its empty cells come last either way."""
    if not (sort := _sort(page, standing)):
        return candidates
    column = sort.removeprefix("-")

    def value(each: Candidate) -> str | float | None:
        match column:
            case "name":
                return fold(page.mask.name(each))
            case "position":
                return fold(page.mask.profile(each).title or "") or None
            case "years" | "score" | "llm_score":
                number = each.profile.years if column == "years" else getattr(each, column)
                return None if number is None else -number
            case "musts":
                musts = {asked.id for asked in standing.report.job.scored if asked.priority == "must"}
                met = [found.status == "met" for found in each.assessments if found.requirement in musts]
                return -sum(met) if met else None
            case "decision":
                return CandidateView(standing.report.job, each).decision_tag or None
        return next(
            (_BEST_FIRST.index(found.status) for found in each.assessments if found.requirement == column), None
        )

    cells = [(value(each), each) for each in candidates]
    filled = sorted(
        ((cell, each) for cell, each in cells if cell is not None), key=itemgetter(0), reverse=sort != column
    )
    return [each for _, each in filled] + [each for cell, each in cells if cell is None]


def _sort(page: AppPage, standing: Standing) -> str:
    return page.window.chosen.get(f"sort-{standing.report.job.id}", "")


def show_grid(page: AppPage, standing: Standing, candidates: list[Candidate], ticked: list[Candidate]) -> None:
    """Behind an open person the table stays as it was, since drawing it again would slow every key."""
    report, chosen, key = standing.report, page.window.chosen, page.key("table")
    limit = int(chosen.get("rows", _ROWS_AT_A_TIME))
    if not (chosen.get("opened") and key in st.session_state):
        places = place_numbers(report)
        rows = [_row(page, standing, CandidateView(report.job, c, places.get(c.path))) for c in candidates[:limit]]
        more = limit + _ROWS_AT_A_TIME if len(candidates) > limit else None
        ids = {each.document_id for each in ticked}
        st.session_state[key] = render("grid", report, rows, _sort(page, standing), ids, more)
    st.html(st.session_state[key])
    html("key", min(limit, len(candidates)), len(report.candidates))


def _row(page: AppPage, standing: Standing, view: CandidateView) -> GridRow:
    candidate, profile = view.candidate, page.mask.profile(view.candidate)
    flags = sorted(candidate.flags, key=lambda flag: flag == "possible_duplicate")  # the longest and mildest last
    tags = ["new" * (candidate.document_id in standing.newcomers), *map(flag_tag, flags), view.other_job_tag]
    position = wording.position(profile.title, profile.employer)
    return GridRow(view, page.mask.name(candidate), position, wording.who(profile), [tag for tag in tags if tag])
