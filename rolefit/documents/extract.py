"""Tell a file's format from its content, and hand it to that format's reader. Each reader loads when first needed."""

import importlib
import re

from rolefit.decoding import NotTextError
from rolefit.documents import limits
from rolefit.documents.model import Document, DocumentError
from rolefit.documents.text import tidy

_MARKDOWN = (".md", ".markdown")
EXTENSIONS = frozenset(
    {".pdf", ".docx", ".docm", ".dotx", ".doc", ".odt", ".fodt", ".rtf", ".html", ".htm", ".xhtml", ".mht", ".mhtml"}
    | {".txt", ".text", *_MARKDOWN}
    | {".png", ".jpg", ".jpeg", ".tif", ".tiff", ".bmp", ".gif", ".webp"}
)

_SIGNATURE = re.compile(
    rb"(?P<package>PK\x03\x04|PK\x05\x06)|(?P<doc>\xd0\xcf\x11\xe0)"
    rb"|(?P<image>\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|GIF8[79]a|RIFF....WEBP|BM....\0\0\0\0)"
    rb"|(?P<other>Rar!\x1a|7z\xbc\xaf|\x1f\x8b|....ftyp(?:hei|mif|avif)|\xffWPC|%!PS)"
    rb"|(?:\xef\xbb\xbf)?\s{0,64}(?:(?P<rtf>\{\\rtf)|(?P<pdf>%PDF-\d))",
    re.DOTALL,
)
_MARKUP = re.compile(r"\s{0,4096}(?:<[a-zA-Z!?]|(?i:MIME-Version:|From: <Saved by))")
_ORDINARY = bytes(range(0x20, 0x7F)) + b"\n\t"
_NOT_CONTROLS = _ORDINARY + b"\r" + bytes(range(0x80, 0x100))


def extract(data: bytes, name: str = "") -> Document:
    """What a person sees in the file. `name` only tells Markdown from text. Raises DocumentError.

    A damaged file can crash or hang a parser, so run this in a `WorkerPool`.
    """
    if len(data) > limits.FILE_BYTES:
        raise DocumentError(
            f"The file is over {limits.FILE_BYTES // limits.MIB} MB. Ask for a smaller copy.", "too_large"
        )
    document = extract_plain(data, name) or _read(data, name)
    if document.text.strip():
        return document
    if document.hidden_text:
        raise DocumentError("All the text in the file is hidden from view. Open it to check, or ask for another copy.")
    raise DocumentError(f"The file {'has no text in it' if data else 'is empty'}. Ask for another copy.")


def extract_plain(data: bytes, name: str = "") -> Document | None:
    """What `extract` gives for ordinary UTF-8 text, at almost no cost. None for any other file."""
    unusual = data.translate(None, _ORDINARY)
    if unusual.translate(None, _NOT_CONTROLS) or len(data) > limits.FILE_BYTES or _reader(data):
        return None
    try:
        text = tidy(data.decode()) if unusual else data.decode()
    except UnicodeDecodeError:
        return None
    markdown = name.lower().endswith(_MARKDOWN)
    if not text or text.isspace() or _MARKUP.match(text) or (markdown and "<" in text):
        return None
    return Document("markdown" if markdown else "text", text)


def _reader(data: bytes) -> str | None:
    if found := _SIGNATURE.match(data):
        return found.lastgroup
    # Web servers and mail gateways put a few lines before a PDF's header, and viewers put up with it.
    return "pdf" if data.find(b"%PDF-", 0, 1024) >= 0 and b"endobj" in data else None


def _read(data: bytes, name: str) -> Document:
    reader = _reader(data)
    if reader == "other":
        raise DocumentError("This type of file cannot be read. Unpack it, or save it as a PDF or DOCX.", "unsupported")
    if reader:
        module = importlib.import_module(f"rolefit.documents.{'pdf.reader' if reader == 'pdf' else reader}")
        document: Document = module.read(data)
        return document
    from rolefit.documents import markup

    try:
        return markup.read(data, markdown=name.lower().endswith(_MARKDOWN))
    except NotTextError:
        raise DocumentError("The file is damaged, or is not a document. Ask for it again, as a PDF or DOCX.") from None
