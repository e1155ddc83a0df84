"""The Score tab: one resume against the job, on demand."""

import streamlit as st

from rolefit.model.job import ADVERT_EDITED
from rolefit.service.ranking import compare
from rolefit.ui.candidate import show_candidate
from rolefit.ui.page import AppPage, html, note


def show(page: AppPage) -> None:
    job = page.job_or_advice("You can then score any one resume against it here.")
    if job is None or page.lacks_resumes():
        return
    readable = {file.source: (file, file.document) for file in page.files if file.document}

    def label(source: str) -> str:
        file, document = readable[source]
        name, path = page.mask.person(document.id, document.name, file.path), page.mask.file(file)
        return name if name == path else f"{name} ({path})"

    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = st.selectbox(
            "Resume",
            sorted(readable, key=label),  # by file name, the order would hint at hidden names
            index=None,
            key=page.key("scored"),
            format_func=label,
            placeholder="Choose a resume, or type to find one",
            persist_state="session",
        )
        fresh = st.button("Score afresh", disabled=source is None, help="Ask the judges again, and use nothing stored.")
    if source not in readable:
        advice = "Choose a resume to see how it meets each requirement. It gets the same score as in a full ranking."
        html("empty", f"Score one resume for {job.job.title or 'this job'}", advice)
        return
    log = st.session_state["version"].store.decisions
    question = (source, readable[source][1].id, job.id, job.text_hash, job.job.requirements, log)
    asked, found = st.session_state.get("comparison", (None, None))
    with st.container():
        if fresh or asked != question:
            workspace = page.backend.workspace
            found = page.wait(lambda progress: compare(workspace, source, job, fresh=fresh, observer=progress))
            st.session_state["comparison"] = question, found
        if job.edited_since_saved:
            note("warning", ADVERT_EDITED)
    show_candidate(page, found.job, job.text_hash, page.backend.current(job.id, found.candidate))
