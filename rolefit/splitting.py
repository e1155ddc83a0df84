"""Finds the people in one file: the resumes of a resume book, or the records of an export.

A resume book is cut only where two things agree. Something opens like a resume: a name with contact details, or a title
above a first heading. And what follows repeats sections that the person before already had. A referee has the first
without the second, and a long resume that says "Experience" again has the second without the first. Where the evidence
falls short, nothing is cut and the resume carries a warning that sends it to review.
"""

import enum
import hashlib
import itertools
import posixpath
import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rolefit.documents import parts
from rolefit.documents.extract import extract
from rolefit.documents.model import MAY_BE_CUT_WRONGLY, MAY_HOLD_SEVERAL, Document, Part
from rolefit.parsing import find_owner, folded_lines, parse_resume
from rolefit.privacy.contact import email_ranges, phone_ranges
from rolefit.resume.dates import find_period
from rolefit.resume.headings import Heading, read_heading
from rolefit.resume.lexicon import WORD, either, fold, phrases, terms
from rolefit.resume.lines import TextLine, row_at
from rolefit.resume.model import Resume

_CORE = {"summary", "experience", "education", "skills"}
_HISTORY = {"experience", "education"}
_HEAD_LINES = 5
"""How far a name may stand above its contact details, or a title above the first heading."""
_FIRST_HEADING_LINES = 25
"""Contact details, a summary with no heading and a sidebar may all come before a resume's first main heading."""
_PAGE_LINES = 80
_SHORT_WORDS = 10
_MOST_OPENINGS = 50
"""Within one resume, where each referee and each running header looks like one."""
_SURE = 4
"""The evidence for a cut: a point for each repeated section, one more for experience, and up to 3 for the opening."""
_TITLE = phrases("privacy/identity", "document_titles")
_OTHER_PERSON = re.compile(rf"\W*{either(terms('privacy/identity', 'other_people'))}\W*")
_RULE = re.compile(r"([-=_*#~─━])(?: ?\1){2,}")


def read_people(data: bytes, path: str) -> Resume | list[str]:
    """Return the file's one resume, or the names of the parts that hold its people. Raises DocumentError."""
    if parts.holds_records(path):
        records = parts.read_records(data, path)
        [only, *others] = records.values()
        if others or not path.lower().endswith(".json") or not isinstance(only, Part):
            return list(records)
        return _parsed(parts.part_document(only), data, [])
    names, unsure = _Book(document := extract(data, path)).split()
    return names or _parsed(document, data, [MAY_HOLD_SEVERAL] * unsure, path)


def read_part(part: Part, name: str) -> Resume:
    """Parse one person's part of a shared file. It is never cut again."""
    document = parts.part_document(part)
    resume = _parsed(document, part.data, [MAY_HOLD_SEVERAL] * any(_Book(document).split()))
    if name.startswith(("page", "lines")) and not (resume.email or resume.phones):
        resume.warnings.append(MAY_BE_CUT_WRONGLY)
    return resume


def _parsed(document: Document, data: bytes, warnings: list[str], path: str = "") -> Resume:
    document = document._replace(warnings=(*document.warnings, *warnings))
    return parse_resume(document, hashlib.sha256(data).hexdigest(), posixpath.basename(path))


class _Opening(NamedTuple):
    """A line at which a resume may start, and whose it would be."""

    row: int
    name: frozenset[str]
    email: str
    phones: frozenset[str]

    @property
    def signs(self) -> int:
        """How many of a name and contact details it has."""
        return bool(self.name) + bool(self.email or self.phones)

    @property
    def mailbox_has_name(self) -> bool:
        return any(len(word) > 2 and word in self.email.partition("@")[0] for word in self.name)

    def is_same_person(self, other: "_Opening") -> bool:
        """An agency puts one address on many resumes, and a family shares a phone, so a name outweighs both."""
        if self.name and other.name:
            # A family's address has the surname alone, and so settles nothing.
            own_address = self.email == other.email and self._replace(name=self.name ^ other.name).mailbox_has_name
            namesakes = (
                bool(self.email and other.email) and self.email != other.email and not self.phones & other.phones
            )
            return own_address or ((self.name <= other.name or other.name <= self.name) and not namesakes)
        return bool(self.email and self.email == other.email) or bool(self.phones & other.phones)


class _Verdict(enum.Enum):
    CONTINUES = enum.auto()
    UNSURE = enum.auto()
    ANOTHER = enum.auto()


class _Book:
    """A document that may hold several resumes. A row is an index into its non-empty lines."""

    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.text
        self._lines = folded_lines(document.text)[1]
        self._headings = {row: found for row, line in enumerate(self._lines) if (found := _heading(line))}
        self._heading_rows = list(self._headings)
        self._core = [row for row, heading in self._headings.items() if heading.topic in _CORE]
        self._pages: dict[int, int] = {}
        """The number of the page that each of these rows is the first of."""
        for number, page in enumerate(document.pages, 1):
            if page.end > page.start:
                self._pages[bisect_left(self._lines, page.start, key=lambda line: line.start)] = number
        self._tops = sorted(self._pages)

    def split(self) -> tuple[list[str], bool]:
        """Return the names of its people's parts, or none for one person's resume, and whether a doubt is left."""
        headings = self._main_headings(0, len(self._lines))
        topics, addresses = Counter(each.topic for each in headings), self._text.count("@")
        repeated, keys = (
            {topic for topic in topics if topics[topic] > 1},
            [h.key for h in headings if h.topic in _HISTORY],
        )
        repeats = bool(repeated & _HISTORY) and (len(repeated) > 1 or len(set(keys)) < len(keys) or addresses > 1)
        if not repeats and addresses < 2:  # most resumes, which should pay nothing for the search
            return [], False
        within_pages = repeats or len(topics) < 2
        openings, people = self._openings(within_pages=within_pages), [self._opening(0, self._page_end(0))]
        unsure = not within_pages and any(self._may_be_another(people[0], each) for each in self._above_contacts())
        if not openings:
            return [], unsure or self._starts_over()
        for index, opening in enumerate(openings):
            end = self._end(opening, openings[index + 1 : index + 1 + _MOST_OPENINGS])
            if len(people) == 1 and self._follows_front_matter(people[0], opening, end):
                people = [opening]
                continue
            verdict = self._judge(people[-1], opening, end)
            people += [opening] * (verdict is _Verdict.ANOTHER)
            unsure |= verdict is _Verdict.UNSURE
        if len(people) < 2:  # one person's resume in two languages starts over too, but under the same name
            named_again = any(opening.name and opening.is_same_person(people[0]) for opening in openings)
            return [], unsure or (self._starts_over() and not named_again)
        starts = [self._start(index, people) for index in range(len(people))]
        if people[0].signs < 2 and not self._names_any(0, starts[0], people[1:]):
            starts[0] = 0  # what comes before is left out only where it is surely a cover or the contents
        return self._part_names(starts), unsure

    def _openings(self, *, within_pages: bool) -> list[_Opening]:
        found = {row: self._opening(row, self._page_end(row)) for row in self._pages if row}
        found = {row: opening for row, opening in found.items() if opening.signs or self._is_titled(row)}
        for opening in itertools.chain(self._above_contacts(), self._above_headings()) if within_pages else ():
            near = range(opening.row - _HEAD_LINES, opening.row + _HEAD_LINES + 1)
            if opening.row and not any(self._is_one_head(found[row], opening) for row in near if row in found):
                found[opening.row] = opening
        return sorted(found.values(), key=lambda opening: opening.row)

    def _is_one_head(self, one: _Opening, other: _Opening) -> bool:
        """True if two near lines are of one resume's head. The last referee of one may stand as near to the next."""
        first, last = (one, other) if one.row < other.row else (other, one)
        if self._has_dates(first.row, last.row):
            return False
        is_next = bool(last.name) and not first.is_same_person(last) and self._is_referee(first)
        return first.row == last.row or not (is_next or self._main_headings(first.row, last.row))

    def _opening(self, row: int, end: int) -> _Opening:
        """Read whose resume would start at the row. With no contact details, a name needs a line of its own."""
        text = self._text[self._lines[row].start : self._lines[end - 1].end]
        head = find_owner(Document("text", text, headline="" if row else self._document.headline))
        name = frozenset(word for word in WORD.findall(fold(head.name or "")) if len(word) > 1)
        top = (WORD.findall(line.folded) for line in self._lines[row : row + 3])
        if not (head.email or head.phones or any(name <= {*words} and len(words) <= len(name) + 2 for words in top)):
            name = frozenset()
        return _Opening(row, name, fold(head.email or ""), frozenset(head.phones))

    def _page_end(self, row: int) -> int:
        """Where the lines end that may say whose resume starts at this row. A sidebar may come last on a page."""
        if not self._pages:
            return min(len(self._lines), row + 2 * _HEAD_LINES, *(each + 1 for each in _next_after(self._core, row)))
        return min(len(self._lines), row + _PAGE_LINES, *_next_after(self._tops, row))

    def _above_contacts(self) -> Iterator[_Opening]:
        """Yield the names that stand over contact details, and the paragraphs that have an address but no name."""
        ranges = [*email_ranges(self._text), *phone_ranges(self._text)]
        for contact in sorted({row_at(self._lines, start) for start, _ in ranges}):
            end = min(len(self._lines), contact + 3)
            named = [opening for row in self._head_above(contact + 1) if (opening := self._named(row, end))]
            if named:
                yield max(named, key=lambda each: (each.mailbox_has_name, self._lines[each.row].after_gap))
            elif "@" in self._lines[contact].text:
                apart = [row for row in self._head_above(contact + 1) if self._lines[row].after_gap]
                yield from (self._opening(row, end) for row in apart[:1])

    def _above_headings(self) -> Iterator[_Opening]:
        """Yield the names and titles that stand apart, over a heading."""
        for heading in self._headings:
            head = [row for row in self._head_above(heading) if self._lines[row].after_gap and self._is_title(row)]
            if named := next(filter(None, (self._named(row, heading + 1) for row in head)), None):
                yield named
            elif head and self._is_titled(head[0]):
                yield _Opening(head[0], frozenset(), "", frozenset())
            elif heading and self._headings[heading].topic == "summary" and self._is_titled(heading - 1):
                yield _Opening(heading - 1, frozenset(), "", frozenset())

    def _head_above(self, end: int) -> list[int]:
        """Return the rows above `end` that may be a resume's head, nearest first."""
        rows = range(end - 1, max(-1, end - 2 - _HEAD_LINES), -1)

        def in_head(row: int) -> bool:
            is_section = row in self._headings and self._headings[row].topic != "contact"
            if is_section or (row < end - 1 and "@" in self._lines[row].text and "@" in self._lines[end - 1].text):
                return False  # a second address is someone else's, such as the last referee of the resume before
            return len(self._lines[row].text) < 200 and not self._has_dates(row, row + 1)

        return list(itertools.takewhile(in_head, rows))

    def _named(self, row: int, end: int) -> _Opening | None:
        line = self._lines[row]
        if line.marker and not line.text.startswith("#"):
            return None
        opening = self._opening(row, end)
        return opening if opening.name and opening.name <= set(WORD.findall(line.folded)) else None

    def _is_title(self, row: int) -> bool:
        line = self._lines[row]
        short = len(line.text.split()) <= _SHORT_WORDS and not line.text.endswith((".", ",", ";"))
        return short and not line.marker and row not in self._headings and not line.text[0].islower()

    def _is_titled(self, row: int) -> bool:
        """True if the row opens as a resume with no name does: with a title, and a heading right under it."""
        head = list(itertools.takewhile(self._is_title, range(row, min(row + 3, len(self._lines)))))
        heading = self._headings.get(row + len(head))
        if not head or heading is None or self._has_dates(row, row + len(head)):
            return False
        return heading.topic == "summary" or self._lines[row].text.isupper()

    def _has_dates(self, start: int, end: int) -> bool:
        return any(row < end for row in _next_after(self._dated, start - 1))

    @cached_property
    def _dated(self) -> list[int]:
        periods = (find_period(line.folded) for line in self._lines)
        return [row for row, period in enumerate(periods) if period and period.is_range]

    def _main_headings(self, start: int, end: int) -> list[Heading]:
        return [
            self._headings[row] for row in self._core[bisect_left(self._core, start) : bisect_left(self._core, end)]
        ]

    def _end(self, opening: _Opening, later: list[_Opening]) -> int:
        """Where the resume would end: at the next opening of someone else that is likely to be one too."""
        for other in itertools.filterfalse(opening.is_same_person, later):
            seen = {heading.topic for heading in self._main_headings(opening.row, other.row)}
            following = self._main_headings(other.row, other.row + _HEAD_LINES + 2)
            restarts = bool(following) and following[0].topic in seen | {"summary"}
            is_surer = other.signs == 2 or other.row in self._pages or (not seen and self._is_referee(opening))
            if is_surer or (restarts and len(seen) > 1):
                return other.row
        return len(self._lines)

    def _follows_front_matter(self, first: _Opening, opening: _Opening, end: int) -> bool:
        """True if only a cover, a list of contents or a letter comes before this opening."""
        before = self._main_headings(0, opening.row) or (first.signs == 2 and self._has_dates(0, opening.row))
        if opening.signs <= first.signs and opening.signs < 2 and opening.row not in self._pages:
            return False
        return not before and bool(self._main_headings(opening.row, end) or self._has_dates(opening.row, end))

    def _judge(self, current: _Opening, opening: _Opening, end: int) -> _Verdict:
        before, after = self._main_headings(current.row, opening.row), self._main_headings(opening.row, end)
        topics = {each.topic for each in before} & {each.topic for each in after}
        if opening.is_same_person(current):
            return _Verdict.CONTINUES
        if opening.signs == 2 and not (before and after):  # short resumes may have no headings
            dated = self._has_dates(current.row, opening.row) and self._has_dates(opening.row, end)
            alike = not before and not after and (opening.mailbox_has_name or opening.row in self._pages)
            if dated and alike and current.signs == 2 and not self._is_referee(opening):
                return _Verdict.ANOTHER
            unsure = (dated and opening.row in self._pages) or self._may_be_another(current, opening)
            return _Verdict.UNSURE if unsure else _Verdict.CONTINUES
        if not topics or not self._main_headings(opening.row, opening.row + _FIRST_HEADING_LINES):
            return _Verdict.UNSURE if self._may_be_another(current, opening) else _Verdict.CONTINUES
        same_words = {each.key for each in before if each.topic in _HISTORY} & {each.key for each in after}
        evidence = len(topics) + ("experience" in topics and (len(topics) > 1 or bool(same_words)))
        on_new_page = opening.row in self._pages
        if opening.signs == 2:
            evidence += 2 + ((on_new_page or opening.mailbox_has_name) and not self._is_referee(opening))
        elif opening.signs and current.signs and on_new_page:
            evidence += 1
        elif (self._pages and not on_new_page) or current.signs - opening.signs == 2:
            evidence = min(evidence, _SURE - 1)  # as when an agency puts its own profile beside the person's resume
        if evidence >= _SURE and not self._is_under_label(opening):
            return _Verdict.ANOTHER
        return _Verdict.UNSURE if evidence >= _SURE - 1 else _Verdict.CONTINUES

    def _may_be_another(self, current: _Opening, opening: _Opening) -> bool:
        """True for a second name with its own address and a history under it, though it may repeat no section."""
        row, end = opening.row, opening.row + 2 * _HEAD_LINES
        opens = (self._lines[row].after_gap or row in self._pages) and not self._is_referee(opening)
        if not (opens and current.signs == 2 and opening.mailbox_has_name) or opening.is_same_person(current):
            return False
        return self._has_dates(row, end) or any(each.topic in _HISTORY for each in self._main_headings(row, end))

    def _is_under_label(self, opening: _Opening) -> bool:
        """True right under a line such as "References" or "Supervisor:"."""
        if opening.row in self._pages or self._lines[opening.row].after_gap:
            return False
        return bool(_OTHER_PERSON.fullmatch(self._lines[opening.row - 1].folded))

    def _starts_over(self) -> bool:
        """True if experience and education both come a second time, each after the other."""
        topics = [heading.topic for heading in self._main_headings(0, len(self._lines)) if heading.certain]
        return len(list(itertools.groupby(topic for topic in topics if topic in _HISTORY))) >= 4

    def _is_referee(self, opening: _Opening) -> bool:
        count = bisect_right(self._heading_rows, opening.row)
        under_references = count > 0 and self._headings[self._heading_rows[count - 1]].topic == "references"
        return under_references or self._is_under_label(opening)

    def _start(self, index: int, people: list[_Opening]) -> int:
        """Where a person's part starts: with the title above their name, and the letter or cover sheet before it."""
        person = people[index]
        row, floor = person.row, people[index - 1].row + 1 if index else 0
        while row > floor and row not in self._pages and self._introduces(row - 1):
            row -= 1
        between = self._tops[bisect_left(self._tops, floor) : bisect_left(self._tops, row)]
        for top in reversed(between) if row in self._pages else ():
            others = people[:index] + people[index + 1 :]
            if self._main_headings(top, row) or self._names_any(top, row, others):
                break
            if not self._names_any(top, row, [person]):
                break
            row = top
        return row

    def _names_any(self, start: int, end: int, people: list[_Opening]) -> bool:
        lines = [set(WORD.findall(line.folded)) for line in self._lines[start:end]]
        return any(person.name and person.name <= words for person in people for words in lines)

    def _introduces(self, row: int) -> bool:
        line = self._lines[row]
        if row in self._headings:
            return self._headings[row].topic == "contact" and not self._headings[row].content
        return bool(_RULE.fullmatch(line.text) or (len(line.text) < 30 and _TITLE.match(line.folded.lstrip("#* "))))

    def _part_names(self, starts: list[int]) -> list[str]:
        if self._document.format == "pdf" and all(row in self._pages for row in starts):
            firsts = [self._pages[row] for row in starts] + [len(self._document.pages) + 1]
            return [parts.pages_name(first, following - 1) for first, following in itertools.pairwise(firsts)]
        breaks = [found.start() for found in re.finditer("\n", self._text)]
        firsts = [bisect_left(breaks, self._lines[row].start) + 1 for row in starts] + [len(breaks) + 2]
        return [parts.lines_name(first, following - 1) for first, following in itertools.pairwise(firsts)]


def _next_after(rows: list[int], row: int) -> list[int]:
    """Return the first of the sorted rows that comes after this one, if there is one."""
    place = bisect_right(rows, row)
    return rows[place : place + 1]


def _heading(line: TextLine) -> Heading | None:
    """Return the heading that the line is, unless it is only a label within a position or an item of a list."""
    found = read_heading(line.text)
    if found is None or found.guessed or (found.listed and not found.upper):
        return None
    return found if found.certain or not found.content else None
