"""What every judge is given, and what it gives back."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from rolefit.matching.model import BlindResume
from rolefit.matching.stages import Stages
from rolefit.model import Assessment, Job, Scorecard


def _ignore(*values: object, **fields: object) -> None:
    pass


@dataclasses.dataclass(frozen=True)
class Case:
    """One resume and one job, to be judged."""

    blind: BlindResume
    job: Job
    stages: Stages
    fresh: bool = False
    """The judge must use nothing that it has cached."""
    log: Callable[..., None] = _ignore
    """Takes an event's name and its fields, which hold nothing from the resume."""
    progress: Callable[[int], None] = _ignore
    """A slow judge reports how many of the requirements it has judged."""
    job_id: str = ""


class Opinion(NamedTuple):
    assessments: list[Assessment]
    """In the job's order, each with this judge's judgement added."""
    scorecard: Scorecard
    """What the score would be if this judge's judgements counted."""
    summary: str | None = None


class Judge(Protocol):
    name: str
    """What reports call it."""
    key: str
    """Tells its stored results from those of any other judge."""

    async def judge(self, case: Case, earlier: Sequence[Assessment]) -> Opinion:
        """Judge every requirement. `earlier` holds the assessments that are already known for this case."""


class ModelJudge(Judge, Protocol):
    """A judge that gives a second opinion. It is given all its cases at once, and limits how many it works on."""

    def estimate(self, cases: Sequence[Case]) -> str | None:
        """Say what judging these cases will take, or None if nothing is left to ask."""

    def notices(self, cases: Sequence[Case]) -> list[str]:
        """Say what whoever reads the ranking should know of how these cases were judged."""
