"""Makes a report without the applicants' names, contact details and file names."""

from collections.abc import Iterable, Mapping

from rolefit.model import Candidate, Report, SetAside
from rolefit.privacy.allowlist import allowed
from rolefit.privacy.known import KnownNames
from rolefit.privacy.redaction import MARK, NOBODY, Redactor, job_words
from rolefit.privacy.reference import reference
from rolefit.resume.model import Resume

NO_NAME = "No name was found in this resume, so none could be hidden. If it has one, it may show."


def anonymize(report: Report, resumes: Mapping[str, Resume], others: KnownNames = NOBODY) -> Report:
    """Each candidate's name and paths become "Candidate" and a reference that is the same in every run.

    `resumes` is keyed by `document_id`. Without a candidate's resume, the name and e-mail address that the report knows
    are still hidden, and any contact details. Ids, scores and the offsets of quotes stay. `others` are the people
    outside the report of whom a note or a resume may speak.
    """
    labels, asked = labels_by_path(report.candidates), job_words(report.job)
    pool = (names_in(report) | others).without(asked)
    candidates = [
        anonymous_candidate(each, resumes.get(each.document_id), asked, pool, labels) for each in report.candidates
    ]
    set_aside = [_set_aside(each, number, labels) for number, each in enumerate(report.set_aside, 1)]
    return allowed(report, Redactor(KnownNames(pool.phrases)), candidates=candidates, set_aside=set_aside)


def names_in(report: Report) -> KnownNames:
    paths = [each.path for each in report.candidates] + [each.path for each in report.set_aside]
    return KnownNames.of(report.candidates, paths)


def anonymous_candidate(
    candidate: Candidate, resume: Resume | None, asked: frozenset[str], pool: KnownNames, labels: Mapping[str, str]
) -> Candidate:
    label, duplicates = labels[candidate.path], [labels.get(path, MARK) for path in candidate.possible_duplicates]
    redactor = _redactor(candidate, resume, asked, pool)
    shown = allowed(candidate, redactor, name=label, path=label, source=label, possible_duplicates=duplicates)
    return shown if candidate.name else shown.model_copy(update={"warnings": [NO_NAME, *shown.warnings]})


def anonymous_text(report: Report, candidate: Candidate, resume: Resume, others: KnownNames) -> str:
    """The whole resume, with a mark wherever an applicant's identity stood."""
    return _redactor(candidate, resume, job_words(report.job), others).scrub_quote(resume.text, 0)


def _redactor(candidate: Candidate, resume: Resume | None, asked: frozenset[str], pool: KnownNames) -> Redactor:
    paths = [candidate.path, candidate.source, *candidate.possible_duplicates]
    return Redactor.of_applicant(candidate, paths, resume, asked, pool)


def labels_by_path(candidates: Iterable[Candidate]) -> dict[str, str]:
    """What each candidate is called where names are hidden. No two have the same label."""
    taken: dict[str, str] = {}
    for candidate in candidates:
        label = f"Candidate {reference(candidate.document_id)}"
        taken[f"{label} ({candidate.rank})" if label in taken else label] = candidate.path
    return {path: label for label, path in taken.items()}


def _set_aside(file: SetAside, number: int, labels: Mapping[str, str]) -> SetAside:
    redactor = Redactor(KnownNames.of([], [file.path, file.source]))
    owner = file.belongs_to and labels.get(file.belongs_to, MARK)
    shown = allowed(file, redactor, path=file.path and f"File {number}", belongs_to=owner)
    # The detail of a file that belongs to somebody is about that person, and the reason already says the rest.
    return shown.model_copy(update={"detail": ""}) if owner else shown
