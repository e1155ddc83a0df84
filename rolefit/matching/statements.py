"""Reads a resume once, whatever the job: its statements, what qualifies each, and where each phrase is mentioned."""

import datetime
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rolefit.matching.assertion import Scope, scopes
from rolefit.matching.model import BlindResume
from rolefit.matching.terms import Token, read_words, weight_of
from rolefit.matching.vocabulary import Phrase, Vocabulary
from rolefit.matching.wording import pattern
from rolefit.resume.headings import read_heading
from rolefit.resume.model import Resume, Span
from rolefit.resume.tenure import PRESENT
from rolefit.retrieval.chunking import Chunk, statements
from rolefit.retrieval.keywords import STOP_WORDS, stem, tokenize

CREDENTIAL = stem("certification")
_TEAM = stem("team")
_ASSERTION_OF_TOPIC = {"interests": "pastime", "references": "referee"}
"""A referee's title is not the applicant's, and a hobby is not a skill."""
_LONGEST_ASIDE = 100
"""Words. A longer section of either kind has probably taken in the next column."""
_UNSEEN = re.compile(r"[*`]+|__|(?<= ) +")
"""Markdown's emphasis, and the gaps that layout and blanking leave: none may part the words of a cue."""
_ITEMISED = re.compile(r"(?: suite)?(?: ?[(:-] ?| )(?:(?:ms|microsoft) )?(?:word|excel|power|outlook|access)", re.I)
"""After a suite's name, it says which of the programs are meant."""
_CAPITALISED_RUN = re.compile(r"[A-Z][a-z]+(?:(?: (?:of|and|&|for))? [A-Z][a-z]+){2,4}")


class Statement(NamedTuple):
    """A bullet, a sentence or a line that stands alone."""

    start: int
    end: int
    section: str
    position: int | None
    """The index of the position that it belongs to."""
    heading: bool
    """It is part of that position's title, employer and dates."""
    repeat: bool
    """An earlier statement has the same words."""
    gist: str
    tokens: list[str]
    scopes: list[Scope]


class Mention(NamedTuple):
    statement: int
    start: int
    end: int
    segment: int
    """Words of one statement with the same number are not parted by a comma or a preposition."""
    implied: bool = False
    """The resume has only a narrower, ordinary word, like "appraisals" for managing staff. Its sense may differ."""


def acronym_key(letters: str) -> str:
    return f"^{letters.lower()}"


def spelled_key(letters: str) -> str:
    return f"~{letters.lower()}"


def gist(resume: Resume, part: Chunk) -> str:
    """What is embedded of a statement. Dates are left out, since they tell of age and of gaps, and not of skill."""
    number = resume.position_at(part.start)
    held = None if number is None else resume.positions[number]
    title = " ".join(held.title.split()) if held and part.start < held.heading_end else ""
    text = title if title and title in part.text else part.text
    return " ".join(pattern("cues", "resume.date").sub(" ", text).split()) or "-"


def _as_seen(text: str, start: int) -> tuple[str, Sequence[int]]:
    """The text as a reader sees it, and the resume's offset for each of its characters and for its end."""
    unseen = {at for found in _UNSEEN.finditer(text) for at in range(*found.span())}
    offsets = range(start, start + len(text) + 1)
    return (_UNSEEN.sub("", text), [at for at in offsets if at - start not in unseen]) if unseen else (text, offsets)


class StatementReader:
    """Fills `statements`, and `mentions` by each token and each vocabulary key that the words show."""

    def __init__(self, blind: BlindResume, vocabulary: Vocabulary, as_of: datetime.date) -> None:
        self.resume, self.text, self.vocabulary, self.as_of = blind.resume, blind.text, vocabulary, as_of
        self.statements: list[Statement] = []
        self.mentions: dict[str, list[Mention]] = {}
        self._asides = {span: self._aside(span) for span in self.resume.section_spans}
        self._bundled: list[tuple[str, Mention]] = []
        seen, positions = set[frozenset[str]](), self.resume.positions
        for place, part in enumerate(statements(self.resume, self.text)):
            held = self.resume.position_at(part.start)
            heading = held is not None and part.start < positions[held].heading_end
            text = gist(self.resume, part)
            words = frozenset(text.casefold().split())
            statement = Statement(
                part.start, part.end, part.section, held, heading, words in seen, text, tokenize(text), []
            )
            seen.add(words)
            self.statements.append(statement)
            statement.scopes.extend(self._own(statement) + self._inherited(place) + self._of_section(statement))
            self._index(place, statement)
        named = set(self.mentions)  # what a resume says of a program itself outweighs the name of its suite
        for key, mention in self._bundled:
            if key not in named:
                self.mentions.setdefault(key, []).append(mention)

    def _own(self, statement: Statement) -> list[Scope]:
        text, at = _as_seen(self.text[statement.start : statement.end].replace("\n", " "), statement.start)
        formal = statement.section in ("education", "certifications")
        return [
            Scope(scope.assertion, at[scope.start], at[scope.end], (at[scope.cue[0]], at[scope.cue[1]]))
            for scope in scopes(text, formal=formal, as_of=self.as_of)
            if not (statement.heading and scope.assertion == "others")
        ]

    def _inherited(self, place: int) -> list[Scope]:
        """The assertion of a line such as "Keen to learn:", for the entries listed under it."""
        statement = self.statements[place]
        if ":" in self.text[statement.start : statement.end]:
            return []
        for earlier in range(place - 1, max(-1, place - 7), -1):
            lead_in, below = self.statements[earlier], self.statements[earlier + 1]
            if lead_in.section != statement.section or self.text.count("\n", lead_in.end, below.start) != 1:
                break
            if self.text[lead_in.end - 1] == ":":
                open_ended = [s for s in lead_in.scopes if s.end >= lead_in.end and s.cue[0] >= lead_in.start]
                return [Scope(s.assertion, statement.start, statement.end, s.cue) for s in open_ended]
        return []

    def _of_section(self, statement: Statement) -> list[Scope]:
        """The assertion that a heading such as "Hobbies" gives to all that is under it."""
        span = self.resume.section_span_at(statement.start)
        assertion = span and self._asides.get(span)
        return (
            [Scope(assertion, statement.start, statement.end, (statement.start, statement.start))] if assertion else []
        )

    def _aside(self, span: Span) -> str | None:
        if span.kind != "other" or len(self.text[span.start : span.end].split()) > _LONGEST_ASIDE:
            return None
        line = self.text[span.start : span.end].strip().partition("\n")[0].strip()
        heading = read_heading(line)
        # "Research interests" and "Awards and interests" are not only pastimes.
        if not heading or pattern("cues", "resume.earnest").search(line.partition(":")[0]):
            return None
        return _ASSERTION_OF_TOPIC.get(heading.topic)

    def _index(self, place: int, statement: Statement) -> None:
        text = read_words(self.text, statement.start, statement.end)
        if statement.heading:
            text = [word for word in text if word.token != PRESENT]
        phrases, borrowed = self.vocabulary.in_their_sense(text)
        for number, word in enumerate(text):
            if number not in borrowed and word.key not in STOP_WORDS:
                for key in {word.key, word.token}:
                    self._note(key, place, word, word)
        self._index_spellings(place, statement, text)
        self._index_phrases(place, statement, text, phrases)
        for count in pattern("cues", "resume.headcount").finditer(self.text, statement.start, statement.end):
            word = next(word for word in text if word.end > count.start())
            self._note(_TEAM, place, word, word._replace(end=count.end()))
        if statement.section == "certifications" and all(
            m.statement != place for m in self.mentions.get(CREDENTIAL, [])[-1:]
        ):
            for word in text:
                if weight_of(word.key):
                    self._note(CREDENTIAL, place, word, word)

    def _index_spellings(self, place: int, statement: Statement, text: list[Token]) -> None:
        """Other ways to write a name: its initials, and "Lexis Nexis" for LexisNexis."""
        written = [self.text[word.start : word.end] for word in text]
        for word, raw in zip(text, written, strict=True):
            if 3 <= len(raw) <= 5 and raw.isupper() and word.key not in STOP_WORDS:
                self._note(acronym_key(raw), place, word, word)
        for (word, following), (left, right) in zip(pairwise(text), pairwise(written), strict=True):
            if following.joined and left[0].isupper() and right[0].isupper() and len(left + right) > 6:
                self._note(stem(left + right), place, word, following)
        for run in _CAPITALISED_RUN.finditer(self.text, statement.start, statement.end):
            letters = "".join(c for c in run[0] if c.isupper())
            self.mentions.setdefault(spelled_key(letters), []).append(Mention(place, *run.span(), 0))

    def _index_phrases(self, place: int, statement: Statement, text: list[Token], phrases: list[Phrase]) -> None:
        is_bullet = statement.position is not None and not statement.heading
        for first, last, key in phrases:
            shown = self.vocabulary.shown_by(key) - ({key} if last - first == 1 else set())
            if is_bullet and key in self.vocabulary.names:
                shown -= {CREDENTIAL}  # there "RN" may be anyone's title, unless it is called a licence
            same = self.vocabulary.meanings(key)
            ordinary = same.isdisjoint(self.vocabulary.names)
            for each in shown:
                self._note(each, place, text[first], text[last - 1], implied=ordinary and each not in same)
            parts = self.vocabulary.bundled_in(key) if statement.position is None else []
            if parts and not _ITEMISED.match(self.text, text[last - 1].end):
                suite = Mention(place, text[first].start, text[last - 1].end, text[first].segment)
                self._bundled += [(part, suite) for part in parts]

    def _note(self, key: str, place: int, first: Token, last: Token, *, implied: bool = False) -> None:
        self.mentions.setdefault(key, []).append(Mention(place, first.start, last.end, first.segment, implied))
