"""Cuts a report down to its shortlist, with no trace of anybody else, for a pack that leaves the recruiter's hands."""

from pathlib import PurePosixPath

from rolefit.model import Candidate, Report
from rolefit.privacy.redaction import KnownNames, job_words, redact


def shortlist_alone(report: Report) -> Report:
    chosen = [each for each in report.candidates if each.shortlisted]
    rest = [each for each in report.candidates if not each.shortlisted]
    paths = {each.path for each in chosen}
    theirs = KnownNames.of(chosen, paths)
    others = KnownNames.of(rest, [each.path for each in rest] + [each.path for each in report.set_aside])
    others = others.without(theirs.phrases | theirs.words | job_words(report.job))
    candidates = [_without_others(each, paths, others) for each in chosen]
    notices = [notice for notice in report.notices if not others.in_full(notice)]
    # The manager has no use for the recruiter's own folders.
    job = report.job.model_copy(update={"path": "", "title": report.job.title or PurePosixPath(report.job.path).stem})
    return report.model_copy(
        update={"job": job, "candidates": candidates, "set_aside": [], "notices": notices, "resumes": ""}
    )


def _without_others(candidate: Candidate, chosen: set[str], others: KnownNames) -> Candidate:
    duplicates, review = [path for path in candidate.possible_duplicates if path in chosen], candidate.review
    return candidate.model_copy(
        update={
            "possible_duplicates": duplicates,
            "flags": [flag for flag in candidate.flags if flag != "possible_duplicate" or duplicates],
            "doubts": [redact(doubt, others.in_full(doubt)) for doubt in candidate.doubts],
            "warnings": [redact(warning, others.in_full(warning)) for warning in candidate.warnings],
            "review": review and review.model_copy(update={"note": redact(review.note, others.in_part(review.note))}),
        }
    )
