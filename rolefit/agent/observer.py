"""How a run tells whoever started it what is going on."""

from typing import NamedTuple

from rolefit.model import Report, ReportJob


class Outcome(NamedTuple):
    report: Report
    files: list[str]
    """Where the report was written."""
    previous: Report | None = None
    """Under --watch, the report that this one updates."""


class Observer:
    """An observer that ignores every event. The terminal, the matching server and the app override what they show."""

    def notice(self, text: str) -> None:
        """May be called from any thread."""

    def requirements(self, job: ReportJob) -> None:
        pass

    def progress(self, step: str, done: int, total: int) -> None:
        pass

    def outcome(self, outcome: Outcome) -> None:
        pass
