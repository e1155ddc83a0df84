"""Text from outside, rid of the characters that act on a screen instead of showing on it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

_ESCAPE_SEQUENCE = re.compile(r"(?:\x1b\[|\x9b)[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]*(?:\x07|\x1b\\)")
_LINE_END = re.compile(r"\r\n|[\r\v\f\x85\u2028\u2029]")
# Controls, direction marks and invisible tags. The joiners U+200C and U+200D stay: Persian and Indic names need them.
_UNSEEN = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u206f\ufeff\ufff9-\ufffb\ufffe\uffff"
    r"\U000e0000-\U000e007f]"
)
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_MOST_NAMED = 3
NAME_LIMIT = 80
"""Far above a real name. It keeps one odd file from swamping a page."""


def plain(text: str) -> str:
    """The text without escape sequences, control characters or direction marks. Line feeds stay.

    Brackets stay too, so give the result to rich as a `Text`, or with `markup=False`.
    """
    if text.isprintable():
        return text
    text = _LINE_END.sub("\n", _ESCAPE_SEQUENCE.sub("", text)).replace("\t", " ")
    return _SURROGATE.sub("\ufffd", _UNSEEN.sub("", text))


def line(text: str) -> str:
    """The plain text on one line."""
    return " ".join(plain(text).split())


def clip(text: str, limit: int) -> str:
    """The text on one line of at most `limit` characters, with a cut marked."""
    text = line(text)
    if len(text) <= limit:
        return text
    head = text[:limit]
    whole_words = head.rpartition(" ")[0]
    return (whole_words if len(whole_words) > limit * 0.7 else head[:-1]) + "…"


def listing(names: Sequence[str], link: str = "and") -> str:
    names = list(dict.fromkeys(names))
    if len(names) > _MOST_NAMED + 1:
        names = [*names[:_MOST_NAMED], f"{len(names) - _MOST_NAMED} more"]
    return f" {link} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def any_of(source: str | list[str], parts: Mapping[str, Any]) -> str:
    """Join regular expressions as alternatives. In them, `{name}` stands for that entry of `parts`."""
    joined = source if isinstance(source, str) else "|".join(source)
    return "(?:" + re.sub(r"\{([a-z_]+)\}", lambda part: any_of(parts[part[1]], parts), joined) + ")"


def whole_words(expression: str, flags: re.RegexFlag = re.IGNORECASE) -> re.Pattern[str]:
    """Compile an expression to match whole words, by default in any case."""
    return re.compile(rf"(?<!\w){expression}(?:(?!\w)|(?<!\w))", flags)
