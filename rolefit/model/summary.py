"""A candidate in a sentence or two, made from the assessments alone."""

from collections.abc import Sequence

from rolefit.model.job import Requirement
from rolefit.model.judgement import Assessment
from rolefit.model.score import Scorecard
from rolefit.text import listing

_LONGEST_WORDS = 9


def summarize(requirements: Sequence[Requirement], assessments: Sequence[Assessment], scorecard: Scorecard) -> str:
    status = {assessment.requirement: assessment.status for assessment in assessments}
    scored = [each for each in requirements if each.use != "ask"]
    needed = sorted(
        (each for each in scored if each.priority == "must" or each.use == "knockout"),
        key=lambda each: each.use != "knockout",
    )
    counts = []
    for priority, noun in (("must", "must-have"), ("nice", "nice-to-have")):
        if asked := [status.get(r.id) for r in scored if r.priority == priority]:
            partly = f" ({asked.count('partial')} more in part)" if "partial" in asked else ""
            counts.append(f"{asked.count('met')} of {len(asked)} {noun}{'s' * (len(asked) > 1)}{partly}")
    opening = f"{scorecard.verdict.replace('_', ' ').capitalize()}: meets {' and '.join(counts) or 'no requirement'}."
    for state, lead_in in (
        ("missing", "Nothing shows"),
        ("partial", "Shown only in part:"),
        ("unclear", "To ask about:"),
    ):
        if gaps := [_short(r.text) for r in needed if status.get(r.id) == state]:
            return f"{opening} {lead_in} {listing(gaps, 'or' if state == 'missing' else 'and')}."
    return opening


def _short(text: str) -> str:
    words = text.split()
    return f'"{" ".join(words[:_LONGEST_WORDS])}{"…" * (len(words) > _LONGEST_WORDS)}"'
