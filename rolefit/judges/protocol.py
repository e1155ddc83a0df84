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
    progress: Callable[[int, int], None] = _ignore
    """A slow judge reports how many of its steps are done, and of how many."""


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
