"""Turns an advert's lines into the classifier's input. Training uses the same functions."""

import math
import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from rolefit.advert.clauses import main_part, stated_priority
from rolefit.advert.lines import AdvertLine
from rolefit.advert.wording import heading_kind, label_kind, table

UNKNOWN, EDGE = "<unknown>", "<edge>"
"""The first two words of the vocabulary: one that it lacks, and the start or end of a line."""

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")
_HEAD, _TAIL = 44, 12
"""Of a long line only this many tokens from each end are read, which is where it says what it is."""
_PLAIN_MARKS = str.maketrans("’‘“”–—", "''\"\"--")


def tokens(text: str) -> list[str]:
    """Returns words, numbers and punctuation. A number keeps only its length, as "0", "00" or "000"."""
    found = [
        "0" * min(len(token), 3) if token.isdigit() else token for token in _TOKEN.findall(text.translate(_PLAIN_MARKS))
    ]
    return found if len(found) <= _HEAD + _TAIL else found[:_HEAD] + found[-_TAIL:]


def word_features(text: str, vocabulary: Mapping[str, int]) -> NDArray[np.int64]:
    """Returns a row for each token and edge: its number, whether it has a first capital, and is all capitals."""
    edge = (vocabulary[EDGE], 0, 0)
    rows = [
        (vocabulary.get(word.lower(), vocabulary[UNKNOWN]), word[0].isupper(), word.isupper())
        for word in tokens(main_part(text)) or [UNKNOWN]
    ]
    return np.array([edge, *rows, edge], dtype=np.int64)


def layout_features(lines: Sequence[AdvertLine]) -> NDArray[np.float32]:
    """Returns a row for each line: how it is set on the page, and which of the usual wordings it has."""
    breaks_after = [line.breaks for line in lines[1:]] + [2]
    rows = [
        (
            place == 0,
            bool(line.bullet),
            line.marked,
            line.breaks == 0,
            line.breaks == 2,
            after == 0,
            after == 2,
            *_cues(line.text),
        )
        for place, (line, after) in enumerate(zip(lines, breaks_after, strict=True))
    ]
    return np.array(rows, dtype=np.float32)


@lru_cache(maxsize=100_000)
def _cues(text: str) -> tuple[float, ...]:
    heading, priority = heading_kind(text) or label_kind(text), stated_priority(text)
    return (
        math.log1p(len(text.split())) / 3,
        priority == "nice",
        priority == "must",
        *(heading == kind for kind in table("headings")),
    )
