"""Reads the criteria that a recruiter keeps in a CSV file or a workbook. reports/criteria.py writes such files.

The row that names the most columns is the header, and what stands above it is a title. Nothing is guessed: a column or
a cell that is not understood is an error that names it.
"""

import math
import re
import tomllib
import unicodedata
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from rolefit.advert.checks import MAX_WEIGHT, TOO_LONG, check_criteria, is_too_long
from rolefit.advert.reader import default_use
from rolefit.advert.wording import DATA
from rolefit.documents.sheets import Sheet, SheetRow, read_sheets
from rolefit.errors import RolefitError
from rolefit.model import Requirement
from rolefit.text import clip, listing

COLUMNS = ["priority", "weight", "text", "use"]
_WITHOUT_A_HEADER = COLUMNS[:3]
_LONGEST_HEADING = 200
_EXAMPLE = "must,1,Python"
_ADVICE = {
    "priority": "Write must or nice, or rename the column to notes if it is not the priority",
    "use": "Write score, knockout or ask",
    "tick": "Write yes or no",
}
_FORMULA_GUARD = re.compile(r"""(^|;)'(?="*[-=+@＝＋－＠])""")
_FAILED_FORMULA = re.compile(r"#[A-Z/0]+[?!]")


class CriteriaFile(NamedTuple):
    requirements: list[Requirement]
    warnings: list[str]


class _ReadRow(NamedTuple):
    requirement: Requirement
    blank: set[str]
    """Which of the weight and the use the row does not give."""


def read_criteria(data: bytes, name: str) -> CriteriaFile:
    """Return the requirements in a criteria file, and warnings of what was left out or decided for the user."""
    sheets = [sheet for sheet in read_sheets(data, name, _count_headings) if sheet.rows]
    headed = [sheet for sheet in sheets if _header(sheet)]
    rows = [row for sheet in (headed or sheets)[:1] for row in _requirements(sheet)]
    kept, warnings = check_criteria(row.requirement for row in rows)
    if not kept:
        raise RolefitError(" ".join([f"{name} has no requirements.", *warnings, f"Add a row such as: {_EXAMPLE}"]))
    blank = {" ".join(row.requirement.text.split()): row.blank for row in rows}
    if asked := [each.id for each in kept if each.use == "ask" and "use" in blank.get(each.text, ())]:
        warnings.append(
            f"Left to the interview, and not scored: {listing(asked)}. The file gives no use there, "
            "and by the wording a resume cannot show it."
        )
    # The workbook reader gives a formula that failed as an empty cell, so there a gap may not be meant.
    unweighted = [each.id for each in kept if each.use != "ask" and "weight" in blank.get(each.text, ())]
    if unweighted and not sheets[0].delimiter and any(each.weight != 1 for each in kept):
        warnings.append(f"The workbook gives no weight for {listing(unweighted)}, so 1 is used.")
    if others := [f'"{sheet.name}"' for sheet in headed[1:]]:
        warnings.append(f'The criteria are those of the sheet "{headed[0].name}". Not read: {listing(others)}.')
    return CriteriaFile(kept, warnings)


@cache
def _meanings(table: str) -> dict[str, Any]:
    """Map each word of one of the data file's tables to what it means."""
    tables = tomllib.loads((DATA / "criteria_file.toml").read_text(encoding="utf-8"))
    return {word: meaning for meaning, words in tables[table].items() for word in words}


def _key(cell: str) -> str:
    return " ".join(re.sub(r"""[-–_/\\.,:;?*#%"']""", " ", cell).casefold().split())


def _heading(cell: str) -> str:
    return _key(re.sub(r"[(\[].*?[)\]]", "", cell[:_LONGEST_HEADING]))


def _count_headings(cells: list[str]) -> int:
    """Count the cells that name a column. A row with a number in it, such as must,1,Skills, is no header."""
    names = [_heading(cell) for cell in cells]
    if any(name.replace(" ", "").isdigit() for name in names):
        return 0
    return sum(name in _meanings("columns") or name in _meanings("second_choice_columns") for name in names)


def _header(sheet: Sheet) -> SheetRow | None:
    """Return the row that names the most columns. A title such as "Criteria" names one, so a wider row beats it."""
    rows = [row for row in sheet.rows if _could_be_header(_filled(row), is_first=row is sheet.rows[0])]
    return max(rows, key=lambda row: (_count_headings(row.cells), len(_filled(row))), default=None)


def _could_be_header(cells: list[str], *, is_first: bool) -> bool:
    # "Must" and "Essential" name columns too, but a row in which nothing else does is a criterion or a subheading.
    if not _count_headings([cell for cell in cells if _key(cell) not in _meanings("priority")]):
        return False
    names_the_text = any(_meanings("columns").get(_heading(cell)) == "text" for cell in cells)
    return is_first or names_the_text or _count_headings(cells) > 1


def _filled(row: SheetRow) -> list[str]:
    return [cell for cell in row.cells if cell.strip()]


def _columns(header: SheetRow) -> list[str]:
    """Return what each column holds. One with no name is "", and must be empty."""
    names = [_heading(cell) for cell in header.cells]
    columns = [_meanings("columns").get(name, "") for name in names]
    unknown = []
    for index, (name, cell) in enumerate(zip(names, header.cells, strict=True)):
        if second := _meanings("second_choice_columns").get(name):
            has_another = {second, *(("must", "nice") if second == "priority" else ())} & {*columns}
            columns[index] = "notes" if has_another else second
        elif cell.strip() == "#":
            columns[index] = "notes"
        elif cell.strip() and not columns[index]:
            unknown.append(f'"{clip(cell, 40)}"')
    if unknown:
        raise RolefitError(
            f"{header.place}: rolefit does not know the column {listing(unknown, 'or')}. "
            f"Rename it to {', '.join(COLUMNS[:-1])} or {COLUMNS[-1]}, or to notes if it is only for you."
        )
    for column in {*columns} - {"", "notes"}:
        if len(same := [f'"{cell.strip()}"' for cell, c in zip(header.cells, columns, strict=True) if c == column]) > 1:
            raise RolefitError(f"{header.place}: the columns {' and '.join(same)} both give the {column}. Keep one.")
    if "text" not in columns:
        raise RolefitError(f"{header.place}: no column holds the requirements. Name that column text.")
    while not columns[-1]:
        columns.pop()
    return columns


def _requirements(sheet: Sheet) -> Iterator[_ReadRow]:
    header = _header(sheet)
    columns, rows = _WITHOUT_A_HEADER, sheet.rows
    if header:
        columns = _columns(header)
        rows = _without_title(sheet.rows, header, columns)
    elif _key(rows[0].cells[0]) not in ("", *_meanings("priority")):
        raise RolefitError(
            f'{rows[0].place}: "{clip(rows[0].cells[0], 40)}" is neither a priority nor the name of a column. '
            f"Start the file with the row {','.join(COLUMNS)} and write each criterion as: {_EXAMPLE}"
        )
    subheading = "must"
    for row in rows:
        first, *others = map(_key, _filled(row))
        if not others and len(first) > 1 and first in _meanings("priority"):
            subheading = _meanings("priority")[first]
        elif first not in _meanings("row"):
            cells = _cells(row, columns, sheet.delimiter)
            if (priority := _priority(cells, subheading, row.place)) != "skip":
                text, use = _text(cells, row.place), _use(cells, row.place)
                weight = _weight(cells.get("weight") or "1", row.place)
                found = Requirement(id="", text=text, priority=priority, weight=weight, use=use or default_use(text))
                yield _ReadRow(
                    found, {name for name, given in (("weight", cells.get("weight")), ("use", use)) if not given}
                )


def _without_title(rows: list[SheetRow], header: SheetRow, columns: list[str]) -> list[SheetRow]:
    """Drop the header, its repeats and the title. A row above it that has a priority was put there by a sort."""
    at, index = rows.index(header), columns.index("priority") if "priority" in columns else 0
    above = [row for row in rows[:at] if _key("".join(row.cells[index : index + 1])) in _meanings("priority")]
    return above + [row for row in rows[at:] if _filled(row) != _filled(header)]


def _cells(row: SheetRow, columns: list[str], delimiter: str) -> dict[str, str]:
    """Return the row's cells by column. Typed in Notepad, a text at the end may hold the delimiter without quotes."""
    cells, at = row.cells, columns.index("text")
    if delimiter and (rest := cells[at + 1 :]) and columns[at + 1 :] in ([], ["use"]):
        use = [rest.pop()] if columns[-1] == "use" and _key(rest[-1]) in ("", *_meanings("use")) else []
        # Before a use column, only the space in "Word, Excel" tells more text from a misspelt use.
        is_prose = columns[-1] == "text" or (rest and rest[-1].startswith(" ") and not cells[at].startswith(" "))
        if is_prose and not cells[at].strip().isdigit():
            cells = [*cells[:at], delimiter.join([cells[at], *rest]).rstrip(delimiter), *use]
    for index, cell in enumerate(cells):
        if cell.strip() and not any(columns[index : index + 1]) and (index or not cell.strip("# ").isdigit()):
            quotes = f', or put a text or a weight that has "{delimiter}" in quotes' if delimiter else ""
            raise RolefitError(f'{row.place}: "{clip(cell, 40)}" is in a column with no name. Name the column{quotes}.')
    # Typed on an East Asian keyboard, a word or a number may be in full-width characters.
    return {
        column: cell.strip() if column == "text" else unicodedata.normalize("NFKC", cell).strip()
        for column, cell in zip(columns, cells, strict=False)
    }


def _word(cells: dict[str, str], column: str, table: str, place: str) -> Any:
    """Return what a cell means by one of the data file's tables, or None if the cell is empty."""
    cell = cells.get(column, "")
    if cell and _key(cell) not in _meanings(table):
        what = f"the {column}" if table != "tick" else f"the cell under {column}"
        raise RolefitError(f'{place}: {what} is "{clip(cell, 40)}". {_ADVICE[table]}.')
    return _meanings(table)[_key(cell)] if cell else None


def _priority(cells: dict[str, str], subheading: str, place: str) -> Any:
    given = {column for column in ("must", "nice") if _word(cells, column, "tick", place) == "yes"}
    given |= {_word(cells, "priority", "priority", place)} - {None}
    if len(given) > 1:
        raise RolefitError(f"{place}: the criterion is marked as both {' and '.join(sorted(given))}. Keep one.")
    # With a single column of ticks, such as Essential, whatever is not ticked has the other priority.
    unticked = "nice" if "must" in cells and "nice" not in cells and "priority" not in cells else subheading
    return given.pop() if given else unticked


def _use(cells: dict[str, str], place: str) -> Any:
    use = _word(cells, "use", "use", place)
    return "knockout" if _word(cells, "knockout", "tick", place) == "yes" else use


def _text(cells: dict[str, str], place: str) -> str:
    text = cells.get("text", "")
    if not text or _FAILED_FORMULA.fullmatch(text):
        raise RolefitError(
            f"{place}: the requirement has no text. Write a row such as: {_EXAMPLE} "
            "(in a spreadsheet, a text that starts with - or + needs a ' before it)"
        )
    if is_too_long(text):
        raise RolefitError(f"{place}: the text has {len(text):,} characters, and {TOO_LONG}.")
    return _FORMULA_GUARD.sub(r"\1", text)


def _weight(cell: str, place: str) -> float:
    try:
        # A workbook stores 30% as 0.3, and its CSV file must give the same.
        weight = float(cell.removesuffix("%").replace(",", ".")) / (100 if cell.endswith("%") else 1)
    except ValueError:
        weight = math.nan
    if not 0 < weight <= MAX_WEIGHT:
        raise RolefitError(f'{place}: the weight is "{cell}". Write a number above 0 and at most {MAX_WEIGHT:g}.')
    return weight
