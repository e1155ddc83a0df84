"""Finds the name of a school in a line about a degree, where only a space may part it from the field."""

import re

from rolefit.resume.lexicon import either, terms
from rolefit.resume.lines import Range
from rolefit.resume.subjects import JOINTS, QUALIFIERS, is_subject
from rolefit.resume.work import SCHOOL

_KNOWN = re.compile(rf"(?<![\w.]){either(terms('work', 'school_names'))}(?![\w.])")
_NO_PART_OF_IT = re.compile(either(terms("work", "beside_schools")))
_SHORTENED = re.compile(r"(?<=\w )(?:hs|high|u)$|(?<!\w)(?:u\.?(?= of )|uc(?= \w))")  # "Hillside High", "U of Tarn"
_WORD = re.compile(r"\S+")
_LINKS = terms("work", "school_links")
_KINDS = terms("work", "school_kinds")


def find_school(text: str, folded: str, cell: Range, after_title: bool) -> Range | None:
    """The school in a stretch of a line that has no punctuation. `after_title`, the stretch may open with a field."""
    found = SCHOOL.search(folded, *cell) or _KNOWN.search(folded, *cell) or _SHORTENED.search(folded, *cell)
    if not found or (found.re is _KNOWN and text[found.start()].islower()):
        return None
    before = [word.span() for word in _WORD.finditer(folded, cell[0], found.start())]
    after = [word.span() for word in _WORD.finditer(folded, found.end(), cell[1])]
    end = _name_end(text, folded, after, found)
    leads = found.re is _KNOWN or found[0] == "uc" or (end > found.end() and folded[slice(*after[0])] in _LINKS)
    leads = leads and found[0] not in ("institute", "academy")  # "Art Institute of Chicago"
    first = len(before)
    while first and _is_in_name(text, folded, before[first - 1]):
        first -= 1
    if after_title:
        first = max(first, _field_length([folded[start:end] for start, end in before], leads))
    while first < len(before) and folded[slice(*before[first])] in _LINKS - {"the"}:
        first += 1
    start = before[first][0] if first < len(before) else found.start()
    generic = found.re is SCHOOL and all(word in _KINDS for word in folded[start : found.start()].split())
    return None if (generic and end == found.end()) or text[start:end].islower() else (start, end)


def _is_in_name(text: str, folded: str, word: Range) -> bool:
    piece = folded[slice(*word)]
    return (text[word[0]].isupper() or piece in _LINKS) and not _NO_PART_OF_IT.fullmatch(piece)


def _name_end(text: str, folded: str, words: list[Range], kind: re.Match[str]) -> int:
    """A name goes on after "University" with "of Leeds" or "Carlos III", and not with a field."""
    end = kind.end()
    if not words or words[0][0] > end + 1:
        return end
    linked, named = folded[slice(*words[0])] in _LINKS, False
    for word in words:
        piece = folded[slice(*word)]
        is_field = is_subject(piece.partition("/")[0])
        if not _is_in_name(text, folded, word) or piece == kind[0] or (is_field and (named or not linked)):
            break
        if piece in _LINKS:
            linked, named = True, False
        else:
            end, named = word[1], named or not is_field
    return end


def _field_length(words: list[str], school_leads: bool) -> int:
    """How many of the words before "University" are the field. `school_leads` in "University of Leeds"."""
    count = 0
    for number, word in enumerate(words):
        parts = re.findall(r"[^\W\d_]+", word)
        if word not in JOINTS and parts and not any(is_subject(part, abbreviated=not number) for part in parts):
            break
        if parts and word not in JOINTS and parts[-1] not in QUALIFIERS:
            count = number + 1
    if count == len(words) and not school_leads:
        return max(count - 1, 0)
    if not count and len(words) > 1 and words[0].endswith(("ical", "civil")):  # "B.E. Mechanical Deccan College"
        return int(words[0] in QUALIFIERS)
    ends = (number + 1 for number, word in enumerate(words[:-1]) if is_subject(word) and word not in QUALIFIERS)
    return max(count, *ends, 0)
