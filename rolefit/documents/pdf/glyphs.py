"""Read a page's characters from PDFium into arrays: a Python object for each of thousands would cost too much."""

import ctypes
import math
from collections.abc import Iterator
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from rolefit.documents import limits
from rolefit.documents.model import DocumentError
from rolefit.documents.pdf.frame import PageFrame

_SPACES = (0x20, 0x0A, 0x0D, 0x09, 0xA0)
_LINE_END_HYPHENS = (0x02, 0xFFFE)


class GlyphStyle(NamedTuple):
    font: str
    size: float
    baseline: float
    upright: bool


class Glyphs(NamedTuple):
    """Every character but the spaces, in the order of drawing. Each array has an entry for each."""

    text: str
    numbers: NDArray[np.intp]
    """PDFium's indexes."""
    left: NDArray[np.float64]
    right: NDArray[np.float64]
    top: NDArray[np.float64]
    bottom: NDArray[np.float64]
    spaced: NDArray[np.bool_]
    """The file has a space character before it."""
    tied: NDArray[np.bool_]
    """It is a later letter of a ligature, and has the first one's box."""
    kinds: NDArray[np.intp]
    """Its place in `types`."""
    types: list[GlyphStyle]


def _unchecked(function: Any, result: Any) -> Any:
    """Wrap a C function so that its arguments are not converted, which is most of the cost of a call."""
    bare = ctypes.PYFUNCTYPE(result)(ctypes.cast(function, ctypes.c_void_p).value or 0)
    bare.argtypes = None  # type: ignore[assignment]
    return bare


_unicode = _unchecked(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_loose_box = _unchecked(pdfium.FPDFText_GetLooseCharBox, ctypes.c_int)
_generated = _unchecked(pdfium.FPDFText_IsGenerated, ctypes.c_int)
object_of = _unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
_object_at = _unchecked(pdfium.FPDFPage_GetObject, ctypes.c_void_p)


def glyphs_of(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: PageFrame) -> Glyphs | None:
    """Return the page's glyphs, or None if it has no text."""
    count, raw = text.count_chars(), text.raw
    if count > limits.PAGE_CHARACTERS:
        raise DocumentError(
            f"A page has over {limits.PAGE_CHARACTERS:,} characters. Ask for another copy.", "too_large"
        )
    codes = np.fromiter(map(_unicode, repeat(raw), range(count)), np.int64).clip(0, 0x10FFFF)
    for index in np.flatnonzero(np.isin(codes, _LINE_END_HYPHENS)).tolist():
        codes[index] = ord("-") if pdfium.FPDFText_IsHyphen(raw, index) == 1 else codes[index]
    blank = np.isin(codes, _SPACES)
    numbers = np.flatnonzero(~blank)
    if not len(numbers):
        return None
    boxes = _boxes(raw, numbers, frame)
    tied = _tied(raw, numbers, boxes)
    kept = ~_doubled(codes[numbers], boxes, tied)
    numbers, tied, (left, right, top, bottom) = numbers[kept], tied[kept], boxes[:, kept]
    spaces = [index for index in np.flatnonzero(blank).tolist() if not _generated(raw, index)]
    spaced = np.diff(np.searchsorted(spaces, numbers), prepend=0) > 0
    spaced |= np.isin(numbers, _after_lost_spaces(page, text))
    # A character whose box has the same top and bottom as the last one's is in the same type.
    changes = (np.diff(top, prepend=np.inf) != 0) | (np.diff(bottom, prepend=np.inf) != 0)
    types = list(_styles(raw, numbers[changes].tolist(), frame))
    characters = "".join(map(chr, codes[numbers].tolist()))
    return Glyphs(characters, numbers, left, right, top, bottom, spaced, tied, np.cumsum(changes) - 1, types)


def _boxes(raw: Any, numbers: NDArray[np.intp], frame: PageFrame) -> NDArray[np.float64]:
    """Return each glyph's box, its advance by its font's height, as four rows: left, right, top and bottom."""
    buffer = (ctypes.c_float * (4 * len(numbers)))()
    places = map(ctypes.byref, repeat(buffer), range(0, ctypes.sizeof(buffer), ctypes.sizeof(pdfium.FS_RECTF)))
    list(map(_loose_box, repeat(raw), numbers.tolist(), places))
    corners = np.nan_to_num(np.array(memoryview(buffer), np.float64)).clip(-1e6, 1e6).reshape(-1, 2, 2)
    x, y = corners[..., 0], corners[..., 1]
    across, down = frame.a * x + frame.c * y + frame.e, frame.b * x + frame.d * y + frame.f
    return np.stack([across.min(1), across.max(1), down.min(1), down.max(1)])


def _tied(raw: Any, numbers: NDArray[np.intp], boxes: NDArray[np.float64]) -> NDArray[np.bool_]:
    tied = np.zeros(len(numbers), np.bool_)
    for place in np.flatnonzero((np.diff(boxes) == 0).all(0)).tolist():
        tied[place + 1] = object_of(raw, int(numbers[place])) == object_of(raw, int(numbers[place + 1]))
    return tied


def _doubled(codes: NDArray[np.int64], boxes: NDArray[np.float64], tied: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Flag each glyph that repeats the one before it a little to one side, as a shadow or imitation bold does."""
    starts = np.flatnonzero(~tied)
    left, right, top, bottom = boxes[:, starts].tolist()
    doubled = np.zeros(len(starts), np.bool_)
    original = 0
    for place in np.flatnonzero(np.diff(codes[starts], prepend=-1) == 0).tolist():
        original = original if doubled[place - 1] else place - 1
        across, down = abs(left[place] - left[original]), abs(top[place] - top[original])
        reach = 0.16 * (bottom[place] - top[place])
        doubled[place] = down < reach and across < (reach if down > 0.2 else 0.4 * (right[place] - left[place]))
    return np.repeat(doubled, np.diff(starts, append=len(codes)))


def _after_lost_spaces(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> list[int]:
    """Return the indexes of the characters that follow a space which PDFium dropped.

    Qt draws each glyph as an object of its own, and PDFium leaves out those with no ink. The gaps cannot be trusted,
    since Qt snaps glyphs to a screen's pixels, but the empty objects are still on the page.
    """
    count, characters = pdfium.FPDFPage_CountObjects(page), text.count_chars()
    if not characters / 2 < count < 4 * characters:
        return []
    places = {_object_at(page.raw, place): place for place in range(count)}
    owners = [places.get(object_of(text.raw, index)) for index in range(characters)]
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    blanks = set()
    for place in set(range(count)).difference(owners):
        found = pdfium.FPDFPage_GetObject(page, place)
        if pdfium.FPDFPageObj_GetType(found) == pdfium.FPDF_PAGEOBJ_TEXT:
            pdfium.FPDFPageObj_GetBounds(found, left, bottom, right, top)
            if right.value - left.value < 0.1:
                blanks.add(place)
    firsts = {place: index for index, place in reversed(list(enumerate(owners)))}
    return [firsts[place + 1] for place in blanks if place + 1 in firsts]


def _styles(raw: Any, indexes: list[int], frame: PageFrame) -> Iterator[GlyphStyle]:
    matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
    name = ctypes.create_string_buffer(256)
    for index in indexes:
        pdfium.FPDFText_GetMatrix(raw, index, matrix)
        pdfium.FPDFText_GetCharOrigin(raw, index, x, y)
        name[0] = b"\0"
        pdfium.FPDFText_GetFontInfo(raw, index, name, len(name), None)
        nominal = pdfium.FPDFText_GetFontSize(raw, index)
        along, across = frame.a * matrix.a + frame.c * matrix.b, frame.b * matrix.a + frame.d * matrix.b
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
        height = min(height, 3 * math.hypot(matrix.a, matrix.b))  # squeezed text is no more legible than small text
        yield GlyphStyle(
            font=name.value.decode("latin-1").rpartition("+")[2],
            size=max(round(abs(nominal) * height * frame.scale, 1), 0.1),
            baseline=frame.b * x.value + frame.d * y.value + frame.f,
            upright=along * math.copysign(1, nominal) > 8 * abs(across),
        )
