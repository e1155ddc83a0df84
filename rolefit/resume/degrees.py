"""Reads each degree with its field, school and dates.

A line is cut into cells at punctuation, dates and the titles of degrees. A degree's entry is its own stretch of the
line, with the lines below it, or those above it where the section names each school first.
"""

import re
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from rolefit.resume.dates import Period, find_period, without_period
from rolefit.resume.degree_titles import is_doubtful, levelled_marks
from rolefit.resume.lexicon import GARBLED_DASH, NOT_MID_WORD, WORD, pattern
from rolefit.resume.lines import Range, TextLine, between
from rolefit.resume.places import REGION_CODES, is_place
from rolefit.resume.profile import DEGREE_LEVELS, Degree, DegreeLevel, Fact
from rolefit.resume.schools import find_school
from rolefit.resume.subjects import JOINTS, TOKEN, is_subject
from rolefit.resume.tenure import PRESENT
from rolefit.resume.work import PLACEHOLDER, SCHOOL

_LONGEST = 600  # of a line
_MOST_LINES = 200
_MOST_TITLES = 40
_REACH = 3  # lines from a degree to its school or dates
_MOST_WORDS = 9  # in a field
_BREAK = re.compile(
    rf"{NOT_MID_WORD}(?:{PLACEHOLDER}|{GARBLED_DASH}|[,;:|•·()\[\]*]|\t+|  +| [-/]+(?= |$)|(?<=\w)- "
    r"|(?<=[a-z]{5})\.(?= |$)|(?<!\w)\d[\d./%+-]*)"
)
_CONTENT = re.compile(r"""[^\s\-/"“”.&#](?:.*[^\s\-/"“”&])?""")
_OF = re.compile(r"(?:(?<=of)| of| in(?= (?:arts|science|applied science)\b ?(?:$|[:,]))) ")


class _Title(NamedTuple):
    """A degree's title, by its offsets in its line."""

    row: int
    start: int
    end: int
    level: DegreeLevel | None
    faculty: Range | None = None
    """The field inside it, as in "Master of Public Health"."""


def find_degrees(lines: list[TextLine], schooling: bool) -> list[Degree]:
    """The degrees in a section. Unless it is on `schooling`, each must be said to be held, and has one line."""
    lines = [_clipped(line) for line in lines[:_MOST_LINES]]
    found = (title for row, line in enumerate(lines) for title in _titles(line, row, schooling))
    titles = list(islice(found, _MOST_TITLES))
    # Beside a diploma, "Hillside High School" is its school and no second degree.
    diplomas = [title for title in titles if title.level in (None, "school") and not _is_a_school(lines, title)]
    titles = [
        title
        for title in titles
        if not (_is_a_school(lines, title) and any(abs(title.row - each.row) <= 1 for each in diplomas))
    ]
    if not titles:
        return []
    reader = _EntryReader(lines, titles, schooling)
    return distinct([reader.degree(number) for number in range(len(titles))])


def distinct(degrees: list[Degree]) -> list[Degree]:
    """Leaves out each mention of a degree that says nothing new."""
    kept: list[Degree] = []
    for degree in degrees:
        twin = next((number for number, other in enumerate(kept) if _agree(other, degree)), None)
        if twin is None:
            kept.append(degree)
        else:
            known = {key: value for key, value in kept[twin] if value}
            kept[twin] = degree.model_copy(update=known | {"unfinished": kept[twin].unfinished})
    return kept


def _agree(first: Degree, second: Degree) -> bool:
    if first.level != second.level and (second.level or not (first.field and second.field) or second.school):
        return False
    if first.level is None and first.name.text.lower() != second.name.text.lower():
        return False
    if first.ended and second.ended and first.ended[:4] != second.ended[:4]:
        return False
    fields = [
        each.field if len(each.named_by) > 1 or first.name.text != second.name.text else None
        for each in (first, second)
    ]
    pairs = [(fields[0], fields[1]), (first.school, second.school)]
    texts = [sorted((a.text.lower(), b.text.lower()), key=len) for a, b in pairs if a and b]
    apart = first.level != "school" and first.school and second.school and not (first.field and second.field)
    return all(short in long for short, long in texts) and not (apart and first.name.text != second.name.text)


def _is_a_school(lines: list[TextLine], title: _Title) -> bool:
    return title.level == "school" and lines[title.row].folded.endswith("school", 0, title.end)


def _clipped(line: TextLine) -> TextLine:
    return (
        line if len(line.text) <= _LONGEST else line._replace(text=line.text[:_LONGEST], folded=line.folded[:_LONGEST])
    )


def _titles(line: TextLine, row: int, schooling: bool) -> list[_Title]:
    marks = [_Title(row, mark.start, mark.end, DEGREE_LEVELS[mark.level]) for mark in levelled_marks(line.text)]
    if "degree" in line.folded or "dip" in line.folded or "pgce" in line.folded:
        marks += [_Title(row, *found.span(), None) for found in pattern("degrees", "unlevelled").finditer(line.text)]
    titles: list[_Title] = []
    for mark in sorted(marks, key=lambda mark: (mark.start, -mark.end)):
        if (titles and mark.start < titles[-1].end) or not _is_held(line, mark, schooling):
            continue
        title = _whole(line, mark)
        if (
            titles
            and title.level == titles[-1].level
            and line.text[title.start - 1] + line.text[title.end :][:1] == "()"
        ):
            continue  # "Master of Science (MSc)" is one degree
        gap = line.folded[titles[-1].end : title.start] if titles else ""
        if titles and title.level in (None, titles[-1].level) and not WORD.search(gap) and ";" not in gap:
            titles[-1] = titles[-1]._replace(end=title.end, faculty=titles[-1].faculty or title.faculty)
        elif (
            title.level
            or not any(each.level and each.level != "school" for each in marks)
            or "dip" in line.folded[title.start : title.end]
        ):
            titles.append(title)
    return titles


def _is_held(line: TextLine, mark: _Title, schooling: bool) -> bool:
    word, before, after = line.text[mark.start : mark.end], line.text[line.marker : mark.start], line.text[mark.end :]
    after_a_town = word.isupper() and word.lower() in REGION_CODES and re.search(r"(?:[a-z]|[A-Z]{3}), ?$", before)
    if after_a_town and not _names_a_field(after):
        return False  # the state, as in "Boston, MA"
    if not mark.level and re.search(r"(?i)\b(?:no|non)\W*$", before):
        return False
    if is_doubtful(word) and re.search(r"\b(?:[a-z]+,|and|MS \w+,) $", before) and not _names_a_field(after):
        return False  # in a list of skills
    if schooling:
        return True
    if pattern("degrees", "of_others").match(after.lstrip(" -")):
        return False
    in_field = after.startswith((" in ", " of ", " degree")) or word.lower().endswith(" of")
    if is_doubtful(word) or not mark.level:
        return in_field and (not WORD.search(before) or bool(pattern("degrees", "held").search(before[-40:])))
    if mark.level == "school" and word.lower().endswith("school"):
        return bool(re.search(r"(?i)\bgraduat", line.text))
    opens = not WORD.search(re.split(r"[,;:|•\t.(]", before)[-1])
    return opens or bool(pattern("degrees", "held").search(before[-40:] + after[:10]))


def _names_a_field(after: str) -> bool:
    """The field of a later degree on the line does not count, unless the two share it, as in "MA/PhD Economics"."""
    if not after.lstrip().startswith(("/", "&", "and ")) and (later := levelled_marks(after)):
        after = after[: later[0].start]
    return after.startswith(" in ") or any(map(is_subject, WORD.findall(after.lower())[:2]))


def _whole(line: TextLine, mark: _Title) -> _Title:
    """The title with its "of Arts" or "of Public Health", and with a last "degree"."""
    end, faculty = mark.end, None
    if mark.level and (of := _OF.match(line.folded, end)):
        generic = pattern("degrees", "faculty").match(line.text, of.end())
        cell = next(iter(_cells(line, of.end(), len(line.text))), None)
        run = _field_in(line, cell, trusted=True) if cell and cell[0] == of.end() else None
        if run and (cut := line.folded.find(" in ", *run)) > 0:
            run = run[0], cut
        if generic and not line.folded.startswith(" education", generic.end()):
            end = generic.end()
        elif run:
            end, faculty = run[1], run
    if suffix := re.match(r" (?:degree|diploma)\b", line.folded[end:]):
        end += suffix.end()
    return mark._replace(end=end, faculty=faculty)


@lru_cache(maxsize=256)
def _cells(line: TextLine, start: int, end: int) -> list[Range]:
    folded = without_period(line.folded[:end], start)
    contents = (_CONTENT.search(folded, *piece) for piece in between(_BREAK.finditer(folded, start), start, end))
    return [content.span() for content in contents if content and WORD.search(content[0])]


def _field_in(line: TextLine, cell: Range, trusted: bool) -> Range | None:
    """The field that opens a cell. Unless its place is `trusted`, it needs a word that is known to name a field."""
    start, end = cell
    if pattern("degrees", "unfinished").fullmatch(line.text, start, end):
        return None
    while found := pattern("degrees", "before_field", "aside").match(line.text, start, end):
        start = found.end() + 1
        trusted = trusted or found[0].lower() in ("in", "en")
    if start >= end:
        return None
    if school := find_school(line.text, line.folded, (start, end), after_title=True):
        end = school[0]
    elif school_word := SCHOOL.search(line.folded, start, end):
        end = school_word.start()
    if stop := pattern("degrees", "after_field").search(line.text, start, end):
        end = stop.start()
    words = _once(list(TOKEN.finditer(line.folded, start, end)))
    known = [is_subject(word[0], abbreviated=True) for word in words]
    if len(words) > _MOST_WORDS or (
        known and known[0] and len(words) > 3 and any(_is_prose(line, word) for word in words)
    ):
        count = next((n for n, word in enumerate(words) if not (known[n] or word[0] in JOINTS)), _MOST_WORDS)
        words = words[:count]
    while words and words[-1][0] in (*JOINTS, "the", "a", "an"):
        words.pop()
    if not words or not (trusted or any(known)) or is_place(line.folded[start : words[-1].end()]):
        return None
    return start, words[-1].end()


def _is_prose(line: TextLine, word: re.Match[str]) -> bool:
    return line.text[word.start()].islower() and word[0] not in JOINTS and not is_subject(word[0], abbreviated=True)


def _once(words: list[re.Match[str]]) -> list[re.Match[str]]:
    """Some resume builders print the field twice."""
    texts = [word[0] for word in words]
    again = (at for at in range(1, len(texts)) if texts[at : at + min(at, 2)] == texts[: min(at, 2)])
    return words[: next(again, None)]


class _Stretch(NamedTuple):
    """The part of a line that belongs to one degree."""

    line: TextLine
    start: int
    end: int
    after_title: bool = False

    def fact(self, span: Range) -> Fact:
        start, end = span
        return Fact(
            text=" ".join(self.line.text[start:end].split()), start=self.line.start + start, end=self.line.start + end
        )

    def cells(self) -> list[Range]:
        return _cells(self.line, self.start, self.end)

    def school(self) -> Fact | None:
        found = (
            find_school(
                self.line.text,
                self.line.folded,
                cell,
                self.after_title and not re.search(r"\d", self.line.text[self.start : cell[0]]),
            )
            for cell in self.cells()
        )
        return next((self.fact(span) for span in found if span), None)

    def dates(self) -> tuple[Period, Fact] | None:
        period = find_period(self.line.folded[self.start : self.end])
        return period and (period, self.fact((self.start + period.start, self.start + period.end)))


class _EntryReader:
    def __init__(self, lines: list[TextLine], titles: list[_Title], schooling: bool) -> None:
        self._lines, self._titles, self._schooling = lines, titles, schooling
        above = self._rows(0, -1)
        self._school_first = any(each.school() or "[school" in each.line.folded for each in above)
        self._dates_first = any(each.dates() for each in above)

    def degree(self, number: int) -> Degree:
        title, (before, after) = self._titles[number], self._own_line(number)
        line, above, below = after.line, self._rows(number, -1), self._rows(number, 1)
        name = after.fact((title.start, title.end))
        own = [after, before]
        if _is_a_school(self._lines, title):
            own = [_Stretch(line, before.start, after.end)]
        rows = above if self._school_first else below
        school = next(filter(None, (each.school() for each in [*own, *rows])), None)
        dated = [after, before, *(above if self._dates_first else below), *(below if self._school_first else [])]
        period, dates = next(filter(None, (each.dates() for each in dated)), (None, None))
        field = (
            _field_after(after, school, guess=title.level not in (None, "school")) or self._field_near(before, below)
            if len(own) > 1
            else None
        )
        field = field or (title.faculty and after.fact(title.faculty))
        said = [line.text[before.start : after.end]]
        said += [each.line.text for each in below[:2] if _is_remark(each, dated=bool(after.dates()))]
        ended = period and (period.ended or period.began)
        return Degree(
            name=name,
            level=title.level or ("school" if school and "high school" in school.text.lower() else None),
            field=field,
            school=school,
            dates=dates,
            ended=None if ended == PRESENT else ended,
            unfinished=ended == PRESENT or bool(pattern("degrees", "unfinished").search("\n".join(said))),
        )

    def _own_line(self, number: int) -> tuple[_Stretch, _Stretch]:
        """The stretches before and after a title. What lies between two titles belongs to the first."""
        title = self._titles[number]
        line = self._lines[title.row]
        is_first = number == 0 or self._titles[number - 1].row != title.row
        end = next((each.start for each in self._titles[number + 1 :][:1] if each.row == title.row), len(line.text))
        if not self._schooling and (stop := re.search(r"(?<=\w{4})\. ", line.text[title.end : end])):
            end = title.end + stop.start()
        start = min(line.marker, title.start) if is_first else title.start
        if not self._schooling:
            start = max(start, line.text.rfind(". ", 0, title.start) + 1)
        return _Stretch(line, start, title.start), _Stretch(line, title.end, end, after_title=True)

    def _rows(self, number: int, step: int) -> list[_Stretch]:
        """The lines above or below a title, nearest first, up to the next degree or a blank line."""
        row, taken, found = self._titles[number].row, {title.row for title in self._titles}, []
        if any(
            each.row == row for each in self._titles[max(0, number + step) :][:1] if each is not self._titles[number]
        ):
            return []
        for other in range(row + step, row + step * (_REACH + 1), step) if self._schooling else ():
            if not 0 <= other < len(self._lines) or other in taken or "certif" in self._lines[other].folded:
                break
            spaced_out = all(line.after_gap for line in self._lines[1:])
            if self._lines[max(other, other - step)].after_gap and not spaced_out:
                break
            line = self._lines[other]
            found.append(_Stretch(line, line.marker, len(line.text)))
        return found

    def _field_near(self, before: _Stretch, below: list[_Stretch]) -> Fact | None:
        """A field on a line of its own, or before the title, as in "Accounting degree"."""
        for each in below:
            cells = each.cells()
            label = pattern("degrees", "before_field").fullmatch(each.line.text, *cells[0]) if cells else None
            if label and len(cells) > 1:
                return _field_after(each._replace(start=cells[1][0]), None, trusted=True)
            if each is below[0] and cells and not each.line.marker and _only_fields(each.line.folded[slice(*cells[0])]):
                return _field_after(each, None)
        last = before.cells()[-1:]
        if last and before.end - last[0][1] < 4 and _only_fields(before.line.folded[slice(*last[0])]):
            return before.fact(last[0])
        return None


def _only_fields(folded: str) -> bool:
    words = [word for word in TOKEN.findall(folded) if word not in JOINTS]
    return 0 < len(words) < _MOST_WORDS and all(is_subject(word, abbreviated=True) for word in words)


def _field_after(stretch: _Stretch, school: Fact | None, trusted: bool = False, guess: bool = False) -> Fact | None:
    """The field that a stretch opens with. With `guess`, unknown words count if they stand where a field does."""
    line, found, done = stretch.line, None, stretch.start
    for cell in stretch.cells():
        gap, done, words = line.folded[done : cell[0]], cell[1], line.text[slice(*cell)]
        if found:  # "Business Administration, Finance" and "Engineering (Mechanical)" go on.
            more = _field_in(line, cell, trusted=False)
            if gap.strip() not in (",", "(", "-", "/", "|") or not more or not _only_fields(line.folded[slice(*more)]):
                break
            if line.folded[slice(*more)] in line.folded[slice(*found)] or line.folded.startswith(" minor", more[1]):
                break
            found = found[0], more[1] + ("(" in gap and line.text.startswith(")", more[1]))
        elif pattern("degrees", "before_field", "aside").fullmatch(words) or ("(" in gap and levelled_marks(words)):
            trusted = trusted or bool(pattern("degrees", "before_field").fullmatch(words))
            continue
        elif school and school.start == line.start + cell[0]:  # "PhD, Hill University, Physics"
            rest = stretch._replace(start=cell[1])
            named = (each for each in rest.cells()[:1] if _only_fields(line.folded[slice(*each)]))
            return next(map(stretch.fact, named), None)
        else:
            # Between a title and its school, any words are the field.
            enclosed = school is not None and school.start > line.start + cell[1] > school.start - 4
            plain = gap.strip() in ("", ":") and "\t" not in gap and "  " not in gap and not words.isupper()
            found = _field_in(
                line, cell, trusted or (guess and (enclosed or (plain and (words[0].isupper() or ":" in gap))))
            )
            if not found or (re.search(r"\d", gap) and not _only_fields(line.folded[slice(*found)])):
                return None
        if found[1] < cell[1] - 1:
            break
    return found and stretch.fact(found)


def _is_remark(row: _Stretch, dated: bool) -> bool:
    """True if a line under a degree may say how far it has got. "CPA Candidate" is about something else."""
    rest = pattern("degrees", "unfinished").sub("", row.line.text)
    about_it = re.search(r"(?i)graduat|complet", row.line.text) or all(
        len(word) < 4 or not word.isalpha() for word in rest.split()
    )
    return bool(about_it and not re.search(r"\b[A-Z]{3,4} ", rest.replace("GPA", ""))) or (
        not dated and row.school() is not None
    )
