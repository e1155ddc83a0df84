"""The names of the people whom rolefit knows, and where a text mentions one of them."""

import dataclasses
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import Self

from rolefit.model import Candidate, DocumentSummary
from rolefit.privacy.mentions import capitalised_mentions, possible_mentions, searchable, user_names
from rolefit.privacy.names import NAMESAKES, PARTICLES, SUFFIXES
from rolefit.resume.lexicon import UNSPACED_SCRIPTS, WORD, fold, table
from rolefit.resume.lines import Range

PLAIN_WORDS = NAMESAKES | PARTICLES | set(table("languages", "words")["en"])
"""Parts of names that are ordinary words too."""


@dataclasses.dataclass(frozen=True)
class KnownNames:
    """The names by which some people may be mentioned, in `searchable` form."""

    phrases: frozenset[str] = frozenset()
    """Whole names, e-mail addresses and file names."""
    words: frozenset[str] = frozenset()
    """First and last names, which a reviewer may use alone."""

    @classmethod
    def of(cls, people: Sequence[Candidate | DocumentSummary], paths: Iterable[str | None] = ()) -> Self:
        names = [each.name for each in people if each.name]
        written = [spelling for name in names for spelling in spellings(name)]
        return cls(phrases_of([*written, *(each.email for each in people), *file_names(paths)]), words_of(names))

    def __or__(self, other: Self) -> Self:
        return type(self)(self.phrases | other.phrases, self.words | other.words)

    def without(self, kept: frozenset[str]) -> Self:
        return type(self)(self.phrases - kept, self.words - kept)

    def in_full(self, text: str) -> list[Range]:
        if not text or not self.phrases:
            return []
        keys = self._by_word.keys() & {"", *WORD.findall(fold(text))}
        return possible_mentions(text, [phrase for key in keys for phrase in self._by_word[key]])

    def words_in(self, text: str) -> frozenset[str]:
        """Those of the first and last names that the text has."""
        folded = fold(text) if self.words else ""
        return self.words.intersection(WORD.findall(folded)) | {word for word in self._unspaced if word in folded}

    def in_part(self, text: str) -> list[Range]:
        return self.in_full(text) + word_mentions(text, self.words_in(text))

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        """Each phrase under its longest word, so that the time to search a text does not grow with the pool."""
        index: dict[str, list[str]] = {}
        for phrase in self.phrases:
            key = "" if max(phrase) >= UNSPACED_SCRIPTS else max(WORD.findall(phrase), key=len, default="")
            index.setdefault(key, []).append(phrase)
        return index

    @cached_property
    def _unspaced(self) -> list[str]:
        return [word for word in self.words if word >= UNSPACED_SCRIPTS]


def word_mentions(text: str, words: frozenset[str]) -> list[Range]:
    """Where these parts of names stand, in any case. One that is an ordinary word too, like "will", needs a capital."""
    distinct = {word for word in words - PLAIN_WORDS if len(word) > 2}
    return possible_mentions(text, distinct) + capitalised_mentions(text, words - distinct) if words else []


def spellings(name: str) -> list[str]:
    """The ways in which a whole name is written: without a middle name, surname first, or as a user name."""
    found = [joint.join(name.split()) for joint in (" ", "", ".", "-", "_")] + user_names(name)
    parts = [part for part in name.replace(",", " ").split() if fold(part).strip(".") not in PARTICLES | SUFFIXES]
    if len(parts) > 1:
        first, last = parts[0], parts[-1]
        found += [f"{first} {later}" for later in parts[1:] if len(later.strip(".")) > 1]
        found += [f"{last} {first}", f"{last}, {first}"] * (not words_of([first, last]) <= NAMESAKES)
        found += [f"{first[0]}. {last}", f"{last}, {first[0]}."] * (len(last.strip(".")) > 1)
    return found


def words_of(texts: Iterable[str | None]) -> frozenset[str]:
    """The folded words of some names or texts, without initials."""
    found = WORD.findall(fold(unicodedata.normalize("NFC", " ".join(filter(None, texts)))))
    return frozenset(word for word in found if len(word) > 1 or word >= UNSPACED_SCRIPTS)


def phrases_of(texts: Iterable[str | None]) -> frozenset[str]:
    # macOS writes the accents of a file's name as characters of their own.
    return frozenset(searchable(form) for text in texts if text for form in {text, unicodedata.normalize("NFC", text)})


def file_names(paths: Iterable[str | None]) -> list[str]:
    return [name for path in paths if path for name in (path, PurePosixPath(path).name)]
