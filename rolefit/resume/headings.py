"""Decides whether one line, seen alone, is a section heading, and of which topic."""

import re
from functools import lru_cache
from typing import NamedTuple

from rolefit.resume.lexicon import WORD, either, fold, terms
from rolefit.resume.lines import marker_length

# fmt: off
TOPICS = ("other", "interests", "references", "contact", "certifications", "projects", "languages", "skills",
          "education", "experience", "summary")
# fmt: on
_MOST_WORDS = 7
_LONGEST = 80  # room for a letter-spaced heading


def _key(phrase: str) -> str:
    return "".join(WORD.findall(phrase))


_TOPIC = {_key(phrase): topic for topic in TOPICS for phrase in terms("headings", topic)}
_LABELS = {_key(phrase) for phrase in terms("headings", "also_labels")}
_NOT_HEADINGS = {_key(phrase) for phrase in terms("headings", "not_headings")}
_MODIFIERS = terms("headings", "modifiers")
_OPEN_ENDED = terms("headings", "open_ended")
_ENDINGS = {key[-4:] for key in (*_TOPIC, *_OPEN_ENDED)}  # rules out most lines at once
_JOINT = re.compile(rf"[&/,+|]| {either(terms('headings', 'conjunctions'))} ")
_ASIDE = re.compile(r"\([^()]*\)|\bcont(?:inued|'d)\b")
_LABEL_END = re.compile(r":|\t|  | [|–—-] ")
_CAPITALS_THEN_TEXT = re.compile(r"[A-ZÀ-Ý][A-ZÀ-Ý& ]{4,40} (?=[A-Z][a-z]|\d)")


class Heading(NamedTuple):
    topic: str
    key: str
    certain: bool
    """False where the same words may label a part of a position, or be an item in a list."""
    guessed: bool
    """Only its last word is known."""
    upper: bool
    level: int
    """Its Markdown level, or 0."""
    colon: bool
    listed: bool
    """It has a bullet or a number."""
    content: int
    """Where the text that shares its line begins, or 0."""


def is_heading(line: str) -> bool:
    """True for a line that is a section heading and nothing else."""
    found = read_heading(line.strip())
    if found is None or found.content:
        return False
    return found.upper or found.level > 0 or not (found.guessed or (found.listed and not found.certain))


def read_heading(line: str) -> Heading | None:
    return _read_start(line[: _LONGEST + 1])


@lru_cache(maxsize=4096)
def _read_start(line: str) -> Heading | None:
    words = line.split(maxsplit=_MOST_WORDS)
    wordy = len(words) > _MOST_WORDS and len(words[1]) > 2 and len(words[2]) > 1
    if len(line) <= _LONGEST and not wordy and (whole := _read(line, 0)):
        return whole
    if end := _LABEL_END.search(line, 2, _LONGEST):
        found = _read(line[: end.end()], end.end())
    elif capitals := _CAPITALS_THEN_TEXT.match(line):
        found = _read(capitals[0], capitals.end())
    else:
        return None
    if found is None or found.guessed or found.listed:
        return None
    return found if line[found.content - 1] == ":" or found.certain or found.upper else None


def _read(label: str, content: int) -> Heading | None:
    bare = label.lstrip("#*_= ")
    marker = marker_length(bare)
    phrase = _ASIDE.sub("", fold(bare[marker:]))
    if ":" in phrase.rstrip(":*_ ") or not (found := _topic(phrase)):
        return None
    topic, key, guessed = found
    if bare[marker:].islower() and (guessed or phrase.endswith((".", ","))):
        return None  # the wrapped end of a sentence
    certain = not guessed and key not in _LABELS and not bare.islower()
    level = len(label) - len(label.lstrip("#"))
    listed = marker > 0 and not level and not bare.startswith(("--", "──", "══"))
    return Heading(topic, key, certain, guessed, bare.isupper(), level, ":" in phrase, listed, content)


def _topic(phrase: str) -> tuple[str, str, bool] | None:
    """The topic, the known heading that gave it, and whether it is a guess."""
    words = WORD.findall(phrase)
    key = "".join(words)
    if key[-4:] not in _ENDINGS or key in _NOT_HEADINGS or any(map(str.isdigit, phrase)):
        return None
    if key in _TOPIC:
        return _TOPIC[key], key, False
    if len(words[0]) == 1 and len(key) > 6 and key[1:] in _TOPIC:  # an icon font's letter comes first
        return _TOPIC[key[1:]], key[1:], False
    if len(words) > 7 and len(key) < 2 * len(words):  # letter-spaced, so the joints cannot be seen
        halves = ((key[:cut], key[cut:].removeprefix("and")) for cut in range(4, len(key)))
        words = next(([a, b] for a, b in halves if (a in _TOPIC or a in _MODIFIERS) and b in _TOPIC), [])
        phrase = " & ".join(words)
    if not 1 < len(words) <= 7:
        return None
    if found := _compound(phrase, key):
        return found
    if len(words) <= 4 and words[-1] in _OPEN_ENDED and "".join(words[-2:]) not in _NOT_HEADINGS:
        return _TOPIC.get(words[0] if words[0] == "volunteer" else words[-1], "other"), key, True
    return None


def _compound(phrase: str, key: str) -> tuple[str, str, bool] | None:
    """Reads "Selected projects" and "Education and training": each part is a heading or a modifier."""
    known = []
    for part in _JOINT.split(phrase):
        words = WORD.findall(part)
        while words and "".join(words) not in _TOPIC and words[0] in _MODIFIERS:
            del words[0]
        if words and "".join(words) not in _TOPIC:
            return None
        known += ["".join(words)] if words else []
    if not known:
        return None
    topics = [_TOPIC[part] for part in known]
    topic = next((topic for topic in topics if topic != "other"), "other")
    if known[0].startswith("volunt") and "work" not in known:
        topic = "other"
    return topic, known[0] if len(known) == 1 and topic != "skills" else key, False
