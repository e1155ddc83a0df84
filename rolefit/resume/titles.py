"""Tells the title and the employer apart in a position's heading.

The heading is cut into parts at its punctuation. The part that is most like a title is the title, with the parts that
continue it. Places, labels and a template's placeholders are struck out, and the employer is chosen from what is left.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from rolefit.resume.lexicon import GARBLED_DASH, NOT_MID_WORD, WORD, either, terms
from rolefit.resume.lines import Range, between
from rolefit.resume.places import REGION_CODES, REGIONS, is_place
from rolefit.resume.profile import Fact
from rolefit.resume.subjects import is_subject, only_subjects
from rolefit.resume.work import ORGANISATIONS, PLACEHOLDER, is_occupation

_MOST_WORDS = 10
_MOST_PARTS = 7  # more make a list or a paragraph, in which nothing marks the employer
_TITLE_LABELS = terms("work", "title_labels")
_EMPLOYER_LABELS = terms("work", "employer_labels")
_LABELS = terms("work", "heading_labels") | _TITLE_LABELS | _EMPLOYER_LABELS
_OTHER_PEOPLE = ("advisor", "supervisor", "manager", "instructor", "instructors", "mentor")
_LEGAL_FORMS = terms("work", "legal_forms")
_TERMS = re.compile(rf"(?:{either(terms('work', 'terms_of_work'))}\W*)+|(?:\d+\+? ?(?:years?|yrs?|months?|mos?) ?)+")
_AT = ("at", "bei", "chez", "presso", "bij", "hos", "@")
_BREAK = re.compile(
    rf"{NOT_MID_WORD}(?:(?P<inner>\(\w{{2,5}}\)(?= [a-z]))"  # no break, as in "Information Technology (IT) Director"
    rf"|{PLACEHOLDER}|{GARBLED_DASH}|[,;:|•·()\[\]*]|\t+|(?<!c)#|  +|(?<=\w{{4}})\. | [-/@]+ |(?<=\w)- | -(?=\w)"
    r"|(?<=\s)(?:at|bei|chez|presso|bij|hos|with|for|where|wherein|as an?|as)(?=\s))"
)
_CONTENT = re.compile(r"""(?:and )?((?:\.net|[^\s\-/"“”.,])(?:.*[^\s\-/"“”.])?)""")
_BEFORE_DATES = re.compile(r" (?:from|between|since|in|during)$")
_AGENT_ENDINGS = ("er", "or", "ist", "ian", "ant", "ent", "man")
_WEAK = (
    "tech",
    "partners",
    "professional",
    "staff",
    "crew",
    "associates",
    "consultants",
)  # often in an employer's name
_UNNAMED = re.compile(r"company name\b(?! ?:)|\[(?:company|employer|organi|school|univ)")


class TitlePart(NamedTuple):
    start: int
    end: int
    text: str
    words: tuple[str, ...]
    """Folded."""
    lead: str
    """What stands between it and the part before, folded and without spaces. A new row starts with a line end."""
    label: str = ""
    """The folded label that it is the value of."""


class Naming(NamedTuple):
    title: Fact | None
    employer: Fact | None
    likeliest_title: str
    """Also where no part is surely a title. Judging compares it by meaning, and claims nothing about it."""


class Row(NamedTuple):
    """A line of a heading, with tabs in the place of its dates."""

    start: int
    text: str
    folded: str


def read_naming(rows: list[Row]) -> Naming:
    parts = _without_places(_without_labels([part for row in rows for part in _parts(row)]))
    if not parts:
        return Naming(None, None, "")
    best = max(parts, key=_title_likeness)
    unnamed = any(_UNNAMED.search(row.folded) for row in rows)
    named = _title_likeness(best) >= 2
    title = _continued(best, parts, unnamed) if named or unnamed else [best]
    others = [part for part in parts if part not in title or _title_likeness(best) < 0]
    if best.lead.startswith("as"):  # "Worked as a baker"
        others = [part for part in others if part.start > best.start or part.lead in (*_AT, "for", "with")]
    in_prose = len(parts) > _MOST_PARTS and not any(part.label for part in parts)
    employer = [] if unnamed or in_prose else _employer(others, title if named else [], rows)
    if employer and (rest := _beside(title, others)) and _row_of(rest, rows) != _row_of(employer[0], rows):
        title += [rest] * (rest.lead == "," and any(map(is_subject, rest.words)))  # "Engineer, Import Systems"
    plausible = _title_likeness(best) >= 0 and any(
        is_subject(word) or word.endswith(_AGENT_ENDINGS) for word in best.words
    )
    sure = named or (plausible and bool(employer or unnamed))
    return Naming(_fact(title, rows) if sure else None, _fact(employer, rows), best.text)


def _fact(parts: list[TitlePart], rows: list[Row]) -> Fact | None:
    if not parts:
        return None
    row = _row_of(parts[0], rows)
    text = row.text[parts[0].start - row.start : parts[-1].end - row.start]
    text += ")" * (text.count("(") > text.count(")") and row.text.startswith(")", parts[-1].end - row.start))
    return Fact(text=text, start=parts[0].start, end=parts[0].start + len(text))


def _row_of(part: TitlePart, rows: list[Row]) -> Row:
    return next(row for row in reversed(rows) if row.start <= part.start)


def _beside(title: list[TitlePart], others: list[TitlePart]) -> TitlePart | None:
    """The part that follows the title after a comma or a dash. It may be the employer, or a team."""
    following = next((part for part in others if title and part.start > title[-1].start), None)
    return following if following and following.lead in (",", "-") and _adjoin(title[-1], following) else None


def _parts(row: Row) -> Iterator[TitlePart]:
    done = None
    for start, end in _pieces(row.folded):
        if (words := WORD.findall(row.folded, start, end)) and end - start > 1:
            lead = "\n" if done is None else row.folded[done:start].replace("  ", "\t").replace(" ", "")
            yield TitlePart(row.start + start, row.start + end, row.text[start:end], tuple(words), lead)
            done = end


def _pieces(folded: str) -> Iterator[Range]:
    for left, right in between((found for found in _BREAK.finditer(folded) if not found["inner"]), 0, len(folded)):
        if content := _CONTENT.search(folded, left, right):
            start, end = content.span(1)
            if folded.startswith("\t", right) and (link := _BEFORE_DATES.search(folded, start, end)):
                end = link.start()
            # "Engineer in Nimbus Ltd" names an employer, and "Engineer in Test" does not.
            cut = folded.find(" in ", start, end)
            if cut > 0 and (folded[cut:end].rpartition(" ")[2] in ORGANISATIONS or is_place(folded[cut + 4 : end])):
                yield start, cut
                start = cut + len(" in ")
            yield start, end


def _without_labels(parts: list[TitlePart]) -> list[TitlePart]:
    """Drops each label, and the values of those that name neither a title nor an employer."""
    kept: list[TitlePart] = []
    label = ""
    for part, following in zip(parts, [*parts[1:], None], strict=False):
        phrase, is_label = " ".join(part.words), bool(following and following.lead.startswith(":"))
        names_another = len(kept) > 0 and phrase in _OTHER_PEOPLE
        if phrase in _LABELS or (is_label and part.lead == "\n" and (part.words[-1] in _LABELS or names_another)):
            label = phrase if is_label else ""
        elif not label or label in _TITLE_LABELS or label in _EMPLOYER_LABELS:
            kept.append(part._replace(label=label))
            label = ""
        elif following and following.lead != ",":
            label = ""
    return kept


def _without_places(parts: list[TitlePart]) -> list[TitlePart]:
    """Drops places, the town before a region, and terms such as "Part-time"."""
    coded = [len(part.words) == 1 and part.words[0] in REGION_CODES and part.text[:2].isupper() for part in parts]
    regions = [is_code or " ".join(part.words) in REGIONS for part, is_code in zip(parts, coded, strict=True)]
    kept = []
    for number, part in enumerate(parts):
        phrase, following = " ".join(part.words), parts[number + 1 : number + 2]
        is_town = following and following[0].lead == "," and regions[number + 1] and len(part.words) < 4
        if is_town and (part.words[-1] in ORGANISATIONS or any(map(is_occupation, part.words))):
            is_town = False
        if not (
            is_town or is_place(phrase) or (coded[number] and part.lead == ",") or _TERMS.fullmatch(part.text.lower())
        ):
            kept.append(part)
    return kept


def _title_likeness(part: TitlePart) -> int:
    words = part.words
    if part.label:
        return 4 if part.label in _TITLE_LABELS else -3
    named = any(map(is_occupation, words))
    if len(words) > _MOST_WORDS + 2 * named or (
        words[0].endswith("ed") and (not named or not _is_capitalised(part.text))
    ):
        return -3
    if _is_organisation(part) and "of" not in words and (not named or words[-1] in _LEGAL_FORMS or len(words) < 4):
        return named - 2
    if named:
        weak = all(word in _WEAK or not is_occupation(word) for word in words)
        return 3 - (weak or words[-1] in ORGANISATIONS or part.lead in _AT)
    return (
        int(words[-1].removesuffix("s").endswith(_AGENT_ENDINGS) or only_subjects(" ".join(words)))
        - part.text.islower()
    )


def _is_organisation(part: TitlePart) -> bool:
    words = part.words
    return (words[-1] in ORGANISATIONS or words[-1] in _LEGAL_FORMS) and not (
        any(map(is_occupation, words)) and only_subjects(" ".join(words[-2:]))
    )


def _continued(best: TitlePart, parts: list[TitlePart], alone: bool) -> list[TitlePart]:
    """The title with what continues it, as in "QA / QC Manager" and "Director, Global Marketing".

    It stands `alone` where the heading has a placeholder for the employer, so that no other part can be one.
    """
    first = last = parts.index(best)
    joints = ("/", ",") if best.text.startswith("&") else ("/", "-") if len(best.words) == 1 else ("/",)
    while first and parts[first].lead in joints and _adjoin(parts[first - 1], parts[first]):
        before = parts[first - 1]
        if not (
            only_subjects(" ".join(before.words))
            or (parts[first].lead != "-" and (alone or _title_likeness(before) > 0))
        ):
            break
        first -= 1
    for part in parts[last + 1 :]:
        if (
            part.lead not in (",", "/", "-", "for", "with")
            or not _adjoin(parts[last], part)
            or part.label
            or part.words[0] == "self"
        ):
            break
        elsewhere = alone or first > 0 or part is not parts[-1]
        department = only_subjects(" ".join(part.words)) and (elsewhere or not _is_organisation(part))
        second_title = _title_likeness(part) == 3 and is_occupation(part.words[-1]) and not part.words[-1].endswith("s")
        if not (department or second_title or (alone and _is_capitalised(part.text))):
            break
        last += 1
    return parts[first : last + 1]


def _adjoin(left: TitlePart, right: TitlePart) -> bool:
    """True if no dropped part stood between them."""
    return right.start - left.end <= len(right.lead) + 2


def _employer(parts: list[TitlePart], title: list[TitlePart], rows: list[Row]) -> list[TitlePart]:
    """Without a sure title, any part could be the title, so only one that is plainly an organisation counts."""
    names = [
        part
        for part in parts
        if part.label not in _TITLE_LABELS and len(part.words) <= _MOST_WORDS and _is_capitalised(part.text)
    ]
    formed = {left: right for left, right in pairwise(names) if _is_legal_form(right, left)}
    names = [part for part in names if part not in formed.values()]
    plain = [part for part in names if part.label or part.lead in _AT] or [
        part
        for part in names
        if (part in formed or not ORGANISATIONS.isdisjoint(part.words) or part.words[-1] in _LEGAL_FORMS)
        and not ({"department", "team"} & {*part.words} and len(names) > 1)
        and (not only_subjects(" ".join(part.words)) or (title and part.lead != "-"))
    ]
    likely = [
        part
        for part in names
        if title
        and part.lead not in ("(", "with", ":")
        and not only_subjects(" ".join(part.words))
        and _title_likeness(part) < 3
    ]
    if len(likely) > 1 and likely[0] == _beside(title, parts) and likely[1].lead == "\n":
        # Below "Engineer, Orme" stands a town, or else the employer, whose row then mostly has a place or dates too.
        likely = likely[1:] if len(_row_of(likely[1], rows).text) > len(likely[1].text) + 3 else []
    chosen = next(iter(plain or likely), None)
    return [] if chosen is None else [chosen, formed[chosen]] if chosen in formed else [chosen]


def _is_legal_form(part: TitlePart, before: TitlePart) -> bool:
    return part.lead == "," and _adjoin(before, part) and "".join(part.words) in _LEGAL_FORMS


def _is_capitalised(text: str) -> bool:
    words = text.split()
    return sum(word.islower() and len(word) > 3 and "." not in word for word in words) < min(len(words), 3) and not (
        words[0].islower() and "." not in words[0]
    )
