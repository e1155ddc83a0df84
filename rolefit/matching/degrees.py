"""Degrees: the level and field that a requirement asks for, and whether a resume's profile has them."""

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
from rolefit.resume.degree_titles import Mark, implied_field, is_doubtful, levelled_marks
from rolefit.resume.profile import DEGREE_LEVELS, Degree
from rolefit.resume.subjects import only_subjects, spelled_out
from rolefit.text import listing

LEVELS = ["a school diploma", "an associate degree", "a bachelor's degree", "a master's degree", "a doctorate"]
_BACHELOR = DEGREE_LEVELS.index("bachelor")
_BARE_DEGREE = re.compile(r"(?<!high )(?<!360[ -])\bdegree\b(?! of)", re.IGNORECASE)
_AWARD = re.compile(r"degree|diploma", re.IGNORECASE)
_OF_FACULTY = re.compile(r"^\W*of (?:applied )?(?:science|arts|philosophy)\b", re.IGNORECASE)
_SCHOOL_AND_FIELD = re.compile(r"\bfrom an? [^,;]{1,60}? (in ([\w ]{1,60}?))(?= or | and |[,;.(]|$)", re.IGNORECASE)
_ANY_RELATED_FIELD = re.compile(r"\b(?:relat\w+|relevant) (?:field|discipline|subject|area|degree)", re.IGNORECASE)
_FIELD_SEPARATOR = re.compile(r"[,/()]|\b(?:or|and)\b")


@dataclass(frozen=True)
class DegreeClause:
    level: int
    fields: tuple[Item, ...]
    related: bool
    or_experience: bool
    under_way: bool
    """One that is still being studied for will do."""
    graded: bool
    """It asks for a grade too, which is left to a person, since scales differ."""

    @property
    def topic(self) -> str:
        fields = listing([field.text for field in self.fields] + ["a related field"] * self.related, "or")
        return LEVELS[self.level] + (f" in {fields}" if fields and self.level else "")


class Held(NamedTuple):
    level: int
    subjects: frozenset[str]
    """The keys of its field. Empty where the resume gives none."""
    finished: bool
    under_way: bool
    quotes: tuple[Evidence, ...]


_HELD: WeakKeyDictionary[Analysis, list[Held]] = WeakKeyDictionary()


def degree_marks(text: str) -> list[Mark]:
    """The degrees that an advert asks the applicant to hold. "A degree" alone is a bachelor's."""
    marks = levelled_marks(text)
    bare = [mark for mark in marks if not _AWARD.search(text, mark.start, mark.end + len(" diploma"))]
    taught = {mark.level for mark in bare if _is_taught(text, mark)}
    held = [mark for mark in marks if mark.level not in taught or mark not in bare]
    return held or [Mark(*found.span(), _BACHELOR) for found in _BARE_DEGREE.finditer(text)]


def _is_taught(text: str, mark: Mark) -> bool:
    """Whether it is what the work is about, as in "teaching GCSE maths" and "MBA admissions"."""
    before = pattern("degrees", "taught.before").search(text[max(0, mark.start - 40) : mark.start].rstrip())
    after = pattern("degrees", "taught.after" if mark.level else "taught.after_school")
    return bool(before or after.match(text, mark.end + 1))


def read_degree_clause(text: str, vocabulary: Vocabulary) -> DegreeClause | None:
    text = pattern("cues", "need.aside").sub(" ", text)
    text, graded = pattern("degrees", "grade").subn(" ", text)
    text = _SCHOOL_AND_FIELD.sub(lambda found: found[1] if only_subjects(found[2].lower()) else found[0], text)
    marks = degree_marks(text)
    if not marks or any(weight_of(word.key) >= 1 for word in read_words(text[: marks[0].start])[:-3]):
        return None
    if all(is_doubtful(text[m.start : m.end]) for m in marks) and not re.search(
        r"(?i)\b(?:degree|in|or|required)\b|/|^\W*\w+\W*$", text
    ):
        return None
    opening, under_way = pattern("degrees", "under_way").subn(" ", text[: marks[0].start])
    rest, or_experience = pattern("degrees", "or_experience").subn(" ", opening + text[marks[0].start :])
    pieces = re.split("|".join(re.escape(text[mark.start : mark.end]) for mark in marks), rest)
    rest = pattern("degrees", "wording").sub(" ", " ".join(_OF_FACULTY.sub(" ", piece) for piece in pieces))
    named = _FIELD_SEPARATOR.split(pattern("cues", "need.example").sub(",", rest))
    fields = [item for piece in named if (item := read_item(piece, vocabulary)).terms]
    fields = [item for item in fields if not pattern("degrees", "no_field").fullmatch(item.text)]
    level = min(mark.level for mark in marks)
    implied = [implied_field(text[mark.start : mark.end]) for mark in marks]
    if not fields and all(implied):
        fields = [read_item(field, vocabulary) for field in implied]
    related = bool(pattern("degrees", "any_related").search(rest) if fields else _ANY_RELATED_FIELD.search(text))
    return DegreeClause(
        level, tuple(fields) if level else (), related, bool(or_experience), bool(under_way), bool(graded)
    )


def judge_degree(clause: DegreeClause, analysis: Analysis) -> Bounds:
    if options := [_compare(clause, held, analysis.vocabulary) for held in _degrees(analysis)]:
        return Bounds(best([each.least for each in options]), best([each.most for each in options]))
    status: Status = "missing" if clause.level else "unclear"  # many who finished school do not say so
    return Bounds.exactly(Finding(status, "The resume names no degree or diploma.", (), clause.topic))


def _compare(clause: DegreeClause, held: Held, vocabulary: Vocabulary) -> Bounds:
    name = LEVELS[held.level]

    def finding(status: Status, reason: str) -> Finding:
        if status == "met" and clause.graded:
            status, reason = "unclear", f"{reason} Check the grade that is asked for."
        return Finding(status, reason, held.quotes, clause.topic)

    holds = "Holds" if held.finished else "Has begun"
    # Whoever began a degree has finished school.
    if not (held.finished or (held.under_way and clause.under_way)) and (clause.level or not held.level):
        return Bounds.exactly(
            finding("partial" if held.level >= clause.level else "missing", f"Has not finished {name}.")
        )
    if held.level < clause.level:
        reason = f"{holds} {name}, below {LEVELS[clause.level]}."
        return Bounds(finding("missing", reason), finding("partial" if held.level else "missing", reason))
    if not clause.fields:
        return Bounds.exactly(finding("met", f"{holds} {name}."))
    if fields := [field.text for field in clause.fields if _is_in(field, held.subjects)]:
        quoted = " ".join(each.quote for each in held.quotes).lower()
        field = next((each for each in fields if each.lower() in quoted), "a field that is asked for")
        return Bounds.exactly(finding("met", f"{holds} {name} in {field}."))
    if not held.subjects:
        return Bounds.exactly(finding("partial", f"{holds} {name}, and does not say in what."))
    if _is_related(clause.fields, held.subjects, vocabulary):
        related = finding("met", f"{holds} {name} in a related field.")
        return Bounds(related if clause.related else related._replace(status="partial"), related)
    other = finding("partial", f"{holds} {name}, in another field.")
    open_ended = clause.related or len(clause.fields) > 1
    return Bounds(other, finding("met", f"{holds} {name}, in a field that seems related.") if open_ended else other)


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
        _HELD[analysis] = [held for degree in analysis.resume.profile.degrees if (held := _held(degree, analysis))]
    return _HELD[analysis]


def _held(degree: Degree, analysis: Analysis) -> Held | None:
    """None for a degree that has no level, is someone else's, or stands in text that counts for nothing."""
    name, field = degree.name, degree.field
    place, marks = _statement_at(name.start, analysis), degree_marks(name.text)
    if place is None or not (degree.level or marks) or not analysis.text[name.start : name.end].strip():
        return None
    scope = analysis.scope_at(place, name.start)
    if scope and scope.assertion == "others":
        return None
    finished = not scope and degree.is_finished(analysis.as_of)
    end, below = analysis.statements[place].end, _statement_at(field.start, analysis) if field else None
    reach = min(end, max(name.end, field.end) if field and below == place else name.end)
    quotes = [analysis.quote(place, name.start, reach if finished else end)]
    if field and below is not None and below != place:
        quotes.append(analysis.quote(below, field.start, min(field.end, analysis.statements[below].end)))
    faculty = _OF_FACULTY.sub("", name.text[marks[0].end :] if marks else "")
    fields = [implied_field(name.text[mark.start : mark.end]) for mark in marks] + [faculty]
    fields += [field.text, spelled_out(field.text)] if field else []
    subjects = _keys(pattern("degrees", "wording").sub(" ", f" {', '.join(fields)}"), analysis.vocabulary)
    level = DEGREE_LEVELS.index(degree.level) if degree.level else _BACHELOR
    under_way = not finished and not pattern("degrees", "given_up").search(analysis.text_of(place))
    return Held(level, subjects, finished, under_way, tuple(quotes))


def _statement_at(offset: int, analysis: Analysis) -> int | None:
    return next((place for place, each in enumerate(analysis.statements) if each.start <= offset < each.end), None)
