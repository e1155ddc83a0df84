"""Rewrites a person specification's table as bullets under "Essential:" and "Desirable:".

The table comes as rows of cells between tabs or bars. It gives each criterion's priority in one of three ways: by the
column that the criterion is in, by a tick in one of two columns, or by a letter or word beside it.
"""

import re
from collections.abc import Iterator

from rolefit.advert.wording import heading_kind
from rolefit.documents.specification import NOT_TICKS, is_header, priority_of_column

_LETTER = re.compile(r"\(?(?P<letter>[ED])(?:ssential|esirable|SSENTIAL|ESIRABLE)?(?:[ ,/&(]+[AFITPRC]{1,2})*\)?\.?")
_LETTER_AT_END = re.compile(r"(.*?\S)\s+(\([ED](?:[ ,/&]+[AFITPRC]{1,2})*\)\.?|[-–] [ED])")
_TICK = re.compile(r"[^\w\s–—-]{1,2}|[xXYEDüPa]|(?i:yes|essential|desirable)|[AFITPRC]{1,2}(?:[ ,/&]+[AFITPRC]{1,2})*")
"""Word's ticks are letters of a symbol font. Some tables put how the criterion is assessed in the tick's place."""
_BAND_WORDS = 6
"""A row of one cell with more words is a sentence. After it, a row of another width is from another table."""
_HEADINGS = {"E": "Essential:", "D": "Desirable:"}


def without_tables(text: str) -> str:
    rows = text.splitlines()
    has_letters = sum(bool(_by_letter(_cells(row))) for row in rows) > 1
    return "\n".join(_rewritten(rows, has_letters))


def _rewritten(rows: list[str], has_letters: bool) -> Iterator[str]:
    columns: dict[int, str] = {}
    heading, width, after_table = "", 0, False
    for row in rows:
        cells = _cells(row)
        if is_header(cells):
            named = map(priority_of_column, cells)
            columns = {place: letter for place, letter in enumerate(named) if letter in ("E", "D")}
            width, after_table = len(cells), False
            continue
        after_table = after_table or (len(cells) == 1 and len(row.split()) > _BAND_WORDS)
        criteria = [] if after_table and len(cells) != width else _by_column(cells, columns)
        criteria = criteria or (_by_letter(cells) if has_letters else [])
        if row.strip() and not criteria:
            heading = ""
        for letter, criterion in criteria:
            if heading != _HEADINGS[letter]:
                yield (heading := _HEADINGS[letter])
            yield criterion if re.match(r"[•*-] ", criterion) else f"- {criterion}"
        if not criteria:
            yield row


def _cells(row: str) -> list[str]:
    if row.count("|") > 1:
        return [cell.strip(" *") or cell.strip() for cell in row.strip().removeprefix("|").removesuffix("|").split("|")]
    if "\t" not in row and (lettered := _LETTER_AT_END.fullmatch(row.strip())):
        return [lettered[1], lettered[2].lstrip("-– ")]
    return [cell.strip() for cell in row.split("\t")]


def _by_column(cells: list[str], columns: dict[int, str]) -> list[tuple[str, str]]:
    is_bullet_and_tab = len(cells) == 2 and re.fullmatch(r"\W|\d\d?[.)]", cells[0])
    if len(cells) < 2 or is_bullet_and_tab:
        return []
    filled = [
        (letter, cells[place])
        for place, letter in columns.items()
        if place < len(cells) and cells[place].strip(NOT_TICKS)
    ]
    ticked = [letter for letter, cell in filled if _TICK.fullmatch(cell)]
    others = [cell for place, cell in enumerate(cells) if place not in columns]
    if ticked and len(criterion := max(others, key=len, default="")) > 2 and all(len(cell) < 10 for _, cell in filled):
        return [(ticked[0], criterion)]
    return [
        (letter, part.strip()) for letter, cell in filled for part in cell.split("•") if _is_criterion(part.strip())
    ]


def _is_criterion(text: str) -> bool:
    return bool(re.search(r"\w\w", text)) and heading_kind(text) != "must"  # "Experience" names a part of the table


def _by_letter(cells: list[str]) -> list[tuple[str, str]]:
    letters = [found["letter"] for cell in cells if (found := _LETTER.fullmatch(cell))]
    criterion = max((cell for cell in cells if not _LETTER.fullmatch(cell)), key=len, default="")
    return [(letters[0], criterion)] if len(letters) == 1 and len(criterion) > 2 else []
