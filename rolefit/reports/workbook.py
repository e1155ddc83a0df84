"""The report as an Excel workbook."""

import io
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from xlsxwriter import Workbook

from rolefit.reports import rows, wording
from rolefit.reports.findings import findings
from rolefit.reports.outline import Outline
from rolefit.reports.rows import Cell
from rolefit.reports.text import clip

_STATUS_COLOURS = {"met": "#DCEFE2", "partial": "#FCF0CF", "missing": "#F8E0DD", "unclear": "#E6E3F5"}
_WIDTHS = {"Place": 8, "Rank": 8, "Name": 24, "File": 30, "Score": 9, "LLM score": 9, "Verdict": 16, "E-mail": 30}
_WIDTHS |= {"Summary": 60, "Notes": 60, "Hidden text (not scored)": 40}
_EVIDENCE = {"Place": 8, "Name": 22, "Requirement": 36, "Status": 10, "Points": 9, "Reason": 40, "Quotes": 60}
_EVIDENCE |= {"LLM": 40, "Question to ask": 50}


def write(outline: Outline) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:  # otherwise resume text would pass through temporary files
        _candidates(book, outline)
        _sheet(book, "Shortlist evidence", list(_EVIDENCE.items()), _evidence(outline), wrap=True)
        if not outline.shortlist_only:
            aside = [
                (wording.aside_path(each), wording.SET_ASIDE[each.reason], wording.aside_detail(each))
                for each in outline.set_aside
            ]
            _sheet(book, "Set aside", [("File", 44), ("Reason", 22), ("Detail", 80)], aside, wrap=True)
        _sheet(book, "About", [("About this run", 24), ("Value", 110)], _about(outline), wrap=True)
    return output.getvalue()


def _candidates(book: Any, outline: Outline) -> None:
    columns = [(title, _WIDTHS.get(title, 15)) for title in rows.header(outline)]
    sheet = _sheet(book, "Candidates", columns, rows.candidate_rows(outline))
    sheet.set_row(0, 78)
    sheet.freeze_panes(1, rows.LEADING.index("Name") + 1)
    for title, style in ("Score", "0.00"), ("LLM score", "0.00"), ("Confidence", "0%"):
        index = columns.index((title, width := _WIDTHS.get(title, 15)))
        hidden = title == "LLM score" and not outline.has_llm_scores
        sheet.set_column(index, index, width, book.add_format({"num_format": style}), {"hidden": hidden})
    first, requirements = len(rows.LEADING), len(outline.report.job.requirements)
    if requirements and outline.report.candidates:
        for status, colour in _STATUS_COLOURS.items():
            rule = {
                "type": "text",
                "criteria": "begins with",
                "value": status,
                "format": book.add_format({"bg_color": colour}),
            }
            sheet.conditional_format(1, first, len(outline.report.candidates), first + requirements - 1, rule)


def _sheet(
    book: Any, name: str, columns: list[tuple[str, int]], body: Iterable[Sequence[Cell]], *, wrap: bool = False
) -> Any:
    sheet = book.add_worksheet(name)
    heading = book.add_format(
        {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#1F3A5F", "font_color": "white"}
    )
    wrapped = book.add_format({"text_wrap": True, "valign": "top"}) if wrap else None
    for column, (title, width) in enumerate(columns):
        sheet.set_column(column, column, width, wrapped)
        sheet.write_string(0, column, clip(title, rows.CELL_LIMIT), heading)
    number, text = 0, cache(partial(clip, limit=rows.CELL_LIMIT))  # most cells hold one of a few words
    for number, row in enumerate(body, 1):
        for column, cell in enumerate(row):
            # Never `write`, which makes a formula or a link of any text that looks like one.
            if isinstance(cell, str):
                if cell:
                    sheet.write_string(number, column, text(cell))
            elif cell is not None:
                sheet.write_number(number, column, cell)
    sheet.autofilter(0, 0, number, len(columns) - 1)
    sheet.freeze_panes(1, 0)
    sheet.set_landscape()
    sheet.repeat_rows(0)
    return sheet


def _evidence(outline: Outline) -> Iterator[Sequence[Cell]]:
    for candidate in outline.shortlisted:
        for each in findings(outline.report.job, candidate):
            requirement, assessment = each.requirement, each.assessment
            yield (
                *(outline.places[candidate.path], wording.name(candidate), f"{requirement.id} {requirement.text}"),
                *(assessment.status, each.points, assessment.reason, " ".join(map(wording.quote, assessment.evidence))),
                *(rows.llm_verdict(each), each.question),
            )


def _about(outline: Outline) -> Iterator[Sequence[Cell]]:
    yield "Job title", outline.report.job.title
    yield "Counts", outline.counts
    yield from (("Notice", notice) for notice in outline.report.notices)
    yield from wording.run_facts(outline.report)
    if outline.has_llm_scores:
        yield "Two scores", wording.TWO_SCORES
    if outline.screened:
        yield "Only screened", wording.SCREENED
    if cut := outline.cut:
        yield "Last in, first out", cut.headline
        yield from (
            (None, f"{each.subject}: {each.above} against {each.below} ({each.points:+.2f})")
            for each in cut.differences
        )
    yield "Caution", wording.CAUTION
