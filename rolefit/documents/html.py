"""Read web pages."""

import re

from lxml import etree

from rolefit.documents import job_posting, limits, trees
from rolefit.documents.css import Cascade
from rolefit.documents.flow import Appearance, Flow
from rolefit.documents.model import Document, DocumentError
from rolefit.documents.trees import Element

_NOT_TEXT = {"title", "script", "style", "template", "noscript", "svg", "select", "iframe", "xml", "canvas", "video"}
_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _HEADINGS | {
    *("address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt"),
    *("fieldset", "figcaption", "figure", "footer", "form", "header", "hr", "legend", "li", "main", "nav", "ol"),
    *("p", "pre", "section", "summary", "table", "td", "th", "tr", "ul"),
}
_SIDE_BY_SIDE = ("flex", "inline-flex", "grid", "inline-grid")
_SHELL_WORDS = 200
"""A page that shows more has content of its own, which its embedded data must not replace."""
_FROM_DATA = "The page does not show its job advert, so the advert was read from the page's embedded data."


def read(source: str) -> Document:
    if len(source) > limits.XML_BYTES:
        raise trees.too_much_markup()
    # Browsers show what follows the closing tags, and Word marks its own bullets with these comments.
    source = re.sub(r"(?i)</(?:body|html)\s*>|<!\[(?:if !supportLists|endif)\]>", "", source.replace("\0", ""))
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, no_network=True, huge_tree=True)
    root = etree.fromstring(source.encode(errors="replace"), parser)
    if root is None:
        return Document("html", "")
    try:
        reader = _HtmlReader(Cascade(root))
        reader.element(root, reader.cascade.page_look(), preformatted=False)
    except RecursionError:
        raise DocumentError("The page is nested too deeply to read. Print it to a PDF.", "too_large") from None
    except ValueError:  # from tinycss2, at a number of thousands of digits
        raise DocumentError("The page's styles are damaged. Print it to a PDF.") from None
    document = reader.flow.document("html")
    if len(document.text.split()) < _SHELL_WORDS and (posting := job_posting.as_page(root)):
        embedded = read(posting)
        if not job_posting.is_shown(embedded.text, document.text):
            return embedded._replace(warnings=(_FROM_DATA,))
    return document


class _HtmlReader:
    def __init__(self, cascade: Cascade) -> None:
        self.cascade, self.flow = cascade, Flow()

    def element(self, element: Element, outer: Appearance, preformatted: bool) -> None:
        tag = element.tag
        if not isinstance(tag, str) or tag in _NOT_TEXT:
            return
        found = self.cascade.of(element)
        look = self.cascade.look(element, found, outer)
        display = found.get("display", "block" if tag in _BLOCKS else "inline")
        preformatted = preformatted or tag == "pre" or found.get("white-space", "").startswith("pre")
        is_block = not display.startswith("inline") and (display != "none" or tag in _BLOCKS)
        if tag == "br":
            self.flow.end_line(keep_empty=True)
        elif tag == "tr":
            self._row(element, look, preformatted)
        elif is_block:
            is_row = display == "flex" and "column" not in found.get("flex-direction", "") + found.get("flex-flow", "")
            self._block(element, look, preformatted, is_row=is_row, apart=display in _SIDE_BY_SIDE)
        else:
            # Tags and chips are set apart by their boxes, with no space between them in the source.
            gap = " " if tag in _BLOCKS or display != "inline" or _follows_its_like(element) else ""
            if found.get("float") in ("left", "right") and len(trees.text_of(element)) > 1:
                gap = "\t"
            self.flow.add(gap, look)
            self._children(element, look, preformatted, apart=display in _SIDE_BY_SIDE)
            self.flow.add(gap, look)

    def _block(self, element: Element, look: Appearance, preformatted: bool, *, is_row: bool, apart: bool) -> None:
        self.flow.end_line()
        if element.tag in _HEADINGS:
            self.flow.end_line(keep_empty=True)
        is_item = element.tag == "li" and next(element.iter(*_HEADINGS), None) is None
        if is_item:
            self.flow.start_item()
        if is_row and not is_item:
            self._row(element, look, preformatted)
        else:
            self._children(element, look, preformatted, apart)
        if is_item:
            self.flow.end_item()
        self.flow.end_line()

    def _row(self, row: Element, look: Appearance, preformatted: bool) -> None:
        with self.flow.row() as cuts:
            self._text(row.text, look, preformatted)
            for cell in row:
                self.element(cell, look, preformatted)
                self._text(cell.tail, look, preformatted)
                self.flow.end_cell(cuts)

    def _children(self, parent: Element, look: Appearance, preformatted: bool, apart: bool) -> None:
        self._text(parent.text, look, preformatted)
        for element in parent:
            self.flow.add("\t" if apart else "", look)
            self.element(element, look, preformatted)
            self._text(element.tail, look, preformatted)

    def _text(self, text: str | None, look: Appearance, preformatted: bool) -> None:
        first, *others = (text or "").split("\n") if preformatted else [re.sub(r"[ \t\r\n\f]+", " ", text or "")]
        self.flow.add(first, look)
        for line in others:
            self.flow.end_line(keep_empty=True)
            self.flow.add(line, look)


def _follows_its_like(element: Element) -> bool:
    """True if this and the previous element are tags of one class that need a space between: "Python", "Java"."""
    before = element.getprevious()
    if before is None or before.tail or not element.get("class") or before.get("class") != element.get("class"):
        return False
    return len(before.text or "") > 1 and len(element.text or "") > 1 and (element.text or "")[0].isupper()
