"""A resume's words, as Boolean search indexes them. Case and accents are folded, and nothing is stemmed.

A change to the tokens or the columns needs a migration that empties the table `people`.
"""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from rolefit.matching import wording
from rolefit.matching.terms import name_key, read_words
from rolefit.resume.degree_titles import implied_field
from rolefit.resume.lines import Range, merged
from rolefit.resume.model import Resume, blank
from rolefit.resume.profile import Degree, Fact
from rolefit.resume.subjects import spelled_out

BREAK = "_"
"""The token that a phrase cannot cross, so that "sewing machine, learning Welsh" is not machine learning."""

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Japanese and Chinese have no spaces: a character is a token
_MARKS = "\u0300-\u036f\u0900-\u0963\u0980-\u0dff"  # accents and Indic vowel signs, which \w leaves out
_TOKEN = re.compile(
    rf"""(?![ ]) (?: [a-z]++(?![\w+\#&.{_MARKS}])                # a shortcut for plain words
    | c\+\+ | [cf]\# | (?:a|security|network|linux)\+(?!\w) | [a-z]{{1,2}}&[a-z]\b
    | (?:@|www\.|//)[\w.-]{{1,60}}\.net\b | \.net\b                # an address at comcast.net is not .NET
    | (?:[a-z]{{1,2}}\.){{1,5}}[a-z]{{1,2}}\b | [bm]\.(?:tech|com|eng|arch|phil|pharm)\b   # Ph.D. is PhD
    | [a-z]{{3,}}(?=\d+\b)                                       # a version or a standard's number: html5, iso9001
    | [{_UNSPACED}] | (?:[^\W_{_UNSPACED}]|[{_MARKS}])+ | &
    | ([,;:|•·▪●()\[\]\t!?] | (?<=\w{{5}})\.(?=\s) | \n[^\S\n]*+(?=[\n*–—-])) )""",
    re.IGNORECASE | re.VERBOSE,
)
_NOT_IN_A_TOKEN = re.compile(r"[@/ \u0300-\u036f-]|(?!^\.net$)\.")
_NEAR = 80


class Word(NamedTuple):
    token: str
    start: int
    end: int


@lru_cache(maxsize=100_000)
def _token(written: str) -> str:
    return "and" if written == "&" else _NOT_IN_A_TOKEN.sub("", unicodedata.normalize("NFKD", written).casefold())


def words_in(text: str, ranges: Iterable[Range], *, breaks: bool = True) -> Iterator[Word]:
    """The words in these parts of a text. A `BREAK` ends each part, and with `breaks` each item or sentence too."""
    for start, end in ranges:
        last = BREAK
        for found in _TOKEN.finditer(text, start, end):
            token = BREAK if found.lastindex else _token(found[0])
            if token and (token != BREAK or (breaks and last != BREAK)):
                last = token
                yield Word(token, *found.span())
        if last != BREAK:
            yield Word(BREAK, end, end)


def tokens_of(text: str, *, breaks: bool = True) -> tuple[str, ...]:
    """A query's term as the index would hold it."""
    return tuple(word.token for word in words_in(text, [(0, len(text))], breaks=breaks))[:-1]


def is_ambiguous(token: str) -> bool:
    """Whether a word is both a skill's name and an everyday word, as Go and Access are."""
    return token in wording.words("ambiguous")


def line_around(text: str, start: int, end: int, reach: int) -> Range:
    """The lines that hold a range, from their first word, and no further than `reach` from it."""
    first, last = max(start - reach, 0), min(end + reach, len(text))
    first = max(first, text.rfind("\n", first, start) + 1)
    if first and text[first - 1] != "\n":
        first = text.find(" ", first, start) + 1 or start
    while first < start and not text[first].isalnum():
        first += 1
    if (line_end := text.find("\n", end, last + 1)) >= 0:
        return first, line_end
    return first, last if last == len(text) else max(text.rfind(" ", end, last), end)


def _organisations(resume: Resume) -> list[Range]:
    profile = resume.profile
    return _ranges([*(each.employer for each in profile.positions), *(each.school for each in profile.degrees)])


def _ranges(facts: Iterable[Fact | None]) -> list[Range]:
    return [(fact.start, fact.end) for fact in facts if fact]


def _body(resume: Resume) -> Iterator[Word]:
    hidden = merged([*resume.identity_ranges, *_organisations(resume)])
    starts, ends = [0, *(end for _, end in hidden)], [*(start for start, _ in hidden), len(resume.text)]
    return words_in(resume.text, zip(starts, ends, strict=True))


def _lines(text: str, ranges: list[Range]) -> Iterator[Word]:
    return words_in(text, merged(line_around(text, start, end, _NEAR) for start, end in ranges))


def _names(resume: Resume, body: Iterable[Word]) -> Iterator[Word]:
    for word in body:
        if is_ambiguous(word.token):
            near = read_words(resume.text, *line_around(resume.text, word.start, word.end, _NEAR))
            if any(each.start == word.start and each.key == name_key(word.token) for each in near):
                yield word


def _facts(resume: Resume, facts: Iterable[Fact | None]) -> Iterator[Word]:
    return words_in(resume.text, _ranges(facts), breaks=False)


def _finished(resume: Resume) -> list[Degree]:
    return [each for each in resume.profile.degrees if each.is_finished(date.today())]


def _degrees(resume: Resume) -> Iterator[Word]:
    """Each as it is written, and with its field in full: "Mech. Engg" is mechanical engineering, and a BSN nursing."""
    for degree in _finished(resume):
        name, field, ranges = degree.name, degree.field, _ranges(degree.named_by)
        if field and 0 <= field.start - name.end <= len(" degree in "):
            ranges = [(name.start, field.end)]
        yield from words_in(resume.text, ranges, breaks=False)
        in_full = spelled_out(field.text) if field else implied_field(name.text)
        [(start, end)] = _ranges([field or name])
        yield from (Word(token, start, end) for token in (*tokens_of(in_full, breaks=False), BREAK))


class Columns:
    """A resume's words in each column of the index. Each is cut once, and only as far as it is read."""

    def __init__(self, resume: Resume) -> None:
        text, identity, profile = resume.text, resume.identity_ranges, resume.profile
        body, body_again = itertools.tee(_body(resume))
        self._words: dict[str, Iterator[Word]] = {
            # The whole text is in the first three. A phrase may run into a name, so two of them hold whole lines.
            "body": body,  # without the person's identity, employers and schools
            "headings": _lines(blank(text, identity, "|"), _organisations(resume)),
            "identity": _lines(text, identity),
            "names": _names(resume, body_again),  # the ambiguous words of the body that name a skill there
            "title": _facts(resume, (each.title for each in profile.positions)),
            "employer": _facts(resume, (each.employer for each in profile.positions)),
            "degree": _degrees(resume),
            "level": (Word(each.level, each.name.start, each.name.end) for each in _finished(resume) if each.level),
            "location": _facts(resume, [profile.location]),
        }
        self.names = list(self._words)

    def words(self, column: str) -> Iterator[Word]:
        self._words[column], words = itertools.tee(self._words[column])
        return words
