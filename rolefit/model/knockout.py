"""The rule for knock-outs: who lacks one, and whose verdict on one a person must check.

Whoever lacks a knock-out keeps their score, ranks below everyone who does not, and is shortlisted only by an approval.
A verdict that is not sure puts nobody down: it sends the candidate to review.
"""

from collections.abc import Iterator, Sequence

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment
from rolefit.model.report import Candidate
from rolefit.model.score import DOUBTFUL

LACKS_KNOCKOUT = "lacks_knockout"
_DOUBTS = {
    "partial": "The knock-out “{}” is shown only in part.",
    "unclear": "The resume does not tell whether the knock-out “{}” is met.",
    "doubtful": "The knock-out “{}” seems to be missing, but that verdict is doubtful.",
    "disputed": "The built-in judge and the LLM differ on whether the knock-out “{}” is missing.",
}


def lacked_knockouts(requirements: Sequence[Requirement], assessments: Sequence[Assessment]) -> list[Requirement]:
    """Return the knock-outs that are missing beyond doubt."""
    return [
        requirement
        for requirement, assessment in _judged_knockouts(requirements, assessments)
        if assessment.status == "missing" and assessment.confidence >= DOUBTFUL
    ]


def knockout_doubts(requirements: Sequence[Requirement], assessments: Sequence[Assessment]) -> list[str]:
    """Return a sentence for each knock-out whose verdict a person must check."""
    judged = _judged_knockouts(requirements, assessments)
    return [_DOUBTS[kind].format(requirement.text) for requirement, found in judged if (kind := _doubt(found))]


def lacks_knockout(candidate: Candidate) -> bool:
    """Read the flag, since a stored ranking is often loaded without its assessments. Sorting by it puts them last."""
    return LACKS_KNOCKOUT in candidate.flags


def _judged_knockouts(
    requirements: Sequence[Requirement], assessments: Sequence[Assessment]
) -> Iterator[tuple[Requirement, Assessment]]:
    knockouts = {each.id: each for each in requirements if each.use == "knockout"}
    return ((knockouts[each.requirement], each) for each in assessments if each.requirement in knockouts)


def _doubt(assessment: Assessment) -> str | None:
    if assessment.status in ("partial", "unclear"):
        return assessment.status
    missing = assessment.status == "missing"
    if missing and assessment.confidence < DOUBTFUL:
        return "doubtful"
    disputed = assessment.source == "built-in" and assessment.llm and (assessment.llm.status == "missing") != missing
    return "disputed" if disputed else None
