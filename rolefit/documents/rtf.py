"""Read Rich Text Format."""

import codecs
import dataclasses
import re

from rolefit.documents.flow import WHITE, Appearance, Colour, Flow
from rolefit.documents.model import Document, DocumentError, part_missed

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<value>-?\d{1,10})? ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<sign>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_CHARACTERS = {
    "tab": "\t",
    "emdash": "—",
    "endash": "–",
    "bullet": "•",
    "emspace": " ",
    "enspace": " ",
    "qmspace": " ",
    "lquote": "‘",
    "rquote": "’",
    "ldblquote": "“",
    "rdblquote": "”",
    "~": " ",
    "_": "-",
}
_NOT_TEXT = {"stylesheet", "info", "pict", "fldinst", "nonshppict", "shprslt", "nonesttables", "objdata", "sp", "pn"}
_OPTIONAL_TEXT = {"shpinst", "do", "nesttableprops", "ud"}
"""Groups that a reader may skip, but which hold text boxes or end rows."""
_MARGINS = re.compile(r"(header|footer)[lrf]?")
_CODE_PAGES = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950", 161: "cp1253", 162: "cp1254"}
_CODE_PAGES |= {163: "cp1258", 177: "cp1255", 178: "cp1256", 186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250"}
_SYMBOL_CHARSET = 2
_DEEPEST = 500


@dataclasses.dataclass
class _RtfGroup:
    flow: Flow
    destination: str = "text"
    font: int = 0
    size: float = 12.0
    colour: int = 0
    run_shading: int = 0
    paragraph_shading: int = 0
    in_table: bool = False
    hidden: bool = False
    deleted: bool = False
    fallback_length: int = 1
    own_flow: str = ""
    """For a group that starts a header, a footer or a text box, which of these."""


def read(data: bytes) -> Document:
    return _RtfReader(data).read()


class _RtfReader:
    def __init__(self, data: bytes) -> None:
        self._data, self._body = data, Flow()
        self._groups = [_RtfGroup(self._body)]
        self._code_page = "cp1252"
        self._charsets: dict[int, int] = {}
        self._colours: list[Colour | None] = []
        self._colour: dict[str, int] = {}
        self._cell_shading: set[int] = set()
        self._bytes, self._units, self._skip = bytearray(), bytearray(), 0
        self._optional = False
        self._cuts: dict[Flow, list[int]] = {}
        self._boxes: list[Document] = []
        self._margins: dict[str, dict[str, Document]] = {"header": {}, "footer": {}}
        # A filled shape, or one set behind the text, may lie behind any of it.
        self._page: tuple[Colour | None, ...] = (WHITE,)
        if re.search(rb"\\shpfblwtxt1|\\sn fillColor\}\s*\{\\sv (?!16777215)", data):
            self._page = (WHITE, None)

    def read(self) -> Document:
        position = self._data.index(b"{")
        while token := _TOKEN.search(self._data, position):
            position = token.end() + (max(0, int(token["value"] or 0)) if token["word"] == b"bin" else 0)
            self._take(token)
            if len(self._groups) == 1:
                break
        self._flush()
        if len(self._groups) > 1:
            self._body.warnings.append(part_missed("The file is cut short."))
        return self._assemble()

    def _assemble(self) -> Document:
        self._end_paragraph(self._body)
        whole, body = Flow(), self._body.document("rtf")
        parts = [*self._margins["header"].values(), body, *self._margins["footer"].values()]
        for part in parts:
            whole.include(part)
        return whole.document("rtf")._replace(headline=body.headline)

    def _take(self, token: re.Match[bytes]) -> None:
        sign = token["sign"] or b""
        data = token["text"] or (bytes.fromhex(token["byte"].decode()) if token["byte"] else b"")
        if data or (sign and sign in b"\\{}"):
            data = data or sign
            skipped = min(self._skip, len(data))  # what follows \uN is its stand-in for older readers
            self._skip -= skipped
            if data := data[skipped:]:
                if self._units:
                    self._flush()
                self._bytes += data
            return
        self._skip = 0
        if token["word"] == b"u":
            if self._bytes:
                self._flush()
            self._units += (int(token["value"] or 0) & 0xFFFF).to_bytes(2, "little")
            self._skip = self._groups[-1].fallback_length
            return
        self._flush()
        if token["brace"]:
            self._open() if token["brace"] == b"{" else self._close()
        else:
            self._control((token["word"] or sign).decode("latin-1"), int(token["value"]) if token["value"] else None)

    def _open(self) -> None:
        if len(self._groups) > _DEEPEST:
            raise DocumentError("The document is damaged. Ask for another copy.")
        self._groups.append(dataclasses.replace(self._groups[-1], own_flow=""))

    def _close(self) -> None:
        group = self._groups.pop()
        if group.own_flow:
            part = group.flow.document("rtf")
            if group.own_flow == "box":
                self._boxes.append(part)
            else:
                self._margins[group.own_flow].setdefault(part.text + part.hidden_text, part)

    def _control(self, word: str, value: int | None) -> None:
        group, optional, self._optional = self._groups[-1], self._optional, word == "*"
        if group.destination == "skip":
            return
        if word in _NOT_TEXT or (optional and word not in _OPTIONAL_TEXT):
            group.destination = "skip"
        elif word in ("fonttbl", "colortbl"):
            group.destination = word
        elif word in ("listtext", "pntext"):
            group.flow.start_item()
            group.destination = "skip"
        elif word in ("shptxt", "dptxbxtext", "footnote") or _MARGINS.fullmatch(word):
            self._groups[-1] = _RtfGroup(Flow(), own_flow=word[:6] if _MARGINS.fullmatch(word) else "box")
        elif word in _CHARACTERS:
            self._add(_CHARACTERS[word])
        else:
            self._structure(group, word)
            self._define(group, word, value or 0)
            self._format(group, word, value)

    def _structure(self, group: _RtfGroup, word: str) -> None:
        flow = group.flow
        if word in ("par", "sect", "page", "\n", "\r", "nestcell") and not group.deleted:
            self._end_paragraph(flow)
        elif word == "line":
            flow.end_line()
        elif word == "intbl":
            group.in_table = True
            if flow not in self._cuts:
                self._cuts[flow] = flow.start_row()
        elif word == "cell":
            self._end_paragraph(flow)
            flow.end_cell(self._cuts.get(flow, []))
        elif word == "row" and flow in self._cuts:
            flow.end_row(self._cuts.pop(flow))

    def _end_paragraph(self, flow: Flow) -> None:
        flow.end_line(keep_empty=True)
        flow.end_item()
        while self._boxes and flow is self._body:
            flow.include(self._boxes.pop(0))

    def _define(self, group: _RtfGroup, word: str, value: int) -> None:
        if word == "ansicpg":
            try:
                self._code_page = codecs.lookup(f"cp{value}").name
            except LookupError:
                self._code_page = "mac_roman" if value == 10000 else "cp1252"
        elif word == "fcharset":
            self._charsets[group.font] = value
        elif word in ("red", "green", "blue"):
            self._colour[word] = value
        elif word in ("clcbpat", "clcbpatraw", "trcbpat"):
            self._cell_shading.add(value)

    def _format(self, group: _RtfGroup, word: str, value: int | None) -> None:
        match word:
            case "plain":
                group.size, group.colour, group.run_shading, group.hidden, group.deleted = 12.0, 0, 0, False, False
            case "pard":
                group.paragraph_shading, group.in_table = 0, False
            case "f":
                group.font = value or 0
            case "fs":
                group.size = (value or 24) / 2
            case "cf":
                group.colour = value or 0
            case "highlight" | "cb" | "chcbpat":
                group.run_shading = value or 0
            case "cbpat":
                group.paragraph_shading = value or 0
            case "v":
                group.hidden = value != 0
            case "deleted":
                group.deleted = value != 0
            case "uc":
                group.fallback_length = max(0, value or 0)

    def _flush(self) -> None:
        group = self._groups[-1]
        if self._units:
            self._add(self._units.decode("utf-16-le", "replace"))
        elif group.destination == "colortbl":
            for _ in range(self._bytes.count(b";")):
                red, green, blue = (self._colour.get(each, 0) for each in ("red", "green", "blue"))
                self._colours.append((red, green, blue) if self._colour else None)
                self._colour = {}
        elif self._bytes and group.destination == "text":
            charset = self._charsets.get(group.font, 0)
            if charset == _SYMBOL_CHARSET and len(self._bytes.strip()) == 1:
                self._add(chr(0xF000 + self._bytes.strip()[0]))
            else:
                self._add(self._bytes.decode(_CODE_PAGES.get(charset, self._code_page), "replace"))
        self._bytes, self._units = bytearray(), bytearray()

    def _add(self, text: str) -> None:
        group = self._groups[-1]
        if group.destination != "text" or group.deleted:
            return
        shading = self._lookup(group.run_shading) or self._lookup(group.paragraph_shading)
        cells = [self._lookup(index) for index in self._cell_shading if index and group.in_table]
        behind = (shading,) if shading else (*self._page, *cells)
        group.flow.add(text, Appearance(group.size, self._lookup(group.colour), behind, group.hidden))

    def _lookup(self, index: int) -> Colour | None:
        return self._colours[index] if 0 < index < len(self._colours) else None
