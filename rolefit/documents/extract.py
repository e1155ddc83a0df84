"""Hand a file to the reader for its format. Each reader loads when first needed, since their libraries load slowly."""

import importlib
import re

from rolefit.documents import limits
from rolefit.documents.formats import format_of
from rolefit.documents.model import Document, DocumentError, file_too_large, require_text
from rolefit.documents.non_text import may_have_pictures
from rolefit.documents.text import tidy

_MARKDOWN = (".md", ".markdown")
EXTENSIONS = frozenset(
    {".pdf", ".docx", ".docm", ".dotx", ".doc", ".odt", ".fodt", ".rtf", ".html", ".htm", ".xhtml", ".mht", ".mhtml"}
    | {".txt", ".text", *_MARKDOWN}
    | {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp"}
)

_MARKUP = re.compile(r"\s{0,4096}(?:<[a-zA-Z!?]|(?i:MIME-Version:|From: <Saved by))")
_ORDINARY = bytes(range(0x20, 0x7F)) + b"\n\t"
_NOT_CONTROLS = _ORDINARY + b"\r" + bytes(range(0x80, 0x100))


def extract(data: bytes, name: str = "") -> Document:
    """Return the text that a person sees in the file. `name` only tells Markdown from text. Raises DocumentError.

    A damaged file can crash or hang a parser, so run this in a `ReaderPool`.
    """
    if len(data) > limits.FILE_BYTES:
        raise file_too_large()
    if not data:
        raise DocumentError("The file is empty. Ask for another copy.")
    return extract_plain(data, name) or require_text(_read(data, name))


def extract_plain(data: bytes, name: str = "") -> Document | None:
    """Return what `extract` would for ordinary UTF-8 text, without loading a library. Return None for other files."""
    unusual = data.translate(None, _ORDINARY)
    if unusual.translate(None, _NOT_CONTROLS) or len(data) > limits.FILE_BYTES or format_of(data):
        return None
    try:
        text = tidy(data.decode()) if unusual else data.decode()
    except UnicodeDecodeError:
        return None
    markdown = name.lower().endswith(_MARKDOWN)
    if not text or text.isspace() or _MARKUP.match(text) or (markdown and "<" in text) or may_have_pictures(text):
        return None
    return Document("markdown" if markdown else "text", text)


def _read(data: bytes, name: str) -> Document:
    format = format_of(data) or "markup"
    if format == "other":
        raise DocumentError("This type of file cannot be read. Unpack it, or save it as a PDF or DOCX.", "unsupported")
    read = importlib.import_module(f"rolefit.documents.{'pdf.reader' if format == 'pdf' else format}").read
    document: Document = read(data, markdown=name.lower().endswith(_MARKDOWN)) if format == "markup" else read(data)
    return document
