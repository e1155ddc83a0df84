"""Years of experience: the union of the dated positions that show a skill. Where there are no dates, it is unknown."""

import re
from collections.abc import Iterable, Sequence

from rolefit.matching.analysis import Analysis, Selection
from rolefit.matching.durations import duration, stated_months
from rolefit.matching.findings import Bounds, Finding, nothing_shows
from rolefit.matching.items import is_named
from rolefit.matching.literal import Occurrence
from rolefit.matching.pair import Pair
from rolefit.matching.requirement import SkillClause
from rolefit.matching.wording import pattern
from rolefit.model import Evidence, Status
from rolefit.resume.dates import total_months

_MOST_HEADINGS = 3


def recent_statements(months: int, analysis: Analysis) -> Selection:
    """The statements of the positions that were still held so many months ago, or later."""
    since = 12 * analysis.as_of.year + analysis.as_of.month - months
    recent = {number for number, tenure in enumerate(analysis.tenures) if tenure and tenure[1] > since}
    return analysis.where(lambda each: each.position in recent)


def judge_career(wanted: int, pair: Pair, *, since_qualifying: bool = False, relevant: bool = False) -> Bounds:
    """Years of any work. Whether they are `relevant` to the job is left to the fitted model."""
    analysis = pair.analysis
    boasts = [
        n for n, each in enumerate(analysis.statements) if each.position is None and "experience" in each.gist.lower()
    ]
    claims = [claim for place in boasts for claim in _claims(place, analysis)]
    found = _count(wanted, range(len(analysis.tenures)), claims, Finding("met", "", (), "work"), pair)
    if since_qualifying and found.status == "met":
        found = found._replace(status="unclear", reason="Has the years of work. Check how many came after qualifying.")
    return Bounds(nothing_shows("years of relevant work") if relevant and pair.job else found, found)


def judge_years(clause: SkillClause, pair: Pair, skill: Bounds) -> Bounds:
    """Years of a skill that the resume may show."""
    analysis = pair.analysis
    literal = [each for group in clause.groups for each in pair.occurrences[group] if each.whole and not each.scope]
    # "Used it for three months" says how long, which the dates of the position do not.
    lasting = [each for each in literal if not pattern("cues", "resume.spell").match(analysis.text, each.end + 1)]
    places = {each.statement for each in lasting}
    claims = [claim for each in literal for claim in _claims(each.statement, analysis, each)]
    outright = _months({analysis.statements[place].position for place in places}, analysis) >= clause.months
    by_name = all(map(is_named, clause.groups))
    if not by_name:
        closeness = pair.closeness_to(clause)
        close = (closeness.meaning if pair.resume.embedded else closeness.words) >= pair.weights.relevant[0]
        related = {*close.nonzero()[0].tolist()} - {each.statement for each in literal}
        places |= {place for place in related if not analysis.kinds["employer"][place]}
        claims += [claim for place in sorted(related) for claim in _claims(place, analysis)]
    if clause.within_months:
        places &= {*recent_statements(clause.within_months, analysis).nonzero()[0].tolist()}
    positions = sorted({held for place in places if (held := analysis.statements[place].position) is not None})
    certain = skill.least.status == "met"
    most = _count(
        clause.months, positions, claims, skill.most if outright or by_name else skill.most._replace(topic=""), pair
    )
    if most.status == "unclear" and not certain:
        most = most._replace(status="partial")
    return Bounds(most if certain else skill.least, most)


def _count(
    wanted: int, positions: Sequence[int], claims: list[tuple[int, Evidence]], skill: Finding, pair: Pair
) -> Finding:
    analysis, topic, asked = pair.analysis, skill.topic or "related work", duration(wanted)
    months, career = _months(positions, analysis), _months(range(len(analysis.tenures)), analysis)
    claimed, claim = max(claims, key=lambda each: each[0], default=(0, None))
    pair.years_shown.append(max(months, claimed) / max(wanted, 1))
    status: Status = "met" if max(months, claimed) >= max(wanted, 1) else "partial"
    if claim and months < wanted and claimed > months:
        return Finding(
            status, f"Claims {duration(claimed)} of {topic}, where the job asks for {asked}.", (claim,), topic
        )
    if months:
        reason = f"Dated jobs show {duration(months)} of {topic}, where the job asks for {asked}."
        if status == "partial" and not all(_months([held], analysis) for held in positions):
            status, reason = "unclear", f"{reason} Another job has no dates."
        return Finding(status, reason, _quotes(positions, wanted, analysis, skill.evidence), topic)
    if skill.evidence and all(analysis.tenures) and 0 < career < wanted:
        reason = f"Shows {topic}, but all dated jobs come to {duration(career)}, where the job asks for {asked}."
        return Finding("partial", reason, skill.evidence, topic)
    reason = f"Shows {topic}, but in no dated job" if skill.evidence else "The resume dates no job"
    return Finding("unclear", f"{reason}, so the years are unknown.", skill.evidence, topic)


def _months(positions: Iterable[int | None], analysis: Analysis) -> int:
    return total_months([analysis.resume.positions[held] for held in positions if held is not None], analysis.as_of)


def _quotes(
    positions: Iterable[int], wanted: int, analysis: Analysis, proof: tuple[Evidence, ...]
) -> tuple[Evidence, ...]:
    """The proof of the skill, and the headings of as few positions as make up the years."""
    taken: list[int] = []
    lengths = {held: months for held in positions if (months := _months([held], analysis))}
    for held in sorted(lengths, key=lambda held: -lengths[held])[:_MOST_HEADINGS]:
        if not taken or _months(taken, analysis) < wanted:
            taken.append(held)
    chosen = [analysis.resume.positions[held] for held in taken]
    headings = [
        analysis.exact_quote(p.start, p.heading_end) for p in chosen if analysis.text[p.start : p.heading_end].strip()
    ]
    return (*(q for q in proof[:1] if not any(h.start <= q.start < h.end for h in headings)), *headings)


def _claims(place: int, analysis: Analysis, about: Occurrence | None = None) -> list[tuple[int, Evidence]]:
    """The years that a statement claims: those next to the skill, where one is given."""
    text, at = analysis.text_of(place), analysis.statements[place].start
    found = [
        phrase
        for phrase in pattern("cues", "need.years").finditer(text)
        if not pattern("cues", "resume.not_tenure").match(text[phrase.end() :].lstrip(" -"))
        and not pattern("cues", "resume.before_no_tenure").search(text[: phrase.start()])
        and not analysis.scope_at(place, at + phrase.start())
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
    return [(stated_months(phrase), analysis.quote(place, *span)) for phrase, span in zip(found, spans, strict=True)]
