"""A document to a `Resume`."""

from typing import cast

from rolefit.documents import READER_VERSION
from rolefit.documents.model import Document
from rolefit.resume import PARSER_VERSION
from rolefit.resume.contact import email_ranges, find_emails, phone_ranges
from rolefit.resume.dates import find_period
from rolefit.resume.lexicon import fold
from rolefit.resume.lines import split_lines
from rolefit.resume.model import PageSpan, Position, Resume, SectionKind, Span
from rolefit.resume.sections import find_sections

_KINDS = ("summary", "experience", "education", "skills", "projects", "certifications")


def parse_resume(document: Document, sha256: str) -> Resume:
    text = document.text
    lines = split_lines(text, fold(text))
    sections = find_sections(lines, len(text))
    spans = [
        Span(kind=cast(SectionKind, s.topic if s.topic in _KINDS else "other"), start=s.start, end=s.end)
        for s in sections
    ]
    spans += [Span(kind="identity", start=a, end=b) for a, b in [*email_ranges(text), *phone_ranges(text)]]
    positions = []
    for s in sections:
        if s.topic == "experience":
            dated = [(x, p) for x in lines if s.body <= x.start < s.end and (p := find_period(x.folded)) and p.is_range]
            for (x, p), end in zip(dated, [x.start for x, _ in dated[1:]] + [s.end], strict=False):
                positions.append(
                    Position(
                        start=x.start,
                        heading_end=x.end,
                        end=end,
                        title=x.text.split(",")[0],
                        began=p.began,
                        ended=p.ended,
                    )
                )
    return Resume(
        sha256=sha256,
        parser_version=PARSER_VERSION + READER_VERSION,
        text=text,
        hidden_text=document.hidden_text,
        warnings=list(document.warnings),
        name=lines[0].text if lines else None,
        email=next(iter(find_emails(text)), None),
        pages=[PageSpan(start=page.start, end=page.end, ocr=page.ocr) for page in document.pages],
        spans=sorted(spans, key=lambda span: span.start),
        positions=positions,
    )


def sections_of(resume: Resume) -> dict[str, str]:
    """Each kind of section that the resume has, and its text, headings included."""
    parts: dict[str, list[str]] = {}
    for span in resume.section_spans:
        if text := resume.text[span.start : span.end].strip():
            parts.setdefault(span.kind, []).append(text)
    return {kind: "\n\n".join(texts) for kind, texts in parts.items()}
