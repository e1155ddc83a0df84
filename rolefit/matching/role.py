"""Closeness of role: the part of the score that asks whether someone has done this kind of job, at this level."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rolefit.matching.analysis import Analysis
from rolefit.matching.closeness import EmbeddedResume, Query, highest, prepare
from rolefit.matching.fitted import Weights
from rolefit.matching.similarity import Similarity
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern, table
from rolefit.model import ScorePart

ROLE_POINTS = 45.0
"""The grades alone would give it more than half. It is held below that, so that the verdicts carry the score."""
_PARTS = ("latest", "best title", "best five", "recent five")
ROLE_FEATURES = (
    "title's words",
    "job's words",
    *(f"{name}: {part}" for name in ("title", "job", "words") for part in _PARTS),
)
ORDINARY_LEVEL = 2
"""That of a title which states none."""
_LEVELS_APART = 3
_FAINT = 0.1
"""Taken off each of the best five statements, since any long text has some that are faintly like the job."""


class JobQuery(NamedTuple):
    """A job as this measure and the screen see it: its title and its scored requirements, and none of its blurb."""

    title: Query
    whole: Query


def read_job_query(
    title: str, requirements: Sequence[str], vocabulary: Vocabulary, similarity: Similarity | None
) -> JobQuery:
    whole = prepare("\n".join([title, *requirements]), vocabulary, None)
    if similarity:
        mean = similarity.queries([*filter(None, [title]), *requirements] or ["-"]).mean(axis=0, keepdims=True)
        whole = Query(whole.words, mean / max(float(np.linalg.norm(mean)), 1e-9))
    named = prepare(title or "-", vocabulary, similarity)
    return JobQuery(named if named.words else whole, whole)


def role_features(query: JobQuery, resume: EmbeddedResume) -> dict[str, float]:
    """How long ago a position was held plays no part, only the order of the positions."""
    analysis, title, whole = resume.analysis, resume.closeness(query.title), resume.closeness(query.whole)
    found = [title.cover(analysis.owned), whole.cover(analysis.owned)]
    for values in title.meaning, whole.meaning, title.words:
        best, recent = (highest(values[places], 5) for places in (analysis.distinct, analysis.recent))
        titles = values[analysis.titles].tolist() or best[:1]
        found += [titles[0], max(titles), *(sum(max(each - _FAINT, 0) for each in five) / 5 for five in (best, recent))]
    return dict(zip(ROLE_FEATURES, found, strict=True))


def closeness_of_role(query: JobQuery, resume: EmbeddedResume, weights: Weights) -> ScorePart:
    """Its evidence is the position, and the line of work, that come closest to the job."""
    analysis, title, whole = resume.analysis, resume.closeness(query.title), resume.closeness(query.whole)
    share = float(np.array([*role_features(query, resume).values(), 1.0]) @ weights.role)
    closeness = title.meaning + whole.meaning + title.words + whole.words
    lines = [place for place in analysis.distinct if not analysis.statements[place].heading]
    closest = [max(places, key=closeness.__getitem__) for places in (analysis.titles, lines) if places]
    statements = [analysis.statements[place] for place in closest if closeness[place] > 0]
    points = round(ROLE_POINTS * min(max(share, 0.0), 1.0), 2) if statements else 0.0
    evidence = [analysis.exact_quote(each.start, each.end) for each in statements if points]
    return ScorePart(name="Closeness of role", weight=ROLE_POINTS, points=points, evidence=evidence)


def level_flags(job_title: str, analysis: Analysis) -> list[str]:
    """Flag a clear mismatch between the job's level and that of the titles held. It moves no score."""
    wanted, held = _level(job_title), levels_held(analysis)
    if not job_title or not held:
        return []
    return ["below_level"] * (wanted - max(held) >= _LEVELS_APART) + ["above_level"] * (
        held[0] - wanted >= _LEVELS_APART
    )


def levels_held(analysis: Analysis) -> list[int]:
    """The latest first."""
    return [_level(analysis.statements[place].gist) for place in analysis.titles]


@lru_cache(maxsize=4096)
def _level(title: str) -> int:
    levels = table("cues")["levels"]
    return int(next((level for level in levels if pattern("cues", f"levels.{level}").search(title)), ORDINARY_LEVEL))
