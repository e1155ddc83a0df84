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
# macOS puts U+202F before the AM or PM in a screenshot's name. Nobody can see that, so people type a space.
_UNUSUAL_SPACE = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\u3000]")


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


def as_typed(name: str) -> str:
    """Fold a name, and make every kind of space in it a plain one."""
    return name if name.isascii() else _UNUSUAL_SPACE.sub(" ", fold(name))


def spelling_on_disk(folder: str, name: str) -> str:
    """Return the folder's entry that `name` stands for, in any Unicode form and with any kind of space.

    `name` itself if there is none, or if its spaces could stand for those of several entries.
    """
    if name.isascii() and " " not in name:
        return name
    raw = _SPELT_BYTE.sub(lambda spelt: chr(0xDC00 + int(spelt[1], 16)), name)
    for guess in (name, raw, unicodedata.normalize("NFC", raw), unicodedata.normalize("NFD", raw)):
        if os.path.lexists(os.path.join(folder, guess)):
            return guess
    try:
        alike = [entry for entry in os.listdir(folder) if as_typed(entry) == as_typed(name)]
    except OSError:
        return name
    return next((entry for entry in alike if len(alike) == 1 or fold(entry) == fold(name)), name)


def path_on_disk(path: str) -> str:
    """Spell each part of an absolute path as `spelling_on_disk` does."""
    folder, name = os.path.split(path)
    if not name or os.path.lexists(path):
        return path
    folder = path_on_disk(folder)
    return os.path.join(folder, spelling_on_disk(folder, name))


@functools.lru_cache(maxsize=16)
def matcher(pattern: str | None) -> Callable[[str], bool]:
    """Compile a glob into a test for relative paths. A pattern without `/` looks at the file's name alone."""
    if not pattern:
        return lambda _: True
    pattern = as_typed(pattern).removeprefix("./")
    choices = {fnmatch.translate(pattern), fnmatch.translate(pattern.replace("**/", ""))}
    matches = re.compile("|".join(choices), re.IGNORECASE).match
    if "/" in pattern.removeprefix("**/"):
        return lambda path: bool(matches(as_typed(path)))
    return lambda path: bool(matches(as_typed(path.rpartition("/")[2])))
