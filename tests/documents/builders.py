"""Small documents and containers, made in memory. Everyone in them is fictional."""

import io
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


def picture(pdf=None, scale=2.5):
    return pypdfium2.PdfDocument(pdf or resume_pdf(RESUME))[0].render(scale).to_pil().convert("L")


def saved(image, format, **options):
    image.save(buffer := io.BytesIO(), format, **options)
    return buffer.getvalue()


def scan(layer=""):
    """The resume as a picture in a PDF, with these operators drawn over it."""
    image = picture(scale=2)
    pixels = image.tobytes().hex()
    inline = f"BI /W {image.width} /H {image.height} /CS /G /BPC 8 /F /AHx ID {pixels}> EI"
    return build([f"q {WIDTH} 0 0 {HEIGHT} 0 0 cm {inline} Q\n{layer}"])
