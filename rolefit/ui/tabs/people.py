"""The People tab: Boolean search."""

import streamlit as st

from rolefit.service.people import Person, QueryError, parse_query
from rolefit.ui.hits import person_at, show_hit, show_opened
from rolefit.ui.page import AppPage, html, note

_A_PAGE = 20
_ADVICE = (
    'Words match exactly, and a skill also by its other names. Use AND, OR, NOT, brackets, "phrases" and a * for any '
    "ending. Narrow a word with title:, employer:, skill:, degree: or location:, and ask for experience with years:5."
)


def show(page: AppPage) -> None:
    if page.lacks_resumes():
        return
    with st.form("people", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = 'title:accountant AND (SAP OR Oracle) NOT "accounts payable" years:5'
        typed = st.text_input("Find people", key=page.key("people"), placeholder=hint, persist_state="session")
        st.form_submit_button("Find", type="primary", on_click=_turn_to, args=(page, 0))
    if not typed.strip():
        html("empty", "Find people by what their resumes say", _ADVICE)
        return
    try:
        query = parse_query(typed)
    except QueryError as error:
        html("query_error", error.problem, error.pointer)
        return
    search, first = page.backend.people_search, st.session_state.get(page.key("first-person"), 0)
    found = page.wait(lambda progress: search.find(query, progress, limit=_A_PAGE, offset=first, blind=page.mask.on))
    if found.total:
        html("heading", found.headline, " ".join(found.reading))
    else:
        html("empty", found.headline, " ".join(found.reading))
    for notice in found.notices + ["Hide names is on, so names and addresses are not searched."] * page.mask.on:
        note("info", notice)
    for person in found.people:
        _show_person(page, person)
    if first or found.total > _A_PAGE:
        with st.container(horizontal=True, horizontal_alignment="distribute", vertical_alignment="center"):
            st.button("Previous", disabled=not first, on_click=_turn_to, args=(page, first - _A_PAGE))
            html("caption", f"{first + 1:,} to {first + len(found.people):,} of {found.total:,}")
            st.button("Next", disabled=first + _A_PAGE >= found.total, on_click=_turn_to, args=(page, first + _A_PAGE))
    show_opened(page)


def _turn_to(page: AppPage, first: int) -> None:
    st.session_state[page.key("first-person")] = first


def _show_person(page: AppPage, person: Person) -> None:
    if (applicant := person_at(page, person.source)) is None:
        return
    quotes = [applicant.pieces(page, (each.start, each.end), each.matches) for each in person.quotes]
    marks = [mark for each in person.quotes for mark in each.matches]
    shown = page.mask.excerpts(applicant.resume, person.path, marks, None)
    if shown != [applicant.resume.text[start:end] for start, end in marks]:
        return  # Hide names hides what matched, and listing them would tell whose name it is
    twins = [page.mask.file(file) for file in page.files if file.path in person.possible_duplicates]
    facts = applicant.facts(page) + [f"Perhaps the same person: {', '.join(twins)}"] * bool(twins)
    show_hit(person.document_id, applicant.name(page), facts, quotes, (person.source, marks))
