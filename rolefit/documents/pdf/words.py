"""Group glyphs into words. Spaces are rebuilt from the gaps, since many files have none."""

import re
import statistics
import unicodedata

import numpy as np
from numpy.typing import NDArray

from rolefit.documents.pdf import spelling
from rolefit.documents.pdf.glyphs import Glyphs
from rolefit.documents.pdf.model import PageWord

_WORD_GAP = 0.13
"""In ems. The narrowest space in justified text is about 0.17, and kerning opens no more than 0.08."""
_TRACKED = 0.04
_SCAN_FONT = "GlyphLessFont"
"""What tesseract sets the text layer of a scan in. Its words stop short of their pictures, so its spaces look wide."""


def words_of(glyphs: Glyphs) -> list[PageWord]:
    """Return the words in drawing order. Entry i of each array below compares glyph i with the one before it."""
    size, upright = glyphs.size, glyphs.upright
    em = np.where(size < 2, np.maximum(size, glyphs.right - glyphs.left), size)
    forwards, backwards = glyphs.left - np.roll(glyphs.right, 1), np.roll(glyphs.left, 1) - glyphs.right
    gaps = np.where(glyphs.tied, 0, np.where(_is_rtl(glyphs.text), np.maximum(forwards, backwards), forwards) / em)
    along = (
        (np.diff(glyphs.font, prepend=-1) == 0)
        & (size == np.roll(size, 1))
        & (abs(np.diff(glyphs.baseline, prepend=0)) <= 0.3 * em)
        & (gaps > -0.8)
        & (gaps < 1.5)
    )
    near = np.hypot(np.diff(glyphs.left, prepend=np.inf), np.diff(glyphs.top, prepend=0)) < 2.5 * em
    new_run = ~np.where(upright, along, near) | (upright != np.roll(upright, 1))
    tracking, typed = _tracking(glyphs, gaps, np.flatnonzero(new_run))
    # Where a file does write its spaces, a gap without one is more likely to be loose spacing than a word's end.
    word_gap = _WORD_GAP * (1.5 if glyphs.spaced.mean() > 1 / 14 else 1)
    new_word = new_run | (upright & ((gaps > tracking + word_gap) | (glyphs.spaced & ~typed & (gaps > -0.3))))
    words = _words(glyphs, np.flatnonzero(new_word), tracking)
    _mend_sizes(words)
    return words


def _is_rtl(text: str) -> NDArray[np.bool_]:
    if max(text) < "\u0590":
        return np.zeros(len(text), np.bool_)
    found = {character for character in set(text) if unicodedata.bidirectional(character) in ("R", "AL")}
    return np.fromiter(map(found.__contains__, text), np.bool_)


def _tracking(
    glyphs: Glyphs, gaps: NDArray[np.float64], runs: NDArray[np.intp]
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """Return, for each glyph, the letter-spacing of its run, and whether that spacing was typed as spaces."""
    letters = np.fromiter(map(str.isalnum, glyphs.text), np.bool_)
    between = letters & np.roll(letters, 1) & ~glyphs.tied
    between[runs] = False
    pairs, wide = (np.add.reduceat(each.astype(np.intp), runs) for each in (between, between & (gaps > _TRACKED)))
    tracking, typed = np.zeros(len(gaps)), np.zeros(len(gaps), np.bool_)
    ends = np.append(runs[1:], len(gaps))
    for run in np.flatnonzero((pairs > 0) & (wide >= 0.7 * pairs)).tolist():
        part = slice(runs[run], ends[run])
        spaced, own = glyphs.spaced[part][between[part]], gaps[part][between[part]]
        doubtful = spaced.all() or 2 * pairs[run] < ends[run] - runs[run] - 1
        if not doubtful or sum(map(str.isalpha, glyphs.text[part])) >= 4:  # not "C R", nor "1 2 3 4 5"
            typed[part] = spaced.all()
            tracking[part] = min(statistics.median_low(own if spaced.all() else own[~spaced]), 1.0)
    return tracking, typed


def _words(glyphs: Glyphs, starts: NDArray[np.intp], tracking: NDArray[np.float64]) -> list[PageWord]:
    ends = np.append(starts[1:], len(glyphs.text))
    lefts, rights = np.minimum.reduceat(glyphs.left, starts), np.maximum.reduceat(glyphs.right, starts)
    at_start = (glyphs.font, glyphs.size, glyphs.baseline, glyphs.upright, glyphs.numbers, ~glyphs.spaced, tracking)
    columns = (starts, ends, lefts, rights, glyphs.numbers[ends - 1], *(each[starts] for each in at_start))
    words = []
    for start, end, left, right, last, place, size, baseline, upright, first, attached, tracked in zip(
        *(each.tolist() for each in columns), strict=True
    ):
        font = glyphs.fonts[place]
        text = glyphs.text[start:end] if upright else _turned_text(glyphs, start, end)
        if not (text.isascii() and text.isprintable()) or spelling.is_pictorial(font):
            if upright and _is_rtl(text).all():  # PDFium turns some such words round, and not others
                text = "".join(text[place] for place in np.argsort(-glyphs.right[start:end], kind="stable"))
            text = spelling.mend(text, font)
        word = PageWord(
            text, left, right, baseline, size, font, first, last, attached, 0.35 if font == _SCAN_FONT else tracked
        )
        if not upright:
            word.box = float(glyphs.top[start:end].min()), float(glyphs.bottom[start:end].max())
            word.baseline = word.box[0] + size
        words.append(word)
    return words


def _turned_text(glyphs: Glyphs, start: int, end: int) -> str:
    """Spell out rotated text, which is kept as one word with the spaces that PDFium gives."""

    def spelled(spaces: NDArray[np.bool_]) -> str:
        pairs = zip(spaces.tolist(), glyphs.text[start:end], strict=True)
        return "".join(" " * space + letter for space, letter in pairs).strip()

    text = spelled(np.diff(glyphs.numbers[start:end], prepend=0) > 1)
    return spelled(glyphs.spaced[start:end]) if re.fullmatch(r"(\S )+\S", text) else text


def _mend_sizes(words: list[PageWord]) -> None:
    """Estimate sizes from the letters' width where the stated size is implausible, as in Type 3 fonts."""
    groups: dict[tuple[str, float], list[PageWord]] = {}
    for word in words:
        if word.box is None:
            groups.setdefault((word.font, word.size), []).append(word)
    for (_, size), group in groups.items():
        count = sum(max(len(word.text), word.last - word.order + 1) for word in group)
        advance = sum(word.right - word.left for word in group) / count
        if advance > 2 * size or (count > 8 and advance < size / 7):
            for word in group:
                word.size = max(round(2 * advance, 1), 0.1)
