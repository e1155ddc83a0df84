"""Assemble pages of positioned lines, from a PDF or from OCR, into one document."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rolefit.documents.model import Document, Page
from rolefit.documents.pdf.grid import GridReader
from rolefit.documents.pdf.layout import PageLayout
from rolefit.documents.pdf.lines import DATE_RANGE, carries_on, flat, grouped, merged, rows
from rolefit.documents.pdf.model import PageLine, PageWord
from rolefit.documents.pdf.spelling import Dehyphenator
from rolefit.documents.text import PAGE_NUMBER, has_words, on_one_line

_HEAD = 0.08
_EDGE = 0.14
"""The share of a page's height, at each end, where running headers and footers stand."""


class PageLines(NamedTuple):
    lines: list[PageLine]
    height: float
    ocr: bool = False
    words: Sequence[PageWord] = ()
    """With the lone marks, such as ticks, that are in no line."""


def assemble(format: str, sheets: Sequence[PageLines], *, breaks_words: bool = True) -> Document:
    hyphens = Dehyphenator(
        (word for sheet in sheets for line in sheet.lines for word in line.words), breaks_words=breaks_words
    )
    text, pages, headline = "", [], _headline(sheets[0].lines) if sheets else ""
    last = max((number for number, sheet in enumerate(sheets, 1) if sheet.lines), default=0)
    grids = GridReader(hyphens)
    for number, lines in enumerate(_without_running_lines(sheets), 1):
        aside = [line for line in lines if _is_aside(line)]
        body = [line for line in lines if not _is_aside(line)]
        ordered = []
        for other, grid in grids.split(body, sheets[number - 1].words):
            ordered += [*PageLayout(other, continued=number > 1, continues=number < last).in_order(), *grid]
        page = "\n".join(_paragraphs([*ordered, *aside], hyphens))
        page = on_one_line(headline, page) if number == 1 else page
        text += "\n" if text and page else ""
        pages.append(Page(len(text), len(text) + len(page), sheets[number - 1].ocr))
        text += page
    read = [str(number) for number, page in enumerate(pages, 1) if page.ocr]
    warnings = (f"Read by OCR, which can misread words: page {', '.join(read)}.",) if read else ()
    return Document(format, text, "", warnings, tuple(pages), headline)


def _is_aside(line: PageLine) -> bool:
    """True for a watermark or a note up the margin. A short label turned on its side is a heading instead."""
    word = line.words[0]
    return word.box is not None and (word.right - word.left > 2 * word.size or line.text.count(" ") > 2)


def _without_running_lines(sheets: Sequence[PageLines]) -> Iterator[list[PageLine]]:
    """Yield each page without page numbers and repeated headers and footers, which would interrupt a section."""
    keys = [
        {
            line: (re.sub(rf"\b{number}\b", "#", line.text, count=1), round(line.baseline / 4))
            for line in _at_edges(sheet)
        }
        for number, sheet in enumerate(sheets, 1)
    ]
    showings = Counter(key for page in keys for key in set(page.values()))
    met: set[tuple[str, int]] = set()
    for number, (sheet, page) in enumerate(zip(sheets, keys, strict=True), 1):
        numbered = {line for line, key in page.items() if showings[key] > 1 and "#" in key[0] and "@" not in key[0]}
        running = {line for line, key in page.items() if key in met or _is_folio(line.text, number)}
        running |= {line for line in numbered if line.baseline > sheet.height / 2}
        met |= set(page.values())
        yield [line for line in sheet.lines if line not in running]


def _at_edges(sheet: PageLines) -> list[PageLine]:
    """Return the rows at the top and the bottom that white space sets apart from the rest of the page."""
    table, found = rows(sheet.lines), []
    for inwards in (table, table[::-1]):
        for count, (row, following) in enumerate(itertools.pairwise(inwards[:5]), 1):
            if _EDGE < row[0].baseline / sheet.height < 1 - _EDGE:
                break
            if abs(row[0].baseline - following[0].baseline) > 2 * row[0].size:
                found += flat(inwards[:count])
                break
    # One job's heading may open two pages. A running header has no range of dates, and stands above the body's margin.
    ranges = [line for line in found if DATE_RANGE.search(line.text)]
    return [line for line in found if line not in ranges and not _HEAD < line.baseline / sheet.height < 0.5]


def _is_folio(text: str, number: int) -> bool:
    found = PAGE_NUMBER.fullmatch(text)
    return found is not None and int(found[1]) == number


def _paragraphs(lines: Sequence[PageLine], hyphens: Dehyphenator) -> Iterator[str]:
    groups = grouped(lines, lambda group, line: carries_on(group[-1], line, in_bullet=bool(group[0].bullet)))
    for place, (first, *others) in enumerate(groups):
        if place and _is_set_apart(groups[place - 1][-1], first):
            yield ""
        text = f"• {first.text}" if first.bullet else first.text
        for line in others:
            text = hyphens.join(text, line.text)
        cells = [*(line.text for line in first.before), text, *(line.text for line in first.after)]
        yield "\t".join(cells)


def _is_set_apart(last: PageLine, line: PageLine) -> bool:
    gap = line.top - last.baseline
    return gap > 1.4 * min(last.size, line.size) or gap < -3 * max(last.size, line.size)


def _headline(lines: Sequence[PageLine]) -> str:
    """Return the text in the largest type. A name may be on two lines, or have its halves in two weights."""
    sizes = {
        line: max((word.size for word in line.words if has_words(word.text)), default=0.0)
        for line in lines
        if any(map(str.isalpha, line.text)) and not _is_aside(line)
    }
    # Initials in a badge are often larger than the name.
    largest = max((size for line, size in sizes.items() if len(line.text) > 3 or not line.text.isascii()), default=0.0)
    top = rows([line for line, size in sizes.items() if 0.93 * largest <= size <= largest])
    if not top or len(top) > max(2, len(lines) / 2):
        return ""
    first = merged(top[0])
    name = first.text.split("\t")[0]
    if len(top) > 1 and first.left < (second := merged(top[1])).right and second.left < first.right:
        stacked = second.baseline - first.baseline < 1.6 * largest
        if stacked and (" " not in name or " " not in second.text):
            return f"{name} {second.text}"
    return name
