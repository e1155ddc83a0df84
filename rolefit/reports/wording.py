"""The recruiter's words for a run, a requirement and a quote. Nothing here is escaped."""

from datetime import datetime

from rolefit.model import Decision, Evidence, Report, Requirement, SetAside
from rolefit.text import clip

QUOTE_LIMIT = 600
"""Far above a real quote. It keeps one odd file from swamping a page; the JSON has every text whole."""

MARKS = {"met": "✓", "partial": "½", "missing": "✗", "unclear": "?"}
PRIORITIES = {"must": "must-have", "nice": "nice to have"}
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


def priority(requirement: Requirement) -> str:
    return PRIORITIES[requirement.priority] + (f", weight {requirement.weight:g}" if requirement.weight != 1 else "")


def score(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}"


def label(word: str | None) -> str:
    """strong_match as "Strong match"."""
    text = (word or "").replace("_", " ")
    return text[:1].upper() + text[1:]


def source(evidence: Evidence) -> str:
    return evidence.section + (f", page {evidence.page}" if evidence.page else "")


def quote(evidence: Evidence, limit: int = QUOTE_LIMIT) -> str:
    return f"“{clip(evidence.quote, limit)}” ({source(evidence)})"


def moment(timestamp: str) -> str:
    try:
        return datetime.fromisoformat(timestamp).strftime("%Y-%m-%d %H:%M %Z").strip()
    except ValueError:
        return timestamp


def decided(review: Decision) -> str:
    return {"approve": "Approved", "reject": "Rejected"}.get(review.decision, f"Set to {label(review.verdict).lower()}")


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
