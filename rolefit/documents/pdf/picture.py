"""Render a page, and inspect its pixels."""

import contextlib
import ctypes
import re
from collections.abc import Iterator
from typing import Any

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from rolefit.documents.pdf import calls
from rolefit.documents.pdf.frame import PageFrame
from rolefit.documents.pdf.model import PageWord

_INK = 40
_COSTLY = (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM)
_OBJECTS_LOOKED_AT = 500


def render(
    page: pypdfium2.PdfPage, frame: PageFrame, zoom: float, *, grey: bool = False, band: tuple[int, int] | None = None
) -> Image.Image:
    """Render the page, or the band of it between two heights, at `zoom` pixels to the point."""
    whole = max(1, round(frame.width * zoom)), max(1, round(frame.height * zoom))
    top, bottom = (round(edge * zoom) for edge in band) if band else (0, whole[1])
    size = whole[0], max(1, bottom - top)
    stride = size[0] * (1 if grey else 4)
    pixels = bytearray(b"\xff") * (stride * size[1])
    kind = pdfium.FPDFBitmap_Gray if grey else pdfium.FPDFBitmap_BGRx
    bitmap = pdfium.FPDFBitmap_CreateEx(*size, kind, (ctypes.c_char * len(pixels)).from_buffer(pixels), stride)
    turns = (frame.rotation - page.get_rotation()) // 90 % 4
    pdfium.FPDF_RenderPageBitmap(bitmap, page, 0, -top, *whole, turns, 0)
    pdfium.FPDFBitmap_Destroy(bitmap)
    return Image.frombuffer("L" if grey else "RGB", size, pixels, "raw", "L" if grey else "BGRX", stride, 1)


@contextlib.contextmanager
def switched_off(objects: list[Any]) -> Iterator[None]:
    """Leave these objects of a page out of whatever is rendered in the block."""
    for each in objects:
        pdfium.FPDFPageObj_SetIsActive(each, False)
    yield
    for each in objects:
        pdfium.FPDFPageObj_SetIsActive(each, True)


def portraits(page: pypdfium2.PdfPage, frame: PageFrame, words: list[PageWord]) -> Iterator[Any]:
    """Yield the large pictures that touch no word. Decoding one photograph costs more than all the rest."""
    x0, y0, x1, y1 = edges = [ctypes.c_float() for _ in range(4)]
    for place in range(min(pdfium.FPDFPage_CountObjects(page), _OBJECTS_LOOKED_AT)):
        found = ctypes.c_void_p(calls.object_at(page.raw, place))
        if calls.object_type(found) in _COSTLY and calls.bounds(found, *map(ctypes.byref, edges)):
            left, right = sorted(frame.a * x.value + frame.c * y.value + frame.e for x, y in ((x0, y0), (x1, y1)))
            top, bottom = sorted(frame.b * x.value + frame.d * y.value + frame.f for x, y in ((x0, y0), (x1, y1)))
            touched = (
                word.left < right and left < word.right and word.top < bottom and top < word.bottom for word in words
            )
            if min(right - left, bottom - top) > 30 and not any(touched):
                yield pdfium.FPDFPage_GetObject(page, place)


class PagePicture:
    """A page in grey, a pixel to the point. Slices of bytes are many times cheaper here than arrays."""

    def __init__(self, image: Image.Image) -> None:
        self.image, self._height, pixels = image, image.height, image.tobytes()
        self._rows = [pixels[start : start + image.width] for start in range(0, len(pixels), image.width)]

    def row(self, y: float, left: float, right: float) -> bytes:
        if 0 <= y < self._height and right >= 0:
            return self._rows[int(y)][int(left) if left > 0 else 0 : int(right) + 1]
        return b""

    def paper(self, word: PageWord) -> int | None:
        """Return the grey level behind a word, or None if the background is not flat."""
        for y in (word.baseline + 0.15 * word.size + 0.5, word.baseline - 0.85 * word.size):
            if row := self.row(y, word.left - 1, word.right + 1):
                for shade in (row[0], row[-1], row[len(row) // 2]):
                    if 2 * row.count(shade) > len(row):
                        return shade
        return None

    def middle(self, word: PageWord) -> bytes:
        return self.row(word.baseline - 0.3 * word.size, word.left, word.right)

    def has_ink(self, word: PageWord) -> bool:
        rows = self.middle(word) + self.row(word.baseline - 0.55 * word.size, word.left, word.right)
        return bool(rows) and max(rows) - min(rows) > _INK

    def has_lettering(self, word: PageWord) -> bool:
        """True if there are strokes on flat paper, about as many as the word's letters would have."""
        paper = self.paper(word)
        return (
            paper is not None and len(_strokes(self.middle(word), paper)) >= len(word.text) / 3 and self.has_ink(word)
        )

    def has_ink_after(self, word: PageWord) -> bool:
        row = self.row(word.baseline - 0.35 * word.size, word.right + 2, word.right + 1.2 * word.size)
        return bool(row) and max(row) - min(row) > _INK

    def has_dot_before(self, word: PageWord) -> bool:
        """True if a bullet is drawn before the word as a shape, as browsers draw them."""
        size, start = word.size, max(0, int(word.left - 2.4 * word.size))
        for height in (0.3, 0.16, 0.44):
            y = word.baseline - height * size
            row = self.row(y, start, word.left - 2)
            strokes = _strokes(row, row[-1]) if row and max(row) - min(row) > _INK else []
            if not strokes:
                continue
            left, right = strokes[-1]
            if len(strokes) > 1 and right - strokes[-2][0] <= 0.6 * size:  # a ring
                left = strokes[-2][0]
            around = [self.row(word.baseline - side * size, start + left - 1, start + right) for side in (0.8, -0.2)]
            around.append(self.row(y, start + left - 0.4 * size - 1, start + left - 2))
            if 0.15 * size <= right - left <= 0.65 * size and not _strokes(b"".join(around), row[-1]):
                return True
        return False


def _strokes(row: bytes, paper: int) -> list[tuple[int, int]]:
    return [found.span() for found in re.finditer(b"\1+", bytes(abs(shade - paper) > _INK for shade in row))]
