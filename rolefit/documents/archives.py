"""The files in a ZIP."""

import contextlib
import functools
import io
import unicodedata
import zipfile
import zlib

from rolefit.documents.model import DocumentError, Packed

DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError, OverflowError, OSError)
"""What zipfile raises for a damaged archive."""

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
# zipfile unpacks bzip2 and LZMA with no bound on the output, so a few bytes of them could fill the memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def unpack(source: io.BufferedIOBase) -> list[Packed]:
    try:
        archive = zipfile.ZipFile(source)
    except PermissionError:
        raise
    except DAMAGE:
        raise DocumentError("The ZIP is damaged or cut short. Download it again.") from None
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    legacy = _legacy_encoding([entry.filename.encode("cp437") for entry in entries if _is_legacy(entry)])
    return [
        Packed(_name(entry, legacy), entry.file_size, functools.partial(load, archive, entry), _refusal(entry))
        for entry in entries
    ]


def load(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    """Never more than the size that the entry declares, whatever its data unpacks to."""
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
    """Whether the name is in a code page that the archive does not state. zipfile then reads it as cp437."""
    try:
        return not entry.flag_bits & _UTF8_NAME and not entry.filename.encode("cp437").isascii()
    except UnicodeEncodeError:
        return False


def _name(entry: zipfile.ZipInfo, legacy: str) -> str:
    if not _is_legacy(entry):
        return entry.filename
    raw = entry.filename.encode("cp437")
    with contextlib.suppress(UnicodeDecodeError):
        return raw.decode()  # macOS and Info-ZIP write UTF-8 without saying so
    return raw.decode(legacy, "replace")


def _legacy_encoding(names: list[bytes]) -> str:
    """Windows writes names in its own language's DOS code page. Take the one in which they look most like words."""
    sample = b" ".join(names[:200])
    pages = ("cp850", "cp1252", "cp852", "cp866", "cp932", "cp949", "gbk", "cp950")
    return min(pages, key=lambda page: _oddness(sample.decode(page, "replace")))


def _oddness(text: str) -> float:
    oddness = 0.0
    for before, character in zip(f" {text}", text, strict=False):
        script, script_before = (unicodedata.name(each, "?").split()[0] for each in (character, before))
        if not character.isascii() and (not character.isalpha() or script == "HALFWIDTH"):
            oddness += 2
        elif character.isalpha() and before.isalpha() and not (before + character).isascii():
            oddness += (script == "LATIN") != (script_before == "LATIN") or {script, script_before} == {"CJK", "HANGUL"}
            oddness += before.islower() and character.isupper()
            oddness += 0.5 * (script == "LATIN" and not before.isascii() and not character.isascii())
    return oddness
