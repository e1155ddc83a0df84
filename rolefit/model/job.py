"""A job, and what it asks for."""

import dataclasses
from typing import Literal

from pydantic import BaseModel

from rolefit.errors import RolefitError

Use = Literal["score", "knockout", "ask"]
CriteriaOrigin = Literal["job", "file", "saved"]

ADVERT_EDITED = (
    "The job description has been edited since its criteria were saved. The saved criteria still apply, "
    "so what the new text adds or drops is not taken into account."
)


class Requirement(BaseModel, frozen=True):
    id: str
    text: str
    priority: Literal["must", "nice"]
    weight: float = 1.0
    use: Use = "score"
    """A knock-out is scored too, and only a person sets one. What a resume cannot show is asked at interview."""


class Job(BaseModel):
    title: str
    text: str
    requirements: list[Requirement]
    warnings: list[str] = []
    passed_over: list[str] = []
    """The advert's lines that gave no requirement, so that a person can add one that was missed."""
    advertised: tuple[str, ...] = ()
    """The scored requirements that were read from the text, which tell the judge what kind of job this is.

    They stay when a person edits the criteria, so that an edit of one criterion changes no verdict on another.
    """


class ReportJob(BaseModel):
    id: str
    path: str
    title: str
    requirements: list[Requirement]
    criteria: CriteriaOrigin = "job"
    """Where the requirements came from: the job's text, `--criteria`, or the job's saved criteria."""
    edited_since_saved: bool = False
    """The job's text has changed since its criteria were saved."""

    @property
    def scored(self) -> list[Requirement]:
        """The requirements on which each candidate is judged, knock-outs included."""
        return [each for each in self.requirements if each.use != "ask"]

    @property
    def to_ask(self) -> list[Requirement]:
        return [each for each in self.requirements if each.use == "ask"]


class JobError(RolefitError):
    """A job description that cannot be ranked against."""


@dataclasses.dataclass(frozen=True)
class OpenJob:
    id: str
    path: str
    location: str
    text_hash: str
    job: Job
    """With the criteria that apply, which may be a person's own."""
    advert: Job
    """As it was read from the text."""
    criteria: CriteriaOrigin = "job"
    edited_since_saved: bool = False
    """The text has changed since the job's criteria were saved."""

    @property
    def for_report(self) -> ReportJob:
        return ReportJob(
            id=self.id,
            path=self.path,
            title=self.job.title,
            requirements=self.job.requirements,
            criteria=self.criteria,
            edited_since_saved=self.edited_since_saved,
        )

    def check(self) -> None:
        if not self.job.requirements:
            raise JobError(
                " ".join([f"Found no requirements in {self.path}.", *self.job.warnings])
                + " List them under a heading, one a line, like this:\n\n"
                "  Requirements\n  - 3+ years of bookkeeping\n  - Experience with Xero or QuickBooks"
            )
