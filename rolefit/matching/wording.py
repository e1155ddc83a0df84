"""The word lists and patterns in data/, which hold all that the built-in judge knows of English."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rolefit.retrieval.keywords import WORD, stem
from rolefit.text import any_of, whole_words

DATA = files(__package__) / "data"


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def expand(name: str, source: str | list[str]) -> str:
    """One expression for a list of them. `{part}` stands for that entry of the file's [parts] table."""
    return any_of(source, table(name).get("parts", {}))


@cache
def pattern(name: str, key: str) -> re.Pattern[str]:
    """A pattern that matches whole words, in any case. `key` may be dotted."""
    entry: Any = table(name)
    for step in key.split("."):
        entry = entry[step]
    return whole_words(expand(name, entry))


@cache
def words(key: str) -> frozenset[str]:
    """A list of words.toml, as written."""
    return frozenset(table("words")[key].split())


@cache
def stems(key: str) -> frozenset[str]:
    """A list of words.toml, as tokens."""
    return frozenset(stem(word) for word in WORD.findall("\n".join(table("words")[key].split())))
