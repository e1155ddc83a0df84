"""A reviewer's decision on a candidate."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from rolefit.model.score import Verdict


class Decision(BaseModel):
    decision: Literal["approve", "override", "reject"]
    reviewer: str
    note: str = ""
    verdict: Verdict | None = None
    """The verdict that an override puts in place of the computed one."""
    at: str
    via: Literal["app", "mcp"]
    stale: bool = False
    """The job has been edited since."""


class PastDecision(NamedTuple):
    document_id: str
    job_id: str
    job_title: str
    name: str | None
    decision: Decision
