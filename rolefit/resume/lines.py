"""A text as its non-empty lines, each with its place."""

import re
from bisect import bisect_right
from operator import attrgetter
from typing import NamedTuple

Range = tuple[int, int]

# Any symbol may be a bullet: word processors export them from private-use fonts.
_MARKER = re.compile(r"""(?:[^\w\s#*\[("'“„«+.$€£<@]+|[*+o](?=\s)|\(?\d{1,2}[.)](?!\d)|[IVX]{1,4}\.(?=\s))\s*""")


class Line(NamedTuple):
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


def row_at(lines: list[Line], offset: int) -> int:
    """The index of the line in which an offset lies."""
    return max(0, bisect_right(lines, offset, key=attrgetter("start")) - 1)


def split_lines(text: str, folded: str) -> list[Line]:
    lines, offset, after_gap = [], 0, True
    for row in text.split("\n"):
        if content := row.strip():
            start = offset + row.index(content[0])
            end = start + len(content)
            lines.append(Line(start, end, content, folded[start:end], after_gap, marker_length(content)))
        after_gap = not content
        offset += len(row) + 1
    return lines
