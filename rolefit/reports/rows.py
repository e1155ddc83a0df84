"""The report as one table, a row per file, and that table as CSV."""

import csv
import io
import re
from collections.abc import Callable
from typing import NamedTuple

from rolefit.model import Candidate, Judgement, Requirement, ScorePart
from rolefit.model.knockout import LACKS_KNOCKOUT, lacks_knockout
from rolefit.reports import wording
from rolefit.reports.outline import Outline
from rolefit.reports.view import CandidateView, OtherJudgement, RequirementView, flag_tag
from rolefit.text import clip, line

Cell = str | int | float | None
CELL_LIMIT = 32_000  # Excel holds 32,767 characters in a cell
# Where Excel's list separator is the semicolon, what follows one starts a cell.
_FORMULA = re.compile(r"""(^|;)(?="*[-=+@＝＋－＠])""")


class Column(NamedTuple):
    """The width and the number format are for the workbook."""

    title: str
    width: int = 16
    number_format: str = ""


Field = tuple[Column, Callable[[CandidateView], Cell]]
LEADING: list[Field] = [
    (Column("Place", 8, "0"), lambda view: view.place),
    (Column("Rank", 8, "0"), lambda view: view.candidate.rank),
    (Column("Name", 24), lambda view: view.candidate.name),
    (Column("File", 30), lambda view: view.candidate.path),
    (Column("Score", 9, "0.00"), lambda view: view.candidate.score),
    (Column("LLM score", 9, "0.00"), lambda view: view.candidate.llm_score),
    (Column("Verdict"), lambda view: view.full_verdict if view.verdict or view.candidate.review else None),
    (Column("Decision"), lambda view: view.decision_tag),
    (Column("Status"), lambda view: _standing(view.candidate)),
    (Column("Must-haves met", 12), lambda view: view.musts_met),
    (Column("Latest title", 28), lambda view: view.candidate.profile.title),
    (Column("Latest employer", 24), lambda view: view.candidate.profile.employer),
    (Column("Years in all", 9, "0.0"), lambda view: view.candidate.profile.years),
]
_TRAILING: list[Field] = [
    (Column("Score before corrections", 13, "0.00"), lambda view: view.score_note and view.candidate.computed_score),
    (Column("Reason to give the applicant", 60), lambda view: wording.reason_for_applicant(view.candidate.review)),
    (Column("Highest degree", 30), lambda view: view.candidate.profile.degree),
    (Column("Location", 20), lambda view: view.candidate.profile.location),
    (Column("E-mail", 30), lambda view: view.candidate.email),
    (Column("Reference"), lambda view: view.reference if view.candidate.assessments or view.place else None),
    (Column("Confidence", 13, "0%"), lambda view: view.candidate.confidence),
    (Column("Summary", 60), lambda view: _summary(view)),
    (Column("Notes", 60), lambda view: " | ".join(f"{title}: {text}" for title, text in view.remarks)),
    (Column("Hidden text (not scored)", 40), lambda view: view.hidden_text),
]


def table(outline: Outline) -> tuple[list[Column], list[list[Cell]]]:
    """The columns, and a row for each candidate: the shortlist first, then everyone else in rank order."""
    parts = next((each.parts for each in outline.report.candidates if each.parts), [])
    fields = [*LEADING, *map(_status_field, outline.report.job.scored), *map(_part_field, parts), *_TRAILING]
    views = (*outline.shortlisted, *outline.others, *outline.screened)
    return [column for column, _ in fields], [[cell(view) for _, cell in fields] for view in views]


def _status_field(requirement: Requirement) -> Field:
    column = Column(f"{requirement.id} {requirement.text} ({wording.priority(requirement)})")
    return column, lambda view: judged.status if (judged := view.by_requirement.get(requirement.id)) else None


def _part_field(part: ScorePart) -> Field:
    column = Column(f"{wording.label(part.name)} (of {part.weight:g})", 14, "0.00")
    return column, lambda view: next((round(p.points, 2) for p in view.candidate.parts if p.name == part.name), None)


def _standing(candidate: Candidate) -> str:
    if candidate.status == "screened":
        return "only screened"
    standing = "needs review" if candidate.status == "escalated" and not candidate.review else "assessed"
    return f"{standing}, {flag_tag(LACKS_KNOCKOUT)}" if lacks_knockout(candidate) else standing


def _summary(view: CandidateView) -> str:
    return (f"{view.summary_label}: " if view.candidate.summary_by == "llm" else "") + view.candidate.summary


def in_a_cell(judgement: Judgement | OtherJudgement) -> str:
    return " ".join([f"{judgement.status}.", judgement.reason, *map(wording.quote, judgement.evidence)])


def write(outline: Outline) -> bytes:
    columns, rows = table(outline)
    titles = [*(column.title for column in columns), "Evidence", "About this run"]
    rows = [[*row, None, None] for row in rows]
    for row, view in zip(rows, outline.shortlisted, strict=False):
        row[-2] = " | ".join(map(_evidence, view.requirements))
    for path, reason, detail in map(wording.set_aside, outline.set_aside):
        cells = {"File": path, "Status": f"set aside: {reason.lower()}", "Notes": detail}
        rows.append([cells.get(title) for title in titles])
    if rows:
        facts = [*wording.run_facts(outline.report), *(("Notice", notice) for notice in outline.report.notices)]
        facts += [(f"{wording.TO_ASK}, {id}", text) for id, text in outline.questions]
        rows[0][-1] = " | ".join([outline.counts, *(f"{title}: {text}" for title, text in facts)])
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(inert, titles))
    writer.writerows([inert(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _evidence(judged: RequirementView) -> str:
    others = (f"{each.source}: {in_a_cell(each)}" for each in judged.others)
    return " ".join([judged.requirement.id, in_a_cell(judged.assessment), *others, judged.note]).strip()


def inert(text: str) -> str:
    """Keep a spreadsheet from running the text as a formula."""
    text = line(text) if len(text) <= CELL_LIMIT else clip(text, CELL_LIMIT)
    return _FORMULA.sub(r"\1'", text) if ";" in text or not text[:1].isalnum() else text
