"""Put a page's lines in reading order, by their positions.

A gutter separates either two columns, which are read one after the other, or a body of text from its labels and dates,
which are read across. Positions decide which it is; the order of drawing only breaks ties.
"""

import re
import statistics
from collections import Counter
from collections.abc import Sequence

from rolefit.documents.pdf import gutters
from rolefit.documents.pdf.labels import are_labels, are_pairs, attach, have_section_titles
from rolefit.documents.pdf.lines import DATE, flat, level, merged, parted, rows
from rolefit.documents.pdf.model import LineStyle, PageLine

_DEEPEST = 40
_TALL = 8
"""Lines. A column with fewer is a detail of the page, not its plan."""


class PageLayout:
    def __init__(self, lines: Sequence[PageLine], *, continued: bool = False, continues: bool = False) -> None:
        """`continued`: another page comes before this one. `continues`: another comes after."""
        self._lines, self._continued, self._continues = lines, continued, continues
        sizes = [line.size for line in lines for _ in range(len(line.text) // 8 + 1)]
        self._body_size = statistics.median(sizes) if sizes else 0.0

    def in_order(self) -> list[PageLine]:
        return self._order(self._lines, _margin(self._lines), 0)

    def is_heading(self, line: PageLine) -> bool:
        """True if the line looks like a heading: a few words, large or in capitals."""
        text = line.text
        if line.bullet or len(text) > 40 or text.count(" ") > 4 or re.search(r"[\d@,]", text) or text[0].islower():
            return False
        return line.size > 1.12 * self._body_size or (text.isupper() and len(text) > 4)

    def _order(self, lines: Sequence[PageLine], margin: float, depth: int) -> list[PageLine]:
        table = rows(lines)
        gutter = gutters.longest(table) if depth < _DEEPEST else None
        if gutter is None:
            return [line for row in table for line in self._across(row, margin)]
        beside = table[gutter.start : gutter.end]
        end = gutter.start + self._rows_that_belong(beside, gutter.x, more_below=gutter.end < len(table))
        above, within, below = (flat(part) for part in (table[: gutter.start], table[gutter.start : end], table[end:]))
        middle = self._sides(*parted(within, gutter.x), margin, depth + 1)
        return [*self._order(above, margin, depth + 1), *middle, *self._order(below, margin, depth + 1)]

    def _across(self, row: list[PageLine], margin: float) -> list[PageLine]:
        apart = len(row) > 1 and self._is_side_heading(row[0], row[1])
        lines = [row[0], merged(row[1:])] if apart else [merged(row)]
        for line in lines:
            line.margin = margin
        return lines

    def _is_side_heading(self, label: PageLine, line: PageLine) -> bool:
        wide_gap = line.left - label.right > label.size and not (self.is_heading(line) and line.size == label.size)
        at_the_right = DATE.search(line.text) and len(line.text) < 25 and line.left - label.right > 12 * line.size
        return self.is_heading(label) and wide_gap and not at_the_right

    def _rows_that_belong(self, table: list[list[PageLine]], x: float, *, more_below: bool) -> int:
        """Count the rows up to the next section's heading, since a gutter may run on into it by chance."""
        left, right = parted(flat(table), x)
        independent = self._have_own_headings(left, right)
        for place, row in enumerate(table[1:], 1):
            if row[0].left >= x or not all(map(self.is_heading, row)):
                continue
            above, below = flat(table[:place]), flat(table[place:])
            if not all(parted(above, x)):
                continue
            if more_below and len(table) - place <= 3 and all(line.left < x for line in below):
                return place
            if row[-1].left >= x:  # the first pair of sections that stand side by side
                if row[0].style == row[-1].style and not any(map(self.is_heading, parted(above, x)[1])):
                    return place
            elif not independent:
                drawn_after = max(line.order for line in above) < min(line.order for line in below)
                if drawn_after or self._spans_page(row[0].style, left, right):
                    return place
        return len(table)

    def _spans_page(self, style: LineStyle, left: list[PageLine], right: list[PageLine]) -> bool:
        """True if the right side is empty beside every heading of this style, which it is not beside a sidebar."""
        headings = self._headings(left, style)
        blocked = any(
            abs(line.baseline - heading.baseline) < 1.1 * heading.size for heading in headings for line in right
        )
        return not blocked and (len(headings) > 1 or sum(line.style == style for line in self._lines) > 1)

    def _sides(self, left: list[PageLine], right: list[PageLine], margin: float, depth: int) -> list[PageLine]:
        labels_left = _weight(left) < _weight(right)
        labels, body = (left, right) if labels_left else (right, left)
        are_columns = self._have_own_headings(left, right) or have_section_titles(left, right)
        if not are_columns and (are_pairs(left, right) or are_labels(labels, body)):
            body = self._order(body, margin if labels_left else _margin(left), depth)
            return attach([merged(row) for row in rows(labels)], body, labels_left, self.is_heading)
        return self._columns(self._order(left, _margin(left), depth), self._order(right, margin, depth))

    def _headings(self, lines: Sequence[PageLine], style: LineStyle) -> list[PageLine]:
        return [line for line in lines if line.style == style and self.is_heading(line)]

    def _heading_styles(self, left: Sequence[PageLine], right: Sequence[PageLine]) -> set[LineStyle]:
        ours, theirs = ({line.style for line in side if self.is_heading(line)} for side in (left, right))
        return ours & theirs

    def _have_own_headings(self, left: Sequence[PageLine], right: Sequence[PageLine]) -> bool:
        """True if each side has headings of one style, at heights of its own and with text under them."""
        usual = Counter(line.style for line in (*left, *right))
        for style in self._heading_styles(left, right) - {usual.most_common(1)[0][0]}:
            ours, theirs = self._headings(left, style), self._headings(right, style)
            in_step = all(any(level(one, other) for other in theirs) for one in ours) and len(ours) == len(theirs)
            have_text = len(left) > 2 * len(ours) and len(right) > 2 * len(theirs)
            if have_text and (not in_step or style[1] > 1.12 * self._body_size):
                return True
        return False

    def _columns(self, left: list[PageLine], right: list[PageLine]) -> list[PageLine]:
        """Put the left column first, unless the name is on the right or the main column spans several pages."""
        side, main = sorted((left, right), key=_width)
        has_sidebar = len(main) >= _TALL and len(side) >= _TALL / 2 and _width(side) < 0.8 * _width(main)
        if has_sidebar and self._continued:
            return main + side
        if has_sidebar and self._continues:
            head = self._head(main, side)
            return main[:head] + side + main[head:]
        return right + left if not self._continued and self._name_in(right) else left + right

    def _name_in(self, column: list[PageLine]) -> int:
        """Count a column's top lines down to the page's largest type. Return 0 if that type is elsewhere."""
        largest = max(self._lines, key=lambda line: line.size)
        if largest.size < 1.3 * self._body_size or sum(line.size == largest.size for line in self._lines) > 2:
            return 0
        return max((count for count, line in enumerate(column[:4], 1) if line.size == largest.size), default=0)

    def _head(self, column: list[PageLine], other: list[PageLine]) -> int:
        """Count a column's top lines that are the name and contact details, before its first section."""
        styles, name = self._heading_styles(column, other), self._name_in(column)
        later = enumerate(column[name:12], name)
        return next((place for place, line in later if line.style in styles and self.is_heading(line)), name)


def _margin(lines: Sequence[PageLine]) -> float:
    return max((line.right for line in lines), default=0.0)


def _width(lines: Sequence[PageLine]) -> float:
    return _margin(lines) - min(line.left for line in lines)


def _weight(lines: Sequence[PageLine]) -> float:
    """Measure a side's text. Dates count for less, so that a side with only dates is taken for the labels."""
    return sum(len(line.text) * (0.3 if DATE.search(line.text) and len(line.text) < 30 else 1) for line in lines)
