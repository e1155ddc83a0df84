"""Files made of characters."""

from rolefit.documents.encodings import decode
from rolefit.documents.model import Document
from rolefit.documents.text import tidy


def read(data: bytes, markdown: bool) -> Document:
    return Document("markdown" if markdown else "text", tidy(decode(data)))
