"""The rules for a skill, a duty or a licence. They bound the status, and the fitted model chooses within the bounds."""

import re
from collections.abc import Sequence

from rolefit.matching.analysis import Selection
from rolefit.matching.findings import QUOTE_SHOWS, QUOTES_SHOW, Bounds, Finding, nothing_shows
from rolefit.matching.items import Group, is_named
from rolefit.matching.literal import Occurrence
from rolefit.matching.pair import Pair
from rolefit.matching.requirement import SkillClause
from rolefit.matching.terms import GENERIC_WEIGHT
from rolefit.matching.wording import pattern, table
from rolefit.matching.years import judge_career, judge_years, recent_statements
from rolefit.model import Evidence, Status
from rolefit.retrieval.keywords import tokenize
from rolefit.text import listing

_MOST_WORDS_OF_A_TOPIC = 4
_ASSERTIONS: dict[str, tuple[Status, str]] = {
    "negated": ("missing", "Mentions {} only to deny it."),
    "intended": ("missing", "Mentions {} only as a plan, or as still under way."),
    "lapsed": ("missing", "The resume says that {} is no longer valid."),
    "others": ("missing", "Mentions {} only as other people's work."),
    "received": ("missing", "Mentions {} only as something received, not done."),
    "member": ("missing", "Mentions {} only as a membership."),
    "referee": ("missing", "Mentions {} only under references."),
    "product": ("missing", "Mentions {} only in an employer's name."),
    "employer": ("partial", "Mentions {} only in an employer's name."),
    "pastime": ("partial", "Mentions {} only among interests."),
    "slight": ("partial", "Claims only a slight knowledge of {}."),
}
_FROM_A_TITLE = "Inferred from the title of a position held."
_SECTIONS = {"experience": "a job", "projects": "a project", "skills": "the list of skills", "other": "the resume"}


def judge_skill(clause: SkillClause, pair: Pair) -> Bounds:
    if not clause.groups:
        return judge_career(clause.months, pair, since_qualifying=clause.since_qualifying, relevant=clause.relevant)
    bounds = _bounds(clause, pair, pair.analysis.owned | True)
    if clause.within_months and bounds.most.status == "met":
        bounds = _recently(clause, pair, bounds)
    return judge_years(clause, pair, bounds) if clause.months and bounds.most.status == "met" else bounds


def _bounds(clause: SkillClause, pair: Pair, among: Selection) -> Bounds:
    """What the chosen statements show, years aside."""
    looked = {group: _look_for(group, clause, pair, among) for group in clause.groups}
    shown = [each for each in looked.values() if each and not each.scope]
    by_chance = len(shown) == len(looked) and pair.resume.embedded and _is_by_chance(shown, clause)
    if len(shown) == len(looked) and not by_chance and _is_the_best_proof(shown, clause, pair, among):
        return _word_for_word(shown, clause, pair)
    disowned = [each for each in looked.values() if each and each.scope]
    lacking = [group for group, each in looked.items() if each not in shown and _lacks_the_name(group, pair, among)]
    if disowned and not shown and ((lacking and clause.turns_on_names) or len(disowned) == len(looked)):
        return Bounds.exactly(_disowned(disowned[0], pair))
    topic, places = _topic(clause.groups), pair.proof(pair.closeness_to(clause), among)
    absent, gap = nothing_shows(topic), nothing_shows(_lacking_names(lacking)).reason
    if lacking and shown and clause.turns_on_names:
        gap = _disowned(disowned[0], pair).reason if disowned else gap
        some = Finding("partial", f"Shows {_names(shown)}. {gap}", _quotes(shown, pair), topic)
        most_of_a_list = not disowned and (clause.has_examples or len(shown) >= 3 * len(lacking))
        licensed = all(not item.credential for group in lacking for item in group)
        return Bounds(
            some if all(map(is_named, looked)) else absent,
            some._replace(status="met") if most_of_a_list and licensed else some,
        )
    if not places or (by_chance and {*places} <= {each.statement for each in shown}):
        return Bounds.exactly(absent)
    if len(lacking) == len(looked) and all(item.credential for group in lacking for item in group):
        return Bounds.exactly(absent)  # a licence that is nearly the one asked for is another licence
    if lacking and clause.turns_on_names:
        return Bounds(absent, Finding("partial", f"Shows related work. {gap}", pair.quotes(places), topic))
    if clause.is_a_detail and any(looked[group] not in shown for group in looked if not is_named(group)):
        return Bounds(absent, Finding("partial", f"Shows related work. {absent.reason}", pair.quotes(places), topic))
    reason = QUOTES_SHOW if places[1:] else QUOTE_SHOWS
    if all(pair.analysis.statements[place].heading for place in places):
        if not pair.resume.embedded:  # shared words cannot tell what a title implies
            return Bounds(absent, Finding("partial", "Only a job title bears on this.", pair.quotes(places), topic))
        reason = _FROM_A_TITLE
    if lacking:
        reason += f" The resume does not name {_lacking_names(lacking)}."
    return Bounds(absent, Finding("met", reason, pair.quotes(places), topic))


def _is_one_example(shown: list[Occurrence], clause: SkillClause) -> bool:
    return clause.has_examples and all(len(each.item.terms) == 1 and not each.item.named for each in shown)


def _is_by_chance(shown: list[Occurrence], clause: SkillClause) -> bool:
    """Where other examples are names, one ordinary word from the list is labelled met only about one time in five."""
    has_names = any(item.named for group in clause.groups for item in group)
    return has_names and _is_one_example(shown, clause) and all(" " not in each.item.terms[0].text for each in shown)


def _is_exact(shown: list[Occurrence], clause: SkillClause) -> bool:
    """A name or a term of the vocabulary means the same wherever it stands. Other words may have another sense."""
    (first, *others), item = shown, shown[0].item
    known = all(term.name or term.concept for term in item.terms if term.weight > GENERIC_WEIGHT)
    brief = clause.turns_on_names and not (others or item.vague or item.credential or _is_one_example(shown, clause))
    return all(each.item.is_only_a_name for each in shown) or (known and brief and (item.named or not first.implied))


def _is_the_best_proof(shown: list[Occurrence], clause: SkillClause, pair: Pair, among: Selection) -> bool:
    """A line may have the very words, where they are ordinary ones, and yet show less than another."""
    if any(each.item.named for each in shown) or _is_exact(shown, clause) or clause.quantity:
        return True
    places = pair.proof(pair.closeness_to(clause), among)
    return not places or any(each.statement in places for each in shown)


def _lacks_the_name(group: Group, pair: Pair, among: Selection) -> bool:
    """Whether a name that the group needs is absent. A licence has to be there word for word."""
    claimed = (each for each in pair.occurrences[group] if among[each.statement] and not each.scope)
    return is_named(group) and all(each.item.credential for each in claimed)


def _look_for(group: Group, clause: SkillClause, pair: Pair, among: Selection) -> Occurrence | None:
    """The best place that has one of the group's items word for word. A claim comes before a disowned mention."""
    statements = pair.analysis.statements
    found = [each for each in pair.occurrences[group] if each.whole and among[each.statement]]
    if clause.at_ease:
        found = [
            each._replace(scope=None) if each.scope and each.scope.assertion == "slight" else each for each in found
        ]
    claimed, disowned = [each for each in found if not each.scope], [each for each in found if each.scope]
    if any(item.credential for item in group):
        claimed.sort(key=lambda each: statements[each.statement].section != "certifications")
        # A job as a nurse does not renew a licence that the resume says has lapsed.
        if doubts := {each.statement for each in disowned if each.scope and each.scope.assertion != "others"}:
            claimed = [c for c in claimed if statements[c.statement].position is None and c.statement not in doubts]
    elif claimed[1:] and not any(each.item.named for each in claimed):
        odds = pair.odds(pair.closeness_to(clause), [each.statement for each in claimed])
        claimed.sort(key=lambda each: (each.implied, -odds[each.statement]))
    return next(iter(claimed + disowned), None)


def _word_for_word(shown: list[Occurrence], clause: SkillClause, pair: Pair) -> Bounds:
    topic, quotes = _topic(clause.groups), _quotes(shown, pair)
    first = pair.analysis.statements[shown[0].statement]
    section = "experience" if first.position is not None else first.section
    if (
        clause.in_practice
        and not clause.months
        and section in ("skills", "education", "certifications")
        and shown[0].item.is_only_a_name
        and not shown[0].item.credential
    ):
        return Bounds.exactly(Finding("partial", f"Lists {_names(shown)}, but no job shows it in use.", quotes, topic))
    if short := _too_few(shown[0], clause, pair):
        return Bounds.exactly(Finding("partial", short, quotes, topic))
    where = f" in {_SECTIONS.get(section, f'the {section} section')}{_alias(shown[0], pair)}" if len(shown) == 1 else ""
    met = Finding("met", f"Shows {_names(shown)}{where}.", quotes, topic)
    if all(each.statement in pair.analysis.titles for each in shown) and not any(each.item.named for each in shown):
        met = met._replace(reason=_FROM_A_TITLE)
    some = Finding("partial", f"Mentions {_names(shown)}, but does not show all that is asked.", quotes, topic)
    if _is_exact(shown, clause) and (not clause.mastery or all(_is_mastered(each, pair) for each in shown)):
        return Bounds.exactly(met._replace(firm=all(each.item.named or _alias(each, pair) for each in shown)))
    slight = _is_one_example(shown, clause) or any(each.implied and not each.item.named for each in shown)
    return Bounds(nothing_shows(topic) if slight else some, met)


def _is_mastered(found: Occurrence, pair: Pair) -> bool:
    """Whether the resume itself says "Advanced Excel" or "SQL (expert)"."""
    text, statement = pair.analysis.text, pair.analysis.statements[found.statement]
    before, after = text[statement.start : found.start], text[found.end : statement.end]
    return bool(
        pattern("cues", "resume.mastered_before").search(before)
        or pattern("cues", "resume.mastered_after").match(after)
    )


def _recently(clause: SkillClause, pair: Pair, ever: Bounds) -> Bounds:
    """The bounds where only recent positions count."""
    analysis = pair.analysis
    recent = _bounds(clause, pair, recent_statements(clause.within_months, analysis))
    if recent.least.status == "met" or (recent.most.status == "met" and ever.least.status != "met"):
        return recent
    dated = analysis.where(lambda each: each.position is not None and analysis.tenures[each.position] is not None)
    earlier = _bounds(clause, pair, dated).most
    if earlier.status == "met":
        late = earlier._replace(status="partial", reason="Shows this only in a job that ended too long ago.")
    else:
        late = ever.most._replace(
            status="unclear", reason="Shows this, but in no dated job, so how recently is unknown."
        )
    return Bounds(late if ever.least.status == "met" else ever.least, late)


def _disowned(found: Occurrence, pair: Pair) -> Finding:
    assert found.scope
    status, reason = _ASSERTIONS[found.scope.assertion]
    start, end = min(found.start, found.scope.cue[0]), max(found.end, found.scope.cue[1])
    if start < pair.analysis.statements[found.statement].start:  # the cue is a line above, as in "Keen to learn:"
        quote = pair.analysis.exact_quote(start, end)
    else:
        quote = pair.analysis.quote(found.statement, start, end)
    return Finding(status, reason.format(found.item.topic), (quote,), found.item.topic, firm=True)


def _topic(groups: Sequence[Group]) -> str:
    """The things asked for, where they are short enough to stand in a sentence."""
    items = [item for group in groups for item in group]
    short = all(len(item.text.split()) <= _MOST_WORDS_OF_A_TOPIC for item in items)
    if short and (len(items) == 1 or all(item.named for item in items)):
        return listing([listing([item.text for item in group], "or") for group in groups])
    return ""


def _lacking_names(groups: Sequence[Group]) -> str:
    items = [item for group in groups for item in group]
    names = [" ".join(term.text for term in item.terms if term.name) for item in items]
    return listing([item.text if item.is_only_a_name else name for item, name in zip(items, names, strict=True)], "or")


def _names(shown: list[Occurrence]) -> str:
    return listing([each.item.topic for each in shown])


def _quotes(shown: list[Occurrence], pair: Pair) -> tuple[Evidence, ...]:
    quotes = (pair.analysis.quote(each.statement, each.start, each.end) for each in shown)
    return tuple({quote.start: quote for quote in quotes}.values())[:3]


def _alias(found: Occurrence, pair: Pair) -> str:
    """How the resume puts it, so that a reader need not know that pandas is Python."""
    written = " ".join(pair.analysis.text[found.start : found.end].split())
    differs = len(found.item.terms) == 1 and set(tokenize(found.item.text)).isdisjoint(tokenize(written))
    return f', by "{written}"' if differs and len(written.split()) <= _MOST_WORDS_OF_A_TOPIC else ""


def _too_few(found: Occurrence, clause: SkillClause, pair: Pair) -> str | None:
    """The reason, where the requirement sets a number (60 wpm, ten staff) and the statement gives a lower one."""
    if not clause.quantity:
        return None
    wanted, unit = clause.quantity
    numbers, text = table("cues")["numbers"], pair.analysis.text_of(found.statement).lower()
    given = [
        int(n.replace(",", "")) for n in re.findall(r"(?<![\w$£€.])(?!(?:19|20)\d\d\b)\d[\d,]{0,9}(?![\d%])", text)
    ]
    given += [numbers[word] for word in pattern("cues", "parts.number").findall(text) if word in numbers]
    return f"Gives {max(given)}, where {wanted} {unit} are asked for." if given and max(given) < wanted else None
