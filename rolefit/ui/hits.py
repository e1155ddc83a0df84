"""The hits of a search, a row each, and the person whom a hit opens."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import streamlit as st

from rolefit.errors import RolefitError
from rolefit.model import DocumentSummary, OpenJob, PoolFile, ProfileSummary
from rolefit.reports import wording
from rolefit.resume.lines import Range, merged
from rolefit.resume.model import Resume
from rolefit.service.ranking import compare
from rolefit.ui.candidate import PANE_PIXELS, original_button, show_candidate
from rolefit.ui.page import AppPage, choose_one, html, note

Pieces = list[tuple[str, bool]]
"""A text in parts, each with whether it is highlighted."""

_RESUME, _FOR_THE_JOB = "Resume", "For this job"


class FoundPerson(NamedTuple):
    file: PoolFile
    document: DocumentSummary
    resume: Resume

    def name(self, page: AppPage) -> str:
        return page.mask.person(self.document.id, self.document.name, self.file.path)

    def facts(self, page: AppPage) -> list[str]:
        """Their profile and their file."""
        profile = self.document.career.on(page.backend.settings.as_of)
        if page.mask.on:
            shown = {
                field: ", ".join(page.mask.excerpts(self.resume, self.file.path, spans, None))
                for field, spans in profile.offsets.items()
                if field in ("title", "employer", "degree")
            }
            return [wording.who(ProfileSummary.model_validate({**shown, "years": profile.years}))]
        return [wording.who(profile), page.mask.file(self.file) * bool(self.document.name)]

    def pieces(self, page: AppPage, whole: Range, marks: Sequence[Range]) -> Pieces:
        """A span of the resume, with the marks in it highlighted."""
        marks = merged(marks)
        parts = list(itertools.pairwise(sorted({*whole, *itertools.chain(*marks)})))
        texts = page.mask.excerpts(self.resume, self.file.path, parts, None)
        return [(text, part in marks) for text, part in zip(texts, parts, strict=True)]


def person_at(page: AppPage, source: str) -> FoundPerson | None:
    """None for a file that has gone, or whose owner has been erased."""
    file = page.files_by_source.get(source)
    if file and (document := file.document) and (resume := page.backend.resume(document.id)):
        return FoundPerson(file, document, resume)
    return None


def show_hit(
    key: str, name: str, facts: list[str], quotes: list[Pieces], opens: tuple[str, list[Range]] | None
) -> None:
    """`opens` is the resume's source, and what to highlight in it."""
    with st.container(horizontal=True, wrap=False, key=f"hit-{key}"):
        html("hit", name, facts, quotes)
        if opens:
            st.button("Open", key=f"open-{key}", on_click=st.session_state.update, kwargs={"opened_hit": opens})


def show_opened(page: AppPage) -> None:
    if opened := st.session_state.get("opened_hit"):
        _dialog(page, *opened)


@st.dialog("Person", width="large", on_dismiss=lambda: st.session_state.update(opened_hit=None))
def _dialog(page: AppPage, source: str, marks: list[Range]) -> None:
    with page.explained():
        if (person := person_at(page, source)) is None:
            raise RolefitError("This resume is no longer in the folder.")
        document = person.document.id
        if page.job and choose_one("Show", [_RESUME, _FOR_THE_JOB], f"view-of-{document}") == _FOR_THE_JOB:
            _for_the_job(page, page.job, person)
            return
        html("person", person.name(page), person.facts(page))
        if caveat := page.mask.caveat(person.resume):
            note("warning", caveat)
        original_button(page, person.file.path, document)
        with st.container(height=PANE_PIXELS, key=f"resume-{document}"):
            html("marked_resume", person.pieces(page, (0, len(person.resume.text)), marks))


def _for_the_job(page: AppPage, job: OpenJob, person: FoundPerson) -> None:
    """As in the job's ranking, or else assessed now."""
    standing = page.standing
    if standing and (ranked := standing.report.find(person.document.id)) and ranked.evaluation_id:
        show_candidate(page, standing.report.job, standing.job_text_hash, ranked, standing.report)
    else:
        workspace, source = page.backend.workspace, person.file.source
        found = page.wait(lambda progress: compare(workspace, source, job, observer=progress, use_llm=False))
        show_candidate(page, found.job, job.text_hash, found.candidate)
