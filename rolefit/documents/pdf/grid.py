"""Find a person specification's table among a page's lines, and rebuild its rows and columns from their positions.

The header row gives the columns. Each line below it goes to the column that it starts in, wrapped lines are joined
there, and what then stands side by side is a row.
"""

import dataclasses
import functools
import itertools
from bisect import bisect_right
from collections.abc import Iterator, Sequence

from rolefit.documents import specification
from rolefit.documents.pdf.lines import carries_on, flat, grouped, level, rows
from rolefit.documents.pdf.model import PageLine, PageWord
from rolefit.documents.pdf.spelling import Dehyphenator
from rolefit.documents.text import has_words

_SLACK = 2.0
"""In points. The lines of one column may start this far apart."""
_BAND_WORDS = 6
"""A line across the columns with no more words names a part of the table. A longer one is past the table's end."""

_Lines = list[PageLine]


class GridReader:
    """Reads a document's pages in turn, since a table may run on to the next page without its header."""

    def __init__(self, hyphens: Dehyphenator) -> None:
        self._hyphens = hyphens
        self._walls: list[float] = []
        """Where each column but the first begins, while a table is open."""

    def split(self, lines: _Lines, words: Sequence[PageWord]) -> Iterator[tuple[_Lines, _Lines]]:
        """Yield the page from the top down: other lines, and then the rows of the table below them, if there is one."""
        if not self._walls and not any(specification.priority_of_column(line.text.rstrip(" /")) for line in lines):
            yield lines, []
            return
        table = rows(lines)
        headers = [(place, *found) for place in range(len(table)) if (found := _header(table[place : place + 2]))]
        ends = [place for place, *_ in headers] + [len(table)]
        other = flat(table[: ends[0]]) if headers else lines
        if self._walls:
            inside, other = self._extent(table[: ends[0]], words)
            yield [], self._rows(inside)
        for (place, height, header), end in zip(headers, ends[1:], strict=True):
            below = table[place + height : end]
            self._walls = [_wall(left, right, flat(below)) for left, right in itertools.pairwise(header)]
            inside, after = self._extent(below, words)
            unnamed = _wall_before(header[0], inside)
            self._walls = unnamed + self._walls
            names = "\t" * len(unnamed) + "\t".join(cell.text for cell in header)
            yield other, [dataclasses.replace(header[0], text=names), *self._rows(inside)]
            other = after
        yield other, []
        if len(other) > 2:  # more than a footer follows the table, so it has ended
            self._walls = []

    def _extent(self, table: list[_Lines], words: Sequence[PageWord]) -> tuple[_Lines, _Lines]:
        """Return the lines and ticks of the open table, and the lines after its end."""
        end = next((place for place, row in enumerate(table) if self._is_past_end(row, table[0])), len(table))
        ticks = list(_ticks(flat(table[:end]), words))
        lowest = max((line.baseline for line in [*flat(table[:end]), *ticks] if line.left > self._walls[0]), default=0)
        steps = [(row[0].baseline - above[0].baseline, row[0]) for above, row in itertools.pairwise(table[:end])]
        widest = max((step for step, line in steps if line.top < lowest), default=0)
        apart = (
            place
            for place, (step, line) in enumerate(steps, 1)
            if line.top > lowest and step > max(1.15 * widest, 2.2 * line.size)
        )
        end = next(apart, end)
        return [*flat(table[:end]), *ticks], flat(table[end:])

    def _is_past_end(self, row: _Lines, first: _Lines) -> bool:
        crosses = any(row[0].left < wall < row[0].right - _SLACK for wall in self._walls)
        return len(row) == 1 and (row[0].size > 1.15 * first[0].size or (crosses and len(row[0].words) > _BAND_WORDS))

    def _rows(self, lines: _Lines) -> _Lines:
        columns: list[_Lines] = [[] for _ in range(len(self._walls) + 1)]
        for line in sorted(lines, key=lambda line: line.baseline):
            columns[bisect_right(self._walls, line.left)].append(line)
        marks = [line for column in columns[1:] for line in column if len(line.text) == 1]
        edges = [*self._walls, max((line.right for line in lines), default=0) + 20]
        cells = [_paragraphs(column, edge, marks) for column, edge in zip(columns, edges, strict=True)]
        return [self._row(row, len(columns)) for row in _side_by_side(cells)]

    def _row(self, cells: dict[int, _Lines], width: int) -> PageLine:
        texts = [""] * width
        for column, paragraph in cells.items():
            texts[column] = functools.reduce(self._hyphens.join, (line.text for line in paragraph))
        return dataclasses.replace(cells[min(cells)][0], text="\t".join(texts), bullet="")


def _header(table: list[_Lines]) -> tuple[int, _Lines] | None:
    """Return how many of these rows are a header, and its cells. "Essential /" may stand over "Desirable"."""
    cells = [cell for line in table[0] for cell in _headings_apart(line)]
    if specification.is_header([cell.text for cell in cells]):
        return 1, cells
    stacked = [
        dataclasses.replace(line, text=" ".join([line.text, *(low.text for low in table[-1] if _is_under(line, low))]))
        for line in table[0]
    ]
    return (2, stacked) if specification.is_header([cell.text for cell in stacked]) else None


def _headings_apart(line: PageLine) -> _Lines:
    """Narrow columns set "Essential" and "Desirable" so close that they were taken for one line."""
    if [specification.priority_of_column(word.text) for word in line.words] != ["E", "D"]:
        return [line]
    return [dataclasses.replace(line, text=word.text, left=word.left, right=word.right) for word in line.words]


def _is_under(line: PageLine, low: PageLine) -> bool:
    return low.left < line.right and line.left < low.right and 0 < low.baseline - line.baseline < 1.5 * line.size


def _crossings(wall: float, lines: _Lines) -> int:
    return sum(line.left < wall < line.right for line in lines)


def _wall(left: PageLine, right: PageLine, body: _Lines) -> float:
    """Return where the column under the heading `right` begins. A centred heading starts further in than its cells."""
    starts = [line.left for line in body if left.right < line.left < right.left and len(line.text) > 3]
    return min((start - _SLACK for start in sorted([*starts, right.left])), key=lambda wall: _crossings(wall, body))


def _wall_before(first: PageLine, body: _Lines) -> list[float]:
    """Return the wall to the left of the first heading, if a column with no heading stands there."""
    walls = sorted(min(line.left, first.left) - _SLACK for line in body if line.left < first.right)
    return [wall for wall in walls if _crossings(wall, body) < sum(line.right < wall for line in body) / 2][:1]


def _ticks(lines: _Lines, words: Sequence[PageWord]) -> Iterator[PageLine]:
    """Yield a line for each mark that stands alone in the table, in whatever font it was drawn."""
    for word in words:
        if len(word.text) == 1 and not has_words(word.text) and word.text not in specification.NOT_TICKS:
            tick = PageLine([word], "✓", word.left, word.right, word.baseline, word.size, (word.font, word.size, False))
            near = [line for line in lines if abs(line.baseline - word.baseline) < line.size]
            in_text = (
                line.left - 2 * line.size < word.right and word.left < line.right + _SLACK
                for line in near
                if len(line.text) > 5
            )
            if near and not any(in_text):
                yield tick


def _paragraphs(column: _Lines, edge: float, marks: _Lines) -> list[_Lines]:
    """Join the wrapped lines of a column. Ticks and letters are centred, so their wall lies beyond the true edge."""
    for line in column:
        line.margin = edge - line.size * (3 if marks else 1)
    marked = {line for line in column if any(level(mark, line) for mark in marks)}

    def continues(paragraph: _Lines, line: PageLine) -> bool:
        both_marked = line in marked and not marked.isdisjoint(paragraph)
        return not both_marked and _wraps(paragraph, line)

    return grouped(column, continues)


def _wraps(paragraph: _Lines, line: PageLine) -> bool:
    last = paragraph[-1]
    if line.bullet or len(last.text) <= 3 or line.baseline - last.baseline > 1.4 * last.size:
        return False
    no_room = last.margin - last.right < line.words[0].right - line.words[0].left and " " in last.text
    return bool(paragraph[0].bullet) or line.text[0].islower() or no_room or carries_on(last, line)


def _side_by_side(columns: list[list[_Lines]]) -> list[dict[int, _Lines]]:
    """Group the paragraphs into rows: those of different columns whose heights overlap."""
    found: list[dict[int, _Lines]] = []
    placed = [(column, paragraph) for column, paragraphs in enumerate(columns) for paragraph in paragraphs]
    for column, paragraph in sorted(placed, key=lambda pair: pair[1][0].top):
        row = found[-1] if found else {}
        if row and column not in row and paragraph[0].top < max(cell[-1].baseline for cell in row.values()):
            row[column] = paragraph
        else:
            found.append({column: paragraph})
    return found
