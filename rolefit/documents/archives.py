"""List and unpack the files in a ZIP."""

import io
import zipfile
import zlib
from functools import partial

from rolefit.decoding import NotTextError, decode
from rolefit.documents.model import DocumentError, PackedFile

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError, OSError)
"""What zipfile raises for a damaged archive."""

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# zipfile unpacks bzip2 and LZMA with no bound on the output, so a few bytes of them could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# Windows writes names in the DOS code page of its own language, and macOS in UTF-8. Neither says which.
_NAME_CODE_PAGES = ("cp850", "cp1252", "cp852", "cp866", "cp932", "cp949", "gbk", "cp950")


def unpack(source: io.BufferedIOBase) -> list[PackedFile]:
    try:
        archive = zipfile.ZipFile(source)
    except PermissionError:
        raise
    except DAMAGE:
        raise DocumentError("The ZIP is damaged or cut short. Download it again.") from None
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    names = _decoded_names([entry.filename for entry in entries if _is_legacy(entry)])
    return [
        PackedFile(names.get(e.filename, e.filename), e.file_size, partial(load, archive, e), _refusal(e))
        for e in entries
    ]


def load(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Unpack one entry. It reads no more than the size that the entry declares, which stops a ZIP bomb."""
    if refusal := _refusal(entry):
        raise refusal
    try:
        with archive.open(entry) as file:
            return file.read(entry.file_size + 1)
    except DAMAGE:
        raise DocumentError("The file is damaged and cannot be unpacked. Ask for another copy.") from None


def _refusal(entry: zipfile.ZipInfo) -> DocumentError | None:
    if entry.flag_bits & _ENCRYPTED:
        return DocumentError("The ZIP needs a password. Unpack it with the password first.")
    if entry.compress_type not in _METHODS:
        return DocumentError("The ZIP is packed by an unusual method. Unpack it first.", "unsupported")
    return None


def _is_legacy(entry: zipfile.ZipInfo) -> bool:
    """True if the name is in a code page that the archive does not state. zipfile then reads it as cp437."""
    try:
        return not entry.flag_bits & _UTF8_NAME and not entry.filename.encode("cp437").isascii()
    except UnicodeEncodeError:
        return False


def _decoded_names(names: list[str]) -> dict[str, str]:
    """Map names that zipfile read as cp437 to their true spelling. One name alone is often too short to detect."""
    lines = "\n".join(name.replace("\n", "_") for name in names).encode("cp437")
    try:
        return dict(zip(names, decode(lines, *_NAME_CODE_PAGES).split("\n"), strict=False)) if names else {}
    except NotTextError:
        return {}
