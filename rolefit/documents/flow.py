"""Collect styled runs into a document, for the formats whose text flows: DOCX, ODT, RTF and HTML."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

from rolefit.documents import specification
from rolefit.documents.model import Document
from rolefit.documents.text import BULLET, PAGE_NUMBER, has_words, on_one_line, tidy, without_icons

Colour = tuple[int, int, int]
WHITE: Colour = (255, 255, 255)
BLACK: Colour = (0, 0, 0)

TINY_POINTS = 3.0
"""Type below this size cannot be read."""
LEAST_CONTRAST = 20
"""Of 255, in some channel. Pale grey on white (#e0e0e0) has 31, and can still be read."""
THINNEST_BACKDROP = 8.0
"""In points. A thinner shape is a ruled line, and no text fits on it."""
_HEADLINE_WITHIN = 150
"""The lines that may be on the first page, counting a sidebar."""


class Appearance(NamedTuple):
    """How a run of text is shown."""

    size: float = 11.0
    colour: Colour | None = None
    """None where it is unknown, or chosen by the viewer to stand out."""
    behind: tuple[Colour | None, ...] = (WHITE,)
    """Every colour that may lie behind it. None stands for a picture, or a colour that is unknown."""
    marked_hidden: bool = False

    @property
    def hidden(self) -> bool:
        return self.marked_hidden or self.size < TINY_POINTS or all(_alike(self.colour, each) for each in self.behind)


def _alike(one: Colour | None, other: Colour | None) -> bool:
    return bool(one and other and max(abs(a - b) for a, b in zip(one, other, strict=True)) < LEAST_CONTRAST)


def hex_colour(value: str | None) -> Colour | None:
    if found := re.match(r"#?([0-9a-fA-F]{6})\b", value or ""):
        red, green, blue = bytes.fromhex(found[1])
        return red, green, blue
    return {"white": WHITE, "black": BLACK}.get(value or "")


def number(value: str | None, default: float = 0.0) -> float:
    found = re.match(r"\s*[-+]?(\d{1,9}(\.\d*)?|\.\d+)", value or "")
    return float(found[0]) if found else default


def points(length: str | None, relative_to: float = 0.0) -> float | None:
    """Convert a CSS or ODF length to points."""
    units = {"pt": 1, "px": 0.75, "": 0.75, "in": 72, "cm": 28.35, "mm": 2.835, "pc": 12, "rem": 12}
    units |= {"em": relative_to, "%": relative_to / 100}
    found = re.fullmatch(r"\s*([-+]?(?:\d++\.?\d*|\.\d+))([a-z%]*)\s*", length or "")
    return float(found[1]) * units[found[2]] if found and found[2] in units else None


def _is_dates(cell: list[str]) -> bool:
    return len(cell) <= 3 and max(map(len, cell)) < 32 and any(re.search(r"\b(19|20)\d\d\b", line) for line in cell)


def _one_line(cell: list[str]) -> str:
    return re.sub(r"(?<=[-–—])\t", " ", "\t".join(cell))


class Flow:
    def __init__(self) -> None:
        self.warnings: list[str] = []
        self._lines: list[str] = []
        self._hidden: list[str] = []
        self._runs: list[str] = []
        self._hidden_runs: list[str] = []
        self._size = 0.0
        self._sizes: list[tuple[float, str]] = []
        self._bullet = False
        self._grid_width, self._grid_end = 0, -1
        """The columns of the last person specification, and the line after its last row."""

    def add(self, text: str, look: Appearance) -> None:
        if not text.isspace() and look.hidden:
            self._hidden_runs.append(text)
        elif text:
            self._runs.append(text)
            self._hidden_runs.append(" ")
            if has_words(text):
                self._size = max(self._size, look.size)

    def start_item(self) -> None:
        """Mark the next line that has text as a list item."""
        self.end_line()
        self._bullet = True

    def end_item(self) -> None:
        self.end_line()
        self._bullet = False

    def end_line(self, *, keep_empty: bool = False) -> None:
        text = tidy("".join(self._runs))
        if self._grid_width and len(mark := text.strip()) == 1 and not without_icons(mark).strip():
            text = "" if mark in specification.NOT_TICKS else "✓"  # in a symbol font, which would be dropped as an icon
        line = re.sub(r" ?\t[\t ]*", "\t", re.sub(" +", " ", without_icons(text))).strip()
        if has_words(hidden := " ".join(tidy("".join(self._hidden_runs)).split())):
            self._hidden.append(hidden)
        if line:
            line = BULLET.sub("• ", f"• {line}" if self._bullet and not BULLET.match(line) else line)
            self._bullet = False
            self._sizes.append((self._size, line))
        if line or keep_empty:
            self._lines.append(line)
        self._runs, self._hidden_runs, self._size = [], [], 0.0

    @contextlib.contextmanager
    def margin(self) -> Iterator[None]:
        """Collect a header or a footer, and drop its page number."""
        start = self.start_row()[0]
        yield
        self.end_line()
        self._lines[start:] = [line for line in self._lines[start:] if not PAGE_NUMBER.fullmatch(line)]

    def include(self, document: Document) -> None:
        self.end_line()
        self._lines += document.text.split("\n")
        self._hidden += document.hidden_text.splitlines()
        self.warnings += document.warnings

    @contextlib.contextmanager
    def row(self) -> Iterator[list[int]]:
        """Collect a table row, with `end_cell` after each cell. Short cells share a line, and longer ones do not."""
        cuts = self.start_row()
        yield cuts
        self.end_row(cuts)

    def start_row(self) -> list[int]:
        self.end_line()
        return [len(self._lines)]

    def end_cell(self, cuts: list[int]) -> None:
        self.end_line()
        cuts.append(len(self._lines))

    def end_row(self, cuts: list[int]) -> None:
        self.end_cell(cuts)
        cells = [[line for line in self._lines[start:end] if line] for start, end in itertools.pairwise(cuts)]
        if self._keep_grid(cuts[0], cells if cells[-1] else cells[:-1]):
            return
        cells = [cell for cell in cells if cell]
        if len(cells) > 1 and len(cells[-2]) > 2 and _is_dates(cells[-1]) and not _is_dates(cells[-2]):
            # A job's dates, in a cell to the right of its description, would come after its last bullet.
            *others, (title, *description), dates = cells
            self._lines[cuts[0] :] = [*itertools.chain(*others), "\t".join([title, _one_line(dates)]), *description]
        if len(cells) < 2 or any(len(cell) > 1 or cell[0].startswith("• ") for cell in cells):
            return
        sizes = [size for size, _ in self._sizes[-len(cells) :]]
        if len(sizes) < 2 or not sizes[0] > 1.15 * max(sizes[1:]) > 0:  # larger type at the left is a heading
            self._lines[cuts[0] :] = [BULLET.sub("• ", "\t".join(cell[0] for cell in cells))]

    def _keep_grid(self, start: int, cells: list[list[str]]) -> bool:
        """Set a row of a person specification under its columns. False for a row of any other table."""
        headings = [" ".join(cell) for cell in cells]
        if specification.is_header(headings):
            self._grid_width, cells = len(cells), [[heading] for heading in headings]
        elif start != self._grid_end:
            return False
        # A row lacks its first cell where a category's name spans several rows.
        spanned: list[list[str]] = [[]] * (self._grid_width - len(cells)) if len(cells) > 1 else []
        self._lines[start:] = specification.grid_rows(spanned + cells)
        self._grid_end = len(self._lines)
        return True

    def document(self, format: str) -> Document:
        self.end_line()
        text = re.sub(r"\n{3,}", "\n\n", "\n".join(self._lines)).strip(" \n")  # a last tab is an empty cell
        headline = self._headline()
        return Document(
            format, on_one_line(headline, text), "\n".join(self._hidden), tuple(self.warnings), (), headline
        )

    def _headline(self) -> str:
        """Return the first line in the largest type, unless headings or the body share that size."""
        sizes = [size for size, _ in self._sizes[:_HEADLINE_WITHIN]]
        largest = max(sizes, default=0.0)
        places = [place for place, size in enumerate(sizes) if size == largest]
        if not places or len(places) == len(sizes) or (len(places) > 2 and places[0] > 0) or len(places) > 12:
            return ""
        lines = [self._sizes[place][1] for place in places[:2]]
        # A given name may stand above a family name.
        stacked = len(places) == 2 and places[1] == places[0] + 1 and " " not in "".join(lines)
        return " ".join(lines) if stacked else lines[0].split("\t")[0]
