"""Splits a text into its non-empty lines, each with its offsets, and joins ranges of offsets."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

Range = tuple[int, int]

# Any symbol may be a bullet: word processors export them from private-use fonts.
_MARKER = re.compile(r"""(?:[^\w\s#*\[("'“„«+.$€£<@]+|[*+o](?=\s)|\(?\d{1,2}[.)](?!\d)|[IVX]{1,4}\.(?=\s))\s*""")


class TextLine(NamedTuple):
    start: int
    end: int
    text: str
    folded: str
    after_gap: bool
    """A blank line comes before it."""
    marker: int
    """The length of its bullet or list number, or 0."""


def marker_length(text: str) -> int:
    if text[:2].isalpha() and text[0] not in "IVX":
        return 0
    found = _MARKER.match(text)
    return found.end() if found else 0


def row_at(lines: list[TextLine], offset: int) -> int:
    """The index of the line in which an offset lies."""
    return max(0, bisect_right(lines, offset, key=attrgetter("start")) - 1)


def split_lines(text: str, folded: str) -> list[TextLine]:
    lines, offset, after_gap = [], 0, True
    for row in text.split("\n"):
        if content := row.strip():
            start = offset + row.index(content[0])
            end = start + len(content)
            lines.append(TextLine(start, end, content, folded[start:end], after_gap, marker_length(content)))
        after_gap = not content
        offset += len(row) + 1
    return lines


def merged(ranges: Iterable[Range]) -> list[Range]:
    """The ranges in order, with those that touch or overlap joined."""
    result: list[Range] = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif start < end:
            result.append((start, end))
    return result


def between(breaks: Iterable[re.Match[str]], start: int, end: int) -> Iterator[Range]:
    """The ranges from `start` to `end` that the matches leave between them."""
    for found in breaks:
        yield start, found.start()
        start = found.end()
    yield start, end
