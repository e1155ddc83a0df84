"""Finds each position: the lines of its heading, its title and its dates."""

import re
from itertools import takewhile
from typing import NamedTuple

from rolefit.resume.dates import Period, closing_date, find_length, find_period
from rolefit.resume.entries import SectionEntry, grouped, rejoined
from rolefit.resume.lexicon import WORD, either, phrases, terms
from rolefit.resume.lines import TextLine
from rolefit.resume.model import Position
from rolefit.resume.profile import Employment, Fact
from rolefit.resume.tenure import PRESENT
from rolefit.resume.titles import Row, read_naming
from rolefit.resume.work import has_degree, has_occupation, is_occupation, is_study

_MOST_LINES = 3  # of a heading, above or below its dates
_MOST_WORDS = 14  # in a line of a heading
_OPENERS = terms("work", "prose_openers")
_PARTICIPLES = terms("work", "participles")
_LABEL = re.compile(rf"\W*{either(terms('work', 'title_labels', 'employer_labels', 'heading_labels'))}\W{{0,3}}:")
_NOT_A_POSITION = phrases("work", "not_positions")
_ABBREVIATION = re.compile(r"(?:\b(?:inc|ltd|co|corp|llc|plc|jr|sr|etc)|[ .][a-z]|\d|\))\.$")
_DESCRIPTION = re.compile(r": | - |\. ")
_SET_APART = re.compile(r"[ ).\]*]*(?:$|[\t|:,•·-]|  )")
_SEPARATOR = re.compile(r"(?:[\t|,(\[•·:-]|  )\s*$")
_DASH_NEXT = re.compile(r" ?-\s")
_OPEN_END = re.compile(r"- ?(?:$|[)\]\t…|]|\.\.|  )")
_AWARD = re.compile(r" of the (?:year|month|quarter)\b")
_RUN_ON = re.compile(
    r"\w.{2,80} Company Name .{0,4}City , State(?= .{20})"
    r"|(?=.{0,100}Company Name).+?(?= [A-Z][a-z]*,? (?!(?:of|and|in|to|for) [A-Z])[a-z]+\b.{20})"
)
_AS_A = re.compile(r"(?:^(?:worked|employed|served)\b| ?\bas )")


class _EntryLine(NamedTuple):
    """The line that marks an entry: the one with its dates, or else the one with its title."""

    row: int
    below: int
    """The row where its dates end."""
    period: Period | None
    has_words: bool
    """Besides its dates."""
    listed: bool


class _Block(NamedTuple):
    """The first and last row of an entry's heading."""

    first: int
    last: int
    anchor: _EntryLine


def find_entries(lines: list[TextLine], end: int, titled: bool) -> list[SectionEntry]:
    """Finds a section's entries. Those in prose or without a date range count only if it is `titled` as experience."""
    anchors = _dated(lines, titled)
    blocks = _dated_below(lines, anchors) or _headings(lines, anchors)
    if titled:
        blocks = sorted(blocks + _undated(lines, blocks), key=lambda block: block.first)
    ends = [lines[block.first].start for block in blocks[1:]] + [end]
    entries = (_entry(lines, block, stop, titled) for block, stop in zip(blocks, ends, strict=False))
    return grouped(rejoined([entry for entry in entries if entry]), lines)


def _dated(lines: list[TextLine], titled: bool) -> list[_EntryLine]:
    anchors: list[_EntryLine] = []
    below = -1
    for row, line in enumerate(lines):
        if row <= below or not (period := find_period(line.folded)):
            continue
        period, below = (period, row) if period.is_range else _join_wrapped(lines, row, period)
        has_words = bool(WORD.search(line.text, line.marker, period.start) or WORD.search(line.text, period.end))
        above_title = line.after_gap and any(_may_head(b) and _has_title([b]) for b in lines[row + 1 : row + 2])
        if _heads_entry(line, period, titled, anchors[-1] if anchors else None, above_title):
            anchors.append(_EntryLine(row, below, period, has_words, line.marker > 0))
    return _opened(lines, anchors)


def _opened(lines: list[TextLine], anchors: list[_EntryLine]) -> list[_EntryLine]:
    """Reads "2019– Professor" as still held, unless the section puts a dash between every date and its title."""
    periods = [(anchor, anchor.period) for anchor in anchors if anchor.period]
    dashed = [(anchor, period) for anchor, period in periods if _DASH_NEXT.match(lines[anchor.row].folded, period.end)]
    has_range = any(period.is_range for _, period in periods)
    if any(period.is_range for _, period in dashed) or (len(dashed) > 1 and not has_range):
        return anchors
    last_year = max(((period.ended or "")[:4] for _, period in periods), default="")
    opened = {
        anchor.row: anchor._replace(period=period._replace(ended=PRESENT, is_range=True))
        for anchor, period in dashed
        if not WORD.search(lines[anchor.row].folded, 0, period.start)
        and (lines[anchor.row].folded[period.end] == "-" or (has_range and period.began[:4] >= last_year))
    }
    return [opened.get(anchor.row, anchor) for anchor in anchors]


def _join_wrapped(lines: list[TextLine], row: int, period: Period) -> tuple[Period, int]:
    """Joins a date range that a narrow column broke after its dash. With no second half, it runs to the present."""
    linked = row + 1 < len(lines) and lines[row + 1].folded in ("to", "-")
    if not (period.dangling or linked or _LABEL.match(lines[row].folded)):
        return period, row
    for below in range(row + 1, min(row + 3, len(lines))):
        label = _LABEL.match(lines[below].folded)
        closing = closing_date(lines[below].folded[label.end() if label else 0 :].lstrip())
        if closing and closing >= period.began[: len(closing)]:
            return period._replace(ended=closing, is_range=True), below
    after = lines[row].folded[period.end :].strip(" ")
    if _OPEN_END.match(after):
        return period._replace(ended=PRESENT, is_range=True), row
    return period, row


def _heads_entry(line: TextLine, period: Period, titled: bool, previous: _EntryLine | None, above_title: bool) -> bool:
    """Whether these dates are a position's own, rather than ones mentioned in its description."""
    before, after = line.folded[line.marker : period.start], line.folded[period.end :]
    opens = not WORD.search(before) or bool(_LABEL.match(before))
    lead = _DESCRIPTION.split(after.lstrip(" ):,-"), maxsplit=1)[0] if opens else before
    named = has_occupation(lead)
    prose = not opens and _is_prose(line.text[line.marker :], lead)
    above = previous and previous.period
    inside = above is not None and above.began[:4] <= period.began[:4] < (above.ended or "")[:4]
    demoted = bool(line.marker and previous and not previous.listed)  # a bullet, under a heading that has none
    if not period.is_range:
        set_apart = bool(
            _SET_APART.match(after) and (opens or named or "-" in period.began or _SEPARATOR.search(before))
        )
        # A month and year can also stand between a title and an employer with only a space.
        spaced = "-" in period.began and line.text[period.end : period.end + 2].strip().isupper() and not line.marker
        set_apart = set_apart or (spaced and (opens or has_occupation(line.folded[:100])) and not inside)
        wrapped = line.text[0].islower() or (opens and after.startswith("."))
        return (
            titled
            and set_apart
            and len(lead.split()) <= _MOST_WORDS
            and not (prose or demoted or wrapped)
            and (named or not (line.marker or (inside and not above_title)))
        )
    if prose:
        employed = named or _AS_A.search(before) or _AS_A.match(after)
        if inside or demoted:
            return titled and not demoted and bool(employed and _AS_A.search(line.folded))
        return titled and bool(employed or previous is None)
    if inside and demoted:
        return named and len(line.text.split()) <= _MOST_WORDS
    if inside and not (named or opens or line.marker or line.after_gap) and _has_small_words(line):
        return False
    return len(lead.split()) <= 2 * _MOST_WORDS or opens


def _is_prose(text: str, folded: str) -> bool:
    """Whether these words begin a sentence about the work, rather than a title or an employer."""
    words, shown = folded.split(maxsplit=6), text.split(maxsplit=4)[:4]
    if not words:
        return False
    first = words[0]
    opener = first in _OPENERS or first.rstrip(":") in _OPENERS
    if opener and (first.endswith(":") or len(shown) == 1):
        return True
    if opener or (first.endswith("ed") and len(first) > 4 and first not in _PARTICIPLES):
        return any(word.islower() and word not in ("of", "and") for word in shown)  # not "The Bank of Leeds"
    return shown[0].islower() and len(words) > 5


def _may_head(line: TextLine) -> bool:
    """Whether a line without dates could be part of a position's heading."""
    if _LABEL.match(line.folded):
        return len(line.text) < 120
    if line.marker and not line.text[0].isdigit():
        return False
    words = line.text[line.marker :].split()
    if "company name" in line.folded and len(words) < 2 * _MOST_WORDS and not _run_on(line):
        return True
    if words and line.text.islower() and len(words) < 4 and is_occupation(re.split(r"\W", line.folded)[-1]):
        return True  # a title in lower case
    if not words or len(words) > _MOST_WORDS or (words[0].islower() and "." not in words[0][:-1]):
        return False
    if line.text.endswith((".", ";")) and not _ABBREVIATION.search(line.folded):
        return False
    small = sum(word.islower() and len(word) > 3 for word in words)
    if small > 2 and (small > 4 or not any(map(is_occupation, WORD.findall(line.folded)[:4]))):
        return False
    return not _is_prose(line.text[line.marker :], line.folded[line.marker :])


def _dated_below(lines: list[TextLine], anchors: list[_EntryLine]) -> list[_Block]:
    """Finds the headings where each position's dates follow its bullets. Returns none for any other layout."""
    if not anchors or anchors[0].row < 2 or any(line.marker for line in lines[anchors[-1].row :]):
        return []
    blocks: list[_Block] = []
    floor = 0
    for anchor in anchors:
        rows = range(floor, anchor.row)
        bullet = next((row for row in rows if lines[row].marker), floor)
        first = next((row for row in range(floor, bullet) if has_occupation(lines[row].folded)), None)
        beside = lines[anchor.row - 1 : anchor.row + 1]
        if first is None or any(_may_head(line) and has_occupation(line.folded) for line in beside):
            return []
        blocks.append(_Block(first if blocks else 0, bullet - 1, anchor))
        floor = anchor.below + 1
    return blocks


def _headings(lines: list[TextLine], anchors: list[_EntryLine]) -> list[_Block]:
    firsts: list[int] = []
    floor, usual = 0, _MOST_LINES
    for anchor in anchors:
        firsts.append(_first_row(lines, anchor, floor, usual))
        if len(firsts) == 1:
            usual = anchor.row - firsts[0]
        floor = anchor.below + 1
    ceilings = [*firsts[1:], len(lines)]
    return [
        _Block(first, _last_row(lines, first, anchor, ceiling), anchor)
        for first, anchor, ceiling in zip(firsts, anchors, ceilings, strict=False)
    ]


def _first_row(lines: list[TextLine], anchor: _EntryLine, floor: int, usual: int) -> int:
    """Returns the row where a heading starts. `usual` is how many lines the first position has above its dates."""
    first = anchor.row
    if anchor.listed and anchor.has_words and not _LABEL.match(lines[first].folded):
        return first
    while first > floor and anchor.row - first < _MOST_LINES and _may_head(lines[first - 1]):
        lacks = not _has_title(lines[first : anchor.row + 1])
        expected = (
            first == 1 or _LABEL.match(lines[first - 1].folded) or (anchor.row - first < usual and (lacks or floor))
        )
        if lines[first].after_gap and not expected:
            break
        first -= 1
        if lines[first].marker and lines[first].text[0].isdigit():
            return first
    if not floor or lines[first].after_gap or (first > floor and lines[first - 1].marker):
        return first
    # With no gap or bullet above, short lines of the last position's description look like a heading too.
    usual_first = max(first, anchor.row - usual)
    follows_dates = not usual and usual_first - 1 == floor  # then the line above is the last position's title
    if usual_first > first and not follows_dates and not _has_title(lines[usual_first : anchor.row + 2]):
        return usual_first - _has_title(lines[usual_first - 1 : usual_first])
    return usual_first


def _has_title(lines: list[TextLine]) -> bool:
    return any(has_occupation(line.folded[:300]) for line in lines)


def _last_row(lines: list[TextLine], first: int, anchor: _EntryLine, ceiling: int) -> int:
    last = anchor.below
    while last + 1 < ceiling and last - anchor.below < _MOST_LINES:
        held = lines[first : anchor.row + 1] + lines[anchor.below + 1 : last + 1]
        if not _continues(lines[last + 1], len(held), _has_title(lines[first : last + 1])):
            break
        last += 1
    return last


def _continues(line: TextLine, length: int, named: bool) -> bool:
    """Whether a line belongs to the heading above it, which has `length` lines and may be `named` with a title."""
    if line.text.endswith(":") or (line.after_gap and named):
        return False
    if not named:  # The title is sometimes the first bullet.
        short = len(line.text.split()) <= 6 and not _is_prose(line.text[line.marker :], line.folded[line.marker :])
        return _may_head(line) or bool(_run_on(line)) or (short and has_occupation(line.folded.rpartition(" ")[2]))
    return _may_head(line) and (
        bool(_LABEL.match(line.folded)) or (length < _MOST_LINES and not _has_small_words(line))
    )


def _has_small_words(line: TextLine) -> bool:
    """True if the line has several words in lower case, as a description has and a title or an employer has not."""
    small = [word for word in line.text.split() if word.islower()]
    return len(small) > 2 or sum(len(word) > 3 for word in small) > 1


def _undated(lines: list[TextLine], blocks: list[_Block]) -> list[_Block]:
    """Finds positions without dates, so that their work is not credited to the dates of the position above."""
    taken = {row for first, last, anchor in blocks for row in range(first, max(last, anchor.row) + 2)}
    firsts = {first for first, _, _ in blocks}
    found = []
    for row, line in enumerate(lines):
        numbered = line.marker and line.text[0].isdigit()
        between_bullets = (
            0 < row < len(lines) - 1 and lines[row - 1].marker and lines[row + 1].marker and not line.marker
        )
        if row in taken or not (row == 0 or line.after_gap or between_bullets or (numbered and not blocks)):
            continue
        lead = _DESCRIPTION.split(line.text[line.marker :], maxsplit=1)[0]
        head = line._replace(text=lead, folded=line.folded[line.marker : line.marker + len(lead)], marker=0)
        form = list(takewhile(lambda each: _LABEL.match(each.folded), lines[row : row + _MOST_LINES]))
        is_titled = _has_title(form) if len(form) > 1 else _may_head(head) and has_occupation(head.folded)
        if (numbered or not line.marker or not blocks) and row + 1 not in firsts and is_titled:
            anchor = _EntryLine(row, row, None, True, line.marker > 0)
            ceiling = next((below for below in range(row + 1, row + _MOST_LINES) if below in firsts), row + 2)
            last = _last_row(lines, row, anchor, min(ceiling, len(lines)))
            taken.update(range(row, last + 1))
            found.append(_Block(row, last, anchor))
    return found


def _entry(lines: list[TextLine], block: _Block, end: int, titled: bool) -> SectionEntry | None:
    first, last, anchor = block
    heading, period = "\t".join(line.folded[:300] for line in lines[first : last + 1]), anchor.period
    named = has_occupation(heading)
    if (not named and _NOT_A_POSITION.search(heading)) or _AWARD.search(lines[anchor.row].folded, 0, 100):
        return None
    heading_end = _heading_end(lines[last], period) if last == anchor.row else _run_on(lines[last]) or lines[last].end
    dates = _dates(lines, anchor)
    stated, dates = (None, dates) if dates else _length([line for line in lines[first : last + 2] if line.start < end])
    naming = read_naming([_row(line, dates, heading_end) for line in lines[first : last + 1]])
    words = lines[anchor.row].text.split()
    if anchor.listed and not (naming.title or naming.employer) and sum(map(str.islower, words)) > 3:
        return None  # a bullet that mentions a date
    began, ended = (period.began, period.ended) if period else (None, None)
    return SectionEntry(
        Position(
            start=lines[first].start,
            heading_end=heading_end,
            end=end,
            title=naming.likeliest_title,
            began=began,
            ended=ended,
            stated_months=stated,
        ),
        Employment(
            title=naming.title, employer=naming.employer, dates=dates, began=began, ended=ended, stated_months=stated
        ),
        (has_degree(heading) or not titled) and is_study(heading),
        named and bool(period and period.is_range) and len(words) <= 2 * _MOST_WORDS,
    )


def _dates(lines: list[TextLine], anchor: _EntryLine) -> Fact | None:
    """The dates as written. A range that is wrapped around other words is quoted up to the end of its first half."""
    if not (period := anchor.period):
        return None
    line, text = lines[anchor.row], lines[anchor.row].text[period.start : period.end]
    end = line.start + period.end
    if anchor.below > anchor.row and len(line.text) - period.end <= len(" to"):
        closing, last = find_period(lines[anchor.below].folded), lines[anchor.below]
        end = last.start + (closing.end if closing else len(re.split(r"\t|  ", last.text)[0]))
        halves = [
            line.text[period.start :],
            *(each.text[: end - each.start] for each in lines[anchor.row + 1 : anchor.below + 1]),
        ]
        text = " ".join(halves)
    return Fact(text=text, start=line.start + period.start, end=end)


def _length(lines: list[TextLine]) -> tuple[int | None, Fact | None]:
    for line in lines:
        if (not line.marker or line is lines[0] or _LABEL.match(line.folded)) and (found := find_length(line.folded)):
            count, (start, end) = found
            return count, Fact(text=line.text[start:end], start=line.start + start, end=line.start + end)
    return None, None


def _row(line: TextLine, dates: Fact | None, heading_end: int) -> Row:
    """The line without its bullet, any description, and the dates, whose second half may stand alone."""
    start, text, folded = line.start, line.text[:300], line.folded[:300]
    left, right = (max(dates.start - start, 0), min(dates.end - start, len(text))) if dates else (0, 0)
    if left >= right and closing_date(folded):
        left, right = 0, len(re.split(r"\t|  ", text)[0]) if "\t" in text or "  " in text else 0
    if left < right:
        text, folded = (each[:left] + "\t" * (right - left) + each[right:] for each in (text, folded))
    return Row(start + line.marker, text[line.marker : heading_end - start], folded[line.marker : heading_end - start])


def _heading_end(line: TextLine, period: Period | None) -> int:
    """Returns where a heading ends, which is mid-line if the description starts on the same line."""
    start = period.end if period else line.marker
    for found in _DESCRIPTION.finditer(line.folded, start, start + 300):
        named = has_occupation(line.folded[: found.start()])
        if named and sum(word.islower() for word in line.text[found.end() : found.end() + 200].split()) > 2:
            return line.start + found.start()
    return line.end


def _run_on(line: TextLine) -> int | None:
    """Where a title and a template's placeholders end, in a line that goes on with the description."""
    found = None if line.marker else _RUN_ON.match(line.text, 0, 300)
    return line.start + found.end() if found and has_occupation(line.folded[: found.end()]) else None
