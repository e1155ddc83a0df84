"""A document to a `Resume`."""

from bisect import bisect_right
from typing import cast, get_args

from rolefit.documents import READER_VERSION
from rolefit.documents.model import Document
from rolefit.resume import PARSER_VERSION
from rolefit.resume.contact import clean_email, email_ranges, phone_ranges
from rolefit.resume.identity import find_identity, merged, top_lines
from rolefit.resume.kind import detect_kind
from rolefit.resume.language import detect_language
from rolefit.resume.lexicon import WORD, fold
from rolefit.resume.lines import Line, split_lines
from rolefit.resume.mentions import pronouns
from rolefit.resume.model import PageSpan, Position, Resume, SectionKind, Span, blank
from rolefit.resume.names import find_name
from rolefit.resume.owner import own_email, own_phones, sightings
from rolefit.resume.positions import Entry, find_entries
from rolefit.resume.sections import UNTITLED, Section, find_sections, lines_of
from rolefit.resume.skills import find_skills

# Where a job may stand without its heading: the heading is unknown, or a sidebar came between.
_MAY_HIDE_JOBS = (UNTITLED, "summary", "skills", "languages", "contact", "interests")


def parse_resume(document: Document, sha256: str) -> Resume:
    text, folded = document.text, fold(document.text)
    lines = split_lines(text, folded)
    sections = find_sections(lines, len(text))
    top = top_lines(lines, sections)

    addresses, numbers = list(email_ranges(text)), list(phone_ranges(text))
    emails = sightings(addresses, text, lines, sections)
    likely = own_email(emails, None)
    mailbox = WORD.findall(fold(clean_email(likely.written)).partition("@")[0]) if likely else []
    name = find_name(lines, top, document.headline, mailbox)
    email = own_email(emails, name.text if name else "")

    identity = find_identity(text, folded, lines, sections, top, name, addresses + numbers)
    # From here on the text is blind, so that nothing that is judged can depend on who wrote it.
    language = detect_language(blank(text, identity))
    identity = merged([*identity, *pronouns(text, language)])
    blind = split_lines(blank(text, identity), blank(folded, identity))
    layout, positions = _with_jobs(sections, blind)

    kind = detect_kind(lines, sections, positions, has_owner=bool(email or (name and numbers)))
    own_rows = [email.row] if email else []
    own_rows += [bisect_right(lines, name.ranges[0][0], key=lambda line: line.start) - 1] if name else []
    spans = [Span(kind=_kind(section.topic), start=section.start, end=section.end) for section in layout]
    spans += [Span(kind="job", start=position.start, end=position.end) for position in positions]
    spans += [Span(kind="identity", start=start, end=end) for start, end in identity]
    return Resume(
        sha256=sha256,
        parser_version=PARSER_VERSION + READER_VERSION,
        text=text,
        hidden_text=document.hidden_text,
        warnings=list(document.warnings),
        name=name.text if name else None,
        email=clean_email(email.written) if email else None,
        phones=own_phones(sightings(numbers, text, lines, sections), lines, own_rows, kind == "resume"),
        skills=find_skills(
            [line for part in layout if _kind(part.topic) == "skills" for line in lines_of(part, blind)]
        ),
        kind=kind,
        language=language,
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


def _kind(topic: str) -> SectionKind:
    if topic in get_args(SectionKind):
        return cast(SectionKind, topic)
    return "skills" if topic == "languages" else "other"


def _with_jobs(sections: list[Section], lines: list[Line]) -> tuple[list[Section], list[Position]]:
    """The jobs, and the sections with a new one wherever jobs or degrees stand without a heading."""
    headed = any(section.topic == "experience" for section in sections)
    layout, positions = [], []
    for section in sections:
        entries: list[Entry] = []
        if section.topic == "experience":
            entries = find_entries(lines_of(section, lines), section.end, titled=True)
        elif section.topic in _MAY_HIDE_JOBS or (section.topic == "education" and not headed):
            entries = find_entries(lines_of(section, lines), section.end, titled=False)
            if not (section.topic == UNTITLED and not headed):
                first = next(
                    (n for n, entry in enumerate(entries) if entry.is_plain and not entry.is_study), len(entries)
                )
                entries = entries[first:]
        positions += [entry.position for entry in entries if not entry.is_study]
        layout += _divided(section, entries)
    return layout, positions


def _divided(section: Section, entries: list[Entry]) -> list[Section]:
    parts = [section]
    for entry in entries:
        topic, start = "education" if entry.is_study else "experience", entry.position.start
        if topic != parts[-1].topic:
            parts[-1:] = [parts[-1]._replace(end=start), Section(topic, start, start, section.end)]
    return [part for part in parts if part.start < part.end] or [section]
