"""After a correction, the other applicants whose resumes say much the same. Nothing is corrected without a person."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from rolefit.model import Assessment, Candidate, Evidence, Report, Requirement, Status
from rolefit.model.criteria import text_key
from rolefit.model.score import CREDIT
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import statements
from rolefit.retrieval.keywords import tokenize
from rolefit.store import Store

_ALIKE = 0.6
"""The share of a passage's words, by weight, that another must have to say much the same."""
_MOST_OFFERED = 20


class Suggestion(NamedTuple):
    candidate: Candidate
    status: Status
    """The status that they have now."""
    passage: Evidence
    similarity: float


def similar_applicants(
    store: Store, report: Report, corrected: Candidate, requirement: Requirement
) -> list[Suggestion]:
    """Find those in a current ranking for whom the same correction may hold, the most alike first.

    Any statement that is like the reviewer's quote may raise a status. A status is lowered only where the judge's own
    quotes are like the passage that did not convince the reviewer, and have no more of the requirement's words.
    """
    own = _assessment(corrected, requirement)
    # They may have been scored alone, when the criteria had other numbers.
    ranked = next((each for each in report.job.scored if text_key(each.text) == text_key(requirement.text)), None)
    if ranked is None or own is None or own.source != "reviewer" or own.built_in is None:
        return []
    others = {
        each.document_id: (each, found)
        for each in report.candidates
        if (found := _assessment(each, ranked)) and found.source != "reviewer" and found.status != own.status
        if each.document_id != corrected.document_id
    }
    passages = {id: _with_words(_statements(resume)) for id, resume in store.documents.resumes(others).items()}
    weights = _rarity([words for found in passages.values() for _, words in found])
    wanted = [_words(each.quote) for each in own.evidence or own.built_in.evidence[:1]]
    unshown = _words(requirement.text).difference(*wanted)
    offers = []
    for id, (other, found) in others.items():
        if CREDIT[found.status] < CREDIT[own.status]:
            theirs = passages.get(id, []) if own.evidence else []
        else:
            quoted = _with_words(found.evidence)
            theirs = [] if any(unshown & words for _, words in quoted) else quoted
        alike = [(_share(sought, words, weights), each) for sought in wanted for each, words in theirs]
        similarity, passage = max(alike, key=lambda pair: (pair[0], -len(pair[1].quote)), default=(0.0, None))
        if passage and similarity >= _ALIKE:
            offers.append(Suggestion(other, found.status, passage, round(similarity, 2)))
    return sorted(offers, key=lambda each: (-each.similarity, each.candidate.rank))[:_MOST_OFFERED]


def _statements(resume: Resume) -> list[Evidence]:
    """Each bullet or sentence of a resume, any of which may prove a correction."""
    return [Evidence.of(resume, each.start, each.end) for each in statements(resume, resume.blind)]


def _assessment(candidate: Candidate, requirement: Requirement) -> Assessment | None:
    return next((each for each in candidate.assessments if each.requirement == requirement.id), None)


def _words(text: str) -> set[str]:
    return set(tokenize(text))


def _with_words(passages: Sequence[Evidence]) -> list[tuple[Evidence, set[str]]]:
    return [(each, _words(each.quote)) for each in passages]


def _rarity(passages: Sequence[set[str]]) -> Mapping[str, float]:
    """Weigh each word by how few passages have it. One that none has gets a low weight in `_share`."""
    counts = Counter(word for words in passages for word in words)
    return {word: math.log(1 + len(passages) / count) for word, count in counts.items()}


def _share(wanted: set[str], words: set[str], weights: Mapping[str, float]) -> float:
    total = sum(weights.get(word, 1.0) for word in wanted)
    return sum(weights.get(word, 1.0) for word in wanted & words) / total if total else 0.0
