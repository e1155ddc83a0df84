"""Reads a CSV file or a workbook into rows of text, each with the place by which an error can name it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from rolefit.decoding import decode_text
from rolefit.errors import RolefitError

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # XLSX and ODS are ZIP files, and XLS is an OLE file
_DELIMITERS = ",;\t"
_HEADER_LINES = 200
# A lone # heads a column of numbers, "#1" is such a number, and Excel writes a formula that failed as #NAME? or #REF!.
_COMMENT = re.compile(r'\s*"?#(?! *"?[,;\t][^\w\n]*\w| ?\d+"?[,;\t]|[A-Z/0]+[?!])|\s*"?sep=.\W*$')


class SheetRow(NamedTuple):
    place: str
    """Such as "criteria.csv, line 4"."""
    cells: list[str]
    number: int
    """As a spreadsheet shows it."""


class Sheet(NamedTuple):
    name: str
    rows: list[SheetRow]
    """Without the empty rows and the comments."""
    delimiter: str = ""
    """Empty for a workbook."""


def read_sheets(
    data: bytes, name: str, count_headings: Callable[[list[str]], int], *, comments: bool = True
) -> list[Sheet]:
    """Return the visible sheets of a workbook, or a CSV file as one sheet.

    `count_headings` says how many of a row's cells are names of columns. That row shows a CSV file's delimiter.
    Without `comments`, a line may start with #, as in a cell that holds Markdown.
    """
    if data.startswith(_WORKBOOKS):
        return _read_workbook(data, name)
    source = io.StringIO(decode_text(data, name), newline=None)
    lines = ["\n" if comments and _COMMENT.match(line) else line for line in source]
    delimiter = _delimiter(lines[:_HEADER_LINES], count_headings)
    return [Sheet(name, list(_csv_rows(lines, delimiter, name)), delimiter)]


def _delimiter(lines: list[str], count_headings: Callable[[list[str]], int]) -> str:
    """Excel's delimiter depends on the country, and a title above the header may hold any of them."""
    headings = {each: max((count_headings(line.split(each)) for line in lines), default=0) for each in _DELIMITERS}
    if max(headings.values()) > 1:
        return max(headings, key=headings.__getitem__)
    return next((character for line in lines for character in line if character in _DELIMITERS), ",")


def _csv_rows(lines: list[str], delimiter: str, name: str) -> Iterator[SheetRow]:
    reader, number = csv.reader(lines, delimiter=delimiter, strict=True), 1
    try:
        for row, cells in enumerate(reader, 1):
            if _has_content(cells):
                yield SheetRow(f"{name}, line {number}", cells, row)
            number = reader.line_num + 1
    except csv.Error as error:
        advice = 'Put the whole text in quotes, and write a quote inside it twice ("").'
        raise RolefitError(f"{name}, line {number}: a quotation mark is out of place ({error}). {advice}") from None


def _read_workbook(data: bytes, name: str) -> list[Sheet]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sheets = []
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            for each in book.sheets_metadata:
                if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible):
                    sheet = book.get_sheet_by_name(each.name)
                    grid = [[_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False)]
                    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                        for row in grid[top + 1 : bottom + 1]:  # one "Essential" may stand beside several criteria
                            row[left : left + 1] = grid[top][left : left + 1]
                    sheets.append(Sheet(each.name, list(_workbook_rows(grid, f'{name}, sheet "{each.name}"'))))
    except CalamineError as error:
        raise RolefitError(
            f"{name} cannot be read as a workbook ({error}). Save it as CSV, or as XLSX with no password."
        ) from None
    return sheets


def _workbook_rows(grid: list[list[str]], where: str) -> Iterator[SheetRow]:
    for number, cells in enumerate(grid, 1):
        if _has_content(cells) and not _COMMENT.match(",".join(cells)):
            yield SheetRow(f"{where}, row {number}", cells, number)


def _has_content(cells: list[str]) -> bool:
    """A comment that was moved with its column is still a comment."""
    filled = [cell.strip() for cell in cells if cell.strip()]
    return len(filled) > 1 or any(not cell.startswith("# ") for cell in filled)


def _text(cell: object) -> str:
    """A workbook stores every number as a float, so the form 1099 would otherwise be "1099.0"."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
