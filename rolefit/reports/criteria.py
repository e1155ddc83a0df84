"""Writes a job's criteria as a CSV file or a workbook to edit. advert/criteria_file.py reads them back.

The advert's lines that were passed over follow the criteria, as rows that one edit turns into a criterion.
"""

import csv
import io
from typing import get_args

from rolefit.advert.criteria_file import COLUMNS
from rolefit.model import Requirement
from rolefit.model.criteria import CriteriaReview
from rolefit.model.job import Use
from rolefit.reports.rows import Cell, Column, inert

# Kept short: the more English a file has, the harder it is to tell the code page in which Excel saved the rest.
_HELP = (
    "# Priority: must or nice. Weight: 2 counts double. "
    "Use: score / knockout (who lacks it ranks last) / ask (at interview)."
)
_PASSED_OVER = "# These lines of the job description were passed over. To add one: {}."
_WIDTHS = [10, 9, 70, 11, 60, 60]
_ADVERT_WORDS = "Notes (the advert's words)"
_ROWS_FOR_NEW_CRITERIA = 200


def criteria_file(review: CriteriaReview, format: str) -> bytes:
    """Return a workbook for "xlsx", and otherwise CSV, with the byte order mark that Excel needs to read UTF-8."""
    return _write_workbook(review) if format == "xlsx" else write_csv(review).encode("utf-8-sig", "replace")


def write_csv(review: CriteriaReview) -> str:
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow([*COLUMNS, *[_ADVERT_WORDS.lower()] * bool(review.advert_words)])
    writer.writerows(
        [each.priority, *_csv_cells(each), *map(inert, _advert_words(review, each))] for each in review.job.requirements
    )
    output.write(f"{_HELP}\n")
    if review.passed_over:
        output.write(_PASSED_OVER.format("delete the # before it") + "\n")
        writer.writerows([f"#{each.priority}", *_csv_cells(each)] for each in review.passed_over)
    return output.getvalue()


def _advert_words(review: CriteriaReview, requirement: Requirement) -> list[str]:
    """The cell of a column that only a model's draft has."""
    return [review.advert_words[requirement.id]] if review.advert_words else []


def _csv_cells(requirement: Requirement) -> list[str]:
    return [f"{requirement.weight:g}", inert(requirement.text), requirement.use]


def _write_workbook(review: CriteriaReview) -> bytes:
    from xlsxwriter import Workbook

    from rolefit.reports.workbook import add_table

    titles = [*(name.capitalize() for name in COLUMNS), "Understood as", *[_ADVERT_WORDS] * bool(review.advert_words)]
    body: list[list[Cell]] = [
        [each.priority, each.weight, each.text, each.use, review.understood[each.id], *_advert_words(review, each)]
        for each in review.job.requirements
    ]
    notes = [_HELP, *[_PASSED_OVER.format("change its skip to must or nice")] * bool(review.passed_over)]
    first_note = len(body) + 2
    body += [[None] * len(titles)] * (len(notes) + 1)
    body += [
        ["skip", each.weight, each.text, each.use, *[None] * (len(titles) - len(COLUMNS))]
        for each in review.passed_over
    ]
    output = io.BytesIO()
    with Workbook(output, {"in_memory": True}) as book:
        columns = [Column(title, width) for title, width in zip(titles, _WIDTHS, strict=False)]
        sheet = add_table(book, "Criteria", columns, body, wrap=True)
        for number, note in enumerate(notes, first_note):
            sheet.write_string(number, 0, note, book.add_format({"italic": True, "font_color": "#5A6575"}))
        # Formatted as text, a cell keeps what is typed into it: "- SQL" is no formula, and "3-5" no date.
        as_text = book.add_format({"num_format": "@", "text_wrap": True, "valign": "top"})
        text = COLUMNS.index("text")
        sheet.set_column(text, text, _WIDTHS[text], as_text)
        for number, row in enumerate(body, 1):
            if row[text]:
                sheet.write_string(number, text, row[text], as_text)
        for name, choices in ("priority", ["must", "nice", "skip"]), ("use", list(get_args(Use))):
            index, last = COLUMNS.index(name), len(body) + _ROWS_FOR_NEW_CRITERIA
            sheet.data_validation(1, index, last, index, {"validate": "list", "source": choices})
    return output.getvalue()
