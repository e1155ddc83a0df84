"""Bytes to characters, in whichever encoding they were saved."""

import codecs
import contextlib
import functools
import re
from importlib import resources

from rolefit.documents.model import DocumentError

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_OTHER_SCRIPTS = [
    "cp932",
    "euc_jp",
    "gb18030",
    "cp950",
    "cp949",
    "cp1251",
    "koi8_r",
    "cp1253",
    "cp1255",
    "cp1256",
    "cp874",
]
_SAMPLE = 64 * 1024
_CONTROLS = re.compile("[\0-\x08\x0e-\x19\x1c-\x1f]")
_SYMBOL_IN_WORD = re.compile(r"(?<=[a-zA-Z])[^\0-\x7f’´–—·•…®™\xa0\xad](?=[a-z])|(?<=[a-z])[¿¡¹³]|[£¥¯](?=[a-z]{2})")
_ESCAPED = re.compile("[\udc80-\udcff]")


def decode(data: bytes, declared: str | None = None) -> str:
    """The text. A `declared` encoding counts only where the bytes are not plainly Unicode: labels often lie."""
    text = _as_unicode(data)
    if text is None and declared:
        with contextlib.suppress(LookupError, ValueError):
            name = codecs.lookup(declared).name
            if not name.startswith("utf"):
                text = data.decode({"iso8859-1": "cp1252", "gb2312": "gb18030", "shift_jis": "cp932"}.get(name, name))
    if text is None:
        _refuse_binary(data[:_SAMPLE].decode("latin-1"))
        text = data.decode(_code_page(data[:_SAMPLE]), "replace")
    _refuse_binary(text[:_SAMPLE])
    return text.lstrip("\ufeff")


def _refuse_binary(sample: str) -> None:
    sample = sample.rstrip("\0")
    if len(_CONTROLS.findall(sample)) > max(1, len(sample) // 50):
        raise DocumentError("The file is damaged, or is not a document. Ask for it again, as a PDF or DOCX.")


def _as_unicode(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, "replace")
    head = data[:4096].rstrip(b"\0")
    even, odd = head[::2].count(0), head[1::2].count(0)
    if max(even, odd) > max(len(head) / 30, 8 * min(even, odd), 2):
        return data.decode("utf-16-be" if even > odd else "utf-16-le", "replace")
    if b"\x1b$B" in head and data.isascii():
        return data.decode("iso2022_jp_ext", "replace")
    text = data.decode("utf-8", "surrogateescape")
    stray = len(_ESCAPED.findall(text))
    if not stray:
        return text
    # UTF-8 with a few characters pasted in from a Windows program.
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * stray or data.startswith(codecs.BOM_UTF8):
        return _ESCAPED.sub(lambda found: bytes([ord(found[0]) - 0xDC00]).decode("cp1252", "replace"), text)
    return None


def _code_page(sample: bytes) -> str:
    """In the Latin script, a byte past ASCII stands alone or in a pair. In the others, they come in long runs."""
    runs = re.findall(rb"[\x80-\xff]+", sample)
    wide = re.findall(rb"(?:[\x81-\xfe][\x40-\xfe]){2,}", sample)
    in_runs = sum(len(run) for run in runs if len(run) > 2 and len(set(run)) > 1)
    # Shift JIS and Big5 have second bytes within ASCII, which break up their runs.
    in_pairs = sum(len(run) for run in wide if len(run) > 4 and len(set(run)) > 3) / 2
    if max(in_runs, in_pairs) > 0.3 * sum(map(len, runs)):
        korean = re.sub("[\0-\x7f]", "", sample.decode("euc_kr", "replace"))
        if len(re.findall("[가-힣]", korean)) > 0.9 * len(korean) > 3:
            return "cp949"  # on a few lines, the detector takes it for Thai
        from charset_normalizer import from_bytes

        words = b" ".join(word for word in sample.split()[:5000] if not word.isascii())
        whole = words if len(sample) < _SAMPLE else words.rpartition(b" ")[0] or words
        if best := from_bytes(whole, cp_isolation=_OTHER_SCRIPTS, threshold=0.5, enable_fallback=False).best():
            return best.encoding
    return min(_alphabets(), key=lambda page: _oddness(sample.decode(page, "replace"), page))


def _oddness(text: str, page: str) -> float:
    """How unlike any one language the text is. General detectors take Western names for Czech; this does not."""
    letters = [letter for letter in re.findall(r"[^\0-\x7f]", text) if letter.isalpha() and letter not in "ªº"]
    foreign = min(
        sum(letter not in alphabet and letter.lower() not in alphabet for letter in letters)
        for alphabet in _alphabets()[page]
    )
    broken = len(re.findall("[\ufffd\x80-\x9f]", text))
    symbols_in_words = sum(not sign.isalpha() for sign in _SYMBOL_IN_WORD.findall(text))
    capitals_in_words = sum(letter.isupper() for letter in re.findall(r"(?<=[a-z])[^\0-\x7f]", text))
    prior = 0 if page == "cp1252" else 2.5 + 0.03 * len(letters)
    return foreign + 3 * (broken + symbols_in_words + capitals_in_words) + prior


@functools.cache
def _alphabets() -> dict[str, list[str]]:
    lines = resources.files("rolefit.documents").joinpath("data/alphabets.txt").read_text("utf-8").splitlines()
    return {line.split()[0]: line.split()[1:] for line in lines if not line.startswith("#")}
