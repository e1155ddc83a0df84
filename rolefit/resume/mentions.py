"""Finds where a text speaks of the applicant: by name, by title or by pronoun.

A part of the name that stands alone may be a skill, an employer or a place ("Ruby on Rails", "Chase Bank",
"University of Washington"), so the words around it decide.
"""

import re
from collections.abc import Iterator
from functools import cache

from rolefit.resume.lexicon import WORD, either, fold, table, terms
from rolefit.resume.lines import Range
from rolefit.resume.names import NAMESAKES, PARTICLES, SUFFIXES, TITLES, Name

_WINDOW = 40
_MOST_MENTIONS = 2000  # of one part of a name
_TITLE = re.compile(rf"(?<![\w.])(?:(?:{either(TITLES)}\.?|m\.) ){{1,3}}$")
_BETWEEN = re.compile(r"[ -]{1,3}(?:[a-z]\.? )?|, |\. ?")
_TAIL = re.compile(rf"(?:,? {either(SUFFIXES)}\b\.?)?(?:'s\b|(?<=s)'(?= ))?")
_PERSON_AFTER = re.compile(
    rf",? {either(terms('names', 'person_verbs'))}\b(?! (?:my|our|used|the (?:main|primary|language|tool))\b)"
    r"|\W{1,4}(?:page \d|resume\b|cv\b|curriculum)| et al\b"
)
_PERSON_BEFORE = re.compile(rf"\b{either(terms('names', 'person_cues'))}(?: |,\s+)$")
_THING_BEFORE = re.compile(rf"\b{either(terms('names', 'thing_cues'))} $")
_SENTENCE_START = re.compile(r"(?:^|[\n.!?:\"“•*-])\s*$")
_CAPITAL_BEFORE = re.compile(r"(?:\b[A-Z][\w&.]* |[,/&(|] ?)$")
_CAPITAL_AFTER = re.compile(r"[ -][A-Z\d]|(?:,| &| and| or| ?[/|]) ?[A-Z]| ?\(")
_INITIALS_AFTER = re.compile(r",? ([a-z])(?:\.(?: ?[a-z]\.)?|[a-z]?(?=[,;]))")
_INITIALS_BEFORE = re.compile(r"\b([a-z])\. ?(?:[a-z]\. ?)?$")


def name_mentions(name: Name, text: str, folded: str, skills: str) -> Iterator[Range]:
    """`skills` is the folded text of the skills sections: a part of the name that is listed there is a skill too."""
    for start, end in name.ranges:
        yield _widened(folded, start, end)
    tokens = [token.strip('."“”()') for token in fold(name.text).split()]
    parts = {part for token in tokens for part in (token, *token.split("-")) if part and part not in SUFFIXES}
    full = {part for part in parts if len(part) > 1 and part not in PARTICLES}
    listed = NAMESAKES | (full & set(WORD.findall(skills))) if any(part in skills for part in full) else NAMESAKES
    for start, end in _runs(parts, folded):
        words = set(WORD.findall(folded[start:end])) | {folded[start:end]}
        found = words & full or {part for part in full if part in folded[start:end]}
        if not found or (text[start:end].islower() and not name.text.islower()):
            continue
        if len(found) > 1 and "," not in folded[start:end]:
            yield _widened(folded, start, end)
        elif initialled := _with_initials(folded, start, end, {part[0] for part in parts - found}, found <= listed):
            yield _widened(folded, *initialled)
        elif _is_person(text, folded, start, end, found <= listed):
            yield _widened(folded, start, end)
    if len(spaced := text[slice(*name.ranges[0])]) > len(name.text) + 2 or not name.text.isascii():
        yield from (
            (found.start(), found.end())
            for found in re.finditer(re.escape(spaced), text)
            if len(spaced) > 1 and not spaced.isascii() or len(spaced) > len(name.text)
        )


def _runs(parts: set[str], folded: str) -> list[Range]:
    """Where parts of the name stand, with neighbouring parts joined."""
    hits = sorted(hit for part in parts if len(part) > 1 for hit in _occurrences(part, folded))
    runs: list[Range] = []
    for start, end in hits:
        if runs and (
            start < runs[-1][1]
            or (
                _BETWEEN.fullmatch(folded, runs[-1][1], start)
                and folded[runs[-1][1]] != "."
                and folded[start:end] not in folded[runs[-1][0] : runs[-1][1]]
            )
        ):
            runs[-1] = runs[-1][0], max(end, runs[-1][1])
        else:
            runs.append((start, end))
    return runs


def _occurrences(word: str, folded: str) -> Iterator[Range]:
    start, count = folded.find(word), 0
    while start >= 0 and count < _MOST_MENTIONS:
        end = start + len(word)
        if not folded[start - 1 : start].isalnum() and not folded[end : end + 1].isalnum():
            count += 1
            yield start, end
        start = folded.find(word, end)


def _widened(folded: str, start: int, end: int) -> Range:
    """With the title before it, and the suffix and possessive after it."""
    title = _TITLE.search(folded, max(0, start - _WINDOW), start)
    tail = _TAIL.match(folded, end)
    return title.start() if title else start, tail.end() if tail else end


def _with_initials(folded: str, start: int, end: int, initials: set[str], has_namesake: bool) -> Range | None:
    """Reads "R. Chen" and "Chen, R.", as in a list of publications."""
    if (before := _INITIALS_BEFORE.search(folded, max(0, start - 7), start)) and before[1] in initials:
        return before.start(), end
    after = _INITIALS_AFTER.match(folded, end)
    if after and after[1] in initials and ("." in after[0] or not has_namesake):
        return start, after.end()
    return None


def _is_person(text: str, folded: str, start: int, end: int, has_namesake: bool) -> bool:
    window = max(0, start - _WINDOW)
    title = _TITLE.search(folded, window, start)
    if title and not text[title.start() : start].startswith(("MS ", "Sr")):
        return True
    if _THING_BEFORE.search(folded, window, start) and (has_namesake or not folded.startswith("'s ", end)):
        return False
    opens = bool(_SENTENCE_START.search(text[window:start]))
    if folded.startswith(("'s ", "' "), end):
        return text[end + 1 : end + 5].split(" ")[-1][:1].islower() or text[end + 3 : end + 4].islower()
    if _CAPITAL_AFTER.match(text, end) and not _PERSON_AFTER.match(folded, end):
        return False
    if _PERSON_BEFORE.search(folded, window, start):
        return not has_namesake or not folded.endswith(("call ", "promoted ", "supervised ", "recommended "), 0, start)
    capital = _CAPITAL_BEFORE.search(text, window, start)
    if _PERSON_AFTER.match(folded, end):
        return (
            opens
            or not capital
            or capital[0].startswith(",")
            or bool(_SENTENCE_START.search(text[window : capital.start()]))
        )
    return not has_namesake and (opens or not capital)


def pronouns(text: str, language: str | None) -> Iterator[Range]:
    """In any language but its own, a pronoun may be another word, as "er" and "on" are."""
    return (found.span() for found in _pronoun_pattern(language).finditer(text))


@cache
def _pronoun_pattern(language: str | None) -> re.Pattern[str]:
    by_language = table("identity", "pronouns")
    words = by_language["en"] + by_language.get(language or "", [])
    # Not in capitals: HIS is a hospital information system, and SHE is safety, health and environment.
    return re.compile(rf"\b{either([*words, *map(str.capitalize, words)])}(?:['’](?:s|d|ll|re|ve))?\b(?:/(?=\w))?")
