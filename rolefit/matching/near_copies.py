"""Finds criteria that ask for nearly the same thing in other words, and so count twice."""

import itertools
from collections.abc import Sequence

from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Requirement

_SHARED = 0.7
"""The share of two criteria's terms, by weight, from which they are near copies."""


def near_copies(requirements: Sequence[Requirement], vocabulary: Vocabulary) -> list[list[Requirement]]:
    """Return each group of scored criteria that have nearly all their terms in common."""
    terms = {each: _terms(each.text, vocabulary) for each in requirements if each.use != "ask"}
    groups = {each: [each] for each in terms}
    for first, second in itertools.combinations(terms, 2):
        if first in groups and second in groups and _overlap(terms[first], terms[second]) >= _SHARED:
            groups[first] += groups.pop(second)
    return [group for group in groups.values() if len(group) > 1]


def _terms(text: str, vocabulary: Vocabulary) -> dict[str, float]:
    """Return what a text asks for, with weights. Filler and counts of years are left out, and aliases are one term."""
    words = read_words(text)
    keys = [word.key for word in words]
    for first, last, key in sorted(vocabulary.phrases(words), key=lambda phrase: phrase[1] - phrase[0]):
        if vocabulary.is_term(key):
            keys[first:last] = [min(vocabulary.meanings(key) - {key}, default=key)] * (last - first)
    # A number tells "ISO 9001" from "ISO 14001", unless it counts years.
    years = any(word.token in ("year", "yrs") for word in words)
    return {key: weight for key in keys if (weight := 1.0 if key.isdigit() and not years else weight_of(key))}


def _overlap(first: dict[str, float], second: dict[str, float]) -> float:
    total = sum((first | second).values())
    return sum(first[key] for key in first.keys() & second.keys()) / total if total else 0.0
