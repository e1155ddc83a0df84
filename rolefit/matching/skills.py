"""The verdict on a skill, a duty or a licence."""

import re

from rolefit.matching.evidence import Support, find_support
from rolefit.matching.findings import Finding, best, together
from rolefit.matching.items import Group, Item
from rolefit.matching.profile import Profile
from rolefit.matching.requirement import SkillClause
from rolefit.matching.similarity import Similarities
from rolefit.matching.wording import pattern, table
from rolefit.matching.years import judge_career, judge_years
from rolefit.model import Evidence, Status
from rolefit.retrieval.keywords import tokenize
from rolefit.text import listing

MET = 0.5
PARTIAL = 0.35
"""Levels of belief."""
_MOST_WORDS_OF_ALIAS = 4

_ASSERTIONS: dict[str, tuple[Status, float, str]] = {
    "negated": ("missing", 0.92, "Mentions {} only to deny it."),
    "intended": ("missing", 0.9, "Mentions {} only as a plan, or as still under way."),
    "lapsed": ("missing", 0.92, "The resume says that {} is no longer valid."),
    "others": ("missing", 0.8, "Mentions {} only as other people's work."),
    "received": ("missing", 0.8, "Mentions {} only as something received, not done."),
    "referee": ("missing", 0.9, "Mentions {} only under references."),
    "pastime": ("partial", 0.8, "Mentions {} only among interests."),
    "slight": ("partial", 0.8, "Claims only a slight knowledge of {}."),
}
_PLACES = {"skills": "the list of skills", "summary": "the summary", "projects": "a project", "other": "the resume"}


def judge_skill(need: SkillClause, profile: Profile, similarity: Similarities) -> Finding:
    if not need.groups:
        career = judge_career(need.months, profile)
        if need.since_qualifying and career.status == "met":
            reason = "Has the years of work. Check how many of them came after qualifying."
            return Finding("unclear", 0.6, reason, career.evidence, "the years since qualifying")
        return career
    findings = [_judge_group(group, need, profile, similarity) for group in need.groups]
    # A list of names is a list of demands. A long list in plain words describes one kind of work.
    loose = len(findings) > 2 and not any(item.named for group in need.groups for item in group)
    return together(findings, enough=(2 * len(findings) + 2) // 3 if loose else None)


def _judge_group(group: Group, need: SkillClause, profile: Profile, similarity: Similarities) -> Finding:
    seen = [find_support(item, profile, similarity) for item in group]
    found = best([_judge_item(item, each, need, profile) for item, each in zip(group, seen, strict=True)])
    if found.status == "missing" and not found.evidence:
        topic = listing([item.topic for item in group], "or")
        return Finding("missing", found.confidence, f"Nothing shows {topic}.", topic=topic)
    if need.months and found.status == "met":
        own = [s for each in seen for s in each if s.probability >= (MET + PARTIAL) / 2 and not s.scope]
        return judge_years(need.months, found, own, profile)
    return found


def _judge_item(item: Item, seen: list[Support], need: SkillClause, profile: Profile) -> Finding:
    own = [s for s in seen if not s.scope or (s.scope.assertion == "slight" and need.at_ease)]
    doubted = next((s for s in seen if s not in own and s.probability >= MET), None)
    shown = [s for s in own if s.probability >= MET]
    # A job as a nurse does not renew a licence that the resume says has lapsed.
    if item.credential and doubted and doubted.scope and doubted.scope.assertion != "others":
        shown = [s for s in shown if profile.statements[s.place].job is None and s.place != doubted.place]
    if shown:
        return _met(item, shown, need, profile)
    if doubted and doubted.scope:
        status, confidence, reason = _ASSERTIONS[doubted.scope.assertion]
        return Finding(status, confidence, reason.format(item.topic), (_quote(doubted, profile),), item.topic)
    probability = own[0].probability if own else 0.0
    if probability >= PARTIAL:
        reason = f"Shows something near to {item.topic}, but not clearly that."
        return Finding("partial", 1 - probability, reason, (_quote(own[0], profile),), item.topic)
    return Finding(
        "missing",
        0.96 if item.named and not seen else 0.88 - probability,
        f"Nothing shows {item.topic}.",
        topic=item.topic,
    )


def _met(item: Item, shown: list[Support], need: SkillClause, profile: Profile) -> Finding:
    used = [s for s in shown if _in_work(s, profile)]
    listed = [s for s in shown if profile.statements[s.place].section == "certifications"]
    chosen = ((listed if item.credential else used) or shown)[0]
    quote = (_quote(chosen, profile),)
    section = profile.statements[chosen.place].section
    if need.in_practice and not need.months and not used and section in ("skills", "education", "certifications"):
        return Finding("partial", 0.75, f"Lists {item.topic}, but no job shows it in use.", quote, item.topic)
    if short := _too_few(chosen, need, profile):
        return Finding("partial", 0.8, short, quote, item.topic)
    where = "a job" if chosen in used and section != "projects" else _PLACES.get(section, f"the {section} section")
    reason = f"Shows {item.topic} in {where}{_wording(item, chosen, profile)}."
    if section == "skills" and not used and not item.credential:
        return Finding(
            "met", min(chosen.probability, 0.88), f"Lists {item.topic} as a skill; no job shows it.", quote, item.topic
        )
    return Finding("met", chosen.probability, reason, quote, item.topic)


def _wording(item: Item, support: Support, profile: Profile) -> str:
    """How the resume puts it, so that a reader need not know that pandas is Python."""
    if not support.literal:
        return ", in other words"
    written = " ".join(profile.text[support.start : support.end].split())
    differs = len(item.terms) == 1 and not set(tokenize(item.text)) <= set(tokenize(written))
    return f', by "{written}"' if differs and len(written.split()) <= _MOST_WORDS_OF_ALIAS else ""


def _in_work(support: Support, profile: Profile) -> bool:
    statement = profile.statements[support.place]
    return statement.job is not None or statement.section in ("experience", "projects")


def _too_few(support: Support, need: SkillClause, profile: Profile) -> str | None:
    """The reason, where the requirement sets a number (60 wpm, ten staff) and the statement gives a lower one."""
    if not need.quantity:
        return None
    wanted, unit = need.quantity
    numbers = table("cues")["numbers"]
    text = profile.text_of(support.place).lower()
    given = [
        int(n.replace(",", "")) for n in re.findall(r"(?<![\w$£€.])(?!(?:19|20)\d\d\b)\d[\d,]{0,9}(?![\d%])", text)
    ]
    given += [numbers[word] for word in pattern("cues", "parts.number").findall(text) if word in numbers]
    return f"Gives {max(given)}, where {wanted} {unit} are asked for." if given and max(given) < wanted else None


def _quote(support: Support, profile: Profile) -> Evidence:
    if not support.cover:
        return profile.exact_quote(support.start, support.end)
    if support.scope:
        start, end = min(support.start, support.scope.cue[0]), max(support.end, support.scope.cue[1])
        if start < profile.statements[support.place].start:
            return profile.exact_quote(start, end)
        support = support._replace(start=start, end=end)
    return profile.quote(support.place, support.start, support.end)
