"""What the judge reads from one resume, whatever the job: its statements, and where each phrase is mentioned."""

import datetime
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rolefit.matching.assertion import Scope, scopes
from rolefit.matching.model import BlindResume
from rolefit.matching.quotes import clause_around, clear_stretch, trimmed
from rolefit.matching.terms import Token, read_words, weight_of
from rolefit.matching.vocabulary import Phrase, Vocabulary
from rolefit.matching.wording import pattern
from rolefit.model import Evidence
from rolefit.resume.dates import PRESENT, months
from rolefit.resume.headings import read_heading
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import Chunk, pack, statements
from rolefit.retrieval.keywords import STOP_WORDS, KeywordIndex, stem

CREDENTIAL = stem("certification")
_TEAM = stem("team")
_ASSERTION_OF_TOPIC = {"interests": "pastime", "references": "referee"}
"""A referee's title is not the applicant's, and a hobby is not a skill."""
_LONGEST_ASIDE = 100
"""Words. A longer section of either kind has probably taken in the next column."""
_UNSEEN = re.compile(r"[*`]+|__|(?<= ) +")
"""Markdown's emphasis, and the gaps that layout and blanking leave: none may part the words of a cue."""
_CAPITALISED_RUN = re.compile(r"[A-Z][a-z]+(?:(?: (?:of|and|&|for))? [A-Z][a-z]+){2,4}")


class Mention(NamedTuple):
    start: int
    end: int
    segment: int


@dataclass(frozen=True, slots=True)
class Statement:
    start: int
    end: int
    section: str
    job: int | None
    """Its place among the resume's positions."""
    heading: bool
    chunk: int
    repeat: bool


def acronym_key(letters: str) -> str:
    return f"^{letters.lower()}"


def spelled_key(letters: str) -> str:
    return f"~{letters.lower()}"


def gist(resume: Resume, chunk: Chunk) -> str:
    """What is embedded of a chunk. Dates are left out, since they tell of age and of gaps, and not of skill."""
    titles = (" ".join(job.title.split()) for job in resume.positions if job.start <= chunk.start < job.heading_end)
    text = next((title for title in titles if title and title in chunk.text), chunk.text)
    return " ".join(pattern("cues", "resume.date").sub(" ", text).split()) or "-"


def _as_seen(text: str, start: int) -> tuple[str, Sequence[int]]:
    """The text as a reader sees it, and the resume's offset for each of its characters and for its end."""
    unseen = {at for found in _UNSEEN.finditer(text) for at in range(*found.span())}
    offsets = range(start, start + len(text) + 1)
    return (_UNSEEN.sub("", text), [at for at in offsets if at - start not in unseen]) if unseen else (text, offsets)


class Profile:
    def __init__(self, blind: BlindResume, vocabulary: Vocabulary, as_of: datetime.date) -> None:
        self.resume, self.text, self.as_of = blind.resume, blind.text, as_of
        self.vocabulary = vocabulary
        parts = statements(self.resume, self.text)
        firsts: dict[frozenset[str], Chunk] = {}
        originals = [firsts.setdefault(frozenset(part.text.casefold().split()), part) for part in parts]
        self.chunks = pack(self.resume, list(firsts.values()))
        """Of the statements without repeats, so that saying a thing twice buys nothing."""
        starts = [chunk.start for chunk in self.chunks]
        self.chunk_at = {start: number for number, start in enumerate(starts)}
        self.statements = [
            self._place(part, bisect_right(starts, original.start) - 1, repeat=original is not part)
            for part, original in zip(parts, originals, strict=True)
        ]
        self.tenures = [months(position, as_of) for position in self.resume.positions]
        self.mentions: dict[str, dict[int, list[Mention]]] = {}
        """By key, then by the statement's place."""
        self.borrowed: dict[int, set[str]] = {}
        """By chunk, the tokens that stand in an idiom and mean something else there."""
        self._scopes: dict[int, list[Scope]] = {}
        self._breadths: dict[frozenset[str], int] = {}
        for place, statement in enumerate(self.statements):
            self._index(place, statement)

    @cached_property
    def keywords(self) -> KeywordIndex:
        return KeywordIndex([chunk.text for chunk in self.chunks])

    @cached_property
    def by_chunk(self) -> dict[int, list[int]]:
        """The places of the statements, by that of their chunk."""
        found: dict[int, list[int]] = {}
        for place, statement in enumerate(self.statements):
            found.setdefault(statement.chunk, []).append(place)
        return found

    def breadth(self, keys: frozenset[str]) -> int:
        """In how many jobs and other sections the applicant claims any of these."""
        if self.mentions.keys().isdisjoint(keys):
            return 0
        if keys not in self._breadths:
            claims = (
                self.statements[place]
                for key in keys
                for place, mentions in self.mentions.get(key, {}).items()
                if not all(self.scope_of(place, mention) for mention in mentions)
            )
            self._breadths[keys] = len({(claim.section, claim.job) for claim in claims if not claim.repeat})
        return self._breadths[keys]

    def text_of(self, place: int) -> str:
        return self.text[self.statements[place].start : self.statements[place].end].replace("\n", " ")

    def scopes_in(self, place: int) -> list[Scope]:
        """With the resume's offsets."""
        if place not in self._scopes:
            statement = self.statements[place]
            text, at = _as_seen(self.text_of(place), statement.start)
            formal = statement.section in ("education", "certifications")
            own = [
                Scope(scope.assertion, at[scope.start], at[scope.end], (at[scope.cue[0]], at[scope.cue[1]]))
                for scope in scopes(text, formal=formal, as_of=self.as_of)
                if not (statement.heading and scope.assertion == "others")
            ]
            self._scopes[place] = own + self._inherited(place) + self._of_section(statement)
        return self._scopes[place]

    def scope_at(self, place: int, offset: int) -> Scope | None:
        return next((scope for scope in self.scopes_in(place) if scope.start <= offset < scope.end), None)

    def scope_of(self, place: int, mention: Mention) -> Scope | None:
        """The scope that a mention starts in, or that a later cue puts its last word in."""
        last = self.scope_at(place, mention.end - 1)
        return self.scope_at(place, mention.start) or (last if last and last.cue[0] >= mention.end else None)

    def is_employer(self, place: int, mention: Mention) -> bool:
        """Whether a mention is in a job's heading and outside its title."""
        statement = self.statements[place]
        if not statement.heading or statement.job is None:
            return False
        title = self.resume.positions[statement.job].title
        at = self.text.find(title, statement.start, statement.end) if title else -1
        return at >= 0 and not at <= mention.start < at + len(title) and len(self.text_of(place).split()) < 12

    def quote(self, place: int, start: int, end: int) -> Evidence:
        """A range of a statement, widened to its clause so that it reads, and stopping short of blanked text."""
        statement = self.statements[place]
        prose = statement.section in ("experience", "projects") and not statement.heading
        clause = clause_around(self.text, (statement.start, statement.end), start, end, prose=prose)
        return self.exact_quote(*clause, (start, end))

    def exact_quote(self, start: int, end: int, focus: tuple[int, int] | None = None) -> Evidence:
        clear = clear_stretch(self.resume.text, self.text, (start, end), focus or (start, end))
        return Evidence.of(self.resume, *trimmed(self.resume.text, *clear))

    def _place(self, part: Chunk, chunk: int, repeat: bool) -> Statement:
        positions = self.resume.positions
        job = next((n for n, held in enumerate(positions) if held.start <= part.start < held.end), None)
        heading = job is not None and part.start < positions[job].heading_end
        return Statement(part.start, part.end, part.section, job, heading, chunk, repeat)

    def _index(self, place: int, statement: Statement) -> None:
        text = read_words(self.text, statement.start, statement.end)
        if statement.heading:
            text = [word for word in text if word.token != PRESENT]
        phrases, borrowed = self.vocabulary.in_their_sense(text)
        for number, word in enumerate(text):
            if number in borrowed:
                self.borrowed.setdefault(statement.chunk, set()).add(word.token)
            elif word.key not in STOP_WORDS:
                for key in {word.key, word.token}:
                    self._note(key, place, word, word)
        self._index_spellings(place, statement, text)
        self._index_phrases(place, statement, text, phrases)
        for count in pattern("cues", "resume.headcount").finditer(self.text, statement.start, statement.end):
            word = next(word for word in text if word.end > count.start())
            self._note(_TEAM, place, word, word._replace(end=count.end()))
        if statement.section == "certifications" and place not in self.mentions.get(CREDENTIAL, ()):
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
            self.mentions.setdefault(spelled_key(letters), {})[place] = [Mention(*run.span(), 0)]

    def _index_phrases(self, place: int, statement: Statement, text: list[Token], phrases: list[Phrase]) -> None:
        is_bullet = statement.job is not None and not statement.heading
        for first, last, key in phrases:
            shown = self.vocabulary.shown_by(key) - ({key} if last - first == 1 else set())
            if is_bullet and key in self.vocabulary.names:
                shown -= {CREDENTIAL}  # there "RN" may be anyone's title, unless it is called a licence
            for each in shown:
                self._note(each, place, text[first], text[last - 1])

    def _note(self, key: str, place: int, first: Token, last: Token) -> None:
        self.mentions.setdefault(key, {}).setdefault(place, []).append(Mention(first.start, last.end, first.segment))

    def _of_section(self, statement: Statement) -> list[Scope]:
        """The mood that a heading such as "Hobbies" gives to all that is under it."""
        if statement.section != "other":
            return []
        span = next(span for span in self.resume.section_spans if span.start <= statement.start < span.end)
        if len(self.text[span.start : span.end].split()) > _LONGEST_ASIDE:
            return []
        line = self.text[span.start : span.end].strip().partition("\n")[0].strip()
        heading = read_heading(line)
        # "Research interests" and "Awards and interests" are not only pastimes.
        if (
            not heading
            or heading.topic not in _ASSERTION_OF_TOPIC
            or pattern("cues", "resume.earnest").search(line.partition(":")[0])
        ):
            return []
        return [
            Scope(
                _ASSERTION_OF_TOPIC[heading.topic], statement.start, statement.end, (statement.start, statement.start)
            )
        ]

    def _inherited(self, place: int) -> list[Scope]:
        """The mood of a line such as "Keen to learn:", for the entries listed under it."""
        statement = self.statements[place]
        if ":" in self.text_of(place):
            return []
        for earlier in range(place - 1, max(-1, place - 7), -1):
            lead_in, below = self.statements[earlier], self.statements[earlier + 1]
            if lead_in.section != statement.section or self.text.count("\n", lead_in.end, below.start) != 1:
                break
            if self.text[lead_in.end - 1] == ":":
                open_ended = [s for s in self.scopes_in(earlier) if s.end >= lead_in.end and s.cue[0] >= lead_in.start]
                return [Scope(s.assertion, statement.start, statement.end, s.cue) for s in open_ended]
        return []
