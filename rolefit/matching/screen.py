"""A cheap estimate of the score, to choose who in a big pool is assessed in full.

It goes by words, aliases and job titles. No model reads a resume: only the single words of job titles are embedded,
each once, and their vectors stay in memory.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from rolefit.matching.manipulation import pasted
from rolefit.matching.relevance import (
    JobQuery,
    Keys,
    curved,
    latest_titles,
    title_keys,
    title_shares,
    title_similarity,
    word_share,
    word_weights,
)
from rolefit.matching.similarity import SimilarityCalibration
from rolefit.matching.terms import ARTICLES, GENERIC_WEIGHT, LETTER_PAIR, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Job
from rolefit.model.score import importance
from rolefit.resume.model import Resume, blank
from rolefit.retrieval.keywords import STOP_WORDS, WORD, stem
from rolefit.retrieval.vectors import Matrix, Vectors

_REMEMBERED_WORDS = 30_000


class Signs(NamedTuple):
    latest_title: float
    best_title: float
    role_words: float
    words: float
    requirements: float


_POINTS = Signs(latest_title=16.0, best_title=16.0, role_words=9.0, words=30.0, requirements=33.0)
"""About what each sign adds to the full score, by least squares over a range of jobs."""


class TitleWords:
    """A title's vector as the sum of its words' vectors, which costs a model call only for a word not seen before."""

    def __init__(self, vectors: Vectors) -> None:
        self._embedder = vectors.embedder
        self._known: dict[str, Matrix] = {}

    def learn(self, titles: Iterable[str]) -> None:
        if len(self._known) > _REMEMBERED_WORDS:
            self._known = {}
        if new := sorted({word for title in titles for word in _title_words(title)} - self._known.keys()):
            rows = self._embedder.embed(new, query=False)
            self._known.update(zip(new, rows / np.linalg.norm(rows, axis=1, keepdims=True), strict=True))

    def of(self, titles: Sequence[str]) -> Matrix:
        sums = np.array(
            [sum(self._known[w] * max(weight_of(stem(w)), 2 * GENERIC_WEIGHT) for w in _title_words(t)) for t in titles]
        )
        rows: Matrix = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return rows


def _title_words(title: str) -> list[str]:
    return [
        word for word in WORD.findall(title.lower()) if word not in STOP_WORDS and word != "&" and not word.isdigit()
    ]


class Screen:
    """For one job."""

    def __init__(
        self,
        job: Job,
        query: JobQuery,
        vocabulary: Vocabulary,
        calibration: SimilarityCalibration | None,
        words: TitleWords | None,
    ) -> None:
        self._job, self._job_query, self._vocabulary, self._calibration, self._title_words = (
            job,
            query,
            vocabulary,
            calibration,
            words,
        )
        total = sum(map(importance, job.requirements))
        self._requirements = [(importance(r) / total, word_weights([r.text], vocabulary)) for r in job.requirements]
        self._asked = {*query.words, *query.role_words}.union(*(weights for _, weights in self._requirements))
        wanted = frozenset(key for keys in query.words for key in keys)
        self._single: dict[str, set[str]] = {}
        self._longer: dict[str, list[tuple[str, Keys]]] = {}
        """What a token shows of the job, and what the phrases that start with it do."""
        for key in wanted:
            if " " not in key:
                self._single.setdefault(key.rstrip("!"), set()).add(key)
        for phrase in vocabulary.phrases_showing(wanted):
            shown = vocabulary.shown_by(phrase) & wanted
            if " " in phrase:
                self._longer.setdefault(phrase.split()[0], []).append((f" {phrase} ", shown))
            else:
                self._single.setdefault(stem(phrase.rstrip("!")), set()).update(shown)

    def estimates(self, resumes: Sequence[Resume]) -> list[float]:
        return [round(sum(a * b for a, b in zip(_POINTS, signs, strict=True)), 4) for signs in self.signs(resumes)]

    def signs(self, resumes: Sequence[Resume]) -> list[Signs]:
        texts = [blank(resume.blind, pasted(resume.text, self._job.text)) for resume in resumes]
        titles = [list(filter(_title_words, latest_titles(*pair))) for pair in zip(resumes, texts, strict=True)]
        if self._title_words:
            self._title_words.learn(title for held in titles for title in held)
        return [self._signs(*each) for each in zip(resumes, texts, titles, strict=True)]

    def _signs(self, resume: Resume, text: str, titles: list[str]) -> Signs:
        edges = {0, len(text), *(s.start for s in resume.section_spans), *(p.start for p in resume.positions)}
        parts = Counter(key for start, end in pairwise(sorted(edges)) for key in self._shown_in(text[start:end]))
        breadths = {
            keys: 0 if parts.keys().isdisjoint(keys) else max(map(parts.__getitem__, keys)) for keys in self._asked
        }
        breadth = breadths.__getitem__
        role_words = word_share(self._job_query.role_words, breadth)
        alike = self._title_closeness(titles) or [role_words]
        met = sum(share * word_share(weights, breadth) for share, weights in self._requirements)
        return Signs(alike[0], max(alike), role_words, curved(word_share(self._job_query.words, breadth)), met)

    def _shown_in(self, text: str) -> set[str]:
        tokens = list(map(stem, WORD.findall(LETTER_PAIR.sub("a", text))))
        shown = {key for token in self._single.keys() & tokens for key in self._single[token]}
        if openers := self._longer.keys() & tokens:
            line = f" {' '.join([token for token in tokens if token not in ARTICLES])} "
            shown.update(*(keys for token in openers for phrase, keys in self._longer[token] if phrase in line))
        return shown

    def _title_closeness(self, titles: list[str]) -> list[float]:
        if titles and self._calibration and self._title_words and self._job_query.vectors is not None:
            return title_similarity(
                self._calibration.between(self._job_query.vectors[:1], self._title_words.of(titles))[0]
            )
        return title_shares(self._job_query, [title_keys(title, self._vocabulary) for title in titles])
