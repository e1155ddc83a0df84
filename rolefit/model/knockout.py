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


def apply_knockouts(requirements: Sequence[Requirement], candidate: Candidate) -> Candidate:
    """Set the candidate's flag, doubts and status from their assessments, in place of any that it set before."""
    judged = list(_judged_knockouts(requirements, candidate.assessments))
    if not judged:
        return candidate
    flags = [flag for flag in candidate.flags if flag != LACKS_KNOCKOUT]
    if lacked_knockouts(requirements, candidate.assessments):
        flags.insert(0, LACKS_KNOCKOUT)
    earlier = {sentence.format(requirement.text) for requirement, _ in judged for sentence in _DOUBTS.values()}
    doubts = [_DOUBTS[kind].format(requirement.text) for requirement, found in judged if (kind := _doubt(found))]
    doubts += [doubt for doubt in candidate.doubts if doubt not in earlier]
    status = "escalated" if doubts else "completed"
    return candidate.model_copy(update={"flags": flags, "doubts": doubts, "status": status})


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
