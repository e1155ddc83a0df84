"""Finds personal details, addresses and their labels, and the separators that they leave behind."""

import re
from collections.abc import Iterator

from rolefit.resume.dates import MONTH
from rolefit.resume.headings import is_heading
from rolefit.resume.lexicon import WORD, either, phrases, terms
from rolefit.resume.lines import Line, Range
from rolefit.resume.places import REGION_CODES, has_street_or_postcode, is_place
from rolefit.resume.work import has_degree, has_occupation

TAKEN = "\0"
"""Stands for each character already known to be identity. Unlike a space, it shows that a label had a value."""

_LONGEST = 400  # A longer line is a paragraph, not a row of details.


def _any(*names: str) -> str:
    return either(terms("identity", *names))


_NAME_LABELS = _any("name_labels", "given_name_labels", "family_name_labels")
_LABEL = re.compile(
    rf"(?<![\w'-])(?:(?P<private>{_any('private_labels')})|(?P<personal>{_any('personal_labels')})"
    rf"|(?P<address>{_any('address_labels')})|(?P<profile>{_any('profile_labels')})"
    rf"|{_any('contact_labels')}|{_NAME_LABELS})(?![\w'])(?: ?\(\w+\))?\.?[* ]{{0,30}}(?P<colon>[:\t]|- )?[*\s]*"
)
_OWN_LABEL = re.compile(rf"{_any('private_labels', 'personal_labels')}\b")
_INLINE_LABEL = re.compile(rf"(?<=[ ,;|(]){_any('private_labels')} ?$")
_KEPT = phrases("identity", "kept")
_VALUE_END = re.compile(
    rf"[|•·\t;{TAKEN}]|   |(?<=\w{{4}})\. (?=[a-z]+ [a-z])|(?:,| -| /) (?=[^,:]{{2,25}}:)| (?=\w+: )"
)
_CELL = re.compile(rf"[^\s|•·●▪◆♦⋄;{TAKEN}](?:[^|•·●▪◆♦⋄;\t{TAKEN} ]| (?![ \t]|[-/] ))*")
_PART = re.compile(r"[\w#](?:[^,()]*[\w.+#])?")
_DEMONYM = either(terms("places", "demonyms"))
_FACT = re.compile(rf"(?<![^\W\d])(?:{_any('facts', 'titles', 'document_titles')}|{_DEMONYM})(?!\w)")
_FILLER = re.compile(rf"(?<![^\W\d])(?:{_any('fillers')}|{MONTH})(?!\w)")
_FULL_DATE = re.compile(
    rf"\d\d?[./-]\d\d?[./-]\d{{2,4}}|\d{{4}}-\d\d-\d\d|\d\d?\w{{0,2}}\.? (?:de )?{MONTH}\.?,? (?:de )?\d{{4}}|{MONTH}\.? \d\d?\w{{0,2}},? \d{{4}}"
)
_BORN = r"born|geboren|geb\.|nee?(?= le | en )|nacid[oa]|nat[oa](?= il | a | nel )|nascid[oa]|fodd|urodzon[ya]"
_NUMBER = r"(?:\d|one|two|three|four|five|no)"
_CHILDREN = rf"{_NUMBER}(?: (?:young|grown|grown-up|adult|small))? (?:child(?:ren)?|kids?|sons?|daughters?|boys|girls)"
_IN_PROSE = re.compile(
    rf"\b(?:(?:{_BORN}) [^\n\d.]{{0,30}}(?:{_FULL_DATE.pattern}|(?:19|20)\d\d)(?: (?:in|a|en) [a-z]+)?"
    rf"|(?:1[6-9]|[2-7]\d)(?:[ -]years?[ -]old\b(?! (?:code|system|build|compan|business|student|patient))| jahre alt)"
    rf"|(?:married|divorced|widowed|single(?= with {_NUMBER}|, {_NUMBER} | (?:mo|fa)ther))(?:(?:,| with| and have) {_CHILDREN})?"
    rf"|(?:mother|father|mum|mom|dad|parent) (?:of|to) (?:{_CHILDREN}|{_NUMBER})"
    rf"|(?:{_DEMONYM}|us|u\.s\.|uk|eu|united states) (?:citizen(?:ship)?|nationality|passport holder|national(?=[.,;\n]| with| and| living)))(?!\w)"
)
_PROSE_CUES = ("born", "geb", " ne ", "nee ", "nacid", "nato ", "nata ", "nascid", "fodd", "urodz", " old", "-old", "jahre alt", "married",
               "divorced", "widowed", "single", "ther of", "ther to", "mum ", "mom ", "dad ", "parent ", "citizen", "national", "passport")  # fmt: skip
_LEFT_EDGE = re.compile(r"""(?:[^\w\n(\["“.#$€£]|\.(?!\w))*""")
_RIGHT_EDGE = re.compile(r"""[^\w\n)\]"”.+#%]*""")


def header_details(line: Line, below: Line | None, at_top: bool, bare_places: bool) -> Iterator[Range]:
    """What is personal in a line among the contact details. Away from the top, a bare "Spanish" is a language."""
    if len(line.text) > _LONGEST:
        return
    folded = line.folded
    for start, end in _labelled(line, below):
        yield start, end
        start, end = start - line.start, min(end - line.start, len(folded))
        if start < len(folded):
            folded = folded[:start] + TAKEN * (end - start) + folded[end:]
    if not bare_places:
        return
    strangers = []
    for cell in _CELL.finditer(folded):
        parts = [part.span() for part in _PART.finditer(folded, *cell.span())]
        listing = _KEPT.search(folded, 0, cell.start()) and ":" in folded[: cell.start()]  # "Languages: Thai | Greek"
        found = _personal_parts(line.text, folded, parts, at_top and not listing)
        yield from ((line.start + start, line.start + end) for start, end in found)
        if not found and len(parts) == 1 and _may_be_town(line.text[slice(*parts[0])], folded[slice(*parts[0])]):
            strangers.append(parts[0])
    if len(strangers) == 1 and folded.count(TAKEN) > 6 and "@" in line.text and not listing:
        yield line.start + strangers[0][0], line.start + strangers[0][1]  # a town, beside an e-mail address


def _labelled(line: Line, below: Line | None) -> Iterator[Range]:
    folded, done = line.folded, 0
    for label in _LABEL.finditer(folded):
        before = folded[done : label.start()].rstrip("* ")
        opens = not before[-1:].isalnum() or folded.endswith("  ", 0, label.start())
        if label.start() < done or not (opens or (label["colon"] == ":" and label["private"])):
            continue
        start, end = label.span()
        rest = folded[end:]
        marked = bool(label["colon"]) or label[0].endswith("  ")
        if rest.lstrip("(<[").startswith(TAKEN):
            pass
        elif not rest or _VALUE_END.match(rest):
            alone = not rest and not WORD.search(folded, 0, start)
            if alone and below and (label["private"] or label["personal"] or label["address"]) and _is_value(below):
                yield line.start + start, below.start + _value_end(below.folded, 0)
        elif (
            label["private"]
            or (marked and (label["personal"] or label["address"]))
            or (label["address"] and " in" in label[0])
        ):
            end = _value_end(folded, end)
        elif marked and label["profile"] and len(folded[end : _value_end(folded, end)].split()) == 1:
            end = _value_end(folded, end)
        elif not (marked and rest.startswith("[")):
            continue
        done = end
        yield line.start + start, line.start + end


def _is_value(line: Line) -> bool:
    return (
        len(line.text) < 80 and ":" not in line.text and not is_heading(line.text) and not _LABEL.fullmatch(line.folded)
    )


def _value_end(folded: str, start: int) -> int:
    """A value runs to the next separator or label, but leaves a work authorisation that follows it."""
    found = _VALUE_END.search(folded, start)
    end = found.start() if found else len(folded)
    if kept := _KEPT.search(folded, start, end):
        cut = max(folded.rfind(mark, start, kept.start()) for mark in (",", "(", " - ", " with ", " and ", ". "))
        return cut if cut >= 0 else start if kept.start() - start > 20 else kept.start()
    return end


def _personal_parts(text: str, folded: str, parts: list[Range], at_top: bool) -> list[Range]:
    """Which of a cell's comma-separated parts are an address or a personal fact."""
    found, towns, addressed, listing = [], [], False, False
    for start, end in parts:
        shown, part = text[start:end], folded[start:end]
        if len(part) > 70 or _KEPT.search(part):
            listing = True
            continue
        head, _, code = part.rpartition(" ")
        coded = (
            code in REGION_CODES
            and shown[-2:].isupper()
            and (_may_be_town(shown[: len(head)], head) if head else bool(towns or addressed))
        )
        if (
            coded
            or is_place(part)
            or (any(map(str.isdigit, part)) and has_street_or_postcode(part) and _mostly_capitals(shown))
        ):
            found.append((start, end))
            addressed = True
        elif at_top and not listing and _is_fact(part) and not (len(part) <= 2 and shown.isupper() and len(part) == 2):
            found.append((start, end))
        elif _may_be_town(shown, part) or part.isdigit():
            towns.append((start, end))
    whole = folded[parts[0][0] : parts[-1][1]] if parts else ""
    if at_top and _FULL_DATE.fullmatch(whole):
        return parts
    return found + towns if addressed or (found and _FULL_DATE.search(whole)) else found


def _mostly_capitals(shown: str) -> bool:
    return sum(word.islower() and len(word) > 3 for word in shown.split()) <= 1


def _may_be_town(shown: str, folded: str) -> bool:
    words = shown.split()
    if not 0 < len(words) <= 4 or not words[0][0].isupper() or not words[-1][0].isupper() or ":" in shown:
        return False
    if any(word.isupper() for word in words) and len(shown) <= 5:
        return False  # a credential, such as CCRN
    return not (has_occupation(folded) or has_degree(folded) or _KEPT.search(folded))


def _is_fact(folded: str) -> bool:
    """True where nothing but personal words, numbers and small words is there: "married with two children"."""
    rest, facts = _FACT.subn(" ", folded)
    return bool(facts or _FULL_DATE.search(folded)) and not WORD.search(_FILLER.sub(" ", rest))


def body_details(line: Line) -> bool:
    """Whether a line away from the contact details is a row of personal details all the same."""
    if label := _OWN_LABEL.match(line.folded, line.marker):
        found = _LABEL.match(line.folded, label.start())
        if found and found["private"]:
            return (
                bool(found["colon"])
                or found.end() == len(line.text)
                or len(line.text) - found.end() < 20
                and line.text[found.end()].isdigit()
            )
        if found and found["colon"]:
            value = line.folded[found.end() : _value_end(line.folded, found.end())].strip(" .")
            return value.isdigit() or _is_fact(value)
    colon = line.folded.find(":", 0, _LONGEST)
    return colon > 0 and bool(_INLINE_LABEL.search(line.folded, max(0, colon - 30), colon))


def prose_details(folded: str, start: int, end: int, about_self: bool) -> Iterator[Range]:
    """Reads "born on 4 May 1990", "a married father of two" and "Irish citizen". In a job they may describe others."""
    passage = folded[start:end]
    if any(cue in passage for cue in (_PROSE_CUES if about_self else ("citizen",))):
        for found in _IN_PROSE.finditer(folded, start, end):
            if about_self or found[0].endswith("citizen"):
                yield found.span()


def with_separators(text: str, line: Line, ranges: list[Range]) -> Iterator[Range]:
    """The ranges of one line, each widened over the bars, commas and icons beside it."""
    for start, end in ranges:
        behind = text[max(line.start, start - 200) : start][::-1]
        left, right = _RIGHT_EDGE.match(behind), _LEFT_EDGE.match(text, end)
        yield start - (left.end() if left else 0), right.end() if right else end
