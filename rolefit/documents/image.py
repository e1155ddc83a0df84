"""Read scans and photographs of pages, by OCR."""

import io
import itertools
from collections.abc import Iterable, Iterator

from PIL import Image, ImageOps, ImageSequence

from rolefit.documents import limits, ocr
from rolefit.documents.model import Document, DocumentError
from rolefit.documents.pdf import lines
from rolefit.documents.pdf.pages import PageLines, assemble

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF", "WEBP")
_PAGE_POINTS = 600
_WIDTHS = (1800, 2600)
"""Pixels across a page, between which OCR reads best."""


def read(data: bytes) -> Document:
    document = read_all([data])
    if not document.text:
        raise DocumentError("No text could be read in the picture. If it is a resume, ask for a sharper copy or a PDF.")
    return document


def read_all(files: Iterable[bytes]) -> Document:
    pages = list(itertools.islice((page for data in files for page in _pages(data)), limits.OCR_PAGES + 1))
    if len(pages) > limits.OCR_PAGES:
        raise ocr.too_many_pages()
    try:
        return assemble("image", [_sheet(page) for page in pages])
    except DocumentError as error:
        raise DocumentError(f"The file is a picture. {error}", error.kind) from None


def _sheet(page: Image.Image) -> PageLines:
    zoom = min(page.size) / _PAGE_POINTS if page.width < 1.6 * page.height else page.width / _PAGE_POINTS
    return PageLines(lines.pieces(ocr.recognise(page, zoom)), page.height / zoom, ocr=True)


def _pages(data: bytes) -> Iterator[Image.Image]:
    too_large = DocumentError(
        f"The picture has over {limits.IMAGE_PIXELS // 10**6} megapixels. Ask for a smaller copy.", "too_large"
    )
    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as file:
            for frame in ImageSequence.Iterator(file) if file.format == "TIFF" else [file]:
                if frame.width * frame.height > limits.IMAGE_PIXELS:
                    raise too_large
                yield _prepared(frame)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError):
        raise DocumentError("The picture is damaged or cut short. Ask for another copy.") from None


def _prepared(frame: Image.Image) -> Image.Image:
    """Turn the picture upright, make it grey on white, and scale it to suit OCR."""
    across, down = frame.info.get("dpi") or (1, 1)
    page = ImageOps.exif_transpose(frame)
    if page.has_transparency_data:
        page = Image.alpha_composite(Image.new("RGBA", page.size, "white"), page.convert("RGBA"))
    page = (page.point(lambda shade: shade / 256) if page.mode.startswith("I;16") else page).convert("L")
    stretch = 2 if down and 1.8 < across / down < 2.2 else 1  # a fax has half as many rows as columns to the inch
    scale = min(max(page.width, _WIDTHS[0]), _WIDTHS[1]) / page.width
    scale = min(scale, 3, 12_000 / (page.height * stretch))
    return page.resize(
        (max(1, round(page.width * scale)), max(1, round(page.height * scale * stretch))), Image.Resampling.BICUBIC
    )
