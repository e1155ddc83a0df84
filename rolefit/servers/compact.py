"""Compact results: a few lines and one quote for each person, so that a whole shortlist fits a model's context."""

import json
from typing import get_args

from rolefit.model import Candidate, Report, Status
from rolefit.model.shortlist import decided, verdict_shown
from rolefit.reports import wording
from rolefit.servers.shapes import CompactCandidate, CompactJob, InterviewQuestion, Shortlist
from rolefit.servers.truncation import shortlist_of
from rolefit.text import clip

CHARACTERS, PEOPLE = 12_000, 15
"""A shortlist of so many stays under so many characters. A longer one gets room in proportion."""
_WIDTHS = (160, 120, 90, 70, 50, 35, 20)
"""The lengths to which quotes and other texts are cut, each tried in turn until the result fits."""
_FILES_SET_ASIDE = 3
_NOTICE_CHARACTERS = 400


def compact_shortlist(report: Report, files: list[str], *, people: bool = True) -> Shortlist:
    """Without `people` it names nobody, not even by a file that was set aside."""
    whole = shortlist_of(report, files)
    listed = [each for each in report.candidates if each.shortlisted and people]
    aside = [each for each in whole.set_aside if each.belongs_to is None and people][:_FILES_SET_ASIDE]
    more = ["Not every file set aside is listed. Give `out` for the whole report."] * (
        len(aside) < whole.counts.set_aside
    )
    for width in _WIDTHS:
        asked = {each.id: f"{clip(each.text, width)} ({wording.priority(each)})" for each in report.job.scored}
        changes = {
            "job": CompactJob(path=report.job.path, title=report.job.title, requirements=asked),
            "candidates": [compact_candidate(each, width) for each in listed],
            "set_aside": [each.model_copy(update={"detail": clip(each.detail, width)}) for each in aside],
            "to_ask": [InterviewQuestion(requirement=r.id, question=clip(r.text, width)) for r in report.job.to_ask],
            "notices": [clip(each, _NOTICE_CHARACTERS) for each in report.notices] + more,
        }
        result = whole.model_copy(update=changes)
        if len(json.dumps(result.model_dump())) < CHARACTERS * max(1, len(listed) / PEOPLE):
            break
    return result


def compact_candidate(candidate: Candidate, width: int = _WIDTHS[0]) -> CompactCandidate:
    statuses: dict[str, list[str]] = {status: [] for status in get_args(Status)}
    for each in candidate.assessments:
        if each.requirement in candidate.requirement_points:  # the others are to ask, and unclear for everyone
            statuses[each.status].append(each.requirement)
    return CompactCandidate(
        rank=candidate.rank,
        name=clip(candidate.name or "", wording.FACT_LIMIT) or None,
        source=candidate.source,
        evaluation_id=candidate.evaluation_id,
        who=clip(wording.who(candidate.profile), width) or None,
        score=candidate.score,
        llm_score=candidate.llm_score,
        verdict=verdict_shown(candidate),
        statuses={status: " ".join(ids) for status, ids in statuses.items() if ids},
        llm_differs=", ".join(
            f"{each.requirement} {each.llm.status}"
            for each in candidate.assessments
            if each.llm and each.llm.status != each.status
        )
        or None,
        quote=_best_quote(candidate, width),
        tags=_tags(candidate) or None,
    )


def _best_quote(candidate: Candidate, width: int) -> str | None:
    """The quote for the met requirement that earned most, or else for a partial one. A model's verdicts count here."""
    points, counted = candidate.requirement_points, (each.for_llm_score() for each in candidate.assessments)
    shown = [each for each in counted if each.evidence and each.status in ("met", "partial")]
    best = max(shown, key=lambda each: (each.status == "met", points.get(each.requirement, 0)), default=None)
    return f"{best.requirement}: {clip(best.evidence[0].quote, width)}" if best else None


def _tags(candidate: Candidate) -> list[str]:
    tags = [decided(candidate), "corrected" if candidate.corrections else None, *candidate.flags]
    tags += [candidate.status if candidate.status != "completed" else None]
    return list(filter(None, [*tags, "partly_judged" if candidate.llm_unjudged else None]))
