"""Who is on the shortlist, and in which place, once the reviewers have had their say."""

from collections.abc import Sequence
from typing import NamedTuple

from rolefit.model.decision import Review
from rolefit.model.knockout import lacks_knockout
from rolefit.model.ordering import by_rank
from rolefit.model.report import Candidate, Report
from rolefit.model.score import Verdict


class ShortlistPlace(NamedTuple):
    number: int
    candidates: list[Candidate]
    """In rank order. More than one where possible duplicates share the place."""


class Cut(NamedTuple):
    last_in: Candidate
    first_out: Candidate
    by_llm: bool = False
    """A model's order has brought in someone whom the score alone would leave out."""


def with_review(candidate: Candidate, review: Review | None) -> Candidate:
    if review is None:
        return candidate
    return candidate.model_copy(update={"review": review.decision, "other_decisions": review.others})


def beside_ranking(candidates: Sequence[Candidate], ranking: Report | None) -> list[Candidate]:
    """Say where candidates who were scored alone or earlier stand in the job's arranged ranking, if it has them."""
    ranked = {each.document_id: each for each in ranking.candidates} if ranking else {}

    def placed(candidate: Candidate) -> Candidate:
        if (there := ranked.get(candidate.document_id)) is None:
            return candidate.model_copy(update={"shortlisted": False, "rank": None})
        rank = there.rank if there.evaluation_id == candidate.evaluation_id else candidate.rank
        return candidate.model_copy(update={"shortlisted": there.shortlisted, "rank": rank})

    return list(map(placed, candidates))


def arrange(report: Report) -> Report:
    """The report with each candidate's `shortlisted` set. No score, rank or order changes."""
    groups = _contenders(report)
    approved = [group for group in groups if any(decided(member) == "approve" for member in group)]
    chosen = {member.path for group in _earned(groups, report.settings.top) + approved for member in group}
    candidates = [
        each
        if each.shortlisted == (each.path in chosen)
        else each.model_copy(update={"shortlisted": each.path in chosen})
        for each in report.candidates
    ]
    return report.model_copy(update={"candidates": candidates})


def places(report: Report) -> list[ShortlistPlace]:
    """The shortlist of an arranged report, in order."""
    groups = _groups([candidate for candidate in report.candidates if candidate.shortlisted])
    return [ShortlistPlace(number, group) for number, group in enumerate(groups, 1)]


def last_rank_of_top(report: Report) -> int:
    """The rank at which the first `top` places end, if everyone who was assessed could have one."""
    groups = _groups([each for each in report.candidates if each.status != "screened"])
    return max((group[0].rank or 0 for group in groups[: report.settings.top]), default=0)


def place_numbers(report: Report) -> dict[str, int]:
    """Each shortlisted candidate's place, by path."""
    return {candidate.path: place.number for place in places(report) for candidate in place.candidates}


def cut(report: Report) -> Cut | None:
    """The two on either side of the line that ends the shortlist, or None where it leaves nobody out.

    Whoever lacks a knock-out is on neither side, since it was not their score that placed them.
    """
    earned = _earned(_contenders(report), report.settings.top)
    inside = [max(filter(_competes, group), key=_standing) for group in earned]
    outside = [
        each for each in report.candidates if _competes(each) and not each.shortlisted and decided(each) != "reject"
    ]
    if not (inside and outside):
        return None
    last_in, first_out = min(inside, key=_standing), max(outside, key=_standing)
    if (last_in.score or 0) >= (first_out.score or 0):
        return Cut(last_in, first_out)
    return Cut(next(filter(_competes, earned[-1])), min(outside, key=by_rank), by_llm=True)


def cut_score(report: Report) -> float | None:
    """The score halfway between the last one in and the first one out."""
    line = cut(arrange(report))
    return ((line.last_in.score or 0) + (line.first_out.score or 0)) / 2 if line else None


def verdict_shown(candidate: Candidate) -> Verdict | None:
    """A reviewer's override, else the computed verdict."""
    overrides = (each.verdict for each in (candidate.review, *candidate.other_decisions) if each and each.verdict)
    return next(overrides, candidate.verdict)


def decided(candidate: Candidate) -> str | None:
    """Return approve, override, reject or None. A stale decision counts until a reviewer replaces it."""
    return candidate.review.decision if candidate.review else None


def _competes(candidate: Candidate) -> bool:
    """Whether the score can earn them a place. The others get one only by an approval."""
    return candidate.status != "screened" and not lacks_knockout(candidate)


def _standing(candidate: Candidate) -> tuple[float, float]:
    return candidate.score or 0.0, -by_rank(candidate)


def _contenders(report: Report) -> list[list[Candidate]]:
    # A rejection takes off that document alone: its possible duplicate may be the newer version, or somebody else.
    return _groups(
        [
            each
            for each in report.candidates
            if decided(each) == "approve" or (_competes(each) and decided(each) != "reject")
        ]
    )


def _earned(groups: list[list[Candidate]], top: int) -> list[list[Candidate]]:
    return [group for group in groups if any(map(_competes, group))][:top]


def _groups(candidates: Sequence[Candidate]) -> list[list[Candidate]]:
    """Possible duplicates together, through any chain of them, in the order of each group's best rank."""
    parent = {candidate.path: candidate.path for candidate in candidates}

    def root(path: str) -> str:
        while parent[path] != path:
            parent[path] = parent[parent[path]]
            path = parent[path]
        return path

    for candidate in candidates:
        for other in candidate.possible_duplicates:
            if other in parent:
                parent[root(other)] = root(candidate.path)
    groups: dict[str, list[Candidate]] = {}
    for candidate in sorted(candidates, key=by_rank):
        groups.setdefault(root(candidate.path), []).append(candidate)
    return list(groups.values())
