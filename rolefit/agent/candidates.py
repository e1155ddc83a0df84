"""An applicant and their evaluation, as a candidate in the report."""

import datetime

from rolefit.agent.accounting import Applicant
from rolefit.documents.model import is_partly_read, is_unsure_split
from rolefit.model import Candidate, Evaluation
from rolefit.model.evaluation import contradictions
from rolefit.model.knockout import apply_knockouts
from rolefit.model.score import doubts_at_the_cut
from rolefit.model.verdicts import unjudged

_DOUBTS = {
    "unsure_split": "It is not sure where this person's resume starts and ends in the file. Open the original.",
    "not_a_resume": "This does not read like a resume, and belongs to no other candidate.",
    "other_language": "It is not in English, which the judge and the embedder need, so its score may be too low.",
}
_PARTLY_READ = "Part of the file could not be read, so its score may be too low. Open the original."


def candidate(
    applicant: Applicant,
    evaluation: Evaluation | None,
    rank: int,
    as_of: datetime.date,
    llm: str | None = None,
    cut: float | None = None,
) -> Candidate:
    """Without an evaluation, make one who was only screened.

    `llm` names the run's model. `cut` is the score at the end of the shortlist. Where there is one, only doubts that
    could cross it need a review.
    """
    file, document = applicant.file, applicant.document
    raised = {
        "possible_duplicate": applicant.shares_contact or applicant.near_copy,
        "unsure_split": is_unsure_split(document.warnings),
        "edited": file.edited,
        "hidden_text": bool(document.hidden_text),
        "ocr": document.ocr,
        "not_a_resume": document.kind != "resume",
        "other_language": document.language not in (None, "en"),
    }
    flags = [flag for flag, holds in raised.items() if holds]
    found = Candidate(
        rank=rank,
        path=file.path,
        source=file.source,
        name=document.name,
        email=document.email,
        profile=document.career.on(as_of),
        document_id=document.id,
        status="screened",
        flags=flags,
        doubts=[_DOUBTS[flag] for flag in flags if flag in _DOUBTS]
        + [_PARTLY_READ] * is_partly_read(document.warnings),
        possible_duplicates=applicant.possible_duplicates,
        first_seen=document.first_seen,
        warnings=document.warnings,
        hidden_text=document.hidden_text,
    )
    if evaluation is None:
        return found
    scorecard = evaluation.scorecard
    judged = evaluation.requirements, evaluation.assessments
    doubts = found.doubts + (scorecard.doubts if cut is None else doubts_at_the_cut(*judged, scorecard, cut))
    doubts += contradictions(*judged)
    assessed = found.model_copy(
        update={
            "evaluation_id": evaluation.id,
            "score": scorecard.score,
            "computed_score": scorecard.score,
            "llm_score": evaluation.llm_score,
            "verdict": scorecard.verdict,
            "confidence": scorecard.confidence,
            "status": "escalated" if doubts else "completed",
            "summary": evaluation.summary,
            "summary_by": "llm" if evaluation.summary_by_llm else "built-in",
            "flags": flags + evaluation.flags,
            "doubts": doubts,
            "parts": scorecard.parts,
            "requirement_points": scorecard.requirement_points,
            "assessments": evaluation.assessments,
        }
    )
    if evaluation.llm_score is not None:
        assessed.llm_model, assessed.llm_unjudged = llm, len(unjudged(*judged))
    return apply_knockouts(evaluation.requirements, assessed)
