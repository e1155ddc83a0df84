"""Gathers everything that says who the applicant is, so that it can be blanked before any judging."""

from rolefit.resume.contact import link_ranges
from rolefit.resume.dates import find_period
from rolefit.resume.details import TAKEN, body_details, header_details, with_separators
from rolefit.resume.lexicon import WORD
from rolefit.resume.lines import Line, Range, row_at
from rolefit.resume.mentions import name_mentions
from rolefit.resume.names import Name
from rolefit.resume.sections import UNTITLED, Section, lines_of
from rolefit.resume.sentences import personal_facts

_TOP_LINES = 20
_TOP_SECTIONS = 5
_BESIDE = 2  # lines
_ABOUT_SELF = (UNTITLED, "contact", "summary", "interests", "other", "references")
_SHORT_ROW = 8  # words left in a line of contact details; more make it a sentence


def top_lines(lines: list[Line], sections: list[Section]) -> list[Line]:
    """The lines where personal details stand: before the first heading or job, and under a heading for them."""
    personal = [section for section in sections if section.topic in (UNTITLED, "contact")][:_TOP_SECTIONS]
    return [line for section in personal for line in _before_jobs(lines_of(section, lines)[:_TOP_LINES])]


def _before_jobs(lines: list[Line]) -> list[Line]:
    for row, line in enumerate(lines):
        if (period := find_period(line.folded)) and period.is_range and "@" not in line.text:
            heading = range(row, max(0, row - 4), -1)
            first = next((above for above in heading if lines[above].after_gap or "@" in lines[above - 1].text), row)
            return lines[:first]
    return lines


def find_identity(
    text: str,
    folded: str,
    lines: list[Line],
    sections: list[Section],
    name: Name | None,
    contacts: list[Range],
) -> list[Range]:
    """Ordered ranges that do not overlap. `contacts` is every e-mail address and phone number."""
    ranges = [*contacts, *link_ranges(folded)]
    if name:
        skills = " ".join(folded[section.body : section.end] for section in sections if section.topic == "skills")
        ranges += name_mentions(name, text, folded, skills)
    for section in sections:
        ranges += personal_facts(folded, section.start, section.end, section.topic in _ABOUT_SELF)
        if section.topic == "contact":
            ranges.append((section.start, section.body))
    ranges = merged(ranges)
    masked = _masked(folded, ranges)
    at_top = {row_at(lines, line.start) for line in top_lines(lines, sections)}
    beside = _beside_contacts(lines, contacts)
    for row, line in enumerate(lines):
        hidden = line._replace(folded=masked[line.start : line.end]) if ranges else line
        below = lines[row + 1] if row + 1 < len(lines) else None
        personal = row in at_top or body_details(line)
        if personal or row in beside or (TAKEN in hidden.folded and _is_row(hidden.folded)):
            below = below and below._replace(folded=masked[below.start : below.end])
            ranges += header_details(hidden, below, personal, bare_places=personal or row in beside)
    return _tidied(text, lines, merged(ranges))


def _beside_contacts(lines: list[Line], contacts: list[Range]) -> set[int]:
    """A sidebar or a signature has an address beside its phone number, with no heading."""
    rows = {row_at(lines, start) for start, _ in contacts}
    return {near for row in rows if len(lines[row].text) < 200 for near in range(row - _BESIDE, row + _BESIDE + 1)}


def _is_row(masked: str) -> bool:
    return len(WORD.findall(masked)) <= _SHORT_ROW


def _tidied(text: str, lines: list[Line], ranges: list[Range]) -> list[Range]:
    """Takes in the separators, so that a row of three details leaves the same trace as a row of five."""
    by_row: dict[int, list[Range]] = {}
    for start, end in ranges:
        by_row.setdefault(row_at(lines, start), []).append((start, end))
    masked, tidy = _masked(text, ranges), []
    for row, found in by_row.items():
        line = lines[row]
        if not any(map(str.isalnum, masked[line.start : line.end])):
            tidy.append((line.start, line.end))
        tidy += with_separators(text, line, found)
    return merged(tidy)


def _masked(text: str, ranges: list[Range]) -> str:
    parts, done = [], 0
    for start, end in ranges:
        parts += [text[done:start], TAKEN * (end - start)]
        done = end
    return "".join(parts) + text[done:]


def merged(ranges: list[Range]) -> list[Range]:
    result: list[Range] = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            result[-1] = result[-1][0], max(end, result[-1][1])
        elif start < end:
            result.append((start, end))
    return result
