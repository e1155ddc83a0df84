"""The three stages that look at a resume, and the cheap screen. Each gives the same result in any process."""

import datetime
from collections import OrderedDict
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from rolefit.matching.adapter import Adapter, load_adapter
from rolefit.matching.analysis import Analysis, ReadingCache
from rolefit.matching.closeness import EmbeddedResume, prepare
from rolefit.matching.fitted import Mode, Weights, weights
from rolefit.matching.judge import judge, to_ask
from rolefit.matching.model import BlindResume, Passage, Retrieval
from rolefit.matching.pair import Pair, PreparedRequirement
from rolefit.matching.role import JobQuery, closeness_of_role, level_flags, read_job_query
from rolefit.matching.screen import Screen, ScreenFeatures, TitleWords
from rolefit.matching.similarity import Similarity
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Assessment, Job, Requirement, Scorecard
from rolefit.model.score import scorecard
from rolefit.resume.model import Resume
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.local import LocalEmbedder
from rolefit.retrieval.vectors import Vectors

PASSAGES = 6
"""So many statements are retrieved at the first attempt. Each further attempt takes three times as many."""
_REMEMBERED_TEXTS = 4096


class Matcher:
    """One thread at a time may use it. `fitted` replaces the shipped weights, for training."""

    remembered_resumes = 256

    def __init__(
        self,
        vectors: Vectors | None,
        vocabulary: Vocabulary,
        as_of: datetime.date,
        cache: ReadingCache | None = None,
        fitted: tuple[Weights, Adapter | None] | None = None,
    ) -> None:
        self.vocabulary, self.as_of, self._cache = vocabulary, as_of, cache
        tuned = vectors and isinstance(vectors.embedder, LocalEmbedder) and vectors.embedder.tuned
        mode: Mode = "tuned" if tuned else "generic" if vectors else "words"
        self.weights, adapted = fitted or (weights(mode), load_adapter() if tuned else None)
        self._similarity = Similarity(vectors, adapted) if vectors else None
        self._title_words = TitleWords(vectors) if vectors else None
        self._resumes: OrderedDict[object, EmbeddedResume] = OrderedDict()
        remembered = lru_cache(maxsize=_REMEMBERED_TEXTS)
        self._prepared = remembered(partial(PreparedRequirement, vocabulary=vocabulary, similarity=self._similarity))
        self._words_of = remembered(partial(prepare, vocabulary=vocabulary, similarity=None))
        self._job_query = remembered(partial(read_job_query, vocabulary=vocabulary, similarity=self._similarity))

    def decide_retrieval(
        self, blind: BlindResume, requirements: Sequence[Requirement], attempt: int
    ) -> list[Retrieval]:
        """For each requirement, the resume's best statements by keywords and by meaning, fused by reciprocal rank."""
        resume, k = self.embedded(blind), PASSAGES * 3 ** (attempt - 1)
        return [
            Retrieval(
                requirement=each.id,
                attempt=attempt,
                passages=[] if each.use == "ask" else _passages(self._prepared(each.text), resume, k),
            )
            for each in requirements
        ]

    def compare_resume_jd(
        self, blind: BlindResume, requirements: Sequence[Requirement], retrievals: Sequence[Retrieval]
    ) -> list[Assessment]:
        by_id = {retrieval.requirement: retrieval for retrieval in retrievals}
        return [self._assess(blind, requirement, by_id[requirement.id]) for requirement in requirements]

    def score_comparison(self, blind: BlindResume, job: Job, assessments: Sequence[Assessment]) -> Scorecard:
        resume = self.embedded(blind)
        card = scorecard(job.requirements, assessments, [closeness_of_role(self.query_of(job), resume, self.weights)])
        card.flags = level_flags(job.title, resume.analysis)
        return card

    def screen(self, job: Job, resumes: Sequence[Resume]) -> list[float]:
        """A rough score for each resume, which depends on that resume and the job alone."""
        return [round(float(np.dot(each, self.weights.screen)), 4) for each in self.screen_features(job, resumes)]

    def screen_features(self, job: Job, resumes: Sequence[Resume]) -> list[ScreenFeatures]:
        return Screen(job, self.query_of(job), self.vocabulary, self._similarity, self._title_words).features(resumes)

    def query_of(self, job: Job) -> JobQuery:
        return self._job_query(job.title, tuple(sorted(each.text for each in job.requirements if each.use != "ask")))

    def embedded(self, blind: BlindResume) -> EmbeddedResume:
        key = (blind.resume.sha256, tuple(blind.ignored))
        if key not in self._resumes:
            analysis = Analysis(blind, self.vocabulary, self.as_of, self._cache)
            self._resumes[key] = EmbeddedResume(analysis, self._similarity)
            if len(self._resumes) > self.remembered_resumes:
                self._resumes.popitem(last=False)
        self._resumes.move_to_end(key)
        return self._resumes[key]

    def pair(self, blind: BlindResume, requirement: Requirement, retrieval: Retrieval) -> Pair:
        retrieved = [passage.statement for passage in retrieval.passages]
        asked = self._prepared(requirement.text)
        # To have held the job says nothing of a criterion that a person added from outside the advert.
        in_advert = blind.job_title and asked.query.is_mostly_in(self._words_of(blind.advert))
        job = self._job_query(blind.job_title, blind.advertised) if in_advert else None
        return Pair(asked, self.embedded(blind), retrieved, self.weights, job)

    def _assess(self, blind: BlindResume, requirement: Requirement, retrieval: Retrieval) -> Assessment:
        if requirement.use == "ask":
            return to_ask(requirement, self._prepared(requirement.text).parsed)
        return judge(self.pair(blind, requirement, retrieval), requirement.id)


def _passages(asked: PreparedRequirement, resume: EmbeddedResume, k: int) -> list[Passage]:
    analysis, closeness = resume.analysis, resume.closeness(asked.query)
    distinct = np.array(analysis.distinct, int)
    # BM25 cannot know that k8s is Kubernetes, so the words are also looked for under their aliases.
    rankings = [distinct[analysis.keywords.rank(asked.tokens)].tolist()]
    for values in closeness.words[distinct], closeness.meaning[distinct]:
        order = np.argsort(-values, kind="stable")[: 2 * k]
        rankings.append(distinct[order[values[order] > 0]].tolist())
    # Meaning counts twice, so as to weigh as much as the two kinds of word match, and a name must never be crowded out.
    named = [place for keys in asked.names for place in list(analysis.mentions(keys))[:1]]
    fused = sorted(
        fuse([rankings[0][: 2 * k], *rankings[1:], rankings[2], named]), key=lambda hit: hit[0] not in named[:2]
    )[:k]
    return [
        Passage(statement=place, start=each.start, end=each.end, score=score)
        for place, score in fused
        for each in [analysis.statements[place]]
    ]
