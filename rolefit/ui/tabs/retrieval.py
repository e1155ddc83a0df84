"""The Retrieval tab: hybrid search, with the ranks that each hit came from."""

import posixpath
from typing import get_args

import streamlit as st

from rolefit.model import DocumentSummary
from rolefit.reports import wording
from rolefit.resume.model import SectionKind
from rolefit.service.library import DocType, Hit, Results
from rolefit.text import line
from rolefit.ui.page import AppPage, announce, html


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
    if hits := [shown for hit in results.hits if (shown := _shown(page, hit))]:
        html("hits", hits)
    else:
        html("empty", "Nothing was found", "Try other words, or clear the filters.")


def _places(page: AppPage) -> dict[str, str]:
    """The subfolders and the files, by their paths. A subfolder may be named after an applicant."""
    folders = {posixpath.dirname(file.source): posixpath.dirname(file.path) for file in page.files if "/" in file.path}
    readable = {file.source: page.mask.file(file) for file in page.files if isinstance(file.content, DocumentSummary)}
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


def _shown(page: AppPage, hit: Hit) -> Hit | None:
    if hit.doc_type == "job":
        return hit.model_copy(update={"path": posixpath.basename(hit.path)})
    file = next((file for file in page.files if file.source == hit.path), None)
    if file is None or not isinstance(document := file.content, DocumentSummary):
        return None if page.mask.on else hit
    text = hit.text
    if page.mask.on:
        resume = page.backend.resume(document.id)
        if resume is None or (start := resume.text.find(text)) < 0:
            return None
        [text] = page.mask.excerpts(resume, file.path, [(start, start + len(text))], None)
    name = page.mask.person(document.id, document.name, file.path)
    return hit.model_copy(update={"path": page.mask.file(file), "name": name, "text": text})
