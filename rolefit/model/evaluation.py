"""What the judges made of one document for one job."""

from collections.abc import Sequence

from pydantic import BaseModel

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment
from rolefit.model.score import Scorecard

CERTAIN = 0.85
"""The confidence from which a built-in verdict is worth escalating for, if the model contradicts it."""


class Evaluation(BaseModel):
    id: str
    document_id: str
    job_id: str
    job_text_hash: str
    requirements: list[Requirement]
    assessments: list[Assessment]
    scorecard: Scorecard
    flags: list[str]
    summary: str
    llm_score: float | None = None
    summary_by_llm: bool = False


def contradictions(requirements: Sequence[Requirement], assessments: Sequence[Assessment]) -> list[str]:
    """A doubt for each certain built-in verdict of which the model says the opposite."""
    return [
        f"The judges disagree on “{asked.text}”: the built-in judge says {found.status}, the LLM {found.llm.status}."
        for asked, found in zip(requirements, assessments, strict=True)
        if found.llm
        and found.source == "built-in"
        and found.confidence >= CERTAIN
        and found.status != found.llm.status
        and "unclear" not in (found.status, found.llm.status)
        and "met" in (found.status, found.llm.status)
    ]
