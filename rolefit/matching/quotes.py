"""Where a quote starts and ends, so that it reads well and shows nothing that was blanked."""

import re
from itertools import pairwise

from rolefit.resume.lines import Range

_MARGIN = 8
"""Words kept on either side of what a quote has to show, where its clause is longer."""
_CLAUSE_MARK = re.compile(r"[,;|•·]\s|\t")
_BRACKETS = re.compile(r"\([^()]{0,60}\)")
_PLURAL_PRONOUN = re.compile(r"(?<= )(?:they|them|their|themselves)\b")
_CLOSING_THEM = re.compile(r" them\b")
_PLURAL = re.compile(r"\S \W*(?:[\w-]{2,}(?<![isu])s|staff|people|children|data|team)\b")
"""Not the first word, which may be a verb such as "uses"."""
_LINE_MARKS = re.compile(r"\s*(?:#{1,6} |[>|] )?\s*")
_EMPHASIS = ("**", "__", "*", "`")


def clause_around(text: str, statement: Range, start: int, end: int, *, prose: bool) -> Range:
    """A range of a statement, widened to its clause. A comma in short brackets ends none.

    In prose, the opening words say what was done, and a clause of a word or two is only the head of a list.
    """
    brackets = [found.span() for found in _BRACKETS.finditer(text, *statement)]
    marks = [m for m in _CLAUSE_MARK.finditer(text, *statement) if not any(a < m.start() < b for a, b in brackets)]
    if prose:
        lead_in = start if len(text[statement[0] : start].split()) <= _MARGIN + 4 else 0
        marks = [
            mark
            for mark in marks
            if mark[0][0] != "," or (mark.start() >= lead_in and len(text[statement[0] : mark.start()].split()) > 3)
        ]
    left = max((mark.end() for mark in marks if mark.end() <= start), default=statement[0])
    right = min((mark.start() for mark in marks if mark.start() >= end), default=statement[1])
    before = [word.start() for word in re.finditer(r"\S+", text[left:start])]
    after = [word.end() for word in re.finditer(r"\S+", text[end:right])]
    left += before[-_MARGIN] if len(before) > _MARGIN + 4 else 0
    return left, end + after[_MARGIN - 1] if len(after) > _MARGIN + 4 else right


def clear_stretch(text: str, blind: str, whole: Range, focus: Range) -> Range:
    """The range, or where it holds blanked text, the clear stretch that has most of the focus."""
    start, end = whole
    if closing := _CLOSING_THEM.match(text, end):  # blanked, so the statement seems to end before it
        end = closing.end() if _PLURAL.search(blind, start, end) else end
    if blind[start:end] == text[start:end]:
        return start, end
    # The "them" of "cleaned the tables and loaded them" is blanked like any pronoun, and says nothing of the writer.
    harmless = {
        at
        for pronoun in _PLURAL_PRONOUN.finditer(text, start, end)
        if _PLURAL.search(blind, start, pronoun.start())
        for at in range(*pronoun.span())
    }
    cuts = [start - 1, *(at for at in range(start, end) if blind[at] != text[at] and at not in harmless), end]
    stretches = [(a + 1, b) for a, b in pairwise(cuts) if blind[a + 1 : b].strip()]
    return max(stretches, key=lambda stretch: min(stretch[1], focus[1]) - max(stretch[0], focus[0]))


def trimmed(text: str, start: int, end: int) -> Range:
    """Without white space and Markdown at its ends. Marks inside it stay, since a quote is a span of the resume."""
    opening = _LINE_MARKS.match(text, start, end)
    left, right = opening.end() if opening else start, start + len(text[start:end].rstrip(" \t\n|"))
    for mark in _EMPHASIS:
        piece = text[left:right]
        opens, closes, count = piece.startswith(mark), piece.endswith(mark), piece.count(mark)
        if count % 2 or (count == 2 and opens and closes):
            left, right = left + len(mark) * opens, right - len(mark) * closes
    return (left, right) if left < right else (start, end)
