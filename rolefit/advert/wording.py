"""Loads the patterns in data/wording.toml, which hold the English that the advert reader's rules know."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

DATA = files(__package__) / "data"


@cache
def table(name: str) -> dict[str, Any]:
    entries: dict[str, Any] = _tables()[name]
    return entries


@cache
def pattern(key: str) -> re.Pattern[str]:
    """Compiles the entry "table.name" to match whole words, in any case."""
    name, _, entry = key.partition(".")
    return re.compile(rf"(?<!\w){_expand(table(name)[entry])}(?:(?!\w)|(?<!\w))", re.IGNORECASE)


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((DATA / "wording.toml").read_text(encoding="utf-8"))


def _expand(alternatives: list[str]) -> str:
    return "(?:" + re.sub(r"\{([a-z_]+)\}", lambda part: _expand(table("parts")[part[1]]), "|".join(alternatives)) + ")"
