"""Rebuilds an advert's lines: wrapped rows are joined, and rows that hold several items or sentences are cut."""

import re
import statistics
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from rolefit.advert.breaks import break_probability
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
# Where a row may hold another line: at a bullet or a number, after a full stop, after a bold label, before
# ", and you will", and where a word runs into a number or into letters such as "A/P". `_pieces` vets each place.
_CUT = re.compile(
    rf"""(?P<bullet> \s*[·{_SYMBOLS}]\s* | (?<=[.:])\s*[-*o]\ (?=[A-Z\d]) | (?<=\*\*)\s*-\ (?=[A-Z])
        | (?<=[a-z)])[-*]\ (?=[A-Z]) | (?<=[a-z)][.:])-(?=[A-Z]) | \s*§\ (?=[A-Z][a-z])
        | (?:(?<=[a-z)][.:;])\s*|(?<=[a-z]{{3}}))\d\d?[.)]\s+(?=[A-Z]) )
    | (?P<stop> (?<=[.!?])\s+(?=[A-Z0-9*(\"“]) | (?<=[a-z)]{{2}}[.!?])(?=[A-Z][a-z]+\ |A\ ) )
    | (?<=:\*\*) (?=\S)
    | ,\s+and\s+(?=you(?:\ will|.ll|\ must|\ should)\b)
    | (?<=[a-z]{{3}})(?=\d\d?(?:\+|\ ?[-–]\ ?\d\d?)?\ years)
    | (?P<glued> (?:(?<=[^%]\d\d)|(?<=\b[A-Z]/[A-Z]))(?!Year|Yrs|Month|Week|Day|Hour|Hrs)(?=[A-Z][a-z]{{2}}) )""",
    re.VERBOSE,
)
# Where a line break may have been lost: before a capital or a number, with a space, a dash or nothing in its place.
_GAP = re.compile(
    r"""(?P<dash> (?<=[\w)%+])(?:\s+[-–*]\s*|-(?=[A-Z][a-z]))(?=[A-Z\d]) )
    | (?<=[\w)%+]);?\s+(?=[A-Z\d]) | (?<=[a-z)]),(?=[A-Z])
    | (?P<glued> (?<=[a-z)]{2})(?=[A-Z]) | (?<=[A-Z]{2})(?=[A-Z][a-z]{3}|An?\ [a-z]) )""",
    re.VERBOSE,
)
_CAPITALS = re.compile(r"\b[A-Z]{2,20}(?:[ ,&/]{1,3}[A-Z]{2,20}){0,8}(?![a-zÀ-ÿ])")
_AFTER_CAPITALS = re.compile(r" ?(?:(?P<item>(?=[A-Z\d])(?!And ))|:|$)")
_ONLY_A_HEADING = re.compile(r"(?:QUALIFICATIONS|RESPONSIBILITIES|ABILITIES|HAVES|^(?:PREFERRED|DESIR\w+) SKILLS)$")
_LABEL = re.compile(r"[A-Z][^:.,]{2,45}(?=:)")
MAX_LINE_LENGTH = 1500
"""The limit for a line and for a requirement, since some of their rules take time by the square of the length."""
_WRAP_WIDTH = 60
"""A shorter row was ended by its writer, not by a margin."""
_RUN_ON_LENGTH = 50
"""A shorter piece is one item, whatever capitals it has."""
_SHORTEST_HEADING = 12
"""A shorter text in capitals, such as "SKILLS", may be stress and not a heading."""
_SURE_BREAK, _LIKELY_BREAK, _BREAK_AFTER_HEADING = 0.92, 0.5, 0.25
"""How likely a lost line break must be. A few sure ones show a list that lost them all, where the lower bars hold."""
_Gap = tuple[re.Match[str], float]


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
        for start, end, bullet in _items(text, row):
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
    if (first.bullet and row.indent > first.indent) or (_in_brackets(above.text) and re.match(r"[^(]*\)", row.text)):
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
        before, after = _around(cut, start, row.end)
        if (_in_brackets(before) and not cut["bullet"]) or pattern("lines.frequency").fullmatch(after):
            continue
        if cut["glued"] is not None and _opens_a_name(before):
            continue
        if cut["stop"] is not None and (is_lead_in or _is_abbreviation(before, after)):
            continue
        yield start, cut.start(), bullet
        start, bullet = cut.end(), _style(cut["bullet"] or bullet)
    yield start, row.end, bullet


def _opens_a_name(before: str) -> bool:
    """Whether the number at its end is a name's start, as in "with 360Learning"."""
    words = before.rstrip("0123456789").strip()
    return not words or bool(pattern("lines.unfinished").search(words[-20:]))


def _is_abbreviation(before: str, after: str) -> bool:
    if len(after.strip(".")) <= 2 and after[0].isalpha():  # "Cat. C"
        return True
    if pattern("lines.last_abbreviation").search(before[-20:]):
        return not pattern("lines.opener").match(after)
    return bool(pattern("lines.abbreviation").search(before[-20:]))


def _items(text: str, row: AdvertLine) -> Iterator[tuple[int, int, str]]:
    """Yields the pieces of a row, cut again wherever a list lost its line breaks when it was copied."""
    pieces = [
        (start, end, bullet, _gaps(text, start, end))
        for first, last, bullet in _pieces(text, row)
        for start, end in pairwise([first, *_heading_edges(text, first, last), last])
    ]
    row_is_list = sum(_sure_breaks(gaps) for *_, gaps in pieces) > 2
    for start, end, bullet, gaps in pieces:
        is_list = _sure_breaks(gaps) > 1 or (row_is_list and (_sure_breaks(gaps) or text[end - 1] != "."))
        for gap, chance in gaps:
            ends_heading = chance > _BREAK_AFTER_HEADING and heading_kind(_around(gap, start, end)[0])
            if (chance > _LIKELY_BREAK or ends_heading) if is_list else (chance > _SURE_BREAK and not gap["dash"]):
                yield start, gap.start(), bullet
                start = gap.end()
        yield start, end, bullet


def _heading_edges(text: str, start: int, end: int) -> Iterator[int]:
    """Yields the ends of each usual heading that stands in capitals among ordinary words.

    A requirement may stress its own words, as in "Sales EXPERIENCE REQUIRED", so after other words few headings count.
    """
    for run in _CAPITALS.finditer(text, start, end) if not text[start:end].isupper() else ():
        name = run[0] if heading_kind(run[0]) else " ".join(run[0].split(" ")[-2:])  # an acronym may end the item
        left = run.end() - len(name)
        before, after = text[max(start, left - 20) : left].strip(), _AFTER_CAPITALS.match(text, run.end(), end)
        if not (after and heading_kind(name)) or len(name) < _SHORTEST_HEADING:
            continue
        if before and (not _ONLY_A_HEADING.search(name) or pattern("lines.unfinished").search(before.lower())):
            continue
        yield left
        if after["item"] is not None:
            yield after.end()


def _gaps(text: str, start: int, end: int) -> list[_Gap]:
    found = _GAP.finditer(text, start, end) if end - start > _RUN_ON_LENGTH else ()
    return [(gap, _break_chance(gap, *_around(gap, start, end))) for gap in found]


def _sure_breaks(gaps: list[_Gap]) -> int:
    return sum(chance > _SURE_BREAK for _, chance in gaps)


def _break_chance(gap: re.Match[str], before: str, after: str) -> float:
    if _in_brackets(before) or pattern("lines.unfinished").search(before[-20:]):
        return 0
    if pattern("lines.frequency").fullmatch(after):
        return 0
    last_word, label = before.rpartition(" ")[2], _LABEL.match(after)
    if heading_kind(f"{before} {after.partition(':')[0]}"):
        return 0
    if label and heading_kind(label[0]) and not last_word[:1].isupper():
        return 1
    plain = pattern("lines.plain_heading")
    if plain.match(after) or (plain.fullmatch(" ".join(before.split()[-2:])) and not after.startswith("And ")):
        return 1
    if gap["glued"] is None:
        return break_probability(before, after)
    if heading_kind(before) or pattern("lines.opener").match(after) or re.fullmatch(r"[a-z]{8,}|.*\)", last_word):
        return 1
    # A capital inside a name, as in "SharePoint" or "mongoDB", looks the same, so it is never a sure break.
    return _SURE_BREAK * (break_probability(before, after) > _SURE_BREAK)


def _around(place: re.Match[str], start: int, end: int) -> tuple[str, str]:
    text = place.string
    return text[max(start, place.start() - 200) : place.start()], text[place.end() : min(end, place.end() + 60)]


def _in_brackets(before: str) -> bool:
    return before.rfind("(") > before.rfind(")")
