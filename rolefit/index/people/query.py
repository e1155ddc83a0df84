"""A Boolean query, read into a tree.

query   = all (OR all)*
all     = operand ([AND] operand)*
operand = NOT operand | [field:] (word | "phrase" | "(" query ")")
"""

import dataclasses
import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from rolefit.errors import RolefitError
from rolefit.index.people.words import tokens_of
from rolefit.text import line

FIELDS = ("title", "employer", "skill", "degree", "location", "years")
MOST_CHARACTERS = 2000
_DEEPEST = 40
_SHOWN_AROUND = 36

_QUOTES = '"“”„«»'
_LETTER = rf"(?:(?!&&)[^\s,;|(){_QUOTES}])"
_PART = re.compile(
    rf"""(?P<open>\() | (?P<close>\))
    | (?P<phrase>[{_QUOTES}][^{_QUOTES}]*[{_QUOTES}]\*? | ['‘](?=\w)(?:[^'‘’{_QUOTES}]|(?<=\w)['’](?=\w))*+['’]\*?)
    | (?P<unclosed>[{_QUOTES}])
    | (?P<AND>&&|(?:and|&)(?!{_LETTER})) | (?P<OR>\|\|?|or(?!{_LETTER})) | (?P<NOT>not(?!{_LETTER})|[-–!](?=[^\s,;)]))
    | (?P<field>[a-z]+:(?!//)) | (?P<word>{_LETTER}+)""",
    re.IGNORECASE | re.VERBOSE,
)
_NUMBER = r"(\d{1,3}(?:\.\d+)?)"


class QueryError(RolefitError):
    """A malformed query. Its message ends with the query and a mark under the fault."""

    def __init__(self, problem: str, query: str, at: int) -> None:
        first = max(0, at - _SHOWN_AROUND)
        before = "…" * bool(first) + query[first:at]
        after = query[at : at + _SHOWN_AROUND] + "…" * (len(query) > at + _SHOWN_AROUND)
        self.problem, self.pointer = problem, f"{before}{after}\n{' ' * len(before)}^"
        super().__init__(f"Cannot read the query at character {at + 1}. {problem}\n{self.pointer}")


@dataclasses.dataclass(frozen=True)
class QueryTerm:
    text: str
    field: str | None = None
    prefix: bool = False
    literal: bool = False
    """One word in quotation marks, which asks for no aliases."""

    def __str__(self) -> str:
        text = self.text + "*" * self.prefix
        quoted = self.literal or not re.fullmatch(rf"(?![-–!'‘]|[A-Za-z]+:){_LETTER}+", text)
        return (f"{self.field}:" if self.field else "") + (f'"{text}"' if quoted else text)


@dataclasses.dataclass(frozen=True)
class Years:
    """Both limits count."""

    written: str
    least: float = 0
    most: float = math.inf

    def __str__(self) -> str:
        return f"years:{self.written}"


@dataclasses.dataclass(frozen=True)
class Not:
    operand: "Query"

    def __str__(self) -> str:
        return f"NOT {_bracketed(self.operand)}"


@dataclasses.dataclass(frozen=True)
class Group:
    operator: str
    operands: tuple["Query", ...]

    def __str__(self) -> str:
        return f" {self.operator} ".join(map(_bracketed, self.operands))


Query = QueryTerm | Years | Not | Group


def _bracketed(query: Query) -> str:
    return f"({query})" if isinstance(query, Group) else str(query)


def leaves(query: Query, wanted: bool = True) -> Iterator[tuple[QueryTerm | Years, bool]]:
    """Each term, and whether it is asked for or ruled out."""
    if isinstance(query, Group):
        for operand in query.operands:
            yield from leaves(operand, wanted)
    elif isinstance(query, Not):
        yield from leaves(query.operand, not wanted)
    else:
        yield query, wanted


def parse_query(query: str) -> Query:
    return _Parser(line(query)).whole()


class _Part(NamedTuple):
    kind: str
    text: str
    at: int


class _Parser:
    def __init__(self, query: str) -> None:
        self._query = query
        parts = [_Part(found.lastgroup or "", found[0], found.start()) for found in _PART.finditer(query)]
        self._waiting = [_Part("end", "", len(query)), *reversed(parts)]
        self._last: _Part | None = None

    def whole(self) -> Query:
        if len(self._query) > MOST_CHARACTERS:
            raise QueryError(f"It is over {MOST_CHARACTERS:,} characters. Shorten it.", self._query, MOST_CHARACTERS)
        query = self._any(None, 0)
        if self._next.kind != "end":
            raise self._error("This bracket was never opened. Remove it, or add a ( before it.", self._next)
        return query

    @property
    def _next(self) -> _Part:
        return self._waiting[-1]

    def _take(self, kind: str) -> _Part | None:
        if self._next.kind != kind:
            return None
        self._last = self._waiting.pop()
        return self._last

    def _error(self, problem: str, part: _Part, offset: int = 0) -> QueryError:
        return QueryError(problem, self._query, part.at + offset)

    def _any(self, field: str | None, depth: int) -> Query:
        operands = [self._all(field, depth)]
        while self._take("OR"):
            operands.append(self._all(field, depth))
        return Group("OR", tuple(operands)) if operands[1:] else operands[0]

    def _all(self, field: str | None, depth: int) -> Query:
        operands = [self._operand(field, depth)]
        while self._take("AND") or self._next.kind not in ("OR", "close", "end"):
            operands.append(self._operand(field, depth))
        return Group("AND", tuple(operands)) if operands[1:] else operands[0]

    def _operand(self, field: str | None, depth: int) -> Query:
        if depth > _DEEPEST:
            raise self._error("The query is nested too deeply. Use fewer brackets.", self._next)
        if self._take("NOT"):
            return Not(self._operand(field, depth + 1))
        if part := self._take("field"):
            if (name := part.text[:-1].lower()) not in FIELDS:
                fields = ", ".join(f"{each}:" for each in FIELDS)
                raise self._error(f"There is no field {part.text} The fields are {fields}.", part)
            if field:
                raise self._error(f"This field is inside {field}: already. Give each term one field.", part)
            return self._operand(name, depth + 1)
        if part := self._take("open"):
            query = self._any(field, depth + 1)
            if not self._take("close"):
                raise self._error("This bracket is never closed. Add a ) after it, or remove it.", part)
            return query
        if part := self._take("word") or self._take("phrase"):
            return self._years(part) if field == "years" else self._term(part, field)
        raise self._no_operand()

    def _no_operand(self) -> QueryError:
        found, last = self._next, self._last
        if found.kind == "unclosed":
            return self._error("This quotation mark is never closed. Add another after the phrase.", found)
        if found.kind in ("AND", "OR"):
            word = f' To find the word itself, write "{found.text}".' * found.text.isalpha()
            return self._error(f"{found.text} needs a word on each side.{word}", found)
        if last:
            return self._error(f"{last.text} needs a word after it.", last)
        return self._error("It must start with a word, as in: accountant NOT payroll", found)

    def _term(self, part: _Part, field: str | None) -> QueryTerm:
        if re.fullmatch(r"NEAR(?:/\d+)?|(?i:w|near)/\d+", part.text):
            raise self._error('There is no search by nearness. Use AND, or a "phrase".', part)
        quotes = _QUOTES + "'‘’" * (part.kind == "phrase")
        written = part.text.rstrip(f"{quotes}* ")
        if inner := re.search(r"\*|\?\w", written):
            raise self._error("The only wildcard is a * at the end of a word or a phrase.", part, inner.start())
        text, prefix = written.lstrip(f"{quotes} "), "*" in part.text
        if not (tokens := tokens_of(text)):
            raise self._error("There is no letter or digit here to search for. Remove it.", part)
        return QueryTerm(text, field, prefix, part.kind == "phrase" and len(tokens) == 1 and not prefix)

    def _years(self, part: _Part) -> Years:
        text = part.text.strip(_QUOTES).replace(" ", "")
        if found := re.fullmatch(rf"(>=?|<=?)?{_NUMBER}|{_NUMBER}\+", text):
            sign, number = found[1] or ">=", float(found[2] or found[3])
            limit = number if "=" in sign else math.nextafter(number, math.inf if sign == ">" else -math.inf)
            written = f"{sign}{number:g}"
            return Years(written, least=limit) if ">" in sign else Years(written, most=limit)
        if (found := re.fullmatch(rf"{_NUMBER}(?:[-–]|\.\.){_NUMBER}", text)) and float(found[1]) <= float(found[2]):
            return Years(text, float(found[1]), float(found[2]))
        raise self._error("Write the years as years:5 (five or more), years:3-6, years:>10 or years:<2.", part)
