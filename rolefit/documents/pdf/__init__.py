"""PDF."""

import pypdfium2

from rolefit.documents.model import Document, DocumentError
from rolefit.documents.text import tidy


def read(data: bytes) -> Document:
    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError:
        raise DocumentError("The PDF is damaged or needs a password.") from None
    return Document("pdf", tidy("\n".join(page.get_textpage().get_text_range() for page in pdf)))
