"""Degrees: the level and field that a requirement asks for, and those that a resume holds."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from rolefit.matching.findings import Finding, best
from rolefit.matching.items import Item, read_item
from rolefit.matching.profile import Profile
from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern, table
from rolefit.matching.years import judge_career
from rolefit.model import Evidence
from rolefit.text import listing

LEVELS = list(table("degrees")["levels"])
_BACHELOR = 2
_MONTHS_FOR_A_LEVEL = 24
"""Where experience may stand in for a degree: four years for a bachelor's, six for a master's."""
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


_HELD: WeakKeyDictionary[Profile, list[Held]] = WeakKeyDictionary()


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


def judge_degree(need: DegreeClause, profile: Profile) -> Finding:
    topic = LEVELS[need.level] + (f" in {listing([f.text for f in need.fields], 'or')}" if need.fields else "")
    findings = [_compare(need, held, topic, profile.vocabulary) for held in _degrees(profile)]
    if need.or_experience:
        career = judge_career(_MONTHS_FOR_A_LEVEL * max(need.level, 1), profile)
        if career.status == "met":
            reason = "Has the years of work that may stand in for the degree."
            findings.append(Finding("met", 0.6 if need.fields else 0.75, reason, career.evidence, topic))
    if findings:
        return best(findings)
    if need.level == 0 or not any(statement.section == "education" for statement in profile.statements):
        return Finding(
            "unclear" if need.level == 0 else "missing", 0.8, "The resume names no degree or diploma.", topic=topic
        )
    return Finding("missing", 0.8, f"Nothing shows {topic}.", topic=topic)


def _compare(need: DegreeClause, held: Held, topic: str, vocabulary: Vocabulary) -> Finding:
    name, quote = LEVELS[held.level], held.quotes
    if not held.finished and (need.level or not held.level):  # whoever began a degree has finished school
        return Finding(
            "partial" if held.level >= need.level else "missing", 0.88, f"Has not finished {name}.", quote, topic
        )
    if held.level < need.level:
        return Finding("missing", 0.92, f"Holds {name}, below {LEVELS[need.level]}.", quote, topic)
    if not need.fields:
        return Finding("met", 0.97, f"Holds {name}.", quote, topic)
    if field := next((field for field in need.fields if _is_in(field, held.subjects)), None):
        return Finding("met", 0.96, f"Holds {name} in {field.text}.", quote, topic)
    if not held.subjects:
        return Finding("unclear", 0.55, f"Holds {name}, and does not say in what.", quote, topic)
    if _is_related(need.fields, held.subjects, vocabulary):
        return Finding("met" if need.related else "partial", 0.8, f"Holds {name} in a related field.", quote, topic)
    return Finding("partial", 0.78 if need.related else 0.92, f"Holds {name}, in another field.", quote, topic)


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


def _degrees(profile: Profile) -> list[Held]:
    if profile not in _HELD:
        _HELD[profile] = [held for place in range(len(profile.statements)) for held in _held_in(place, profile)]
    return _HELD[profile]


def _held_in(place: int, profile: Profile) -> list[Held]:
    statement, text = profile.statements[place], profile.text_of(place)
    schooling = statement.section == "education"
    if (
        statement.job is not None
        and not schooling
        and not re.search(r"(?i)\b(?:earned|completed|obtained|graduated)\b", text)
    ):
        return []
    marks = [mark for mark in degree_marks(text) if _is_a_degree(text, mark, schooling)]
    found = []
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        start, end = 0 if mark is marks[0] else mark.start, following.start if following else len(text)
        below = _rest_of_entry(place, profile) if schooling and not following else []
        more = ", ".join(map(profile.text_of, below))
        scope = profile.scope_at(place, statement.start + mark.start)
        if not scope or scope.assertion != "others":
            finished = not scope and not _is_unfinished(f"{text[mark.start : end]} {more}", profile)
            subjects, length = _subjects(
                text[start:end], mark.start - start, mark.end - start, more, profile.vocabulary
            )
            reach = len(text) if not finished else start + length
            quote = profile.quote(place, statement.start + mark.start, statement.start + max(mark.end, reach))
            field_below = _field_lines(below, profile) if subjects and start + length == mark.end else ()
            found.append(Held(mark.level, subjects, finished, (quote, *field_below)))
    return found


def _field_lines(places: list[int], profile: Profile) -> tuple[Evidence, ...]:
    """The quote of a field that has a line of its own."""
    for place in places:
        opening = re.split(r"[,;|\t]", profile.text_of(place))[0]
        if not pattern("degrees", "institution").search(opening) and _field_keys(opening, profile.vocabulary):
            start = profile.statements[place].start
            return (profile.quote(place, start, start + len(opening)),)
    return ()


def _is_a_degree(text: str, mark: Mark, schooling: bool) -> bool:
    word, before, after = text[mark.start : mark.end], text[: mark.start], text[mark.end :]
    if pattern("degrees", "doubtful").fullmatch(word):
        is_state = before.rstrip().endswith(",") and word in ("MA", "MS", "MD") and not re.match(r",? +[A-Za-z]", after)
        return not is_state and (schooling or after.startswith(" in "))
    if word.lower() == "degree":
        return (schooling or after.startswith(" in ")) and not re.search(r"(?i)\b(?:no|non|associate\S*)\W*$", before)
    return True


def _rest_of_entry(place: int, profile: Profile) -> list[int]:
    """The places of the lines right under a degree, which may hold its field or its dates."""
    lines = []
    for later in range(place + 1, min(place + 3, len(profile.statements))):
        above, statement = profile.statements[later - 1], profile.statements[later]
        apart = profile.text.count("\n", above.end, statement.start) > 1
        if apart or statement.section != "education" or degree_marks(profile.text_of(later)):
            break
        lines.append(later)
    return lines


def _is_unfinished(entry: str, profile: Profile) -> bool:
    years = [int(year) for year in re.findall(r"\b20\d\d\b", entry)]
    said = any(pattern("cues", f"formal.{assertion}").search(entry) for assertion in ("intended", "negated"))
    return said or bool(_STILL_STUDYING.search(entry)) or max(years, default=0) > profile.as_of.year


def _subjects(text: str, start: int, end: int, more: str, vocabulary: Vocabulary) -> tuple[frozenset[str], int]:
    """The keys of a degree's field, and where the field ends. The name of the school is no part of it."""
    after = pattern("degrees", "minor").sub(_spaces, _OF_FACULTY.sub(_spaces, text[end:]))
    more = pattern("degrees", "minor").sub(" ", more)
    keys, reach = _keys(_implied_field(text[start:end]), vocabulary), end
    for piece in re.finditer(r"(?:(?! from | at | [-–—] )[^,;|\t])+", after):
        if not pattern("degrees", "institution").search(piece[0]) and (own := _field_keys(piece[0], vocabulary)):
            keys, reach = keys | own, reach if reach > end else end + piece.end()
    faculty_only = reach == end or after.lstrip().lower().startswith("of ")  # the field may be on the next line
    for piece_text in re.split(r"[,;|\t]", f"{text[:start]},{more}") if faculty_only else ():
        if not pattern("degrees", "institution").search(piece_text):
            keys |= _field_keys(piece_text, vocabulary)
    return keys, reach


def _spaces(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _field_keys(text: str, vocabulary: Vocabulary) -> frozenset[str]:
    return _keys(pattern("degrees", "wording").sub(" ", f" {text}"), vocabulary)
