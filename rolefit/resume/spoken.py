"""Reads the languages that a person speaks, and their levels. An advert's levels are read in the same way."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rolefit.resume.lexicon import WORD, fold, load, pattern
from rolefit.resume.lines import Range, TextLine
from rolefit.resume.profile import Fact, SpokenLanguage

LEVELS: list[str] = list(load("spoken")["levels"])
ENTRY = re.compile(r"(?:\([^()]*\)|[^,;|•·\t])+")
_LEVEL_KEYS = [f"levels.{name}" for name in LEVELS]
_NAME = pattern("spoken", "language", "foreign")
_NAME_WORDS = {
    fold(word)
    for name in (*load("spoken")["foreign"], *load("spoken")["parts"]["language"].split("|"))
    for word in name.split()[:1]
}
_ROW = re.compile(r"\S.*")
_BARE = re.compile(r"\w(?:.*\w)?")
_GRADE = re.compile(r"\b[ABC][12]\b")
_SPOKEN_OF = re.compile(r"\blanguages?\b|\bspeak|lingual|tongue")
_CLOSES = re.compile(r" ?(?:$|[^\w\s-]|\t|- |(?:and|or|speaker|languages?|fluently)\b)", re.IGNORECASE)
_NOT_YET = re.compile(r"\b(?:no|not|never|plan\w*|hop\w+|want\w*|keen|willing|to learn)\b[^,;.]*$")
_MOST_ROWS = 6  # of grades under one language
_LONGEST = 400


class Level(NamedTuple):
    start: int
    end: int
    rank: int
    """Its place in LEVELS."""


def find_languages(text: str, lines: list[TextLine], listed: bool) -> list[SpokenLanguage]:
    """The languages in a section. Unless it is `listed` as one on languages, a name needs a level or a label."""
    found = []
    for line in lines:
        if len(line.text) > _LONGEST or _NAME_WORDS.isdisjoint(WORD.findall(line.folded)):
            continue
        for name in _NAME.finditer(line.text):
            start, end = line.start + name.start(), line.start + name.end()
            level = level_in_rows(text, start, end)
            if not level and (beside := level_of(line.text, *name.span())):
                level = beside._replace(start=line.start + beside.start, end=line.start + beside.end)
            closes = _CLOSES.match(line.text, name.end())  # not "French polishing"
            listed_alone = listed and (closes or len(line.text.split()) < 4 or level)
            shown = (
                listed_alone or (closes and (level or _SPOKEN_OF.search(line.folded))) or (level and level.start >= end)
            )
            if shown and not _NOT_YET.search(line.folded, 0, name.start()):
                fact = level and Fact.of(text, level.start, level.end)
                found.append(SpokenLanguage(name=Fact.of(text, start, end), level=fact))
    return found


def level_in_rows(text: str, start: int, end: int) -> Level | None:
    """The level of a language that stands alone, in another row or cell."""
    return _level_above(text, start, end) or _level_below(text, start, end)


def _level_above(text: str, start: int, end: int) -> Level | None:
    """The nearest level above, in a list that opens with a level and ends with a language, each in its own row."""
    rows = [row.span() for row in _ROW.finditer(text, max(0, start - _LONGEST), end + _LONGEST)]
    place = next(number for number, (_, right) in enumerate(rows) if right > start)
    above = list(_listed(text, rows[place::-1]))
    if not above or above[0] or not above[-1] or list(_listed(text, rows[place:]))[-1]:
        return None
    return next(filter(None, above))


def _listed(text: str, rows: list[Range]) -> Iterator[Level | None]:
    """Each row's level, or None for a language, up to the first row that is neither."""
    for start, end in rows:
        words = _BARE.search(text, start, end)
        if words and _NAME.fullmatch(words[0]):
            yield None
        elif words and _is_only_levels(words[0]) and (levels := _levels(text, start, end)):
            yield levels[0]
        else:
            return


def _is_only_levels(row: str) -> bool:
    return not WORD.search(pattern("spoken", *_LEVEL_KEYS[::-1], "skill").sub("", row))


def _level_below(text: str, start: int, end: int) -> Level | None:
    """The level in the rows or cells after a language. Of several grades, the middle one counts."""
    before = text[max(0, start - _LONGEST) : start].rpartition("\n")[2].rpartition(":")[2]
    if WORD.search(before) or "tongue" in text[max(0, start - 30) : start].rpartition("\n")[2].lower():
        return None
    rows = text[end : end + _LONGEST].split("\n")[:_MOST_ROWS]
    stop = end
    for row in rows:
        if not _is_only_levels(row):
            break
        stop += len(row) + 1
    if grades := list(_GRADE.finditer(text, end, stop)):
        middle = sorted(grades, key=lambda grade: grade[0])[(len(grades) - 1) // 2]
        return _levels(text, *middle.span())[0] if len(grades) > 1 or not WORD.search(rows[0]) else None
    return next(iter(_levels(text, end, stop)), None) if not WORD.search(rows[0]) else None


def _levels(text: str, start: int, end: int) -> list[Level]:
    found = [
        Level(*level.span(), rank)
        for rank, name in enumerate(LEVELS)
        for level in pattern("spoken", f"levels.{name}").finditer(text, start, end)
    ]
    return sorted(a for a in found if not any(b != a and b.start <= a.start and a.end <= b.end for b in found))


def level_of(text: str, start: int, end: int) -> Level | None:
    """The level that belongs to the language at this range: "Spanish (basic)", or "fluent in French and Spanish"."""
    entries = [found.span() for found in ENTRY.finditer(text)]
    place = next(n for n, (_, right) in enumerate(entries) if right > start)
    levels = _levels(text, *entries[place])
    after = next((level for level in levels if level.start >= end), None)
    before = [level for level in levels if level.end <= start and _only_languages(text[level.end : start])]
    if after and not re.search(r"\w", text[end : after.start]) and not (before and _leads(text, after)):
        return after
    if before:
        return min(before, key=lambda level: (_names_between(text, level.end, start), level.rank))
    if after and _only_languages(text[end : after.start]) and not _leads(text, after):
        return after
    if not levels and place + 1 < len(entries) and not _NAME.search(text, *entries[place + 1]):
        return next(
            (level for level in _levels(text, *entries[place + 1]) if level.start <= entries[place + 1][0] + 1), None
        )
    earlier = [
        level for level in _levels(text, 0, start) if _leads(text, level) and _only_languages(text[level.end : start])
    ]
    return earlier[-1] if earlier and not levels and ";" not in text[earlier[-1].end : start] else None


def _names_between(text: str, start: int, end: int) -> int:
    return len(_NAME.findall(text, start, end))


def _leads(text: str, level: Level) -> bool:
    """Whether a level stands before its language."""
    name = _NAME.search(text, level.end)
    return bool(name and not re.search(r"[,;)]|^\s*(?:and|/)", text[level.end : name.start()]))


def _only_languages(text: str) -> bool:
    rest = pattern("spoken", "wording", "filler", *_LEVEL_KEYS).sub(" ", _NAME.sub(" ", text))
    return not WORD.search(rest) and len(text.split()) < 16
