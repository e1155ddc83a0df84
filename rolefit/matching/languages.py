"""Spoken languages: the level that a requirement asks for, and the one that a resume claims."""

import re
from dataclasses import dataclass

from rolefit.matching.analysis import Analysis
from rolefit.matching.findings import Finding, best, together
from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.wording import pattern, table
from rolefit.retrieval.keywords import stem
from rolefit.text import listing

LEVELS = list(table("languages")["levels"])
_CONVERSATIONAL, _UPPER, _FLUENT = 1, 2, 3
_ENTRY = re.compile(r"(?:\([^()]*\)|[^,;|•·\t])+")
_GLOSS = re.compile(r"[*_]*(?: ?[(:]| [–—-] )")

_Level = tuple[int, int, int]
"""Where a level's words start and end, and its place in LEVELS."""


@dataclass(frozen=True)
class LanguageClause:
    languages: tuple[tuple[str, int | None], ...]
    any_one: bool

    @property
    def topic(self) -> str:
        named = [f"{LEVELS[level] if level else ''} {name.title()}".strip() for name, level in self.languages]
        return listing(named, "or" if self.any_one else "and")


def read_language_clause(text: str) -> LanguageClause | None:
    """None unless the text is about languages alone: "French cuisine" is not."""
    text = pattern("cues", "need.aside").sub(" ", text)
    names = list(pattern("languages", "language").finditer(text))
    rest = text
    for key in ("language", *(f"levels.{level}" for level in LEVELS), "wording") if names else ():
        rest = pattern("languages", key).sub(" ", rest)
    if not names or any(weight_of(word.key) >= 1 for word in read_words(rest)):
        return None
    levels = [_level_of(text, *name.span()) for name in names]
    wanted = tuple((name[0].lower(), level[2] if level else None) for name, level in zip(names, levels, strict=True))
    return LanguageClause(wanted, any_one=bool(re.search(r"\bor\b", text[names[0].end() : names[-1].start()])))


def judge_language(need: LanguageClause, analysis: Analysis) -> Finding:
    findings = [_judge(language, level, analysis) for language, level in need.languages]
    if need.any_one:
        return best(findings)
    return together([finding for finding in findings if finding.status != "unclear" or finding.evidence] or findings)


def _judge(language: str, wanted: int | None, analysis: Analysis) -> Finding:
    topic = language.upper() if len(language) == 3 else language.title()
    findings = [
        finding
        for name in (language, *table("languages")["same"].get(language, ()))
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
    if level := _level_of(text, start - at, end - at):
        quote = analysis.quote(place, min(start, at + level[0]), max(end, at + level[1]))
        needed = _CONVERSATIONAL if wanted is None else min(wanted, _FLUENT)  # "native" would select by origin
        if level[2] >= needed:
            return Finding("met", f"Claims {LEVELS[level[2]]} {topic}.", (quote,), topic)
        if level[2] == _UPPER and needed == _FLUENT and not re.search(r"(?i)b2|upper", text[level[0] : level[1]]):
            return Finding("met", f"Claims {topic} at a professional level.", (quote,), topic)
        reason = f"Claims {LEVELS[level[2]]} {topic}, where {LEVELS[needed]} is asked for."
        return Finding("partial" if level[2] else "missing", reason, (quote,), topic)
    entry = next(found[0] for found in _ENTRY.finditer(text) if found.end() > start - at)
    alone = not re.sub(r"(?i)\band\b|\W", "", pattern("languages", "language").sub("", entry))
    if (alone and analysis.statements[place].section != "education") or pattern("languages", "in_use").search(text):
        return Finding("met", f"Shows {topic}, with no level stated.", (analysis.quote(place, start, end),), topic)
    if analysis.statements[place].section == "skills" and _GLOSS.match(text, end - at):
        reason = f"Lists {topic}, at a level that has to be read by a person."
        return Finding("unclear", reason, (analysis.quote(place, start, end),), topic)
    return None


def _levels(text: str, start: int, end: int) -> list[_Level]:
    found = [
        (*level.span(), rank)
        for rank, name in enumerate(LEVELS)
        for level in pattern("languages", f"levels.{name}").finditer(text, start, end)
    ]
    return sorted(a for a in found if not any(b != a and b[0] <= a[0] and a[1] <= b[1] for b in found))


def _level_of(text: str, start: int, end: int) -> _Level | None:
    """The level that belongs to the language at this range: "Spanish (basic)", or "fluent in French and Spanish"."""
    entries = [found.span() for found in _ENTRY.finditer(text)]
    place = next(n for n, (_, right) in enumerate(entries) if right > start)
    levels = _levels(text, *entries[place])
    after = next((level for level in levels if level[0] >= end), None)
    before = [level for level in levels if level[1] <= start and _only_languages(text[level[1] : start])]
    if after and not re.search(r"\w", text[end : after[0]]) and not (before and _leads(text, after)):
        return after
    if before:
        return min(before, key=lambda level: (_names_between(text, level[1], start), level[2]))
    if after and _only_languages(text[end : after[0]]) and not _leads(text, after):
        return after
    if (
        not levels
        and place + 1 < len(entries)
        and not pattern("languages", "language").search(text, *entries[place + 1])
    ):
        return next(
            (level for level in _levels(text, *entries[place + 1]) if level[0] <= entries[place + 1][0] + 1), None
        )
    earlier = [
        level for level in _levels(text, 0, start) if _leads(text, level) and _only_languages(text[level[1] : start])
    ]
    return earlier[-1] if earlier and not levels and ";" not in text[earlier[-1][1] : start] else None


def _names_between(text: str, start: int, end: int) -> int:
    return len(pattern("languages", "language").findall(text, start, end))


def _leads(text: str, level: _Level) -> bool:
    """Whether a level stands before its language."""
    name = pattern("languages", "language").search(text, level[1])
    return bool(name and not re.search(r"[,;)]|^\s*(?:and|/)", text[level[1] : name.start()]))


def _only_languages(text: str) -> bool:
    rest = pattern("languages", "wording").sub(" ", pattern("languages", "language").sub(" ", text))
    return not any(weight_of(word.key) >= 1 for word in read_words(rest)) and len(rest.split()) < 8
