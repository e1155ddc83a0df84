"""Why a candidate needs a person's look. It is derived afresh whenever a judgement is added, and never patched."""

from collections.abc import Sequence

from rolefit.documents.model import is_partly_read
from rolefit.model.evaluation import contradictions
from rolefit.model.job import Requirement
from rolefit.model.knockout import LACKS_KNOCKOUT, knockout_doubts, lacked_knockouts
from rolefit.model.report import Candidate
from rolefit.model.score import Scorecard, doubts_at_the_cut

_BY_FLAG = {
    "unsure_split": "It is not sure where this person's resume starts and ends in the file. Open the original.",
    "not_a_resume": "This does not read like a resume, and belongs to no other candidate.",
    "other_language": "It is not in English, which the judge and the embedder need, so its score may be too low.",
}
_PARTLY_READ = "Part of the file could not be read, so its score may be too low. Open the original."


def file_doubts(flags: Sequence[str], warnings: list[str]) -> list[str]:
    """The doubts that need no judge, which someone who was only screened can have too."""
    return [_BY_FLAG[flag] for flag in flags if flag in _BY_FLAG] + [_PARTLY_READ] * is_partly_read(warnings)


def with_doubts(
    candidate: Candidate, requirements: Sequence[Requirement], card: Scorecard, cut: float | None
) -> Candidate:
    """Set an assessed candidate's doubts, status and knock-out flag from their assessments and the `card` of those.

    `cut` is the score at the end of the shortlist. Where there is one, only doubts that could cross it need a review.
    """
    judged = requirements, candidate.assessments
    flags = [flag for flag in candidate.flags if flag != LACKS_KNOCKOUT]
    doubts = [
        *knockout_doubts(*judged),
        *file_doubts(flags, candidate.warnings),
        *(card.doubts if cut is None else doubts_at_the_cut(*judged, card, cut)),
        *contradictions(*judged),
    ]
    flags = [LACKS_KNOCKOUT] * bool(lacked_knockouts(*judged)) + flags
    status = "escalated" if doubts else "completed"
    return candidate.model_copy(update={"flags": flags, "doubts": doubts, "status": status})
