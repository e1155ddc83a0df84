"""The three stages that look at a resume, and the cheap screen. Each gives the same result in any process."""

import datetime
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from rolefit.matching.judge import judge
from rolefit.matching.model import BlindResume, Passage, Retrieval
from rolefit.matching.profile import Profile, gist
from rolefit.matching.relevance import Embedded, JobQuery, Keys, closeness, latest_titles, read_job_query, title_keys
from rolefit.matching.requirement import ParsedRequirement, SkillClause, parse_requirement
from rolefit.matching.screen import Screen, TitleWords
from rolefit.matching.similarity import Similarities, SimilarityCalibration
from rolefit.matching.terms import weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Assessment, Job, Requirement, Scorecard, ScorePart
from rolefit.model.score import scorecard
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import Chunk
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import tokenize
from rolefit.retrieval.vectors import Matrix, Vectors

ROLE, RELEVANCE = 35.0, 25.0
PASSAGES = 4
"""Retrieved at the first attempt. Each further attempt takes three times as many."""
_REMEMBERED_RESUMES = 256
_REMEMBERED_REQUIREMENTS = 4096
_REMEMBERED_JOBS = 256


@dataclass(frozen=True)
class _Query:
    need: ParsedRequirement
    tokens: frozenset[str]
    phrases: list[str]
    """The whole requirement, its items and their terms: a row of `vectors` each."""
    vectors: Matrix | None


class _Analysis(NamedTuple):
    profile: Profile
    titles: list[Keys]
    embedded: Embedded | None
    title_of_job: dict[int, int]


class Matcher:
    def __init__(self, vectors: Vectors | None, vocabulary: Vocabulary, as_of: datetime.date) -> None:
        self.vocabulary, self.as_of = vocabulary, as_of
        self._calibration = SimilarityCalibration(vectors) if vectors else None
        self._title_words = TitleWords(vectors) if vectors else None
        self._readings: OrderedDict[object, _Analysis] = OrderedDict()
        self._lock = threading.Lock()
        self._query = lru_cache(maxsize=_REMEMBERED_REQUIREMENTS)(self._read_query)
        self._job_query = lru_cache(maxsize=_REMEMBERED_JOBS)(
            partial(read_job_query, vocabulary=vocabulary, calibration=self._calibration)
        )

    def decide_retrieval(
        self, blind: BlindResume, requirements: Sequence[Requirement], attempt: int
    ) -> list[Retrieval]:
        """For each requirement, the resume's best chunks by keywords and by meaning, fused by reciprocal rank."""
        reading, k = self._read(blind), PASSAGES * 3 ** (attempt - 1)
        return [
            Retrieval(requirement=r.id, attempt=attempt, passages=self._passages(self._query(r.text), reading, k))
            for r in requirements
        ]

    def compare_resume_jd(
        self, blind: BlindResume, requirements: Sequence[Requirement], retrievals: Sequence[Retrieval]
    ) -> list[Assessment]:
        """Words are looked for in the whole resume, and paraphrases in the retrieved passages."""
        reading = self._read(blind)
        passages = {retrieval.requirement: retrieval.passages for retrieval in retrievals}
        return [self._assess(r, passages.get(r.id, []), reading) for r in requirements]

    def score_comparison(self, blind: BlindResume, job: Job, assessments: Sequence[Assessment]) -> Scorecard:
        reading = self._read(blind)
        role, relevance = closeness(
            self._query_of(job), reading.profile, reading.titles, reading.embedded, self._calibration
        )
        parts = [
            ScorePart(name="Closeness of role", weight=ROLE, points=round(ROLE * role, 2)),
            ScorePart(name="Overall relevance", weight=RELEVANCE, points=round(RELEVANCE * relevance, 2)),
        ]
        return scorecard(job.requirements, assessments, parts)

    def screen(self, job: Job, resumes: Sequence[Resume]) -> list[float]:
        """A rough score for each resume, which depends on that resume and the job alone."""
        return Screen(job, self._query_of(job), self.vocabulary, self._calibration, self._title_words).estimates(
            resumes
        )

    def _query_of(self, job: Job) -> JobQuery:
        return self._job_query(job.title, tuple(sorted(requirement.text for requirement in job.requirements)))

    def _read(self, blind: BlindResume) -> _Analysis:
        key = (blind.resume.sha256, tuple(blind.ignored))
        with self._lock:
            if key in self._readings:
                self._readings.move_to_end(key)
                return self._readings[key]
        profile = Profile(blind, self.vocabulary, self.as_of)
        titles, embedded = latest_titles(blind.resume, blind.text), None
        if self._calibration:
            gists = [gist(blind.resume, chunk) for chunk in profile.chunks]
            rows = self._calibration.vectors.of_passages(blind.resume.sha256, [*gists, *titles])
            embedded = Embedded(rows[: len(profile.chunks)], rows[len(profile.chunks) :])
        held = [" ".join(position.title.split()) for position in blind.resume.positions]
        title_of_job = {job: titles.index(title) for job, title in enumerate(held) if title in titles}
        reading = _Analysis(profile, [title_keys(title, self.vocabulary) for title in titles], embedded, title_of_job)
        with self._lock:
            self._readings[key] = reading
            if len(self._readings) > _REMEMBERED_RESUMES:
                self._readings.popitem(last=False)
        return reading

    def _read_query(self, text: str) -> _Query:
        need = parse_requirement(text, self.vocabulary)
        skills = [
            clause for alternative in need.alternatives for clause in alternative if isinstance(clause, SkillClause)
        ]
        items = [item for skill in skills for group in skill.groups for item in group]
        terms = [part for item in items for term in item.terms for part in term.parts or (term,)]
        texts = list(dict.fromkeys([text, *(item.text for item in items), *(term.text for term in terms)]))
        tokens = {token for token in tokenize(text) if weight_of(token)}
        tokens.update(key for item in items for term in item.terms for key in term.keys)
        vectors = self._calibration.vectors.of_queries(texts) if self._calibration else None
        return _Query(need, frozenset(tokens), texts, vectors)

    def _passages(self, query: _Query, reading: _Analysis, k: int) -> list[Passage]:
        profile = reading.profile
        rankings = [profile.keywords.rank(query.tokens), _by_alias(query, profile)]
        alike: list[float] = []
        if self._calibration and query.vectors is not None and reading.embedded:
            [alike] = self._calibration.between(query.vectors[:1], reading.embedded.chunks)
            rankings.append(sorted(range(len(alike)), key=alike.__getitem__, reverse=True))
        fused = fuse(ranking[: 2 * k] for ranking in rankings)[:k]
        return [_passage(profile.chunks[n], score, alike[n] if alike else None) for n, score in fused]

    def _assess(self, requirement: Requirement, passages: list[Passage], reading: _Analysis) -> Assessment:
        query, profile = self._query(requirement.text), reading.profile
        chunks = [profile.chunk_at[passage.start] for passage in passages if passage.start in profile.chunk_at]
        rows = None
        if self._calibration and query.vectors is not None and reading.embedded:
            alike = self._calibration.between(
                query.vectors, np.concatenate([reading.embedded.chunks[chunks], reading.embedded.titles])
            )
            rows = dict(zip(query.phrases, alike, strict=True))
        found = judge(query.need, profile, Similarities(chunks, rows, reading.title_of_job))
        return Assessment(
            requirement=requirement.id,
            status=found.status,
            reason=found.reason,
            confidence=round(found.confidence, 2),
            evidence=list(found.evidence),
        )


def _passage(chunk: Chunk, score: float, similarity: float | None) -> Passage:
    return Passage(
        start=chunk.start, end=chunk.end, section=chunk.section, text=chunk.text, score=score, similarity=similarity
    )


def _by_alias(query: _Query, profile: Profile) -> list[int]:
    """The chunks that show a name of the requirement under any alias, which BM25 cannot know: k8s for Kubernetes."""
    names = sorted(query.tokens & profile.vocabulary.names)
    return list(
        dict.fromkeys(profile.statements[place].chunk for key in names for place in profile.mentions.get(key, ()))
    )
