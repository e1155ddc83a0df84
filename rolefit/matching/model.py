"""What passes between the four stages."""

from functools import cached_property
from typing import Literal, Self

from pydantic import BaseModel

from rolefit.resume.model import Resume, blank

Status = Literal["met", "partial", "missing", "unclear"]
Verdict = Literal["strong_match", "possible_match", "weak_match"]


class Requirement(BaseModel, frozen=True):
    id: str
    text: str
    priority: Literal["must", "nice"]
    weight: float = 1.0


class Job(BaseModel):
    title: str
    text: str
    requirements: list[Requirement]
    warnings: list[str] = []


class Subject(BaseModel):
    """A resume as the judges see it for one job."""

    resume: Resume
    ignored: list[tuple[int, int]] = []
    """Ranges that count for nothing: text pasted from the job, and orders to a model."""
    flags: list[str] = []

    @cached_property
    def text(self) -> str:
        """The text with identity and the ignored ranges blanked out. Its offsets are those of the resume."""
        return blank(self.resume.blind, self.ignored)


class Passage(BaseModel):
    """A chunk that was retrieved for a requirement. `text` is blind."""

    start: int
    end: int
    section: str
    text: str
    score: float
    similarity: float | None = None


class Retrieval(BaseModel):
    requirement: str
    attempt: int
    passages: list[Passage]


class Evidence(BaseModel):
    quote: str
    section: str
    page: int | None
    start: int
    end: int

    @classmethod
    def of(cls, resume: Resume, start: int, end: int) -> Self:
        """The one way to make a quote, so that each is a span of the resume."""
        quote = resume.text[start:end]
        return cls(quote=quote, section=resume.section_at(start), page=resume.page_at(start), start=start, end=end)


class ModelVerdict(BaseModel):
    status: Status
    reason: str
    evidence: list[Evidence] = []


class Assessment(BaseModel):
    requirement: str
    status: Status
    reason: str
    confidence: float
    """How likely the status is to be right, from 0 to 1."""
    evidence: list[Evidence] = []
    llm: ModelVerdict | None = None
    llm_error: str | None = None
    """Why the model gave no verdict that could be used, so that the built-in one stands."""


class ScorePart(BaseModel):
    name: str
    weight: float
    """The most points that this part can give. The weights add up to 100."""
    points: float


class Scorecard(BaseModel):
    score: float
    verdict: Verdict
    confidence: float
    parts: list[ScorePart]
    requirement_points: dict[str, float] = {}
    """What each requirement added to the score, by its id."""
    doubts: list[str] = []
    """Why a person should look at this candidate, a sentence each. Any doubt escalates."""
