"""Divides a resume at its headings, telling them from labels inside a position and from items in a list."""

from bisect import bisect_left, bisect_right
from collections import Counter
from typing import NamedTuple

from rolefit.resume.dates import find_period
from rolefit.resume.headings import Heading, read_heading
from rolefit.resume.lines import TextLine, marker_length
from rolefit.resume.model import Resume

UNTITLED = "untitled"
_USUAL = ("skills", "projects", "summary", "profile", "languages")  # sometimes labels, but mostly headings
_MAY_HOLD_NAME = (UNTITLED, "contact", "summary", "experience")
_WITH_ENTRIES = ("experience", "education", "projects")


class Section(NamedTuple):
    topic: str
    """One of headings.TOPICS, or UNTITLED before the first heading."""
    start: int
    body: int
    """Where the text after the heading begins."""
    end: int


def find_sections(lines: list[TextLine], length: int) -> list[Section]:
    """Sections that cover the whole text, in order."""
    found = [(index, heading) for index, line in enumerate(lines) if (heading := read_heading(line.text))]
    chosen = _without_labels(_styled_alike(found, lines), lines)
    starts = [lines[index].start for index, _ in chosen] + [length]
    sections = [
        Section(heading.topic, start, start + heading.content if heading.content else lines[index].end, end)
        for (index, heading), start, end in zip(chosen, starts, starts[1:], strict=False)
    ]
    if chosen and chosen[0][0] == 0:
        return [sections[0]._replace(start=0), *sections[1:]]
    return [Section(UNTITLED, 0, 0, starts[0]), *sections]


def lines_of(section: Section, lines: list[TextLine]) -> list[TextLine]:
    """The section's lines without its heading, which may share the first of them."""
    first = bisect_right(lines, section.body, key=lambda line: line.end)
    body = lines[first : bisect_left(lines, section.end, key=lambda line: line.start)]
    if body and (cut := section.body - body[0].start) > 0:
        text = body[0].text[cut:].lstrip()
        start = body[0].end - len(text)
        body[0] = TextLine(start, body[0].end, text, body[0].folded[-len(text) :], False, marker_length(text))
    return body


def divided_at(sections: list[Section], line: TextLine) -> list[Section]:
    """Starts an untitled section at the applicant's name, where a sidebar came before it."""
    for number, section in enumerate(sections):
        if section.body < line.start < section.end and section.topic not in _MAY_HOLD_NAME:
            parts = section._replace(end=line.start), Section(UNTITLED, line.start, line.start, section.end)
            return [*sections[:number], *parts, *sections[number + 1 :]]
    return sections


def _styled_alike(found: list[tuple[int, Heading]], lines: list[TextLine]) -> list[tuple[int, Heading]]:
    """Drops the doubtful headings that are not styled like this resume's certain ones."""
    models = [
        (lines[index], heading)
        for index, heading in found
        if heading.certain or (heading.key in _USUAL and not heading.content)
    ]
    half = len(models) / 2
    listed = sum(heading.listed for _, heading in models) > max(half, 1)
    styled = sum(heading.upper or heading.level > 0 for _, heading in models) > half
    spaced = sum(line.after_gap for line, _ in models) > half

    def fits(index: int, heading: Heading) -> bool:
        line = lines[index]
        stands_out = heading.upper or heading.level > 0
        if heading.listed and not listed:
            alone = all(other.text[0] != line.text[0] for other in lines[index + 1 : index + 2])
            return (heading.certain or heading.key in _USUAL) and line.after_gap and (alone or heading.upper)
        if heading.certain:
            return stands_out or not styled or line.after_gap or not heading.content
        if heading.guessed:
            opens = line.after_gap or (
                not spaced and heading.topic == "experience" and _has_range(lines[index : index + 4])
            )
            return stands_out or (not styled and opens and (line.text.istitle() or heading.colon))
        if styled:
            return stands_out or (line.after_gap and heading.key in _USUAL)
        return line.after_gap or not spaced or heading.key in ("skills", "languages")

    return [(index, heading) for index, heading in found if fits(index, heading)]


def _without_labels(found: list[tuple[int, Heading]], lines: list[TextLine]) -> list[tuple[int, Heading]]:
    """Drops "Achievements:" under a position, "Languages: Java" under skills, and the like."""
    repeats = Counter((heading.key, _style(heading)) for _, heading in found)
    chosen: list[tuple[int, Heading]] = []
    for (index, heading), end in zip(found, [*(index for index, _ in found[1:]), len(lines)], strict=False):
        if not chosen or not _is_label(heading, chosen[-1][1], lines[index:end], repeats[heading.key, _style(heading)]):
            chosen.append((index, heading))
    return chosen


def _style(heading: Heading) -> tuple[bool, int, bool, bool]:
    return heading.upper, heading.level, heading.colon, heading.content > 0


def _is_label(heading: Heading, above: Heading, lines: list[TextLine], repeats: int) -> bool:
    if heading.level > above.level > 0 and not heading.certain:
        return True
    if heading.content and heading.topic == "experience":
        is_amount = lines[0].text[heading.content :].lstrip()[:1].isdigit() and not _has_range(lines[:1])
        if above.topic == "experience" or is_amount:
            return True  # "Experience: 5 years"
    if heading.content and not above.content and above.topic == "skills":
        return not (heading.certain and heading.topic in (*_WITH_ENTRIES, "certifications", "references", "interests"))
    if above.topic not in _WITH_ENTRIES or (heading.certain and heading.topic in ("experience", "education")):
        return False
    if _style(heading) == _style(above):
        return repeats > 1 and not heading.certain
    if heading.certain and not (heading.content or heading.colon):
        return False
    if repeats > 1 or (heading.content and not heading.certain and not lines[0].after_gap and heading.key != "skills"):
        return True
    return _has_range(lines[1:]) and bool(heading.content or heading.colon or not lines[0].after_gap)


def _has_range(lines: list[TextLine]) -> bool:
    return any((period := find_period(line.folded)) and period.is_range for line in lines)


def sections_of(resume: Resume) -> dict[str, str]:
    """Each kind of section that the resume has, and its text, headings included."""
    parts: dict[str, list[str]] = {}
    for span in resume.section_spans:
        if text := resume.text[span.start : span.end].strip():
            parts.setdefault(span.kind, []).append(text)
    return {kind: "\n\n".join(texts) for kind, texts in parts.items()}
