"""The Retrieval tab: hybrid search, with the ranks that each hit came from."""

import posixpath
from typing import get_args

import streamlit as st

from rolefit.reports import wording
from rolefit.resume.model import SectionKind
from rolefit.service.library import DocType, Hit, Results
from rolefit.text import line
from rolefit.ui.hits import person_at, show_hit, show_opened
from rolefit.ui.page import AppPage, announce, html, note


def show(page: AppPage) -> None:
    if not page.job_paths and page.lacks_resumes():
        return
    places = _places(page)
    with st.form("search", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        hint = "Words or a meaning, such as: led a team through a migration"
        query = st.text_input("Search", key=page.key("query"), placeholder=hint, persist_state="session")
        doc_type = st.selectbox("Type", get_args(DocType), None, wording.label, placeholder="Any", width=130)
        section = st.selectbox("Section", get_args(SectionKind), None, wording.label, placeholder="Any", width=165)
        path = st.selectbox(
            "File or folder", list(places), None, places.__getitem__, page.key("place"), placeholder="Any", width=250
        )
        top_k = st.number_input("Hits", 1, 100, 10, width=80)
        st.form_submit_button("Search", type="primary")
    if not query.strip():
        advice = "Each passage is ranked by its keywords and by its meaning (dense), and the two ranks are fused."
        html("empty", "Search every resume and job", advice)
        return
    library = page.backend.library
    results = page.wait(
        lambda progress: library.search(query, top_k, doc_type=doc_type, path=path, section=section, observer=progress)
    )
    _coverage(page, results, whole=path is None and doc_type != "job")
    for notice in results.notices:
        note("warning", notice)
    for hit in results.hits:
        _show_hit(page, hit)
    if not results.hits:
        html("empty", "Nothing was found", "Try other words, or clear the filters.")
    show_opened(page)


def _places(page: AppPage) -> dict[str, str]:
    """The subfolders and the files, by their paths. A subfolder may be named after an applicant."""
    folders = {posixpath.dirname(file.source): posixpath.dirname(file.path) for file in page.files if "/" in file.path}
    readable = {file.source: page.mask.file(file) for file in page.files if file.document}
    shown = {} if page.mask.on else {source: f"{line(path)}/" for source, path in sorted(folders.items())}
    return shown | dict(sorted(readable.items(), key=lambda each: each[1]))


def _coverage(page: AppPage, results: Results, *, whole: bool) -> None:
    facts = [f"Searched {wording.count(results.indexed, 'file')}."]
    if results.not_indexed:
        facts.append(f"Not searched: {results.not_indexed:,} that cannot be read or are not indexed yet.")
    by_meaning, unindexed = page.backend.index_state()
    if not by_meaning:
        facts.append("No embedder is in use, so there is no dense rank.")
    with st.container(horizontal=True, vertical_alignment="center"):
        html("caption", " ".join(facts))
        if whole and unindexed and st.button(f"Index the other {unindexed:,}", disabled=page.backend.busy):
            page.backend.start_indexing()
            announce()


def _show_hit(page: AppPage, hit: Hit) -> None:
    ranks = f"Fused rank {hit.rank} · keyword rank {hit.keyword_rank or '–'} · dense rank {hit.dense_rank or '–'}"
    key, where = str(hit.rank), f"{hit.doc_type} · {hit.section}"
    person = person_at(page, hit.path) if hit.doc_type == "resume" else None
    if person and (start := person.resume.text.find(hit.text)) >= 0:
        span, facts = (start, start + len(hit.text)), [*person.facts(page), where, ranks]
        show_hit(key, person.name(page), facts, [person.pieces(page, span, [])], (hit.path, [span]))
    elif hit.doc_type == "job" or not page.mask.on:
        show_hit(key, hit.name or posixpath.basename(hit.path), [where, ranks], [[(hit.text, False)]], None)
