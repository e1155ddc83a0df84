"""What the judges made of one document for one job."""

from pydantic import BaseModel

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment
from rolefit.model.score import Scorecard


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
