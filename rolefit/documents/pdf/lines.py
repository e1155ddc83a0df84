"""Words into lines, and whether one line carries on from another."""

import itertools
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from rolefit.documents.pdf.model import Line, Style, Word
from rolefit.documents.pdf.picture import Picture
from rolefit.documents.text import BULLET, has_words, tidy, without_icons

DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\b\d\d?[/.]\d\d\b|['’]\d\d\b")

_WIDE_GAP = 0.9
"""In ems. Wider than any space, but in badly justified text."""
_MARK = re.compile(r"[^\w\s&+#$€£(\[“\"'/|@%<]|o")
_ADDRESS = re.compile(r"\S*(?:@|://|www\.|\.(?:com|org|net|io|dev|me)\b)\S*$")
_LABEL = re.compile(r"[^\W\d][\w &/-]{0,30}:(?:\s|$)")
_NUMBERED = re.compile(r"\(?\d{1,2}[.)]\s|\[\d+\]")
_RANGE_END = re.compile(r"(?:19|20)\d\d\)?$|(?:19|20)\d\d ?[-–—] ?\w+\)?$")


def pieces(words: Sequence[Word], picture: Picture | None = None) -> list[Line]:
    """Words that were drawn one after another with no wide gap, each bullet with its text."""
    groups: list[list[Word]] = []
    for word in words:
        if groups and _is_next(groups[-1][-1], word):
            groups[-1].append(word)
        else:
            groups.append([word])
    marks = [group[0] for group in groups if len(group) == 1 and _MARK.fullmatch(group[0].text)]
    lines = [line for group in groups if (line := _piece(group)).text and not _MARK.fullmatch(line.text)]
    for mark in marks:
        _place_mark(mark, lines)
    for line in lines if picture else ():
        if picture and not line.bullet and picture.dot_before(line.words[0]) is not None:
            line.bullet = not any(level(other, line) and 0 < line.left - other.right < line.size for other in lines)
    return lines


def _is_next(last: Word, word: Word) -> bool:
    size = max(last.size, word.size)
    if last.box or word.box or abs(last.baseline - word.baseline) > 0.45 * size:
        return False
    gap = last.left - word.right if _is_rtl(last.text + word.text) and word.left < last.left else word.left - last.right
    return -0.7 * size < gap < _WIDE_GAP * min(size, 1.5 * min(last.size, word.size))


def _is_rtl(text: str) -> bool:
    return not text.isascii() and any(unicodedata.bidirectional(each) in ("R", "AL") for each in text)


def _piece(words: list[Word]) -> Line:
    parts = [words[0].text]
    for last, word in itertools.pairwise(words):
        gap = max(word.left - last.right, last.left - word.right)
        touching = word.attached and gap < 0.13 * max(last.size, word.size) + _tracking(last, word)
        parts += ["" if touching else " ", word.text]
    text = " ".join(without_icons(tidy("".join(parts))).split())
    lettered = [word for word in words if has_words(word.text)] or words
    weights: Counter[Style] = Counter()
    for word in lettered:
        weights[word.font, word.size] += len(word.text)
    style = max(weights, key=weights.__getitem__)
    mark = BULLET.match(text) or re.match(r"o (?=[A-Z])", text)
    if mark and len(words) > 1 and not has_words(words[0].text.strip("o")):
        words = words[1:]
    baseline = next(word.baseline for word in lettered if word.size == style[1])
    left, right = min(word.left for word in words), max(word.right for word in words)
    return Line(words, text[mark.end() :] if mark else text, left, right, baseline, style[1], style, bool(mark))


def _tracking(last: Word, word: Word) -> float:
    """Small capitals change size after a word's first letter, and are often letter-spaced as well."""
    small_capitals = len(last.text) == 1 and last.text.isupper() and word.text.isupper() and word.size < last.size
    return 0.1 * last.size if small_capitals else 0.0


def _place_mark(mark: Word, lines: list[Line]) -> None:
    """A lone mark is the bullet of the text on its right, or the dash between two dates. Else it is an ornament."""
    beside = [line for line in lines if abs(line.baseline - mark.baseline) < 0.55 * line.size]
    after = min((line for line in beside if line.left > mark.left), key=lambda line: line.left, default=None)
    before = max((line for line in beside if line.left < mark.left), key=lambda line: line.left, default=None)
    if mark.text in "-–—" and before and DATE.search(before.text[-8:]) and mark.left - before.right < 2 * before.size:
        before.text, before.right = f"{before.text} {mark.text}", mark.right
    elif mark.text in ",.:;)" and before and mark.left - before.right < 0.5 * before.size:
        before.text += mark.text
    elif (
        after
        and after.left - mark.right < 3 * after.size
        and (mark.text == "o" or BULLET.match(without_icons(f"{mark.text} x")))
    ):
        after.bullet = True


def level(one: Line, other: Line) -> bool:
    """Whether two lines stand side by side: on one baseline, or with their tops or middles in line."""
    slack = 0.4 * min(one.size, other.size)
    lower = one.baseline - other.baseline
    return min(abs(lower), abs(one.top - other.top), abs(lower + one.top - other.top) / 2) < slack


def rows(lines: Sequence[Line]) -> list[list[Line]]:
    """Lines that stand side by side, from the top down and from left to right."""
    found: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.baseline - 0.3 * line.size):
        if found and level(found[-1][0], line) and not any(_overlap(line, other) for other in found[-1]):
            found[-1].append(line)
        else:
            found.append([line])
    return [sorted(row, key=lambda line: line.left) for row in found]


def _overlap(one: Line, other: Line) -> bool:
    return min(one.right, other.right) - max(one.left, other.left) > one.size and abs(one.baseline - other.baseline) > 2


def merged(row: Sequence[Line]) -> Line:
    """A row as one line, with a tab at each wide gap."""
    first = row[0]
    if len(row) == 1:
        return first
    gaps = [(b.left - a.right) / max(a.size, b.size) for a, b in itertools.pairwise(row)]
    justified = len(gaps) > 2 and max(gaps) < 2.5 and max(gaps) - min(gaps) < 0.1 and row[-1].text[0].islower()
    text = first.text
    for gap, line in zip(gaps, row[1:], strict=True):
        touching = abs(gap) < 0.1 and line.words[0].attached
        text += ("" if touching else " " if gap < _WIDE_GAP or justified else "\t") + "• " * line.bullet + line.text
    main, words = max(row, key=lambda line: len(line.text)), [word for line in row for word in line.words]
    return Line(
        words, text, first.left, max(line.right for line in row), main.baseline, main.size, main.style, first.bullet
    )


def carries_on(last: Line, line: Line, *, in_bullet: bool = False) -> bool:
    """Whether `line` is where the text of `last` wrapped to. In doubt it is not: a join could swallow a heading."""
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
    hanging = (in_bullet or last.bullet) and abs(indent) < 0.4
    if _NUMBERED.match(line.text) or (_ADDRESS.match(line.text) and not hanging):
        return False
    if _is_mid_sentence(last.text, line.text):
        return (hanging or " " in last.text) and room < max(3 * size, width * (1.0 if hanging else 0.5))
    if room > max(size, 0.12 * width if hanging else 0) or _LABEL.match(line.text):
        return False
    same_type = last.words[-1].font == line.words[0].font
    if hanging:
        return line.baseline - last.baseline < 1.75 * size
    is_prose = last.text.count(" ") >= 5 and sum(word[0].islower() for word in last.text.split()) >= 3
    ended = last.text[-1] in ".!?:" or _RANGE_END.search(last.text) or DATE.search(line.text) or line.text.isupper()
    return same_type and is_prose and not ended and (abs(indent) < 0.4 or centred) and _reads_on(line.text)


def _is_mid_sentence(before: str, after: str) -> bool:
    first = after.split(" ", 1)[0]
    starts_small = first[0].islower() and first.islower() and not _LABEL.match(after)
    return before[-1] in ",&(" or (starts_small and before[-1] not in ".!?:")


def _reads_on(text: str) -> bool:
    """Whether a line that starts with a capital is more of a sentence, rather than a title."""
    return text[-1] == "." or any(word[0].islower() and len(word) > 3 for word in text.split()) or text.count(" ") > 6
