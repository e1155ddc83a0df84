"""Finds the town and region where the applicant lives, among their contact details."""

import re

from rolefit.resume.lexicon import WORD, either, phrases, terms
from rolefit.resume.lines import Range, TextLine
from rolefit.resume.places import REGION_CODES, is_place
from rolefit.resume.profile import Fact
from rolefit.resume.work import is_occupation

_LIVES = re.compile(
    r"(?<!\w)(?:(?:home|current|permanent|postal|mailing) )?"
    rf"{either(terms('privacy/identity', 'address_labels'))}(?: ?[:\t]|(?<= in) )\s*"
)
_ORIGIN = re.compile(
    rf"{phrases('privacy/identity', 'private_labels', 'born').pattern}|\b(?:hometown|citizen|passport|relocat|visa)"
)
_STREET = re.compile(
    rf"(?<!\w){either(terms('places', 'street_words') - {'st'})}(?!\w)|\bst\.?$"  # not "St Albans"
    rf"|\w{{3}}{either(terms('places', 'street_endings') - {'ring'})}\b"
)
_CELL = re.compile(r"(?:[^|•·●▪◆♦⋄;\t \n]| (?![ \t]|[-/] )|(?<=,)\n)+")
_PART = re.compile(r"[^\s,()](?:[^,()]*[^\s,()])?")
_POSTCODE = r"(?:\d{4,6}(?:-\d{3,4})?|\d\d-\d{3}|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d)"
_TOWN = re.compile(
    rf"\W*(?P<before>{_POSTCODE}(?: [a-z]{{2}}(?= ))? )?(?P<town>[^\W\d_][^\d@:/\[\]_]*?)"
    rf"(?P<after>[ -]+{_POSTCODE})?\.?"
)
_MOST_WORDS = 4


def find_location(text: str, folded: str, lines: list[TextLine], identity: list[Range]) -> Fact | None:
    """Only what is blinded as an address counts.

    `lines` are those with personal details, and `folded` has tabs in the place of the name, e-mail address and phones.
    """
    for line, above in zip(lines, [None, *lines], strict=False):
        if above and (above.text.endswith(",") or _labels_an_origin(above)):
            continue
        for cell in _CELL.finditer(folded, line.start, min(len(folded), line.start + 400)):
            if cell.start() >= line.end:
                break
            label = _LIVES.search(folded, line.start, cell.end())
            labelled = label is not None and not WORD.search(folded, label.end(), cell.start())
            start = max(cell.start(), label.end()) if label and labelled else cell.start()
            if _ORIGIN.search(folded, start if labelled else max(line.start, cell.start() - 20), cell.end()):
                continue
            parts = [part.span() for part in _PART.finditer(folded, start, cell.end())]
            found = _place(text, folded, parts, labelled)
            if found and any(left < found[1] and found[0] < right for left, right in identity):
                return Fact.of(text, *found)
    return None


def _labels_an_origin(line: TextLine) -> bool:
    return bool(_ORIGIN.fullmatch(line.folded.rstrip(": "))) and "address" not in line.folded


def _place(text: str, folded: str, parts: list[Range], labelled: bool) -> Range | None:
    """The last run of an address's parts that are names of places, without postcodes at its ends."""
    run: list[Range] = []
    sure = False
    for start, end in parts:
        found = _TOWN.fullmatch(folded, start, end)
        if not found or not _may_be_place(text[slice(*found.span("town"))], found["town"]):
            if sure:
                break
            run = []
            continue
        code = text[slice(*found.span("town"))].rpartition(" ")[2]
        known = is_place(found["town"]) or (
            code.isupper() and code.lower() in REGION_CODES and (len(found["town"]) > 3 or bool(run))
        )
        if sure and not known:
            break
        run = [*(run if sure else run[-1:]), found.span("town")] if not found["before"] else [found.span("town")]
        sure = sure or known or bool(found["before"] or found["after"])
    return (run[0][0], run[-1][1]) if run and (sure or labelled) else None


def _may_be_place(shown: str, folded: str) -> bool:
    words = shown.split()
    return (
        len(words) <= _MOST_WORDS
        and not is_occupation(folded.rpartition(" ")[2])
        and not words[0].islower()
        and not words[-1].islower()
        and not _STREET.search(folded)
    )
