"""Loads the patterns in data/wording.toml, which hold the English that the advert reader's rules know."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from rolefit.text import any_of, whole_words

DATA = files(__package__) / "data"
_HEADING_WORDS = 9


@cache
def table(name: str) -> dict[str, Any]:
    entries: dict[str, Any] = _tables()[name]
    return entries


@cache
def pattern(key: str) -> re.Pattern[str]:
    """Compiles the entry "table.name" to match whole words, in any case."""
    name, _, entry = key.partition(".")
    return whole_words(any_of(table(name)[entry], table("parts")))


def heading_kind(text: str) -> str | None:
    """Returns the entry of [headings] that the whole text is, if it is one of the usual headings."""
    name = re.sub(r"^[^\w(]+|\s*\(.*\)$", "", text.strip(" :?!.…*_-–—="))
    if len(name.split()) > _HEADING_WORDS:
        return None
    kind = next((kind for kind in table("headings") if pattern(f"headings.{kind}").fullmatch(name)), None)
    if text.endswith(".") and len(name.split()) > 3:
        return None  # a sentence that opens as a heading does: "Ideally you know Go."
    return "nice" if kind == "must" and pattern("priority.nice").search(text) else kind


def label_kind(text: str) -> str | None:
    """Returns the kind of the heading that opens a line, as in "Preferred skills: Docker"."""
    label, colon, _ = text.partition(":")
    return heading_kind(label) if colon else None


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads((DATA / "wording.toml").read_text(encoding="utf-8"))


def is_right_to_work(text: str) -> bool:
    return bool(pattern("ask.right_to_work").search(text))


def is_condition(text: str) -> bool:
    """Whether it is a term of the job that no resume can show, such as travel, shifts or the right to work."""
    return bool(pattern("ask.condition").search(text)) or is_right_to_work(text)
