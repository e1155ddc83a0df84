"""How close each statement of a resume comes to a piece of a requirement, by meaning and by words."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np

from rolefit.matching.analysis import Analysis, Selection
from rolefit.matching.fitted import Numbers, rarity
from rolefit.matching.similarity import Similarity
from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.retrieval.vectors import Matrix

Keys = frozenset[str]
_CHANCE = 0.3
"""Unrelated statements come this close by chance. Only what lies above it counts, so padding gains nothing."""


@dataclass(frozen=True, eq=False)
class Query:
    """A piece of a job's text, prepared once for all resumes."""

    words: dict[Keys, float]
    """Each word or name as the keys that show it, with shares that add up to 1. Rare words have more."""
    vector: Numbers | None

    @cached_property
    def keys(self) -> Keys:
        return Keys().union(*self.words)

    def is_mostly_in(self, other: "Query") -> bool:
        """True too where it has no words of its own, like "3 years of experience"."""
        return sum(share for keys, share in self.words.items() if keys.isdisjoint(other.keys)) <= 0.5


def prepare(text: str, vocabulary: Vocabulary, similarity: Similarity | None) -> Query:
    found = read_words(text)
    weights = {vocabulary.meanings(word.key): weight_of(word.token) * rarity(word.token) for word in found}
    for first, last, key in vocabulary.phrases(found):
        if last - first > 1 and vocabulary.is_term(key):  # so that "A/P" shows the words of "accounts payable"
            for word in found[first:last]:
                if weight := weights.pop(vocabulary.meanings(word.key), 0):
                    weights[vocabulary.meanings(word.key) | vocabulary.meanings(key)] = weight
    total = sum(weights.values())
    words = {keys: weight / total for keys, weight in weights.items() if weight}
    return Query(words, similarity.queries([text]) if similarity else None)


class Closeness(NamedTuple):
    """Each array has a value for each statement. One that the applicant disowns has 0."""

    meaning: Numbers
    """How far above chance it is, on the scale of `Similarity`. All 0 without an embedder."""
    words: Numbers
    """The share of the query's words that the statement claims."""
    claimed: Selection
    """A row for each of the query's words."""
    shares: Numbers

    def cover(self, chosen: Selection) -> float:
        """The share of the query's words that these statements claim between them."""
        return float(self.shares @ (self.claimed @ chosen))


def highest(values: Numbers, count: int) -> list[float]:
    """The highest values, and 0 for any that are lower than that or lacking."""
    return sorted([*values.tolist(), *[0.0] * count], reverse=True)[:count]


def _lengths(rows: Matrix) -> Numbers:
    return np.asarray(np.maximum(np.linalg.norm(rows, axis=1), 1), np.float64)


class EmbeddedResume:
    """An analysis with its statements' vectors."""

    def __init__(self, analysis: Analysis, similarity: Similarity | None) -> None:
        self.analysis, self._similarity = analysis, similarity
        self._plain = self._vectors = None
        if similarity:
            rows = similarity.vectors.of_passages(analysis.resume.sha256, [each.gist for each in analysis.statements])
            self._plain = rows.astype(np.float64)
            self._vectors = similarity.statements(rows, [each.tokens for each in analysis.statements])
        self._closeness: dict[Query, Closeness] = {}
        self.embedded = similarity is not None

    def meaning(self, vectors: Numbers | None) -> Numbers:
        """A row for each vector."""
        if self._similarity is None or self._vectors is None or vectors is None:
            return np.zeros((1, len(self.analysis.statements)))
        return self._beyond_chance(self._similarity.between(vectors, self._vectors))

    def plain_meaning(self, vector: Numbers | None) -> Numbers:
        """The same for one of the embedder's own vectors, which one shared word misleads less than the adapter's."""
        if self._similarity is None or self._plain is None or vector is None:
            return np.zeros(len(self.analysis.statements))
        return np.asarray(self._beyond_chance(self._similarity.plain.between(vector, self._plain))[0])

    def _beyond_chance(self, similarities: Numbers) -> Numbers:
        return np.maximum(similarities - _CHANCE, 0) * self.analysis.owned

    def nearest_words(self, words: Matrix | None) -> Numbers:
        """For each of the adapter's vectors for words, how far above chance the resume's nearest word is."""
        if words is None or self._words is None:
            return np.zeros(1)
        rows, lengths = self._words
        cosines = (words @ rows.T / lengths).max(axis=1, initial=0) / _lengths(words)
        return np.asarray(np.maximum(cosines - _CHANCE, 0))

    @cached_property
    def _words(self) -> tuple[Matrix, Numbers] | None:
        if not (self._similarity and self._similarity.adapter):
            return None
        owned = compress(self.analysis.statements, self.analysis.owned)
        rows = self._similarity.adapter.words(list({token for each in owned for token in each.tokens}))
        return rows, _lengths(rows)

    def closeness(self, query: Query) -> Closeness:
        if query not in self._closeness:
            self._closeness[query] = self._measure(query)
        return self._closeness[query]

    def _measure(self, query: Query) -> Closeness:
        claimed = np.zeros((len(query.words), len(self.analysis.statements)), bool)
        for row, keys in enumerate(query.words):
            for place in self.analysis.claiming(keys):
                claimed[row, place] = True
        shares = np.array(list(query.words.values()))
        return Closeness(self.meaning(query.vector)[0], shares @ claimed, claimed, shares)
