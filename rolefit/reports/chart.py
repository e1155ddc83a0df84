"""The layout of the picture of the scores: named bars round the cut line, and a strip for everyone else."""

import dataclasses
from typing import NamedTuple

from rolefit.model import Candidate
from rolefit.model.knockout import lacks_knockout
from rolefit.model.ordering import by_rank, by_score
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


class Strip(NamedTuple):
    """A row for the scores that have no bar."""

    y: int
    scores: list[float]


@dataclasses.dataclass
class Chart:
    bars: list[Bar] = dataclasses.field(default_factory=list)
    strips: list[Strip] = dataclasses.field(default_factory=list)
    cut_y: int | None = None
    knockout_y: int | None = None
    """Those who lack a knock-out are below this line."""
    height: int = ROW

    def add_line(self) -> int:
        self.height += ROW
        return self.height - ROW // 2 - 3

    def add_people(self, views: list[CandidateView], inside: int, last_in: Candidate | None = None) -> None:
        """Give a bar to the first `inside`, to a few after them and to the shortlisted, and a strip to the rest."""
        named = len(views) if len(views) <= inside + 2 * BELOW_THE_CUT else inside + BELOW_THE_CUT
        rest = []
        for number, view in enumerate(views, 1):
            candidate, score = view.candidate, view.candidate.score or 0
            if number <= named or candidate.shortlisted:
                note = _note(view, below=number > inside)
                self.bars.append(Bar(self.height, clip(view.name, 26), score, candidate.shortlisted, note))
                self.height += ROW
            else:
                rest.append(score)
            if candidate is last_in:
                self.cut_y = self.add_line()
        if rest:
            self.strips.append(Strip(self.height + 4, rest))
            self.height += ROW + 4


def lay_out(outline: Outline) -> Chart:
    """Order the bars as the cut line was drawn: by score, or by a model. Those who lack a knock-out come after all."""
    scored = [each for each in outline.shortlisted + outline.others if each.candidate.score is not None]
    scored.sort(key=lambda each: by_rank(each.candidate) if outline.chosen_by_llm else by_score(each.candidate))
    competing = [each for each in scored if not lacks_knockout(each.candidate)]
    last_in = outline.cut.above.candidate if outline.cut else None
    inside = next((number for number, each in enumerate(competing, 1) if each.candidate is last_in), len(competing))
    chart = Chart()
    chart.add_people(competing, inside, last_in)
    if lacking := [each for each in scored if lacks_knockout(each.candidate)]:
        chart.knockout_y = chart.add_line()
        chart.add_people(lacking, 0)
    chart.height += 4
    return chart


def _note(view: CandidateView, *, below: bool) -> str:
    if decided(view.candidate) in ("approve", "reject"):
        return view.decision_tag
    return "shares a place" if below and view.place else ""
