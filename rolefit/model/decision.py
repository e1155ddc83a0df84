"""A reviewer's decision on a candidate."""

from collections.abc import Iterable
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


def in_force(log: Iterable[PastDecision]) -> dict[tuple[str, str], PastDecision]:
    """Derive what stands now from the log, oldest first: the latest decision on each job and document."""
    return {(past.job_id, past.document_id): past for past in log}
