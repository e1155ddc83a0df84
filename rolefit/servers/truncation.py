"""Results cut to fit a model's context."""

from collections.abc import Sequence
from typing import TypeVar

from rolefit.model import Candidate, Report, ReportJob
from rolefit.model.knockout import lacks_knockout
from rolefit.reports.questions import questions_for_everyone
from rolefit.servers.shapes import Counts, InterviewQuestion, Shortlist
from rolefit.text import clip

Listed = TypeVar("Listed", bound=Candidate)

ASSESSMENT_CHARACTERS = 40_000
"""About 10,000 tokens. Hosts refuse a result from about 25,000."""
_HIDDEN_TEXT_CHARACTERS = 300
_FILES_SET_ASIDE = 20


def brief(candidates: Sequence[Listed]) -> tuple[list[Listed], list[str]]:
    """The candidates, with assessments for as many of the first as fit, and a notice if any were left out."""
    room, kept, cut = ASSESSMENT_CHARACTERS, list[Listed](), 0
    for candidate in candidates:
        changes: dict[str, object] = {"hidden_text": clip(candidate.hidden_text, _HIDDEN_TEXT_CHARACTERS)}
        room -= sum(len(each.model_dump_json()) for each in candidate.assessments)
        if room < 0 and kept and candidate.assessments:
            changes |= {"assessments": [], "requirement_points": {}}
            cut += 1
        kept.append(candidate.model_copy(update=changes))
    notice = (
        f"To stay short, the last {cut} have no assessments here. Look one up by its evaluation_id for them, "
        "or set compact for everyone's statuses."
    )
    return kept, [notice] * bool(cut)


def shortlist_of(report: Report, files: list[str]) -> Shortlist:
    everyone, aside = report.candidates, report.set_aside
    candidates, notices = brief([each for each in everyone if each.shortlisted])
    if len(aside) > _FILES_SET_ASIDE:
        notices.append(f"Only {_FILES_SET_ASIDE} of the files set aside are listed. Give `out` for the whole report.")
    counts = Counts(
        files=len(everyone) + len(aside),
        candidates=len(everyone),
        shortlisted=len(candidates),
        escalated=sum(each.status == "escalated" for each in everyone),
        screened=sum(each.status == "screened" for each in everyone),
        lacks_knockout=sum(map(lacks_knockout, everyone)),
        set_aside=len(aside),
    )
    # Those that could not be read matter most: each may be a person who was not ranked.
    shown = sorted(aside, key=lambda each: each.belongs_to is not None)[:_FILES_SET_ASIDE]
    cut = {"candidates": candidates, "set_aside": shown, "notices": report.notices + notices}
    return Shortlist(**{**dict(report), **cut}, to_ask=to_ask(report.job), counts=counts, report_files=files)


def to_ask(job: ReportJob) -> list[InterviewQuestion]:
    return [InterviewQuestion(requirement=id, question=text) for id, text in questions_for_everyone(job)]
