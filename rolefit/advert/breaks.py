"""Says how likely it is that a line break was lost between two words. training/advert_breaks.py fits the weights.

A list that is copied from a web page often arrives as one row: "Two years in a library Knowledge of cataloguing". A
logistic regression reads the words on each side of the place. It goes by the words, by their case, and by how often
adverts write each of them in lower case, which tells "Knowledge" from "Excel".
"""

import json
import math
import re
from collections.abc import Mapping
from functools import cache
from typing import Any

from rolefit.advert.wording import DATA

WORD = re.compile(r"[^\W\d_]+(?:['’]s)?|\d+|[^\w\s]")
_BEFORE, _AFTER = 3, 4


def break_probability(before: str, after: str) -> float:
    model = _model()
    score = sum(model["weights"].get(name, 0) for name in break_features(before, after, model["habits"]))
    return 1 / (1 + math.exp(-score))


def break_features(before: str, after: str, habits: Mapping[str, str]) -> list[str]:
    """Returns the names of what holds at a place. `habits` has a digit for how often a word is in lower case."""
    tokens = [*["|"] * _BEFORE, *WORD.findall(before[-60:])][-_BEFORE:]
    tokens += [*WORD.findall(after), *["|"] * _AFTER][:_AFTER]
    shapes = [_shape(token) for token in tokens]
    habit = [shape + habits.get(token.lower(), "") for token, shape in zip(tokens, shapes, strict=True)]
    words = [token.lower() if token.lower() in habits else shape for token, shape in zip(tokens, shapes, strict=True)]
    last, first, second = _BEFORE - 1, _BEFORE, _BEFORE + 1
    found = [
        ("always",),
        *((word,) for word in words),
        *((each,) for each in habit),
        (words[last][-3:],),
        (words[first][-3:],),
        words[last - 1 : first],
        words[last:second],
        words[first : second + 1],
        (words[last], habit[first]),
        (shapes[last], words[first]),
        (words[first], shapes[second]),
        (habit[first], words[second]),
        habit[last:second],
        (shapes[last], habit[first], habit[second]),
        shapes[last - 1 : second + 1],
        shapes[first:],
        shapes[:second],
    ]
    return [" ".join([str(number), *parts]) for number, parts in enumerate(found)]


def _shape(token: str) -> str:
    if not token[0].isalpha():
        return "0" if token.isdigit() else token
    return "XX" if token.isupper() else "Xx" if token[0].isupper() else "xx"


@cache
def _model() -> dict[str, Any]:
    model: dict[str, Any] = json.loads((DATA / "breaks.json").read_text(encoding="utf-8"))
    return model
