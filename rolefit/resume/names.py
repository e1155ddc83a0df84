"""Finds the applicant's name. No name is better than a wrong one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rolefit.resume.headings import is_heading
from rolefit.resume.lexicon import WORD, either, fold, phrases, terms
from rolefit.resume.lines import Line, Range
from rolefit.resume.places import is_place
from rolefit.resume.work import ORGANISATIONS, is_occupation

TITLES = terms("identity", "titles")
PARTICLES = terms("identity", "particles")
SUFFIXES = terms("identity", "suffixes")
NAMESAKES = terms("names", "namesakes")
_CREDENTIALS = terms("identity", "credentials")
_NEVER = terms("names", "never_names") | ORGANISATIONS
_DOCUMENT_TITLE = re.compile(rf"(?:'s )?{phrases('identity', 'document_titles').pattern}(?: (?:of|for|von|de|di)\b)?")
_GREETING = re.compile(r"(?:(?:hi|hello)\W+)?(?:i am|i'm|my name is) ")
_LABELS = {
    kind: re.compile(
        rf"(?:^\W*|[|\t,;] *|  ){either(terms('identity', f'{kind}_labels'))}[* ]*(?::[*\s]*|\t\s*|  +|- |$)"
    )
    for kind in ("name", "given_name", "family_name")
}
_ANY_LABEL = phrases("identity", "name_labels", "given_name_labels", "family_name_labels")
_CELL = re.compile(
    r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff.'\"“”]|(?<=\w)-(?=\w)| (?! )|\((?=\w+\) \w)|(?<=\w)\)(?= \w))+"
)
_SPACED = re.compile(r"(?:[^\W\d_][.'-]? {1,4}){3,40}[^\W\d_](?!\w)")
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3 ]{2,7}")
_TOP_LINES = 6


class Name(NamedTuple):
    text: str
    ranges: tuple[Range, ...]
    """Where it was found."""


def find_name(lines: list[Line], top: list[Line], headline: str, mailbox_words: list[str]) -> Name | None:
    """`top` is the lines where personal details stand, and `mailbox_words` those before the applicant's @."""
    mailbox = " ".join(mailbox_words)
    if labelled := _labelled(top, mailbox):
        return labelled
    large = "".join(WORD.findall(fold(headline)))
    best, best_score = None, 1.0
    places = {line.start: place for place, line in enumerate(top)}
    for row, line in enumerate(lines[:300]):
        letters = "".join(WORD.findall(line.folded[:80])) if large or mailbox else ""
        in_large = bool(large and letters) and (large[:12] in letters or (len(letters) > 1 and letters in large))
        place = places.get(line.start)
        if place is None and not in_large and not (len(letters) < 40 and _echoes(letters, mailbox)):
            continue
        for name, first_cell in _candidates(line, lines[row + 1 : row + 2], mailbox):
            words = WORD.findall(fold(name.text))
            score = 2.0 * _agreement(words, mailbox) + 3 * (in_large and "".join(words) in large)
            if place is not None and place < _TOP_LINES and (len(words) > 1 or _UNSPACED_SCRIPT.fullmatch(name.text)):
                score += (3 if row == 0 else 2 - place / 10) - (not first_cell) / 2
            if score > best_score and _is_name(name.text, mailbox, alone=score >= 5 or (row == 0 and score >= 2)):
                best, best_score = name, score + len(words) / 100
        if best_score >= 7:
            break
    return best


def _echoes(letters: str, mailbox: str) -> bool:
    mailbox = mailbox.replace(" ", "")
    return len(mailbox) > 4 and len(letters) > 4 and (letters[:4] in mailbox or letters[-4:] in mailbox)


def _agreement(words: list[str], mailbox: str) -> float:
    """How far the e-mail address bears the name out, from 0 to 2."""
    mailbox = mailbox.replace(" ", "")
    found = [
        word
        for word in words
        if len(word) > 1 and word in mailbox and (len(word) > 3 or mailbox.startswith(word) or mailbox.endswith(word))
    ]
    if len(found) == 1 and len(words) > 1 and mailbox in (words[0][0] + found[0], found[0] + words[-1][0]):
        return 2
    return min(len(found), 2) * 1.0 if len(found) != 1 else 0.5 + (mailbox == found[0]) / 2


def _labelled(top: list[Line], mailbox: str) -> Name | None:
    found: dict[str, Name] = {}
    for line, below in zip(top, [*top[1:], None], strict=False):
        if not _ANY_LABEL.search(line.folded, 0, 200):
            continue
        for kind, pattern in _LABELS.items():
            if kind not in found and (label := pattern.search(line.folded, 0, 200)):
                source, start = (below, 0) if label.end() == len(line.text) and below else (line, label.end())
                name = _spaced(source, start, mailbox) or next(_cells(source, start), None)
                if (
                    name
                    and name.ranges[0][0] - source.start - start < 8
                    and _is_name(name.text, mailbox, alone=True, labelled=True)
                ):
                    found[kind] = name
    parts = [found[kind] for kind in ("given_name", "name", "family_name") if kind in found]
    if "name" in found and " " in found["name"].text and len(parts) != 2:
        return found["name"]
    words = dict.fromkeys(word for part in parts for word in part.text.split())
    return Name(" ".join(words), tuple(span for part in parts for span in part.ranges)) if parts else None


def _candidates(line: Line, following: list[Line], mailbox: str) -> Iterator[tuple[Name, bool]]:
    """What could be a name in this line, and whether it comes first in it."""
    if is_heading(line.text):
        return
    spaced = _spaced(line, 0, mailbox)
    cells = [spaced] if spaced else list(_cells(line, 0))[:4]
    for number, cell in enumerate(cells):
        yield cell, number == 0
    if cells and " " not in cells[0].text:
        first = cells[0]
        if len(cells) > 1 and cells[1].ranges[0][0] - first.ranges[0][1] <= 3 and not is_place(fold(cells[1].text)):
            comma = "," in line.text[first.ranges[0][1] - line.start : cells[1].ranges[0][0] - line.start]
            words = (cells[1].text, first.text) if comma else (first.text, cells[1].text)
            if not comma or len(cells[1].text) > 2:
                yield Name(" ".join(words), first.ranges + cells[1].ranges), True
        elif len(cells) == 1 and following and not is_heading(following[0].text):  # set on two lines
            second = _spaced(following[0], 0, mailbox) or next(_cells(following[0], 0), None)
            if second and len(second.text.split()) <= 2 and second.text.isupper() == first.text.isupper():
                yield Name(f"{first.text} {second.text}", first.ranges + second.ranges), True


def _spaced(line: Line, start: int, mailbox: str) -> Name | None:
    """Reads "J O R D A N  R E Y E S"."""
    found = _SPACED.match(line.text, start + len(line.text[start:]) - len(line.text[start:].lstrip("#* ")))
    if not found:
        return None
    words = [word.replace(" ", "") for word in re.split(r"  +|(?<=[a-z]) (?=[A-Z])", found[0])]
    if len(words) == 1 and (parts := mailbox.split()) and fold(words[0]).startswith(parts[0]):
        words = [words[0][: len(parts[0])], words[0][len(parts[0]) :]]
    return Name(" ".join(words).strip(), ((line.start + found.start(), line.start + found.end()),))


def _cells(line: Line, start: int) -> Iterator[Name]:
    """Each run of words, without a title before it or credentials after it."""
    folded = _DOCUMENT_TITLE.sub(lambda found: "|" * len(found[0]), line.folded[:200])
    if greeting := _GREETING.match(folded, start):
        start = greeting.end()
    for cell in _CELL.finditer(folded, start):
        before, after = folded[cell.start() - 1 : cell.start()], folded[cell.end() : cell.end() + 1]
        if (
            (before and before in "[<{@_/")
            or (after and after in "]>}@_:/")
            or (before.isdigit() and cell[0][0] == " ")
        ):
            continue  # a placeholder, a label, or part of an address
        words = [word.span() for word in re.finditer(r"\S+", cell[0])]
        bare = [cell[0][a:b].replace(".", "") for a, b in words]
        while len(words) > 1 and bare[0] in TITLES:
            del words[0], bare[0]
        while words and (bare[-1] in _CREDENTIALS or not bare[-1]) and len(words) != 2 - (not bare[-1]):
            del words[-1], bare[-1]
        if words and bare != [""] and not (len(bare) == 1 and bare[0] in _CREDENTIALS):
            first, last = cell.start() + words[0][0], cell.start() + words[-1][1]
            text = line.text[first:last]
            yield Name(
                text if bare[-1] in SUFFIXES or len(bare[-1]) < 2 else text.rstrip("."),
                ((line.start + first, line.start + last),),
            )


def _is_name(text: str, mailbox: str, alone: bool, labelled: bool = False) -> bool:
    """`alone` allows a name of one word."""
    if _UNSPACED_SCRIPT.fullmatch(text):
        return not is_heading(text) and not text.endswith(("简历", "履歴書", "経歴書", "이력서", "师"))
    folded, tokens = fold(text), text.split()
    words = WORD.findall(folded)
    if not (1 if alone else 2) <= len(tokens) <= 7 or not words or max(map(len, words)) < 2:
        return False
    borne_out = _agreement(words, mailbox) >= 2
    proper = [token for token in tokens if fold(token) not in PARTICLES]
    if len(proper) > 5 or not proper or any(re.search(r"\w\w\.\w", token) for token in tokens):
        return False
    if any(token.islower() for token in proper) and not (text.islower() and (borne_out or labelled or alone)):
        return False
    odd = [
        word
        for word in words
        if word in _NEVER or (is_occupation(word) and (word not in NAMESAKES or word == words[0] == "head"))
    ]
    if odd and not (
        len(odd) < len(words) and (labelled or (borne_out and len(words) == 2 and not is_occupation(odd[0])))
    ):
        return False
    return labelled or borne_out or not is_place(folded)
