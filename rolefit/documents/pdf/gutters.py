"""Find the gutter: the white strip that runs furthest down between two bodies of text."""

from collections.abc import Sequence
from typing import NamedTuple

from rolefit.documents.pdf.lines import flat, parted
from rolefit.documents.pdf.model import PageLine

_NARROWEST = 3.0
_MOST_EDGES = 60


class Gutter(NamedTuple):
    """Rows `start` to `end` have no text across `x`."""

    x: float
    start: int
    end: int


def longest(rows: Sequence[Sequence[PageLine]]) -> Gutter | None:
    """Find the gutter with the most text on both sides of it. A gap in a single row does not count."""
    best, found = (0.0, 0.0), None
    for x in _edges(rows):
        start = 0
        for end in range(len(rows) + 1):
            if end < len(rows) and not any(line.left < x < line.right + _NARROWEST for line in rows[end]):
                continue
            if end - start > 1 and (score := _score(rows[start:end], x)) > best:
                best, found = score, Gutter(x, start, end)
            start = end + 1
    return found


def _edges(rows: Sequence[Sequence[PageLine]]) -> list[float]:
    """Return the x positions to try: just left of each line that has other text on its left."""
    edges: dict[int, list[float]] = {}
    for place, row in enumerate(rows):
        near = min(line.right for each in rows[max(0, place - 1) : place + 2] for line in each)
        for line in row:
            if near + _NARROWEST < line.left:
                edges.setdefault(int(line.left // 2), []).append(line.left)
    return sorted(min(each) - 0.01 for each in sorted(edges.values(), key=len, reverse=True)[:_MOST_EDGES])


def _score(rows: Sequence[Sequence[PageLine]], x: float) -> tuple[float, float]:
    left, right = parted(flat(rows), x)
    if not left or not right or left[0].top > right[-1].baseline or right[0].top > left[-1].baseline:
        return 0.0, 0.0
    width = min(line.left for line in right) - max(line.right for line in left)
    if width < 2 * right[0].size and not _is_straight(rows, x):
        return 0.0, 0.0
    # Of two gutters as long, the one between the sidebar and the rest has the more even sides.
    return len(rows), min(sum(len(line.text) for line in side) for side in (left, right))


def _is_straight(rows: Sequence[Sequence[PageLine]], x: float) -> bool:
    """True if the lines to the right of `x` are aligned, which those after gaps between tags are not."""
    firsts = [next(line for line in row if line.left >= x) for row in rows if row[-1].left >= x]
    crowded = any(len(row) > 3 for row in rows)
    edges = [[line.left for line in firsts]]
    if not crowded:
        edges += [[line.right for line in firsts], [(line.left + line.right) / 2 for line in firsts]]
    in_line = max(sum(abs(one - other) < 1.5 for other in each) for each in edges for one in each[:20])
    return in_line >= max(3 if crowded else 2, len(firsts) / 4)
