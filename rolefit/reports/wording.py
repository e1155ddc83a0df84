"""The recruiter's words for a run, a requirement and a quote. Nothing here is escaped."""

from collections import Counter
from datetime import datetime

from rolefit.model import (
    Candidate,
    Correction,
    Decision,
    Evidence,
    ProfileSummary,
    Report,
    ReportJob,
    Requirement,
    SetAside,
)
from rolefit.model.criteria import AdvertChange, AdvertChanges
from rolefit.model.job import Use
from rolefit.model.shortlist import place_numbers
from rolefit.text import clip, listing

QUOTE_LIMIT = 600
"""Far above a real quote. It keeps one odd file from swamping a page; the JSON has every text whole."""
FACT_LIMIT = 80

MARKS = {"met": "✓", "partial": "½", "missing": "✗", "unclear": "?"}
PRIORITIES = {"must": "must-have", "nice": "nice to have"}
USES: dict[Use, str] = {"score": "scored", "knockout": "knock-out", "ask": "ask at interview"}
SET_ASIDE = {
    "unreadable": "Could not be read",
    "unsupported": "Not a supported type",
    "duplicate": "Duplicate",
    "attachment": "Attachment",
    "replaced": "Replaced by an edit",
    "removed": "Removed by a reviewer",
    "erased": "Erased on request",
}
SCREENED = (
    "A quick screen placed these resumes below the ones that were assessed. Their requirements were not checked, so "
    "they have no score, and the screen rejects nobody. Run with --depth all to assess everyone."
)
CAUTION = "A score measures what a resume shows, not what a person can do. It rejects nobody: people decide."
KNOCKOUTS = (
    "Whoever lacks a knock-out keeps their score, ranks below everyone else, and is shortlisted only by an approval."
)
TO_ASK = "To ask everyone at interview"
NOT_SCORED = "These are left to the interview, and move no score."
SEE_THE_DIFFERENCE = "`rolefit criteria` shows the difference, and takes it in with --update."
TWO_SCORES = (
    "The built-in score orders everyone. Those whom an LLM judged in full are then reordered among themselves by the "
    "LLM score. They come from different judges: compare each only with its own kind."
)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def priority(requirement: Requirement) -> str:
    """Say how a requirement counts, such as "must-have, knock-out, weight 2"."""
    words = [PRIORITIES[requirement.priority]]
    if requirement.use != "score":
        words.append(USES[requirement.use])
    if requirement.weight != 1 and requirement.use != "ask":
        words.append(f"weight {requirement.weight:g}")
    return ", ".join(words)


def position(title: str | None, employer: str | None) -> str:
    """Such as "Accountant at Orme Steel", or as much of it as is known."""
    return " at ".join(clip(text, FACT_LIMIT) for text in (title, employer) if text)


def years(number: float | None) -> str:
    """Rounded down, so that too little never reads as enough."""
    return "" if number is None else "under a year" if number < 1 else count(int(number), "year")


def who(profile: ProfileSummary) -> str:
    """A person in a line: "Accountant at Orme Steel · 11 years in all · BSc, Accounting · Leeds, UK"."""
    total = years(profile.years)
    facts = [position(profile.title, profile.employer), total and f"{total} in all", profile.degree, profile.location]
    return " · ".join(clip(fact, 2 * FACT_LIMIT) for fact in facts if fact)


def changes_heading(changes: AdvertChanges) -> str:
    if not changes.items:
        return "The edit of the job description adds and drops no requirement"
    if changes.earlier_text_known:
        return "Since the criteria were saved, the job description"
    return "Compared with the saved criteria, which may hold your own additions, the job description"


def change(item: AdvertChange) -> str:
    """Say what was added, dropped or changed. The caller puts the verb before it."""
    text = item.requirement.text
    if item.kind == "drops":
        return text if item.in_criteria else f"{text} (no criterion has these words)"
    return f"{text} ({'now ' if item.kind == 'changes' else ''}{priority(item.requirement)})"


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
        return datetime.fromisoformat(timestamp).astimezone().strftime("%Y-%m-%d %H:%M %Z").strip()
    except ValueError:
        return timestamp


def decided(made: Decision) -> str:
    """Say what a decision or a correction did, such as "Rejected"."""
    if isinstance(made, Correction):
        text = f"“{clip(made.requirement, FACT_LIMIT)}”"
        return f"Corrected {text} to {made.status}" if made.status else f"Took back the correction of {text}"
    done = {"approve": "Approved", "reject": "Rejected", "undo": "Undone"}
    return done.get(made.decision, f"Set to {label(made.verdict).lower()}")


def recorded(made: Decision) -> str:
    """Say in full what was recorded, by whom and when."""
    criteria = f" It rests on {_quoted(made.criteria)}." if made.criteria else ""
    stale = " Stale: the job has been edited since." if made.stale else ""
    note = f" Note: “{made.note}”" if made.note else ""
    return f"{decided(made)} by {made.reviewer}, {moment(made.at)}.{criteria}{stale}{note}"


def reason_for_applicant(made: Decision | None) -> str:
    """Give the criteria of a rejection as a sentence that can be sent. It has no note, score or reviewer's name."""
    if not (made and made.criteria):
        return ""
    these = "this requirement" if len(made.criteria) == 1 else "these requirements"
    return (
        f"We are not taking your application further, because it did not show that you meet {these} of the role: "
        f"{_quoted(made.criteria)}."
    )


def _quoted(texts: list[str]) -> str:
    *others, last = (f"“{text.rstrip('.;, ')}”" for text in texts)
    return f"{', '.join(others)} and {last}" if others else last


def set_aside(file: SetAside) -> tuple[str, str, str]:
    """The file, the reason and the detail."""
    detail = file.detail
    if file.belongs_to and file.belongs_to not in detail:
        same = f"It has the same text as {file.belongs_to}."
        detail = same if file.reason == "duplicate" else f"{detail} Belongs to {file.belongs_to}.".strip()
    return file.path or "(name withheld)", SET_ASIDE[file.reason], detail


def standing(report: Report, candidate: Candidate) -> list[str]:
    """Say where someone is in a ranking: their place on the shortlist, and their rank."""
    place = place_numbers(report).get(candidate.path)
    listed = f"Place {place} on the shortlist" if place else "Not on the shortlist"
    return [listed, f"rank {candidate.rank:,} of {len(report.candidates):,}"]


def accounting(report: Report) -> str:
    candidates, aside = len(report.candidates), len(report.set_aside)
    screened = sum(candidate.status == "screened" for candidate in report.candidates)
    split = f" ({candidates - screened:,} assessed, {screened:,} only screened)" if screened else ""
    return f"{count(candidates + aside, 'file')} found = {count(candidates, 'candidate')}{split} + {aside:,} set aside"


def judge(report: Report) -> str:
    """Name the judges: the run's own LLM, and any whose verdicts a host recorded."""
    judged = Counter(each.llm_model or report.settings.llm for each in report.candidates if each.llm_score is not None)
    models = [model for model in dict.fromkeys([report.settings.llm, *judged]) if model]
    if not models:
        return "built-in (no LLM)"
    failed = sum(bool(each.llm_error) for candidate in report.candidates for each in candidate.assessments)
    fallbacks = f" ({count(failed, 'verdict')} fell back to the built-in judge)" if failed else ""
    shares = listing([f"{model} for {count(judged[model], 'candidate')}" for model in models])
    return f"built-in, and the LLM {shares}{fallbacks}"


def embedder(report: Report) -> str:
    return report.settings.embeddings or "none (keywords only)"


def knockouts(job: ReportJob) -> str:
    """Name the job's knock-outs and say what they do. Empty if it has none."""
    ids = [each.id for each in job.requirements if each.use == "knockout"]
    return f"{', '.join(ids)}. {KNOCKOUTS}" if ids else ""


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
        ("Knock-outs", knockouts(report.job)),
        ("Resumes", report.resumes),
        ("Experience counted to", report.settings.as_of),
        ("Run", f"{report.run_id}, {moment(report.created)}, scoring version {report.settings.scoring_version}"),
    ]
    return [(title, value) for title, value in facts if value]
