"""Rebuilds an advert's lines: wrapped rows are joined, and rows that hold several items or sentences are cut."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from rolefit.advert.wording import heading_kind, pattern

_ROW = re.compile(r"[^\n\r\v\f\x85\u2028\u2029]+")
_SYMBOLS = "•▪▫■□●○◦‣⁃∙►▶➢➤✓✔✅❖◆\uf000-\uf8ff"
_BULLET = re.compile(
    rf"(?:[-–—*+>o](?=\s)|[-–*](?=[^\W\d])(?![^*]*\*\W*$)|-+>|[·{_SYMBOLS}]|\(?(?:\d\d?|[a-h]|i{{2,3}}|iv)[.)](?=\s)"
    r"|\d\d?[.)](?=[A-Z][a-z]))[\s\ufe0f]*"
)
_MARKED = re.compile(r"#+\s|(\*\*|__)[^*_]+\1:?$|==")
_MARKUP = re.compile(r"^#+\s+|\*{2,}|__|^=+\s*|\s*=+$|[\u200b\u2060\ufeff\ufe0f]")
_DECORATION = re.compile(r"^[^\w(\[$£€₹\"“'.#<©]+")
# Where a row may hold another line: at a bullet or a number, after a full stop, after a bold label, before ", and you
# will", and at a capital or a count of years where a list has lost its line breaks. `_pieces` vets each place.
_CUT = re.compile(
    rf"""(?P<bullet> \s*[·{_SYMBOLS}]\s* | (?<=[.:])\s*[-*o]\ (?=[A-Z]) | (?<=\*\*)\s*-\ (?=[A-Z])
        | (?<=[a-z)])[-*]\ (?=[A-Z]) | (?:(?<=[a-z)][.:;])\s*|(?<=[a-z]{{3}}))\d\d?[.)]\s+(?=[A-Z]) )
    | (?P<stop> (?<=[.!?])\s+(?=[A-Z0-9*(\"“]) | (?<=[a-z)]{{2}}[.!?])(?=[A-Z][a-z]+\ |A\ ) )
    | (?<=:\*\*) (?=\S)
    | ,\s+and\s+(?=you(?:\ will|.ll|\ must|\ should)\b)
    | (?P<run_on> (?<=[\w)%+]);?\s+(?=[A-Z]) | (?<=[a-z)]),(?=[A-Z]) | (?<=[\w)]{{2}})(?=[A-Z][a-z]{{3}}) )
    | (?<=[a-z]{{3}})(?=\d\d?(?:\+|\ ?[-–]\ ?\d\d?)?\ years)""",
    re.VERBOSE,
)
_LABEL = re.compile(r"[A-Z][^:.,]{2,45}(?=:)")
MAX_LINE_LENGTH = 1500
"""Longer than any requirement. Some patterns take time by the square of a line's length."""
_WRAP_WIDTH = 60
"""A shorter row was ended by its writer, not by a margin."""
_RUN_ON_LENGTH = 90
"""A shorter row is one item, whatever capitals it has."""


@dataclass(frozen=True)
class AdvertLine:
    """One item, sentence or heading of an advert, with the layout that it had."""

    text: str
    start: int = 0
    end: int = 0
    bullet: str = ""
    """The mark before it, with "1" for any number and "a" for any letter, so that a nested list can be told apart."""
    indent: int = 0
    marked: bool = False
    """Whether Markdown sets it as a heading, or all in bold."""
    breaks: int = 1
    """What parts it from the line before: 0 in the same row, 1 a line break, 2 an empty row."""


def read_lines(text: str) -> list[AdvertLine]:
    """Returns the lines that have a letter in them, without their bullets and Markdown."""
    lines = []
    for row in _unwrapped(list(_rows(text))):
        breaks = row.breaks
        for start, end, bullet in _pieces(text, row):
            words = _DECORATION.sub("", " ".join(_MARKUP.sub("", text[start:end][:MAX_LINE_LENGTH]).split()))
            if any(character.isalpha() for character in words):
                lines.append(replace(row, text=words, start=start, end=end, bullet=bullet, breaks=breaks))
                breaks = 0
    return lines


def _rows(text: str) -> Iterator[AdvertLine]:
    last, bullet_above = 0, ""
    for found in _ROW.finditer(text):
        row = found[0].lstrip("\ufeff").strip()
        if not any(character.isalnum() for character in row):
            bullet_above = row if len(row) == 1 and _BULLET.match(f"{row} ") else bullet_above
            continue
        start, mark = found.start() + found[0].index(row), _BULLET.match(row)
        gap = text[last:start].replace("\r\n", "\n")
        last = start + len(row)
        yield AdvertLine(
            row,
            start + (mark.end() if mark else 0),
            last,
            bullet=_style(mark[0]) if mark else bullet_above,
            indent=len(text[found.start() : start].expandtabs(4)),
            marked=bool(_MARKED.match(row)),
            breaks=2 if gap.count("\n") + gap.count("\r") > 1 else 1,
        )
        bullet_above = ""


def _style(mark: str) -> str:
    return re.sub(r"[a-i]+", "a", re.sub(r"\d+", "1", mark.strip()))


def _unwrapped(rows: list[AdvertLine]) -> list[AdvertLine]:
    wrapped = [len(a.text) for a, b in pairwise(rows) if len(a.text) >= _WRAP_WIDTH and _goes_on(a, b)]
    margin = statistics.median(wrapped) if len(wrapped) > 1 else 0
    joined = rows[:1]
    for above, row in pairwise(rows):
        if _is_rest_of(joined[-1], above, row, margin):
            joined[-1] = replace(joined[-1], end=row.end)
        else:
            joined.append(row)
    return joined


def _goes_on(above: AdvertLine, row: AdvertLine) -> bool:
    """Whether a row starts in the middle of a sentence. "iOS" and a web address are no sign of that."""
    lower_case = re.match(r"\(?[a-z][a-z'’-]*(?:[ ,;)]|\.?$|\. )", row.text)
    return bool(lower_case) and not row.bullet and row.breaks == 1 and not above.text.endswith((".", ":", "!", "?"))


def _is_rest_of(first: AdvertLine, above: AdvertLine, row: AdvertLine, margin: float) -> bool:
    """Whether a margin broke the row off the one above it, in the item or paragraph that begins with `first`."""
    if row.bullet or row.breaks > 1 or row.marked or first.marked or above.text.endswith(":"):
        return False
    if heading_kind(above.text) or (heading_kind(row.text) and not row.text[0].islower()):
        return False
    if first.bullet and row.indent > first.indent:
        return True
    long = len(above.text) >= _WRAP_WIDTH
    if _goes_on(above, row) and not first.text[0].islower():
        return long or above is not first or bool(first.bullet or pattern("lines.unfinished").search(above.text))
    if pattern("lines.unfinished").search(above.text):
        return long or bool(first.bullet)
    at_margin = 0.92 * margin <= len(above.text) <= 1.15 * margin and not above.text.endswith((".", "!", "?", ";"))
    return at_margin and (bool(first.bullet) or above is not first or ". " in above.text) and not row.text.endswith(":")


def _pieces(text: str, row: AdvertLine) -> Iterator[tuple[int, int, str]]:
    """Yields the range of each item or sentence of a row, and the bullet that it is under."""
    start, bullet = row.start, row.bullet
    is_lead_in = row.end - row.start < _WRAP_WIDTH and row.text.endswith(":") and "? " in row.text
    for cut in _CUT.finditer(text, row.start, row.end):
        before, after = (
            text[max(start, cut.start() - 200) : cut.start()],
            text[cut.end() : min(row.end, cut.end() + 60)],
        )
        if before.rfind("(") > before.rfind(")") and not cut["bullet"]:
            continue
        if cut["stop"] is not None and (is_lead_in or _is_abbreviation(before, after)):
            continue
        if cut["run_on"] is not None and not (row.end - row.start > _RUN_ON_LENGTH and _starts_item(before, after)):
            continue
        yield start, cut.start(), bullet
        start, bullet = cut.end(), _style(cut["bullet"] or bullet)
    yield start, row.end, bullet


def _is_abbreviation(before: str, after: str) -> bool:
    if len(after.strip(".")) <= 2 and after[0].isalpha():  # "Cat. C"
        return True
    if pattern("lines.last_abbreviation").search(before[-20:]):
        return not pattern("lines.opener").match(after)
    return bool(pattern("lines.abbreviation").search(before[-20:]))


def _starts_item(before: str, after: str) -> bool:
    """Whether a capital starts another item, in a list that lost its line breaks when it was copied."""
    if pattern("lines.unfinished").search(before[-20:]) or heading_kind(f"{before} {after.partition(':')[0]}"):
        return False
    in_title_case = before.rpartition(" ")[2][:1].isupper()
    if (label := _LABEL.match(after)) and heading_kind(label[0]):
        return not in_title_case
    opens = pattern("lines.opener").match(after) or (pattern("lines.verb").match(after) and not in_title_case)
    return bool(opens and re.match(r"\S+ [a-z\d]", after)) and (len(before.split()) > 2 or bool(heading_kind(before)))
