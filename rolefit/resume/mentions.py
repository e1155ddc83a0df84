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
_SHORTEST_USER_NAME = 7  # A shorter one may be a word.
_DOMAIN = re.compile(r"(?:\.\w{2,30}){0,3}")
_TITLE = re.compile(rf"(?<![\w.])(?:(?:{either(TITLES)}\.?|m\.) ){{1,3}}$")
_BETWEEN = re.compile(r"[ -]{1,3}(?:\w\.? )?|, |\t")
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
_LOWER_WORD = re.compile(r"['’]s? [a-z\d]")
_INITIALS_AFTER = re.compile(r",? (\w)(?:\.(?: ?\w\.)?|\w?(?=[,;]))")
_INITIALS_BEFORE = re.compile(r"\b(\w)\. ?(?:\w\. ?)?$")


def name_mentions(name: Name, text: str, folded: str, skills: str) -> Iterator[Range]:
    """`skills` is the folded text of the skills sections: a part of the name that is listed there is a skill too."""
    yield from (_widened(folded, start, end) for start, end in name.ranges)
    written = text[slice(*name.ranges[0])]
    if (
        written.count(" ") > name.text.count(" ") + 2 or written[0] > "\u3000"
    ):  # letter-spaced, or Chinese: no word ends
        yield from (found.span() for found in re.finditer(re.escape(written), text))
    tokens = [token.strip('."“”()') for token in fold(name.text).split()]
    tokens = [token for token in tokens if token and token not in SUFFIXES]
    parts = {part for token in tokens for part in (token, *token.split("-")) if len(part) > 1}
    if len(tokens) > 1:
        yield from _user_names(tokens, folded)
    listed = set(WORD.findall(skills)) if any(part in skills for part in parts) else set()
    for start, end in _runs(parts, folded):
        run = folded[start:end]
        found = {token for token in tokens if len(token) > 1 and token in run}
        if (text[start:end].islower() and not name.text.islower()) or run in PARTICLES:
            continue
        has_namesake = not found or run in NAMESAKES or run in listed or bool(found <= NAMESAKES)
        initials = {token[0] for token in tokens if token not in found}
        whole = len(found - PARTICLES) > 1 or len(found) == len(tokens) > 1
        if whole and not (has_namesake and "," in run):  # "Julia, Swift" is a list
            yield _widened(folded, *(_with_initials(folded, start, end, initials, True) or (start, end)))
        elif initialled := _with_initials(folded, start, end, initials, has_namesake):
            yield _widened(folded, *initialled)
        elif _is_person(text, folded, start, end, has_namesake):
            yield _widened(folded, start, end)


def _user_names(tokens: list[str], folded: str) -> Iterator[Range]:
    """The name run together, as in "anaruiz" and "ana.ruiz.dev"."""
    for joint in ("", ".", "_"):
        for start, end in _occurrences(tokens[0] + joint + tokens[-1], folded):
            if end - start >= _SHORTEST_USER_NAME and (rest := _DOMAIN.match(folded, end)):
                yield start, rest.end()


def _runs(parts: set[str], folded: str) -> list[Range]:
    """Where parts of the name stand, with neighbouring parts joined."""
    runs: list[Range] = []
    for start, end in sorted(hit for part in parts for hit in _occurrences(part, folded)):
        first, last = runs[-1] if runs else (0, 0)
        follows = runs and _BETWEEN.fullmatch(folded, last, start) and folded[start:end] not in folded[first:last]
        if start < last or follows:
            runs[-1] = first, max(end, last)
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
        owns = _LOWER_WORD.match(text, end) is not None  # not "Wendy's, Tupelo"
        return owns and not (has_namesake and folded.endswith(("ed ", "ing ", "with "), 0, start))
    if _CAPITAL_AFTER.match(text, end) and not _PERSON_AFTER.match(folded, end):
        return False
    if _PERSON_BEFORE.search(folded, window, start):
        return not has_namesake or not folded.endswith(("call ", "promoted ", "supervised ", "recommended "), 0, start)
    capital = _CAPITAL_BEFORE.search(text, window, start)
    if _PERSON_AFTER.match(folded, end) and has_namesake:
        return opens or folded.endswith((", ", "that ", "when ", "where "), 0, start)  # not "and Jenkins builds"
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
