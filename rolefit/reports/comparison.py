"""What separates two candidates."""

from typing import NamedTuple

from rolefit.model.job import ReportJob
from rolefit.model.report import Candidate
from rolefit.reports import wording
from rolefit.reports.findings import Finding, findings

SMALLEST = 0.005  # anything less is shown as 0.00


class Difference(NamedTuple):
    subject: str
    points: float
    """In favour of the candidate above."""
    above: str
    below: str
    findings: tuple[Finding, Finding] | None = None


class Comparison(NamedTuple):
    above: Candidate
    below: Candidate
    names: tuple[str, str]
    headline: str
    differences: list[Difference]
    """In the built-in score, biggest first. They add up to the gap between the scores."""
    llm_differences: list[tuple[Finding, Finding]]
    """The requirements on which the LLM judged the two differently."""


def compare(job: ReportJob, a: Candidate, b: Candidate, *, use_llm: bool = True) -> Comparison:
    """The LLM's scores decide only where both have one; a built-in score is never set against an LLM's."""
    by_llm = use_llm and a.llm_score is not None and b.llm_score is not None
    above, below = sorted((a, b), key=lambda each: _order(each, by_llm))
    names = wording.name(above), wording.name(below)
    if names[0] == names[1]:
        names = f"{names[0]} ({above.path})", f"{names[1]} ({below.path})"
    theirs = {each.requirement.id: each for each in findings(job, below)}
    pairs = [(each, theirs[each.requirement.id]) for each in findings(job, above) if each.requirement.id in theirs]
    judged = [pair for pair in pairs if by_llm and llm_status(pair[0]) != llm_status(pair[1])]
    differences = _differences(above, below, pairs) if below.score is not None else []
    return Comparison(above, below, names, _headline(above, below, names, by_llm), differences, judged)


def llm_status(finding: Finding) -> str:
    """The status that went into the LLM score: the built-in one where the LLM gave none."""
    return (finding.assessment.llm or finding.assessment).status


def _order(candidate: Candidate, by_llm: bool) -> tuple[bool, float, float, int]:
    llm_score = candidate.llm_score if by_llm else None
    return candidate.score is None, -(llm_score or 0), -(candidate.score or 0), candidate.rank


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
    level = f" Their LLM scores are equal, at {above.llm_score:.2f}." if by_llm else ""
    return f"{first} is above {second} by {gap:.2f} points of the built-in score: {scores}.{level}"


def _differences(above: Candidate, below: Candidate, pairs: list[tuple[Finding, Finding]]) -> list[Difference]:
    found = [
        Difference(
            f"{ours.requirement.id} {ours.requirement.text}",
            (ours.points or 0) - (theirs.points or 0),
            _earned(ours),
            _earned(theirs),
            (ours, theirs),
        )
        for ours, theirs in pairs
        if _earned(ours) != _earned(theirs)
    ]
    others = {part.name: part.points for part in below.parts}
    itemised = _itemised_part(above, below)
    for part in above.parts:
        gap = part.points - others.get(part.name, 0)
        if part.name != itemised and abs(gap) >= SMALLEST:
            found.append(Difference(wording.label(part.name), gap, f"{part.points:.2f}", f"{part.points - gap:.2f}"))
    return sorted(found, key=lambda each: -abs(each.points))


def _earned(finding: Finding) -> str:
    """With the points, since two with the same status can earn differently."""
    return finding.assessment.status + ("" if finding.points is None else f", {finding.points:.2f}")


def _itemised_part(*candidates: Candidate) -> str | None:
    """The part that the requirements' points add up to, which would otherwise be counted twice."""
    if not any(candidate.requirement_points for candidate in candidates):
        return None
    misfit: dict[str, float] = {}
    for candidate in candidates:
        total = sum(candidate.requirement_points.values())
        for part in candidate.parts:
            misfit[part.name] = misfit.get(part.name, 0) + abs(part.points - total)
    return min(misfit, key=misfit.__getitem__, default=None)
