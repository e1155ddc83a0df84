"""A cheap estimate of the score, to choose who in a big pool is assessed in full.

It goes by words, aliases and job titles. No model reads a resume: only the single words of job titles are embedded,
each once, and their vectors stay in memory.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from rolefit.matching.closeness import Keys, prepare
from rolefit.matching.manipulation import pasted
from rolefit.matching.role import JobQuery
from rolefit.matching.similarity import Similarity
from rolefit.matching.terms import ARTICLES, GENERIC_WEIGHT, LETTER_PAIR, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Job
from rolefit.model.score import importance
from rolefit.resume.model import Resume, blank
from rolefit.retrieval.keywords import STOP_WORDS, WORD, all_tokens, stem, tokenize
from rolefit.retrieval.vectors import Matrix, Vectors

_REMEMBERED_WORDS = 30_000
_TITLES = 4
_KNOCKOUT_FACTOR = 10
"""Whoever lacks a knock-out cannot be shortlisted, so those who have its words should be assessed first."""
_BREADTH = (0.0, 0.6, 0.85, 1.0)
"""The credit for a word, by how many parts of the resume (positions, summary, skills) have it."""


class ScreenFeatures(NamedTuple):
    latest_title: float
    best_title: float
    title_words: float
    job_words: float
    requirements: float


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
        similarity: Similarity | None,
        words: TitleWords | None,
    ) -> None:
        self._job, self._query, self._vocabulary, self._similarity, self._title_words = (
            job,
            query,
            vocabulary,
            similarity,
            words,
        )
        shares = {
            r: importance(r) * (_KNOCKOUT_FACTOR if r.use == "knockout" else 1)
            for r in job.requirements
            if importance(r)
        }
        total = sum(shares.values())
        met = Counter[Keys]()
        for r, share in shares.items():
            met.update({keys: part * share / total for keys, part in prepare(r.text, vocabulary, None).words.items()})
        queries = query.title.words, query.whole.words, met
        asked = list(dict.fromkeys(keys for words in queries for keys in words))
        self._shares = np.array([[words.get(keys, 0) for keys in asked] for words in queries])
        """A row for the title, the whole job and the requirements, with a column for each word that they ask for."""
        self._columns: dict[str, list[int]] = {}
        for column, keys in enumerate(asked):
            for key in keys:
                self._columns.setdefault(key, []).append(column)
        wanted = frozenset(self._columns)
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

    def features(self, resumes: Sequence[Resume]) -> list[ScreenFeatures]:
        texts = [blank(resume.blind, pasted(resume.text, self._job.text)) for resume in resumes]
        titles = [_latest_titles(*pair) for pair in zip(resumes, texts, strict=True)]
        if self._title_words:
            self._title_words.learn(title for held in titles for title in held)
        return [self._features(*each) for each in zip(resumes, texts, titles, strict=True)]

    def _features(self, resume: Resume, text: str, titles: list[str]) -> ScreenFeatures:
        edges = {0, len(text), *(s.start for s in resume.section_spans), *(p.start for p in resume.positions)}
        parts = Counter(key for start, end in pairwise(sorted(edges)) for key in self._shown_in(text[start:end]))
        credit = np.zeros(self._shares.shape[1])
        for key, count in sorted(parts.items(), key=itemgetter(1)):  # of a word's keys, the most widely shown counts
            for column in self._columns[key]:
                credit[column] = _BREADTH[min(count, len(_BREADTH) - 1)]
        title_words, job_words, met = (self._shares @ credit).tolist()
        alike = self._title_closeness(titles) or [title_words]
        return ScreenFeatures(alike[0], max(alike), title_words, job_words, met)

    def _shown_in(self, text: str) -> set[str]:
        tokens = all_tokens(LETTER_PAIR.sub("a", text) if "/" in text else text)
        shown = {key for token in self._single.keys() & tokens for key in self._single[token]}
        if openers := self._longer.keys() & tokens:
            line = f" {' '.join([token for token in tokens if token not in ARTICLES])} "
            shown.update(*(keys for token in openers for phrase, keys in self._longer[token] if phrase in line))
        return shown

    def _title_closeness(self, titles: list[str]) -> list[float]:
        wanted = self._query.title
        if titles and self._similarity and self._title_words and wanted.vector is not None:
            held = self._similarity.statements(self._title_words.of(titles), list(map(tokenize, titles)))
            return list(self._similarity.between(wanted.vector, held)[0])
        return [
            sum(share for keys, share in wanted.words.items() if keys & shown) for shown in map(self._shown_in, titles)
        ]


def _latest_titles(resume: Resume, text: str) -> list[str]:
    """The distinct titles that are still in `text`, the latest first."""
    held = sorted(resume.positions, key=lambda position: position.ended or "", reverse=True)
    titles = (
        " ".join(p.title.split())
        for p in held
        if _title_words(p.title) and p.title.split()[0] in text[p.start : p.heading_end]
    )
    return list(dict.fromkeys(titles))[:_TITLES]
