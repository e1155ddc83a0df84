"""Group words into lines, and tell whether one line continues another."""

import itertools
import math
import re
import statistics
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence

from rolefit.documents.pdf.model import PageLine, PageWord
from rolefit.documents.pdf.picture import PagePicture
from rolefit.documents.pdf.spelling import is_icon
from rolefit.documents.text import BULLET, has_words, tidy, without_icons

DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\b\d\d?[/.]\d\d\b|['’]\d\d\b")

_WIDE_GAP = 0.9
"""In ems. Wider than any space, but in badly justified text."""
_NARROW_GUTTER = 0.55
_BOLD = re.compile(r"(?i)bold|black|heavy|CMBX|SFBX")
_BULLET_LOOKALIKE = re.compile(r"[o¢°§] (?=[A-Z])")
_MARK = re.compile(r"[^\w\s&+#$€£(\[“\"'/|@%<]|o")
_ADDRESS = re.compile(r"\S*(?:@|://|www\.|\.(?:com|org|net|io|dev|me)\b)\S*$")
_LABEL = re.compile(r"[^\W\d][\w &/-]{0,30}:(?:\s|$)")
_NUMBERED = re.compile(r"\(?\d{1,2}[.)]\s|\[\d+\]")
DATE_RANGE = re.compile(r"(?:19|20)\d\d ?(?:[-–—]|to\b)")
_RANGE_END = re.compile(r"(?:19|20)\d\d\)?$|(?:19|20)\d\d ?[-–—] ?\w+\)?$")


def pieces(words: Sequence[PageWord], picture: PagePicture | None = None) -> list[PageLine]:
    """Make a line of each run of words that has no wide gap, and attach each bullet to its text."""
    _icons_to_bullets(words)
    groups = _groups(words)
    marks = [group[0] for group in groups if len(group) == 1 and _MARK.fullmatch(group[0].text)]
    lines = [line for group in groups if (line := _piece(group)).text and not _MARK.fullmatch(line.text)]
    for mark in marks:
        _place_mark(mark, lines)
    if picture:
        _find_drawn_bullets(lines, picture)
    return lines


def _icons_to_bullets(words: Sequence[PageWord]) -> None:
    """Turn an icon into a bullet if it starts consecutive lines. Icons for dates or places are further apart."""
    icons = sorted(
        (word for word in words if is_icon(word.text)), key=lambda word: (word.text, round(word.left), word.baseline)
    )
    bullets = {
        one.text
        for one, other in itertools.pairwise(icons)
        if one.text == other.text
        and abs(one.left - other.left) < 1
        and 0 < other.baseline - one.baseline < 3.2 * one.size
    }
    for word in icons:
        if word.text in bullets:
            word.text = "•"


def _groups(words: Sequence[PageWord]) -> list[list[PageWord]]:
    """Split the words at each wide gap, and at a narrow one where several lines start, since that is a gutter."""
    gaps = [math.inf, *(_gap(last, word) for last, word in itertools.pairwise(words))]
    starts = Counter(round(word.left) for word, gap in zip(words, gaps, strict=False) if gap > _NARROW_GUTTER)
    groups: list[list[PageWord]] = []
    for word, gap in zip(words, gaps, strict=False):
        in_line = gap > _NARROW_GUTTER and starts[round(word.left)] >= 3
        after_number = bool(groups) and len(groups[-1]) == 1 and _NUMBERED.match(f"{groups[-1][0].text} ")
        if gap > _WIDE_GAP * (1 if word.attached else 1.5) or (in_line and not after_number):
            groups.append([word])
        else:
            groups[-1].append(word)
    return groups


def _find_drawn_bullets(lines: list[PageLine], picture: PagePicture) -> None:
    """Mark the lines that have a bullet drawn as a shape. A dot before large or bold text is only an ornament."""
    body = statistics.median(line.size for line in lines) if lines else 0.0
    for line in lines:
        prominent = line.size > 1.12 * body or all(_BOLD.search(word.font) for word in line.words)
        if (
            not line.bullet
            and not prominent
            and line.words[0].left == line.left
            and picture.has_dot_before(line.words[0])
        ):
            crowded = any(0 < line.left - other.right < 2 * line.size and level(other, line) for other in lines)
            flanked = len(line.words) < 4 and picture.has_ink_after(line.words[-1])
            line.bullet = "" if crowded or flanked else "•"


def _gap(last: PageWord, word: PageWord) -> float:
    """Return the gap between two words in ems, less letter-spacing. It is infinite if they are not on one line."""
    if last.baseline == word.baseline and last.size == word.size and last.right <= word.left and not word.box:
        return (word.left - last.right) / word.size - 2 * word.tracking  # the usual case, in short
    size = max(last.size, word.size)
    gap = last.left - word.right if _is_rtl(last.text + word.text) and word.left < last.left else word.left - last.right
    if last.box or word.box or abs(last.baseline - word.baseline) > 0.45 * size or gap < -0.7 * size:
        return math.inf
    return gap / min(size, 1.5 * min(last.size, word.size)) - 2 * max(last.tracking, word.tracking)


def _is_rtl(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def _touch(last: PageWord, word: PageWord) -> bool:
    """True if two words are really one word, in which the font changes."""
    gap = max(word.left - last.right, last.left - word.right)
    return gap < (0.13 + max(last.tracking, word.tracking)) * max(last.size, word.size)


def _piece(words: list[PageWord]) -> PageLine:
    parts = [words[0].text]
    for last, word in itertools.pairwise(words):
        parts.append(word.text if word.attached and _touch(last, word) else f" {word.text}")
    text = " ".join(without_icons(tidy("".join(parts))).split())
    text = re.sub(r"\b(?:mailto|tel):(?=\S)", "", text)  # the link, where a template gives it in place of the words
    lettered = [word for word in words if has_words(word.text)] or words
    weights: defaultdict[tuple[str, float], int] = defaultdict(int)
    for word in lettered:
        weights[word.font, word.size] += len(word.text)
    style = (*max(weights, key=weights.__getitem__), text.isupper())
    mark = BULLET.match(text) or _BULLET_LOOKALIKE.match(text)
    if mark and len(words) > 1 and not has_words(words[0].text.strip("o")):
        words = words[1:]
    baseline = next(word.baseline for word in lettered if word.size == style[1])
    left, right = min(word.left for word in words), max(word.right for word in words)
    # Small capitals are set as a large initial and a smaller rest.
    initial = lettered[0] if len(lettered[0].text) == 1 and len(lettered) > 1 and lettered[1].attached else None
    size = initial.size if initial and style[1] < initial.size < 1.6 * style[1] else style[1]
    return PageLine(
        words, text[mark.end() :] if mark else text, left, right, baseline, size, style, mark[0].strip() if mark else ""
    )


def _place_mark(mark: PageWord, lines: list[PageLine]) -> None:
    """Attach a lone mark as the bullet of the text on its right, or as the dash between two dates, or drop it."""
    beside = [line for line in lines if abs(line.baseline - mark.baseline) < 0.55 * line.size]
    after = min((line for line in beside if line.left > mark.left), key=lambda line: line.left, default=None)
    before = max((line for line in beside if line.left < mark.left), key=lambda line: line.left, default=None)
    if mark.text in "-–—" and before and DATE.search(before.text[-8:]) and mark.left - before.right < 2 * before.size:
        before.text, before.right = f"{before.text} {mark.text}", mark.right
    elif mark.text in "-–—|" and (above := _date_above(mark, lines)):
        above.text += " –"
    elif mark.text in ",.:;)" and before and mark.left - before.right < 0.5 * before.size:
        before.text += mark.text
    elif (
        after
        and after.left - mark.right < 3 * after.size
        and (mark.text == "o" or BULLET.match(without_icons(f"{mark.text} x")))
    ):
        after.bullet = mark.text if mark.text in "-–—" else "•"


def _date_above(mark: PageWord, lines: list[PageLine]) -> PageLine | None:
    """Find the date above a dash that has a line to itself between two dates, as happens in a narrow gutter."""
    over = [line for line in lines if line.left - 1 < mark.left < line.right and len(line.text) < 16]
    above = next((line for line in over if 0.5 < (mark.baseline - line.baseline) / line.size < 2), None)
    below = any(0.5 < (line.baseline - mark.baseline) / line.size < 2 for line in over)
    return above if above and below and DATE.search(above.text) and not DATE_RANGE.search(above.text) else None


def level(one: PageLine, other: PageLine) -> bool:
    """True if two lines stand side by side: on one baseline, or with their tops or middles in line."""
    slack = 0.4 * min(one.size, other.size)
    lower = one.baseline - other.baseline
    return min(abs(lower), abs(one.top - other.top), abs(lower + one.top - other.top) / 2) < slack


def grouped(lines: Iterable[PageLine], belongs: Callable[[list[PageLine], PageLine], bool]) -> list[list[PageLine]]:
    """Put each line into the group of the line before it if it `belongs` there, and otherwise into a new group."""
    groups: list[list[PageLine]] = []
    for line in lines:
        if groups and belongs(groups[-1], line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def rows(lines: Sequence[PageLine]) -> list[list[PageLine]]:
    """Group the lines that stand side by side, from the top down and from left to right."""
    downwards = sorted(lines, key=lambda line: line.baseline - 0.3 * line.size)
    found = grouped(downwards, lambda row, line: level(row[0], line) and not any(_overlap(line, each) for each in row))
    return [sorted(row, key=lambda line: line.left) for row in found]


def flat(table: Sequence[Sequence[PageLine]]) -> list[PageLine]:
    return [line for row in table for line in row]


def parted(lines: Sequence[PageLine], x: float) -> tuple[list[PageLine], list[PageLine]]:
    return [line for line in lines if line.left < x], [line for line in lines if line.left >= x]


def _overlap(one: PageLine, other: PageLine) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) > one.size and abs(one.baseline - other.baseline) > 2


def merged(row: Sequence[PageLine]) -> PageLine:
    """Join a row into one line, with a tab at each wide gap."""
    first = row[0]
    if len(row) == 1:
        return first
    gaps = [(b.left - a.right) / max(a.size, b.size) for a, b in itertools.pairwise(row)]
    justified = len(gaps) > 2 and max(gaps) < 2.5 and max(gaps) - min(gaps) < 0.1 and row[-1].text[0].islower()
    text = first.text
    for gap, line in zip(gaps, row[1:], strict=True):
        touching = abs(gap) < 0.1 and line.words[0].attached
        dash = line.bullet in ("-", "–", "—")
        text += "" if touching else " " if gap < _NARROW_GUTTER or justified or (dash and gap < 3) else "\t"
        text += f"{line.bullet if dash else '•'} {line.text}" if line.bullet else line.text
    main, words = max(row, key=lambda line: len(line.text)), [word for line in row for word in line.words]
    return PageLine(
        words, text, first.left, max(line.right for line in row), main.baseline, main.size, main.style, first.bullet
    )


def carries_on(last: PageLine, line: PageLine, *, in_bullet: bool = False) -> bool:
    """True if `last` wraps onto `line`. In doubt it is False, since a wrong join could swallow a heading."""
    size = last.size
    if line.bullet or line.before or line.after or "\t" in last.text + line.text or abs(line.size - size) > 0.12 * size:
        return False
    if not 0.7 * size < line.baseline - last.baseline < 2.0 * size or line.left > last.right or line.right < last.left:
        return False
    if re.search(r"[^\W\d]-$", last.text[-2:]) and line.text[0].isalpha():
        return True
    indent = (line.left - last.left) / size
    centred = abs(line.left + line.right - last.left - last.right) < size and abs(indent) > 0.3
    room = (last.margin - last.right) * (2 if centred else 1) - (line.words[0].right - line.words[0].left)
    width = last.right - last.left
    hanging = (in_bullet or bool(last.bullet)) and abs(indent) < 0.4
    if _NUMBERED.match(line.text) or (_ADDRESS.match(line.text) and not hanging):
        return False
    if _is_mid_sentence(last.text, line.text):
        return (hanging or " " in last.text) and room < max(3 * size, width * (1.0 if hanging else 0.5))
    if room > max(size, 0.12 * width if hanging else 0) or _LABEL.match(line.text):
        return False
    same_type = last.words[-1].font == line.words[0].font
    if hanging:
        return last.text.count(" ") > 1 and (same_type or not DATE.search(line.text))
    is_prose = last.text.count(" ") >= 5 and sum(word[0].islower() for word in last.text.split()) >= 3
    ended = last.text[-1] in ".!?:" or _RANGE_END.search(last.text) or DATE.search(line.text) or line.text.isupper()
    return same_type and is_prose and not ended and (abs(indent) < 0.4 or centred) and _reads_on(line.text)


def _is_mid_sentence(before: str, after: str) -> bool:
    first = after.split(" ", 1)[0]
    starts_small = first[0].islower() and first.islower() and not _LABEL.match(after)
    last = before.rpartition(" ")[2]
    is_connective = last.isalpha() and last.islower() and len(last) < 4 and " " in before
    return (
        before[-1] in ",&(" or (is_connective and not DATE.search(after)) or (starts_small and before[-1] not in ".!?:")
    )


def _reads_on(text: str) -> bool:
    """True if a line that starts with a capital reads as the rest of a sentence, and not as a title."""
    return text[-1] == "." or any(word[0].islower() and len(word) > 3 for word in text.split()) or text.count(" ") > 6
