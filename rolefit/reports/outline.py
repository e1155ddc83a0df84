"""A report sorted into the parts that every format shows, in the order that they show them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self, get_args

from rolefit.model import Report, SetAside, Verdict, shortlist
from rolefit.model.knockout import lacks_knockout
from rolefit.reports import wording
from rolefit.reports.comparison import Comparison, compare
from rolefit.reports.questions import questions_for_everyone
from rolefit.reports.view import CandidateView
from rolefit.text import NAME_LIMIT, clip, listing


@dataclass(frozen=True)
class Outline:
    report: Report
    shortlisted: list[CandidateView]
    others: list[CandidateView]
    """Assessed, and not on the shortlist."""
    screened: list[CandidateView]
    set_aside: list[SetAside]
    """Those that need a person come first."""
    cut: Comparison | None
    """The last one in against the first one out."""
    chosen_by_llm: bool = False
    """A model's order has changed who is on the shortlist."""
    shortlist_only: bool = False
    """The report was cut to its shortlist, so its counts are not those of the pool."""
    links: dict[str, str] = field(default_factory=dict)
    """Where a candidate's resume lies beside the report, by path."""
    attachment_links: dict[str, list[str]] = field(default_factory=dict)
    """The same for what they sent with it, such as a cover letter."""

    @classmethod
    def of(cls, report: Report) -> Self:
        places, cut, reasons = shortlist.place_numbers(report), shortlist.cut(report), list(wording.SET_ASIDE)
        views = [CandidateView(report.job, each, places.get(each.path)) for each in report.candidates]
        return cls(
            report=report,
            shortlisted=sorted((each for each in views if each.place), key=lambda each: each.place or 0),
            others=[each for each in views if not each.place and each.candidate.status != "screened"],
            screened=[each for each in views if not each.place and each.candidate.status == "screened"],
            set_aside=sorted(report.set_aside, key=lambda each: reasons.index(each.reason)),
            cut=compare(report.job, cut.last_in, cut.first_out, use_llm=cut.by_llm) if cut else None,
            chosen_by_llm=bool(cut and cut.by_llm),
        )

    def name(self, view: CandidateView) -> str:
        """With the file, where another on the shortlist has the same name."""
        return f"{view.name} ({clip(view.candidate.path, NAME_LIMIT)})" if self._names[view.name] > 1 else view.name

    @cached_property
    def _names(self) -> Counter[str]:
        return Counter(each.name for each in self.shortlisted)

    @property
    def size(self) -> int:
        """The number of places on the shortlist."""
        return max((each.place or 0 for each in self.shortlisted), default=0)

    @cached_property
    def score_titles(self) -> list[str]:
        """The scores that a table of the candidates needs a column for."""
        return list(
            dict.fromkeys(["Score", *(title for each in self.shortlisted + self.others for title in each.scores)])
        )

    @property
    def waiting(self) -> int:
        """The number of escalated candidates on whom nobody has decided."""
        return sum(each.status == "escalated" and not each.review for each in self.report.candidates)

    @property
    def lacking_sentence(self) -> str:
        """Says how many candidates lack a knock-out. Empty if none does."""
        lacking = sum(map(lacks_knockout, self.report.candidates))
        return f"{lacking:,} {'lacks' if lacking == 1 else 'lack'} a knock-out." if lacking else ""

    @property
    def questions(self) -> list[tuple[str, str]]:
        """The id and the question of each requirement to ask at interview."""
        return questions_for_everyone(self.report.job)

    @property
    def has_llm_scores(self) -> bool:
        return "LLM score" in self.score_titles

    @property
    def has_notes(self) -> bool:
        return any(each.tags for each in self.shortlisted)

    @property
    def second_mark(self) -> str:
        """Say whose verdict the second mark in a cell of the grid is. Empty if there is none."""
        corrected = any(each.corrections for each in self.report.candidates)
        whose = ["the built-in judge's verdict, where a reviewer corrected it"] * corrected
        return ", or ".join(whose + ["the LLM's verdict, where it differs"] * self.has_llm_scores)

    @property
    def opening(self) -> str:
        """What a hiring manager reads first: how many made it, how good they are, who leads, and what is open."""
        if not self.shortlisted:
            return self.counts
        best = {view.place: view for view in reversed(self.shortlisted)}
        verdicts = Counter(view.verdict for view in best.values())
        matches = [
            f"{verdicts[each]} {each.replace('_', ' ')}{'es' * (verdicts[each] > 1)}"
            for each in get_args(Verdict)
            if verdicts[each]
        ]
        pool = "" if self.shortlist_only else f" of {wording.count(len(self.report.candidates), 'candidate')}"
        leader = best[min(each or 0 for each in best)]
        musts = leader.musts_met and f"with {leader.musts_met} must-haves met"
        if musts and leader.musts_met_by_llm not in ("", leader.musts_met):
            musts += f" ({leader.musts_met_by_llm} by the LLM's verdicts)"
        unread = sum(each.reason in ("unreadable", "unsupported") for each in self.set_aside)
        sentences = [
            f"{self.size:,}{pool} shortlisted{': ' * bool(matches)}{listing(matches)}.",
            f"First is {', '.join(filter(None, [leader.name, leader.position, musts]))}.",
            "An LLM's verdicts have changed who is on the shortlist." * self.chosen_by_llm,
            self._waiting_sentence,
            f"{wording.count(unread, 'file')} could not be read." if unread else "",
        ]
        return " ".join(filter(None, sentences))

    @property
    def _waiting_sentence(self) -> str:
        return f"{waiting:,} {'needs' if waiting == 1 else 'need'} review." if (waiting := self.waiting) else ""

    @property
    def counts(self) -> str:
        sentences = [] if self.shortlist_only else [f"{wording.accounting(self.report)}."]
        shared = f" ({len(self.shortlisted)} resumes, as possible duplicates share a place)"
        sentences.append(f"{self.size:,} on the shortlist{shared if len(self.shortlisted) > self.size else ''}.")
        return " ".join(filter(None, [*sentences, self.lacking_sentence, self._waiting_sentence]))
