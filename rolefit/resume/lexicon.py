"""Loads the word lists, and folds text into the form in which they are matched."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from importlib.resources import files
from itertools import groupby
from typing import Any

from rolefit.text import any_of, whole_words

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_PLAIN = dict(zip("łøđıæœ’‘´ʼ：，｜／（）ς", "lodiao'''':,|/()σ", strict=True))
WORD = re.compile(r"[^\W\d_]+")
GARBLED_DASH = r"i¼\S?|a€\S"
"""A dash, folded, that a resume builder saved as UTF-8 and read back in another encoding."""
NOT_MID_WORD = r"(?!\B[a-z]{2})"
"""Opens a pattern of many alternatives that cannot start inside a word, so that they are not tried there."""
UNSPACED_SCRIPTS = "\u0e00"
"""From Thai on, most scripts put no spaces between words, and their marks are part of the letter, not accents."""


def fold(text: str) -> str:
    """Returns the text in lower case, without accents, with one kind of dash and space. Its offsets stay the same."""
    if text.isascii():
        return text.lower()
    return _NOT_ASCII.sub(lambda found: _plain(found[0]), text.replace("İ", "I").lower())


@lru_cache(maxsize=4096)
def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if category == "Pd" or character in "\u2212\xad":
        return "-"
    if category == "Zs":
        return " "
    base = unicodedata.normalize("NFD", character)[0]
    return _PLAIN.get(character) or (base if base < UNSPACED_SCRIPTS else character)


@cache
def load(file: str) -> dict[str, Any]:
    """Reads "dates" from resume/data/, and "privacy/names" from privacy/data/."""
    package, _, name = file.rpartition("/")
    return tomllib.loads(
        (files(f"rolefit.{package or 'resume'}") / "data" / f"{name}.toml").read_text(encoding="utf-8")
    )


def table(file: str, name: str) -> dict[str, list[str]]:
    """One table of a data file: each key's comma-separated entries, as written."""
    rows = load(file)[name].items()
    return {key: [entry.strip() for entry in row.split(",") if entry.strip()] for key, row in rows}


def terms(file: str, *names: str) -> frozenset[str]:
    """Every entry of these tables, folded."""
    return frozenset(fold(entry) for name in names for row in table(file, name).values() for entry in row)


def either(entries: Iterable[str]) -> str:
    """A pattern for the longest of the entries. Shaped as a trie, since `re` tries alternatives one by one."""
    ordered = sorted(set(entries))
    branches = [
        re.escape(first) + either(entry[1:] for entry in group)
        for first, group in groupby(filter(None, ordered), key=lambda entry: entry[0])
    ]
    if not branches:
        return ""
    if "" in ordered:
        return f"(?:{'|'.join(branches)})?"
    return branches[0] if len(branches) == 1 else f"(?:{'|'.join(branches)})"


def phrases(file: str, *names: str) -> re.Pattern[str]:
    """Finds any entry of these tables, as whole words, in folded text."""
    return re.compile(rf"(?<!\w){either(terms(file, *names))}(?!\w)")


@cache
def pattern(file: str, *keys: str) -> re.Pattern[str]:
    """Finds any of these lists of regular expressions, as whole words, in any case. A key may be dotted."""
    lists = [reduce(dict.__getitem__, key.split("."), load(file)) for key in keys]
    return whole_words(any_of([each for entries in lists for each in entries], load(file).get("parts", {})))
