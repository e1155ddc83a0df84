"""Years of experience: the union of the dated positions that show a skill. Where there are no dates, it is unknown."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from rolefit.matching.analysis import Analysis, Selection
from rolefit.matching.closeness import Query
from rolefit.matching.durations import duration, stated_months
from rolefit.matching.findings import Bounds, Finding, nothing_shows
from rolefit.matching.fitted import Numbers
from rolefit.matching.items import is_named
from rolefit.matching.literal import Occurrence
from rolefit.matching.pair import Pair, Years
from rolefit.matching.requirement import SkillClause
from rolefit.matching.wording import pattern
from rolefit.model import Evidence, Status
from rolefit.resume.tenure import total_months

Claim = tuple[int, Evidence]
"""The months that a resume states outright, and where."""
_MOST_HEADINGS = 3
_WORDS_OF_A_JOB = 10
"""A shorter advert does not say what work is relevant."""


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
    closeness = _by_position(pair.job.whole if pair.job else pair.asked.query, pair)
    _note(wanted, 0, _shown(closeness, claims, analysis), closeness, pair)
    found = _count(wanted, list(closeness), claims, Finding("met", "", (), "work"), analysis)
    if since_qualifying and found.status == "met":
        found = found._replace(status="unclear", reason="Has the years of work. Check how many came after qualifying.")
    if relevant and pair.job and len(pair.job.whole.words) >= _WORDS_OF_A_JOB:
        return Bounds(nothing_shows("years of relevant work"), found)
    return Bounds.exactly(found._replace(firm=found.status == "met"))


def judge_years(clause: SkillClause, pair: Pair, skill: Bounds) -> Bounds:
    """Years of a skill that the resume may show. Related work counts only where the skill's own years fall short."""
    analysis, query = pair.analysis, pair.asked.clause_queries[clause.text]
    literal = [each for group in clause.groups for each in pair.occurrences[group] if each.whole and not each.scope]
    # "Used it for three months" says how long, which the dates of the position do not.
    lasting = [each for each in literal if not pattern("cues", "resume.spell").match(analysis.text, each.end + 1)]
    places = {each.statement for each in lasting}
    claims = [claim for each in literal for claim in _claims(each.statement, analysis, each)]
    closeness = _by_position(query, pair)
    positions = _holding(places, closeness, clause, analysis)
    own = shown = _shown(positions, claims, analysis)
    what = skill.most
    if own < clause.months and not all(map(is_named, clause.groups)):
        related = _related(clause, pair, quoted=not literal) - {each.statement for each in literal}
        places |= {place for place in related if not analysis.kinds["employer"][place]}
        claims += [claim for place in sorted(related) for claim in _claims(place, analysis)]
        positions = _holding(places, closeness, clause, analysis)
        shown = _shown(positions, claims, analysis)
        what = what if 0 < shown == own else what._replace(topic="")
    _note(clause.months, own, shown, closeness, pair)
    most, certain = _count(clause.months, positions, claims, what, analysis), skill.least.status == "met"
    if most.status == "unclear" and not certain:
        most = most._replace(status="partial")
    return Bounds(most if certain else skill.least, most)


def _holding(places: set[int], positions: Iterable[int], clause: SkillClause, analysis: Analysis) -> list[int]:
    """Those of the positions that have one of the statements, and are as recent as the clause asks."""
    if clause.within_months:
        places = places & {*recent_statements(clause.within_months, analysis).nonzero()[0].tolist()}
    held = {analysis.statements[place].position for place in places}
    return [position for position in positions if position in held]


def _related(clause: SkillClause, pair: Pair, *, quoted: bool) -> set[int]:
    """The statements that come close enough, and with `quoted` the one in a position that would serve as the proof."""
    close = _nearness(pair.asked.clause_queries[clause.text], pair) >= pair.weights.relevant[0]
    in_a_position = pair.analysis.where(lambda each: each.position is not None)
    return {*close.nonzero()[0].tolist(), *(pair.proof(pair.closeness_to(clause), in_a_position)[:1] if quoted else ())}


def _shown(positions: Iterable[int], claims: list[Claim], analysis: Analysis) -> int:
    return max([_months(positions, analysis), *(months for months, _ in claims)])


def _note(wanted: int, own: int, with_related: int, closeness: dict[int, float], pair: Pair) -> None:
    wanted, needed = max(wanted, 1), _enough(closeness, wanted, pair.analysis)
    farthest = closeness[needed[-1]] if _months(needed, pair.analysis) >= wanted else 0
    pair.years.append(Years(own / wanted, with_related / wanted, farthest))


def _nearness(query: Query, pair: Pair) -> Numbers:
    closeness = pair.resume.closeness(query)
    return closeness.meaning if pair.resume.embedded else closeness.words


def _by_position(query: Query, pair: Pair) -> dict[int, float]:
    """How close each position's best statement comes, the nearest position first."""
    best = dict.fromkeys(range(len(pair.analysis.tenures)), 0.0)
    for statement, value in zip(pair.analysis.statements, _nearness(query, pair).tolist(), strict=True):
        if statement.position is not None:
            best[statement.position] = max(best[statement.position], value)
    return dict(sorted(best.items(), key=lambda each: -each[1]))


def _enough(positions: Iterable[int], wanted: int, analysis: Analysis) -> list[int]:
    """As few of the dated positions as make up the months, in the order given."""
    dated = [held for held in positions if _months([held], analysis)]
    return dated[: bisect_left(range(len(dated)), wanted, key=lambda last: _months(dated[: last + 1], analysis)) + 1]


def _count(wanted: int, positions: Sequence[int], claims: list[Claim], skill: Finding, analysis: Analysis) -> Finding:
    topic, asked = skill.topic or "related work", duration(wanted)
    months, career = _months(positions, analysis), _months(range(len(analysis.tenures)), analysis)
    claimed, claim = max(claims, key=lambda each: each[0], default=(0, None))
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
    """The proof of the skill, and the headings of the nearest positions that make up the years."""
    taken = sorted(_enough(positions, wanted, analysis), key=lambda held: -_months([held], analysis))
    chosen = [analysis.resume.positions[held] for held in taken[:_MOST_HEADINGS]]
    headings = [
        analysis.exact_quote(p.start, p.heading_end) for p in chosen if analysis.text[p.start : p.heading_end].strip()
    ]
    return (*(q for q in proof[:1] if not any(h.start <= q.start < h.end for h in headings)), *headings)


def _claims(place: int, analysis: Analysis, about: Occurrence | None = None) -> list[Claim]:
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
