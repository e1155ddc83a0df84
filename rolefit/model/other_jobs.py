"""For a good applicant who is not shortlisted, the other open job that suits them."""

from collections.abc import Iterable

from rolefit.model.knockout import lacks_knockout
from rolefit.model.report import Candidate, OtherJob, Report
from rolefit.model.shortlist import decided, verdict_shown


def with_other_jobs(report: Report, others: Iterable[Report]) -> Report:
    """Give each candidate off the shortlist the best of the other rankings' jobs that suits them, if any does.

    All the reports must have the reviewers' decisions laid over them.
    """
    waiting = {each.document_id: each for each in report.candidates if not each.shortlisted}
    offers = [
        (there.document_id, OtherJob(path=other.job.path, title=other.job.title, score=there.score, verdict=verdict))
        for other in others
        if other.job.id != report.job.id
        for there in other.candidates
        if there.document_id in waiting and there.score is not None and (verdict := verdict_shown(there))
        if _suits(there, waiting[there.document_id])
    ]
    best = dict(sorted(offers, key=lambda offer: offer[1].score))
    candidates = [
        each.model_copy(update={"other_job": best[each.document_id]}) if each.document_id in best else each
        for each in report.candidates
    ]
    return report.model_copy(update={"candidates": candidates})


def _suits(there: Candidate, here: Candidate) -> bool:
    """A place on a shortlist is not enough by itself, since a small pool puts weak matches on it."""
    if lacks_knockout(there) or decided(there) == "reject":
        return False
    verdict = verdict_shown(there)
    return verdict == "strong_match" or (verdict == "possible_match" and (there.score or 0) > (here.score or 0))
