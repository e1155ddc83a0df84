"""Which phrases mean the same, and which narrower ones show a broader one.

A line is `term = same, same < narrower, narrower`. A term with a capital letter is a name: only itself, an alias or
something narrower shows it, never text that is merely alike.
A word in square brackets, as in `data [warehouse]`, does not have its own meaning in that phrase.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path

from rolefit.decoding import decode_text
from rolefit.errors import RolefitError
from rolefit.matching.terms import GENERIC_WEIGHT, Token, name_key, read_words, weight_of
from rolefit.matching.wording import DATA, table, words

Phrase = tuple[int, int, str]
"""A range of places among some words, and the key of the phrase that is there."""


class Vocabulary:
    """Phrases go by their keys: their tokens joined by spaces."""

    def __init__(self, sources: Iterable[tuple[str, str]]) -> None:
        self.names: set[str] = set()
        self._heads: dict[str, set[str]] = {}
        self._broader: dict[str, set[str]] = {}
        self._terms: set[str] = set()
        self._capitalised: set[str] = set()
        self._prefixes: set[str] = set()
        self._borrowed: dict[str, int] = {}
        """The place in each idiom of the word that means something else there."""
        self._shown: dict[str, frozenset[str]] = {}
        digest = hashlib.sha256()
        for name, text in sources:
            for number, line in enumerate(text.splitlines(), 1):
                if (entry := line.strip()) and not entry.startswith("#"):
                    self._add(entry, f"{name}, line {number}")
                    digest.update(f"{entry}\n".encode())
        self._suites = {
            self._phrase(suite): list(map(self._phrase, parts)) for suite, parts in table("words")["suites"].items()
        }
        self.names |= self._capitalised - self._terms
        self.digest = digest.hexdigest()[:16]

    def __contains__(self, key: str) -> bool:
        return key in self._heads

    def is_term(self, key: str) -> bool:
        """Whether a phrase is a thing in itself, and not only a way to show one, as "worked with" is."""
        return key in self._terms or key in self.names

    def meanings(self, key: str) -> frozenset[str]:
        """The keys that satisfy a requirement which uses this phrase."""
        return frozenset({key, *self._heads.get(key, ())})

    def shown_by(self, key: str) -> frozenset[str]:
        """All that a resume shows by using this phrase."""
        if key not in self._shown:
            found, waiting, own = set(), [key], self.meanings(key)
            while waiting:
                if (current := waiting.pop()) not in found:
                    found.add(current)
                    waiting += self._heads.get(current, ())
                    # Words as wide as "manage" would chain to anything, so only the resume's own word leads on.
                    if current in own or weight_of(current) != GENERIC_WEIGHT:
                        waiting += self._broader.get(current, ())
            self._shown[key] = frozenset(found)
        return self._shown[key]

    def bundled_in(self, key: str) -> list[str]:
        """The keys of a suite's everyday programs."""
        return [part for suite in self._suites.keys() & self.meanings(key) for part in self._suites[suite]]

    def phrases_showing(self, keys: frozenset[str]) -> list[str]:
        return [phrase for phrase in self._heads if not keys.isdisjoint(self.shown_by(phrase))]

    def phrases(self, text: Sequence[Token]) -> Iterator[Phrase]:
        """Each known phrase among the words. Shorter ones come first."""
        for first, word in enumerate(text):
            if (key := word.key if word.key in self._heads else word.token) in self._heads:
                yield first, first + 1, key
            key, last = word.token, first + 1
            while key in self._prefixes and last < len(text) and text[last].joined:
                key, last = f"{key} {text[last].token}", last + 1
                if key in self._heads:
                    yield first, last, key

    def in_their_sense(self, text: Sequence[Token]) -> tuple[list[Phrase], set[int]]:
        """The phrases that take no word out of an idiom, and the places of the words that idioms borrow."""
        found = list(self.phrases(text))
        idioms = [(first, first + self._borrowed[key], last) for first, last, key in found if key in self._borrowed]
        for start, word, end in idioms:
            found = [(a, b, key) for a, b, key in found if not a <= word < b or (a <= start and end <= b)]
        return found, {word for _, word, _ in idioms}

    def _add(self, entry: str, where: str) -> None:
        same, _, narrower = entry.partition("<")
        term, _, aliases = same.partition("=")
        head = self._phrase(term)
        if not head or "," in term or "=" in aliases + narrower or "<" in narrower:
            raise RolefitError(f"{where}: write one term a line, as in: forklift = fork lift, FLT < reach truck")
        if term != term.lower():
            self.names.add(head)
        self._terms.add(head)
        for alias in filter(None, map(self._phrase, aliases.split(","))):
            self._heads[alias].add(head)
            self._terms.add(alias)
        for written in narrower.split(","):
            if narrow := self._phrase(written):
                self._broader.setdefault(narrow, set()).add(head)
                if not written.split()[-1].islower() and not written.strip().islower():
                    self._capitalised.add(narrow)

    def _phrase(self, text: str) -> str:
        text = text.strip()
        named = text.lower() in words("ambiguous") and text != text.lower()
        tokens = [name_key(text)] if named else [word.token for word in read_words(re.sub(r"[][]", "", text))]
        self._prefixes.update(" ".join(tokens[:size]) for size in range(1, len(tokens)))
        if key := " ".join(tokens):
            self._heads.setdefault(key, set())
            if len(tokens) > 1 and (borrowed := re.search(r"\[\w+\]", text)):
                self._borrowed[key] = len(read_words(text[: borrowed.start()]))
        return key


def load_vocabulary(extra: Path | None = None) -> Vocabulary:
    """The built-in vocabulary, with the user's own file added if there is one."""
    if extra is None:
        return _load(None)
    try:
        data = extra.read_bytes()
    except OSError as error:
        raise RolefitError(f"Cannot read the vocabulary {extra}: {error.strerror}. Check the path.") from None
    return _load((str(extra), decode_text(data, str(extra))))


@lru_cache(maxsize=4)
def _load(extra: tuple[str, str] | None) -> Vocabulary:
    return Vocabulary([*_built_in(), extra] if extra else _built_in())


@cache
def _built_in() -> list[tuple[str, str]]:
    found = sorted((DATA / "vocabulary").iterdir(), key=lambda file: file.name)
    return [(file.name, file.read_text(encoding="utf-8")) for file in found]
