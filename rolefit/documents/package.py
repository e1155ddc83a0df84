"""DOCX."""

import io
import zipfile

from lxml import etree

from rolefit.documents.model import Document, DocumentError


def read(data: bytes) -> Document:
    try:
        root = etree.fromstring(zipfile.ZipFile(io.BytesIO(data)).read("word/document.xml"))
    except Exception:
        raise DocumentError("The file is damaged.") from None
    return Document("docx", "\n".join("".join(t.text or "" for t in p.iter("{*}t")) for p in root.iter("{*}p")))
