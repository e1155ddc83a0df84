"""Parses a requirement into alternatives, each made of clauses about a skill, a degree or a language."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from rolefit.advert.wording import heading_kind, is_right_to_work
from rolefit.matching.degrees import DegreeClause, degree_marks, read_degree_clause
from rolefit.matching.durations import duration, stated_months
from rolefit.matching.items import Group, is_named, read_groups
from rolefit.matching.languages import LanguageClause, read_language_clause
from rolefit.matching.narrowing import narrowed, without_exclusions
from rolefit.matching.terms import PLAIN_WEIGHT, is_personal_quality
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern
from rolefit.resume.degree_titles import is_doubtful
from rolefit.text import listing

_WORDS_BESIDE_A_NAME = 2
_WORDS_OF_A_FIELD = 4
_LABEL = re.compile(r"((?:\S+ ){0,4}\S+?)(?::| [-–—]) (.+)")
_OR = re.compile(r"[,;]?\s+or,?\s+(?![^()]*\))", re.IGNORECASE)
_AND = re.compile(
    r"(?:[;.]\s+(?=[A-Z])|;\s+|,?\s+(?:and|with|along with|plus|including|as well as)\s+|,\s+)(?![^()]*\))"
)
_PREFERRED_DETAIL = re.compile(
    r"(?:(?:[,;]| [-–—]) (?!(?:or|and) )|(?<=required),? (?:and|with) )[^,;()]{1,60} "
    r"(?:preferred|desired|a plus|an advantage)\W*$",
    re.IGNORECASE,
)
"""The end of "Accounting software, Sage preferred", which is not required."""
_SO_MANY_OF_THEM = re.compile(r"(?<=, )(\w+)(?: years?)? of (?:them|which|these|those)\b")
_YEARS_IN_BRACKETS = re.compile(r" \(((?:with|including) [^()]*\byears?\b[^()]*)\)")
"""Two ways to ask for years within years: "5 years in HR, 2 of them as a manager", or "(including 2 years as one)"."""
_REMARK = re.compile(r"\((?:\W*|\d+|(?:\w+ly )?(?:preferred|required|desired|a plus))\)", re.IGNORECASE)
"""Brackets that hold no example."""
_ANY_WORK = re.compile(r"\b(?:work(?:ing)?|employment|professional|any|total|overall)\b", re.IGNORECASE)
_CERTIFICATE = re.compile(
    r"(?:(?!equivalent|related|similar|relevant|and |with |plus )[\w-]+ ){1,3}certificat", re.IGNORECASE
)
_OTHER_DEMAND = re.compile(
    r"(?:[\w-]+ ){0,4}?(?:experience|knowledge|skills|licen[sc]e|certifi\w+|clearance|ability|background)\b"
)


@dataclass(frozen=True)
class SkillClause:
    text: str
    groups: tuple[Group, ...]
    months: int = 0
    in_practice: bool = False
    """It asks for use in a job, so that a line in a list of skills is not enough."""
    at_ease: bool = False
    """It asks for no more than familiarity."""
    quantity: tuple[int, str] | None = None
    since_qualifying: bool = False
    within_months: int = 0
    """Only work in so many months before today counts. 0 sets no limit."""
    mastery: bool = False
    has_examples: bool = False
    relevant: bool = False
    """Years with no skill named are those in work like the job's, unless it says that any work will do."""
    is_a_detail: bool = False
    """It narrows the clause before it. Only its own words can meet it, since all that is like it is like that too."""

    @cached_property
    def turns_on_names(self) -> bool:
        """Whether a name that it lacks rules out met. A long line that merely holds one is judged by its core."""
        terms = [term for group in self.groups for term in min(group, key=lambda item: len(item.terms)).terms]
        return sum(not term.name and term.weight >= PLAIN_WEIGHT for term in terms) <= _WORDS_BESIDE_A_NAME


Clause = SkillClause | DegreeClause | LanguageClause


@dataclass(frozen=True)
class ParsedRequirement:
    alternatives: tuple[tuple[Clause, ...], ...]
    """Any one alternative will do, and it needs all its clauses."""
    personal: bool
    right_to_work: bool
    """It asks for citizenship or a work permit, besides the alternatives."""
    proviso: str
    """Words that are not judged, such as "in the state of Ohio": where someone lives is blanked."""


def parse_requirement(text: str, vocabulary: Vocabulary) -> ParsedRequirement:
    text = " ".join(text.split())
    right_to_work, proviso = is_right_to_work(text), pattern("cues", "need.proviso").search(text)
    text = _PREFERRED_DETAIL.sub("", without_exclusions(text))
    if _is_measured(text):
        text = _YEARS_IN_BRACKETS.sub(r", \1", _SO_MANY_OF_THEM.sub(r"including \1 years", text))
    if right_to_work:
        text = "; ".join(filter(_is_other_demand, _AND.split(text)))
    alternatives = [
        tuple(clause for part in _conjuncts(alternative) for clause in _clauses(part, vocabulary))
        for reading in _readings(text, vocabulary)
        for alternative in _alternatives(reading)
    ]
    return ParsedRequirement(
        tuple(filter(None, alternatives)), is_personal_quality(text), right_to_work, proviso[0] if proviso else ""
    )


def describe(text: str, vocabulary: Vocabulary) -> str:
    """Say in one sentence how a criterion is understood, so that a person can check it."""
    parsed = parse_requirement(text, vocabulary)
    ways = dict.fromkeys(" and ".join(map(_describe_clause, clauses)) for clauses in parsed.alternatives)
    return f"Looks for {'; or '.join(ways)}." if ways else "Names nothing that a resume could show."


def _describe_clause(clause: Clause) -> str:
    if isinstance(clause, DegreeClause) and clause.or_experience:
        return f"{clause.topic} (or years of work in its place)"
    if isinstance(clause, DegreeClause) and clause.under_way:
        return f"{clause.topic}, finished or not"
    if not isinstance(clause, SkillClause):
        return clause.topic
    names = [
        listing([item.text for item in group], "or")
        for group in clause.groups
        if is_named(group) and clause.turns_on_names
    ]
    career = "work like this job" if clause.relevant else "any work"
    what = "such work, in these or other words" if clause.groups else career
    if names:
        what = f"{listing(names)} by name" + (", and the rest in any words" if len(names) < len(clause.groups) else "")
    years = f"at least {duration(clause.months)} of " if clause.months else ""
    recent = f", within the last {duration(clause.within_months)}" if clause.within_months else ""
    return f"{years}{what}{recent}"


def _is_other_demand(text: str) -> bool:
    """Of the pieces of "US citizen with a clearance, now and in future", the one that a resume can answer."""
    demands = _OTHER_DEMAND.search(text) or _is_measured(text) or read_language_clause(text)
    return bool(demands) and not is_right_to_work(text)


def _readings(text: str, vocabulary: Vocabulary) -> list[str]:
    """In "Diagnostics: able to trace faults", the label and its gloss are two ways to say one thing."""
    labelled = _LABEL.fullmatch(text)
    if not labelled:
        return [text]
    label, gloss = labelled.groups()
    if pattern("cues", "need.plain_label").fullmatch(label) or heading_kind(label) in ("must", "nice", "duties"):
        return [gloss]
    topic, detail = ([item for group in read_groups(part, vocabulary) for item in group] for part in (label, gloss))
    is_degree = any(not is_doubtful(label[mark.start : mark.end]) for mark in degree_marks(label))
    is_field = is_degree and len(gloss.split()) <= _WORDS_OF_A_FIELD * len(detail)
    if not topic or not detail or is_field or _is_measured(gloss) or read_language_clause(f"{label} {gloss}"):
        return [f"{label} {gloss}"]
    names = {term for item in detail for term in item.terms if term.name}
    is_list = all(item.named and len(item.terms) <= 2 for item in detail) and names - {
        term for item in topic for term in item.terms
    }
    if is_list:
        return [gloss]
    head, narrower = narrowed(bracketed := f"{label} ({gloss})", vocabulary)
    return [bracketed] if narrower or head.startswith(f"{label} including") else [label, gloss]


def _is_measured(text: str) -> bool:
    return bool(
        pattern("cues", "need.years").search(pattern("cues", "need.recency").sub(" ", text)) or degree_marks(text)
    )


def _opens_measure(text: str) -> bool:
    return _is_measured(" ".join(text.split()[:5]).split(",")[0].split(" or ")[0].split(" with ")[0])


def _alternatives(text: str) -> list[str]:
    """Cuts "a degree, or six years in sales", and leaves "a bachelor's or master's degree in law" whole."""
    for link in _OR.finditer(text):
        left, right = text[: link.start()], text[link.end() :]
        marks = degree_marks(left)
        bare_degree = marks and len(left[marks[-1].end :].split()) <= 1
        bare = bare_degree and degree_marks(right[:25])
        ranged = re.search(r"\d$", left)
        certificate = bare_degree and _CERTIFICATE.match(right)
        if (_is_measured(left) and _opens_measure(right) and not bare and not ranged) or certificate:
            return [left, *_alternatives(right)]
    return [text]


def _conjuncts(text: str) -> list[str]:
    """Cuts where a demand of another kind begins: years after a degree, or a licence after a language."""
    for link in _AND.finditer(text):
        left, right = text[: link.start()], text[link.end() :]
        marks = degree_marks(left)
        if marks and (marks[-1].end >= link.start() and degree_marks(right[:25])):
            continue
        measured = _opens_measure(right) and (_is_measured(left) or (link[0].strip() != "with" and _is_measured(text)))
        after_formal = (marks or read_language_clause(left)) and _OTHER_DEMAND.match(right)
        # As in "a degree in law, English or history".
        is_subject = marks and link[0] == ", " and " in " in left and re.match(r"\w+(?:,| or )", right)
        if (
            measured
            or after_formal
            or (link[0][0] in ";." and not marks)
            or (read_language_clause(right) and _is_measured(left) and not is_subject)
        ):
            return [left, *_conjuncts(right)]
    return [text]


def _clauses(text: str, vocabulary: Vocabulary) -> list[Clause]:
    if language := read_language_clause(text):  # its bracket gives a level
        return [language]
    head, detail = (_clause(part, vocabulary) for part in narrowed(text, vocabulary))
    return list(filter(None, [head, replace(detail, is_a_detail=True) if isinstance(detail, SkillClause) else detail]))


def _clause(text: str, vocabulary: Vocabulary) -> Clause | None:
    if formal := read_degree_clause(text, vocabulary) or read_language_clause(text):
        return formal
    if recent := pattern("cues", "need.recency").search(text):
        text = f"{text[: recent.start()]} {text[recent.end() :]}".strip()
    years = pattern("cues", "need.years").search(text)
    quantity = pattern("cues", "need.quantity").search(text)
    in_practice = pattern("cues", "need.in_practice").search(text)
    rest = pattern("cues", "need.years").sub(" ", text)
    rest, since_qualifying = pattern("cues", "need.since_qualifying").subn(" ", rest)
    rest = pattern("cues", "need.headcount").sub(" ", rest)
    rest = re.sub(r"(?i)\b(?:production|commercial)(?= experience (?:with|in|of|using)\b)|\bin production\b", " ", rest)
    groups = tuple(read_groups(rest, vocabulary))
    if not groups and not years:
        return None
    return SkillClause(
        text,
        groups,
        months=stated_months(years) if years else 0,
        in_practice=bool(in_practice),
        at_ease=bool(pattern("cues", "need.at_ease").search(text)),
        quantity=(int(quantity["count"].replace(",", "")), quantity["unit"]) if quantity else None,
        since_qualifying=bool(since_qualifying),
        mastery=bool(pattern("cues", "need.mastery").search(text)),
        has_examples=any(pattern("cues", f"need.{cue}").search(text) for cue in ("example", "including"))
        or "(" in _REMARK.sub("", rest),
        relevant=bool(pattern("degrees", "any_related").search(text)) or not _ANY_WORK.search(text),
        within_months=stated_months(recent) if recent else 0,
    )
