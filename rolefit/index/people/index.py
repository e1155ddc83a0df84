"""Filling the index of people, answering a query from it, and quoting what matched."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

from rolefit.index.index import ReportProgress, in_batches
from rolefit.index.people.aliases import Aliases
from rolefit.index.people.query import Group, Not, Query, QueryTerm, Years, leaves
from rolefit.index.people.words import BREAK, Columns, Word, is_ambiguous, line_around, tokens_of
from rolefit.model import Evidence
from rolefit.resume.lines import Range, merged
from rolefit.resume.model import Resume
from rolefit.store import Store
from rolefit.store.people import Phrase

_BATCH = 100
_QUOTE_REACH = 110
_LEVELS = {level: level for level in ("associate", "bachelor", "master", "doctorate")}
_LEVELS |= {"doctoral": "doctorate", "phd": "doctorate"}


class Quote(Evidence):
    matches: list[tuple[int, int]]
    """Where in the resume's text the words that were asked for start and end."""


async def index_people(store: Store, documents: Collection[str], progress: ReportProgress) -> None:
    """Index those of the documents that are new."""

    def add(batch: list[str]) -> None:
        store.people.add({document: _row(resume) for document, resume in store.documents.resumes(batch).items()})

    await in_batches("Indexing words", sorted({*documents} - store.people.rows().keys()), _BATCH, add, progress)


def _row(resume: Resume) -> dict[str, str]:
    columns = Columns(resume)
    return {name: " ".join(word.token for word in columns.words(name)) for name in columns.names}


class Search:
    """One query. `years` has each row that is to be searched, with the person's total years if those are known.

    A `blind` search does not see what identifies a person.
    """

    def __init__(
        self, store: Store, aliases: Aliases, query: Query, years: Mapping[int, float | None], *, blind: bool
    ) -> None:
        self._store, self._query, self._years, self._blind = store, query, years, blind
        asked = list(leaves(query))
        terms = dict.fromkeys(leaf for leaf, _ in asked if isinstance(leaf, QueryTerm))
        self.aliases = {term: aliases.of(term.text) if _takes_aliases(term) else [] for term in terms}
        self._phrases = {term: self._phrases_for(term) for term in terms}
        self._wanted = list(dict.fromkeys(leaf for leaf, wanted in asked if wanted and isinstance(leaf, QueryTerm)))
        self._rows = {term: store.people.having(phrases) for term, phrases in self._phrases.items()}
        self.fields = list(dict.fromkeys(filter(None, (_field(leaf) for leaf, _ in asked))))

    def matches(self) -> list[int]:
        """Those with the most of the terms come first, and a term in a title counts twice. Ties keep their order."""
        found, counts = self._evaluate(self._query), Counter[int]()
        for term in self._wanted:
            counts.update(self._rows[term] & found)
            if term.field is None:
                titles = [each._replace(columns=("title",)) for each in self._phrases[term]]
                counts.update(self._store.people.having(titles) & found)
        return sorted(filter(found.__contains__, self._years), key=counts.__getitem__, reverse=True)

    def absent(self) -> list[QueryTerm]:
        """The terms that were asked for, and that nobody has."""
        return [term for term in self._wanted if self._years.keys().isdisjoint(self._rows[term])]

    def unknown(self, field: str) -> int:
        """The number of people of whom this field could not be read."""
        if field == "years":
            return sum(years is None for years in self._years.values())
        return len(self._years.keys() - self._store.people.having([Phrase((field,), (BREAK,))]))

    def quotes(self, row: int, resume: Resume) -> list[Quote]:
        """For each term that this person has, the line in which it first stands."""
        columns, lines = Columns(resume), dict[Range, list[Range]]()
        for term in self._wanted:
            if row in self._rows[term] and (found := _first(columns, self._phrases[term])):
                shared = (each for each in lines if each[0] <= found[0] and found[1] <= each[1])
                lines.setdefault(next(shared, line_around(resume.text, *found, _QUOTE_REACH)), []).append(found)
        return [Quote(**dict(Evidence.of(resume, *each)), matches=merged(lines[each])) for each in sorted(lines)]

    def _evaluate(self, query: Query) -> set[int]:
        match query:
            case QueryTerm():
                return self._rows[query]
            case Years(least=least, most=most):
                return {row for row, years in self._years.items() if years is not None and least <= years <= most}
            case Not(operand):
                return self._years.keys() - self._evaluate(operand)
            case Group(operator, operands):
                first, *others = map(self._evaluate, operands)
                return first.intersection(*others) if operator == "AND" else first.union(*others)

    def _phrases_for(self, term: QueryTerm) -> list[Phrase]:
        in_text = term.field in (None, "skill")
        anywhere = ("body", "headings") if self._blind else ("body", "headings", "identity")
        columns = ("body",) if term.field == "skill" else (term.field,) if term.field else anywhere
        phrases = []
        for name in (term.text, *self.aliases[term]):
            tokens = tokens_of(name, breaks=in_text)
            # Whoever types golang or skill:go wants the language, and not each "go to market".
            means_a_skill = in_text and not term.prefix and (term.field or name != term.text)
            named = means_a_skill and len(tokens) == 1 and is_ambiguous(tokens[0])
            phrases.append(Phrase(("names",) if named else columns, tokens, term.prefix))
        plain = "".join(token for token in phrases[0].tokens if token != "degree").removesuffix("s")
        if term.field == "degree" and not term.literal and plain in _LEVELS:
            phrases.append(Phrase(("level",), (_LEVELS[plain],)))
        return phrases


def _takes_aliases(term: QueryTerm) -> bool:
    return not term.literal and not term.prefix and term.field not in ("employer", "location")


def _field(leaf: QueryTerm | Years) -> str | None:
    """The part of the profile that a term is sought in, if any."""
    return "years" if isinstance(leaf, Years) else None if leaf.field == "skill" else leaf.field


def _first(columns: Columns, phrases: Sequence[Phrase]) -> Range | None:
    for column in columns.names:
        sought = [each for each in phrases if column in each.columns]
        if sought and (found := _find(columns.words(column), sought)):
            return found
    return None


def _find(words: Iterable[Word], phrases: Sequence[Phrase]) -> Range | None:
    seen: list[Word] = []
    endings = tuple(each.tokens[-1] for each in phrases)
    for word in words:
        seen.append(word)
        if word.token.startswith(endings):
            for _, tokens, prefix in phrases:
                run = seen[-len(tokens) :]
                last = word.token[: len(tokens[-1])] if prefix else word.token
                if (*(each.token for each in run[:-1]), last) == tokens:
                    return run[0].start, word.end
    return None
