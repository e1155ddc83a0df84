"""Degrees: the level and field that a requirement asks for, and those that a resume holds."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rolefit.matching.analysis import Analysis
from rolefit.matching.findings import Bounds, Finding, best
from rolefit.matching.items import Item, read_item
from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern, table
from rolefit.model import Evidence, Status
from rolefit.text import listing

LEVELS: list[str] = list(table("degrees")["levels"])
_BACHELOR = 2
_BARE_DEGREE = re.compile(r"(?<!high )(?<!360[ -])\bdegree\b(?! of)", re.IGNORECASE)
_OF_FACULTY = re.compile(r"^\W*of (?:applied )?(?:science|arts|philosophy)\b", re.IGNORECASE)
_FIELD_SEPARATOR = re.compile(r"[,/()]|\b(?:or|and)\b")
_STILL_STUDYING = re.compile(
    r"(?:[-–—]|to)\s*(?:present|current|now)\b|^(?:[\w.'’]+ ){1,4}(?:student|candidate)(?=\W*$|,| in | at | with )",
    re.IGNORECASE,
)


class Mark(NamedTuple):
    start: int
    end: int
    level: int


@dataclass(frozen=True)
class DegreeClause:
    level: int
    fields: tuple[Item, ...]
    related: bool
    or_experience: bool

    @property
    def topic(self) -> str:
        fields = listing([field.text for field in self.fields] + ["a related field"] * self.related, "or")
        return LEVELS[self.level] + (f" in {fields}" if self.fields else "")


class Held(NamedTuple):
    level: int
    subjects: frozenset[str]
    """The keys of its field. Empty where the resume gives none."""
    finished: bool
    quotes: tuple[Evidence, ...]


_HELD: WeakKeyDictionary[Analysis, list[Held]] = WeakKeyDictionary()


def degree_marks(text: str) -> list[Mark]:
    marks = [
        Mark(*found.span(), level)
        for level, name in enumerate(LEVELS)
        for found in pattern("degrees", f"levels.{name}").finditer(text)
    ]
    return sorted(marks) or [Mark(*found.span(), _BACHELOR) for found in _BARE_DEGREE.finditer(text)]


def read_degree_clause(text: str, vocabulary: Vocabulary) -> DegreeClause | None:
    text = pattern("cues", "need.aside").sub(" ", text)
    marks = degree_marks(text)
    if not marks or any(weight_of(word.key) >= 1 for word in read_words(text[: marks[0].start])[:-3]):
        return None
    if all(pattern("degrees", "doubtful").fullmatch(text[m.start : m.end]) for m in marks) and not re.search(
        r"(?i)\b(?:degree|in|or|required)\b|/|^\W*\w+\W*$", text
    ):
        return None
    rest, or_experience = pattern("degrees", "or_experience").subn(" ", text)
    pieces = re.split("|".join(re.escape(text[mark.start : mark.end]) for mark in marks), rest)
    rest = pattern("degrees", "wording").sub(" ", " ".join(_OF_FACULTY.sub(" ", piece) for piece in pieces))
    named = _FIELD_SEPARATOR.split(pattern("cues", "need.example").sub(",", rest))
    fields = [item for piece in named if (item := read_item(piece, vocabulary)).terms]
    fields = [item for item in fields if not pattern("degrees", "no_field").fullmatch(item.text)]
    level = min(mark.level for mark in marks)
    implied = [_implied_field(text[mark.start : mark.end]) for mark in marks]
    if not fields and all(implied):
        fields = [read_item(field, vocabulary) for field in implied]
    related = bool(pattern("degrees", "any_related").search(rest))
    return DegreeClause(level, tuple(fields) if level else (), related, bool(or_experience))


def _implied_field(short_form: str) -> str:
    return str(table("degrees")["fields"].get(re.sub(r"\W", "", short_form).lower(), ""))


def judge_degree(clause: DegreeClause, analysis: Analysis) -> Bounds:
    if options := [_compare(clause, held, analysis.vocabulary) for held in _degrees(analysis)]:
        return Bounds(best([each.least for each in options]), best([each.most for each in options]))
    status: Status = "missing" if clause.level else "unclear"  # many who finished school do not say so
    return Bounds.exactly(Finding(status, "The resume names no degree or diploma.", (), clause.topic))


def _compare(clause: DegreeClause, held: Held, vocabulary: Vocabulary) -> Bounds:
    name = LEVELS[held.level]

    def finding(status: Status, reason: str) -> Finding:
        return Finding(status, reason, held.quotes, clause.topic)

    if not held.finished and (clause.level or not held.level):  # whoever began a degree has finished school
        return Bounds.exactly(
            finding("partial" if held.level >= clause.level else "missing", f"Has not finished {name}.")
        )
    if held.level < clause.level:
        reason = f"Holds {name}, below {LEVELS[clause.level]}."
        return Bounds(finding("missing", reason), finding("partial" if held.level else "missing", reason))
    if not clause.fields:
        return Bounds.exactly(finding("met", f"Holds {name}."))
    if fields := [field.text for field in clause.fields if _is_in(field, held.subjects)]:
        quoted = " ".join(each.quote for each in held.quotes).lower()
        field = next((each for each in fields if each.lower() in quoted), "a field that is asked for")
        return Bounds.exactly(finding("met", f"Holds {name} in {field}."))
    if not held.subjects:
        return Bounds.exactly(finding("partial", f"Holds {name}, and does not say in what."))
    if _is_related(clause.fields, held.subjects, vocabulary):
        related = finding("met", f"Holds {name} in a related field.")
        return Bounds(related if clause.related else related._replace(status="partial"), related)
    other = finding("partial", f"Holds {name}, in another field.")
    open_ended = clause.related or len(clause.fields) > 1
    return Bounds(other, finding("met", f"Holds {name}, in a field that seems related.") if open_ended else other)


def _is_in(field: Item, subjects: frozenset[str]) -> bool:
    return bool(field.terms) and all(
        not term.keys.isdisjoint(subjects) or (term.parts and all(not p.keys.isdisjoint(subjects) for p in term.parts))
        for term in field.terms
    )


def _is_related(fields: tuple[Item, ...], subjects: frozenset[str], vocabulary: Vocabulary) -> bool:
    return any(_is_in(other, subjects) for field in fields for other in _neighbours(field.text, vocabulary))


@lru_cache(maxsize=1024)
def _neighbours(field: str, vocabulary: Vocabulary) -> list[Item]:
    """The fields that will do for one that is asked for."""
    own = {word.token for word in read_words(field)} | {
        key for term in read_item(field, vocabulary).terms for key in term.keys
    }
    fitting = [
        (len(name.split()), family)
        for family in table("degrees")["related"]
        for name in family.partition(" < ")[0].split(", ")
        if _is_in(read_item(name, vocabulary), frozenset(own))
    ]
    longest = max((size for size, _ in fitting), default=0)
    names = (name for size, family in fitting if size == longest for name in re.split(", | < ", family))
    return [read_item(name, vocabulary) for name in dict.fromkeys(names)]


def _keys(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    found = read_words(text)
    phrases, borrowed = vocabulary.in_their_sense(found)
    keys = {word.token for place, word in enumerate(found) if weight_of(word.token) and place not in borrowed}
    return frozenset(keys.union(*(vocabulary.shown_by(key) for _, _, key in phrases)))


def _degrees(analysis: Analysis) -> list[Held]:
    if analysis not in _HELD:
        _HELD[analysis] = [held for place in range(len(analysis.statements)) for held in _held_in(place, analysis)]
    return _HELD[analysis]


def _held_in(place: int, analysis: Analysis) -> list[Held]:
    statement, text = analysis.statements[place], analysis.text_of(place)
    schooling = statement.section == "education"
    if (
        statement.position is not None
        and not schooling
        and not re.search(r"(?i)\b(?:earned|completed|obtained|graduated)\b", text)
    ):
        return []
    marks = [mark for mark in degree_marks(text) if _is_a_degree(text, mark, schooling)]
    found = []
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        start, end = 0 if mark is marks[0] else mark.start, following.start if following else len(text)
        below = _rest_of_entry(place, analysis) if schooling and not following else []
        more = ", ".join(map(analysis.text_of, below))
        # The line below may be another entry, such as "CPA Candidate", which says nothing of this degree.
        dated = bool(re.search(r"\b(?:19|20)\d\d\b", text[mark.end : end]))
        scope = analysis.scope_at(place, statement.start + mark.start)
        if not scope or scope.assertion != "others":
            finished = not scope and not _is_unfinished(f"{text[mark.start : end]} {'' if dated else more}", analysis)
            subjects, length = _subjects(
                text[start:end], mark.start - start, mark.end - start, more, analysis.vocabulary
            )
            reach = len(text) if not finished else start + length
            quote = analysis.quote(place, statement.start + mark.start, statement.start + max(mark.end, reach))
            field_below = _field_lines(below, analysis) if subjects and start + length == mark.end else ()
            found.append(Held(mark.level, subjects, finished, (quote, *field_below)))
    return found


def _field_lines(places: list[int], analysis: Analysis) -> tuple[Evidence, ...]:
    """The quote of a field that has a line of its own."""
    for place in places:
        opening = re.split(r"[,;|\t]", analysis.text_of(place))[0]
        if not pattern("degrees", "institution").search(opening) and _field_keys(opening, analysis.vocabulary):
            start = analysis.statements[place].start
            return (analysis.quote(place, start, start + len(opening)),)
    return ()


def _is_a_degree(text: str, mark: Mark, schooling: bool) -> bool:
    word, before, after = text[mark.start : mark.end], text[: mark.start], text[mark.end :]
    if pattern("degrees", "doubtful").fullmatch(word):
        is_state = before.rstrip().endswith(",") and word in ("MA", "MS", "MD") and not re.match(r",? +[A-Za-z]", after)
        return not is_state and (schooling or after.startswith(" in "))
    if word.lower() == "degree":
        return (schooling or after.startswith(" in ")) and not re.search(r"(?i)\b(?:no|non|associate\S*)\W*$", before)
    return True


def _rest_of_entry(place: int, analysis: Analysis) -> list[int]:
    """The places of the lines right under a degree, which may hold its field or its dates."""
    lines = []
    for later in range(place + 1, min(place + 3, len(analysis.statements))):
        above, statement = analysis.statements[later - 1], analysis.statements[later]
        apart = analysis.text.count("\n", above.end, statement.start) > 1
        if apart or statement.section != "education" or degree_marks(analysis.text_of(later)):
            break
        lines.append(later)
    return lines


def _is_unfinished(entry: str, analysis: Analysis) -> bool:
    years = [int(year) for year in re.findall(r"\b20\d\d\b", entry)]
    said = any(pattern("cues", f"formal.{assertion}").search(entry) for assertion in ("intended", "negated"))
    return said or bool(_STILL_STUDYING.search(entry)) or max(years, default=0) > analysis.as_of.year


def _subjects(text: str, start: int, end: int, more: str, vocabulary: Vocabulary) -> tuple[frozenset[str], int]:
    """The keys of a degree's field, and where the field ends. The name of the school is no part of it."""
    after = pattern("degrees", "minor").sub(_spaces, _OF_FACULTY.sub(_spaces, text[end:]))
    more = pattern("degrees", "minor").sub(" ", more)
    keys, reach = _keys(_implied_field(text[start:end]), vocabulary), end
    for piece in re.finditer(r"(?:(?! from | at | [-–—] )[^,;|\t])+", after):
        if own := _field_keys(_before_the_school(piece[0]), vocabulary):
            keys, reach = keys | own, reach if reach > end else end + piece.end()
    faculty_only = reach == end or after.lstrip().lower().startswith("of ")  # the field may be on the next line
    for piece_text in re.split(r"[,;|\t]", f"{text[:start]},{more}") if faculty_only else ():
        if not pattern("degrees", "institution").search(piece_text):
            keys |= _field_keys(piece_text, vocabulary)
    return keys, reach


def _before_the_school(piece: str) -> str:
    """The field, where a school's name follows it with no comma, as in "Accounting Lakeview University"."""
    school = pattern("degrees", "institution").search(piece)
    if not school:
        return piece
    words = piece[: school.start()].split()
    return " ".join(words if piece[school.end() :].lstrip().startswith("of ") and len(words) > 1 else words[:-1])


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _field_keys(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    return _keys(pattern("degrees", "wording").sub(" ", f" {text}"), vocabulary)
