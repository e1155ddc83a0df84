"""What reviewers record about a candidate, and which of it stands.

Decisions and corrections share one log, which is only ever added to. `in_force` alone derives what stands from it.
"""

from collections.abc import Iterable
from typing import Literal, NamedTuple, Self

from pydantic import BaseModel

from rolefit.model.criteria import text_key
from rolefit.model.job import Requirement
from rolefit.model.judgement import Evidence, Status
from rolefit.model.score import Verdict
from rolefit.resume.model import Resume

Action = Literal["approve", "override", "reject", "undo"]
Via = Literal["app", "mcp", "shell"]


class Decision(BaseModel):
    decision: Literal["approve", "override", "reject", "undo", "correct"]
    reviewer: str
    note: str = ""
    verdict: Verdict | None = None
    """The verdict that an override puts in place of the computed one."""
    criteria: list[str] = []
    """The texts of the criteria that a rejection rests on."""
    at: str
    via: Via
    stale: bool = False
    """The job has been edited since."""


class Correction(Decision):
    """A reviewer's status for one requirement."""

    decision: Literal["correct"] = "correct"
    requirement: str
    """Its text, since an id such as R1 changes when the criteria are edited."""
    status: Status | None
    """None takes the correction back."""
    evidence: list[Evidence] = []

    def is_about(self, requirement: Requirement) -> bool:
        return text_key(self.requirement) == text_key(requirement.text)

    def quoting(self, resume: Resume) -> Self:
        """Find its quotes again in a resume that has been edited or read anew. One that is gone is left out."""
        found = (
            each if resume.text[each.start : each.end] == each.quote else Evidence.find(resume, each.quote)
            for each in self.evidence
        )
        return self.model_copy(update={"evidence": [each for each in found if each]})


class PastDecision(NamedTuple):
    document_id: str
    job_id: str
    job_title: str
    name: str | None
    decision: Decision
    number: int
    """Its place in the log."""
    original_id: str
    """The applicant's own document, which is `document_id` unless that is an edit of it."""


class Recorded(NamedTuple):
    number: int
    unseen: list[PastDecision]
    """What other reviewers had recorded about the same person, and still stood before this."""


def in_force(log: Iterable[PastDecision]) -> list[PastDecision]:
    """Derive what stands now from the log, oldest first, for each job and document.

    An approval or a rejection stands until another, or an undo, follows it. An override stands beside it, and an undo
    takes the override back only when there is nothing else to undo. Each requirement has its latest correction.
    """
    standing: dict[tuple[str, str, str, str], PastDecision] = {}
    for past in log:
        made, person = past.decision, (past.job_id, past.original_id)
        if isinstance(made, Correction):
            standing[*person, "correction", text_key(made.requirement)] = past
        elif made.decision != "undo":
            standing[*person, "verdict" if made.decision == "override" else "place", ""] = past
        elif not standing.pop((*person, "place", ""), None):
            standing.pop((*person, "verdict", ""), None)
    kept = (past for past in standing.values() if not isinstance(past.decision, Correction) or past.decision.status)
    return sorted(kept, key=lambda past: past.number)


class Review(NamedTuple):
    """What stands for one candidate in one job."""

    decision: Decision | None
    """The approval or rejection, and else the override."""
    others: list[Decision]
    """An override beside it, and the last word of each other reviewer whose approval or rejection it replaced."""
    corrections: list[Correction]


def reviews(log: Iterable[PastDecision]) -> dict[str, Review]:
    """Gather one job's log by original document. Those for whom nothing stands are left out."""
    by_document: dict[str, list[PastDecision]] = {}
    for past in log:
        by_document.setdefault(past.original_id, []).append(past)
    return {document: review for document, own in by_document.items() if any(review := _review(own))}


def _review(log: list[PastDecision]) -> Review:
    standing = [past.decision for past in in_force(log)]
    overrides = [made for made in standing if made.decision == "override"]
    last_words: dict[str, Decision] = {}
    for made in (past.decision for past in log):
        if made.decision in ("approve", "reject", "undo"):
            last_words[made.reviewer] = made
    corrections = [made for made in standing if isinstance(made, Correction)]
    placing = next((made for made in standing if made.decision in ("approve", "reject")), None)
    if placing is None:
        return Review(next(iter(overrides), None), [], corrections)
    replaced = [made for made in last_words.values() if made is not placing and made.decision != "undo"]
    return Review(placing, replaced + overrides, corrections)
