"""Spoken languages: the level that a requirement asks for, and the one that a resume claims."""

import re
from dataclasses import dataclass
from itertools import pairwise

from rolefit.matching.analysis import Analysis
from rolefit.matching.findings import Finding, best, together
from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.wording import pattern
from rolefit.model import Evidence
from rolefit.resume import lexicon
from rolefit.resume.spoken import ENTRY, LEVELS, Level, level_in_rows, level_of
from rolefit.retrieval.keywords import stem
from rolefit.text import listing

_CONVERSATIONAL, _UPPER, _FLUENT = 1, 2, 3
_GLOSS = re.compile(r"[*_]*(?: ?[(:]| [–—-] )")


@dataclass(frozen=True)
class LanguageClause:
    languages: tuple[tuple[str, int | None], ...]
    needed: int
    """So many of the first are all needed. Of the rest, any one will do."""

    @property
    def topic(self) -> str:
        named = [f"{LEVELS[level] if level else ''} {name.title()}".strip() for name, level in self.languages]
        return listing([*named[: self.needed], listing(named[self.needed :], "or")])


def read_language_clause(text: str) -> LanguageClause | None:
    """None unless the text is about languages alone: "French cuisine" is not."""
    text = pattern("cues", "need.aside").sub(" ", text)
    names = list(lexicon.pattern("spoken", "language").finditer(text))
    rest = text
    for key in ("language", *(f"levels.{level}" for level in LEVELS), "wording") if names else ():
        rest = lexicon.pattern("spoken", key).sub(" ", rest)
    if not names or any(weight_of(word.key) >= 1 for word in read_words(rest)):
        return None
    levels = [level_of(text, *name.span()) for name in names]
    wanted = tuple((name[0].lower(), level.rank if level else None) for name, level in zip(names, levels, strict=True))
    links = [text[left.end() : right.start()].lower().split() for left, right in pairwise(names)]
    first_or = next((number for number, link in enumerate(links) if {"or", "and/or"} & {*link}), len(links))
    ands = [number + 1 for number, link in enumerate(links[:first_or]) if {"and", "plus"} & {*link}]
    return LanguageClause(wanted, len(links) if first_or == len(links) else max(ands, default=0))


def judge_language(need: LanguageClause, analysis: Analysis) -> Finding:
    findings = [_judge(language, level, analysis) for language, level in need.languages]
    findings[need.needed :] = [best(findings[need.needed :])]
    return together([finding for finding in findings if finding.status != "unclear" or finding.evidence] or findings)


def _judge(language: str, wanted: int | None, analysis: Analysis) -> Finding:
    topic = language.upper() if len(language) == 3 else language.title()
    findings = [
        finding
        for name in (language, *lexicon.load("spoken")["same"].get(language, ()))
        for place, mentions in analysis.mentions(frozenset([" ".join(map(stem, name.split()))])).items()
        for mention in mentions
        if (finding := _claim(place, mention.start, mention.end, wanted, topic, analysis))
    ]
    stated = [finding for finding in findings if not finding.reason.startswith(("Shows", "Lists"))]
    if findings:
        return best(stated or findings)
    if language == "english" and analysis.resume.language in ("en", None):
        return Finding("unclear", "The resume is in English, and states no level.", topic=topic)
    return Finding("missing", f"Nothing shows {topic}.", topic=topic)


def _claim(place: int, start: int, end: int, wanted: int | None, topic: str, analysis: Analysis) -> Finding | None:
    text, at = analysis.text_of(place), analysis.statements[place].start
    scope = analysis.scope_at(place, start)
    if scope and scope.assertion != "slight":
        quote = analysis.quote(place, max(at, min(start, scope.cue[0])), max(end, scope.cue[1]))
        return Finding("missing", f"Mentions {topic}, but not as a language that is spoken yet.", (quote,), topic)
    if apart := level_in_rows(analysis.text, start, end):
        quote = analysis.exact_quote(min(start, apart.start), max(end, apart.end))
        return _at_level(apart, wanted, topic, quote, analysis)
    if beside := level_of(text, start - at, end - at):
        level = beside._replace(start=at + beside.start, end=at + beside.end)
        quote = analysis.quote(place, min(start, level.start), max(end, level.end))
        return _at_level(level, wanted, topic, quote, analysis)
    entry = next(found[0] for found in ENTRY.finditer(text) if found.end() > start - at)
    alone = not re.sub(r"(?i)\band\b|\W", "", lexicon.pattern("spoken", "language").sub("", entry))
    if (alone and analysis.statements[place].section != "education") or lexicon.pattern("spoken", "in_use").search(
        text
    ):
        return Finding("met", f"Shows {topic}, with no level stated.", (analysis.quote(place, start, end),), topic)
    if analysis.statements[place].section == "skills" and _GLOSS.match(text, end - at):
        reason = f"Lists {topic}, at a level that has to be read by a person."
        return Finding("unclear", reason, (analysis.quote(place, start, end),), topic)
    return None


def _at_level(level: Level, wanted: int | None, topic: str, quote: Evidence, analysis: Analysis) -> Finding:
    needed = _CONVERSATIONAL if wanted is None else min(wanted, _FLUENT)  # "native" would select by origin
    if level.rank >= needed:
        return Finding("met", f"Claims {LEVELS[level.rank]} {topic}.", (quote,), topic)
    graded = re.search(r"(?i)b2|upper", analysis.text[level.start : level.end])
    if level.rank == _UPPER and needed == _FLUENT and not graded:
        return Finding("met", f"Claims {topic} at a professional level.", (quote,), topic)
    reason = f"Claims {LEVELS[level.rank]} {topic}, where {LEVELS[needed]} is asked for."
    return Finding("partial" if level.rank else "missing", reason, (quote,), topic, firm=True)
