"""Finds the applicant's name. In doubt it finds none, since a wrong name does more harm than a missing one."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from rolefit.resume.headings import is_heading
from rolefit.resume.kind import is_closing
from rolefit.resume.lexicon import WORD, either, fold, phrases, terms
from rolefit.resume.lines import Range, TextLine
from rolefit.resume.places import is_place
from rolefit.resume.subjects import is_subject
from rolefit.resume.work import ORGANISATIONS, is_occupation

TITLES = terms("privacy/identity", "titles")
PARTICLES = terms("privacy/identity", "particles")
SUFFIXES = terms("privacy/identity", "suffixes")
NAMESAKES = terms("privacy/names", "namesakes")
_MOSTLY_TITLES = terms("privacy/names", "mostly_titles")
_CREDENTIALS = terms("privacy/identity", "credentials")
_NEVER = (
    terms("privacy/names", "never_names")
    | terms("privacy/identity", "private_labels", "address_labels")
    | ORGANISATIONS
)
_NO_PART_OF_IT = re.compile(
    rf"(?:'s )?{phrases('privacy/identity', 'document_titles').pattern}(?: (?:of|for|von|de|di)\b)?"
    rf"|{phrases('privacy/identity', 'relations').pattern}[^|\t]*"
    rf"|\bpage (?:{either(terms('privacy/names', 'page_numbers'))}(?: of \w+)?|\d+ of \d+)\b|\bcontinued\b"
    r"|(?<!\S)[^\s@|]{1,64}@\S+|\b(?:e-?mail|phone|tel|mobile|cell) ?:"
)
_DOCUMENT_TITLE = phrases("privacy/identity", "document_titles")
_TEMPLATE_WORDS = terms("privacy/names", "template_words")
_OTHER_LABEL = re.compile(
    rf"(?:{phrases('privacy/identity', 'private_labels', 'personal_labels', 'address_labels').pattern}"
    r"|\b(?:father|mother|husband|wife|guardian|emergency|referee|reference|visa|kin)\b[^:\t|]{0,20})"
    r"[ .*]*(?:[:\t-]\s*)*$"
)
_ANOTHERS_LABEL = re.compile(
    rf"\W*{either(terms('privacy/names', 'other_roles'))}(?:'?s)?"
    r"(?: contact| details| information| \d)*[ .*]*[:\t-]?\s*"
)
_FACTS = terms("privacy/identity", "facts") | terms("places", "demonyms")
_GREETING = re.compile(r"(?:(?:hi|hello)\W+)?(?:i am|i'm|my name is) ")
_LABELS = {
    kind: re.compile(
        rf"(?:^\W*(?:\d\d?[.)] *)?|[|\t,;] *|  ){either(terms('privacy/identity', f'{kind}_labels'))}"
        r"(?: ?\([^()]{1,40}\))?[* ]*(?::[*\s]*|\t\s*|  +|- |$)"
    )
    for kind in ("name", "given_name", "family_name")
}
_ANY_LABEL = phrases("privacy/identity", "name_labels", "given_name_labels", "family_name_labels")
_CELL = re.compile(
    r"(?:[^\W\d_]|[\u0300-\u036f\u0900-\u0dff.'\"“”]|(?<=\w)-(?=\w)| (?! )|\((?=\w+\) \w)|(?<=\w)\)(?= \w))+"
)
_SPACED = re.compile(r"(?:[^\W\d_]{1,2}(?: ?[.'’-])? {1,4}){3,40}[^\W\d_]{1,2}(?!\w)")  # kerning joins some pairs
_UNSPACED_SCRIPT = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3 ]{2,7}")
_PLACEHOLDER = re.compile(
    r"[\[<{] ?(?:\w+[ _])?name(?: here)? ?[\]>}]|\byour (?:full )?name\b|\bfirst ?(?:name )?last ?name\b(?!:)"
)
_ABSTRACT = tuple(terms("privacy/names", "abstract_endings"))
_TOP_LINES = 6
_MOST_WORDS = 10  # with its particles
_SEARCHED_LINES = 300
# Points: up to 4 for agreeing with the e-mail address, 3 for the largest type, 2 for being in the
# file's name, and up to 3 for standing first.
_SURE = 5
_SIGNED = 8  # A letter may open with its recipient's name and address, but it is signed by its writer.


class Name(NamedTuple):
    text: str
    ranges: tuple[Range, ...]
    """Where it was found."""


class Clues(NamedTuple):
    """What may bear a name out, besides its place in the text."""

    headline: str = ""
    mailbox: str = ""
    """The words before the @ of the applicant's address."""
    file_name: str = ""
    contacts: frozenset[int] = frozenset()
    """The rows that have an e-mail address or a phone number."""


def find_name(lines: list[TextLine], top: list[TextLine], clues: Clues, may_be_letter: bool) -> Name | None:
    """Finds the name. `top` is the lines where personal details stand."""
    mailbox, large = clues.mailbox, "".join(WORD.findall(fold(clues.headline)))
    if labelled := _labelled(top, mailbox):
        return labelled
    places, filed = _places(top), _file_words(clues.file_name)
    best, best_score = None, 1.0
    for row, line in enumerate(lines[:_SEARCHED_LINES]):
        signs = may_be_letter and row > 0 and is_closing(lines[row - 1])
        echoes = best_score < _SURE and (_echoes(line, large, mailbox) or _is_filed(line.folded[:80], filed))
        if (line.start in places or signs or echoes) and not _is_about_another(lines, row):
            for name, weight in _candidates(line, lines[row + 1 : row + 2], mailbox):
                place = weight * (places.get(line.start, 0) + _SIGNED * signs)
                score = _score(name, clues, large, place, _is_filed(fold(name.text), filed))
                if score > best_score and _is_name(name.text, mailbox, alone=score >= _SURE):
                    best, best_score = name, score + name.text.count(" ") / 100
    return best or _single_word(lines, places, clues)


def _score(name: Name, clues: Clues, large: str, place: float, filed: bool) -> float:
    words = WORD.findall(fold(name.text))
    fields = [word for word in words if (len(word) > 5 or place < 3) and is_subject(word) and word not in NAMESAKES]
    abstract = any(map(_is_abstract, words))
    evidence = 2 * _agreement(words, clues.mailbox) + 3 * (len("".join(words)) > 1 and "".join(words) in large)
    evidence += 2 * (filed and not (fields or abstract))
    if len(words) <= 1 and not _UNSPACED_SCRIPT.fullmatch(name.text):
        return evidence + min(place, 3) if evidence else 0
    if not evidence and (fields or not _MOSTLY_TITLES.isdisjoint(words[-1:])):
        return 0
    return 0 if evidence + place < 3 and abstract else evidence + place


def _single_word(lines: list[TextLine], places: dict[int, float], clues: Clues) -> Name | None:
    """A name of one word, where it opens the resume alone, above the contact details."""
    row = next((row for row, line in enumerate(lines[:_TOP_LINES]) if places.get(line.start) == 3), None)
    if row is None or clues.contacts.isdisjoint(range(row + 1, row + 4)) or is_heading(lines[row].text):
        return None
    word = lines[row].folded[lines[row].marker :].strip("#* ")
    if not word.isalpha() or len(word) < 3 or is_subject(word) or word.endswith(_ABSTRACT) or is_occupation(word):
        return None
    name = next(_cells(lines[row], 0), None)
    return name if name and not name.text.islower() and _is_name(name.text, clues.mailbox, alone=True) else None


def _file_words(file_name: str) -> frozenset[str]:
    """The folded words of a name such as "CV_JaneDoe-2024.pdf"."""
    stem = re.sub(r"\.\w{1,5}$", "", unicodedata.normalize("NFC", file_name))
    return frozenset(WORD.findall(fold(f"{stem} {re.sub(r'(?<=[a-z])(?=[A-Z])', ' ', stem)}")))


def _is_filed(folded: str, filed: frozenset[str]) -> bool:
    """True if the file's name has the first and the last of these words."""
    words = WORD.findall(folded.partition(",")[0]) if filed else []
    return 0 < len(words) <= _MOST_WORDS and ({words[0], words[-1]} <= filed or "".join(words) in filed)


def _is_about_another(lines: list[TextLine], row: int) -> bool:
    """True for the line under a label such as "Father's name", and for a template's title."""
    above = lines[row - 1].folded if row and len(lines[row - 1].text) < 30 else ""
    return bool(_OTHER_LABEL.match(above)) or _is_under_another(lines, row) or _is_template_title(lines[row])


def _is_under_another(lines: list[TextLine], row: int) -> bool:
    """True right under a line such as "Father" or "Next of kin", where even "Name:" is not the applicant's."""
    return row > 0 and not lines[row].after_gap and bool(_ANOTHERS_LABEL.fullmatch(lines[row - 1].folded, 0, 60))


def _is_template_title(line: TextLine) -> bool:
    if len(line.text) > 60 or not _DOCUMENT_TITLE.search(line.folded):
        return False
    words = set(WORD.findall(_DOCUMENT_TITLE.sub(" ", line.folded)))
    return (
        len(words - _TEMPLATE_WORDS) < 2 * bool(words & _TEMPLATE_WORDS)
        or not words
        or bool(words & {"sample", "template", "example"})
    )


def _places(top: list[TextLine]) -> dict[int, float]:
    """Scores each of the first lines as a place for the name. From a placeholder such as [NAME] on, none scores."""
    places = {}
    for number, line in enumerate(
        [line for line in top[: _TOP_LINES + 1] if not _is_template_title(line)][:_TOP_LINES]
    ):
        if _PLACEHOLDER.search(line.folded, 0, 200):
            break
        if not line.text.startswith(("•", "- ")) or number == 0:
            places[line.start] = 3 if number == 0 else 2 - number / 10
    return places


def _is_title_word(word: str) -> bool:
    return word in _NEVER or (is_occupation(word) and word not in NAMESAKES)


def _is_abstract(word: str) -> bool:
    return len(word) > 7 and word.endswith(_ABSTRACT)


def _echoes(line: TextLine, large: str, mailbox: str) -> bool:
    """Whether a line further down shares enough with the headline or the e-mail address to be worth reading."""
    if line.marker or not (large or mailbox) or (len(line.text) > 60 and not large):
        return False
    letters, mailbox = "".join(WORD.findall(line.folded, 0, 80)), mailbox.replace(" ", "")
    if large and len(letters) > 1 and (large[:12] in letters or letters in large):
        return True
    return len(mailbox) > 4 and 4 < len(letters) < 40 and (letters[:4] in mailbox or letters[-4:] in mailbox)


def _agreement(words: list[str], mailbox: str) -> float:
    """Scores how well the e-mail address matches the name, from 0 to 2."""
    mailbox = mailbox.replace(" ", "")
    found = [
        word
        for word in words
        if len(word) > 1 and word in mailbox and (len(word) > 3 or mailbox.startswith(word) or mailbox.endswith(word))
    ]
    if len(found) == 1 and len(words) > 1 and mailbox in (words[0][0] + found[0], found[0] + words[-1][0]):
        return 2
    return min(len(found), 2) * 1.0 if len(found) != 1 else 0.5 + (mailbox == found[0]) / 2


def _labelled(top: list[TextLine], mailbox: str) -> Name | None:
    found: dict[str, Name] = {}
    for row, (line, below) in enumerate(zip(top, [*top[1:], None], strict=False)):
        if not _ANY_LABEL.search(line.folded, 0, 200) or _is_under_another(top, row):
            continue
        for kind, pattern in _LABELS.items():
            if kind not in found and (label := pattern.search(line.folded, 0, 200)):
                source, start = (below, 0) if label.end() == len(line.text) and below else (line, label.end())
                name = _spaced(source, start, mailbox) or next(_cells(source, start), None)
                if (
                    name
                    and not _PLACEHOLDER.match(source.folded, start)
                    and name.ranges[0][0] - source.start - start < 8
                    and _is_name(name.text, mailbox, alone=True, labelled=True)
                ):
                    found[kind] = name
    parts = [found[kind] for kind in ("given_name", "name", "family_name") if kind in found]
    if "name" in found and " " in found["name"].text and len(parts) != 2:
        return found["name"]
    words = dict.fromkeys(word for part in parts for word in part.text.split())
    return Name(" ".join(words), tuple(span for part in parts for span in part.ranges)) if parts else None


def _candidates(line: TextLine, following: list[TextLine], mailbox: str) -> Iterator[tuple[Name, float]]:
    """Yields each possible name in this line, with a weight for its place in the line."""
    if is_heading(line.text):
        return
    spaced = _spaced(line, 0, mailbox)
    cells = [spaced] if spaced else list(_cells(line, 0))[:4]
    cells = [cell for cell in cells if not _OTHER_LABEL.search(line.folded, 0, cell.ranges[0][0] - line.start)]
    cells = [cell for cell in cells if not _ANOTHERS_LABEL.fullmatch(line.folded, 0, cell.ranges[0][0] - line.start)]
    cells = [cell for cell in cells if not line.text.endswith("(", 0, cell.ranges[0][0] - line.start)]
    for number, cell in enumerate(cells):
        yield cell, 1 if number == 0 else 0.6
    if cells and len(words := cells[0].text.split(" ")) > 2:  # a title may follow on the line, with nothing between
        start = cells[0].ranges[0][0]
        for count in (2, 3):
            if count < len(words) and _is_title_word(fold(words[count])):
                text = " ".join(words[:count])
                yield Name(text, ((start, start + len(text)),)), 0
    if cells and " " not in cells[0].text:
        first = cells[0]
        if len(cells) > 1 and cells[1].ranges[0][0] - first.ranges[0][1] <= 3 and not is_place(fold(cells[1].text)):
            comma = "," in line.text[first.ranges[0][1] - line.start : cells[1].ranges[0][0] - line.start]
            pair = (cells[1].text, first.text) if comma else (first.text, cells[1].text)
            if not comma or len(cells[1].text) > 2:
                yield Name(" ".join(pair), first.ranges + cells[1].ranges), 1
        elif len(cells) == 1 and following and _may_wrap(line, following[0], mailbox):
            second = _spaced(following[0], 0, mailbox) or next(_cells(following[0], 0), None)
            if second and len(second.text.split()) <= 2 and second.text.isupper() == first.text.isupper():
                yield Name(f"{first.text} {second.text}", first.ranges + second.ranges), 1


def _may_wrap(line: TextLine, below: TextLine, mailbox: str) -> bool:
    """Whether a name may be set on these two lines. None starts in "Awesome CV" or ends in "Cirebon, Indonesia"."""
    parts = [part.strip() for part in below.folded[:200].split(",")]
    is_address = len(parts) > 1 and is_place(parts[-1]) and parts[0] not in mailbox
    return not (is_heading(below.text) or is_address or _DOCUMENT_TITLE.search(line.folded, 0, 200))


def _spaced(line: TextLine, start: int, mailbox: str) -> Name | None:
    """Reads a letter-spaced name, such as "J O R D A N  R E Y E S"."""
    found = _SPACED.match(line.text, start + len(line.text[start:]) - len(line.text[start:].lstrip("#* ")))
    if not found or sum(len(piece) == 1 for piece in found[0].split()) < 4:
        return None
    words = [word.replace(" ", "") for word in re.split(r"  +|(?<=[a-z]) (?=[A-Z])", found[0])]
    parts = mailbox.split()
    if len(words) == 1 and parts and fold(words[0]).startswith(parts[0]):
        words = [words[0][: len(parts[0])], words[0][len(parts[0]) :]]
    elif len(words) == 1 and parts and fold(words[0]).endswith(parts[-1][1:]) and len(parts[-1]) > 3:
        # "jreyes" has an initial before the surname.
        has_initial = fold(words[0][0]) == parts[-1][0] or not fold(words[0]).endswith(parts[-1])
        cut = len(parts[-1]) - has_initial
        words = [words[0][:-cut], words[0][-cut:]]
    return Name(" ".join(words).strip(), ((line.start + found.start(), line.start + found.end()),))


def _cells(line: TextLine, start: int) -> Iterator[Name]:
    """Each run of words, without a title before it or credentials after it."""
    folded = _NO_PART_OF_IT.sub(lambda found: "|" * len(found[0]), line.folded[:200])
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
    """True if the text could be a person's name. `alone` allows a name of one word."""
    if _UNSPACED_SCRIPT.fullmatch(text):
        return not is_heading(text) and not text.endswith(("简历", "履歴書", "経歴書", "이력서", "师"))
    if max(text) > "\u3000":
        return False
    folded, tokens = fold(text), text.split()
    words = WORD.findall(folded)
    if not (1 if alone else 2) <= len(tokens) <= _MOST_WORDS or not words or max(map(len, words)) < 2:
        return False
    if _FACTS.issuperset(words) or folded in _FACTS:
        return False
    borne_out = _agreement(words, mailbox) >= 2
    proper = [token for token in tokens if fold(token) not in PARTICLES]
    if len(proper) > 5 or not proper or any(re.search(r"\w\w\.\w", token) for token in tokens):
        return False
    if any(token.islower() for token in proper) and not (text.islower() and (borne_out or labelled or alone)):
        return False
    odd = [word for word in words if _is_title_word(word) or word == words[0] == "head"]
    if odd and not (
        len(odd) < len(words) and (labelled or (borne_out and len(words) == 2 and not is_occupation(odd[0])))
    ):
        return False
    return labelled or borne_out or not is_place(folded)
