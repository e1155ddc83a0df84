"""The layout of the picture of the scores: named bars round the cut line, and a strip for everyone else."""

from typing import NamedTuple

from rolefit.model.shortlist import decided
from rolefit.reports.outline import Outline
from rolefit.reports.view import CandidateView
from rolefit.text import clip

ROW = 20
BELOW_THE_CUT = 5


class Bar(NamedTuple):
    y: int
    name: str
    score: float
    shortlisted: bool
    note: str


class Chart(NamedTuple):
    bars: list[Bar]
    cut_y: int | None
    rest: list[float]
    """The scores that have no bar."""
    rest_y: int
    height: int


def lay_out(outline: Outline) -> Chart:
    """In the order of the built-in score, which drew the line."""
    views = {each.candidate.path: each for each in outline.shortlisted + outline.others}
    scored = sorted(
        (each for each in outline.report.candidates if each.score is not None), key=lambda each: -(each.score or 0)
    )
    last_in = outline.cut.above.candidate if outline.cut else None
    inside = next((number for number, each in enumerate(scored, 1) if each is last_in), len(scored))
    named = len(scored) if len(scored) <= inside + 2 * BELOW_THE_CUT else inside + BELOW_THE_CUT
    bars, rest, y, cut_y = [], [], ROW, None
    for number, candidate in enumerate(scored, 1):
        if number <= named or candidate.shortlisted:
            view = views[candidate.path]
            note = _note(view, below=number > inside)
            bars.append(Bar(y, clip(view.name, 26), candidate.score or 0, candidate.shortlisted, note))
            y += ROW
        else:
            rest.append(candidate.score or 0)
        if candidate is last_in:
            cut_y, y = y + ROW // 2 - 3, y + ROW
    return Chart(bars, cut_y, rest, y + 4, y + (ROW + 8 if rest else 4))


def _note(view: CandidateView, *, below: bool) -> str:
    if decided(view.candidate) in ("approve", "reject"):
        return view.decision_tag
    return "shares a place" if below and view.place else ""
