"""What passes between the four stages."""

from functools import cached_property

from pydantic import BaseModel

from rolefit.resume.model import Resume, blank


class BlindResume(BaseModel):
    """A resume as the judges see it for one job."""

    resume: Resume
    job_title: str = ""
    advert: str = ""
    advertised: tuple[str, ...] = ()
    """As in `Job`."""
    ignored: list[tuple[int, int]] = []
    """Ranges that count for nothing: text pasted from the job, and orders to a model."""
    flags: list[str] = []

    @cached_property
    def text(self) -> str:
        """The text with identity and the ignored ranges blanked out. Its offsets are those of the resume."""
        return blank(self.resume.blind, self.ignored)


class Passage(BaseModel):
    """A statement that was retrieved for a requirement."""

    statement: int
    start: int
    end: int
    score: float


class Retrieval(BaseModel):
    requirement: str
    attempt: int
    passages: list[Passage]
