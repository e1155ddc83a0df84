"""Two to five finalists side by side: a column for each, and a row for each thing on which to compare them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from rolefit.errors import RolefitError
from rolefit.model import Candidate, ReportJob, Requirement
from rolefit.reports import wording
from rolefit.reports.comparison import in_ranking_order
from rolefit.reports.view import CandidateView, RequirementView

FEWEST, MOST = 2, 5


class RequirementRow(NamedTuple):
    requirement: Requirement
    cells: list[RequirementView | None]
    """None for someone who was only screened."""

    @property
    def differs(self) -> bool:
        return len({cell.assessment.status for cell in self.cells if cell}) > 1


class Finalists(NamedTuple):
    views: list[CandidateView]
    """In the order that a ranking would give them."""
    names: list[str]
    """With the file, where two have the same name."""
    facts: list[tuple[str, list[str]]]
    """A title and a text for each finalist. A fact that none of them has is left out."""
    requirements: list[RequirementRow]
    """Those on which they differ come first."""


_FACTS: dict[str, Callable[[CandidateView], str]] = {
    "Score": lambda view: view.full_score,
    "LLM score": lambda view: view.scores.get("LLM score", ""),
    "Verdict": lambda view: view.full_verdict,
    "Must-haves met": lambda view: view.musts_met,
    "Latest position": lambda view: view.position,
    "In all": lambda view: view.years,
    "Highest degree": lambda view: view.candidate.profile.degree or "",
    "To notice": lambda view: ", ".join(view.tags),
}


def check_count(number: int) -> None:
    if not FEWEST <= number <= MOST:
        raise RolefitError(f"{number} cannot be set side by side. Choose from {FEWEST} to {MOST} people.")


def side_by_side(job: ReportJob, candidates: Sequence[Candidate]) -> Finalists:
    check_count(len(candidates))
    views = [CandidateView(job, each) for each in in_ranking_order(candidates)]
    short = [view.name for view in views]
    names = [view.name if short.count(view.name) == 1 else f"{view.name} ({view.candidate.path})" for view in views]
    facts = [(title, [fact(view) for view in views]) for title, fact in _FACTS.items()]
    parts = [{part.name: part.points for part in view.candidate.parts} for view in views]
    facts += [
        (f"{wording.label(part.name)} (of {part.weight:g})", [wording.score(each.get(part.name)) for each in parts])
        for part in max((each.parts for each in candidates), key=len)
    ]
    rows = [RequirementRow(each, [view.by_requirement.get(each.id) for view in views]) for each in job.scored]
    return Finalists(views, names, [row for row in facts if any(row[1])], sorted(rows, key=lambda row: not row.differs))
