"""Gathers everything that says who the applicant is, so that it can be blanked before any judging."""

from rolefit.privacy.contact import link_ranges
from rolefit.privacy.details import TAKEN, body_details, header_details, with_separators
from rolefit.privacy.mentions import name_mentions, titled_subjects
from rolefit.privacy.names import Name
from rolefit.privacy.sentences import personal_facts
from rolefit.resume.dates import find_period
from rolefit.resume.lexicon import WORD
from rolefit.resume.lines import Range, TextLine, merged, row_at
from rolefit.resume.model import blank
from rolefit.resume.sections import UNTITLED, Section, lines_of

_TOP_LINES = 20
_TOP_SECTIONS = 5
_BESIDE = 2  # lines
_ABOUT_SELF = (UNTITLED, "contact", "summary", "interests", "other", "references")
_SHORT_ROW = 8  # words left in a line of contact details; more make it a sentence


def top_lines(lines: list[TextLine], sections: list[Section]) -> list[TextLine]:
    """Returns the lines where personal details stand: above the first heading or position, or in a contact section."""
    personal = [section for section in sections if section.topic in (UNTITLED, "contact")][:_TOP_SECTIONS]
    return [line for section in personal for line in _before_positions(lines_of(section, lines)[:_TOP_LINES])]


def _before_positions(lines: list[TextLine]) -> list[TextLine]:
    for row, line in enumerate(lines):
        if (period := find_period(line.folded)) and period.is_range and "@" not in line.text:
            heading = range(row, max(0, row - 4), -1)
            first = next((above for above in heading if lines[above].after_gap or "@" in lines[above - 1].text), row)
            return lines[:first]
    return lines


def find_identity(
    text: str,
    folded: str,
    lines: list[TextLine],
    sections: list[Section],
    name: Name | None,
    contacts: list[Range],
) -> list[Range]:
    """Returns the ranges to blind, in order and without overlaps. `contacts` is every e-mail address and phone."""
    ranges = [*contacts, *link_ranges(folded)]
    if name:
        skills = " ".join(folded[section.body : section.end] for section in sections if section.topic == "skills")
        ranges += name_mentions(name, text, folded, skills)
    else:
        ranges += titled_subjects(text, folded)
    for section in sections:
        ranges += personal_facts(folded, section.start, section.end, section.topic in _ABOUT_SELF)
        if section.topic == "contact":
            ranges.append((section.start, section.body))
    ranges = merged(ranges)
    masked = blank(folded, ranges, TAKEN)
    at_top = {row_at(lines, line.start) for line in top_lines(lines, sections)}
    beside = _beside_contacts(lines, contacts)
    for row, line in enumerate(lines):
        hidden = masked[line.start : line.end]
        personal = row in at_top or body_details(line)
        if personal or row in beside or (TAKEN in hidden and _is_row(hidden)):
            below = lines[row + 1] if row + 1 < len(lines) else None
            below = below and below._replace(folded=masked[below.start : below.end])
            ranges += header_details(
                line._replace(folded=hidden), below, personal, bare_places=personal or row in beside
            )
    return _tidied(text, lines, merged(ranges))


def _beside_contacts(lines: list[TextLine], contacts: list[Range]) -> set[int]:
    """Returns the rows near an e-mail address or phone, where a sidebar or a signature puts the postal address."""
    rows = {row_at(lines, start) for start, _ in contacts}
    return {near for row in rows if len(lines[row].text) < 200 for near in range(row - _BESIDE, row + _BESIDE + 1)}


def _is_row(masked: str) -> bool:
    return len(WORD.findall(masked)) <= _SHORT_ROW


def _tidied(text: str, lines: list[TextLine], ranges: list[Range]) -> list[Range]:
    """Widens the ranges over their separators, so that a row of three details leaves the same trace as one of five."""
    by_row: dict[int, list[Range]] = {}
    for start, end in ranges:
        by_row.setdefault(row_at(lines, start), []).append((start, end))
    masked, tidy = blank(text, ranges, TAKEN), []
    for row, found in by_row.items():
        line = lines[row]
        if not any(map(str.isalnum, masked[line.start : line.end])):
            tidy.append((line.start, line.end))
        tidy += with_separators(text, line, found)
    return merged(tidy)
