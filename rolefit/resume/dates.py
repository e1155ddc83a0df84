"""Reads date ranges as people type them."""

import re
from functools import lru_cache
from typing import NamedTuple

from rolefit.resume.lexicon import GARBLED_DASH, either, fold, table, terms
from rolefit.resume.lines import Range
from rolefit.resume.tenure import PRESENT

_LONGEST_LINE = 2000
_PIVOT = 50  # '49 is 2049 and '50 is 1950. Fixed, so that a text always parses the same.

_MONTHS = {
    fold(name): (int(key.split("-")[0]), int(key.split("-")[-1]))
    for key, names in (table("dates", "months") | table("dates", "seasons")).items()
    for name in names
}
MONTH = either(_MONTHS)
_COUNTS = {word: count for count, word in enumerate(table("dates", "counts")["en"], 1)}
_YEAR = r"(?:19[5-9]\d|20[0-4]\d)"
_NUMBER = r"(?:1[0-2]|0?[1-9])"
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_POINT = re.compile(
    rf"""(?<![^\W_])(?<![$€£#])(?:
      (?:{_DAY}[ /-](?:de\ |of\ )?)?(?P<name>{MONTH})\.?
        (?:(?:\ {_DAY}(?=[, ]))?[ ,/-]{{0,3}}(?:del?\ |of\ )?(?P<y1>{_YEAR})|(?:\ ?'|[ /-])(?P<y2>\d\d)(?![.,/]?\d))
    | (?P<first>[0-3]?\d)(?P<mark>[./-])(?P<second>[0-3]?\d)(?P=mark)(?P<y3>{_YEAR}|(?<!-)\d\d)
    | (?P<m1>{_NUMBER})(?:\ ?/\ ?|[.-])(?P<y4>{_YEAR})
    | (?P<y5>{_YEAR})(?:[./-](?P<m2>1[0-2]|0[1-9]|(?<!-)[1-9])(?:[./-][0-3]\d)?(?![/.]?\d)
        |\ ?[年년](?:\ ?(?P<m3>{_NUMBER})\ ?[月월])?|\ (?P<after>{MONTH})(?=\.?\ ?(?:-|$|to\ )))?
    | (?P<m4>{_NUMBER})/'?(?P<y6>\d\d)(?!/)
    | '(?P<y7>\d\d)
    )(?![\d%+]|(?!to)[a-z]|[.,]\d{{3}}\b)""",
    re.VERBOSE,
)
_LIKE_A_YEAR = re.compile(r"[0-9](?<!\d.)(?:\d\d)?\d(?!\d)")
"""Two digits or four. `_POINT` is slow on prose, and no date starts long before these."""
_LONGEST_LEAD = len("21st of ") + max(map(len, _MONTHS)) + len(". 21st, - del ")
FULL_DATE = re.compile(
    rf"\d\d?[./-]\d\d?[./-]\d{{2,4}}|\d{{4}}-\d\d-\d\d|{_DAY} (?:de |of )?{MONTH}\.?,? (?:de )?\d{{4}}"
    rf"|{MONTH}\.? {_DAY},? \d{{4}}"
)
_DASH = rf"(?:-{{1,3}}>?|[~～→>/|]|\bt/m\b|{GARBLED_DASH})"
_UNTIL = rf"(?:\s{{0,4}}(?:r\.|г\.|\.)?\s{{0,12}}(?:{_DASH}\s{{0,12}})?(?:{either(terms('dates', 'until'))}\s{{1,4}})?)"
_END_LABEL = rf"[\s,;|/-]{{0,40}}{either(terms('dates', 'until', 'end_labels'))}(?: ?\([dmy/.-]+\))? ?:[\s-]{{0,20}}"
_LINK = re.compile(rf"{_UNTIL}|{_END_LABEL}")
_TO_PRESENT = re.compile(
    rf"(?:{_END_LABEL}|{_UNTIL}(?!date (?:of|left|ended|finished)\b))"  # "Date left" is the next label
    rf"\(?{either(terms('dates', 'present', 'onwards'))}(?!\w)"
)
_TO_SHORT_YEAR = re.compile(r"\s?[-/]\s?(\d\d)(?![\w%+/]|[.,]\d| (?:years|yrs|months|hours))")
_FROM_MONTH = re.compile(
    rf"(?<![\w/.])(?:({MONTH})\.?|({_NUMBER})[./]?) ?(?:[-/]|{either(terms('dates', 'until'))}) ?$"
)
_SINCE = re.compile(rf"(?<!\w){either(terms('dates', 'since'))} (?:le |el |dem )?$")
_DANGLING = re.compile(r"\s{0,3}(?:-|to\b|bis\b)")
_STANDARD = re.compile(r"(?:\b(?:iso|windows|server|office|excel|sql|autocad|suite|room|no\.?)|\d:) ?$")
_LENGTH = re.compile(
    rf"(?:{either(terms('dates', 'length_labels'))} ?[:-]\s*|[(,|\t] ?| - |^)(?:about |approx\.? |over )?"
    rf"(?P<length>(?=\w)(?:(?P<years>\d\d?(?:\.\d\d?)?|{either(_COUNTS)})\+? ?(?:years?|yrs?)\.?)?(?:,? (?:and |& )?)?"
    rf"(?:(?P<months>\d\d?|{either(_COUNTS)}) ?(?:months?|mos?|mths?))?)(?<=[a-z.]) ?(?:$|[.),|\t])"
)
_VERSIONS = re.compile(rf"{_YEAR}/{_YEAR}/{_YEAR}")
_ONLY_PRESENT = re.compile(rf"{_UNTIL}{either(terms('dates', 'present'))}(?=$|\t|  )")


class Period(NamedTuple):
    """A date or a range, and where it lies in its line."""

    start: int
    end: int
    began: str
    ended: str | None
    is_range: bool
    dangling: bool = False
    """A dash follows with no second date: the range goes on in the next line, or is still open."""


class _Point(NamedTuple):
    start: int
    end: int
    year: int
    months: tuple[int, int] | None
    doubtful: bool
    """Its year has two digits, so it may be a day or a fraction."""

    def written(self, side: int) -> str:
        return f"{self.year}-{self.months[side]:02}" if self.months else str(self.year)


def find_period(folded: str) -> Period | None:
    """The first range in a folded line, else its first lone date."""
    year = _LIKE_A_YEAR.search(folded)
    return year and _find_period(folded[:_LONGEST_LINE], max(0, year.start() - _LONGEST_LEAD))


@lru_cache(maxsize=256)
def _find_period(line: str, start: int) -> Period | None:
    points = [point for found in _POINT.finditer(line, start) if (point := _point(found))]
    lone = None
    for point, following in zip(points, [*points[1:], None], strict=False):
        if found := _range(line, point, following):
            return found
        if lone is None and not point.doubtful:
            whole = point.months is None or point.months[0] != point.months[1]
            dangling = bool(_DANGLING.match(line, point.end))
            lone = Period(
                point.start, point.end, point.written(0), point.written(1) if whole else None, False, dangling
            )
    return lone


def find_length(folded: str) -> tuple[int, Range] | None:
    """The months that a line of a heading states, as in "Duration: 8 years 4 months", and where it does."""
    found = _LENGTH.search(folded, 0, _LONGEST_LINE)
    if not found or not (found["years"] or found["months"]):
        return None
    years, more = (float(_COUNTS.get(found[unit], found[unit] or 0)) for unit in ("years", "months"))
    return round(12 * years + more), found.span("length")


def closing_date(folded: str) -> str | None:
    """The second half of a wrapped range, where a line starts with one."""
    if _ONLY_PRESENT.match(folded):
        return PRESENT
    period = find_period(folded)
    if period and period.start <= 3 and not period.is_range and not period.dangling:
        return period.ended or period.began
    return None


def _range(line: str, point: _Point, following: _Point | None) -> Period | None:
    since = _SINCE.search(line, max(0, point.start - 14), point.start)
    start = since.start() if since else point.start
    between = line.endswith("between ", 0, point.start) and following and line[point.end : following.start] == " and "
    if _VERSIONS.search(line, max(0, point.start - 5), point.end + 10):
        return None
    if following and (between or _LINK.fullmatch(line, point.end, following.start)):
        began, ended = point.written(0), following.written(1)
        if began[: len(ended)] <= ended[: len(began)]:
            return Period(start, following.end, began, ended, True)
        dashed = point.year > following.year and "-" in line[point.end : following.start]
        if not point.doubtful and (dashed or (point.months and following.months and not following.doubtful)):
            return Period(start, following.end, following.written(0), point.written(1), True)  # newest first
    if found := _TO_PRESENT.match(line, point.end):
        return Period(start, found.end(), point.written(0), PRESENT, True)
    if point.doubtful:
        return None
    if short := _short_range(line, point):
        return short
    if since and not _DANGLING.match(line, point.end):
        return Period(start, point.end, point.written(0), PRESENT, True)
    return None


def _short_range(line: str, point: _Point) -> Period | None:
    """Reads "2019-21", "2011/12" and "Jan - Mar 2020"."""
    if point.months is None:
        found = _TO_SHORT_YEAR.match(line, point.end)
        if found and point.year < (year := _year(found[1])) < point.year + 40:
            return Period(point.start, found.end(), str(point.year), str(year), True)
    elif re.fullmatch(r"20\d\d[-/]\d\d", line[point.start : point.end]) and point.months[0] > point.year % 100:
        return Period(point.start, point.end, str(point.year), str(2000 + point.months[0]), True)
    elif found := _FROM_MONTH.search(line, max(0, point.start - 22), point.start):
        month = _MONTHS[found[1]][0] if found[1] else int(found[2])
        year = point.year - (month > point.months[1])
        return Period(found.start(), point.end, f"{year}-{month:02}", point.written(1), True)
    return None


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) == 4 else 2000 if int(digits) < _PIVOT else 1900)


def _point(found: re.Match[str]) -> _Point | None:
    digits = next(filter(None, found.group("y1", "y2", "y3", "y4", "y5", "y6", "y7")))
    month = int(next(filter(None, found.group("m1", "m2", "m3", "m4")), 0))
    if found["first"]:
        first, second = int(found["first"]), int(found["second"])
        month = first if second > 12 or (first <= 12 and found["mark"] == "/" and first != 1) else second
        if not 1 <= month <= 12:
            return None
    name = found["name"] or found["after"]
    span = _MONTHS[name] if name else (month, month) if month else None
    if span is None and _STANDARD.search(found.string, max(0, found.start() - 9), found.start()):
        return None
    doubtful = len(digits) == 2 and not (name and "'" in found[0])
    return _Point(found.start(), found.end(), _year(digits), span, doubtful)


def without_period(folded: str, start: int = 0) -> str:
    """The line with tabs in the place of its first date or range from `start` on."""
    period = find_period(folded[start:])
    left, right = (start + period.start, start + period.end) if period else (0, 0)
    return folded[:left] + "\t" * (right - left) + folded[right:]
