"""Small documents and containers, made in memory. Everyone in them is fictional."""

import io
import struct
import zipfile
from email.message import EmailMessage

import pypdfium2

from benchmarks.pdfs import HEIGHT, WIDTH, build, resume_pdf

RESUME = """Maren Okonkwo
maren@example.com

EXPERIENCE
Data Engineer, Harbour Logistics, 2019 - 2024
- Rebuilt the nightly billing pipeline in Python.
- Moved forty services to Kubernetes without downtime.

EDUCATION
MSc Statistics, Lakeshore University, 2015
"""
WORD = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="urn:r" xmlns:mc="urn:mc" '
    'xmlns:wp="urn:wp" xmlns:wps="urn:wps" xmlns:a="urn:a" xmlns:v="urn:v"'
)
OPEN_DOCUMENT = " ".join(
    f'xmlns:{each}="urn:{each}"' for each in ("office", "text", "style", "fo", "table", "draw", "svg")
)


def archive(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name, content in members.items() if isinstance(members, dict) else members:
            book.writestr(name, content)
    return buffer.getvalue()


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(text, properties="", own=""):
    return f"<w:p><w:pPr>{own}</w:pPr>{run(text, properties)}</w:p>"


def docx(body, *, styles="", parts=(), extra=None):
    """`parts` are (id, kind, content) of the parts that the body refers to."""
    parts = [("styles", "styles", f"<w:styles {WORD}>{styles}</w:styles>"), *parts]
    links = "".join(f'<Relationship Id="{key}" Type="urn:x/{kind}" Target="{key}.xml"/>' for key, kind, _ in parts)
    return archive(
        {
            "word/document.xml": f"<w:document {WORD}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            **{f"word/{key}.xml": content for key, _, content in parts},
            **(extra or {}),
        }
    )


def odt(body, *, styles="", master=""):
    return archive(
        {
            "mimetype": "application/vnd.oasis.opendocument.text",
            "content.xml": f"<office:document-content {OPEN_DOCUMENT}><office:automatic-styles>{styles}"
            f"</office:automatic-styles><office:body><office:text>{body}</office:text></office:body>"
            "</office:document-content>",
            "styles.xml": f"<office:document-styles {OPEN_DOCUMENT}><style:master-page>{master}</style:master-page>"
            "</office:document-styles>",
        }
    )


def message(sender="Ana Ruiz <ana@example.com>", body="My CV is attached.", files=()):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = sender, "Application"
    mail.set_content(body)
    for name, content in files:
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    return mail


def mailbox(*messages):
    return b"".join(b"From - Mon Jan  5 10:00:00 2026\n" + bytes(each) + b"\n" for each in messages)


def picture(scale=2.5):
    return pypdfium2.PdfDocument(resume_pdf(RESUME))[0].render(scale).to_pil().convert("L")


def saved(image, format, **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def scan(layer=""):
    """The resume as a picture in a PDF, with these operators drawn over it."""
    image = picture(scale=2)
    pixels = image.tobytes().hex()
    inline = f"BI /W {image.width} /H {image.height} /CS /G /BPC 8 /F /AHx ID {pixels}> EI"
    return build([f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm {inline} Q\n{layer}"])


def compound_file(tree):
    """An OLE file. A dict is a storage, and bytes are a stream, which must be under 4,096 bytes."""
    entries, small, chain, end = [], b"", [], 0xFFFFFFFE

    def add(name, content, kind):
        nonlocal small
        entry = [name, kind, 0xFFFFFFFF, 0xFFFFFFFF, end, 0]  # then the next sibling, first child, start and size
        entries.append(entry)
        if isinstance(content, dict):
            link = entry, 3
            for child in sorted(content, key=lambda name: (len(name), name.upper())):
                link[0][link[1]] = len(entries)
                link = add(child, content[child], 1 if isinstance(content[child], dict) else 2), 2
        elif content:
            entry[4:], count = (len(chain), len(content)), -(-len(content) // 64)
            chain.extend([*range(len(chain) + 1, len(chain) + count), end])
            small += content.ljust(count * 64, b"\0")
        return entry

    def directory():
        return b"".join(
            struct.pack("<64sHBB3I36xIQ", name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, 0xFFFFFFFF, *rest)
            for name, kind, *rest in entries
        )

    root, table, body, starts = add("Root Entry", tree, 5), [0xFFFFFFFD], b"", []
    for make in (lambda: small, lambda: struct.pack(f"<{len(chain)}I", *chain), directory):
        data, root[4:] = make(), (1, len(small))
        count = -(-len(data) // 512)
        starts.append((len(table), count))
        table += [*range(len(table) + 1, len(table) + count), end]
        body += data.ljust(count * 512, b"\0")
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, starts[2][0], 0, 4096, *starts[1], end, 0, 0)
    return header.ljust(512, b"\xff") + struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff") + body


def outlook_folder(texts, attachments=(), data=None):
    """An Outlook message or attachment, for `compound_file`. `texts` are properties by id; `data` may be a message."""
    folder = {f"__substg1.0_{id}001F": text.encode("utf-16-le") for id, text in texts.items()}
    folder |= {f"__attach_version1.0_#{number:08X}": each for number, each in enumerate(attachments)}
    if data is not None:
        folder[f"__substg1.0_3701{'000D' if isinstance(data, dict) else '0102'}"] = data
    return folder | {"__properties_version1.0": bytes(32)}
