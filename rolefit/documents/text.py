"""Normalise text, so that what looks the same is the same whichever program saved it."""

import re
import unicodedata

_SPACES = "\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000"
_REPLACEMENTS = {
    **dict.fromkeys(_SPACES, " "),
    **dict.fromkeys("\r\v\f\x85\u2028\u2029", "\n"),
    **dict.fromkeys("\u2010\u2011", "-"),
    **{chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},  # ligatures
}
# The rest of these are invisible: controls, direction marks, lone surrogates, and the tag characters that can spell
# out a message unseen. Joiners stay, since Persian and the Indic scripts spell with them.
_UNUSUAL = re.compile(
    f"[{''.join(_REPLACEMENTS)}\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069"
    "\ud800-\udfff\ufeff\ufffe\uffff\U000e0000-\U000e007f]"
)
_JOINERS_IN_LATIN = re.compile("(?<![^\0-\u024f])[\u200c\u200d]+")
# Some programs write the dash of "2019 - 2021" as a soft hyphen, which elsewhere only marks a place to break a word.
_SOFT_DASH = re.compile(r"(?<=[\s\d])\xad|\xad(?=\d)")
# Composing sorts the accents on a letter, in time by the square of their number.
_MARK = r"[^\w\s\x00-\u02ff]"
_PILED_MARKS = rf"(?<!{_MARK})({_MARK}{{500}}){_MARK}++"


def tidy(text: str) -> str:
    """Normalise line ends, spaces, accents and ligatures, and remove invisible characters."""
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n")
    if "\x1b" in text:
        text = re.sub(r"\x1b\[[\d;]*m", "", text)  # a terminal's colours
    if "\xad" in text:
        text = _SOFT_DASH.sub("-", text)
    if "\u200c" in text or "\u200d" in text:
        text = _JOINERS_IN_LATIN.sub("", text)
    text = _UNUSUAL.sub(lambda found: _REPLACEMENTS.get(found[0], ""), text)
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return text
    return unicodedata.normalize("NFC", re.sub(_PILED_MARKS, r"\1", text))


BULLET = re.compile(r"^[•◦▪▫■□●○‣⁃∙·►▶▸▹➢➣➤➔→✓✔❖◆◇♦★✦»›∘⚫❑☐][ \t]*(?=\S)|^[-–—*][ \t]+(?=\S)")
"""The mark that starts an item of a list."""
PAGE_NUMBER = re.compile(
    r"(?i)[-– ]*(?:(?:p|p[aá]g[a-z]*|seite|str[a-z]*|sid[ae])\.? )?(\d{1,3})(?: ?(?:/|\||[^\W\d]{2,3}) ?\d{1,3})?[-– ]*"
)
_ICONS = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")
# Where the Symbol and Wingdings fonts have their bullets, arrows and ticks.
_SYMBOL_BULLET = re.compile("^\\s*[\uf0b7\uf0a7\uf0a8\uf0d8\uf0fc\uf076\uf06c\uf06e\uf071\uf09f\uf0e0\uf0e8]")


def without_icons(line: str) -> str:
    """Remove private-use characters, which are icons in one font and mean nothing in any other."""
    return _ICONS.sub(" ", _SYMBOL_BULLET.sub("• ", line)) if _ICONS.search(line) else line


def on_one_line(name: str, text: str) -> str:
    """Join a name that the text has on two lines into one line."""
    return re.sub(r"\s+".join(map(re.escape, name.split())), lambda _: name, text, count=1)


def has_words(text: str) -> bool:
    return text.isalnum() or any(map(str.isalnum, text))
