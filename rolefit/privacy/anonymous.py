"""Makes a report without the applicants' names, contact details and file names."""

from collections.abc import Iterable, Mapping

from rolefit.model import Candidate, Report, SetAside
from rolefit.privacy.allowlist import allowed
from rolefit.privacy.redaction import MARK, KnownNames, Redactor, job_words
from rolefit.privacy.reference import reference
from rolefit.resume.model import Resume


def anonymize(report: Report, resumes: Mapping[str, Resume]) -> Report:
    """Each candidate's name and paths become "Candidate" and a reference that is the same in every run.

    `resumes` is keyed by `document_id`. Without a candidate's resume, the name and e-mail address that the report knows
    are still hidden, and any contact details. Ids, scores and the offsets of quotes stay.
    """
    labels, asked = labels_by_path(report.candidates), job_words(report.job)
    paths = [each.path for each in report.candidates] + [each.path for each in report.set_aside]
    pool = KnownNames.of(report.candidates, paths).without(asked)
    candidates = [
        anonymous_candidate(each, resumes.get(each.document_id), asked, pool, labels) for each in report.candidates
    ]
    set_aside = [_set_aside(each, number, labels) for number, each in enumerate(report.set_aside, 1)]
    return allowed(report, Redactor(KnownNames(pool.phrases)), candidates=candidates, set_aside=set_aside)


def anonymous_candidate(
    candidate: Candidate, resume: Resume | None, asked: frozenset[str], pool: KnownNames, labels: Mapping[str, str]
) -> Candidate:
    label, duplicates = labels[candidate.path], [labels.get(path, MARK) for path in candidate.possible_duplicates]
    redactor = _redactor(candidate, resume, asked, pool)
    return allowed(candidate, redactor, name=label, path=label, source=label, possible_duplicates=duplicates)


def anonymous_text(report: Report, candidate: Candidate, resume: Resume) -> str:
    """The whole resume, with a mark wherever the applicant's identity stood."""
    return _redactor(candidate, resume, job_words(report.job), KnownNames()).scrub_quote(resume.text, 0)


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
