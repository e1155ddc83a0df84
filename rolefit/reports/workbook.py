"""The report as an Excel workbook."""

import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from typing import Any

from xlsxwriter import Workbook

from rolefit.reports import rows, wording
from rolefit.reports.outline import Outline
from rolefit.reports.rows import Cell, Column
from rolefit.text import clip

_STATUS_COLOURS = {"met": "#DCEFE2", "partial": "#FCF0CF", "missing": "#F8E0DD", "unclear": "#E6E3F5"}
_LINE_HEIGHT = 15
_TALLEST_ROW = 409  # Excel's limit, in points


_PLACE, _NAME = Column("Place", 8, "0"), Column("Name", 24)
_EVIDENCE = [
    *(_PLACE, _NAME, Column("Requirement", 36), Column("Status", 10), Column("Points", 9, "0.00")),
    *(Column("Reason", 40), Column("Quotes", 60), Column("Other judges", 40), Column("Question to ask", 50)),
]
_SET_ASIDE = [Column("File", 44), Column("Reason", 22), Column("Detail", 80)]
_QUESTIONS = [Column("Requirement", 14), Column(f"{wording.TO_ASK} (not scored)", 110)]
_ABOUT = [Column("About this run", 24), Column("Value", 110)]


def write(outline: Outline) -> bytes:
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:  # otherwise resume text would pass through temporary files
        _candidates(book, outline)
        add_table(book, "Shortlist evidence", _EVIDENCE, _evidence(outline), wrap=True)
        if not outline.shortlist_only:
            add_table(book, "Set aside", _SET_ASIDE, map(wording.set_aside, outline.set_aside), wrap=True)
        add_table(book, "About", _ABOUT, _about(outline), wrap=True)
        if outline.questions:
            add_table(book, "To ask everyone", _QUESTIONS, outline.questions, wrap=True)
    return output.getvalue()


def _candidates(book: Any, outline: Outline) -> None:
    columns, body = rows.table(outline)
    sheet = add_table(book, "Candidates", columns, body)
    sheet.freeze_panes(1, columns.index(_NAME) + 1)
    if not outline.has_llm_scores:
        index = [column.title for column in columns].index("LLM score")
        sheet.set_column(index, index, options={"hidden": True})
    first, requirements = len(rows.LEADING), len(outline.report.job.scored)
    if requirements and outline.report.candidates:
        for status, colour in _STATUS_COLOURS.items():
            rule = {"type": "text", "criteria": "begins with", "value": status}
            area = 1, first, len(outline.report.candidates), first + requirements - 1
            sheet.conditional_format(*area, rule | {"format": book.add_format({"bg_color": colour})})


def add_table(
    book: Any, name: str, columns: list[Column], body: Iterable[Sequence[Cell]], *, wrap: bool = False
) -> Any:
    """Add a sheet that holds one table, in which all text stays text."""
    sheet = book.add_worksheet(name)
    _heading(book, sheet, columns, wrap)
    number, text = 0, cache(partial(clip, limit=rows.CELL_LIMIT))  # most cells hold one of a few words
    for number, row in enumerate(body, 1):
        if wrap:
            sheet.set_row(number, _height(columns, row))
        for index, cell in enumerate(row):
            # Never `write`, which makes a formula or a link of any text that looks like one.
            if cell and isinstance(cell, str):
                sheet.write_string(number, index, text(cell))
            elif isinstance(cell, int | float):
                sheet.write_number(number, index, cell)
    sheet.autofilter(0, 0, number, len(columns) - 1)
    sheet.set_landscape()
    if wrap:
        sheet.fit_to_pages(1, 0)
    return sheet


def _heading(book: Any, sheet: Any, columns: list[Column], wrap: bool) -> None:
    heading = {"bold": True, "text_wrap": True, "valign": "top", "bg_color": "#1F3A5F", "font_color": "white"}
    for index, (title, width, number_format) in enumerate(columns):
        align = {"align": "center", "num_format": number_format} if number_format else {}
        sheet.set_column(index, index, width, book.add_format({"text_wrap": wrap, "valign": "top"} | align))
        sheet.write_string(0, index, clip(title, rows.CELL_LIMIT), book.add_format(heading | align))
    sheet.set_row(0, min(_height(columns, [column.title for column in columns]), 7 * _LINE_HEIGHT))
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)


def _height(columns: list[Column], row: Sequence[Cell]) -> int:
    """The height of a row of wrapped text. Not every program fits rows to their text when it opens a file."""
    lines = max(len(textwrap.wrap(str(cell), column.width - 2)) for column, cell in zip(columns, row, strict=True))
    return min(max(lines, 1) * _LINE_HEIGHT + 2, _TALLEST_ROW)


def _evidence(outline: Outline) -> Iterator[Sequence[Cell]]:
    for view in outline.shortlisted:
        for each in view.requirements:
            quotes = " ".join(map(wording.quote, each.assessment.evidence))
            counted = each.assessment.status, each.points, each.assessment.reason, quotes
            others = " ".join(f"{other.source}: {rows.in_a_cell(other)}" for other in each.others) or each.note
            yield view.place, outline.name(view), each.title, *counted, others, each.question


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
