"""The two parts of the score that look at the resume as a whole: closeness of role, and overall relevance.

Each takes a resume's best few passages and the words that it has at all. Nothing is averaged over the resume or divided
by its length, so more text neither helps nor hurts unless it is new evidence.
"""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rolefit.matching.profile import Profile
from rolefit.matching.similarity import SimilarityCalibration
from rolefit.matching.terms import NAME_WEIGHT, PHRASE_WEIGHT, is_personal_quality, read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.resume.model import Resume
from rolefit.retrieval.vectors import Matrix

Keys = frozenset[str]
Weights = dict[Keys, float]
"""The words and phrases of a text, each as the keys that show it, with shares that add up to 1."""

TITLES = 4
"""How many of the applicant's job titles are compared, latest first."""
_BEST_CHUNKS = (0.5, 0.3, 0.2)
_BREADTH = (0.0, 0.6, 0.85, 1.0)
"""The credit for a word, by how many parts of the resume (jobs, summary, skills) have it."""
_TITLE_REPEATS = 2

# The likeness at which each measure starts to count, and at which it is full.
_TITLE_RANGE = (0.2, 2.0)
_CHUNK_RANGE = (0.2, 1.6)
_TOPIC_RANGE = (0.3, 1.8)
_WORDS_CURVE = 1.6
"""Even a good resume has under half of a long job's words, so the first ones count for more."""


class Embedded(NamedTuple):
    chunks: Matrix
    titles: Matrix


@dataclass(frozen=True)
class JobQuery:
    """A job as these measures see it: its title and requirements, and none of its blurb."""

    role_words: Weights
    words: Weights
    titled: bool
    vectors: Matrix | None
    """Two rows: the role, and the topic of the whole job."""


def read_job_query(
    title: str, requirements: Sequence[str], vocabulary: Vocabulary, calibration: SimilarityCalibration | None
) -> JobQuery:
    words = word_weights([*requirements, *[title] * _TITLE_REPEATS], vocabulary)
    role_words = word_weights([title], vocabulary)
    vectors = None
    if calibration:
        telling = [text for text in requirements if not is_personal_quality(text)] or list(requirements) or [title]
        [role] = calibration.vectors.of_queries([title if role_words else ", ".join(telling)])
        vectors = np.stack([role, _unit(role + _unit(calibration.vectors.of_queries(telling).mean(axis=0)))])
    return JobQuery(role_words or words, words, bool(role_words), vectors)


def latest_titles(resume: Resume, text: str) -> list[str]:
    """The distinct job titles that are still in `text`, latest first. How long ago they were held plays no part."""
    held = sorted(resume.positions, key=lambda position: position.ended or "", reverse=True)
    titles = (
        " ".join(p.title.split()) for p in held if p.title and p.title.split()[0] in text[p.start : p.heading_end]
    )
    return list(dict.fromkeys(titles))[:TITLES]


def title_keys(title: str, vocabulary: Vocabulary) -> Keys:
    found = read_words(title)
    return frozenset(word.token for word in found).union(
        *(vocabulary.shown_by(k) for _, _, k in vocabulary.phrases(found))
    )


def closeness(
    query: JobQuery,
    profile: Profile,
    titles: list[Keys],
    embedded: Embedded | None,
    calibration: SimilarityCalibration | None,
) -> tuple[float, float]:
    """Closeness of role and overall relevance, each from 0 to 1."""
    role_words = word_share(query.role_words, profile.breadth)
    words = curved(word_share(query.words, profile.breadth))
    if calibration is None or embedded is None or query.vectors is None:
        return role_of(query, title_shares(query, titles), role_words, role_words), words
    to_role, to_topic = calibration.between(query.vectors, embedded.chunks)
    [to_titles] = calibration.between(query.vectors[:1], embedded.titles)
    role = role_of(query, title_similarity(to_titles), _within(_best(to_role), _CHUNK_RANGE), role_words)
    return role, (_within(_best(to_topic), _TOPIC_RANGE) + words) / 2


def role_of(query: JobQuery, titles: list[float], passages: float, words: float) -> float:
    """The latest title counts most. A resume with no titles, or a job with none, is judged by its passages."""
    if not titles:
        return 0.75 * passages + 0.25 * words
    if not query.titled:
        return 0.35 * max(titles) + 0.4 * passages + 0.25 * words
    return 0.4 * titles[0] + 0.2 * max(titles) + 0.2 * passages + 0.2 * words


def title_similarity(similarity: list[float]) -> list[float]:
    return [_within(value, _TITLE_RANGE) for value in similarity]


def title_shares(query: JobQuery, titles: list[Keys]) -> list[float]:
    return [sum(share for keys, share in query.role_words.items() if not keys.isdisjoint(title)) for title in titles]


def word_share(weights: Weights, breadth: Callable[[Keys], int]) -> float:
    return sum(share * _BREADTH[min(breadth(keys), len(_BREADTH) - 1)] for keys, share in weights.items())


def curved(share: float) -> float:
    return float(1 - max(0.0, 1 - share) ** _WORDS_CURVE)


def word_weights(texts: Sequence[str], vocabulary: Vocabulary) -> Weights:
    weights: Weights = {}
    counts: Counter[Keys] = Counter()
    for text in texts:
        found = read_words(text)
        own = {
            vocabulary.meanings(word.token): weight_of(word.token) for word in found if word.key not in vocabulary.names
        }
        for first, last, key in vocabulary.phrases(found):
            keys = vocabulary.meanings(key)
            if not keys.isdisjoint(vocabulary.names):
                own[keys] = NAME_WEIGHT
            elif last - first > 1:
                own[keys] = PHRASE_WEIGHT
        weights |= {keys: weight for keys, weight in own.items() if weight}
        counts.update(own.keys())
    raw = {keys: weight**2 * (1 + math.log(counts[keys])) for keys, weight in weights.items()}
    total = sum(raw.values())
    return {keys: value / total for keys, value in raw.items()}


def _best(similarity: list[float]) -> float:
    return sum(
        share * max(value, 0.0) for share, value in zip(_BEST_CHUNKS, sorted(similarity, reverse=True), strict=False)
    )


def _within(value: float, ends: tuple[float, float]) -> float:
    return min(1.0, max(0.0, (value - ends[0]) / (ends[1] - ends[0])))


def _unit(vector: Matrix) -> Matrix:
    return vector / max(float(np.linalg.norm(vector)), 1e-9)
