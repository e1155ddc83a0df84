"""Reading order, by position.

A gutter parts either two columns, which are read one after the other, or a body of text from its labels and dates,
which are read across. Where things stand decides which; the order of drawing only breaks ties.
"""

import itertools
import re
import statistics
from collections import Counter
from collections.abc import Sequence

from rolefit.documents.pdf import gutters
from rolefit.documents.pdf.lines import DATE, DATE_RANGE, carries_on, level, merged, rows
from rolefit.documents.pdf.model import Line, Style

_DEEPEST = 40
_TALL = 8
"""Lines. A column with fewer is a detail of the page, not its plan."""


class Layout:
    def __init__(self, lines: Sequence[Line], *, continued: bool = False, continues: bool = False) -> None:
        """`continued`: another page comes before this one. `continues`: another comes after."""
        self._lines, self._continued, self._continues = lines, continued, continues
        sizes = [line.size for line in lines for _ in range(len(line.text) // 8 + 1)]
        self._body_size = statistics.median(sizes) if sizes else 0.0

    def in_order(self) -> list[Line]:
        return self._order(self._lines, _margin(self._lines), 0)

    def is_heading(self, line: Line) -> bool:
        """By its type alone: a few words, large or in capitals."""
        text = line.text
        if line.bullet or len(text) > 40 or text.count(" ") > 4 or re.search(r"[\d@,]", text) or text[0].islower():
            return False
        return line.size > 1.12 * self._body_size or (text.isupper() and len(text) > 4)

    def _order(self, lines: Sequence[Line], margin: float, depth: int) -> list[Line]:
        table = rows(lines)
        gutter = gutters.longest(table) if depth < _DEEPEST else None
        if gutter is None:
            return [line for row in table for line in self._across(row, margin)]
        beside = table[gutter.start : gutter.end]
        end = gutter.start + self._rows_that_belong(beside, gutter.x, more_below=gutter.end < len(table))
        above, within, below = (_flat(part) for part in (table[: gutter.start], table[gutter.start : end], table[end:]))
        left, right = (
            [line for line in within if line.left < gutter.x],
            [line for line in within if line.left >= gutter.x],
        )
        middle = self._sides(left, right, margin, depth + 1)
        return [*self._order(above, margin, depth + 1), *middle, *self._order(below, margin, depth + 1)]

    def _across(self, row: list[Line], margin: float) -> list[Line]:
        apart = len(row) > 1 and self._is_side_heading(row[0], row[1])
        lines = [row[0], merged(row[1:])] if apart else [merged(row)]
        for line in lines:
            line.margin = margin
        return lines

    def _is_side_heading(self, label: Line, line: Line) -> bool:
        wide_gap = line.left - label.right > label.size and not (self.is_heading(line) and line.size == label.size)
        at_the_right = DATE.search(line.text) and len(line.text) < 25 and line.left - label.right > 12 * line.size
        return self.is_heading(label) and wide_gap and not at_the_right

    def _rows_that_belong(self, table: list[list[Line]], x: float, *, more_below: bool) -> int:
        """A gutter may run on, by chance, into the next section of the page. Stop at that section's heading."""
        lines = _flat(table)
        left, right = [line for line in lines if line.left < x], [line for line in lines if line.left >= x]
        independent = self._have_own_headings(left, right)
        for place, row in enumerate(table[1:], 1):
            if len(row) > 1 or row[0].left >= x or not self.is_heading(row[0]):
                continue
            above, below = _flat(table[:place]), _flat(table[place:])
            if len({line.left < x for line in above}) < 2:
                continue
            drawn_after = max(line.order for line in above) < min(line.order for line in below)
            trailing = more_below and len(table) - place <= 3 and all(line.left < x for line in below)
            if trailing or (not independent and (drawn_after or self._spans_page(row[0].style, left, right))):
                return place
        return len(table)

    def _spans_page(self, style: Style, left: list[Line], right: list[Line]) -> bool:
        """Whether the right side makes way for every heading of this style. Beside a sidebar it runs on regardless."""
        headings = [line for line in left if line.style == style and self.is_heading(line)]
        blocked = any(
            abs(line.baseline - heading.baseline) < 1.1 * heading.size for heading in headings for line in right
        )
        return not blocked and (len(headings) > 1 or sum(line.style == style for line in self._lines) > 1)

    def _sides(self, left: list[Line], right: list[Line], margin: float, depth: int) -> list[Line]:
        labels_left = _weight(left) < _weight(right)
        labels, body = (left, right) if labels_left else (right, left)
        as_labels = not self._have_own_headings(left, right) and _are_labels(labels, body)
        if as_labels:
            body = self._order(body, margin if labels_left else _margin(left), depth)
            return self._attach([merged(row) for row in rows(labels)], body, labels_left)
        return self._columns(self._order(left, _margin(left), depth), self._order(right, margin, depth))

    def _heading_styles(self, left: Sequence[Line], right: Sequence[Line]) -> set[Style]:
        ours, theirs = ({line.style for line in side if self.is_heading(line)} for side in (left, right))
        return ours & theirs

    def _have_own_headings(self, left: Sequence[Line], right: Sequence[Line]) -> bool:
        """Whether each side has headings of one style, at heights of its own and with text under them."""
        usual = Counter(line.style for line in (*left, *right))
        for style in self._heading_styles(left, right) - {usual.most_common(1)[0][0]}:
            ours, theirs = (
                [line for line in side if line.style == style and self.is_heading(line)] for side in (left, right)
            )
            in_step = all(any(level(one, other) for other in theirs) for one in ours) and len(ours) == len(theirs)
            if (
                len(left) > 2 * len(ours)
                and len(right) > 2 * len(theirs)
                and (not in_step or style[1] > 1.12 * self._body_size)
            ):
                return True
        return False

    def _columns(self, left: list[Line], right: list[Line]) -> list[Line]:
        """Left, then right. But the name comes first, and a main column meets its sequel on the next page."""
        side, main = sorted((left, right), key=_width)
        has_sidebar = len(main) >= _TALL and len(side) >= _TALL / 2 and _width(side) < 0.8 * _width(main)
        if has_sidebar and self._continued:
            return main + side
        if has_sidebar and self._continues:
            head = self._head(main, side)
            return main[:head] + side + main[head:]
        return right + left if not self._continued and self._name_in(right) else left + right

    def _name_in(self, column: list[Line]) -> int:
        """How many lines at the top of a column reach to the largest type on the page. 0 if that is elsewhere."""
        largest = max(self._lines, key=lambda line: line.size)
        if largest.size < 1.3 * self._body_size or sum(line.size == largest.size for line in self._lines) > 2:
            return 0
        return max((count for count, line in enumerate(column[:4], 1) if line.size == largest.size), default=0)

    def _head(self, column: list[Line], other: list[Line]) -> int:
        """How many lines at the top of a column are the name and the contact details, before its first section."""
        styles, name = self._heading_styles(column, other), self._name_in(column)
        later = enumerate(column[name:12], name)
        return next((place for place, line in later if line.style in styles and self.is_heading(line)), name)

    def _attach(self, labels: list[Line], body: list[Line], on_left: bool) -> list[Line]:
        """Give each label to the line that it stands beside. A label's second line stays with its first."""
        starts = [body[0], *(line for last, line in itertools.pairwise(body) if not carries_on(last, line))]
        ahead: dict[Line | None, list[Line]] = {}
        cell: list[Line] = []
        for last, label in zip([None, *labels], labels, strict=False):
            owner = next((line for line in starts if level(line, label)), None)
            if last and self._is_under(last, label):
                if _is_unfinished(cell[-1], label) or self._one_heading(last, label):
                    cell[-1].text += f" {label.bullet} {label.text}" if label.bullet else f" {label.text}"
                    continue
                if owner is None or owner.bullet or _completes(cell, label, owner):
                    cell.append(label)
                    continue
            owner = owner or _nearest(label, starts)
            if owner is None or (on_left and (self.is_heading(label) or owner.bullet)):
                following = (line for line in body if line is owner or line.baseline > label.top + 0.2 * label.size)
                cell = ahead.setdefault(_start_of(next(following, None), body, starts), [])
            else:
                cell = owner.before if on_left else owner.after
            cell.append(label)
        return [each for line in (*body, None) for each in (*ahead.get(line, ()), line) if each]

    def _is_under(self, last: Line, line: Line) -> bool:
        return line.baseline - last.baseline < 1.9 * line.size and self.is_heading(last) == self.is_heading(line)

    def _one_heading(self, last: Line, line: Line) -> bool:
        return last.style == line.style and self.is_heading(last) and line.baseline - last.baseline < 1.35 * line.size


def _flat(table: Sequence[Sequence[Line]]) -> list[Line]:
    return [line for row in table for line in row]


def _start_of(line: Line | None, body: list[Line], starts: list[Line]) -> Line | None:
    """The first line of the paragraph that this one is in."""
    return line and next(each for each in body[body.index(line) :: -1] if each in starts)


def _margin(lines: Sequence[Line]) -> float:
    return max((line.right for line in lines), default=0.0)


def _width(lines: Sequence[Line]) -> float:
    return _margin(lines) - min(line.left for line in lines)


def _weight(lines: Sequence[Line]) -> float:
    """Small for a side that holds only dates, however little the other side holds."""
    return sum(len(line.text) * (0.3 if DATE.search(line.text) and len(line.text) < 30 else 1) for line in lines)


def _is_unfinished(last: Line, line: Line) -> bool:
    """Whether a label runs on: "June 2020 –", then "Present"."""
    if last.text.endswith(("-", "–", "—", "&", "/", ",", " to")) or line.text.startswith(("-", "–", "—", "&", "to ")):
        return True
    if line.bullet in ("-", "–", "—") and DATE.search(last.text):
        return True
    return bool(re.search(r"\d ?[-–—] ?[^\W\d]+\.?$", last.text) and re.fullmatch(r"\d{4}", line.text))


def _completes(cell: list[Line], label: Line, beside: Line) -> bool:
    """An employer, dates and a place are one label, though its later lines stand beside the job's description."""
    has_dates = any(DATE.search(line.text) for line in cell)
    return has_dates != bool(DATE.search(label.text)) and beside.text.count(" ") >= 5


def _nearest(label: Line, starts: list[Line]) -> Line | None:
    """Dates are often set a little above or below the title that they belong to."""
    near = [line for line in starts if not line.bullet and abs(line.baseline - label.baseline) < 1.2 * label.size]
    return min(near, key=lambda line: abs(line.baseline - label.baseline)) if near and DATE.search(label.text) else None


def _blocks(lines: Sequence[Line]) -> list[list[Line]]:
    blocks: list[list[Line]] = []
    for line in (row[0] for row in rows(lines)):
        if blocks and line.baseline - blocks[-1][-1].baseline < 1.9 * min(line.size, blocks[-1][-1].size):
            blocks[-1].append(line)
        else:
            blocks.append([line])
    return blocks


def _dates_the_body(blocks: list[list[Line]], body: list[Line]) -> bool:
    """Beside a sidebar, the jobs have dates of their own. Beside a timeline they have none."""
    dated = [block for block in blocks if any(DATE_RANGE.search(line.text) for line in block)]
    in_line = sum(any(level(block[0], line) and not line.bullet for line in body) for block in dated)
    return (
        in_line >= max(2, 0.75 * len(dated)) and sum(bool(DATE_RANGE.search(line.text)) for line in body) < in_line / 2
    )


def _are_labels(labels: list[Line], body: list[Line]) -> bool:
    """Whether the lesser side of a gutter annotates the greater, rather than being a column of its own."""
    blocks = _blocks(labels)
    if sum(bool(DATE.search(line.text)) and len(line.text) < 32 for line in labels) >= 0.6 * len(labels):
        return True
    if _dates_the_body(blocks, body):
        return True
    if sum(bool(line.bullet) for line in labels) > len(labels) / 3:
        return False
    in_line = sum(any(level(block[0], line) for line in body) for block in blocks) / len(blocks)
    dated = sum(any(DATE.search(line.text) for line in block) for block in blocks) / len(blocks)
    drawn = sorted([(line.order, True) for line in labels] + [(line.order, False) for line in body])
    visits = sum(is_label for is_label, _ in itertools.groupby(drawn, key=lambda each: each[1]))
    short = max(map(len, blocks)) <= 4
    if visits >= max(2, 0.6 * len(blocks), len(labels) / 4) and in_line >= (0.5 if visits > 3 else 0.75):
        return True
    if short and dated >= 0.5 and in_line >= 0.5:
        return True
    return short and in_line >= 0.8 and (len(labels) == 1 or (len(blocks) > 1 and len(body) >= 1.5 * len(labels)))
