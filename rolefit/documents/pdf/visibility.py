"""Which of a page's words a person can see, judged from the rendered page.

One grey rendering clears nearly every word. For the rest, the page is rendered with and without them: a word that
changes nothing is hidden, whether by its colour, its rendering mode, a clip, or something drawn over it.
"""

import ctypes
import itertools
from collections import defaultdict

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageChops, ImageStat

from rolefit.documents.flow import TINY_POINTS
from rolefit.documents.pdf import calls
from rolefit.documents.pdf.frame import PageFrame
from rolefit.documents.pdf.model import PageWord
from rolefit.documents.pdf.picture import PagePicture, render, switched_off
from rolefit.documents.text import has_words

_ZOOM = 1.5
_LEAST_CHANGE = 13
"""Of 255. Hairline type in pale grey changes a pixel by about 20."""
_PLAIN_CONTRAST = 28
_PAINTED = (pdfium.FPDF_TEXTRENDERMODE_FILL, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)
_CELL = 2
FEW_WORDS = 60
"""A page with no more printed words than this may be a scan with a stamp on it."""
_SHORTEST_PLANTED = 3
"""Hidden text has at least this many words in a row. A scan's text layer has only stray words on blank paper."""


def sort_words(
    page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: PageFrame, picture: PagePicture, words: list[PageWord]
) -> tuple[list[PageWord], list[PageWord]]:
    """Split the words into those that a person can see and those that are hidden."""
    words = _without_doubles(words)
    legible = [word for word in words if word.size >= TINY_POINTS and _is_on_page(word, frame)]
    lettered = [word for word in legible if has_words(word.text)]
    covered = _overdrawn(lettered, frame)
    paint = _TextColours(text)
    doubtful = [word for word in lettered if word.order in covered or not _is_plain(word, paint, picture)]
    inkless = [
        word for word in _inkless(page, text, frame, doubtful) if not _lacks_its_font(word, text, paint, picture)
    ]
    unseen = {word.order for word in _without_text_layer(inkless, lettered, picture, frame)}
    unseen |= {word.order for word in words} - {word.order for word in legible}
    for before, word in itertools.pairwise(words):  # a mark is too slight to judge, and goes with its neighbour
        if before.order in unseen and not has_words(word.text) and abs(before.baseline - word.baseline) < 1:
            unseen.add(word.order)
    return [word for word in words if word.order not in unseen], [word for word in words if word.order in unseen]


def _is_on_page(word: PageWord, frame: PageFrame) -> bool:
    return word.right > 0 and word.left < frame.width and 0 < (word.top + word.bottom) / 2 < frame.height


def _without_doubles(words: list[PageWord]) -> list[PageWord]:
    """Keep only the top copy of a word that is drawn twice, as for a shadow, an outline or imitation bold."""
    doubles = set()
    for one, other in itertools.pairwise(sorted(words, key=lambda word: (word.text, word.baseline + word.left / 50))):
        if (
            one.text == other.text
            and abs(one.baseline - other.baseline) < 0.2 * one.size
            and abs(one.left - other.left) < min(0.2 * one.size, (one.right - one.left) / 2)
        ):
            doubles.add(min(one.order, other.order))
    return [word for word in words if word.order not in doubles]


class _Occupancy:
    """The parts of a page that have letters on them. A row has a bit for each point across."""

    def __init__(self, frame: PageFrame) -> None:
        self._width = int(frame.width) + 1
        self._rows: defaultdict[int, int] = defaultdict(int)

    def _bits(self, word: PageWord) -> int:
        left, right = int(word.left) + 1, min(self._width, int(word.right) - 1)
        return (1 << right) - (1 << max(0, left)) if right > left and right > 0 else 0

    def add(self, word: PageWord) -> None:
        bits = self._bits(word)
        for y in range(max(0, int(word.top // _CELL)), int(word.baseline // _CELL) + 1):
            self._rows[y] |= bits

    def touches(self, word: PageWord) -> bool:
        row = self._rows[int((word.baseline - 0.3 * word.size) // _CELL)]
        return (row & self._bits(word)).bit_count() > 2


def _overdrawn(words: list[PageWord], frame: PageFrame) -> set[int]:
    """Return the words that lie under later ones, whose ink could be taken for theirs."""
    taken, under = _Occupancy(frame), set()
    for word in reversed(words):
        if word.box is None and word.size < frame.height:
            if taken.touches(word):
                under.add(word.order)
            taken.add(word)
    return under


class _TextColours:
    """Looks up the colour of words, once for each of the page's text objects."""

    def __init__(self, text: pypdfium2.PdfTextPage) -> None:
        self._text = text.raw
        self._known: dict[int, tuple[float, float]] = {}
        self._channels = (ctypes.c_uint * 4)()
        self._pointers = [ctypes.byref(self._channels, n * ctypes.sizeof(ctypes.c_uint)) for n in range(4)]

    def of(self, word: PageWord) -> tuple[float, float]:
        """Return the word's grey level, from 0 to 255, and its opacity, from 0 to 1."""
        key = calls.object_of(self._text, word.order)
        if key not in self._known:
            calls.fill_colour(found := ctypes.c_void_p(key), *self._pointers)
            red, green, blue, alpha = self._channels
            painted = calls.render_mode(found) in _PAINTED
            self._known[key] = 0.3 * red + 0.59 * green + 0.11 * blue, painted * alpha / 255
        return self._known[key]


def _is_plain(word: PageWord, paint: _TextColours, picture: PagePicture) -> bool:
    """True if the word is clearly visible: its colour contrasts with a flat background, and the page shows it."""
    paper, middle = picture.paper(word), picture.middle(word)
    if word.box or paper is None or not middle:
        return False
    shade, opacity = paint.of(word)
    ink = max(middle) - paper if shade > paper else paper - min(middle)
    contrast = abs(shade - paper) * opacity
    return contrast >= _PLAIN_CONTRAST and _PLAIN_CONTRAST / 2 <= ink <= contrast + 16


def _lacks_its_font(word: PageWord, text: pypdfium2.PdfTextPage, paint: _TextColours, picture: PagePicture) -> bool:
    """True if the word is blank only because this machine lacks its font, as is common for Chinese or Korean."""
    if max(word.text) < "\u0370":
        return False
    (shade, opacity), paper = paint.of(word), picture.paper(word)
    font = pdfium.FPDFTextObj_GetFont(pdfium.FPDFText_GetTextObject(text.raw, word.order))
    return (
        paper is not None
        and abs(shade - paper) * opacity >= _PLAIN_CONTRAST
        and not pdfium.FPDFFont_GetIsEmbedded(font)
    )


def _inkless(
    page: pypdfium2.PdfPage, text: pypdfium2.PdfTextPage, frame: PageFrame, words: list[PageWord]
) -> list[PageWord]:
    """Return the words whose removal makes no visible difference to the rendered page."""
    objects = [
        found
        for word in words
        for index in range(word.order, word.last + 1)
        if (found := pdfium.FPDFText_GetTextObject(text.raw, index))
    ]
    if all(pdfium.FPDFTextObj_GetTextRenderMode(each) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE for each in objects):
        return words
    band = max(0, int(min(word.top for word in words))), int(min(frame.height, max(word.bottom for word in words))) + 1
    shown = render(page, frame, _ZOOM, band=band)
    with switched_off(objects):
        bare = render(page, frame, _ZOOM, band=band)
    return [word for word in words if not _stands_out(word, shown, bare, band[0])]


def _stands_out(word: PageWord, shown: Image.Image, bare: Image.Image, offset: int) -> bool:
    """True if the word moves any pixel further from the background's colour. White text over black text does not."""
    edges = (max(0, word.left), max(0, word.top - offset), word.right, word.bottom - offset)
    left, top, right, bottom = (round(edge * _ZOOM) for edge in edges)
    box = left, top, max(left + 1, min(right, shown.width)), max(top + 1, min(bottom, shown.height))
    with_word, without = shown.crop(box), bare.crop(box)
    if with_word.tobytes() == without.tobytes():
        return False
    paper = Image.new("RGB", without.size, tuple(map(int, ImageStat.Stat(without).median)))
    gain = ImageChops.subtract(ImageChops.difference(with_word, paper), ImageChops.difference(without, paper))
    return max(gain.tobytes()) >= _LEAST_CHANGE


def _without_text_layer(
    inkless: list[PageWord], words: list[PageWord], picture: PagePicture, frame: PageFrame
) -> list[PageWord]:
    """Return the invisible words that are really hidden, leaving out a text layer over a picture of that text."""
    if not inkless:
        return []
    taken, unpainted = _Occupancy(frame), {word.order for word in inkless}
    for word in words:
        if word.order not in unpainted and word.box is None and word.size < frame.height:
            taken.add(word)
    backed = {word.order for word in inkless if not taken.touches(word) and picture.has_ink(word)}
    if len(words) - len(inkless) < min(FEW_WORDS, len(inkless)):
        if len(backed) < 0.6 * len(inkless):
            return inkless  # the layer is out of place, or false, and OCR must tell which
        groups = itertools.groupby(inkless, lambda word: word.order in backed)
        stretches = [list(group) for over_ink, group in groups if not over_ink]
        planted = [each for each in stretches if sum(len(word.text) > 2 for word in each) >= _SHORTEST_PLANTED]
        return [word for stretch in planted for word in stretch]
    lines = [list(group) for _, group in itertools.groupby(inkless, lambda word: round(word.baseline))]
    drawn = {word.order for word in inkless if word.order in backed and picture.has_lettering(word)}
    return [word for line in lines if sum(word.order in drawn for word in line) < 0.75 * len(line) for word in line]
