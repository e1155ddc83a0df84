"""Finds the certificates and licences that a resume says are held."""

import re
from collections.abc import Iterator

from rolefit.resume.dates import without_period
from rolefit.resume.degree_titles import levelled_marks
from rolefit.resume.headings import is_heading
from rolefit.resume.lexicon import GARBLED_DASH, WORD, phrases
from rolefit.resume.lines import Range, TextLine, between
from rolefit.resume.places import is_place
from rolefit.resume.profile import Fact
from rolefit.resume.work import ORGANISATIONS, PLACEHOLDER

_MOST_WORDS = 12
_MOST_LINES = 60
_SAYS_SO = re.compile(r"certif|licen[cs]|zertifi|accreditation")
_KNOWN = phrases("work", "credentials")
_NOT_HELD = phrases("work", "not_held")
_DETAIL = re.compile(
    r"(?:issued|expires?|expiry|valid|credential|id|no|number|since|present|current|active|completed|obtained)\b"
    r"|state of |(?:licen[cs]e|certificate|certification)s? ?(?:$|#|no\b|number|id\b)"
)
_BREAK = re.compile(
    rf"{PLACEHOLDER}|{GARBLED_DASH}|,(?![^()]*\))|[;|•·\t*:]|  +| - (?!\w+$)| (?:by|from) |(?<=\w{{4}})\.(?= |$)"
)


def find_certificates(lines: list[TextLine], heading: str) -> list[Fact]:
    """The certificates in a section. Under a folded `heading` such as "training", each must say that it is one."""
    listed = bool(_SAYS_SO.search(heading)) and "educ" not in heading
    return [fact for line in lines[:_MOST_LINES] for fact in _in_line(line, listed)]


def _in_line(line: TextLine, listed: bool) -> Iterator[Fact]:
    folded = line.folded[:400]
    if not (listed or _SAYS_SO.search(folded) or _KNOWN.search(folded)):
        return
    if is_heading(line.text):
        return
    is_sentence = folded.endswith(".") and sum(word.islower() for word in line.text.split()) > 2
    cells = list(_cells(folded, line.marker))
    named = [bool(_SAYS_SO.search(folded, *cell) or _KNOWN.search(folded, *cell)) for cell in cells]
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
            and not (_DETAIL.match(folded, start, end) or is_place(folded[start:end]))
            and not _NOT_HELD.search(folded, start if number else 0, reach)
            and not levelled_marks(line.text[start:end])
        ):
            yield Fact(text=line.text[start:end], start=line.start + start, end=line.start + end)


def _cells(folded: str, start: int) -> Iterator[Range]:
    folded = without_period(folded)
    for left, right in between(_BREAK.finditer(folded, start), start, len(folded)):
        cell = folded[left:right]
        if cell.count("(") > cell.count(")"):
            cell = cell[: cell.rindex("(")]
        content = cell.strip(" -.").removeprefix("and ").removesuffix(" in")
        if WORD.search(content):
            yield left + cell.index(content), left + cell.index(content) + len(content)
