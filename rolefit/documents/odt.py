"""Read OpenDocument text."""

import re

from rolefit.documents.flow import THINNEST_BACKDROP, WHITE, Appearance, Colour, Flow, hex_colour, points
from rolefit.documents.model import Document, DocumentError
from rolefit.documents.trees import Element, attributes, child, name, text_of

# Deleted text, comments, the descriptions of pictures, and what lists and notes keep for their own numbering.
_SKIPPED = {
    "tracked-changes",
    "annotation",
    "title",
    "desc",
    "binary-data",
    "note-citation",
    "number",
    "ruby-text",
    "forms",
}
_SHAPES = ("frame", "custom-shape", "rect", "ellipse", "polygon", "path", "g")


def read(content: Element | None, styles: Element | None) -> Document:
    """Read content.xml with styles.xml. A flat file (.fodt) holds both in `content`."""
    body = child(content, "body", "text")
    if content is None or body is None:
        raise DocumentError("The document is damaged, or needs a password. Ask for another copy.")
    shared = content if styles is None else styles
    flow = Flow()
    in_body = _OdtReader(flow, [child(shared, "styles"), child(content, "automatic-styles")])
    in_margins = _OdtReader(flow, [child(shared, "styles"), child(shared, "automatic-styles")])
    masters = _masters_in_use(content, shared)
    layouts = [
        _fill(attributes(each), each) for each in shared.iter("{*}page-layout-properties", "{*}drawing-page-properties")
    ]
    backdrops = [*in_body.backdrops(body), *(each for master in masters for each in in_margins.backdrops(master))]
    look = Appearance(size=12, behind=(WHITE, *backdrops, *(colour for layout in layouts for colour in layout)))
    for part in _margins(masters, "header"):
        with flow.margin():
            in_margins.walk(part, look)
    in_body.walk(body, look)
    for part in _margins(masters, "footer"):
        with flow.margin():
            in_margins.walk(part, look)
    return flow.document("odt")


def _masters_in_use(content: Element, shared: Element) -> list[Element]:
    styles = [*content.iter("{*}style"), *shared.iter("{*}style")]
    used = {attributes(style).get("master-page-name") for style in styles}
    masters = list(shared.iter("{*}master-page"))
    return [master for master in masters if master is masters[0] or attributes(master).get("name") in used]


def _margins(masters: list[Element], kind: str) -> list[Element]:
    parts = [
        part for suffix in ("-first", "") for master in masters for part in master.iterchildren(f"{{*}}{kind}{suffix}")
    ]
    shown = [part for part in parts if attributes(part).get("display") != "false"]
    return list({text_of(part): part for part in shown}.values())


def _fill(found: dict[str, str], holder: Element | None = None) -> tuple[Colour | None, ...]:
    picture = child(holder, "background-image")
    has_picture = picture is not None and (len(picture) or picture.keys())
    if has_picture or found.get("fill") in ("gradient", "bitmap", "hatch"):
        return (None,)
    colour = hex_colour(found.get("fill-color") if found.get("fill") == "solid" else found.get("background-color"))
    return (colour,) if colour else ()


class _OdtReader:
    def __init__(self, flow: Flow, sheets: list[Element | None]) -> None:
        self._flow = flow
        styles = [style for sheet in sheets if sheet is not None for style in sheet.iterchildren("{*}style")]
        self._styles = {attributes(style).get("name", ""): style for style in styles}
        self._resolved: dict[str, dict[str, str]] = {}
        self._floating: list[tuple[Element, Appearance]] = []

    def _style(self, element: Element) -> dict[str, str]:
        key = attributes(element).get("style-name", "")
        if key not in self._resolved:
            found: dict[str, str] = {}
            seen, ancestor = set(), key
            while ancestor in self._styles and ancestor not in seen:
                seen.add(ancestor)
                for group in self._styles[ancestor]:
                    found = attributes(group) | found
                ancestor = attributes(self._styles[ancestor]).get("parent-style-name", "")
            self._resolved[key] = found
        return self._resolved[key]

    def backdrops(self, root: Element) -> list[Colour | None]:
        """Return the colours of the floating shapes and pictures, any of which may lie behind any text."""
        colours: list[Colour | None] = []
        for shape in root.iter(*(f"{{*}}{each}" for each in _SHAPES)):
            own, style = attributes(shape), self._style(shape)
            sides = [points(own.get(side)) or THINNEST_BACKDROP for side in ("width", "height")]
            if own.get("anchor-type") == "as-char" or min(sides) < THINNEST_BACKDROP:
                continue
            if child(shape, "image") is not None:
                colours += [None] if style.get("wrap") == "run-through" else []
            elif name(shape) in ("frame", "g") or style.get("fill") == "none":
                colours += _fill(style)
            else:
                colours += _fill({"fill": "solid"} | style) or [None]
        return colours

    def _look(self, element: Element, look: Appearance) -> Appearance:
        style = self._style(element)
        size = points(style.get("font-size"), look.size)
        hidden = style.get("display") == "none" or attributes(element).get("display") == "none"
        automatic = style.get("use-window-font-color") == "true"
        return Appearance(
            size=look.size if size is None else size,
            colour=None if automatic else hex_colour(style.get("color")) or look.colour,
            behind=_fill(style) or look.behind,
            marked_hidden=look.marked_hidden or hidden or attributes(element).get("is-hidden") == "true",
        )

    def walk(self, parent: Element, look: Appearance) -> None:
        for element in parent:
            kind = name(element)
            if kind in ("p", "h"):
                self._paragraph(element, self._look(element, look))
            elif kind == "table-row":
                self._row(element, self._look(element, look))
            elif kind == "list-item" and child(element, "p") is not None:
                self._flow.start_item()
                self.walk(element, look)
                self._flow.end_item()
            elif kind not in _SKIPPED:
                self.walk(element, self._look(element, look))

    def _row(self, row: Element, look: Appearance) -> None:
        with self._flow.row() as cuts:
            for cell in row.iterchildren("{*}table-cell"):
                self.walk(cell, self._look(cell, look))
                self._flow.end_cell(cuts)

    def _paragraph(self, paragraph: Element, look: Appearance) -> None:
        self._inline(paragraph, look)
        self._flow.end_line(keep_empty=not len(paragraph) and not paragraph.text)
        floating, self._floating = self._floating, []
        for element, its_look in floating:
            self.walk(element, self._look(element, its_look))

    def _inline(self, parent: Element, look: Appearance) -> None:
        self._add(parent.text, look)
        for element in parent:
            kind = name(element)
            if kind in ("s", "tab"):
                self._flow.add(" " if kind == "s" else "\t", look)
            elif kind == "line-break":
                self._flow.end_line()
            elif kind in _SHAPES or kind == "note":
                self._floating.append((element, Appearance(behind=look.behind)))
            elif kind not in _SKIPPED or (kind == "title" and "svg" not in str(element.tag)):  # a field, not a caption
                self._inline(element, self._look(element, look))
            self._add(element.tail, look)

    def _add(self, text: str | None, look: Appearance) -> None:
        self._flow.add(re.sub(r"[\t\r\n]", " ", text or ""), look)
