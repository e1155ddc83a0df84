"""The word lists and patterns in data/, which hold all that the built-in judge knows of English."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rolefit.retrieval.keywords import WORD, stem

DATA = files(__package__) / "data"


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


def expand(name: str, source: str | list[str]) -> str:
    """One expression for a list of them. `{part}` stands for that entry of the file's [parts] table."""
    joined = source if isinstance(source, str) else "|".join(source)
    return "(?:" + re.sub(r"\{([a-z_]+)\}", lambda part: expand(name, table(name)["parts"][part[1]]), joined) + ")"


@cache
def pattern(name: str, key: str) -> re.Pattern[str]:
    """A pattern that matches whole words, in any case. `key` may be dotted."""
    entry: Any = table(name)
    for step in key.split("."):
        entry = entry[step]
    return re.compile(rf"(?<!\w){expand(name, entry)}(?:(?!\w)|(?<!\w))", re.IGNORECASE)


@cache
def words(key: str) -> frozenset[str]:
    """A list of words.toml, as written."""
    return frozenset(table("words")[key].split())


@cache
def stems(key: str) -> frozenset[str]:
    """A list of words.toml, as tokens."""
    return frozenset(stem(word) for word in WORD.findall("\n".join(table("words")[key].split())))
