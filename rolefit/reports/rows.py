"""The report as one table, a row per file, and that table as CSV."""

import csv
import io
import re
from collections.abc import Iterator

from rolefit.model.report import Candidate
from rolefit.privacy.anonymous import reference
from rolefit.reports import wording
from rolefit.reports.findings import Finding, findings, met, status
from rolefit.reports.outline import Outline
from rolefit.text import clip, line

Cell = str | int | float | None
CELL_LIMIT = 32_000  # Excel holds 32,767 characters in a cell

LEADING = ("Place", "Rank", "Name", "File", "Score", "LLM score", "Verdict", "Decision", "Status", "Must-haves met")
TRAILING = ("E-mail", "Reference", "Confidence", "Summary", "Notes", "Hidden text (not scored)")
# Where Excel's list separator is the semicolon, what follows one starts a cell.
_FORMULA = re.compile(r"""(^|;)(?="*[-=+@＝＋－＠])""")


def header(outline: Outline) -> list[str]:
    requirements = [f"{each.id} {each.text} ({wording.priority(each)})" for each in outline.report.job.requirements]
    return [*LEADING, *requirements, *part_titles(outline), *TRAILING]


def part_titles(outline: Outline) -> list[str]:
    return [f"{name} (of {weight:g})" for name, weight in _parts(outline)]


def candidate_rows(outline: Outline) -> Iterator[list[Cell]]:
    """The shortlist first, then everyone else in rank order."""
    job, parts = outline.report.job, _parts(outline)
    for each in (*outline.shortlisted, *outline.others, *outline.screened):
        statuses = {assessment.requirement: status(assessment) for assessment in each.assessments}
        points = {wording.label(part.name): round(part.points, 2) for part in each.parts}
        summary = f"{wording.summary_label(each)}: {each.summary}" if each.summary_by == "llm" else each.summary
        yield [
            *(outline.places.get(each.path), each.rank, each.name, each.path, each.score, each.llm_score),
            *(wording.verdict(each) if each.verdict or each.review else None, wording.decision_tag(each)),
            *(_standing(each), met(job, each) if statuses else None),
            *[statuses.get(requirement.id) for requirement in job.requirements],
            *[points.get(name) for name, _ in parts],
            *(
                each.email,
                reference(each.document_id) if statuses or each.shortlisted else None,
                each.confidence,
            ),
            *(
                summary,
                " | ".join(f"{title}: {text}" for title, text in wording.remarks(each)),
                wording.hidden_text(each),
            ),
        ]


def _parts(outline: Outline) -> list[tuple[str, float]]:
    parts = next((each.parts for each in outline.report.candidates if each.parts), [])
    return [(wording.label(part.name), part.weight) for part in parts]


def _standing(candidate: Candidate) -> str:
    if candidate.status == "screened":
        return "only screened"
    return "needs review" if candidate.status == "escalated" and not candidate.review else "assessed"


def llm_verdict(finding: Finding) -> str:
    assessment = finding.assessment
    if assessment.llm:
        return " ".join([f"{assessment.llm.status}.", assessment.llm.reason, *map(wording.quote, finding.llm_evidence)])
    return wording.fallback(assessment) if assessment.llm_error else ""


def write(outline: Outline) -> bytes:
    columns = [*header(outline), "Evidence", "About this run"]
    rows = [[*row, None, None] for row in candidate_rows(outline)]
    for row, candidate in zip(rows, outline.shortlisted, strict=False):
        row[-2] = " | ".join(map(_evidence, findings(outline.report.job, candidate)))
    for path, reason, detail in map(wording.set_aside, outline.set_aside):
        cells = {"File": path, "Status": f"set aside: {reason.lower()}", "Notes": detail}
        rows.append([cells.get(column) for column in columns])
    if rows:
        facts = [*wording.run_facts(outline.report), *(("Notice", notice) for notice in outline.report.notices)]
        rows[0][-1] = " | ".join([outline.counts, *(f"{title}: {text}" for title, text in facts)])
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_inert, columns))
    writer.writerows([_inert(cell) if cell and isinstance(cell, str) else cell for cell in row] for row in rows)
    return output.getvalue().encode("utf-8-sig")  # Excel needs the mark to read UTF-8


def _evidence(finding: Finding) -> str:
    assessment, llm = finding.assessment, llm_verdict(finding)
    said = [
        f"{finding.requirement.id} {assessment.status}.",
        assessment.reason,
        *map(wording.quote, assessment.evidence),
    ]
    return " ".join([*said, f"LLM: {llm}" if assessment.llm else llm]).strip()


def _inert(text: str) -> str:
    text = line(text) if len(text) <= CELL_LIMIT else clip(text, CELL_LIMIT)
    return _FORMULA.sub(r"\1'", text) if ";" in text or not text[:1].isalnum() else text
