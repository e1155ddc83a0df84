"""What a run is asked to do, and what its nodes hand to each other."""

import dataclasses
from typing import TypedDict

from rolefit.advert.criteria_file import CriteriaFile
from rolefit.agent.events import EventLog
from rolefit.agent.observer import Observer, Outcome
from rolefit.agent.workspace import Workspace
from rolefit.model import OpenJob, PoolFile, Report


@dataclasses.dataclass(frozen=True)
class RunRequest:
    """Its paths are those that the file server takes."""

    jd: str
    resumes: str
    out: str = "logs"
    formats: tuple[str, ...] = ()
    """With none, no report is written, and the run is only stored."""
    job_text: str | None = None
    """The job itself, where it came from standard input."""
    criteria: CriteriaFile | None = None
    reset_criteria: bool = False
    top: int | None = None
    watch: bool = False
    own_files: tuple[str, ...] = ()
    """The data folder and other files of rolefit's own, which are never candidates."""

    @property
    def not_jobs(self) -> list[str]:
        """What may lie in a folder of jobs without being one."""
        return [self.resumes, self.out, *self.own_files]


@dataclasses.dataclass(frozen=True)
class Run:
    workspace: Workspace
    request: RunRequest
    observer: Observer
    events: EventLog


class RunState(TypedDict, total=False):
    jobs: list[OpenJob]
    failures: list[str]
    """Why some jobs of a folder could not be ranked."""
    folder: str
    not_resumes: list[str]
    token: str
    pool: list[PoolFile]
    reports: list[Report]
    outcomes: list[Outcome]
