"""The three stages that look at a resume, and the cheap screen. Each gives the same result in any process."""

import datetime
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from rolefit.matching.items import Item
from rolefit.matching.judge import judge
from rolefit.matching.likeness import Scale
from rolefit.matching.model import Assessment, Job, Passage, Requirement, Retrieval, Scorecard, Subject
from rolefit.matching.needs import Need, SkillNeed, read_need
from rolefit.matching.profile import Profile
from rolefit.matching.relevance import closeness
from rolefit.matching.score import scorecard
from rolefit.matching.sightings import Likeness
from rolefit.matching.terms import weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.resume.model import Resume
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import tokenize
from rolefit.retrieval.vectors import Matrix, Vectors

PASSAGES = 4
"""Retrieved at the first attempt. Each further attempt takes three times as many."""
_REMEMBERED_RESUMES = 256
_REMEMBERED_REQUIREMENTS = 4096


@dataclass(frozen=True)
class _Query:
    need: Need
    tokens: frozenset[str]
    rows: dict[str, int]
    """The row of `vectors` for each item's text. Row 0 is the whole requirement."""
    vectors: Matrix | None


class Matcher:
    def __init__(self, vectors: Vectors | None, vocabulary: Vocabulary, as_of: datetime.date) -> None:
        self.vocabulary, self.as_of = vocabulary, as_of
        self._scale = Scale(vectors) if vectors else None
        self._resumes: OrderedDict[object, tuple[Profile, Matrix | None]] = OrderedDict()
        self._lock = threading.Lock()
        self._query = lru_cache(maxsize=_REMEMBERED_REQUIREMENTS)(self._read_query)

    def decide_retrieval(self, subject: Subject, requirements: Sequence[Requirement], attempt: int) -> list[Retrieval]:
        """For each requirement, the resume's best chunks by keywords and by meaning, fused by reciprocal rank."""
        profile, matrix = self._read(subject)
        k = PASSAGES * 3 ** (attempt - 1)
        return [
            Retrieval(
                requirement=r.id, attempt=attempt, passages=self._passages(self._query(r.text), profile, matrix, k)
            )
            for r in requirements
        ]

    def compare_resume_jd(
        self, subject: Subject, requirements: Sequence[Requirement], retrievals: Sequence[Retrieval]
    ) -> list[Assessment]:
        """Words are looked for in the whole resume, and paraphrases in the retrieved passages."""
        profile, matrix = self._read(subject)
        passages = {retrieval.requirement: retrieval.passages for retrieval in retrievals}
        return [self._assess(r, passages.get(r.id, []), profile, matrix) for r in requirements]

    def score_comparison(self, subject: Subject, job: Job, assessments: Sequence[Assessment]) -> Scorecard:
        profile, matrix = self._read(subject)
        by_id = {assessment.requirement: assessment for assessment in assessments}
        return scorecard([(r, by_id[r.id]) for r in job.requirements], *closeness(job, profile))

    def screen(self, job: Job, resumes: Sequence[Resume]) -> list[float]:
        """A rough figure for each resume, higher for a better one, with no model run over any."""
        asked = set(tokenize(" ".join([job.title, *(r.text for r in job.requirements)])))
        return [float(len(asked.intersection(tokenize(resume.blind)))) for resume in resumes]

    def _read(self, subject: Subject) -> tuple[Profile, Matrix | None]:
        key = (subject.resume.sha256, tuple(subject.ignored))
        with self._lock:
            if key in self._resumes:
                self._resumes.move_to_end(key)
                return self._resumes[key]
        profile = Profile(subject, self.vocabulary, self.as_of)
        texts = [chunk.text for chunk in profile.chunks]
        read = profile, self._scale.vectors.of_passages(subject.resume.sha256, texts) if self._scale else None
        with self._lock:
            self._resumes[key] = read
            if len(self._resumes) > _REMEMBERED_RESUMES:
                self._resumes.popitem(last=False)
        return read

    def _read_query(self, text: str) -> _Query:
        need = read_need(text, self.vocabulary)
        skills = [clause for way in need.ways for clause in way if isinstance(clause, SkillNeed)]
        items = [item for skill in skills for group in skill.groups for item in group]
        texts = [text, *dict.fromkeys(item.text for item in items)]
        tokens = {token for token in tokenize(text) if weight_of(token)}
        tokens.update(key for item in items for term in item.terms for key in term.keys)
        vectors = self._scale.vectors.of_queries(texts) if self._scale else None
        return _Query(need, frozenset(tokens), {text: row for row, text in enumerate(texts)}, vectors)

    def _passages(self, query: _Query, profile: Profile, matrix: Matrix | None, k: int) -> list[Passage]:
        rankings = [profile.keywords.rank(query.tokens), _by_alias(query, profile)]
        alike = None
        if self._scale and query.vectors is not None and matrix is not None:
            [alike] = self._scale.between(query.vectors[:1], matrix)
            rankings.append(sorted(range(len(alike)), key=alike.__getitem__, reverse=True))
        return [
            Passage(
                start=c.start, end=c.end, section=c.section, text=c.text, score=score, similarity=alike and alike[n]
            )
            for n, score in fuse(ranking[: 2 * k] for ranking in rankings)[:k]
            for c in [profile.chunks[n]]
        ]

    def _assess(
        self, requirement: Requirement, passages: list[Passage], profile: Profile, matrix: Matrix | None
    ) -> Assessment:
        query = self._query(requirement.text)
        starts = [passage.start for passage in passages if passage.start in profile.by_chunk]
        rows = None
        if self._scale and query.vectors is not None and matrix is not None:
            chunks = [profile.statements[profile.by_chunk[start][0]].chunk for start in starts]
            rows = self._scale.between(query.vectors, matrix[chunks])

        def likeness(item: Item) -> Likeness | None:
            return None if rows is None else dict(zip(starts, rows[query.rows[item.text]], strict=True))

        found = judge(query.need, profile, likeness)
        return Assessment(
            requirement=requirement.id,
            status=found.status,
            reason=found.reason,
            confidence=round(found.confidence, 2),
            evidence=list(found.evidence),
        )


def _by_alias(query: _Query, profile: Profile) -> list[int]:
    """The chunks that show a name of the requirement under any alias, which BM25 cannot know: k8s for Kubernetes."""
    names = sorted(query.tokens & profile.vocabulary.names)
    return list(
        dict.fromkeys(profile.statements[place].chunk for key in names for place in profile.mentions.get(key, ()))
    )
