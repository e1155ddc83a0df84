"""How a candidate is shown. Every format and the app lay out these views, so they all say the same.

Nothing here is escaped: that is each format's job.
"""

import dataclasses
from functools import cached_property
from typing import NamedTuple

from rolefit.model import Assessment, Candidate, Correction, Evidence, ReportJob, Requirement, Source, Status
from rolefit.model.knockout import LACKS_KNOCKOUT, lacked_knockouts
from rolefit.model.ordering import is_fully_judged
from rolefit.model.score import DOUBTFUL, POSSIBLE, STRONG
from rolefit.model.shortlist import verdict_shown
from rolefit.privacy.reference import reference
from rolefit.reports import wording
from rolefit.reports.questions import question
from rolefit.text import NAME_LIMIT, clip, listing

HIDDEN_TEXT_LIMIT = 1500
_KNOCKOUT_LIMIT = 80
SOURCES: dict[Source, str] = {"built-in": "Built-in", "llm": "LLM", "reviewer": "Reviewer"}


FLAGS = {
    LACKS_KNOCKOUT: ("lacks a knock-out", wording.KNOCKOUTS),
    "possible_duplicate": (
        "possible duplicate",
        "Another resume has the same e-mail address or phone number. It may be someone else's, so each has a place.",
    ),
    "unsure_split": ("unsure split", "The file may hold several people. Check that this is one resume, and all of it."),
    "hidden_text": ("hidden text", "The file holds text that a reader cannot see. It was not scored."),
    "edited": ("edited", "A reviewer edited this text. The applicant's own file is kept."),
    "ocr": ("scanned", "Read from a picture, so some words may be wrong. Check the original."),
    "not_a_resume": ("may not be a resume", "This file does not look like a resume."),
    "copies_job_text": ("copies the job ad", "It repeats text from the job description, which earned nothing."),
    "instructions_to_ai": (
        "instructions to an AI",
        "It holds instructions aimed at an AI screener, which earned nothing.",
    ),
    "below_level": ("below the level", "Every title held is well below the level of this job's. It moves no score."),
    "above_level": ("above the level", "The latest title is well above the level of this job's. It moves no score."),
    "other_language": (
        "other language",
        "It is in a language that the matching reads poorly, so the score may be too low.",
    ),
}


class OtherJudgement(NamedTuple):
    """A judgement that is shown beside the one that counts."""

    source: str
    status: Status
    reason: str
    evidence: list[Evidence]
    """Only the quotes that the judgement that counts has not already given."""


@dataclasses.dataclass(frozen=True)
class RequirementView:
    """One requirement, as it was judged for one candidate."""

    requirement: Requirement
    assessment: Assessment
    points: float | None

    @property
    def title(self) -> str:
        return f"{self.requirement.id} {self.requirement.text}"

    @property
    def others(self) -> list[OtherJudgement]:
        given = self.assessment.evidence
        return [
            OtherJudgement(SOURCES[each.source], each.status, each.reason, [q for q in each.evidence if q not in given])
            for each in self.assessment.others
        ]

    @property
    def dissent(self) -> list[OtherJudgement]:
        return [each for each in self.others if each.status != self.assessment.status]

    @property
    def status(self) -> str:
        return self.assessment.status + (f" ({note})" if (note := self.status_note) else "")

    @property
    def status_note(self) -> str:
        """Any other judge's status that differs, and all of them beside a correction."""
        beside = [f"{each.source}: {each.status}" for each in (self.others if self.corrected else self.dissent)]
        return "; ".join(["corrected"] * self.corrected + beside)

    @property
    def corrected(self) -> bool:
        return self.assessment.source == "reviewer"

    @property
    def note(self) -> str:
        error = self.assessment.llm_error
        return f"The LLM gave no usable verdict, so the built-in one stands: {error}" if error else ""

    @property
    def settled_status(self) -> Status:
        """Met only where no judge says otherwise: a point on which they differ is one to ask about."""
        if self.corrected:
            return self.assessment.status
        statuses = {self.assessment.status, *(each.status for each in self.assessment.others)}
        return "unclear" if len(statuses) > 1 and "met" in statuses else self.assessment.status

    @property
    def question(self) -> str:
        return question(self.requirement, self.settled_status)


@dataclasses.dataclass(frozen=True)
class CandidateView:
    job: ReportJob
    candidate: Candidate
    place: int | None = None
    """On the shortlist."""

    @property
    def name(self) -> str:
        return clip(self.candidate.name or "", NAME_LIMIT) or clip(self.candidate.path, NAME_LIMIT)

    @property
    def reference(self) -> str:
        return reference(self.candidate.document_id)

    @property
    def position(self) -> str:
        """Their latest title and employer."""
        return wording.position(self.candidate.profile.title, self.candidate.profile.employer)

    @property
    def years(self) -> str:
        return wording.years(self.candidate.profile.years)

    @property
    def who(self) -> str:
        return wording.who(self.candidate.profile)

    @property
    def about(self) -> list[str]:
        """The line under the name. Where names are hidden, the name is the reference, and says all there is."""
        if self.reference in self.candidate.path:
            return []
        return [text for text in (self.candidate.path, self.candidate.email, f"reference {self.reference}") if text]

    @property
    def scores(self) -> dict[str, str]:
        """Each score that they have, by its title."""
        scores = {"Score": self.candidate.score, "LLM score": self.candidate.llm_score}
        return {title: wording.score(value) for title, value in scores.items() if value is not None}

    @property
    def score_note(self) -> str:
        """Rolefit's own score, where corrections have changed it."""
        computed = self.candidate.computed_score
        return "" if computed == self.candidate.score else f"corrected from {wording.score(computed)}"

    @property
    def full_score(self) -> str:
        return wording.score(self.candidate.score) + (f" ({self.score_note})" if self.score_note else "")

    @property
    def verdict(self) -> str:
        """A reviewer's override, else the computed verdict, as in the JSON report. Empty for the screened."""
        return verdict_shown(self.candidate) or ""

    @property
    def verdict_label(self) -> str:
        return wording.label(self.verdict) or "Only screened"

    @property
    def override_note(self) -> str:
        computed = self.candidate.verdict or ""
        return "" if self.verdict == computed else f"reviewer's; computed: {wording.label(computed).lower() or 'none'}"

    @property
    def full_verdict(self) -> str:
        return self.verdict_label + (f" ({self.override_note})" if self.override_note else "")

    @property
    def confidence(self) -> str:
        """A low confidence means that the score is near the next verdict's, so that is what is said."""
        confidence, score = self.candidate.confidence, self.candidate.score
        if confidence is None or score is None or self.override_note:
            return ""
        if confidence >= DOUBTFUL:
            return f"confidence {confidence:.0%}"
        nearest = "strong" if score >= (POSSIBLE + STRONG) / 2 else "weak"
        return f"borderline with a {nearest if self.verdict == 'possible_match' else 'possible'} match"

    @property
    def summary_label(self) -> str:
        return "Summary written by the LLM (unchecked)" if self.candidate.summary_by == "llm" else "Summary"

    @property
    def hidden_text(self) -> str:
        return clip(self.candidate.hidden_text, HIDDEN_TEXT_LIMIT)

    @cached_property
    def by_requirement(self) -> dict[str, RequirementView]:
        """By the requirement's id, in the job's order. Those to ask at interview are the same for all, so left out."""
        assessed = {each.requirement: each for each in self.candidate.assessments}
        return {
            each.id: RequirementView(each, assessed[each.id], self.candidate.requirement_points.get(each.id))
            for each in self.job.scored
            if each.id in assessed
        }

    @property
    def requirements(self) -> list[RequirementView]:
        return list(self.by_requirement.values())

    @property
    def strengths(self) -> list[RequirementView]:
        return [each for each in self._must_first if each.settled_status == "met"]

    @property
    def gaps(self) -> list[RequirementView]:
        return [each for each in self._must_first if each.settled_status != "met"]

    @property
    def _must_first(self) -> list[RequirementView]:
        return sorted(
            self.requirements,
            key=lambda each: (each.requirement.use != "knockout", each.requirement.priority != "must"),
        )

    @property
    def lacked(self) -> str:
        """The knock-outs that they lack, in quotation marks."""
        lacked = lacked_knockouts(self.job.requirements, self.candidate.assessments)
        return listing([f"“{clip(each.text, _KNOCKOUT_LIMIT)}”" for each in lacked])

    @property
    def musts_met(self) -> str:
        """Such as "3 of 5"."""
        return _share_met(self._musts)

    @property
    def musts_met_by_llm(self) -> str:
        """Empty unless a model has judged every requirement."""
        return _share_met([each.for_llm_score() for each in self._musts]) if is_fully_judged(self.candidate) else ""

    @property
    def _musts(self) -> list[Assessment]:
        return [each.assessment for each in self.requirements if each.requirement.priority == "must"]

    @property
    def decision_tag(self) -> str:
        if not (review := self.candidate.review):
            return ""
        done = {"approve": "approved", "override": "overridden", "reject": "rejected"}[review.decision]
        return f"{done} (stale)" if review.stale else done

    @property
    def other_job_tag(self) -> str:
        return f"suits {clip(job.title or job.path, 40)}" if (job := self.candidate.other_job) else ""

    @property
    def tags(self) -> list[str]:
        """A word or two for each thing that a reviewer should notice."""
        waiting = "needs review" if self.candidate.status == "escalated" else ""
        corrected = "corrected" if self.candidate.corrections else ""
        tags = (self.decision_tag or waiting, corrected, *map(flag_tag, self.candidate.flags), self.other_job_tag)
        return [tag for tag in tags if tag]

    @property
    def remarks(self) -> list[tuple[str, str]]:
        """The decisions, corrections, doubts and flags, and the reader's warnings: a label and a sentence each."""
        candidate, review = self.candidate, self.candidate.review
        found = [("Decision", wording.recorded(review))] if review else []
        found += [
            ("Decision" if each.decision == "override" else "Replaced decision", wording.recorded(each))
            for each in candidate.other_decisions
        ]
        found += [("Correction", self._correction(each)) for each in candidate.corrections]
        found += [("Doubt" if review else "Needs review", doubt) for doubt in candidate.doubts]
        found += [(wording.label(flag_tag(flag)), self._flag(flag)) for flag in candidate.flags]
        if candidate.llm_unjudged:
            left = wording.count(candidate.llm_unjudged, "requirement")
            found.append(("LLM", f"{candidate.llm_model} has not judged {left}, so its score moves no rank here."))
        if job := candidate.other_job:
            suits = f"{wording.label(job.verdict)} for {job.title or job.path}"
            found.append(("Other job", f"{suits}, with a score of {wording.score(job.score)}."))
        return found + [("File", warning) for warning in candidate.warnings]

    @property
    def remark_lines(self) -> list[str]:
        """The remarks and any hidden text, for a format that has no place of its own for either."""
        hidden = [f"Hidden text, not scored: “{self.hidden_text}”"] if self.hidden_text else []
        return [f"{title}: {text}" for title, text in self.remarks] + hidden

    def _correction(self, correction: Correction) -> str:
        own = (each.assessment.built_in for each in self.requirements if correction.is_about(each.requirement))
        return wording.recorded(correction) + "".join(
            f" The built-in judge says {each.status}." for each in own if each
        )

    def _flag(self, flag: str) -> str:
        if flag == "possible_duplicate" and (others := self.candidate.possible_duplicates):
            more = f" and {len(others) - 3} more" if len(others) > 3 else ""
            return f"The same contact details, or nearly the same text, as {', '.join(others[:3])}{more}."
        if flag == LACKS_KNOCKOUT and self.lacked:
            return f"The resume does not show {self.lacked}. They rank below the others, whatever their score."
        return FLAGS[flag][1] if flag in FLAGS else "Flagged for a reviewer."


def _share_met(assessments: list[Assessment]) -> str:
    return f"{sum(each.status == 'met' for each in assessments)} of {len(assessments)}" if assessments else ""


def flag_tag(flag: str) -> str:
    return FLAGS[flag][0] if flag in FLAGS else wording.label(flag).lower()
