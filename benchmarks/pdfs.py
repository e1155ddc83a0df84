"""PDFs for benchmarks and tests, written directly, in the Helvetica that every viewer has."""

import textwrap
import unicodedata
import zlib
from collections.abc import Sequence

WIDTH, HEIGHT, MARGIN = 612, 792, 54
_LEADING = 13


def text_at(x: float, y: float, text: str, size: float = 10, *, bold: bool = False, state: str = "") -> str:
    """The operators for one line, `y` points from the top. `state` is put before it: "1 g" for white, say."""
    return f"q BT {state} /F{2 if bold else 1} {size} Tf {x} {HEIGHT - y} Td <{_encoded(text).hex()}> Tj ET Q\n"


def box(x: float, y: float, width: float, height: float, grey: float) -> str:
    return f"q {grey} g {x} {HEIGHT - y - height} {width} {height} re f Q\n"


def _encoded(text: str) -> bytes:
    """Helvetica has the letters of Windows-1252. Others lose their accents."""
    return b"".join(
        letter.encode("cp1252", "ignore") or unicodedata.normalize("NFKD", letter)[0].encode("cp1252", "replace")
        for letter in text
    )


def build(pages: Sequence[str], *, producer: str = "rolefit", page: str = "", resources: str = "") -> bytes:
    """A PDF with these operators on each page. `page` and `resources` add entries to every page's dictionaries."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /{} /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        font.format("Helvetica").encode(),
        font.format("Helvetica-Bold").encode(),
        f"<< /Producer ({producer}) >>".encode(),
    ]
    for content in pages:
        stream = zlib.compress(content.encode("latin-1"))
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 {WIDTH} {HEIGHT}] /Contents {len(objects) + 2} 0 R {page} "
            f"/Resources << /Font << /F1 3 0 R /F2 4 0 R >> {resources} >> >>".encode(),
            b"<< /Filter /FlateDecode /Length %d >>\nstream\n%b\nendstream" % (len(stream), stream),
        ]
    data, table = b"%PDF-1.4\n", b"xref\n0 %d\n0000000000 65535 f \n" % (len(objects) + 1)
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(data)
        data += b"%d 0 obj\n%b\nendobj\n" % (number, body)
    trailer = b"trailer\n<< /Size %d /Root 1 0 R /Info 5 0 R >>\nstartxref\n%d\n%%%%EOF\n"
    return data + table + trailer % (len(objects) + 1, len(data))


def column(text: str, x: float = MARGIN, characters: int = 100, state: str = "") -> list[str]:
    """Text wrapped and set down as many pages as it needs. Its first line is large, and lines in capitals are bold."""
    pages, y = [""], MARGIN + 10
    for number, line in enumerate(text.splitlines()):
        bullet = line.startswith(("- ", "• "))
        for place, part in enumerate(
            textwrap.wrap(line[2:] if bullet else line, characters, break_long_words=False) or [""]
        ):
            if y > HEIGHT - MARGIN:
                pages.append("")
                y = MARGIN + 10
            size = 18 if number == 0 and len(line) < characters / 2 else 10
            pages[-1] += text_at(x, y, "•", state=state) if bullet and not place else ""
            pages[-1] += text_at(x + 10 * bullet, y, part, size, bold=line.isupper(), state=state) if part else ""
            y += _LEADING + size - 10
    return pages


def resume_pdf(text: str) -> bytes:
    """The text as a plain resume in one column."""
    return build(column(text), producer="rolefit, which breaks lines as an office program does")
