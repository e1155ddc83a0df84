"""Finds where a text speaks of a person: by name, by title or by pronoun.

A part of the name that stands alone may be a skill, an employer or a place ("Ruby on Rails", "Chase Bank"). Blinding
must leave those, so in `name_mentions` the words around it decide. Hiding from a reader also takes the doubtful ones.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice

from rolefit.privacy.names import NAMESAKES, PARTICLES, SUFFIXES, TITLES, Name
from rolefit.resume.lexicon import UNSPACED_SCRIPTS, WORD, either, fold, table, terms
from rolefit.resume.lines import Range

_WINDOW = 40
_MOST_MENTIONS = 2000  # of one part of a name
_SHORTEST_USER_NAME = 7  # A shorter one may be a word.
_DOMAIN = re.compile(r"(?:\.\w{2,30}){0,3}")
_USER_NAME_GOES_ON = re.compile(r"[._]\w|[\d@]")
_OTHER_SPACE = re.compile(r"[^\S ]")
_TITLE = re.compile(rf"(?<![\w.])(?:(?:{either(TITLES)}\.?|m\.) ){{1,3}}$")
_BETWEEN = re.compile(r"[ -]{1,3}(?:\w\.? )?|, |\t")
_TAIL = re.compile(rf"(?:,? {either(SUFFIXES)}\b\.?)?(?:'s\b|(?<=s)'(?= ))?")
_PERSON_AFTER = re.compile(
    rf",? {either(terms('privacy/names', 'person_verbs'))}\b(?! (?:my|our|used|the (?:main|primary|language|tool))\b)"
    r"|\W{1,4}(?:page \d|resume\b|cv\b|curriculum)| et al\b"
)
_PERSON_BEFORE = re.compile(rf"\b{either(terms('privacy/names', 'person_cues'))}(?: |,\s+)$")
_THING_BEFORE = re.compile(rf"\b{either(terms('privacy/names', 'thing_cues'))} $")
_SENTENCE_START = re.compile(r"(?:^|[\n.!?:\"“•*-])\s*$")
_CAPITAL_BEFORE = re.compile(r"(?:\b[A-Z][\w&.]* |[,/&(|] ?)$")
_CAPITAL_AFTER = re.compile(r"[ -][A-Z\d]|(?:,| &| and| or| ?[/|]) ?[A-Z]| ?\(")
_LOWER_WORD = re.compile(r"['’]s? [a-z\d]")
_TITLED = re.compile(r"M(?<!\wM)(?:r|rs|s|iss|x)\.? [A-Z][\w-]{1,30}(?: [A-Z][a-z][\w-]{0,30})?")
_INITIALS_AFTER = re.compile(r",? (\w)(?:\.(?: ?\w\.)?|\w?(?=[,;]))")
_INITIALS_BEFORE = re.compile(r"\b(\w)\. ?(?:\w\. ?)?$")


def name_mentions(name: Name, text: str, folded: str, skills: str) -> Iterator[Range]:
    """Finds where a resume means its applicant. A part of the name that is in the folded `skills` is a skill too."""
    yield from (_widened(folded, start, end) for start, end in name.ranges)
    written = text[slice(*name.ranges[0])]
    # A name that is letter-spaced, or Chinese, has no word ends to look for.
    if written.count(" ") > name.text.count(" ") + 2 or written[0] > "\u3000":
        yield from (found.span() for found in re.finditer(re.escape(written), text))
    tokens = _tokens(name.text)
    parts = {part for token in tokens for part in (token, *token.split("-")) if len(part) > 1}
    for user_name in user_names(name.text):
        for start, end in islice(_occurrences(user_name, folded), _MOST_MENTIONS):
            if len(user_name) >= _SHORTEST_USER_NAME and (domain := _DOMAIN.match(folded, end)):
                yield start, domain.end()
    listed = set(WORD.findall(skills)) if any(part in skills for part in parts) else set()
    for start, end in _runs(parts, folded):
        run = folded[start:end]
        found = {token for token in tokens if len(token) > 1 and token in run}
        if (text[start:end].islower() and not name.text.islower()) or run in PARTICLES:
            continue
        has_namesake = run in NAMESAKES or run in listed or found <= NAMESAKES
        initials = {token[0] for token in tokens if token not in found}
        whole = len(found - PARTICLES) > 1 or len(found) == len(tokens) > 1
        if whole and not (has_namesake and "," in run):  # "Julia, Swift" is a list
            yield _widened(folded, *(_with_initials(folded, start, end, initials, True) or (start, end)))
        elif initialled := _with_initials(folded, start, end, initials, has_namesake):
            yield _widened(folded, *initialled)
        elif _is_person(text, folded, start, end, has_namesake):
            yield _widened(folded, start, end)


def titled_subjects(text: str, folded: str) -> list[Range]:
    """Finds whom a resume with no name at its top speaks of, as in "Mr. Ruiz has led". "Mr. Cooper" is a firm too."""
    titled = list(_TITLED.finditer(text))
    people = {found[0] for found in titled if _PERSON_AFTER.match(folded, found.end())}
    return [_widened(folded, *found.span()) for found in titled if found[0] in people]


def user_names(name: str) -> list[str]:
    """The first and last name run together, as in "anaruiz" and "ana.ruiz"."""
    tokens = _tokens(name)
    return [tokens[0] + joint + tokens[-1] for joint in ("", ".", "_")] if len(tokens) > 1 else []


def _tokens(name: str) -> list[str]:
    tokens = (token.strip('."“”()') for token in fold(name).split())
    return [token for token in tokens if token and token not in SUFFIXES]


def possible_mentions(text: str, phrases: Iterable[str]) -> list[Range]:
    """Where any of the `searchable` phrases stands in the text, in any case, with or without accents or digits."""
    folded = searchable(text)
    return [
        hit for phrase in phrases if phrase and phrase in folded for hit in _occurrences(phrase, folded, loose=True)
    ]


def capitalised_mentions(text: str, words: Iterable[str]) -> list[Range]:
    """Where any of the words has a capital or is in a user name. In lower case, "will" and "park" are plain words."""
    return [
        (start, end)
        for start, end in possible_mentions(text, words)
        if not text[start].islower() or text[start - 1 : start] in ("@", "_") or _USER_NAME_GOES_ON.match(text, end)
    ]


def searchable(text: str) -> str:
    """The folded text with its line ends and tabs as spaces, since a name may be wrapped."""
    return _OTHER_SPACE.sub(" ", fold(text))


def _occurrences(word: str, folded: str, loose: bool = False) -> Iterator[Range]:
    """Where the word stands whole. `loose` lets a digit touch it ("ana77"), or a letter of an unspaced script."""
    joins = str.isalpha if loose else str.isalnum
    start = folded.find(word)
    while start >= 0:
        end = start + len(word)
        if (loose and word >= UNSPACED_SCRIPTS) or not (
            joins(folded[start - 1 : start]) or joins(folded[end : end + 1])
        ):
            yield start, end
        start = folded.find(word, end)


def _runs(parts: set[str], folded: str) -> list[Range]:
    """Where parts of the name stand, with neighbouring parts joined."""
    runs: list[Range] = []
    for start, end in sorted(hit for part in parts for hit in islice(_occurrences(part, folded), _MOST_MENTIONS)):
        first, last = runs[-1] if runs else (0, 0)
        follows = runs and _BETWEEN.fullmatch(folded, last, start) and folded[start:end] not in folded[first:last]
        if start < last or follows:
            runs[-1] = first, max(end, last)
        else:
            runs.append((start, end))
    return runs


def _widened(folded: str, start: int, end: int) -> Range:
    """Widens a mention over the title before it, and the suffix and possessive after it."""
    title = _TITLE.search(folded, max(0, start - _WINDOW), start)
    tail = _TAIL.match(folded, end)
    return title.start() if title else start, tail.end() if tail else end


def _with_initials(folded: str, start: int, end: int, initials: set[str], has_namesake: bool) -> Range | None:
    """Widens a surname over its initials, as in "R. Chen" and "Chen, R.". Returns None if it has none."""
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
    if not _PERSON_AFTER.match(folded, end):
        return not has_namesake and (opens or not capital)
    if has_namesake:
        return opens or folded.endswith((", ", "that ", "when ", "where "), 0, start)  # not "and Jenkins builds"
    if opens or not capital:
        return True
    return capital[0].startswith(",") or bool(_SENTENCE_START.search(text[window : capital.start()]))


def pronouns(text: str, language: str | None) -> Iterator[Range]:
    """Finds the pronouns of English and of `language`. Those of other languages, like "er" and "on", may be words."""
    return (found.span() for found in _pronoun_pattern(language).finditer(text))


@cache
def _pronoun_pattern(language: str | None) -> re.Pattern[str]:
    by_language = table("privacy/identity", "pronouns")
    words = by_language["en"] + by_language.get(language or "", [])
    # Not in capitals: HIS is a hospital information system, and SHE is safety, health and environment.
    return re.compile(rf"\b{either([*words, *map(str.capitalize, words)])}(?:['’](?:s|d|ll|re|ve))?\b(?:/(?=\w))?")
