"""Read Word's XML: DOCX, and the single-file form of Word 2003."""

import contextlib
import itertools
from collections.abc import Callable, Mapping

from rolefit.documents import docx_styles
from rolefit.documents.docx_styles import Colours, DocxStyles, Properties, is_on, properties, shading
from rolefit.documents.flow import WHITE, Appearance, Flow, hex_colour, number
from rolefit.documents.model import Document, DocumentError, part_missed, require_text
from rolefit.documents.trees import Element, attributes, child, name

# Deleted and moved-away text; the second copy of a text box; what an element's properties hold; phonetic guides.
_SKIPPED = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "sectPr", "tblPr", "tcPr", "trPr", "rt", "annotation"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}


def read(
    root: Element,
    relations: Mapping[str, tuple[str, str]],
    tree: Callable[[str], Element | None],
    embedded: Callable[[str], Document],
) -> Document:
    """Read a DOCX's main part. `tree` parses another part by its name, and `embedded` reads one of another format."""

    def of_kind(*kinds: str) -> list[Element]:
        found = [tree(target) for kind, target in relations.values() if kind in kinds]
        return [each for each in found if each is not None]

    def margins(kind: str, within: Element) -> list[Element]:
        shown = [each for each in within.iter(f"{{*}}{kind}Reference") if _is_shown(each)]
        shown.sort(key=lambda each: attributes(each).get("type") != "first")
        targets = dict.fromkeys(relations.get(attributes(each).get("id", ""), ("", ""))[1] for each in shown)
        return [found for target in targets if (found := tree(target)) is not None]

    styles = next(iter(of_kind("styles")), None)
    reader = _DocxReader(DocxStyles(tree("word/styles.xml") if styles is None else styles), root)
    reader.embedded = lambda key: embedded(relations.get(key, ("", ""))[1])
    notes, body = of_kind("footnotes", "endnotes"), child(root, "body")
    sections = [
        (blocks, margins("header", blocks[-1]), margins("footer", blocks[-1]))
        for blocks in (_sections(body) if body is not None else [])
    ]
    if len({_addresses([*headers, *footers]) for _, headers, footers in sections} - {frozenset()}) < 2:
        return reader.read("docx", margins("header", root), notes, margins("footer", root))
    # Sections with different people in their margins are resumes that were merged. Each keeps its own margins.
    for blocks, headers, footers in sections:
        for header in _distinct(headers):
            blocks[0].addprevious(header)
        for footer in reversed(_distinct(footers)):
            blocks[-1].addnext(footer)
    return reader.read("docx", [], notes, [])


def _sections(body: Element) -> list[list[Element]]:
    """Return the blocks of each section. The last of them holds the section's properties."""
    blocks = list(body)
    ends = [index + 1 for index, block in enumerate(blocks) if next(block.iter("{*}sectPr"), None) is not None]
    return [blocks[start:end] for start, end in itertools.pairwise([0, *ends])]


def _addresses(parts: list[Element]) -> frozenset[str]:
    lines = ("".join(each.text or "" for each in line.iter("{*}t")) for part in parts for line in part.iter("{*}p"))
    return frozenset(word for line in lines for word in line.split() if "@" in word)


def read_single_file(root: Element) -> Document:
    """Read Word 2003 XML, or a whole package that was saved as one XML file."""
    main = next(root.iter("{*}wordDocument", "{*}document"), root)
    reader = _DocxReader(DocxStyles(next(root.iter("{*}styles"), None)), main)
    return reader.read("doc", list(root.iter("{*}hdr")), [], list(root.iter("{*}ftr")))


def _is_shown(reference: Element) -> bool:
    """False for a first-page header that is switched off. Word keeps it, perhaps with a template's sample name."""
    return attributes(reference).get("type") != "first" or is_on(properties(reference.getparent()), "titlePg")


class _DocxReader:
    def __init__(self, styles: DocxStyles, root: Element) -> None:
        self.embedded: Callable[[str], Document] = lambda _: require_text(Document("doc", ""))
        self._styles, self._root, self._flow = styles, root, Flow()
        self._behind_boxes: Colours = ()

    def read(self, format: str, headers: list[Element], notes: list[Element], footers: list[Element]) -> Document:
        background = child(self._root, "background")
        page = (WHITE,) if background is None else (WHITE, hex_colour(attributes(background).get("color")))
        parts = [self._root, *headers, *footers]
        self._behind_boxes = (
            *page,
            *(each for part in parts for each in docx_styles.backdrops(part, under_body=False)),
        )
        behind = (*page, *(each for part in parts for each in docx_styles.backdrops(part, under_body=True)))
        for part in [*_distinct(headers), child(self._root, "body"), *notes, *_distinct(footers)]:
            if part is not None:
                with self._flow.margin() if name(part) in ("hdr", "ftr") else contextlib.nullcontext():
                    self._blocks(part, behind)
                self._flow.end_line(keep_empty=True)
        return self._flow.document(format)

    def _blocks(self, parent: Element, behind: Colours) -> None:
        for element in parent:
            match name(element):
                case "p":
                    self._paragraph(element, behind)
                case "tbl":
                    own = shading(properties(child(element, "tblPr")))
                    self._rows(element, (*(own or behind), *self._styles.of_table(element)))
                case "hdr" | "ftr":
                    with self._flow.margin():
                        self._blocks(element, behind)
                case "altChunk":
                    self._chunk(attributes(element).get("id", ""))
                case other if other not in _SKIPPED and not _is_prompt(element):
                    self._blocks(element, behind)

    def _rows(self, parent: Element, behind: Colours) -> None:
        for element in parent:
            if name(element) != "tr":
                self._rows(element, behind)
            elif child(element, "trPr", "del") is None:
                with self._flow.row() as cuts:
                    self._cells(element, behind, cuts)

    def _cells(self, parent: Element, behind: Colours, cuts: list[int]) -> None:
        for element in parent:
            if name(element) == "tc":
                self._blocks(element, shading(properties(child(element, "tcPr"))) or behind)
                self._flow.end_cell(cuts)
            elif not _is_prompt(element):
                self._cells(element, behind, cuts)

    def _paragraph(self, paragraph: Element, behind: Colours) -> None:
        own, inherited = self._styles.of_paragraph(paragraph)
        boxes: list[Element] = []
        if "numPr" in own or "listPr" in own:
            self._flow.start_item()
        self._runs(paragraph, inherited, shading(own) or behind, boxes)
        if child(paragraph, "pPr", "rPr", "del") is None or boxes:  # a deleted mark joins two paragraphs
            self._flow.end_line(keep_empty=child(paragraph, "r") is None and len(paragraph) < 2)
            self._flow.end_item()
        for box in sorted(boxes, key=_place):
            shape = next(box.iterancestors("{*}wsp", *docx_styles.VML_SHAPES), None)
            self._blocks(box, (() if shape is None else docx_styles.fill(shape)) or (*behind, *self._behind_boxes))

    def _runs(self, parent: Element, inherited: Properties, behind: Colours, boxes: list[Element]) -> None:
        for element in parent:
            if name(element) == "r":
                self._run(element, self._styles.of_run(element, inherited, behind), boxes)
            elif name(element) not in _SKIPPED and not _is_prompt(element):
                self._runs(element, inherited, behind, boxes)

    def _run(self, run: Element, look: Appearance, boxes: list[Element]) -> None:
        for element in run:
            match name(element):
                case "t":
                    self._flow.add((element.text or "").replace("\n", " "), look)
                    self._run(element, look, boxes)  # generators put line breaks inside it, and Word allows it
                case "br" | "cr":
                    self._flow.end_line()
                case "sym":
                    self._flow.add(_symbol(element), look)
                case "txbxContent":
                    boxes.append(element)
                case other if other in _CHARACTERS:
                    self._flow.add(_CHARACTERS[other], look)
                case other if other not in _SKIPPED:
                    self._run(element, look, boxes)

    def _chunk(self, key: str) -> None:
        """Include an embedded web page or RTF (an altChunk). Some resume builders export nothing else."""
        try:
            self._flow.include(self.embedded(key))
        except DocumentError as error:
            self._flow.warnings.append(part_missed(f"An embedded part was not read. {error}"))


def _distinct(parts: list[Element]) -> list[Element]:
    return list({"".join(each.text or "" for each in part.iter("{*}t")): part for part in parts}.values())


def _is_prompt(element: Element) -> bool:
    """True for a content control that still says "Click here to enter text". Its flag alone is not reliable."""
    if name(element) != "sdt" or child(element, "sdtPr", "showingPlcHdr") is None:
        return False
    return any(attributes(style).get("val") == "PlaceholderText" for style in element.iter("{*}rStyle"))


def _symbol(element: Element) -> str:
    try:
        return chr(0xF000 | int(attributes(element).get("char", ""), 16) & 0xFF)
    except ValueError:
        return ""


def _place(box: Element) -> tuple[float, float]:
    """Return a sort key that orders text boxes by column, then downwards. They are stored in the order of drawing."""
    anchor = next(box.iterancestors("{*}anchor"), None)
    across, down = (child(anchor, axis, "posOffset") for axis in ("positionH", "positionV"))
    inch = 914_400
    return (0 if across is None else round(number(across.text) / inch / 2), 0 if down is None else number(down.text))
