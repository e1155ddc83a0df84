"""A candidate's result, and a ranking's order, once reviewers have corrected some statuses."""

from collections.abc import Sequence

from rolefit.model.decision import Correction
from rolefit.model.doubts import with_doubts
from rolefit.model.job import Requirement
from rolefit.model.judgement import Judgement
from rolefit.model.notices import criteria_notices
from rolefit.model.ordering import ranked
from rolefit.model.report import Candidate, Report
from rolefit.model.score import scorecard
from rolefit.model.summary import summarize


def corrected(
    candidate: Candidate, requirements: Sequence[Requirement], corrections: Sequence[Correction], cut: float | None
) -> Candidate:
    """Score the candidate again with the corrections that name one of these requirements. The others lie dormant."""
    scored = [each for each in requirements if each.use != "ask"]
    applied = {requirement: each for requirement in scored for each in corrections if each.is_about(requirement)}
    judgements = {
        requirement.id: Judgement(source="reviewer", status=each.status, reason=_reason(each), evidence=each.evidence)
        for requirement, each in applied.items()
        if each.status
    }
    if not judgements:
        return candidate
    assessments = [
        each.with_judgement(judgements[each.requirement]) if each.requirement in judgements else each
        for each in candidate.assessments
    ]
    card = scorecard(requirements, assessments, candidate.parts[1:])
    by_llm = scorecard(requirements, [each.for_llm_score() for each in assessments], candidate.parts[1:])
    changes = {
        "assessments": assessments,
        "corrections": list(applied.values()),
        "score": card.score,
        "llm_score": None if candidate.llm_score is None else by_llm.score,
        "verdict": card.verdict,
        "confidence": card.confidence,
        "parts": card.parts,
        "requirement_points": card.requirement_points,
        "summary": summarize(requirements, assessments, card),  # a model's summary may say what was just corrected
        "summary_by": "built-in",
    }
    return with_doubts(candidate.model_copy(update=changes), requirements, card, cut)


def with_candidates(stored: Report, candidates: list[Candidate]) -> Report:
    """Put reviewed candidates in a stored ranking, with the order and notices that models and corrections give."""
    report = stored.model_copy(update={"candidates": candidates})
    if not any(each.rank and (each.corrections or each.llm_model) for each in candidates):
        return report
    if any(each.assessments for each in stored.candidates):  # a ranking is often loaded without them
        before, after = (criteria_notices(r.job.requirements, r.candidates, r.settings.top) for r in (stored, report))
        kept = [each for each in stored.notices if each in after or each not in before]
        report.notices = kept + [each for each in after if each not in before]
    return report.model_copy(update={"candidates": ranked(candidates)})


def _reason(correction: Correction) -> str:
    """The note stays out of it, since a reason goes wherever the assessment does, and a note is private."""
    return f"Corrected by {correction.reviewer}."
