"""Decides which sections hold positions, and gives positions and degrees a section where they have no heading."""

from rolefit.resume.entries import SectionEntry
from rolefit.resume.lines import TextLine
from rolefit.resume.positions import find_entries
from rolefit.resume.sections import UNTITLED, Section, lines_of

# Where a position may stand without its heading: the heading is unknown, or a sidebar came between.
_MAY_HIDE_POSITIONS = (UNTITLED, "summary", "skills", "languages", "contact", "interests")
_LONGEST_HEADING = 140


def find_positions(
    sections: list[Section], lines: list[TextLine], in_prose: bool = False
) -> tuple[list[Section], list[SectionEntry]]:
    """Returns the sections and the positions. `in_prose` also reads untitled sentences, which is wrong for a letter."""
    headed = any(section.topic == "experience" for section in sections)
    layout, positions = [], []
    for section in sections:
        entries = _entries(section, lines, headed, in_prose)
        positions += [entry for entry in entries if not entry.is_study]
        layout += _divided(section, entries)
    return layout, positions


def _entries(section: Section, lines: list[TextLine], headed: bool, in_prose: bool) -> list[SectionEntry]:
    if section.topic == "experience":
        return find_entries(lines_of(section, lines), section.end, titled=True)
    if section.topic not in _MAY_HIDE_POSITIONS and (headed or section.topic != "education"):
        return []
    if section.topic == UNTITLED and in_prose:
        return [entry for entry in find_entries(lines_of(section, lines), section.end, titled=True) if entry.is_certain]
    entries = find_entries(lines_of(section, lines), section.end, titled=False)
    if section.topic == UNTITLED and not headed:
        return entries
    first = next((number for number, entry in enumerate(entries) if _opens_work(entry, headed)), None)
    return [] if first is None else entries[first:]


def _opens_work(entry: SectionEntry, headed: bool) -> bool:
    """Where work has a heading of its own, a long line elsewhere is mostly a list of clubs or committees."""
    is_long = entry.position.heading_end - entry.position.start > _LONGEST_HEADING
    return entry.is_certain and not entry.is_study and not (headed and is_long)


def _divided(section: Section, entries: list[SectionEntry]) -> list[Section]:
    parts = [section]
    for entry in entries:
        topic, start = "education" if entry.is_study else "experience", entry.position.start
        if topic != parts[-1].topic:
            parts[-1:] = [parts[-1]._replace(end=start), Section(topic, start, start, section.end)]
    return [part for part in parts if part.start < part.end] or [section]
