"""Taking people's names, addresses, numbers and file names out of free text."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from rolefit.resume.lines import Range

MARK = "[hidden]"

# Any characters may come before the @: in a scan, some of an address is often misread.
_EMAIL = re.compile(r"(?<![^\s(<“\"|,;:])[^\s(<“\"|,;:]+@[\w-]+(?:\.[\w-]+)+")
_LINK = re.compile(r"(?:https?://|www\.|\b(?:linkedin|github|gitlab|xing)\.com/)[^\s”\"<>)]+", re.IGNORECASE)
_NUMBER = re.compile(r"[+(]{0,2}\d(?:[ ./()\-–]{0,2}\d){6,}")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_WORD = re.compile(r"[^\W\d_]+")
_PHONE_DIGITS = 9
_UNSPACED_SCRIPTS = "\u0e00"  # from Thai on, most scripts put no space round a name


def fold(text: str) -> str:
    """Lower case without accents, a character for a character, so that offsets stay true."""
    return text.lower() if text.isascii() else "".join(map(_fold, text))


@cache
def _fold(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0] if character < _UNSPACED_SCRIPTS else character
    return " " if base.isspace() else base.lower()[0]


def words(text: str) -> set[str]:
    """The folded words of a name or a text, without initials."""
    found = _WORD.findall(fold(unicodedata.normalize("NFC", text)))
    return {word for word in found if len(word) > 1 or word >= _UNSPACED_SCRIPTS}


def find_phrases(text: str, phrases: Iterable[str]) -> list[Range]:
    """Where any of the folded phrases stands on its own in the text, in any case and with or without accents."""
    folded, found = fold(text), []
    for phrase in phrases:
        start = folded.find(phrase) if phrase else -1
        while start >= 0:
            end = start + len(phrase)
            if phrase >= _UNSPACED_SCRIPTS or not (
                folded[start - 1 : start].isalpha() or folded[end : end + 1].isalpha()
            ):
                found.append((start, end))
            start = folded.find(phrase, end)
    return found


def find_contacts(text: str, phones: Iterable[str] = ()) -> list[Range]:
    """E-mail addresses, links and phone numbers: the known ones, and whatever else has the look of one."""
    found = [match.span() for match in _EMAIL.finditer(text)] if "@" in text else []
    found += [match.span() for match in _LINK.finditer(text)] if "/" in text or "www" in text.lower() else []
    return found + [match.span() for match in _NUMBER.finditer(text) if _is_phone(match[0], phones)]


def _is_phone(number: str, known: Iterable[str]) -> bool:
    digits = re.sub(r"\D", "", number)
    if any(re.sub(r"\D", "", phone)[-7:] in digits for phone in known if phone):
        return True
    dates_or_amount = len(_YEAR.findall(number)) > 1 or digits.endswith("000000")
    return len(digits) >= _PHONE_DIGITS and (number.startswith("+") or not dates_or_amount)


def redact(text: str, ranges: Iterable[Range], mark: str = MARK) -> str:
    """The text with the mark in place of each run of the ranges."""
    parts: list[str] = []
    done = 0
    for start, end in sorted(ranges):
        between = text[done:start]
        if not parts or between.strip(" _-"):
            parts += [between, mark]
        done = max(done, end)
    return "".join(parts) + text[done:]
