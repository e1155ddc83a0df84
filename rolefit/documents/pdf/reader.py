"""Read a PDF page by page, by OCR where a page's text is missing or garbled."""

import contextlib
import itertools
import re

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import ImageDraw, ImageFilter

from rolefit.documents import limits, ocr
from rolefit.documents.model import Document, DocumentError, part_missed
from rolefit.documents.pdf import font_map, lines, spelling, visibility
from rolefit.documents.pdf.frame import PageFrame, frame_of
from rolefit.documents.pdf.glyphs import glyphs_of
from rolefit.documents.pdf.model import PageWord
from rolefit.documents.pdf.pages import PageLines, assemble
from rolefit.documents.pdf.picture import PagePicture, portraits, render, switched_off
from rolefit.documents.pdf.words import words_of
from rolefit.documents.text import has_words, tidy, without_icons

# These break a line only at a hyphen that the author typed.
_KEEPS_WORDS_WHOLE = re.compile(
    r"(?i)skia|microsoft|\bqt\b|office|google|canva|weasyprint|reportlab|cairo|pdfkit|fpdf|jspdf"
)
_FILLED_IN = (pdfium.FPDF_ANNOT_WIDGET, pdfium.FPDF_ANNOT_FREETEXT)
_EDGE_PIXELS = 1500
"""Three lines of print have about this many edge pixels, at a pixel to the point."""
_OCR_ZOOM = 300 / 72
_OCR_PIXELS = 25_000_000


def read(data: bytes) -> Document:
    try:
        with contextlib.closing(pypdfium2.PdfDocument(data)) as pdf:
            if len(pdf) > limits.PAGES:
                raise DocumentError(
                    f"The PDF has over {limits.PAGES} pages. Split it, one applicant to a file.", "too_large"
                )
            return _PdfReader(pdf).read()
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise DocumentError("The PDF needs a password. Ask for a copy without one.") from None
        raise DocumentError("The PDF is damaged or cut short. Ask for another copy.") from None


class _PdfReader:
    def __init__(self, pdf: pypdfium2.PdfDocument) -> None:
        self._pdf = pdf
        self._hidden: list[str] = []
        self._warnings: list[str] = []
        self._ocr_pages = self._rereads = 0

    def read(self) -> Document:
        sheets = [self._sheet(index) for index in range(len(self._pdf))]
        document = assemble("pdf", sheets, breaks_words=not _KEEPS_WORDS_WHOLE.search(self._producer()))
        if "\ufffd" in document.text:
            self._warnings.append("Some letters are missing from the PDF's fonts, and are shown as \ufffd.")
        # A browser draws the line at a page break on both pages, clipped on one. What is also shown conceals nothing.
        shown = _letters(" ".join(line.text for sheet in sheets for line in sheet.lines))
        hidden = [text for text in self._hidden if len(_letters(text)) > 1 and _letters(text) not in shown]
        return document._replace(hidden_text="\n".join(hidden), warnings=(*document.warnings, *self._warnings))

    def _producer(self) -> str:
        try:
            return str(self._pdf.get_metadata_value("Producer"))
        except UnicodeError:
            return ""

    def _sheet(self, index: int) -> PageLines:
        with contextlib.closing(self._page(index)) as page, contextlib.closing(page.get_textpage()) as text:
            frame = frame_of(page, text)
            glyphs = glyphs_of(page, text, frame)
            words = words_of(glyphs) if glyphs else []
            with switched_off(list(portraits(page, frame, words)) if len(words) >= visibility.FEW_WORDS else []):
                picture = PagePicture(render(page, frame, 1, grey=True))
                seen, hidden = visibility.sort_words(page, text, frame, picture, words)
            garbled = spelling.is_garbled(seen)
            if garbled or (len(seen) < visibility.FEW_WORDS and _has_other_print(picture, seen)):
                scanned = self._recognise(
                    page, frame, index + 1, garbled=garbled, has_text=len(seen) > visibility.FEW_WORDS / 4
                )
                if garbled or len(scanned) > 1.5 * len(seen) + 3:
                    self._note_hidden([] if _agree(hidden, scanned) or spelling.is_garbled(hidden) else hidden)
                    return PageLines(lines.pieces(scanned), frame.height, ocr=True)
            elif scanned := self._reread(page, frame, index + 1, font_map.misread_words(seen)):
                self._note_hidden(hidden)
                return PageLines(lines.pieces(scanned), frame.height, ocr=True)
        self._note_hidden(hidden)
        return PageLines(lines.pieces(seen, picture), frame.height, words=seen)

    def _page(self, index: int) -> pypdfium2.PdfPage:
        """Load a page, with the text of its form fields and text boxes flattened into it."""
        page = self._pdf[index]
        kinds = set()
        for place in range(pdfium.FPDFPage_GetAnnotCount(page)):
            annotation = pdfium.FPDFPage_GetAnnot(page, place)
            kinds.add(pdfium.FPDFAnnot_GetSubtype(annotation))
            pdfium.FPDFPage_CloseAnnot(annotation)
        if kinds.isdisjoint(_FILLED_IN):
            return page
        pdfium.FPDFPage_Flatten(page, pdfium.FLAT_NORMALDISPLAY)
        page.close()
        return self._pdf[index]

    def _recognise(
        self, page: pypdfium2.PdfPage, frame: PageFrame, number: int, *, garbled: bool, has_text: bool
    ) -> list[PageWord]:
        """Read a page by OCR. A failure refuses the file on page 1, and only warns later, where certificates come."""
        self._ocr_pages += 1
        if self._ocr_pages > limits.OCR_PAGES:
            raise ocr.too_many_pages()
        try:
            words = _by_ocr(page, frame)
            if garbled and not words:
                raise DocumentError("OCR could not read it either. Ask for another copy.")
        except DocumentError as error:
            cause = f"Page {number} " + ("has a garbled font." if garbled else "is a scan, or holds a picture.")
            if garbled or (number == 1 and not has_text):
                raise DocumentError(f"{cause} {error}", error.kind) from None
            self._warnings.append(part_missed(f"{cause} {error}"))
            return []
        if not words and not has_text:
            self._warnings.append(part_missed(f"Page {number} is a picture in which no text could be read."))
        return words

    def _reread(self, page: pypdfium2.PdfPage, frame: PageFrame, number: int, suspected: set[str]) -> list[PageWord]:
        """Return the page as OCR reads it, if that shows the words which its font is suspected of misreporting."""
        if not suspected:
            return []
        self._rereads += 1
        try:
            if self._rereads > limits.OCR_PAGES:
                raise ocr.too_many_pages()
            words = _by_ocr(page, frame)
        except DocumentError as error:
            self._warnings.append(part_missed(f"Page {number} has a font that may report a wrong letter. {error}"))
            return []
        drawn = set(re.findall("[a-z]+", " ".join(word.text for word in words).lower()))
        return words if 2 * len(suspected & drawn) > len(suspected) else []

    def _note_hidden(self, words: list[PageWord]) -> None:
        for _, line in itertools.groupby(words, lambda word: round(word.baseline)):
            text = " ".join(without_icons(tidy(" ".join(word.text for word in line))).split())
            if has_words(text):
                self._hidden.append(text)


def _by_ocr(page: pypdfium2.PdfPage, frame: PageFrame) -> list[PageWord]:
    zoom = min(_OCR_ZOOM, (_OCR_PIXELS / (frame.width * frame.height)) ** 0.5)
    return ocr.recognise(render(page, frame, zoom, grey=True), zoom)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text).casefold()


def _has_other_print(picture: PagePicture, words: list[PageWord]) -> bool:
    """True if the page has fine detail that its text does not account for: a scan, or letters drawn as outlines."""
    edges = picture.image.filter(ImageFilter.FIND_EDGES)
    draw = ImageDraw.Draw(edges)
    draw.rectangle((0, 0, edges.width - 1, edges.height - 1), outline=0, width=2)
    for word in words:
        draw.rectangle((word.left - 2, word.top - word.size / 3, word.right + 2, word.bottom + word.size / 3), fill=0)
    # Rules and the borders of panels are edges too, but straight ones, which this filter cancels.
    corners = edges.filter(ImageFilter.Kernel((3, 3), (1, -2, 1, -2, 4, -2, 1, -2, 1), scale=4))
    return sum(corners.histogram()[40:]) > (_EDGE_PIXELS if words else _EDGE_PIXELS / 30)


def _agree(layer: list[PageWord], scanned: list[PageWord]) -> bool:
    """True if the invisible words match what OCR read, and so are the scan's own text layer."""
    read = {_letters(word.text) for word in scanned}
    return sum(_letters(word.text) in read for word in layer) >= 0.7 * len(layer)
