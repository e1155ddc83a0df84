"""An applicant and their evaluation, as a candidate in the report."""

import datetime

from rolefit.agent.accounting import Applicant
from rolefit.documents.model import is_unsure_split
from rolefit.model import Candidate, Evaluation
from rolefit.model.doubts import file_doubts, with_doubts
from rolefit.model.verdicts import unjudged


def candidate(
    applicant: Applicant, evaluation: Evaluation | None, rank: int, as_of: datetime.date, llm: str | None = None
) -> Candidate:
    """Without an evaluation, make one who was only screened. `llm` names the run's model."""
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
        doubts=file_doubts(flags, document.warnings),
        possible_duplicates=applicant.possible_duplicates,
        first_seen=document.first_seen,
        warnings=document.warnings,
        hidden_text=document.hidden_text,
    )
    if evaluation is None:
        return found
    scorecard = evaluation.scorecard
    assessed = found.model_copy(
        update={
            "evaluation_id": evaluation.id,
            "score": scorecard.score,
            "computed_score": scorecard.score,
            "llm_score": evaluation.llm_score,
            "verdict": scorecard.verdict,
            "confidence": scorecard.confidence,
            "summary": evaluation.summary,
            "summary_by": "llm" if evaluation.summary_by_llm else "built-in",
            "flags": flags + evaluation.flags,
            "parts": scorecard.parts,
            "requirement_points": scorecard.requirement_points,
            "assessments": evaluation.assessments,
        }
    )
    if evaluation.llm_score is not None:
        assessed.llm_model, assessed.llm_unjudged = llm, len(unjudged(evaluation.requirements, evaluation.assessments))
    return with_doubts(assessed, evaluation.requirements, scorecard, None)
