"""Recognise the table of a person specification, in which the column that a cell is in says how much it matters.

Other tables are read cell after cell, as a person reads a resume that is laid out in one. This kind keeps its grid:
every row has a tab between each two columns, whether or not they are empty.
"""

import re
from collections.abc import Sequence
from itertools import zip_longest

NOT_TICKS = "-–—☐□✗✘\uf06f\uf0a3\uf0fb\uf04f"
"""Dashes, empty boxes and crosses, also as the Wingdings fonts have them. Any other mark alone in a cell is a tick."""

_ESSENTIAL = r"(?:essential|required|mandatory|must[- ]haves?|e)(?: ?\(e\))?"
_DESIRABLE = r"(?:desirable|desired|preferred|nice[- ]to[- ]haves?|d)(?: ?\(d\))?"
_COLUMN = re.compile(
    rf"(?:(?P<ED>{_ESSENTIAL}(?: ?(?:[/,&]| or | and ) ?| ){_DESIRABLE})|(?P<E>{_ESSENTIAL})|(?P<D>{_DESIRABLE}))"
    r"(?: (?:criteri\w+|requirements?|skills|attributes|qualifications|qualities))?(?: ?\(.*\))?[:?*]?",
    re.IGNORECASE,
)
_CRITERIA = re.compile(r"(?i)criteri|attribute|requirement|specification|assess|qualifications|knowledge|experience")


def priority_of_column(heading: str) -> str | None:
    """Return "E" for a column of essentials, "D" for one of desirables, and "ED" for one that marks each row."""
    found = _COLUMN.fullmatch(" ".join(heading.split()))
    return found.lastgroup if found else None


def is_header(cells: Sequence[str]) -> bool:
    """True if the cells name both priorities. Bare letters could be anything, and need a word such as "Criteria"."""
    named = [cell for cell in cells if priority_of_column(cell)]
    if len(cells) < 2 or set("".join(priority_of_column(cell) or "" for cell in named)) != {"E", "D"}:
        return False
    return any(len(cell) > 3 for cell in named) or any(map(_CRITERIA.search, cells))


def grid_rows(cells: Sequence[Sequence[str]]) -> list[str]:
    """Set one row's cells side by side. A cell of several paragraphs takes as many lines."""
    return ["\t".join(cell.replace("\t", " ") for cell in line) for line in zip_longest(*cells, fillvalue="")]
