"""Shows names and files in the app: as they are, or under Hide names with each applicant as a reference."""

import functools
from collections.abc import Callable, Iterable

from rolefit.model import Candidate, DocumentSummary, PoolFile, ProfileSummary, Report, ReportJob, SetAside
from rolefit.privacy.allowlist import Model, allowed
from rolefit.privacy.anonymous import NO_NAME, anonymous_candidate, labels_by_path
from rolefit.privacy.known import KnownNames
from rolefit.privacy.redaction import Redactor, job_words
from rolefit.privacy.reference import reference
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

    def profile(self, candidate: Candidate) -> ProfileSummary:
        if not self.on:
            return candidate.profile
        redactor = Redactor.of_applicant(candidate, [candidate.path], None, frozenset(), self._pool)
        return allowed(candidate.profile, redactor)

    def path(self, path: str, document_id: str | None = None) -> str:
        if self.on:
            return f"Candidate {reference(document_id)}" if document_id else f"File {reference(path)}"
        return clip(path, 2 * NAME_LIMIT)

    def file(self, file: PoolFile) -> str:
        return self.path(file.path, file.document.id if file.document else None)

    def text(self, text: str) -> str:
        """Hides everybody in a note or a message."""
        return Redactor(pool=self._pool).scrub(text) if self.on and text else text

    def decision(self, decision: Model) -> Model:
        """Hides everybody in a decision or a correction."""
        return allowed(decision, Redactor(pool=self._pool)) if self.on else decision

    def set_aside(self, file: SetAside, owner_id: str | None) -> SetAside:
        """Hides a file's names. `owner_id` is the document of the resume that the file belongs to."""
        path = file.path and self.path(file.path, file.document_id)
        paths = {"path": path, "belongs_to": file.belongs_to and self.path(file.belongs_to, owner_id)}
        return allowed(file, Redactor(pool=self._pool), **paths) if self.on else file.model_copy(update=paths)

    def candidate(
        self, candidate: Candidate, job: ReportJob, resume: Resume | None, report: Report | None
    ) -> Candidate:
        """Hides a candidate in their quotes, reasons and notes. `report` tells who their possible duplicates are."""
        if not self.on:
            return candidate
        linked = [each for each in report.candidates if each.path in candidate.possible_duplicates] if report else []
        return anonymous_candidate(candidate, resume, job_words(job), self._pool, labels_by_path([candidate, *linked]))

    def excerpts(self, resume: Resume, path: str, ranges: list[tuple[int, int]], job: ReportJob | None) -> list[str]:
        """Returns these spans of a resume. A word of the job stays, even where it is the applicant's name too."""
        if not self.on:
            return [resume.text[start:end] for start, end in ranges]
        redactor = self._redactor(resume, path, job)
        return [redactor.scrub_quote(resume.text[start:end], start) for start, end in ranges]

    def hidden_text(self, resume: Resume, path: str) -> str:
        return self._redactor(resume, path, None).scrub_own(resume.hidden_text) if self.on else resume.hidden_text

    def caveat(self, resume: Resume) -> str:
        """What to say beside a resume in which there was no name to hide."""
        return NO_NAME if self.on and not resume.name else ""

    def _redactor(self, resume: Resume, path: str, job: ReportJob | None) -> Redactor:
        return Redactor.of_applicant(resume, [path], resume, job_words(job) if job else frozenset(), self._pool)

    @functools.cached_property
    def _pool(self) -> KnownNames:
        return KnownNames.of(list(self._people()), [file.path for file in self._files])
