"""Read the ZIP package that holds a DOCX or an ODT."""

import io
import posixpath
import zipfile
from collections.abc import Iterator

from rolefit.documents import archives, docx, limits, markup, odt, rtf, trees
from rolefit.documents.formats import format_of
from rolefit.documents.model import Document, DocumentError, part_missed, require_text

_FEW_WORDS = 20
_PAGE_PICTURE_BYTES = 15_000


class OfficePackage:
    def __init__(self, data: bytes) -> None:
        try:
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        except archives.DAMAGE:
            raise DocumentError("The document is damaged or cut short. Ask for another copy.") from None
        self._entries = {entry.filename.replace("\\", "/").lower(): entry for entry in self._archive.infolist()}
        self._bytes_left = limits.XML_BYTES

    def part(self, name: str) -> bytes:
        entry = self._entries.get(name.lower())
        if entry is None:
            return b""
        self._bytes_left -= entry.file_size
        if self._bytes_left < 0:
            raise trees.too_much_markup()
        return archives.load(self._archive, entry)

    def tree(self, name: str) -> trees.Element | None:
        return trees.parse(data) if (data := self.part(name)) else None

    def embedded(self, name: str) -> Document:
        """Read a part that Word converts as it opens the file: a web page, RTF or plain text."""
        format = format_of(data := self.part(name))
        if format not in (None, "rtf"):
            raise DocumentError("Open the file in Word and save it again.")
        return require_text(rtf.read(data) if format else markup.read(data))

    def relations(self, name: str) -> dict[str, tuple[str, str]]:
        """Map the id of each part that this one refers to, to its kind and name. External links are left out."""
        folder, file = posixpath.split(name)
        root = self.tree(posixpath.join(folder, "_rels", f"{file}.rels"))
        return {
            link.get("Id", ""): (
                link.get("Type", "").rpartition("/")[2],
                posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/"),
            )
            for link in (() if root is None else root)
            if link.get("TargetMode") != "External"
        }

    def pictures(self) -> Iterator[bytes]:
        """Yield the pictures that are big enough to be a scanned page."""
        for name in sorted(self._entries, key=lambda name: (len(name), name)):
            is_picture = name.endswith((".png", ".jpg", ".jpeg", ".tif", ".tiff")) and "thumbnail" not in name
            if is_picture and self._entries[name].file_size > _PAGE_PICTURE_BYTES:
                yield self.part(name)


def read(data: bytes) -> Document:
    package = OfficePackage(data)
    document = _text_of(package)
    if len(document.text.split()) < _FEW_WORDS and (pictures := list(package.pictures())):
        return _with_pictures(document, pictures)
    return document


def _text_of(package: OfficePackage) -> Document:
    if package.part("mimetype").startswith(b"application/vnd.oasis.opendocument.text"):
        return odt.read(package.tree("content.xml"), package.tree("styles.xml"))
    main = next(
        (name for kind, name in package.relations("").values() if kind == "officeDocument"), "word/document.xml"
    )
    root = package.tree(main)
    if root is None or trees.name(root) != "document":
        message = "This is an archive, a spreadsheet, slides or a Pages file. Unpack it, or save it as a PDF or DOCX."
        raise DocumentError(message, "unsupported")
    return docx.read(root, package.relations(main), package.tree, package.embedded)


def _with_pictures(document: Document, pictures: list[bytes]) -> Document:
    """Add the text of the pictures, by OCR. People paste a scan into a document when a form asks for DOCX."""
    from rolefit.documents import image  # few documents need it, and it loads Pillow, PDFium and numpy

    try:
        scan = image.read_all(pictures)
    except DocumentError as error:
        if not document.text:
            raise
        return document._replace(warnings=(*document.warnings, part_missed(f"Its pictures were not read. {error}")))
    if not scan.text.strip():
        return document
    text = f"{document.text}\n\n{scan.text}".strip()
    pages = (scan.pages[0]._replace(start=0, end=len(text)),)
    return document._replace(
        text=text, pages=pages, warnings=scan.warnings, headline=document.headline or scan.headline
    )
