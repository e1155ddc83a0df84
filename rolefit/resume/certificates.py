"""Finds the certificates and licences that a resume says are held."""

import re
from collections.abc import Iterator

from rolefit.resume.dates import without_period
from rolefit.resume.degree_titles import levelled_marks
from rolefit.resume.headings import is_heading
from rolefit.resume.lexicon import GARBLED_DASH, NOT_MID_WORD, WORD, phrases
from rolefit.resume.lines import Range, TextLine, between
from rolefit.resume.places import is_place
from rolefit.resume.profile import Fact
from rolefit.resume.work import ORGANISATIONS, PLACEHOLDER, SCHOOL

_MOST_WORDS = 12
_CLAIM_WORDS = 8
_MOST_LINES = 60
_LONGEST = 150  # of a line outside a list of certificates; a longer one is prose
_SAYS_SO = re.compile(r"certif|licen[cs]|zertifi|accreditation")
_KNOWN = phrases("work", "credentials")
_NOT_HELD = phrases("work", "not_held")
_EDGES = re.compile(
    r"^(?:and|(?:successfully )?(?:rec[ei]+ved|attained|obtained|earned|hold)(?: an?)?) "
    r"| in(?: \d+)?$| ?#.*| (?:completed|obtained)\b.*"
)
_COURSE = re.compile(r"\b(?:training|course|class|program|seminar|workshop)")
_DETAIL = re.compile(
    r"(?:issued|expires?|expiry|valid|credential|id|no|number|since|present|current|active|completed|obtained)\b"
    r"|state of |(?:graduate |re)?(?:licen[cs]ed?|certifi(?:cate|cation|ed))s? ?(?:$|#|no\b|number|id\b)"
)
_BREAK = re.compile(
    rf"{NOT_MID_WORD}(?:{PLACEHOLDER}|{GARBLED_DASH}|,(?![^()]*\))|[;|•·~*:]|\t+|  +| - (?!\w+$)| (?:by|from) "
    r"|(?<=\w{4})\.(?= |$))"
)


def find_certificates(lines: list[TextLine], heading: str) -> list[Fact]:
    """The certificates in a section. Under a folded `heading` such as "training", each must say that it is one."""
    listed = bool(_SAYS_SO.search(heading)) and "educ" not in heading
    short = [line for line in lines[:_MOST_LINES] if listed or len(line.text) < _LONGEST]
    return [fact for line in short for fact in _in_line(line, listed)]


def claimed_certificates(lines: list[TextLine]) -> list[Fact]:
    """Those among skills or highlights: a short line, such as "Certified Welding Inspector", that says it is one."""
    claims = [line for line in lines if "certified" in line.folded and len(line.text.split()) <= _CLAIM_WORDS]
    return [fact for line in claims for fact in _in_line(line, listed=False)]


def _in_line(line: TextLine, listed: bool) -> Iterator[Fact]:
    folded = line.folded[:400]
    if not (listed or _SAYS_SO.search(folded) or _KNOWN.search(folded)):
        return
    if is_heading(line.text):
        return
    is_sentence = folded.endswith(".") and sum(word.islower() for word in line.text.split()) > 2
    cells = list(_cells(folded, line.marker))
    named = [_names_one(folded[start:end], listed) for start, end in cells]
    for number, (start, end) in enumerate(cells):
        words = WORD.findall(folded, start, end)
        # What follows the first cell is mostly the issuer, the place or the date.
        opens = (
            listed
            and not is_sentence
            and number == 0
            and words[-1] not in ORGANISATIONS
            and not folded.startswith(":", end)
        )
        reach = next((cells[later][0] for later in range(number + 1, len(cells)) if named[later]), len(folded))
        if (
            (named[number] or opens)
            and len(words) <= _MOST_WORDS
            and (named[number] or not SCHOOL.search(folded, end) or "," in folded)
            and sum(word.islower() and len(word) > 3 for word in line.text[start:end].split()) <= 2
            and len(_SAYS_SO.findall(folded, start, end)) <= 1
            and not (_DETAIL.match(folded, start, end) or is_place(folded[start:end]))
            and not _NOT_HELD.search(folded, start if number else 0, reach)
            and not levelled_marks(line.text[start:end])
        ):
            yield Fact(text=line.text[start:end], start=line.start + start, end=line.start + end)


def _names_one(cell: str, listed: bool) -> bool:
    known = _KNOWN.search(cell) and (listed or len(cell.split()) < 5) and not _COURSE.search(cell)
    return bool((_SAYS_SO.search(cell) or known) and not _DETAIL.match(cell))


def _cells(folded: str, start: int) -> Iterator[Range]:
    folded = without_period(folded)
    for left, right in between(_BREAK.finditer(folded, start), start, len(folded)):
        cell = folded[left:right]
        if cell.count("(") > cell.count(")"):
            cell = cell[: cell.rindex("(")]
        content = _EDGES.sub("", cell.strip(" -."))
        if WORD.search(content):
            yield left + cell.index(content), left + cell.index(content) + len(content)
