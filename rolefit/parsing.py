"""Parses a document into a `Resume`. Structure and identity are each needed to find the other, so they meet here."""

from functools import lru_cache
from typing import NamedTuple, cast, get_args

from rolefit.documents.model import Document
from rolefit.documents.non_text import without_long_runs
from rolefit.privacy.contact import clean_email, email_ranges, phone_ranges
from rolefit.privacy.identity import find_identity, top_lines
from rolefit.privacy.location import find_location
from rolefit.privacy.mentions import pronouns
from rolefit.privacy.names import Clues, Name, find_name
from rolefit.privacy.owner import Contact, contacts_at, own_contacts, own_email
from rolefit.resume import COMBINED_VERSION
from rolefit.resume.background import certificates_in, degrees_in, languages_in
from rolefit.resume.entries import employments
from rolefit.resume.kind import detect_kind
from rolefit.resume.language import detect_language
from rolefit.resume.layout import find_positions
from rolefit.resume.lexicon import WORD, fold
from rolefit.resume.lines import Range, TextLine, merged, row_at, split_lines
from rolefit.resume.model import PageSpan, Position, Resume, SectionKind, Span, blank
from rolefit.resume.profile import Profile
from rolefit.resume.sections import Section, divided_at, find_sections, lines_of
from rolefit.resume.skills import find_skills


class Owner(NamedTuple):
    """Whose a text is, as its `Resume` would say."""

    name: str | None
    email: str | None
    phones: list[str]


class _Outline(NamedTuple):
    """What is read of a document before any of it is blinded."""

    document: Document
    folded: str
    lines: list[TextLine]
    sections: list[Section]
    contacts: list[Range]
    emails: list[Contact]
    phones: list[Contact]
    name: Name | None


def parse_resume(document: Document, sha256: str, file_name: str = "") -> Resume:
    """`file_name` only helps to tell which words of the text are the applicant's name."""
    return _resume(_outline(document, file_name), sha256)


def find_owner(document: Document) -> Owner:
    """Only contact details need the whole parse, since whose they are depends on the kind of document."""
    outline = _outline(document, "")
    if not outline.contacts:
        return Owner(outline.name.text if outline.name else None, None, [])
    resume = _resume(outline, "")
    return Owner(resume.name, resume.email, resume.phones)


@lru_cache(maxsize=1)
def folded_lines(text: str) -> tuple[str, list[TextLine]]:
    """The folded text and its lines. Cached, since a file is searched for other people just before it is parsed."""
    folded = fold(text)
    return folded, split_lines(text, folded)


def _outline(document: Document, file_name: str) -> _Outline:
    document = without_long_runs(document)
    text, (folded, lines) = document.text, folded_lines(document.text)
    sections = find_sections(lines, len(text))
    addresses, numbers = list(email_ranges(text)), list(phone_ranges(text))
    emails, phones = contacts_at(addresses, text, lines, sections), contacts_at(numbers, text, lines, sections)
    likely = own_email(emails, None)
    mailbox = WORD.findall(fold(clean_email(likely.written)).partition("@")[0]) if likely else []
    rows = frozenset(contact.row for contact in (*emails, *phones))
    name, sections = _named(lines, sections, Clues(document.headline, " ".join(mailbox), file_name, rows))
    return _Outline(document, folded, lines, sections, addresses + numbers, emails, phones, name)


def _resume(outline: _Outline, sha256: str) -> Resume:
    document, folded, lines, sections, contacts, emails, phones, name = outline
    text, likely = document.text, own_email(emails, None)
    identity = find_identity(text, folded, lines, sections, name, contacts)
    others = [*contacts, *(name.ranges if name else ())]
    location = find_location(text, blank(folded, others, "\t"), _personal(lines, sections, likely), identity)
    identity += [location.span] if location else []
    # From here on the text is blind, so that nothing that is judged can depend on who wrote it.
    language = detect_language(blank(text, identity))
    identity = merged([*identity, *pronouns(text, language)])
    blind_text = blank(text, identity)
    blind = split_lines(blind_text, blank(folded, identity)) if identity else lines
    layout, entries = find_positions(sections, blind)
    kind = detect_kind(
        lines, sections, [entry.position for entry in entries], has_owner=bool(likely or (name and phones))
    )
    if kind == "resume" and not entries:
        layout, entries = find_positions(sections, blind, in_prose=True)
    positions = [entry.position for entry in entries]

    bodies = [(part, lines_of(part, blind)) for part in layout]
    profile = Profile(
        positions=employments(entries),
        degrees=degrees_in(bodies),
        certificates=certificates_in(text, bodies),
        languages=languages_in(blind_text, bodies),
        location=location,
    )
    email, own_numbers = own_contacts(emails, phones, lines, name.text if name else "", kind == "resume")
    return Resume(
        sha256=sha256,
        parser_version=COMBINED_VERSION,
        text=text,
        hidden_text=document.hidden_text,
        warnings=list(document.warnings),
        name=name.text if name else None,
        email=email,
        phones=own_numbers,
        skills=find_skills([line for part, body in bodies if _kind(part.topic) == "skills" for line in body]),
        kind=kind,
        language=language,
        pages=[PageSpan(start=page.start, end=page.end, ocr=page.ocr) for page in document.pages],
        spans=_spans(layout, positions, identity),
        positions=positions,
        profile=profile,
    )


def _personal(lines: list[TextLine], sections: list[Section], email: Contact | None) -> list[TextLine]:
    """The lines at the top, and those beside the applicant's e-mail address where a sidebar has it."""
    top = top_lines(lines, sections)
    is_apart = email and email.topic not in ("experience", "education") and lines[email.row] not in top
    return top + lines[max(0, email.row - 2) : email.row + 3] if email and is_apart else top


def _kind(topic: str) -> SectionKind:
    if topic in get_args(SectionKind):
        return cast(SectionKind, topic)
    return "skills" if topic == "languages" else "other"


def _named(lines: list[TextLine], sections: list[Section], clues: Clues) -> tuple[Name | None, list[Section]]:
    """Finds the name. If it follows a sidebar, the sections that are returned have a new one starting at its line."""
    name = find_name(lines, top_lines(lines, sections), clues, may_be_letter=len(sections) == 1)
    if name and len((line := lines[row_at(lines, name.ranges[0][0])]).text) < 3 * len(name.text):
        return name, divided_at(sections, line)
    return name, sections


def _spans(sections: list[Section], positions: list[Position], identity: list[Range]) -> list[Span]:
    spans = [Span(kind=_kind(section.topic), start=section.start, end=section.end) for section in sections]
    spans += [Span(kind="job", start=position.start, end=position.end) for position in positions]
    spans += [Span(kind="identity", start=start, end=end) for start, end in identity]
    return sorted(spans, key=lambda span: span.start)
