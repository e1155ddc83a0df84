"""Requirements as a CSV file that a recruiter edits."""

import contextlib
import csv
import io
import math
import re
from collections.abc import Iterable

from rolefit.advert.checks import MAX_WEIGHT, check_criteria
from rolefit.decoding import NotTextError, decode
from rolefit.errors import RolefitError
from rolefit.model import Requirement

_COLUMNS = ["priority", "weight", "text"]
_COLUMN_NAMES = {"requirement": "text", "criterion": "text", "criteria": "text"}
_PRIORITIES = {
    **dict.fromkeys(["must", "must have", "required", "essential", ""], "must"),
    **dict.fromkeys(["nice", "nice to have", "preferred", "desirable", "optional"], "nice"),
}
_FORMULA = ("=", "+", "-", "@")
_HELP = "# One requirement a row. Priority is must or nice. A weight of 2 counts twice as much as a weight of 1."


def write_criteria(requirements: Iterable[Requirement]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_COLUMNS)
    for requirement in requirements:
        guard = "'" if requirement.text.startswith(_FORMULA) else ""  # or a spreadsheet would run it
        writer.writerow([requirement.priority, f"{requirement.weight:g}", guard + requirement.text])
    return f"{out.getvalue()}{_HELP}\n"


def read_criteria(data: bytes, name: str) -> tuple[list[Requirement], list[str]]:
    """The requirements in a criteria file, as Notepad or Excel saves it, and warnings for those left out."""
    rows, delimiter = _rows(decode_text(data, name), name)
    columns = _COLUMNS
    if rows and "text" in (header := [_column(cell) for cell in rows[0][1]]):
        columns, rows = header, rows[1:]
    found = [_requirement(cells, columns, delimiter, f"{name}, line {number}") for number, cells in rows]
    kept, warnings = check_criteria(found)
    if not kept:
        raise RolefitError(" ".join([f"{name} has no requirements.", *warnings, "Add a row such as: must,1,Python"]))
    return kept, warnings


def decode_text(data: bytes, name: str) -> str:
    """Return the text of a file that the user edited. Raises RolefitError if it was not saved as plain text."""
    with contextlib.suppress(NotTextError):
        if not data.startswith(b"{\\rtf"):  # TextEdit's default format, which is made of ordinary characters
            return decode(data)
    raise RolefitError(f"{name} is not a text file. Save it as CSV or plain text, and give that file.")


def _rows(text: str, name: str) -> tuple[list[tuple[int, list[str]]], str]:
    """The rows that hold something, each with its line number, and the delimiter: Excel's depends on the country."""
    lines = [line if not re.match(r'\s*"?#|sep=.\s*$', line) else "\n" for line in text.splitlines(keepends=True)]
    first = re.search(r"[,;\t]", "".join(lines))
    delimiter = first[0] if first else ","
    reader = csv.reader(lines, delimiter=delimiter, strict=True)
    rows, number = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((number, cells))
            number = reader.line_num + 1
    except csv.Error as error:
        advice = 'Put the whole text in quotes, and write a quote inside it twice ("").'
        raise RolefitError(f"{name}, line {number}: a quotation mark is out of place ({error}). {advice}") from None
    return rows, delimiter


def _column(cell: str) -> str:
    name = cell.strip().lower()
    return _COLUMN_NAMES.get(name, name)


def _requirement(cells: list[str], columns: list[str], delimiter: str, where: str) -> Requirement:
    if columns[-1] == "text":  # typed in Notepad, a text may hold the delimiter without quotes
        cells = [*cells[: len(columns) - 1], delimiter.join(cells[len(columns) - 1 :]).rstrip(delimiter)]
    elif any(cell.strip() for cell in cells[len(columns) :]):
        raise RolefitError(f'{where}: there are more cells than columns. Put a text that has "{delimiter}" in quotes.')
    row = {column: cell.strip() for column, cell in zip(columns, cells, strict=False)}
    priority = _PRIORITIES.get(row.get("priority", "").lower().replace("-", " "))
    if priority is None:
        raise RolefitError(f'{where}: the priority is "{row["priority"]}". Write must or nice, as in: must,1,Python')
    text = row.get("text", "")
    if not text:
        raise RolefitError(f"{where}: the requirement has no text. Write a row such as: must,1,Python")
    text = text[1:] if text.startswith("'") and text[1:].startswith(_FORMULA) else text
    weight = _weight(row.get("weight") or "1", where)
    return Requirement(id="", text=text, priority="must" if priority == "must" else "nice", weight=weight)


def _weight(cell: str, where: str) -> float:
    try:
        weight = float(cell.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not 0 < weight <= MAX_WEIGHT:
        raise RolefitError(f'{where}: the weight is "{cell}". Write a number above 0 and at most {MAX_WEIGHT:g}.')
    return weight
