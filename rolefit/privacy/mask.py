"""Names and files as the app shows them: as they are, or with each applicant as a reference."""

import functools
from collections.abc import Callable, Iterable

from rolefit.model.document import DocumentSummary, PoolFile
from rolefit.model.job import ReportJob
from rolefit.model.report import Candidate, Report, SetAside
from rolefit.privacy.anonymous import Identity, Mentions, anonymize, reference
from rolefit.privacy.redaction import find_contacts, redact, words
from rolefit.resume.model import Resume
from rolefit.text import NAME_LIMIT, clip


class Mask:
    """Hides nothing unless `on`. The references are those of the pack without names."""

    def __init__(self, on: bool, people: Callable[[], Iterable[DocumentSummary]], files: list[PoolFile]) -> None:
        self.on = on
        self._people, self._files = people, files

    def person(self, document_id: str, name: str | None, path: str = "") -> str:
        if self.on:
            return f"Candidate {reference(document_id)}"
        return clip(name or path, NAME_LIMIT) or "(no name)"

    def name(self, candidate: Candidate) -> str:
        return self.person(candidate.document_id, candidate.name, candidate.path)

    def path(self, path: str, document_id: str | None = None) -> str:
        if self.on:
            return f"Candidate {reference(document_id)}" if document_id else f"File {reference(path)}"
        return clip(path, 2 * NAME_LIMIT)

    def file(self, file: PoolFile) -> str:
        return self.path(file.path, file.content.id if isinstance(file.content, DocumentSummary) else None)

    def text(self, text: str) -> str:
        """A note or a message, which may speak of anybody."""
        return redact(text, self._mentions.in_part(text) + find_contacts(text)) if self.on and text else text

    def candidate(self, candidate: Candidate, job: ReportJob, resume: Resume, report: Report | None) -> Candidate:
        """With its quotes, reasons and notes. `report` tells who its possible duplicates are."""
        if not self.on:
            return candidate
        linked = [c for c in report.candidates if c.path in candidate.possible_duplicates] if report else []
        few = Report.model_construct(job=job, candidates=[candidate, *linked], set_aside=[], notices=[])
        shown = anonymize(few, {candidate.document_id: resume}).candidates[0]
        review = shown.review and shown.review.model_copy(update={"note": self.text(shown.review.note)})
        return shown.model_copy(update={"review": review})

    def excerpts(self, resume: Resume, path: str, ranges: list[tuple[int, int]], job: ReportJob | None) -> list[str]:
        """Spans of a resume. A word of the job stays, even where it is the applicant's name too."""
        if not self.on:
            return [resume.text[start:end] for start, end in ranges]
        identity = _identity(resume, path, job)
        return [identity.excerpt(resume.text[start:end], start) for start, end in ranges]

    def hidden_text(self, resume: Resume, path: str) -> str:
        return _identity(resume, path, None).free(resume.hidden_text) if self.on else resume.hidden_text

    @functools.cached_property
    def _mentions(self) -> Mentions:
        people = [_as_candidate(card.id, card.name, card.email, "") for card in self._people()]
        return Mentions(people, [SetAside(path=file.path, reason="unreadable", detail="") for file in self._files])


def _identity(resume: Resume, path: str, job: ReportJob | None) -> Identity:
    asked = [job.title, *(each.text for each in job.requirements)] if job else []
    return Identity(_as_candidate(resume.sha256, resume.name, resume.email, path), resume, words(" ".join(asked)))


def _as_candidate(document_id: str, name: str | None, email: str | None, path: str) -> Candidate:
    return Candidate(rank=0, path=path, source=path, name=name, email=email, document_id=document_id, status="screened")
