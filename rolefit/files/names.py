"""File names: which types are served, and how a name is spelt on the wire and on disk."""

import fnmatch
import functools
import os
import re
import unicodedata
from collections.abc import Callable

from rolefit.documents.containers import CONTAINER_EXTENSIONS
from rolefit.documents.parts import RESUME_EXTENSIONS

TEXT_EXTENSIONS = frozenset({".txt", ".text", ".md", ".markdown", ".json", ".csv"})
SERVED_EXTENSIONS = RESUME_EXTENSIONS | CONTAINER_EXTENSIONS

_RAW_BYTE = re.compile("[\udc80-\udcff]")
_SPELT_BYTE = re.compile("\ufffd([89A-F][0-9A-F])")


def extension(path: str) -> str:
    return path[path.rfind(".") :].lower() if "." in path else ""


def is_container(path: str) -> bool:
    return extension(path) in CONTAINER_EXTENSIONS


def printable(name: str) -> str:
    """Spell each byte that is not UTF-8 as U+FFFD and two hex digits, since JSON cannot hold it."""
    return name if name.isascii() else _RAW_BYTE.sub(lambda raw: f"\ufffd{ord(raw[0]) & 0xFF:02X}", name)


def fold(name: str) -> str:
    """Normalise a name, so that all its Unicode spellings are equal."""
    return name if name.isascii() else unicodedata.normalize("NFC", printable(name))


def spelling_on_disk(folder: str, name: str) -> str:
    """Return the folder's entry that `name` stands for, in whichever Unicode form. `name` itself if there is none."""
    if name.isascii():
        return name
    raw = _SPELT_BYTE.sub(lambda spelt: chr(0xDC00 + int(spelt[1], 16)), name)
    for guess in (name, raw, unicodedata.normalize("NFC", raw), unicodedata.normalize("NFD", raw)):
        if os.path.lexists(os.path.join(folder, guess)):
            return guess
    try:
        return next((entry for entry in os.listdir(folder) if fold(entry) == fold(name)), name)
    except OSError:
        return name


@functools.lru_cache(maxsize=16)
def matcher(pattern: str | None) -> Callable[[str], bool]:
    """Compile a glob into a test for relative paths. A pattern without `/` looks at the file's name alone."""
    if not pattern:
        return lambda _: True
    pattern = fold(pattern).removeprefix("./")
    choices = {fnmatch.translate(pattern), fnmatch.translate(pattern.replace("**/", ""))}
    matches = re.compile("|".join(choices), re.IGNORECASE).match
    if "/" in pattern.removeprefix("**/"):
        return lambda path: bool(matches(fold(path)))
    return lambda path: bool(matches(fold(path.rpartition("/")[2])))
