"""Makes each line hold one requirement: a wish is cut from a must, and a list of alternatives is joined."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import Literal

from rolefit.advert.lines import AdvertLine
from rolefit.advert.wording import heading_kind, label_kind, pattern

Priority = Literal["must", "nice"]

_BRACKETS = re.compile(r"\s*\(([^()]*)\)")
_OUTSIDE_BRACKETS = r"(?![^()]*\))"
_CLAUSE = re.compile(
    rf"""(?: ;\s+(?!or\b|preferably|ideally)(?:and\s+|however,?\s+)?
    | ,\s+(?:but|though|although|while|however,?)\s+(?!not\b|is\b|it\b|highly\b|prefer)
    | ,\s+(?:and|with)\s+(?=(?:an?|you|prior|previous|experience|knowledge)\b)
    | (?:(?<=required)|(?<=essential)|(?<=a\ must))(?:,\s*(?:and\s+|with\s+)?|\s+and\s+|\s+[-–]\s+)(?!or\b|but\b)
    ){_OUTSIDE_BRACKETS}""",
    re.IGNORECASE | re.VERBOSE,
)
_LAST_ITEM = re.compile(rf"(?P<head>.*\S)(?:,| [-–—]) {_OUTSIDE_BRACKETS}(?P<tail>[^,]+)")
_SHORT_ITEM_WORDS = 6


def one_requirement_each(lines: Sequence[AdvertLine]) -> list[AdvertLine]:
    return [part for line in _joined_alternatives(_with_their_wishes(lines)) for part in _wishes_apart(line)]


def stated_priority(text: str) -> Priority | None:
    """Returns the priority that a line's own words give to its main part, if they give one."""
    main = main_part(text)
    if pattern("priority.nice").search(main) or label_kind(text) == "nice":
        return "nice"
    return "must" if pattern("priority.must").search(main) else None


def main_part(text: str) -> str:
    """Leaves out a detail that is only wished for: "Nursing degree (BSN preferred)", "SQL, Postgres preferred"."""
    main = _BRACKETS.sub(lambda found: "" if _wishes_for_something(found[1]) else found[0], text) or text
    parts = _wished_last_item(main)
    return parts[0] if parts else main


def _wishes_for_something(text: str) -> bool:
    """Whether the words name what they wish for. "(highly preferred)" does not, so it is about all of its line."""
    rest, wishes = pattern("priority.nice").subn("", text)
    return bool(wishes and re.search(r"\w", pattern("priority.filler").sub("", rest)))


def _wished_last_item(text: str) -> tuple[str, str] | None:
    """Cuts "Excel, Power BI a plus" in two. In "Word, Excel or Visio preferred" the wish is for the whole list."""
    found = _LAST_ITEM.fullmatch(text)
    if not found or pattern("priority.nice").search(found["head"]) or pattern("priority.list_end").match(found["tail"]):
        return None
    if not _wishes_for_something(_BRACKETS.sub("", found["tail"])):
        return None
    _, comma, last = _BRACKETS.sub("", found["head"]).rpartition(",")
    whole = pattern("priority.whole_end" if pattern("priority.more_kinds").match(found["tail"]) else "priority.whole")
    in_one_list = (comma or re.search(r"\b(?:or|and)\b|&", found["tail"])) and not whole.search(last)
    return None if in_one_list else (found["head"], found["tail"])


def _with_their_wishes(lines: Sequence[AdvertLine]) -> list[AdvertLine]:
    """Joins a remark such as "Preferred, but not required." to the sentence before it, which it is about."""
    joined: list[AdvertLine] = []
    for line in lines:
        is_remark = not line.breaks and line.text.endswith((".", ")")) and pattern("priority.nice").search(line.text)
        if joined and is_remark and not _wishes_for_something(line.text):
            above = joined.pop()
            line = replace(above, text=f"{above.text.rstrip('.')} ({line.text.strip('().')})", end=line.end)
        joined.append(line)
    return joined


def _wishes_apart(line: AdvertLine) -> Iterator[AdvertLine]:
    """Cuts a line such as "Journeyman license required; master license preferred" where its priority changes."""
    clauses = [line.text]
    if age := pattern("requirement.legal_age").match(line.text):
        clauses = [age["age"], line.text[age.end() :].strip()]  # the age is left out later, and the rest must not be
    elif pattern("priority.nice").search(line.text) and label_kind(line.text) != "nice":
        if _are_must_and_wish(cut := _CLAUSE.split(line.text)):
            clauses = cut
        elif (parts := _wished_last_item(line.text)) and not re.search(r"(?i)prefer", parts[1]):
            clauses = list(parts)  # "X, Y preferred" is not cut: Y is nearly always a kind of X
    for place, clause in enumerate(clauses):
        yield replace(line, text=clause, breaks=0 if place else line.breaks)


def _are_must_and_wish(clauses: list[str]) -> bool:
    priorities = [stated_priority(clause) for clause in clauses]
    wishes = [clause for clause, priority in zip(clauses, priorities, strict=True) if priority == "nice"]
    # What follows a wish is mostly a remark on it: "Welding is a plus, but we will train you".
    has_must = priorities[0] != "nice" or "must" in priorities
    return has_must and bool(wishes) and all(map(_wishes_for_something, wishes))


def _joined_alternatives(lines: Sequence[AdvertLine]) -> Iterator[AdvertLine]:
    """Joins "one of the following" with the list below it, since each item alone would be a must."""
    place = 0
    while place < len(lines):
        line, place = lines[place], place + 1
        one_of = pattern("choice.one_of").search(line.text)
        items = _items_below(line, lines[place:]) if one_of else []
        if one_of and len(items) > 1:
            line = replace(line, text=_choice(line.text, one_of, items), end=items[-1].end)
            place += len(items)
        yield line


def _items_below(lead: AdvertLine, lines: Sequence[AdvertLine]) -> list[AdvertLine]:
    if not lines:
        return []
    first = lines[0]
    nested = first.indent > lead.indent or (first.bullet and first.bullet != lead.bullet)

    def belongs(line: AdvertLine) -> bool:
        if line.text.casefold() == "or" or (nested and not line.breaks):
            return True
        if (line.bullet, line.indent) != (first.bullet, first.indent) or heading_kind(line.text):
            return False
        # Where nothing shows the list's end, as in a Word file's text, it ends at an item of another shape.
        return nested or (_shape(line) == _shape(first) and not line.text.endswith(":") and line.breaks <= first.breaks)

    return list(takewhile(belongs, lines))


def _shape(line: AdvertLine) -> tuple[bool, bool]:
    return len(line.text.split()) <= _SHORT_ITEM_WORDS, bool(pattern("lines.opener").match(line.text))


def _choice(lead: str, one_of: re.Match[str], items: list[AdvertLine]) -> str:
    texts = [re.sub(r"(?i)^or\b\W*|(?:[;,]? or)?[\s.;,]*$", "", item.text) for item in items]
    *others, last = [text for text, _ in groupby(filter(None, texts))]
    short = all(_shape(item)[0] and "," not in text for item, text in zip(items, texts, strict=True))
    listed = f"{', '.join(others)} or {last}" if short else "; or ".join([*others, last])
    if pattern("choice.bare").fullmatch(one_of[0].strip(" :.")):
        return f"{lead[: one_of.start()]}{listed}"
    return f"{lead.rstrip(' :.')}: {listed}"
