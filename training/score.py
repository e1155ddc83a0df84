"""Fits what turns verdicts into a ranking: closeness of role, the screen, the weight of a must-have, and the bands."""

import statistics
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge

from rolefit.advert.reader import parse_jd
from rolefit.evaluation.metrics import spearman
from rolefit.matching.fitted import Numbers
from rolefit.matching.matcher import Matcher
from rolefit.matching.role import ROLE_FEATURES, role_features
from rolefit.model import Assessment, Job, score
from training.corpus import Corpus, LabelledJob, resume_fold

_PENALTY = 15
"""The features of role are much alike, and this spreads the weight over them."""
_LATEST_TITLE = 0.25
"""Added to that feature's weight. The graded pools are each of one trade, so they understate what the latest title says
in a mixed pool, where it is the best sign of the right kind of person."""


class JudgedPool(NamedTuple):
    """One advert, as rolefit reads it, with each of its unseen resumes judged on all the criteria."""

    labels: LabelledJob
    job: Job
    assessments: dict[str, list[Assessment]]

    @property
    def grades(self) -> dict[str, int]:
        return {id: self.labels.resumes[id].grade for id in self.assessments}


def rank(corpus: Corpus, labels: LabelledJob, judges: Sequence[Matcher]) -> JudgedPool:
    job, assessments = parse_jd(labels.text), {}
    for id in labels.unseen:
        blind, judge = corpus.resume(id), judges[resume_fold(id)]
        blind.job_title, blind.advert, blind.advertised = job.title, job.text, job.advertised
        retrievals = judge.decide_retrieval(blind, job.requirements, 1)
        assessments[id] = judge.compare_resume_jd(blind, job.requirements, retrievals)
    return JudgedPool(labels, job, assessments)


def _within_jobs(rows: Sequence[Numbers], targets: Sequence[Numbers], penalty: float = 1e-3) -> Numbers:
    """Weights of 0 or more that explain the differences between the resumes of one job."""
    given, wanted = (np.concatenate([each - each.mean(axis=0) for each in side]) for side in (rows, targets))
    return np.asarray(Ridge(penalty, fit_intercept=False, positive=True).fit(given, wanted).coef_)


def fit_role(corpus: Corpus, ranked: Sequence[JudgedPool], judges: Sequence[Matcher]) -> tuple[Numbers, float]:
    """Return the weights of closeness of role, scaled to run from 0 to 1, and the points of 100 that it deserves."""
    rows = []
    for labels, job, assessments in ranked:
        judge = judges[labels.fold]
        shown = [score.scorecard(job.requirements, each, []).score / 100 for each in assessments.values()]
        role = [[*role_features(judge.query_of(job), judge.embedded(corpus.resume(id))).values()] for id in assessments]
        rows.append(np.column_stack([shown, role]))
    grades = [np.array([*each.grades.values()], float) for each in ranked]
    requirements, *fitted = _within_jobs(rows, grades, _PENALTY)
    features = np.concatenate(rows)[:, 1:]
    low, high = np.percentile(features @ fitted, [1, 99])
    deserved = 100 * (high - low) / (high - low + requirements)
    weights = np.array(fitted) / (high - low)
    weights[ROLE_FEATURES.index("title: latest")] += _LATEST_TITLE
    low, high = np.percentile(features @ weights, [1, 99])
    return np.array([*weights, -low]) / (high - low), deserved


def scores(corpus: Corpus, ranked: JudgedPool, judges: Sequence[Matcher]) -> dict[str, float]:
    return {
        id: judges[resume_fold(id)].score_comparison(corpus.resume(id), ranked.job, each).score
        for id, each in ranked.assessments.items()
    }


def fit_screen(corpus: Corpus, ranked: Sequence[JudgedPool], judges: Sequence[Matcher]) -> Numbers:
    """The screen should order a pool as the full score does."""
    rows, targets = [], []
    for each in ranked:
        judge = judges[each.labels.fold]
        rows.append(np.array(judge.screen_features(each.job, [corpus.resume(id).resume for id in each.assessments])))
        targets.append(np.array([*scores(corpus, each, judges).values()]))
    return _within_jobs(rows, targets)


def mean_spearman(ranked: Sequence[JudgedPool], given: Sequence[dict[str, float]]) -> float:
    pairs = zip(given, (each.grades for each in ranked), strict=True)
    return statistics.fmean(value for run, grades in pairs if (value := spearman(run, grades)) is not None)


def report_constants(corpus: Corpus, ranked: Sequence[JudgedPool], judges: Sequence[Matcher]) -> Iterator[str]:
    """The figures behind the constants in rolefit/model/score.py, which reads no file and so holds them as code."""
    shipped = score.MUST_FACTOR
    for score.MUST_FACTOR in 1.0, 1.5, 2.0, 3.0, shipped:
        given = [scores(corpus, each, judges) for each in ranked]
        yield f"MUST_FACTOR {score.MUST_FACTOR}: Spearman {mean_spearman(ranked, given):.3f}"
    values = np.array([value for each in given for value in each.values()])
    grades = np.array([grade for each in ranked for grade in each.grades.values()])
    for name, grade in ("STRONG", 3), ("POSSIBLE", 2):
        least = np.quantile(values, (grades < grade).mean())
        yield f"{name}: as many score {least:.0f} or more as have a grade of {grade} or more"
