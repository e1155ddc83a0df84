"""Notices a font that reports one letter as another, so that "Docker" is drawn and "Tocker" is read.

The true letter is then absent from all the font's text, and putting it back turns unknown words into common ones. That
is only a suspicion, since a typing error can look the same. OCR, which sees what is drawn, settles it.
"""

import functools
import re
import string
from collections import defaultdict
from collections.abc import Iterable
from importlib import resources

from rolefit.documents.pdf.model import PageWord

_WORD = re.compile(r"(?<![\w@./-])[A-Za-z]{4,20}(?![\w@])")
_ENGLISH = 0.4
"""The share of a font's words that must be known. In another language, many words are a letter away from English."""
_LONG = {False: 7, True: 9}
"""One word of so many letters is enough, where it takes two shorter ones. A capital is more often absent by chance."""


def misread_words(words: Iterable[PageWord]) -> set[str]:
    """The words, in lower case, that the page would have if a font's suspect letter were put right."""
    by_font: dict[str, list[str]] = defaultdict(list)
    for word in words:
        by_font[word.font].append(word.text)
    return {word for texts in by_font.values() for word in _put_right(" ".join(texts))}


def _put_right(text: str) -> set[str]:
    known, words = _common_words(), set(_WORD.findall(text))
    unknown = [word for word in words if word.lower() not in known]
    mended: dict[tuple[str, str], set[str]] = defaultdict(set)
    absent = set(string.ascii_letters).difference(text)
    alike = {True: [each for each in absent if each.isupper()], False: [each for each in absent if each.islower()]}
    for word in unknown:
        for wrong in set(word):
            for right in alike[wrong.isupper()]:
                # The wrong letter is also itself, so a word may hold it both rightly and wrongly.
                for guess in (word.replace(wrong, right), word.replace(wrong, right, 1)):
                    if guess.lower() in known:
                        mended[wrong, right].add(guess.lower())
    mended.pop(("s", "z"), None)  # British spelling
    telling = [
        found
        for (wrong, _), found in mended.items()
        if len(found) > 1 or max(map(len, found)) >= _LONG[wrong.isupper()]
    ]
    best = max(telling, key=len, default=set())
    return best if len(words) - len(unknown) + len(best) >= _ENGLISH * len(words) else set()


@functools.cache
def _common_words() -> frozenset[str]:
    lines = resources.files("rolefit.documents").joinpath("data/words.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())
