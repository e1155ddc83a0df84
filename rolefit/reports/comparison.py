"""What separates two candidates."""

from collections.abc import Sequence
from typing import NamedTuple

from rolefit.model import Candidate, ReportJob
from rolefit.model.knockout import lacks_knockout
from rolefit.model.ordering import by_llm_score, by_rank, by_score, is_fully_judged
from rolefit.reports import wording
from rolefit.reports.view import CandidateView, RequirementView

SMALLEST = 0.005  # anything less is shown as 0.00


class Difference(NamedTuple):
    subject: str
    points: float
    """In favour of the candidate above."""
    above: str
    below: str
    sides: tuple[RequirementView, RequirementView] | None = None


class Comparison(NamedTuple):
    above: CandidateView
    below: CandidateView
    names: tuple[str, str]
    headline: str
    differences: list[Difference]
    """In the built-in score, biggest first. They add up to the gap between the scores."""
    llm_differences: list[tuple[RequirementView, RequirementView]]
    """The requirements on which the LLM judged the two differently."""


def compare(job: ReportJob, a: Candidate, b: Candidate, *, use_llm: bool = True) -> Comparison:
    """Order two candidates as a ranking would, and say why.

    A knock-out decides first. LLM scores decide only where one model has judged both in full.
    """
    by_llm = use_llm and _share_a_model([a, b])
    first, second = in_ranking_order([a, b]) if use_llm else sorted((a, b), key=by_score)
    above, below = CandidateView(job, first), CandidateView(job, second)
    names = above.name, below.name
    if above.name == below.name:
        names = f"{above.name} ({first.path})", f"{below.name} ({second.path})"
    pairs = [(ours, theirs) for id, ours in above.by_requirement.items() if (theirs := below.by_requirement.get(id))]
    judged = [pair for pair in pairs if by_llm and len({each.assessment.for_llm_score().status for each in pair}) > 1]
    differences = _differences(first, second, pairs) if None not in (first.score, second.score) else []
    if lacks_knockout(first) == lacks_knockout(second):
        headline = _headline(first, second, names, by_llm)
    else:
        headline = _knockout_headline(above, below, names)
    return Comparison(above, below, names, headline, differences, judged)


def in_ranking_order(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Order any number as a ranking would. Where an LLM judged only some, their ranks show where it put them."""
    order = sorted(candidates, key=by_score)
    if _share_a_model(order):
        return sorted(order, key=by_llm_score)
    if any(map(is_fully_judged, order)) and all(each.rank for each in order):
        return sorted(order, key=by_rank)
    return order


def _share_a_model(candidates: Sequence[Candidate]) -> bool:
    return all(map(is_fully_judged, candidates)) and len({each.llm_model for each in candidates}) == 1


def _knockout_headline(above: CandidateView, below: CandidateView, names: tuple[str, str]) -> str:
    opening = f"{names[0]} is above {names[1]}, who lacks a knock-out: {below.lacked}."
    if above.candidate.score is None:
        return f"{opening} {names[0]} was only screened, and was not checked for it."
    return f"{opening} The scores do not set this order: {above.scores['Score']} against {below.scores['Score']}."


def _headline(above: Candidate, below: Candidate, names: tuple[str, str], by_llm: bool) -> str:
    first, second = names
    if above.score is None:
        return f"{first} and {second} were only screened, so there are no scores to compare."
    if below.score is None:
        return f"{first} was assessed and scores {above.score:.2f}. {second} was only screened, and has no score."
    gap, scores = above.score - below.score, f"{above.score:.2f} against {below.score:.2f}"
    if by_llm and above.llm_score != below.llm_score:
        other = "are equal" if abs(gap) < SMALLEST else "agree" if gap > 0 else "would put them the other way round"
        return (
            f"{first} is above {second}. The LLM's scores set this order: {above.llm_score:.2f} against "
            f"{below.llm_score:.2f}. The built-in scores {other}: {scores}."
        )
    if abs(gap) < SMALLEST:
        return f"{first} and {second} tie at {above.score:.2f}. Their order says nothing about them."
    if gap < 0:
        return (
            f"{first} is above {second}, though the built-in scores are {scores}. No one model has judged both in "
            "full: one of them changed places with others, by their LLM scores."
        )
    level = f" Their LLM scores are equal, at {above.llm_score:.2f}." if by_llm else ""
    return f"{first} is above {second} by {gap:.2f} points of the built-in score: {scores}.{level}"


def _differences(
    above: Candidate, below: Candidate, pairs: list[tuple[RequirementView, RequirementView]]
) -> list[Difference]:
    found = [
        Difference(
            ours.title, (ours.points or 0) - (theirs.points or 0), _earned(ours), _earned(theirs), (ours, theirs)
        )
        for ours, theirs in pairs
        if _earned(ours) != _earned(theirs)
    ]
    others = {part.name: part.points for part in below.parts}
    # The first part is the sum of the requirements' points, which are listed one by one.
    for part in above.parts[bool(above.requirement_points) :]:
        if abs(gap := part.points - others.get(part.name, 0)) >= SMALLEST:
            found.append(Difference(wording.label(part.name), gap, f"{part.points:.2f}", f"{part.points - gap:.2f}"))
    return sorted(found, key=lambda each: -abs(each.points))


def _earned(judged: RequirementView) -> str:
    """With the points, since two with the same status can earn differently."""
    return judged.assessment.status + ("" if judged.points is None else f", {judged.points:.2f}")
