"""Years of experience: the union of the dated jobs that show a skill. Where there are no dates, it is unknown."""

import re
from collections.abc import Iterable

from rolefit.matching.evidence import Support
from rolefit.matching.findings import Finding
from rolefit.matching.profile import Profile
from rolefit.matching.wording import pattern, table
from rolefit.model import Evidence
from rolefit.resume.dates import union_months

_CLOSE_MONTHS = 6
"""Dates are often given to the year, so a verdict that turns on less than this is in doubt."""
_MOST_QUOTES = 4
_MONTHS_IN = {"m": 1, "y": 12, "d": 120}


def stated_months(phrase: re.Match[str]) -> int:
    written = phrase["count"] or "1"  # "in the last year"
    count = float(table("cues")["numbers"].get(written.lower(), 0) or written)
    return round(count * _MONTHS_IN[phrase["unit"][0].lower()])


def duration(months: int) -> str:
    if months < 12:
        return f"{months} month{'s' * (months != 1)}"
    years = months * 10 // 12 / 10  # rounded down, so that too little never reads as enough
    return f"{years:g} year{'s' * (years != 1)}"


def judge_career(wanted: int, profile: Profile) -> Finding:
    """Years of any work."""
    jobs = range(len(profile.tenures))
    claims = [
        claim
        for place, statement in enumerate(profile.statements)
        if statement.job is None and "experience" in profile.text_of(place).lower()
        for claim in _claims(place, profile)
    ]
    if found := _enough(wanted, jobs, claims, "work", profile, ()):
        return found
    if not any(profile.tenures):
        return Finding("unclear", 0.5, "The resume dates no job, so its years are unknown.", topic="the years")
    return _short(wanted, jobs, "work", profile, (), sure=all(profile.tenures))


def judge_years(wanted: int, shown: Finding, seen: list[Support], profile: Profile) -> Finding:
    """Years of a skill that the resume is known to show, in the statements `seen`."""
    # "Used it for three months" says how long, which the dates of the job do not.
    lasting = [s for s in seen if not pattern("cues", "resume.spell").match(profile.text, s.end + 1)]
    jobs = sorted({job for s in lasting if (job := profile.statements[s.place].job) is not None})
    claims = [claim for s in seen for claim in _claims(s.place, profile, s)]
    if found := _enough(wanted, jobs, claims, shown.topic, profile, shown.evidence):
        return Finding("met", min(found.confidence, shown.confidence), found.reason, found.evidence, shown.topic)
    if any(profile.tenures[job] for job in jobs):
        return _short(
            wanted, jobs, shown.topic, profile, shown.evidence, sure=all(profile.tenures[job] for job in jobs)
        )
    if claims:
        months, quote = max(claims, key=lambda claim: claim[0])
        reason = f"Claims {duration(months)} of {shown.topic}, of the {duration(wanted)} asked for."
        return Finding("partial", 0.9, reason, (quote,), shown.topic)
    career = _months(range(len(profile.tenures)), profile)
    if career and all(profile.tenures) and career < wanted:
        reason = (
            f"Shows {shown.topic}, but all dated jobs come to {duration(career)}, of the {duration(wanted)} asked for."
        )
        return Finding("partial", 0.85, reason, shown.evidence, shown.topic)
    reason = f"Shows {shown.topic}, but in no dated job, so the years are unknown."
    return Finding("unclear", 0.55, reason, shown.evidence, shown.topic)


def _months(jobs: Iterable[int], profile: Profile) -> int:
    return union_months(tenure for job in jobs if (tenure := profile.tenures[job]))


def _enough(
    wanted: int,
    jobs: Iterable[int],
    claims: list[tuple[int, Evidence]],
    topic: str,
    profile: Profile,
    proof: tuple[Evidence, ...],
) -> Finding | None:
    if (months := _months(jobs, profile)) >= max(wanted, 1):
        reason = f"Dated jobs show {duration(months)} of {topic}; {duration(wanted)} asked for."
        confidence = 0.95 if months >= wanted + _CLOSE_MONTHS else 0.85
        return Finding("met", confidence, reason, _quotes(jobs, wanted, profile, proof), f"the years of {topic}")
    months, quote = max(claims, key=lambda claim: claim[0], default=(0, None))
    if quote and months >= wanted:
        career = _months(range(len(profile.tenures)), profile)
        reason = f"Claims {duration(months)} of {topic}; {duration(wanted)} asked for."
        return Finding("met", 0.6 if 0 < career < wanted else 0.85, reason, (quote,), f"the years of {topic}")
    return None


def _short(
    wanted: int, jobs: Iterable[int], topic: str, profile: Profile, proof: tuple[Evidence, ...], sure: bool
) -> Finding:
    months = _months(jobs, profile)
    reason = f"Dated jobs show {duration(months)} of {topic}, of the {duration(wanted)} asked for."
    quotes = _quotes(jobs, wanted, profile, proof)
    if not sure:
        return Finding("unclear", 0.55, f"{reason} Another job has no dates.", quotes, f"the years of {topic}")
    return Finding("partial", 0.9 if wanted - months > _CLOSE_MONTHS else 0.65, reason, quotes, f"the years of {topic}")


def _quotes(jobs: Iterable[int], wanted: int, profile: Profile, proof: tuple[Evidence, ...]) -> tuple[Evidence, ...]:
    """The proof of the skill, and the headings of as few jobs as make up the years."""
    taken: list[int] = []
    for job in sorted((job for job in jobs if profile.tenures[job]), key=lambda job: -_months([job], profile)):
        if not taken or _months(taken, profile) < wanted:
            taken.append(job)
    held = [profile.resume.positions[job] for job in taken[:_MOST_QUOTES]]
    headings = [
        profile.exact_quote(p.start, p.heading_end) for p in held if profile.text[p.start : p.heading_end].strip()
    ]
    return (*(q for q in proof if not any(h.start <= q.start < h.end for h in headings)), *headings)


def _claims(place: int, profile: Profile, about: Support | None = None) -> list[tuple[int, Evidence]]:
    """The years that a statement claims: those next to the skill, where one is given."""
    text, at = profile.text_of(place), profile.statements[place].start
    found = [
        phrase
        for phrase in pattern("cues", "need.years").finditer(text)
        if not pattern("cues", "resume.not_tenure").match(text[phrase.end() :].lstrip(" -"))
        and not pattern("cues", "resume.before_no_tenure").search(text[: phrase.start()])
        and not profile.scope_at(place, at + phrase.start())
    ]
    if about:
        start, end = about.start - at, about.end - at
        after = [
            p
            for p in found
            if p.start() >= end and re.fullmatch(r"[\s(:–—-]*(?:\w+ )?(?:for |with )?", text[end : p.start()])
        ]
        before = [
            p
            for p in found
            if p.end() <= start and not re.search(r"[;)]|\b(?:recent\w*|now|includ\w+)\b", text[p.end() : start])
        ]
        found = after[:1] or before[-1:]
    spans = [
        (min(at + p.start(), about.start), max(at + p.end(), about.end)) if about else (at + p.start(), at + p.end())
        for p in found
    ]
    return [(stated_months(phrase), profile.quote(place, *span)) for phrase, span in zip(found, spans, strict=True)]
