"""Tell labels in a gutter (dates, places and headings) from a column, and attach each to its line."""

import itertools
import re
from collections.abc import Callable, Sequence

from rolefit.documents.pdf.lines import DATE, DATE_RANGE, carries_on, grouped, level, rows
from rolefit.documents.pdf.model import PageLine

_SECTION = re.compile(
    r"(?i)(?:(?:work|professional|key|technical) )?(experience|employment|education|skills|languages|profile|summary"
    r"|contact|projects|certifications|interests|references):?"
)


def attach(
    labels: list[PageLine], body: list[PageLine], on_left: bool, is_heading: Callable[[PageLine], bool]
) -> list[PageLine]:
    """Give each label to the line that it stands beside. A label's second line stays with its first."""
    starts = [body[0], *(line for last, line in itertools.pairwise(body) if not carries_on(last, line))]
    ahead: dict[PageLine | None, list[PageLine]] = {}
    cell: list[PageLine] = []
    for last, label in zip([None, *labels], labels, strict=False):
        owner = next((line for line in starts if level(line, label)), None)
        if (
            last
            and label.baseline - last.baseline < (3.8 if last.text.endswith("–") else 1.9) * label.size
            and is_heading(last) == is_heading(label)
        ):
            if _is_unfinished(cell[-1], label) or (is_heading(last) and _are_one_heading(last, label)):
                cell[-1].text += f" {label.bullet} {label.text}" if label.bullet else f" {label.text}"
                continue
            if owner is None or owner.bullet or _completes(cell, label, owner):
                cell.append(label)
                continue
        owner = owner if owner and not owner.bullet else _nearest(label, starts) or owner
        if owner is None or (on_left and (is_heading(label) or owner.bullet)):
            following = (line for line in body if line is owner or line.baseline > label.top + 0.2 * label.size)
            cell = ahead.setdefault(_start_of(next(following, None), body, starts), [])
        else:
            cell = owner.before if on_left else owner.after
        cell.append(label)
    return [each for line in (*body, None) for each in (*ahead.get(line, ()), line) if each]


def _are_one_heading(last: PageLine, line: PageLine) -> bool:
    return last.style == line.style and line.baseline - last.baseline < 1.35 * line.size


def _start_of(line: PageLine | None, body: list[PageLine], starts: list[PageLine]) -> PageLine | None:
    """Return the first line of the paragraph that this one is in."""
    return line and next(each for each in body[body.index(line) :: -1] if each in starts)


def _is_unfinished(last: PageLine, line: PageLine) -> bool:
    """True if a label continues on the next line: "June 2020 –", then "Present"."""
    if last.text.endswith(("-", "–", "—", "&", "/", ",", " to")) or line.text.startswith(("-", "–", "—", "&", "to ")):
        return True
    if line.bullet in ("-", "–", "—") and DATE.search(last.text):
        return True
    return bool(re.search(r"\d ?[-–—] ?[^\W\d]+\.?$", last.text) and re.fullmatch(r"\d{4}", line.text))


def _completes(cell: list[PageLine], label: PageLine, beside: PageLine) -> bool:
    """True if the label belongs to the cell above it, as an employer, its dates and its place belong together."""
    has_dates = any(DATE.search(line.text) for line in cell)
    return has_dates != bool(DATE.search(label.text)) and beside.text.count(" ") >= 5


def _nearest(label: PageLine, starts: list[PageLine]) -> PageLine | None:
    """Find the title that a date belongs to. Dates are often a little off its line, or halfway down the entry."""
    if not DATE.search(label.text):
        return None
    free = [line for line in starts if not (line.bullet or line.before or line.after)]
    near = [line for line in free if abs(line.baseline - label.baseline) < 1.2 * label.size]
    above = [line for line in starts if not line.bullet and 0 < label.baseline - line.baseline < 12 * label.size][-1:]
    return min(
        near or [line for line in above if line in free],
        key=lambda line: abs(line.baseline - label.baseline),
        default=None,
    )


def _is_close_under(block: list[PageLine], line: PageLine) -> bool:
    return line.baseline - block[-1].baseline < 1.9 * min(line.size, block[-1].size)


def _dates_the_body(blocks: list[list[PageLine]], body: list[PageLine]) -> bool:
    """True if the blocks are a timeline: they hold the dates, and the entries beside them have none of their own."""
    dated = [block for block in blocks if any(DATE_RANGE.search(line.text) for line in block)]
    in_line = sum(any(level(block[0], line) and not line.bullet for line in body) for block in dated)
    return (
        in_line >= max(2, 0.75 * len(dated)) and sum(bool(DATE_RANGE.search(line.text)) for line in body) < in_line / 2
    )


def have_section_titles(left: Sequence[PageLine], right: Sequence[PageLine]) -> bool:
    """True if each side has a section of a resume, going by the words of a title that has text under it."""

    def titles(side: Sequence[PageLine]) -> set[str]:
        found = {title[1].lower() for line in side[:-1] if not line.bullet and (title := _SECTION.fullmatch(line.text))}
        # In a table of skills, "Experience" stands over cells such as "5 years".
        return found if any(line.text.count(" ") > 2 for line in side) else found - {"experience"}

    ours, theirs = titles(left), titles(right)
    return bool(ours - theirs and theirs - ours)


def are_pairs(left: list[PageLine], right: list[PageLine]) -> bool:
    """True if each line has one partner, set flush right or in other type: "English", "Fluent"."""
    if len(left) != len(right) or not all(map(level, left, right)):
        return False
    flush_right = all(abs(line.right - right[0].right) < 1.5 for line in right) and any(
        abs(line.left - right[0].left) > 1.5 for line in right
    )
    return flush_right or all(one.style[:2] != other.style[:2] for one, other in zip(left, right, strict=True))


def _has_sections(blocks: list[list[PageLine]], body: list[PageLine]) -> bool:
    """True if a side has titles with text under them, at heights where nothing starts on the other side."""
    starts = [
        body[0],
        *(line for last, line in itertools.pairwise(body) if line.style != last.style and not line.bullet),
    ]
    titled = [block[0] for block in blocks if len(block) > 1 and block[0].style != block[1].style]
    adrift = [
        title for title in titled if not DATE.search(title.text) and not any(level(title, line) for line in starts)
    ]
    beside = [title for title in adrift if any(abs(title.baseline - line.baseline) < title.size for line in body)]
    return len(beside) >= 2 and len(beside) >= len(titled) / 3


def are_labels(labels: list[PageLine], body: list[PageLine]) -> bool:
    """True if the smaller side of a gutter labels the larger side, and is not a column of its own."""
    blocks = grouped((row[0] for row in rows(labels)), _is_close_under)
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
    partnered = sum(any(level(label, line) for line in body) for label in labels)
    row_by_row = min(visits, partnered) >= 0.7 * len(labels)
    if visits >= max(2, 0.6 * len(blocks), len(labels) / 4) and (
        row_by_row or in_line >= (0.5 if visits > 3 else 0.75)
    ):
        return not _has_sections(blocks, body)
    if short and dated >= 0.5 and in_line >= 0.5:
        return True
    return short and in_line >= 0.8 and (len(labels) == 1 or (len(blocks) > 1 and len(body) >= 1.5 * len(labels)))
