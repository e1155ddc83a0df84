"""Cuts a resume into statements (a bullet or a sentence each), and packs those into chunks within each section.

Sizes are counted in words, never in characters, so that the length of a blanked name cannot move a boundary.
"""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from rolefit.resume.headings import is_heading
from rolefit.resume.model import Resume
from rolefit.retrieval.keywords import ABBREVIATIONS

CHUNK_WORDS = 32
"""Statements are packed up to this size. More would blur what a chunk means, and fewer would cost more model calls."""
STATEMENT_WORDS = 45
"""A longer statement is a list, or several sentences run together, and is cut into pieces of `_PIECE_WORDS`."""
_PIECE_WORDS = range(12, 31)

BULLET = re.compile(r"\s*(?:[-–—*+>o]\s|[•·▪▫■□●○◦‣⁃∙►▶➢➤✓✔❖◆\uf000-\uf8ff]|\(?\d{1,2}[.)]\s)\s*")
_SPACED_WORD = re.compile(r"\S{1,100}")
"""A longer run counts as several words, so that a list with no spaces cannot make one endless statement."""
_LINE = re.compile(r"\S(?:[^\n]*\S)?")
_STOP = re.compile(r"(?<!\S)(\S+)[.!?]\s+(?=[^\W\d])")
_GLUED = re.compile(r"(?<=[a-z)]{2}[.;])(?=[A-Z][a-z])")
"""Resume builders often lose the space after a full stop."""
_DOTTED = re.compile(r"\W*(?:\w{1,2}\.)+\w{0,4}")
_BEFORE_LETTER = re.compile(r"(?:,|\b(?:in|and|or|with|using|[Cc]lass)) $")
_UNFINISHED = re.compile(r"(?:,|\b(?:and|or|of|in|with|for|to|the|a|an|using|including|as|on|by))$")


@dataclass(frozen=True, slots=True)
class Chunk:
    start: int
    end: int
    section: str
    text: str


def chunk(resume: Resume, text: str) -> list[Chunk]:
    """Cut `text`, which has the offsets of `resume.text`, into chunks. None spans two sections or two positions."""
    return pack(resume, statements(resume, text))


def pack(resume: Resume, parts: list[Chunk]) -> list[Chunk]:
    """Join neighbouring statements into chunks of up to CHUNK_WORDS words."""
    edges = _boundaries(resume)
    chunks: list[Chunk] = []
    size = 0
    for part in parts:
        words = part.text.count(" ") + 1
        last = chunks[-1] if chunks else None
        if last and size + words <= CHUNK_WORDS and bisect_right(edges, last.start) == bisect_right(edges, part.start):
            chunks[-1] = Chunk(last.start, part.end, last.section, f"{last.text} {part.text}")
            size += words
        else:
            chunks.append(part)
            size = words
    return chunks


def statements(resume: Resume, text: str) -> list[Chunk]:
    """Return each bullet, sentence or line that stands alone, without bullet marks or section headings."""
    openings = {span.start for span in resume.section_spans}
    found = []
    for start, end in pairwise(sorted({0, *_boundaries(resume), len(text)})):
        section = resume.section_at(start)
        if start in openings and (first := _LINE.search(text, start, end)) and _is_bare_heading(first[0]):
            start = first.end()
        for block in _blocks(text, start, end):
            for left, right in (
                piece for sentence in sentences(text, *block) for piece in _split_long(text, *sentence)
            ):
                if any(c.isalnum() for c in text[left:right]):
                    found.append(Chunk(left, right, section, " ".join(text[left:right].split())))
    return found


def sentences(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the range of each sentence between `start` and `end`."""
    for stop in _STOP.finditer(text, start, end):
        word = stop[1]
        # A lone capital is an initial, unless it ends a phrase such as "written in C" or "Python, R".
        initial = len(word) == 1 and not _BEFORE_LETTER.search(text, max(start, stop.start() - 8), stop.start())
        if not (initial or word.lower().lstrip("(") in ABBREVIATIONS or _DOTTED.fullmatch(word)):
            yield start, stop.end(1) + 1
            start = stop.end()
    yield start, end


def continues(before: str, line: str) -> bool:
    """Return True if a line is the wrapped remainder of the one before it."""
    if BULLET.match(line) or before.endswith((".", ":", ";", "!", "?")):
        return False
    return bool(_UNFINISHED.search(before[-12:])) or (line[0].islower() and len(before.split()) >= 5)


def _is_bare_heading(line: str) -> bool:
    return not line.partition(":")[2].strip("*_ ") and is_heading(" ".join(line.split()))


def _boundaries(resume: Resume) -> list[int]:
    """Return the offsets that no chunk may cross."""
    edges = {edge for each in resume.positions for edge in (each.start, each.heading_end, each.end)}
    return sorted(edges | {span.start for span in resume.section_spans})


def _blocks(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Return the range of each line, with wrapped lines joined again."""
    blocks: list[tuple[int, int]] = []
    before = None
    for line in _LINE.finditer(text, start, end):
        if before and text.count("\n", before.end(), line.start()) == 1 and continues(before[0], line[0]):
            blocks[-1] = (blocks[-1][0], line.end())
        else:
            mark = BULLET.match(line[0])
            blocks.append((line.start() + (mark.end() if mark else 0), line.end()))
        before = line
    return blocks


def _split_long(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Part sentences that were run together, and cut a long one, at a comma where there is one."""
    for left, right in pairwise([start, *(found.start() for found in _GLUED.finditer(text, start, end)), end]):
        words, first = [word.span() for word in _SPACED_WORD.finditer(text, left, right)], 0
        while len(words) - first > STATEMENT_WORDS:
            commas = [size for size in _PIECE_WORDS if text[words[first + size - 1][1] - 1] in ",;"]
            size = max(commas, default=_PIECE_WORDS[-1])
            yield words[first][0], words[first + size - 1][1]
            first += size
        if words:
            yield words[first][0], words[-1][1]
