"""A page's characters, from PDFium, as words. Spaces are rebuilt from the gaps, since many files have none."""

import ctypes
import itertools
import math
import re
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from rolefit.documents import limits
from rolefit.documents.model import DocumentError
from rolefit.documents.pdf import spelling
from rolefit.documents.pdf.model import Word

_USUAL_WIDTH = 600.0
_WORD_GAP = 0.13
"""In ems. The narrowest space in justified text is about 0.17, and kerning opens no more than 0.08."""
_SCAN_FONT = "GlyphLessFont"
"""What tesseract sets the text layer of a scan in."""
_LINE_END_HYPHENS = (0x02, 0xFFFE)


class Frame(NamedTuple):
    """From PDF coordinates to ours: x' = ax + cy + e, y' = bx + dy + f."""

    a: float
    b: float
    c: float
    d: float
    e: float
    f: float
    width: float
    height: float
    scale: float
    rotation: int


class _Type(NamedTuple):
    font: str
    size: float
    baseline: float
    upright: bool


class _Glyph(NamedTuple):
    text: str
    left: float
    right: float
    type: _Type
    number: int
    spaced: bool
    """A space character comes before it."""
    top: float
    bottom: float


def frame_of(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> Frame:
    """The page turned so that most of its text is upright, and scaled to about a sheet of paper."""
    count = text.count_chars()
    turns: Counter[int] = Counter()
    matrix = pdfium.FS_MATRIX()
    for index in range(0, count, count // 40 + 1):
        if pdfium.FPDFText_GetUnicode(text, index) > 0x20 and pdfium.FPDFText_GetMatrix(text, index, matrix):
            sign = math.copysign(1, pdfium.FPDFText_GetFontSize(text, index))
            turns[round(math.atan2(sign * matrix.b, sign * matrix.a) / (math.pi / 2)) % 4 * 90] += 1
    rotation = turns.most_common(1)[0][0] if turns else page.get_rotation()
    left, bottom, right, top = page.get_bbox()
    width, height = max(right - left, 1), max(top - bottom, 1)
    width, height = (height, width) if rotation % 180 else (width, height)
    scale = 1.0 if 400 <= min(width, height) <= 900 else _USUAL_WIDTH / min(width, height)
    scale = min(scale, 20 * _USUAL_WIDTH / max(width, height))
    a, b, c, d, e, f = (
        scale * each
        for each in {
            0: (1, 0, 0, -1, -left, top),
            90: (0, 1, 1, 0, -bottom, -left),
            180: (-1, 0, 0, 1, right, -bottom),
            270: (0, -1, -1, 0, top, right),
        }[rotation]
    )
    return Frame(a, b, c, d, e, f, width * scale, height * scale, scale, rotation)


def words_of(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: Frame) -> list[Word]:
    """In the order of drawing."""
    if text.count_chars() > limits.PAGE_CHARACTERS:
        raise DocumentError(
            f"A page has over {limits.PAGE_CHARACTERS:,} characters. Ask for another copy.", "too_large"
        )
    glyphs = _Source(text, frame).glyphs(_after_lost_spaces(page, text))
    # Where a file does write its spaces, a gap without one is more likely to be loose spacing than a word's end.
    word_gap = _WORD_GAP * (1.5 if sum(glyph.spaced for glyph in glyphs) > len(glyphs) / 14 else 1)
    words = [word for run in _runs(glyphs) for word in _split(run, word_gap)]
    _mend_sizes(words)
    return words


def _unchecked(function: Any, result: Any) -> Any:
    """The same C function without the conversion of its arguments, which is most of the cost of a call."""
    bare = ctypes.CFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


_unicode = _unchecked(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_loose_box = _unchecked(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int)
_generated = _unchecked(pdfium.FPDFText_IsGenerated, ctypes.c_int)
_object_of = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_object_at = _unchecked(pdfium.FPDFPage_GetObject, ctypes.c_void_p)


def _after_lost_spaces(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> set[int]:
    """Qt draws each glyph as an object of its own, and PDFium leaves out those with no ink: the spaces.

    Their gaps cannot be trusted either, since Qt snaps glyphs to a screen's pixels. But the objects are still there.
    """
    count, characters = pdfium.FPDFPage_CountObjects(page), text.count_chars()
    if not characters / 2 < count < 4 * characters:
        return set()
    places = {_object_at(page.raw, place): place for place in range(count)}
    owners = [places.get(_object_of(text.raw, index)) for index in range(characters)]
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    blanks = set()
    for place in set(range(count)).difference(owners):
        found = pdfium.FPDFPage_GetObject(page, place)
        if pdfium.FPDFPageObj_GetType(found) == pdfium.FPDF_PAGEOBJ_TEXT:
            pdfium.FPDFPageObj_GetBounds(found, left, bottom, right, top)
            if right.value - left.value < 0.1:
                blanks.add(place)
    firsts = {place: index for index, place in reversed(list(enumerate(owners)))}
    return {firsts[place + 1] for place in blanks if place + 1 in firsts}


class _Source:
    def __init__(self, text: pypdfium2.PdfTextPage, frame: Frame) -> None:
        self._text, self._frame = text.raw, frame
        self._matrix, self._x, self._y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(256)

    def glyphs(self, after_spaces: set[int]) -> list[_Glyph]:
        """The hot loop. A character whose box has the same top and bottom as the last one's is in the same type."""
        a, b, c, d, e, f = self._frame[:6]
        text, box = self._text, (ctypes.c_float * 4)()
        glyphs: list[_Glyph] = []
        spaced, level, kind = False, (0.0, 0.0), None
        for index in range(pdfium.FPDFText_CountChars(text)):
            code = _unicode(text, index)
            if code in (0x20, 0x0A, 0x0D, 0x09, 0xA0):
                spaced = spaced or not _generated(text, index)
                continue
            _loose_box(text, index, box)
            x0, y0, x1, y1 = box[:]
            left, right, top, bottom = (
                a * x0 + c * y0 + e,
                a * x1 + c * y1 + e,
                b * x0 + d * y0 + f,
                b * x1 + d * y1 + f,
            )
            if left > right:
                left, right = right, left
            if (
                glyphs
                and left == glyphs[-1].left
                and right == glyphs[-1].right
                and self._is_ligature(index, glyphs[-1])
            ):
                glyphs[-1] = glyphs[-1]._replace(text=glyphs[-1].text + chr(min(code, 0x10FFFF)))
                continue
            if kind is None or (top, bottom) != level:
                level, kind = (top, bottom), self._type(index)
            character = "-" if code in _LINE_END_HYPHENS and self._is_hyphen(index) else chr(min(code, 0x10FFFF))
            spaced = spaced or index in after_spaces
            glyphs.append(_Glyph(character, left, right, kind, index, spaced, top, bottom))
            spaced = False
        return glyphs

    def _is_ligature(self, index: int, last: _Glyph) -> bool:
        """Its letters share one box. So do the letters of two lines that each start with the same one."""
        return index == last.number + len(last.text) and _object_of(self._text, index) == _object_of(
            self._text, index - 1
        )

    def _is_hyphen(self, index: int) -> bool:
        return bool(pdfium.FPDFText_IsHyphen(self._text, index) == 1)

    def _type(self, index: int) -> _Type:
        text, frame, matrix = self._text, self._frame, self._matrix
        pdfium.FPDFText_GetMatrix(text, index, matrix)
        pdfium.FPDFText_GetCharOrigin(text, index, self._x, self._y)
        self._name[0] = b"\0"
        pdfium.FPDFText_GetFontInfo(text, index, self._name, len(self._name), None)
        nominal = pdfium.FPDFText_GetFontSize(text, index)
        along, across = frame.a * matrix.a + frame.c * matrix.b, frame.b * matrix.a + frame.d * matrix.b
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        return _Type(
            font=self._name.value.decode("latin-1").rpartition("+")[2],
            size=max(round(abs(nominal) * height * frame.scale, 1), 0.1),
            baseline=frame.b * self._x.value + frame.d * self._y.value + frame.f,
            upright=along * math.copysign(1, nominal) > 8 * abs(across),
        )


def _runs(glyphs: list[_Glyph]) -> Iterator[list[_Glyph]]:
    """Stretches in one type, drawn one after another along one line."""
    run: list[_Glyph] = []
    for glyph in glyphs:
        if run and glyph.text == run[-1].text and _is_double(run[-1], glyph):
            continue
        if run and not _goes_on(run[-1], glyph):
            yield run
            run = []
        run.append(glyph)
    if run:
        yield run


def _is_double(last: _Glyph, glyph: _Glyph) -> bool:
    """A shadow, or false bold: the same glyph again, a little to one side."""
    across, down, size = abs(glyph.left - last.left), abs(glyph.top - last.top), glyph.type.size
    return (
        glyph.type.upright
        and down < 0.2 * size
        and across < (0.2 * size if down > 0.2 else 0.4 * (last.right - last.left))
    )


def _goes_on(last: _Glyph, glyph: _Glyph) -> bool:
    old, new = last.type, glyph.type
    if not (old.upright and new.upright):
        near = math.hypot(glyph.left - last.left, glyph.top - last.top) < 2.5 * new.size
        return near and old.upright == new.upright
    if old is not new and (old[:2] != new[:2] or abs(old.baseline - new.baseline) > 0.3 * new.size):
        return False
    reach = max(new.size, last.right - last.left)
    return -0.8 * reach < glyph.left - last.right < 1.5 * reach or (
        _is_rtl(glyph.text) and abs(last.left - glyph.right) < reach
    )


def _is_rtl(character: str) -> bool:
    return unicodedata.bidirectional(character) in ("R", "AL")


def _split(run: list[_Glyph], word_gap: float) -> Iterator[Word]:
    if not run[0].type.upright:
        yield _turned(run)
        return
    em = max(run[0].type.size, run[0].right - run[0].left) if run[0].type.size < 2 else run[0].type.size
    gaps = [max(b.left - a.right, a.left - b.right) / em for a, b in itertools.pairwise(run)]
    tracking, typed = _tracking(run, gaps)
    start = 0
    for place, gap in enumerate(gaps, 1):
        if gap > tracking + word_gap or (run[place].spaced and not typed and gap > -0.3):
            yield _word(run[start:place], tracking)
            start = place
    yield _word(run[start:], tracking)


def _tracking(run: list[_Glyph], gaps: list[float]) -> tuple[float, bool]:
    """The gap between the letters of letter-spaced words, and whether it was typed as spaces."""
    between = [
        (gap, b.spaced) for gap, a, b in zip(gaps, run, run[1:], strict=False) if a.text.isalnum() and b.text.isalnum()
    ]
    if not between or sum(gap > 0.04 for gap, _ in between) < 0.7 * len(between):
        return 0.0, False
    typed = all(spaced for _, spaced in between)
    if (typed or len(between) < len(gaps) / 2) and sum(glyph.text.isalpha() for glyph in run) < 4:
        return 0.0, False  # "C R", "1 2 3 4 5"
    tight = [gap for gap, spaced in between if typed or not spaced]
    return min(statistics.median_low(tight), 1.0), typed


def _word(glyphs: list[_Glyph], tracking: float) -> Word:
    first, last = glyphs[0], glyphs[-1]
    text = "".join([glyph.text for glyph in glyphs])
    if not (text.isascii() and text.isprintable()) or spelling.is_pictorial(first.type.font):
        text = spelling.mend(text, first.type.font)
    left, right = min(first.left, last.left), max(first.right, last.right)
    word = Word(text, left, right, first.type.baseline, first.type.size, first.type.font, first.number, last.number)
    word.attached, word.tracking = not first.spaced, tracking
    if word.font == _SCAN_FONT:
        word.tracking = 0.35  # its words stop short of their pictures, so its spaces look wide
    return word


def _turned(run: list[_Glyph]) -> Word:
    """Text up a margin or across the page, as one word. PDFium's own spaces are good enough for it."""
    text = run[0].text + "".join(
        (" " if b.spaced or b.number > a.number + 1 else "") + b.text for a, b in itertools.pairwise(run)
    )
    if re.fullmatch(r"(\S )+\S", text):
        text = run[0].text + "".join((" " if glyph.spaced else "") + glyph.text for glyph in run[1:])
    ends = [edge for glyph in run for edge in (glyph.top, glyph.bottom)]
    left, right, kind = min(glyph.left for glyph in run), max(glyph.right for glyph in run), run[0].type
    word = Word(spelling.mend(text, kind.font), left, right, min(ends) + kind.size, kind.size, kind.font)
    word.order, word.last, word.box = run[0].number, run[-1].number, (min(ends), max(ends))
    return word


def _mend_sizes(words: list[Word]) -> None:
    """A Type 3 font has a scale of its own, and squeezed text is smaller than it claims: go by the letters' width."""
    groups: dict[tuple[str, float], list[Word]] = {}
    for word in words:
        if word.box is None:
            groups.setdefault((word.font, word.size), []).append(word)
    for (_, size), group in groups.items():
        count = sum(max(len(word.text), word.last - word.order + 1) for word in group)
        advance = sum(word.right - word.left for word in group) / count
        if advance > 2 * size or (count > 8 and advance < size / 7):
            for word in group:
                word.size = max(round(2 * advance, 1), 0.1)
