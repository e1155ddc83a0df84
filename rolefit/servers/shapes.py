"""The arguments and results of the tools for resumes and reviews, and those that several groups of tools share."""

from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field

from rolefit.mcp.tools import Arguments
from rolefit.model import Candidate, Decision, ProfileSummary, Report, ReportJob, Requirement, Status, Verdict
from rolefit.model.decision import Action
from rolefit.resume.model import SectionKind
from rolefit.service.library import DocType
from rolefit.service.ranking import ScoredEvidence

Path = Annotated[str, Field(min_length=1)]
Text = Annotated[str, Field(min_length=1, max_length=2000)]


class ForJob(Arguments):
    job: Path
    """The job description's file."""


class RankResumes(ForJob):
    resumes: str | None = None
    """A folder or a ZIP. By default, the resume folder."""
    top: int | None = Field(None, ge=1, le=100)
    """The shortlist's size. By default, the server's --top."""
    out: str | None = None
    """A folder, such as logs, in which to write the whole report as Markdown, JSON and HTML."""
    compact: bool = False
    """Give a few lines and one quote for each person. lookup_evaluation_result has the rest, by evaluation_id."""
    counts_only: bool = False
    """Name nobody, so that you can go on to judge them blind."""


class Counts(BaseModel):
    files: int
    candidates: int
    shortlisted: int
    escalated: int
    screened: int
    lacks_knockout: int
    set_aside: int


class InterviewQuestion(BaseModel):
    requirement: str
    question: str


_Known = TypeVar("_Known")
IfAny = Annotated[_Known | None, Field(default=None, exclude_if=lambda value: value is None)]


class CompactCandidate(BaseModel, use_attribute_docstrings=True):
    rank: int | None
    name: str | None
    source: str
    evaluation_id: str | None
    who: IfAny[str]
    """Their latest position, years, degree and location."""
    score: float | None
    llm_score: IfAny[float]
    verdict: Verdict | None
    statuses: dict[str, str]
    """The ids of the scored requirements, by their status."""
    llm_differs: IfAny[str]
    """The model's status, where it is another."""
    quote: IfAny[str]
    """For their strongest requirement, after its id."""
    tags: IfAny[list[str]]
    """Their decision and flags, and whether they are escalated, corrected or partly_judged."""


class CompactJob(BaseModel):
    path: str
    title: str
    requirements: dict[str, str]


class Shortlist(Report, use_attribute_docstrings=True):
    job: ReportJob | CompactJob  # type: ignore[assignment]
    candidates: list[Candidate] | list[CompactCandidate]  # type: ignore[assignment]
    to_ask: list[InterviewQuestion]
    """To ask everyone at interview. These requirements are not scored, and `unclear` for all."""
    counts: Counts
    report_files: list[str]


class SearchDocuments(Arguments):
    query: Text
    top_k: int = Field(5, ge=1, le=50)
    doc_type: DocType | None = None
    path: str | None = None
    """Only this file or folder."""
    section: SectionKind | None = None


class FindPeople(Arguments):
    query: Text
    """Such as: title:accountant AND (SAP OR Oracle) NOT "accounts payable" years:5"""
    resumes: str | None = None
    """A folder or a ZIP. By default, the resume folder."""
    limit: int = Field(10, ge=1, le=50)
    offset: int = Field(0, ge=0)


class GetProfile(Arguments):
    resume: Path


class PersonProfile(BaseModel, use_attribute_docstrings=True):
    source: str
    document_id: str
    name: str | None
    profile: ProfileSummary
    json_resume: dict[str, Any]
    """Positions, degrees, certificates, languages and skills, in the JSON Resume schema."""
    warnings: list[str]
    """What the reader noticed in the file."""


class RetrieveEvidence(Arguments):
    resume: Path
    requirement: Text
    top_k: int = Field(3, ge=1, le=12)


class EvidenceList(BaseModel):
    evidence: list[ScoredEvidence]


class CompareResumeToJob(Arguments):
    resume: Path
    job: Path
    force_rerun: bool = False
    """Judge afresh, even if nothing has changed."""


class Compared(Candidate):
    cached: bool
    requirements: list[Requirement]
    to_ask: list[InterviewQuestion]
    notices: list[str]


class CaptureReviewerFeedback(Arguments):
    evaluation_id: Path
    decision: Action
    """approve puts the person on the shortlist and reject takes them off it, until an undo. override changes only the
    verdict shown, and an undo takes it back when there is nothing else to undo."""
    reviewer: str = Field(min_length=1, max_length=200)
    """The person who decided."""
    note: str = Field("", max_length=5000)
    verdict: Verdict | None = None
    """For an override alone."""
    criteria: list[Text] = Field([], max_length=200)
    """For a rejection alone: the ids of the requirements that it rests on, such as R3."""


class StoredDecision(Decision, use_attribute_docstrings=True):
    evaluation_id: str
    reason_for_applicant: str
    """For a rejection that names criteria: a sentence that can be sent to the applicant."""
    notices: list[str]
    """What other reviewers had recorded about this person. Tell the user."""


class CorrectAssessment(Arguments):
    evaluation_id: Path
    requirement: Text
    """Its id in that evaluation, such as R3, or its text."""
    status: Literal["met", "partial", "missing", "unclear", "undo"]
    reviewer: str = Field(min_length=1, max_length=200)
    """The person who made the correction."""
    quote: str = Field("", max_length=2000)
    """Words of the resume that show it. met and partial need this or a note."""
    note: str = Field("", max_length=5000)
    """How it is known, such as from an interview."""


class SimilarApplicant(BaseModel, use_attribute_docstrings=True):
    evaluation_id: str | None
    path: str
    name: str | None
    status: Status
    """The status that they have now."""
    quote: str


class Corrected(Candidate, use_attribute_docstrings=True):
    similar: list[SimilarApplicant]
    """Others whose resumes say much the same. Offer them to the user, and correct only those that the user accepts."""
    notices: list[str]
    """What other reviewers had recorded about this person. Tell the user."""


class LookupEvaluationResult(Arguments):
    evaluation_id: str | None = None
    resume: str | None = None
    job: str | None = None
    status: Literal["completed", "escalated", "screened"] | None = None
    """escalated gives the review queue."""
    limit: int = Field(20, ge=1, le=200)
    offset: int = Field(0, ge=0)
    compact: bool = False
    """Give a few lines and one quote for each person."""


class StoredResult(Candidate, use_attribute_docstrings=True):
    job: str
    """The job description's path."""


class CompactResult(CompactCandidate):
    job: str
    shortlisted: bool


class EvaluationList(BaseModel, use_attribute_docstrings=True):
    evaluations: list[StoredResult] | list[CompactResult]
    total: int
    """How many fit. Raise `offset` for the rest."""
    notices: list[str]
