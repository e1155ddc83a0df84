"""The recruiter's words for what a report holds, so that every format says the same. Nothing here is escaped."""

from datetime import datetime

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment, Evidence
from rolefit.model.report import Candidate, Report, SetAside
from rolefit.model.score import ScorePart
from rolefit.model.shortlist import verdict_shown
from rolefit.privacy.anonymous import reference
from rolefit.text import NAME_LIMIT, clip

# Far above an honest name or quote. They keep one odd file from swamping a page; the JSON has every text whole.
QUOTE_LIMIT = 600
HIDDEN_TEXT_LIMIT = 1500

MARKS = {"met": "✓", "partial": "½", "missing": "✗", "unclear": "?"}
PRIORITIES = {"must": "must-have", "nice": "nice to have"}
FLAGS = {
    "possible_duplicate": ("possible duplicate", "Another resume has the same e-mail address or phone number."),
    "hidden_text": ("hidden text", "The file holds text that a reader cannot see. It was not scored."),
    "ocr": ("scanned", "Read from a picture, so some words may be wrong. Check the original."),
    "not_a_resume": ("may not be a resume", "This file does not look like a resume."),
    "copies_job_text": ("copies the job ad", "It repeats text from the job description, which earned nothing."),
    "instructions_to_ai": (
        "instructions to an AI",
        "It holds instructions aimed at an AI screener, which earned nothing.",
    ),
    "other_language": (
        "other language",
        "It is in a language that the matching reads poorly, so the score may be too low.",
    ),
}
SET_ASIDE = {
    "unreadable": "Could not be read",
    "unsupported": "Not a supported type",
    "duplicate": "Duplicate",
    "attachment": "Attachment",
    "erased": "Erased on request",
}
SCREENED = (
    "A quick screen placed these resumes below the ones that were assessed. Their requirements were not checked, so "
    "they have no score, and the screen rejects nobody. Run with --depth all to assess everyone."
)
CAUTION = "A score measures what a resume shows, not what a person can do. It rejects nobody: people decide."
TWO_SCORES = (
    "The built-in score picks the shortlist, and the LLM score orders it. They come from different judges: compare "
    "each only with its own kind."
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def name(candidate: Candidate) -> str:
    return clip(candidate.name or "", NAME_LIMIT) or clip(candidate.path, NAME_LIMIT)


def contact(candidate: Candidate) -> list[str]:
    """The file, the e-mail address and the reference. Where names are hidden, the name says all there is."""
    code = reference(candidate.document_id)
    if code in candidate.path:
        return []
    return [text for text in (candidate.path, candidate.email, f"reference {code}") if text]


def priority(requirement: Requirement) -> str:
    return PRIORITIES[requirement.priority] + (f", weight {requirement.weight:g}" if requirement.weight != 1 else "")


def score(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def label(word: str | None) -> str:
    """strong_match as "Strong match"."""
    text = (word or "").replace("_", " ")
    return text[:1].upper() + text[1:]


def verdict(candidate: Candidate) -> str:
    """The verdict to show, with the computed one beside an override."""
    shown = verdict_shown(candidate)
    if shown == candidate.verdict:
        return label(shown) or "Only screened"
    return f"{label(shown)} (reviewer's; computed: {label(candidate.verdict).lower() or 'none'})"


def part(value: ScorePart) -> str:
    return f"{label(value.name)} {value.points:.2f} of {value.weight:g}"


def source(evidence: Evidence) -> str:
    return evidence.section + (f", page {evidence.page}" if evidence.page else "")


def quote(evidence: Evidence, limit: int = QUOTE_LIMIT) -> str:
    return f"“{clip(evidence.quote, limit)}” ({source(evidence)})"


def fallback(assessment: Assessment) -> str:
    return f"The LLM gave no usable verdict, so the built-in one stands: {assessment.llm_error}"


def hidden_text(candidate: Candidate) -> str:
    return clip(candidate.hidden_text, HIDDEN_TEXT_LIMIT)


def summary_label(candidate: Candidate) -> str:
    return "Summary written by the LLM (unchecked)" if candidate.summary_by == "llm" else "Summary"


def moment(timestamp: str) -> str:
    try:
        return datetime.fromisoformat(timestamp).strftime("%Y-%m-%d %H:%M %Z").strip()
    except ValueError:
        return timestamp


def decision_tag(candidate: Candidate) -> str:
    if not (review := candidate.review):
        return ""
    done = {"approve": "approved", "override": "overridden", "reject": "rejected"}[review.decision]
    return f"{done} (stale)" if review.stale else done


def decision(candidate: Candidate) -> str:
    if not (review := candidate.review):
        return ""
    done = {"approve": "Approved", "override": f"Set to {label(review.verdict).lower()}", "reject": "Rejected"}
    stale = " Stale: the job has been edited since." if review.stale else ""
    note = f" Note: “{review.note}”" if review.note else ""
    return f"{done[review.decision]} by {review.reviewer}, {moment(review.at)}.{stale}{note}"


def flag_tag(flag: str) -> str:
    return FLAGS[flag][0] if flag in FLAGS else label(flag).lower()


def tags(candidate: Candidate) -> list[str]:
    """A word or two for each thing that a reviewer should notice."""
    waiting = "needs review" if candidate.status == "escalated" else ""
    return [tag for tag in (decision_tag(candidate) or waiting, *map(flag_tag, candidate.flags)) if tag]


def remarks(candidate: Candidate) -> list[tuple[str, str]]:
    """The decision, the doubts, the flags and the reader's warnings: a label and a sentence each."""
    found = [("Decision", decision(candidate))] if candidate.review else []
    found += [("Doubt" if candidate.review else "Needs review", doubt) for doubt in candidate.doubts]
    found += [(label(flag_tag(flag)), _flag(candidate, flag)) for flag in candidate.flags]
    return found + [("File", warning) for warning in candidate.warnings]


def _flag(candidate: Candidate, flag: str) -> str:
    if flag == "possible_duplicate" and (others := candidate.possible_duplicates):
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        return f"The same e-mail address or phone number as {', '.join(others[:3])}{more}."
    return FLAGS[flag][1] if flag in FLAGS else "Flagged for a reviewer."


def set_aside(file: SetAside) -> tuple[str, str, str]:
    """The file, the reason and the detail."""
    detail = file.detail
    if file.belongs_to and file.belongs_to not in detail:
        same = f"It has the same text as {file.belongs_to}."
        detail = same if file.reason == "duplicate" else f"{detail} Belongs to {file.belongs_to}.".strip()
    return file.path or "(name withheld)", SET_ASIDE[file.reason], detail


def notices_beyond_criteria(report: Report) -> list[str]:
    """Without the one on how to drop saved criteria, which only someone at the command line can follow."""
    return [each for each in report.notices if report.job.criteria != "saved" or "--reset-criteria" not in each]


def accounting(report: Report) -> str:
    candidates, aside = len(report.candidates), len(report.set_aside)
    screened = sum(candidate.status == "screened" for candidate in report.candidates)
    split = f" ({candidates - screened:,} assessed, {screened:,} only screened)" if screened else ""
    return f"{count(candidates + aside, 'file')} found = {count(candidates, 'candidate')}{split} + {aside:,} set aside"


def judge(report: Report) -> str:
    llm = report.settings.llm
    if not llm:
        return "built-in (no LLM)"
    failed = sum(bool(each.llm_error) for candidate in report.candidates for each in candidate.assessments)
    fallbacks = f" ({count(failed, 'verdict')} fell back to the built-in judge)" if failed else ""
    return f"built-in, and the LLM {llm} for the shortlist{fallbacks}"


def embedder(report: Report) -> str:
    return report.settings.embeddings or "none (keywords only)"


def run_facts(report: Report) -> list[tuple[str, str]]:
    """How the report was made: a label and a value each."""
    criteria = {"job": "the job description", "file": "a criteria file", "saved": "the job's saved criteria"}
    parts = next((candidate.parts for candidate in report.candidates if candidate.parts), [])
    facts = [
        ("Judge", judge(report)),
        ("Embedder", embedder(report)),
        ("Score out of 100", " + ".join(f"{label(each.name).lower()} {each.weight:g}" for each in parts)),
        ("Job", report.job.path),
        ("Requirements from", criteria[report.job.criteria]),
        ("Resumes", report.resumes),
        ("Experience counted to", report.settings.as_of),
        ("Run", f"{report.run_id}, {moment(report.created)}, scoring version {report.settings.scoring_version}"),
    ]
    return [(title, value) for title, value in facts if value]
