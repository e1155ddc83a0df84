"""Repair what a PDF's glyphs spell: icons, ligatures, accents and hyphenated words. Also detect garbled fonts."""

import functools
import re
import unicodedata
from collections.abc import Iterable
from importlib import resources

from rolefit.documents.pdf.model import PageWord
from rolefit.documents.text import tidy

_FIRST_ICON = 0xE000

_PICTORIAL = re.compile(
    r"(?i)awesome|icon|dings|dingbat|marvosym|phosphor|material.?symbols|icomoon|fontello|feather|^fa-|^FA\d|ifsym|wasy"
)
# A ligature or dash that the font's map lacks comes as its code in TeX's encodings, or as Calibri's glyph number.
_UNMAPPED = {0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl", 0x15: "–", 0x16: "—", 0x88: "•"}
_UNMAPPED |= {0x0B: "ff", 0x0C: "fi", 0x0E: "ffi", 0x10: "“", 0x11: "”", 0x0F: "•"}
_BULLET_FONTS = re.compile(r"(?i)wingdings|dingbat|wasy")
_CALIBRI = str.maketrans({"Ɵ": "ti", "Ʃ": "tt", "Ō": "ft", "ƞ": "tf", "ƫ": "tti"})
# Adobe's private code points for small capitals and old-style figures.
_VARIANTS = {0xF700 + code: chr(code).upper() for code in (*range(0x30, 0x3A), *range(0x61, 0x7B), *range(0xE0, 0xFF))}
_ACCENTS = dict(
    zip("´`¨ˆ˜ˇ˘˚˙˝¯¸˛", "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u030a\u0307\u030b\u0304\u0327\u0328", strict=True)
)
_LOOSE_ACCENT = re.compile(f"([{''.join(_ACCENTS)}])([a-zA-Zı])")
_LOST = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd-\uffff]")
_LOST_IN_WORD = re.compile(rf"(?<=[a-z]){_LOST.pattern}(?=[a-z])")
_PRESENTATION_FORMS = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc\u2e80-\u2fdf\U0001d400-\U0001d7ff]")


@functools.lru_cache(maxsize=256)
def is_pictorial(font: str) -> bool:
    return bool(_PICTORIAL.search(font))


def is_icon(text: str) -> bool:
    return len(text) == 1 and unicodedata.category(text) == "Co"


def mend(text: str, font: str) -> str:
    if is_pictorial(font):
        return "•" if len(text) == 1 and _BULLET_FONTS.search(font) else chr(_FIRST_ICON + ord(text[0]) % 0x1000)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").translate(_VARIANTS)
    text = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    if len(_LOST.findall(text)) < max(2, len(text) / 3):
        text = text.translate(_UNMAPPED)
    if re.search("(?i)calibri|carlito|cidfont", font) and re.search("[a-z]", text):
        text = text[0].replace("Ɵ", "ti") + text[1:].translate(_CALIBRI)
    text = _LOOSE_ACCENT.sub(_accented, _LOST_IN_WORD.sub("\ufffd", text))
    return text.replace("\xad", "-")  # one that was drawn is a hyphen


def _accented(found: re.Match[str]) -> str:
    """Combine an accent with the letter after it, which is the order in which TeX draws them."""
    letter = unicodedata.normalize("NFC", found[2].replace("ı", "i") + _ACCENTS[found[1]])
    return letter if len(letter) == 1 and found[1] + found[2] not in ("´s", "´m") else found[0]


def is_garbled(words: Iterable[PageWord]) -> bool:
    """True if a font that carries much of the page maps its glyphs to the wrong characters."""
    by_font: dict[str, list[str]] = {}
    for word in words:
        if not is_icon(word.text):
            by_font.setdefault(word.font, []).append(word.text)
    texts = [" ".join(each) for each in by_font.values()]
    return any(map(_is_nonsense, texts)) or (len(texts) > 1 and _is_nonsense(" ".join(texts)))


def _is_nonsense(text: str) -> bool:
    text = re.sub(r"([^\w\s])(?: ?\1){2,}", " ", text)  # leaders, rules and rows of stars
    length = len(text) - text.count(" ")
    if length < 40:
        return False
    if len(text.split()) < 0.8 * length and len(_LOST.findall(text)) > length / 5:
        return True
    if len(re.findall(r"[!\"#$%&*;<=>?@\[\\\]^`{}~¡-¿]", text)) > length / 5:
        return True
    latin = re.findall("[a-z]{5,}", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text.lower())))
    letters = "".join(latin)
    unsayable = len(re.findall("[^aeiouy ]{5}[a-z]*", " ".join(latin)))
    return len(latin) >= 15 and (
        sum(map(letters.count, "aeiouy")) < 0.22 * len(letters) or unsayable > 0.4 * len(latin)
    )


class Dehyphenator:
    """Mends words broken at a line's end, by the document's own spelling where it has the word elsewhere."""

    def __init__(self, words: Iterable[PageWord], *, breaks_words: bool) -> None:
        self._known = set(re.findall(r"\w+(?:-\w+)*", tidy(" ".join(word.text for word in words)).lower()))
        self._breaks_words = breaks_words

    def join(self, before: str, after: str) -> str:
        start, end = re.search(r"([\w-]*[^\W\d_])-$", before[-60:]), re.match(r"[^\W\d_][\w-]*", after)
        if start and end and not self._is_compound(start[1], end[0]):
            return before[:-1] + after
        unspaced = all(
            unicodedata.east_asian_width(each) == "W" and not "가" <= each <= "힣" for each in before[-1] + after[0]
        )
        return before + ("" if unspaced or re.search(r"\w[-/]$|\w[–—]$", before[-2:]) else " ") + after

    def _is_compound(self, start: str, end: str) -> bool:
        if f"{start}{end}".lower() in self._known:
            return False
        if f"{start}-{end}".lower() in self._known or start[-1].isupper() != end[0].isupper():
            return True
        lists, start, end = _hyphen_lists(), start.lower(), end.lower()
        if end in lists["ending"] or start + end in lists["whole"]:
            return False
        if not self._breaks_words or "-" in start + end or end in lists["last"]:
            return True
        return start in lists["first"] and len(end) > 3


@functools.cache
def _hyphen_lists() -> dict[str, set[str]]:
    lists: dict[str, set[str]] = {}
    for line in resources.files("rolefit.documents").joinpath("data/hyphens.txt").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            lists.setdefault(line.split()[0], set()).update(line.split()[1:])
    return lists
