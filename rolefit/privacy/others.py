"""Cuts a report down to its shortlist, with no trace of anybody else, for a pack that leaves the recruiter's hands."""

from collections.abc import Callable
from pathlib import PurePosixPath
from typing import TypeVar

from rolefit.model import Candidate, Decision, Report
from rolefit.privacy.known import KnownNames
from rolefit.privacy.redaction import job_words, redact

Entry = TypeVar("Entry", bound=Decision)


def has_notes(report: Report) -> bool:
    """Whether a reviewer wrote a note on anybody who is shortlisted."""
    chosen = [each for each in report.candidates if each.shortlisted]
    return any(made and made.note for c in chosen for made in (c.review, *c.other_decisions, *c.corrections))


def shortlist_alone(report: Report, elsewhere: KnownNames, *, notes: bool) -> Report:
    """`elsewhere` names the applicants to other jobs. Without `notes`, no reviewer's note is kept."""
    chosen = [each for each in report.candidates if each.shortlisted]
    rest = [each for each in report.candidates if not each.shortlisted]
    paths = {each.path for each in chosen}
    theirs = KnownNames.of(chosen, paths)
    others = KnownNames.of(rest, [each.path for each in rest] + [each.path for each in report.set_aside])
    others = (others | elsewhere).without(theirs.phrases | theirs.words | job_words(report.job))

    def rewrite(note: str) -> str:
        return redact(note, others.in_part(note)) if notes else ""

    candidates = [_with_notes(_without_others(each, paths, others), rewrite) for each in chosen]
    notices = [notice for notice in report.notices if not others.in_full(notice)]
    # The manager has no use for the recruiter's own folders.
    job = report.job.model_copy(update={"path": "", "title": report.job.title or PurePosixPath(report.job.path).stem})
    return report.model_copy(
        update={"job": job, "candidates": candidates, "set_aside": [], "notices": notices, "resumes": ""}
    )


def _without_others(candidate: Candidate, chosen: set[str], others: KnownNames) -> Candidate:
    duplicates = [path for path in candidate.possible_duplicates if path in chosen]
    return candidate.model_copy(
        update={
            "possible_duplicates": duplicates,
            "flags": [flag for flag in candidate.flags if flag != "possible_duplicate" or duplicates],
            "doubts": [redact(doubt, others.in_full(doubt)) for doubt in candidate.doubts],
            "warnings": [redact(warning, others.in_full(warning)) for warning in candidate.warnings],
        }
    )


def _with_notes(candidate: Candidate, rewrite: Callable[[str], str]) -> Candidate:
    def rewritten(made: Entry) -> Entry:
        return made.model_copy(update={"note": rewrite(made.note)})

    return candidate.model_copy(
        update={
            "review": candidate.review and rewritten(candidate.review),
            "other_decisions": [rewritten(each) for each in candidate.other_decisions],
            "corrections": [rewritten(each) for each in candidate.corrections],
        }
    )
