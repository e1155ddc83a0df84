"""Fits the weights with which rolefit/advert/breaks.py finds the line breaks that an advert has lost.

Adverts that kept their line breaks are the examples. Each item is joined to the next without its full stop. The joint
is a break, and any capital or number inside an item is none.
"""

import random
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from rolefit.advert.breaks import WORD, break_features
from training.advert_data import LabelledAdvert, drawn, fictional_parts

LEAST_ADVERTS = 3
"""A word or a feature is stored only if this many adverts have it, which keeps out names."""
LEAST_WEIGHT = 0.08
TERSE_ADVERTS = 300
_LISTS = [("must", "skills"), ("must", "conditions"), ("nice", "skills"), ("perk", "perks")]
_PLACE = re.compile(r"(?<=[\w)%+]) (?=[A-Z\d])")
_LONGEST_ROW, _LONGEST_SENTENCE = 170, 300
"""A longer one may be a list that lost its own line breaks."""


def fit_breaks(adverts: list[LabelledAdvert]) -> dict[str, Any]:
    habits = _habits(adverts)
    adverts = [*adverts, *_terse_adverts()]
    places = [
        [(break_features(before, after, habits), is_break) for before, after, is_break in _places(advert)]
        for advert in adverts
    ]
    counts = Counter(name for advert in places for name in {name for names, _ in advert for name in names})
    rows = [{name: 1 for name in names if counts[name] >= LEAST_ADVERTS} for advert in places for names, _ in advert]
    vectorizer = DictVectorizer()
    regression = LogisticRegression(C=0.5, fit_intercept=False, max_iter=500)
    regression.fit(vectorizer.fit_transform(rows), [is_break for advert in places for _, is_break in advert])
    weights = zip(vectorizer.feature_names_, regression.coef_[0].tolist(), strict=True)
    return {"habits": habits, "weights": {name: round(each, 2) for name, each in weights if abs(each) >= LEAST_WEIGHT}}


def _terse_adverts() -> Iterator[LabelledAdvert]:
    """Makes adverts of fictional parts, whose items are shorter and whose headings are odder than the corpus has."""
    parts, chance = fictional_parts(), random.Random(0)
    for number in range(TERSE_ADVERTS):
        pools = [pool for kind, items in _LISTS for pool in (f"{kind} headings", items, items, items)]
        yield LabelledAdvert(f"terse-{number}", "\n".join(drawn(parts[pool], chance) for pool in pools), [])


def _habits(adverts: list[LabelledAdvert]) -> dict[str, str]:
    """Grades each word from 0 to 3 by how often it is in lower case in the middle of a sentence."""
    counts = Counter(word for advert in adverts for word in set(WORD.findall(advert.text.lower())))
    written = Counter(
        word
        for advert in adverts
        for before, word in set(pairwise(WORD.findall(advert.text.replace("\n", " | "))))
        if before.islower() or before == ","
    )
    habits = {}
    for word in sorted(word for word, count in counts.items() if count >= LEAST_ADVERTS and word[0].isalpha()):
        share = (written[word] + 0.5) / (written[word] + written[word.capitalize()] + written[word.upper()] + 1)
        habits[word] = str(sum(share > bar for bar in (0.2, 0.55, 0.85)))
    return habits


def _places(advert: LabelledAdvert) -> Iterator[tuple[str, str, bool]]:
    """Yields the text before and after each place where a line break could be, and whether one is."""
    items = _items(advert)
    texts = [text.rstrip(".;") for text, _ in items]
    for place, (text, (_, is_single)) in enumerate(zip(texts, items, strict=True)):
        before, after = " ".join(texts[max(place - 2, 0) : place]), " ".join(texts[place + 1 : place + 3])
        if _PLACE.match(f"{before[-1:]} {text}", 1):
            yield before, f"{text} {after}", True
        for gap in _PLACE.finditer(text) if is_single else ():
            yield f"{before} {text[: gap.start()]}", f"{text[gap.end() :]} {after}", False


def _items(advert: LabelledAdvert) -> list[tuple[str, bool]]:
    """Returns the labelled parts and the rows that have none, each with whether it is surely one item or sentence."""
    rows = {
        (row.start(1), row.end(1))
        for row in re.finditer(r"(?m)^[^\w\n]*(?:\d\d?[.)]\s)?(\w.*\S)[^\S\n]*$", advert.text)
    }
    labelled = [(start, end) for start, end, _ in advert.spans]
    others = [(start, end) for start, end in rows if not any(start < stop and begin < end for begin, stop in labelled)]
    items = []
    for start, end in sorted(labelled + others):
        text = " ".join(advert.text[start:end].split())
        is_sentence = text.endswith(".") and len(text) <= _LONGEST_SENTENCE
        items.append((text, is_sentence or ((start, end) in rows and len(text) <= _LONGEST_ROW)))
    return items
