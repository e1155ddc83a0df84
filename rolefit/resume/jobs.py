"""Decides which sections hold jobs, and gives jobs and degrees a section where they have no heading."""

from rolefit.resume.lines import Line
from rolefit.resume.model import Position
from rolefit.resume.positions import Entry, find_entries
from rolefit.resume.sections import UNTITLED, Section, lines_of

# Where a job may stand without its heading: the heading is unknown, or a sidebar came between.
_MAY_HIDE_JOBS = (UNTITLED, "summary", "skills", "languages", "contact", "interests")


def find_jobs(
    sections: list[Section], lines: list[Line], in_prose: bool = False
) -> tuple[list[Section], list[Position]]:
    """`in_prose` also reads sentences outside any section, which in a letter would be mere mentions of jobs."""
    headed = any(section.topic == "experience" for section in sections)
    layout, positions = [], []
    for section in sections:
        entries = _entries(section, lines, headed, in_prose)
        positions += [entry.position for entry in entries if not entry.is_study]
        layout += _divided(section, entries)
    return layout, positions


def _entries(section: Section, lines: list[Line], headed: bool, in_prose: bool) -> list[Entry]:
    if section.topic == "experience":
        return find_entries(lines_of(section, lines), section.end, titled=True)
    if section.topic not in _MAY_HIDE_JOBS and (headed or section.topic != "education"):
        return []
    if section.topic == UNTITLED and in_prose:
        return [entry for entry in find_entries(lines_of(section, lines), section.end, titled=True) if entry.is_plain]
    entries = find_entries(lines_of(section, lines), section.end, titled=False)
    if section.topic == UNTITLED and not headed:
        return entries
    first = next((number for number, entry in enumerate(entries) if entry.is_plain and not entry.is_study), None)
    return [] if first is None else entries[first:]


def _divided(section: Section, entries: list[Entry]) -> list[Section]:
    parts = [section]
    for entry in entries:
        topic, start = "education" if entry.is_study else "experience", entry.position.start
        if topic != parts[-1].topic:
            parts[-1:] = [parts[-1]._replace(end=start), Section(topic, start, start, section.end)]
    return [part for part in parts if part.start < part.end] or [section]
