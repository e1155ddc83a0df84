"""Pages of placed words, from a PDF or from OCR, into one document."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rolefit.documents.model import Document, Page
from rolefit.documents.pdf.layout import Layout
from rolefit.documents.pdf.lines import carries_on, level, merged, rows
from rolefit.documents.pdf.model import Line
from rolefit.documents.pdf.spelling import Hyphens
from rolefit.documents.text import has_words

_PAGE_NUMBER = re.compile(r"(?i)[-– ]*(?:[^\W\d]{1,6}\.? )?(\d{1,3})(?: ?(?:/|\||[^\W\d]{2,3}) ?\d{1,3})?[-– ]*")
_EDGE = 0.1
"""The share of a page's height, at each end, where running headers and footers stand."""


class Sheet(NamedTuple):
    lines: list[Line]
    height: float
    ocr: bool = False


def assemble(format: str, sheets: Sequence[Sheet], *, breaks_words: bool = True) -> Document:
    hyphens = Hyphens(
        (word for sheet in sheets for line in sheet.lines for word in line.words), breaks_words=breaks_words
    )
    text, pages = "", []
    last = max((number for number, sheet in enumerate(sheets, 1) if sheet.lines), default=0)
    for number, lines in enumerate(_without_running_lines(sheets), 1):
        aside = [line for line in lines if _is_aside(line)]
        layout = Layout([line for line in lines if not _is_aside(line)], continued=number > 1, continues=number < last)
        page = "\n".join(_paragraphs([*layout.in_order(), *aside], hyphens))
        text += "\n" if text and page else ""
        pages.append(Page(len(text), len(text) + len(page), sheets[number - 1].ocr))
        text += page
    read = [str(number) for number, page in enumerate(pages, 1) if page.ocr]
    warnings = (f"Read by OCR, which can misread words: page {', '.join(read)}.",) if read else ()
    return Document(format, text, "", warnings, tuple(pages), _headline(sheets[0].lines) if sheets else "")


def _is_aside(line: Line) -> bool:
    """A watermark or a note up the margin. A short label turned on its side is a heading, and keeps its place."""
    word = line.words[0]
    return word.box is not None and (word.right - word.left > 2 * word.size or line.text.count(" ") > 2)


def _without_running_lines(sheets: Sequence[Sheet]) -> Iterator[list[Line]]:
    """Page numbers, and headers and footers after their first showing, would land in the middle of a job."""
    met: set[tuple[str, int]] = set()
    for number, sheet in enumerate(sheets, 1):
        table = rows(sheet.lines)
        outermost = [line for row in table[:1] + table[1:][-1:] for line in row]
        at_edge = [
            line for line in outermost if not _EDGE < line.baseline / sheet.height < 1 - _EDGE and not line.bullet
        ]
        keys = {line: (re.sub(rf"\b{number}\b", "#", line.text), round(line.baseline / 4)) for line in at_edge}
        running = {line for line, key in keys.items() if key in met}
        running |= {
            line
            for line in at_edge
            if (found := _PAGE_NUMBER.fullmatch(line.text)) and int(found[1]) == number and _is_folio(line.text)
        }
        met |= set(keys.values())
        yield [line for line in sheet.lines if line not in running]


def _is_folio(text: str) -> bool:
    """ "Page 2" and "2 of 3", but not "Vue 2"."""
    return not text.lstrip("-– ")[0].isalpha() or bool(re.match(r"(?i)[-– ]*(p\b|p[aá]g|seite|str|sid)", text))


def _paragraphs(lines: Sequence[Line], hyphens: Hyphens) -> Iterator[str]:
    groups: list[list[Line]] = []
    for line in lines:
        if groups and carries_on(groups[-1][-1], line, in_bullet=groups[-1][0].bullet):
            groups[-1].append(line)
        else:
            groups.append([line])
    for place, (first, *others) in enumerate(groups):
        if place and _is_set_apart(groups[place - 1][-1], first):
            yield ""
        text = "• " * first.bullet + first.text
        for line in others:
            text = hyphens.join(text, line.text)
        cells = [*(line.text for line in first.before), text, *(line.text for line in first.after)]
        yield "\t".join(cells)


def _is_set_apart(last: Line, line: Line) -> bool:
    gap = line.top - last.baseline
    return gap > 1.4 * min(last.size, line.size) or gap < -3 * max(last.size, line.size)


def _headline(lines: Sequence[Line]) -> str:
    """The largest type. A name may stand on two lines, or have its halves in two weights."""
    lettered = [
        line for line in lines if sum(map(str.isalpha, line.text)) > 1 and not _is_aside(line) and has_words(line.text)
    ]
    # Initials in a badge are often larger than the name.
    named = [line for line in lettered if len(line.text) > 3 or not line.text.isascii()] or lettered
    largest = max((line.size for line in named), default=0.0)
    top = rows([line for line in lettered if 0.93 * largest <= line.size <= largest])
    if not top or len(top) > max(2, len(lines) / 2):
        return ""
    first = merged(top[0])
    name = first.text.split("\t")[0]
    if len(top) > 1 and not level(first, second := merged(top[1])):
        stacked = (
            second.baseline - first.baseline < 1.6 * largest and second.left < first.right and first.left < second.right
        )
        if stacked and (" " not in name or " " not in second.text):
            return f"{name} {second.text}"
    return name
