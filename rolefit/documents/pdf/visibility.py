"""Which of a page's words a person can see, judged from the rendered page.

One grey rendering clears nearly every word. For the rest, the page is rendered with and without them: a word that
changes nothing is hidden, whether by its colour, its rendering mode, a clip, or something drawn over it.
"""

import ctypes
import itertools
from typing import NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageChops, ImageStat

from rolefit.documents.flow import TINY_POINTS
from rolefit.documents.pdf.glyphs import Frame
from rolefit.documents.pdf.model import Word
from rolefit.documents.pdf.picture import Picture, render
from rolefit.documents.text import has_words

_ZOOM = 1.5
_LEAST_CHANGE = 13
"""Of 255. Hairline type in pale grey changes a pixel by about 20."""
_PLAIN_CONTRAST = 48
_PAINTED = (pdfium.FPDF_TEXTRENDERMODE_FILL, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)
_CELL = 2
_SHORTEST_PLANTED = 4
"""Words in a row. A scan's text layer has stray words on blank paper, but no phrases."""


class Sight(NamedTuple):
    seen: list[Word]
    hidden: list[Word]


def sort_words(
    page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: Frame, picture: Picture, words: list[Word]
) -> Sight:
    words = _without_doubles(words)
    legible = [word for word in words if word.size >= TINY_POINTS and _is_on_page(word, frame)]
    lettered = [word for word in legible if has_words(word.text)]
    covered = _overdrawn(lettered, frame)
    doubtful = [word for word in lettered if word.order in covered or not _is_plain(word, text, picture)]
    inkless = _inkless(page, text, frame, doubtful)
    unseen = {word.order for word in _without_text_layer(inkless, lettered, picture, frame)}
    unseen |= {word.order for word in words} - {word.order for word in legible}
    for before, word in itertools.pairwise(words):  # a mark is too slight to judge, and goes with its neighbour
        if before.order in unseen and not has_words(word.text) and abs(before.baseline - word.baseline) < 1:
            unseen.add(word.order)
    return Sight([word for word in words if word.order not in unseen], [word for word in words if word.order in unseen])


def _is_on_page(word: Word, frame: Frame) -> bool:
    return word.right > 0 and word.left < frame.width and 0 < (word.top + word.bottom) / 2 < frame.height


def _without_doubles(words: list[Word]) -> list[Word]:
    """Shadows, outlines and false bold draw a word twice. The last drawn is on top."""
    places: dict[tuple[str, int], list[Word]] = {}
    kept = []
    for word in reversed(words):
        band = int(word.baseline // 16)
        twins = (twin for near in (band - 1, band, band + 1) for twin in places.get((word.text, near), ()))
        reach = min(0.2 * word.size, (word.right - word.left) / 2)
        if not any(abs(twin.left - word.left) < reach > abs(twin.baseline - word.baseline) for twin in twins):
            places.setdefault((word.text, band), []).append(word)
            kept.append(word)
    return kept[::-1]


class _Taken:
    """The parts of a page that have letters on them."""

    def __init__(self, frame: Frame) -> None:
        self._width = int(frame.width) + 1
        self._rows: dict[int, bytearray] = {}

    def _span(self, word: Word) -> tuple[int, int]:
        return max(0, int(word.left) + 1), max(0, min(self._width, int(word.right) - 1))

    def add(self, word: Word) -> None:
        left, right = self._span(word)
        for y in range(max(0, int(word.top // _CELL)), int(word.baseline // _CELL) + 1):
            if y not in self._rows:
                self._rows[y] = bytearray(self._width)
            self._rows[y][left:right] = b"\1" * (right - left)

    def touches(self, word: Word) -> bool:
        row = self._rows.get(int((word.baseline - 0.3 * word.size) // _CELL))
        return row is not None and row.count(1, *self._span(word)) > 2


def _overdrawn(words: list[Word], frame: Frame) -> set[int]:
    """The words that lie under later ones, whose ink could be taken for theirs."""
    taken, under = _Taken(frame), set()
    for word in reversed(words):
        if word.box is None and word.size < frame.height:
            if taken.touches(word):
                under.add(word.order)
            taken.add(word)
    return under


def _is_plain(word: Word, text: pypdfium2.PdfTextPage, picture: Picture) -> bool:
    """Whether the word is painted in a shade that stands out from flat paper, and the page has ink of it there."""
    paper, middle = picture.paper(word), picture.middle(word)
    if word.box or paper is None or not middle:
        return False
    red, green, blue, alpha = (ctypes.c_uint() for _ in range(4))
    pdfium.FPDFText_GetFillColor(text.raw, word.order, red, green, blue, alpha)
    contrast = (0.3 * red.value + 0.59 * green.value + 0.11 * blue.value - paper) * alpha.value / 255
    ink = max(middle) - paper if contrast > 0 else paper - min(middle)
    if abs(contrast) < _PLAIN_CONTRAST or ink < _PLAIN_CONTRAST / 2 or ink > abs(contrast) + 16:
        return False
    return pdfium.FPDFTextObj_GetTextRenderMode(pdfium.FPDFText_GetTextObject(text.raw, word.order)) in _PAINTED


def _inkless(page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: Frame, words: list[Word]) -> list[Word]:
    """Those of the words that leave no mark that stands out."""
    objects = [
        found
        for word in words
        for index in range(word.order, word.last + 1)
        if (found := pdfium.FPDFText_GetTextObject(text.raw, index))
    ]
    if all(pdfium.FPDFTextObj_GetTextRenderMode(each) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE for each in objects):
        return words
    shown = render(page, frame, _ZOOM)
    for each in objects:
        pdfium.FPDFPageObj_SetIsActive(each, False)
    bare = render(page, frame, _ZOOM)
    for each in objects:
        pdfium.FPDFPageObj_SetIsActive(each, True)
    return [word for word in words if not _stands_out(word, shown, bare)]


def _stands_out(word: Word, shown: Image.Image, bare: Image.Image) -> bool:
    """Whether the word takes any pixel further from the paper's colour. White over black letters only nicks them."""
    edges = (max(0, word.left), max(0, word.top), word.right, word.bottom)
    left, top, right, bottom = (round(edge * _ZOOM) for edge in edges)
    box = left, top, max(left + 1, min(right, shown.width)), max(top + 1, min(bottom, shown.height))
    with_word, without = shown.crop(box), bare.crop(box)
    if with_word.tobytes() == without.tobytes():
        return False
    paper = Image.new("RGB", without.size, tuple(map(int, ImageStat.Stat(without).median)))
    gain = ImageChops.subtract(ImageChops.difference(with_word, paper), ImageChops.difference(without, paper))
    return max(gain.tobytes()) >= _LEAST_CHANGE


def _without_text_layer(inkless: list[Word], words: list[Word], picture: Picture, frame: Frame) -> list[Word]:
    """Scans, and designs whose letters are outlines, lay unpainted text over a picture of that text."""
    if not inkless:
        return []
    taken, unpainted = _Taken(frame), {word.order for word in inkless}
    for word in words:
        if word.order not in unpainted and word.box is None and word.size < frame.height:
            taken.add(word)
    backed = {word.order for word in inkless if not taken.touches(word) and picture.has_ink(word)}
    if len(backed) > 0.6 * len(words):
        stretches = [
            list(group)
            for over_ink, group in itertools.groupby(inkless, lambda word: word.order in backed)
            if not over_ink
        ]
        return [word for stretch in stretches if len(stretch) >= _SHORTEST_PLANTED for word in stretch]
    lines = [list(group) for _, group in itertools.groupby(inkless, lambda word: round(word.baseline))]
    drawn = {word.order for word in inkless if word.order in backed and picture.has_lettering(word)}
    return [word for line in lines if sum(word.order in drawn for word in line) < 0.75 * len(line) for word in line]
