"""A resume as the judge consults it. Reading one is the slow part, so the reading is stored and serves every job."""

import contextlib
import datetime
import zlib
from collections.abc import Callable
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import orjson
from numpy.typing import NDArray

from rolefit.hashing import digest
from rolefit.matching import SCORING_VERSION
from rolefit.matching.assertion import Scope
from rolefit.matching.model import BlindResume
from rolefit.matching.quotes import clause_around, clear_stretch, trimmed
from rolefit.matching.statements import Mention, Statement, StatementReader
from rolefit.matching.vocabulary import Vocabulary
from rolefit.model import Evidence
from rolefit.resume.tenure import months
from rolefit.retrieval.keywords import KeywordIndex

Selection = NDArray[np.bool_]
"""True for some of a resume's statements."""

_DISOWNING = ("negated", "intended", "lapsed", "referee", "pastime")
_STILL_RELEVANT = ("others", "received", "slight")
_OPENING_SECTIONS = ("summary", "other")
_RECENT_STATEMENTS, _SUMMARY_STATEMENTS = 25, 8


class ReadingCache(Protocol):
    def get(self, document_id: str, key: str) -> bytes | None: ...

    def put(self, document_id: str, key: str, reading: bytes) -> None: ...


def _reading(blind: BlindResume, vocabulary: Vocabulary, as_of: datetime.date, cache: ReadingCache | None) -> Any:
    """The statements and the mentions, as JSON gives them. A damaged reading fails its checksum, and is made again."""
    resume, month = blind.resume, f"{as_of:%Y-%m}"
    key = digest(SCORING_VERSION, resume.parser_version, blind.text, vocabulary.digest, month)
    if stored := cache and cache.get(resume.sha256, key):
        with contextlib.suppress(zlib.error, TypeError):
            return orjson.loads(zlib.decompress(stored))
    reader = StatementReader(blind, vocabulary, as_of)
    # A job looks up few of the keys, so each key's mentions stay text until they are wanted.
    mentions = {phrase: orjson.dumps(found, default=list).decode() for phrase, found in reader.mentions.items()}
    reading = orjson.dumps([reader.statements, mentions], default=list)
    if cache:
        cache.put(resume.sha256, key, zlib.compress(reading, 1))
    return orjson.loads(reading)


class Analysis:
    def __init__(
        self, blind: BlindResume, vocabulary: Vocabulary, as_of: datetime.date, cache: ReadingCache | None = None
    ) -> None:
        self.resume, self.text, self.vocabulary, self.as_of = blind.resume, blind.text, vocabulary, as_of
        statements, self._stored_mentions = _reading(blind, vocabulary, as_of, cache)
        self.statements = [Statement._make([*row[:-1], list(map(Scope._make, row[-1]))]) for row in statements]
        self.tenures = [months(position, as_of) for position in self.resume.positions]
        """For each position, its range of month numbers, or None where it has no dates."""
        self._mentions: dict[frozenset[str], dict[int, list[Mention]]] = {}

    def mentions(self, keys: frozenset[str]) -> dict[int, list[Mention]]:
        """Where any of the keys is mentioned, by the statement's index."""
        if keys not in self._mentions:
            found = self._mentions[keys] = {}
            for row in self._rows(keys):
                found.setdefault(row[0], []).append(Mention._make(row))
        return self._mentions[keys]

    def claiming(self, keys: frozenset[str]) -> list[int]:
        """The statements that mention any of the keys, other than to deny or wish for it. One may come twice."""
        return [
            row[0]
            for row in self._rows(keys)
            if not self.statements[row[0]].scopes
            or not (scope := self.scope_of(Mention._make(row)))
            or scope.assertion in _STILL_RELEVANT
        ]

    def _rows(self, keys: frozenset[str]) -> list[list[int]]:
        stored = self._stored_mentions
        return [row for key in sorted(stored.keys() & keys) for row in orjson.loads(stored[key])]

    @cached_property
    def keywords(self) -> KeywordIndex:
        """Repeats are left out, so that saying a thing twice buys nothing."""
        return KeywordIndex([self.statements[place].tokens for place in self.distinct])

    @cached_property
    def distinct(self) -> list[int]:
        return [place for place, statement in enumerate(self.statements) if not statement.repeat]

    @cached_property
    def owned(self) -> Selection:
        """The statements that are not mostly a denial, a wish, a pastime or about a referee."""
        return self.where(
            lambda each: (
                not any(
                    scope.assertion in _DISOWNING
                    and 2 * (scope.end - scope.start + scope.cue[1] - scope.cue[0]) > each.end - each.start
                    for scope in each.scopes
                )
            )
        )

    @cached_property
    def titles(self) -> list[int]:
        """The statements that hold a position's title, the latest position first."""
        held = self.resume.positions
        found = [
            (held[each.position].ended or "", -place)
            for place, each in enumerate(self.statements)
            if each.heading and each.position is not None and each.gist == " ".join(held[each.position].title.split())
        ]
        return [-place for _, place in sorted(found, reverse=True)]

    @cached_property
    def recent(self) -> list[int]:
        """The summary and the latest work, up to a fixed number of statements, so that a longer resume has no more."""
        held = self.resume.positions
        own = [(place, self.statements[place]) for place in self.distinct if self.owned[place]]
        ends = {place: held[each.position].ended or "" for place, each in own if each.position is not None}
        rest = [place for place, each in own if place not in ends and (not ends or each.section in _OPENING_SECTIONS)]
        work = sorted(ends, key=ends.__getitem__, reverse=True)
        return (rest[:_SUMMARY_STATEMENTS] + work if work else rest)[:_RECENT_STATEMENTS]

    @cached_property
    def title_of(self) -> dict[int | None, int]:
        """The statement that holds each position's title."""
        return {self.statements[place].position: place for place in self.titles}

    @cached_property
    def kinds(self) -> dict[str, Selection]:
        """The statements of each kind that the fitted models tell apart."""
        title = np.isin(np.arange(len(self.statements)), self.titles)
        return {
            "title": title,
            "employer": self.where(lambda each: each.heading) & ~title,
            "work": self.where(lambda each: each.section in ("experience", "projects") and not each.heading),
            "skills": self.where(lambda each: each.section == "skills"),
            "summary": self.where(lambda each: each.section == "summary"),
            "schooling": self.where(lambda each: each.section in ("education", "certifications")),
            "fragment": self.where(lambda each: each.gist.count(" ") < 3),
        }

    def where(self, test: Callable[[Statement], bool]) -> Selection:
        return np.fromiter(map(test, self.statements), bool, len(self.statements))

    def text_of(self, place: int) -> str:
        return self.text[self.statements[place].start : self.statements[place].end].replace("\n", " ")

    def scope_at(self, place: int, offset: int) -> Scope | None:
        return next((scope for scope in self.statements[place].scopes if scope.start <= offset < scope.end), None)

    def scope_of(self, mention: Mention) -> Scope | None:
        """The scope that a mention starts in, or that a later cue puts its last word in."""
        if not self.statements[mention.statement].scopes:
            return None
        last = self.scope_at(mention.statement, mention.end - 1)
        return self.scope_at(mention.statement, mention.start) or (
            last if last and last.cue[0] >= mention.end else None
        )

    def is_employer(self, mention: Mention) -> bool:
        """Whether a mention is in a position's heading and outside its title."""
        statement = self.statements[mention.statement]
        if not statement.heading or statement.position is None:
            return False
        title = self.resume.positions[statement.position].title
        at = self.text.find(title, statement.start, statement.end) if title else -1
        short = len(self.text_of(mention.statement).split()) < 12
        return at >= 0 and not at <= mention.start < at + len(title) and short

    def quote(self, place: int, start: int, end: int) -> Evidence:
        """A range of a statement, widened to its clause so that it reads, and stopping short of blanked text."""
        statement = self.statements[place]
        prose = statement.section in ("experience", "projects") and not statement.heading
        clause = clause_around(self.text, (statement.start, statement.end), start, end, prose=prose)
        return self.exact_quote(*clause, (start, end))

    def exact_quote(self, start: int, end: int, focus: tuple[int, int] | None = None) -> Evidence:
        clear = clear_stretch(self.resume.text, self.text, (start, end), focus or (start, end))
        return Evidence.of(self.resume, *trimmed(self.resume.text, *clear))
