"""What the judges say of one requirement."""

from typing import Literal, Self

from pydantic import BaseModel

from rolefit.resume.model import Resume

Status = Literal["met", "partial", "missing", "unclear"]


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
