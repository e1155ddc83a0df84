"""Copy some pages of a PDF into a PDF of their own, which holds nothing of the other pages."""

import contextlib
import io
import re

import pypdfium2
import pypdfium2.raw as pdfium

from rolefit.documents.model import DocumentError, Part

# PDFium stamps a new file with the time and a random id. The same pages must always give the same bytes.
_CREATED = re.compile(rb"(?<=/CreationDate\(D:)\d{14}")
_FILE_ID = re.compile(rb"(?<=/ID\[)<[0-9A-F]{32}><[0-9A-F]{32}>")


def cut_pages(data: bytes, first: int, last: int) -> Part | None:
    """Return the pages from `first` to `last`, counted from 1, or None if the PDF lacks them."""
    draft, output = io.BytesIO(), io.BytesIO()
    try:
        with contextlib.closing(pypdfium2.PdfDocument(data)) as whole:
            if not first <= last <= len(whole):
                return None
            with contextlib.closing(pypdfium2.PdfDocument.new()) as part:
                part.import_pages(whole, list(range(first - 1, last)))
                expected = list(map(_text, part))
                for page in part:
                    _drop_unused_resources(page)
                part.save(draft)
        # A new PDF is saved with every object that it ever had, and a loaded one only with those still in use.
        with contextlib.closing(pypdfium2.PdfDocument(draft.getvalue())) as part:
            part.save(output)
            if list(map(_text, part)) != expected:
                raise DocumentError("These pages cannot be cut from the PDF. Print them to a PDF of their own.")
    except pypdfium2.PdfiumError:
        raise DocumentError("The PDF is damaged or needs a password. Ask for another copy.") from None
    undated = _CREATED.sub(b"20000101000000", output.getvalue())
    return Part(_FILE_ID.sub(b"<%s><%s>" % (b"0" * 32, b"0" * 32), undated))


def _text(page: pypdfium2.PdfPage) -> str:
    """An old kind of form borrows its page's fonts, which pruning takes for unused. Its text may then change."""
    with contextlib.closing(page), contextlib.closing(page.get_textpage()) as text:
        return str(text.get_text_range())


def _drop_unused_resources(page: pypdfium2.PdfPage) -> None:
    """Some programs give all pages one list of pictures and forms, so a copied page would carry everybody's.

    PDFium prunes the list of a page that has changed. An object that draws nothing is such a change.
    """
    pdfium.FPDFPage_InsertObject(page, pdfium.FPDFPageObj_CreateNewRect(0, 0, 0, 0))
    page.gen_content()
    page.close()
