"""Transform a page's coordinates, so that its text is upright and of an ordinary size."""

import math
from collections import Counter
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

_USUAL_WIDTH = 600.0


class PageFrame(NamedTuple):
    """The transform from PDF coordinates to ours: x' = ax + cy + e, y' = bx + dy + f."""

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


def frame_of(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage) -> PageFrame:
    """Find the transform that turns most of the text upright, and scales the page to about a sheet of paper."""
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
    return PageFrame(a, b, c, d, e, f, width * scale, height * scale, scale, rotation)
