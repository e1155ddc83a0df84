"""Counts the months that positions cover."""

import datetime
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rolefit.resume.lines import merged
from rolefit.resume.model import Position

PRESENT = "present"
_MID_YEAR = 6  # A bare year stands for its middle, which is wrong by the least.


class Dates(NamedTuple):
    """When a position was held, as in `Position`."""

    began: str | None
    ended: str | None
    stated_months: int | None


def months(position: Position | Dates, as_of: datetime.date) -> tuple[int, int] | None:
    """The half-open range of month numbers (12 × year + month - 1) that a position covers, or None where unknown."""
    if position.began is None or position.ended is None:
        return None
    limit = 12 * as_of.year + as_of.month
    first, last = _bounds(position.began)
    earliest_end, latest_end = (limit - 1, limit) if position.ended == PRESENT else _bounds(position.ended)
    latest_end = min(latest_end, limit)
    if first >= latest_end:
        return None
    start = first + _MID_YEAR if last - first > 1 else first
    end = min(earliest_end + _MID_YEAR, latest_end) if len(position.ended) == 4 else latest_end
    if start < end:
        return start, end
    quarter = (latest_end - first) // 4  # It began and ended in one year: take the middle half of what is possible.
    return first + quarter, latest_end - quarter


def _bounds(date: str) -> tuple[int, int]:
    year, _, month = date.partition("-")
    first = 12 * int(year) + int(month or 1) - 1
    return first, first + (1 if month else 12)


def union_months(ranges: Iterable[tuple[int, int]]) -> int:
    """How many months the ranges cover. Positions held at the same time count once."""
    return sum(end - start for start, end in merged(ranges))


def total_months(held: Sequence[Position | Dates], as_of: datetime.date) -> int:
    """The months that the positions cover. One that states only its length adds that."""
    ranges = [months(each, as_of) for each in held]
    stated = sum(each.stated_months or 0 for each, dated in zip(held, ranges, strict=True) if not dated)
    return union_months(filter(None, ranges)) + stated
