"""Read a page's characters from PDFium into arrays: a Python object for each of thousands would cost too much."""

import ctypes
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from numpy.typing import NDArray

from rolefit.documents import limits
from rolefit.documents.model import DocumentError
from rolefit.documents.pdf import calls
from rolefit.documents.pdf.frame import PageFrame

_SPACES = (0x20, 0x0A, 0x0D, 0x09, 0xA0)
_LINE_END_HYPHENS = (0x02, 0xFFFE)
_FONT_NAME_BYTES = 256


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
    font: NDArray[np.intp]
    """Its font's place in `fonts`."""
    size: NDArray[np.float64]
    baseline: NDArray[np.float64]
    upright: NDArray[np.bool_]
    fonts: list[str]


def glyphs_of(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: PageFrame) -> Glyphs | None:
    """Return the page's glyphs, or None if it has no text."""
    count, raw = text.count_chars(), text.raw
    if count > limits.PAGE_CHARACTERS:
        raise DocumentError(
            f"A page has over {limits.PAGE_CHARACTERS:,} characters. Ask for another copy.", "too_large"
        )
    codes = np.fromiter(map(calls.code_point, repeat(raw), range(count)), np.int64).clip(0, 0x10FFFF)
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
    spaces = [index for index in np.flatnonzero(blank).tolist() if not calls.is_generated(raw, index)]
    spaced = np.diff(np.searchsorted(spaces, numbers), prepend=0) > 0
    spaced |= np.isin(numbers, _after_lost_spaces(page, text))
    # A character whose box has the same top and bottom as the last one's is in the same type.
    changes = (np.diff(top, prepend=np.inf) != 0) | (np.diff(bottom, prepend=np.inf) != 0)
    firsts, kinds = numbers[changes].tolist(), np.cumsum(changes) - 1
    fonts, font = _fonts(raw, firsts)
    size, baseline, upright = (column[kinds] for column in _settings(raw, firsts, frame))
    characters = "".join(map(chr, codes[numbers].tolist()))
    return Glyphs(
        characters, numbers, left, right, top, bottom, spaced, tied, font[kinds], size, baseline, upright, fonts
    )


def _boxes(raw: Any, numbers: NDArray[np.intp], frame: PageFrame) -> NDArray[np.float64]:
    """Return each glyph's box, its advance by its font's height, as four rows: left, right, top and bottom."""
    found = np.zeros((len(numbers), 2, 2), np.float32)
    list(map(calls.loose_box, repeat(raw), numbers.tolist(), calls.each_row(found)))
    corners = np.nan_to_num(found.astype(np.float64)).clip(-1e6, 1e6)
    x, y = corners[..., 0], corners[..., 1]
    across, down = frame.a * x + frame.c * y + frame.e, frame.b * x + frame.d * y + frame.f
    return np.stack([np.minimum(*across.T), np.maximum(*across.T), np.minimum(*down.T), np.maximum(*down.T)])


def _tied(raw: Any, numbers: NDArray[np.intp], boxes: NDArray[np.float64]) -> NDArray[np.bool_]:
    tied = np.zeros(len(numbers), np.bool_)
    for place in np.flatnonzero((np.diff(boxes) == 0).all(0)).tolist():
        tied[place + 1] = calls.object_of(raw, int(numbers[place])) == calls.object_of(raw, int(numbers[place + 1]))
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
    objects = list(map(calls.object_at, repeat(page.raw), range(count)))
    backwards = range(characters)[::-1]
    firsts = dict(zip(map(calls.object_of, repeat(text.raw), backwards), backwards, strict=True))
    return [
        firsts[following]
        for address, following in pairwise(objects)
        if address not in firsts and following in firsts and _is_empty_text(ctypes.c_void_p(address))
    ]


def _is_empty_text(found: ctypes.c_void_p) -> bool:
    if calls.object_type(found) != pdfium.FPDF_PAGEOBJ_TEXT:
        return False
    left, _, right, _ = edges = [ctypes.c_float() for _ in range(4)]
    calls.bounds(found, *map(ctypes.byref, edges))
    return right.value - left.value < 0.1


def _fonts(raw: Any, indexes: list[int]) -> tuple[list[str], NDArray[np.intp]]:
    """Return the names of the characters' fonts, without a subset's prefix, and each character's place among them."""
    found, room = np.zeros(len(indexes), f"S{_FONT_NAME_BYTES}"), ctypes.c_ulong(_FONT_NAME_BYTES)
    list(map(calls.font_info, repeat(raw), indexes, calls.each_row(found), repeat(room), repeat(None)))
    written = found.tolist()
    names = {each: each.decode("latin-1").rpartition("+")[2] for each in set(written)}
    fonts, places = np.unique(list(names.values()), return_inverse=True)
    return fonts.tolist(), np.fromiter(map(dict(zip(names, places, strict=True)).get, written), np.intp)


def _settings(raw: Any, indexes: list[int], frame: PageFrame) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any]]:
    """Return each character's size, its baseline, and whether it is upright."""
    matrices, (x, y) = np.zeros((len(indexes), 6), np.float32), np.zeros((2, len(indexes)))
    list(map(calls.matrix, repeat(raw), indexes, calls.each_row(matrices)))
    list(map(calls.origin, repeat(raw), indexes, calls.each_row(x), calls.each_row(y)))
    nominal = np.fromiter(map(calls.font_size, repeat(raw), indexes), np.float64)
    a, b, c, d, _, _ = matrices.astype(np.float64).T
    along, across, width = frame.a * a + frame.c * b, frame.b * a + frame.d * b, np.hypot(a, b)
    height = abs(a * d - b * c) / np.where(width, width, 1)
    height = np.minimum(height, 3 * width)  # squeezed text is no more legible than small text
    sizes, places = np.unique(abs(nominal) * height * frame.scale, return_inverse=True)
    size = np.array([max(round(each, 1), 0.1) for each in sizes.tolist()])[places]
    return size, frame.b * x + frame.d * y + frame.f, along * np.copysign(1, nominal) > 8 * abs(across)
