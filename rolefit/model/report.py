"""The report: what `--json` prints, and what every other format is made from."""

from typing import Literal, NamedTuple, Self

from pydantic import BaseModel, field_validator, model_validator

from rolefit.model.decision import Correction, Decision
from rolefit.model.job import ADVERT_EDITED, OpenJob, ReportJob
from rolefit.model.judgement import Assessment
from rolefit.model.profile import ProfileSummary
from rolefit.model.score import ScorePart, Verdict

_ADVICE_IN_OLD_RUNS = "The job's saved criteria are used in place of its text. --reset-criteria goes back to the text."
_EDITED_IN_OLD_RUNS = f"{_ADVICE_IN_OLD_RUNS} The job has been edited since they were saved."


class OtherJob(BaseModel):
    """Another open job that suits a candidate, with their result for it."""

    path: str
    title: str
    score: float
    verdict: Verdict


class Candidate(BaseModel):
    rank: int | None
    """Never None in a ranking. A single result has none where its resume is not in the job's latest ranking."""
    path: str
    source: str
    name: str | None
    email: str | None
    profile: ProfileSummary = ProfileSummary()
    document_id: str
    evaluation_id: str | None = None
    score: float | None = None
    computed_score: float | None = None
    """The score without the reviewers' corrections."""
    llm_score: float | None = None
    llm_model: str | None = None
    """The model whose verdicts are the assessments' `llm`."""
    llm_unjudged: int = 0
    """How many scored requirements that model has not judged. Its score moves only those for whom this is 0."""
    verdict: Verdict | None = None
    """The verdict that follows from `score`. An override is in `review` or `other_decisions`."""
    confidence: float | None = None
    status: Literal["completed", "escalated", "screened"]
    summary: str = ""
    summary_by: Literal["built-in", "llm"] = "built-in"
    flags: list[str] = []
    review: Decision | None = None
    """The approval or rejection that stands, and else the override."""
    other_decisions: list[Decision] = []
    """An override that stands beside `review`, and other reviewers' approvals or rejections that it replaced."""
    corrections: list[Correction] = []
    """Who corrected which requirement, with their notes. The assessments have the corrected statuses."""
    shortlisted: bool = False
    """After the reviewers' decisions. Possible duplicates share one place; one that was rejected is left out."""
    possible_duplicates: list[str] = []
    """The paths of the other resumes that may be this person's, by their contact details or their text."""
    other_job: OtherJob | None = None
    """For someone who is not shortlisted: the open job that suits them best, if any does."""
    first_seen: str | None = None
    doubts: list[str] = []
    """Why the candidate was escalated."""
    warnings: list[str] = []
    """What the reader noticed in the file."""
    hidden_text: str = ""
    parts: list[ScorePart] = []
    requirement_points: dict[str, float] = {}
    assessments: list[Assessment] = []

    @model_validator(mode="after")
    def _default_computed_score(self) -> Self:
        if self.computed_score is None:
            self.computed_score = self.score
        return self


class SetAside(BaseModel):
    path: str | None
    reason: Literal["duplicate", "attachment", "unreadable", "unsupported", "replaced", "removed", "erased"]
    detail: str
    belongs_to: str | None = None
    source: str | None = None
    document_id: str | None = None


class ReportSettings(BaseModel):
    as_of: str
    embeddings: str | None
    """None where the run had keywords alone."""
    llm: str | None
    depth: int | Literal["all"]
    top: int
    scoring_version: int


class Report(BaseModel):
    format: int = 1
    run_id: str
    created: str
    resumes: str
    settings: ReportSettings
    job: ReportJob
    notices: list[str] = []
    """What a reader should know of this run: a fallback that was taken, a criterion that was left out."""
    candidates: list[Candidate]
    set_aside: list[SetAside]

    def find(self, document_id: str) -> Candidate | None:
        return next((each for each in self.candidates if each.document_id == document_id), None)

    @field_validator("notices")
    @classmethod
    def _upgrade_stored_notices(cls, notices: list[str]) -> list[str]:
        """Runs that the first release stored have advice for the command line among their notices."""
        return [
            ADVERT_EDITED if each == _EDITED_IN_OLD_RUNS else each for each in notices if each != _ADVICE_IN_OLD_RUNS
        ]


class PastRun(NamedTuple):
    head: Report
    """Without its candidates and its files set aside."""
    job_location: str
    job_text_hash: str
    candidates: int
    last_decision: int
    """The number at which the log of decisions ended when the run was stored."""

    def predates(self, opened: OpenJob) -> bool:
        """True if the job's text or its criteria have changed since this run."""
        return self.job_text_hash != opened.text_hash or self.head.job.requirements != opened.job.requirements


class PastResult(NamedTuple):
    candidate: Candidate
    location: str
    job_id: str
    job_location: str
