"""Finds personal details, addresses and their labels, and the separators that they leave behind."""

import re
from collections.abc import Iterator

from rolefit.resume.dates import FULL_DATE, MONTH
from rolefit.resume.headings import is_heading
from rolefit.resume.lexicon import WORD, either, phrases, terms
from rolefit.resume.lines import Range, TextLine
from rolefit.resume.places import REGION_CODES, is_place
from rolefit.resume.work import has_degree, has_occupation

TAKEN = "\0"
"""Stands for each character already known to be identity. Unlike a space, it shows that a label had a value."""

_MOST_WORDS = 30
_LONGEST = 400  # A longer line is a paragraph, not a row of details.


def _any(*names: str) -> str:
    return either(terms("privacy/identity", *names))


_NAME_LABELS = _any("name_labels", "given_name_labels", "family_name_labels")
_LABEL = re.compile(
    rf"(?<![\w'-])(?:(?P<private>{_any('private_labels')})|(?P<personal>{_any('personal_labels')})"
    rf"|(?P<address>{_any('address_labels')})|(?P<profile>{_any('profile_labels')})"
    rf"|{_any('contact_labels')}|{_NAME_LABELS})(?![\w'])(?: ?\(\w+\))?\.?[* ]{{0,30}}(?P<colon>[:\t]|- )?[*\s]*"
)
_OWN_LABEL = re.compile(rf"{_any('private_labels', 'personal_labels')}\b")
_INLINE_LABEL = re.compile(rf"(?<=[ ,;|(]){_any('private_labels')} ?$")
_KEPT = phrases("privacy/identity", "kept")
_VALUE_END = re.compile(
    rf"[|•·\t;{TAKEN}]|   |(?<=\w{{4}})\. (?=[a-z]+ [a-z])|(?:,| -| /) (?=[^,:]{{2,25}}:)| (?=\w+: )"
)
_CELL = re.compile(rf"[^\s|•·●▪◆♦⋄;{TAKEN}](?:[^|•·●▪◆♦⋄;\t{TAKEN} ]| (?![ \t]|[-/] ))*")
# A personal site, a user name, or the letter that an icon font puts before a phone number.
_HANDLE = r"(?:@\w{2,30}|(?:[\w-]{1,40}\.){1,3}(?:com|org|me|dev|blog|site|info|uk|de|fr|nl|se)/?|in/[\w-]{1,60})"
_HANDLES = re.compile(rf"(?:[^\w@]{{0,3}}{_HANDLE}(?: |$)){{1,4}}\W{{0,3}}|[^\W\dcr] ")
_STREET_WORD = rf"(?<!\w){either(terms('places', 'street_words'))}(?!\w)"
_STREET = re.compile(
    rf"\d\w{{0,4}},? (?:[\w.'-]+ ){{0,4}}{_STREET_WORD}|^{_STREET_WORD}\D{{0,40}}\d"
    rf"|\w{either(terms('places', 'street_endings'))}\.? ?\d"
    r"|^(?!(?:19|20)\d\d )\d{1,5}[a-z]? [a-z]+ [a-z]+$(?<!years)(?<!experience)"
)
_POSTCODE = re.compile(
    r"(?<![\w$€£.,])(?:\d{5,6}(?:-\d{3,4})?|\d\d-\d{3}|\d{4}-\d{3}|\d{3} \d\d(?= [a-z])|(?!19|20)\d{4}(?= [a-z]|$)"
    r"|[a-z]{1,2}\d[a-z\d]? \d[a-z]{2}|[a-z]\d[a-z] ?\d[a-z]\d|[a-z]\d\d [a-z\d]{4})(?![\w+%])"
)
_YEAR = re.compile(r"(?:19|20)\d\d")
_PART = re.compile(r"[\w#](?:[^,()]*[\w.+#])?")
_DEMONYM = either(terms("places", "demonyms"))
_FACT = re.compile(rf"(?<![^\W\d])(?:{_any('facts', 'titles', 'document_titles')}|{_DEMONYM})(?!\w)")
_FILLER = re.compile(rf"(?<![^\W\d])(?:{_any('fillers')}|{MONTH})(?!\w)")
_LEFT_EDGE = re.compile(r"""(?:[^\w\n(\["“.#$€£]|\.(?!\w))*""")
_RIGHT_EDGE = re.compile(r"""[^\w\n)\]"”.+#%]*""")


def header_details(line: TextLine, below: TextLine | None, at_top: bool, bare_places: bool) -> Iterator[Range]:
    """Finds what is personal in a line of contact details. A bare "Spanish" is a nationality only `at_top`."""
    if len(line.text) > _LONGEST:
        return
    folded = line.folded
    for start, end in _labelled(line, below, at_top):
        yield start, end
        start, end = start - line.start, min(end - line.start, len(folded))
        folded = folded[:start] + TAKEN * (end - start) + folded[end:]
    if not bare_places or len(folded.split()) > _MOST_WORDS:
        return
    strangers = []
    for cell in _CELL.finditer(folded):
        if (at_top or TAKEN in folded) and _HANDLES.fullmatch(cell[0]):
            yield line.start + cell.start(), line.start + cell.end()
            continue
        parts = [part.span() for part in _PART.finditer(folded, *cell.span())]
        before = folded[: cell.start()]
        listing = _KEPT.search(before) and (":" in before or "language" in before)  # "Languages: Thai | Greek"
        found = _personal_parts(line.text, folded, parts, at_top and not listing)
        yield from ((line.start + start, line.start + end) for start, end in found)
        if not found and len(parts) == 1 and _may_be_town(line.text[slice(*parts[0])], folded[slice(*parts[0])]):
            strangers.append(parts[0])
    if len(strangers) == 1 and folded.count(TAKEN) > 6 and "@" in line.text and not listing:
        yield line.start + strangers[0][0], line.start + strangers[0][1]  # a town, beside an e-mail address


def _labelled(line: TextLine, below: TextLine | None, at_top: bool) -> Iterator[Range]:
    """Finds each label such as "Date of birth", with its value unless that is known to be identity already."""
    folded, done = line.folded, 0
    for label in _LABEL.finditer(folded):
        start, end = label.span()
        opens = not folded[done:start].rstrip("* ")[-1:].isalnum() or folded.endswith("  ", 0, start)
        if start < done or not (opens or (label["colon"] == ":" and label["private"])):
            continue
        if end == len(folded) and not WORD.search(folded, 0, start) and TAKEN not in folded:
            yield from _label_above(line, label, below, at_top)
        elif (stop := _label_end(folded, label, at_top)) is not None:
            done = stop
            yield line.start + start, line.start + stop


def _label_above(line: TextLine, label: re.Match[str], below: TextLine | None, at_top: bool) -> Iterator[Range]:
    """Finds a label that stands alone on its line, with its value on the next line, as in a sidebar."""
    if below and (label["private"] or label["personal"] or label["address"]) and at_top and _is_value(below):
        yield line.start, below.start + _value_end(below.folded, 0)
    elif len(label[0]) > 2 and (at_top or (below and below.folded.startswith(TAKEN))):
        yield line.start, line.end


def _label_end(folded: str, label: re.Match[str], at_top: bool) -> int | None:
    """Returns where a label and its value end, or None if it is no label, like "Mobile" in "Mobile | Web | Cloud"."""
    end, rest = label.end(), folded[label.end() :]
    marked = bool(label["colon"]) or label[0].endswith("  ")
    if rest.lstrip("(<[").startswith(TAKEN):
        return end
    if not rest or rest[0] == ")" or _VALUE_END.match(rest):  # the text of a link, or "(mobile)" after a number
        after_value = folded[: label.start()].rstrip(" (-").endswith(TAKEN)
        linked = len(label[0].strip()) > 1 and (TAKEN in folded or (at_top and label["profile"]))
        return end + rest.startswith(")") if after_value or linked or label["private"] else None
    stop = _value_end(folded, end)
    if label["private"] or (marked and at_top and (label["personal"] or label["address"])):
        return stop
    if label["personal"] and at_top and _is_fact(folded[end:stop]):
        return stop
    if (label["address"] and " in" in label[0] and len(rest.split()) < 6) or (marked and label["address"]):
        return stop
    if marked and at_top and (label["profile"] or "mail" in label[0]) and len(folded[end:stop].split()) == 1:
        return stop
    return end if marked and rest.startswith("[") else None


def _is_value(line: TextLine) -> bool:
    return (
        len(line.text) < 80 and ":" not in line.text and not is_heading(line.text) and not _LABEL.fullmatch(line.folded)
    )


def _value_end(folded: str, start: int) -> int:
    """Returns where a value ends: at the next separator or label, or before a work authorisation."""
    found = _VALUE_END.search(folded, start)
    end = found.start() if found else len(folded)
    if kept := _KEPT.search(folded, start, end):
        cut = max(folded.rfind(mark, start, kept.start()) for mark in (",", "(", " - ", " with ", " and ", ". "))
        return cut if cut >= 0 else start if kept.start() - start > 20 else kept.start()
    return end


def _personal_parts(text: str, folded: str, parts: list[Range], at_top: bool) -> list[Range]:
    """Which of a cell's comma-separated parts are an address or a personal fact."""
    found: list[Range] = []
    towns: list[Range] = []
    addressed = listing = False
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
        postal = any(map(str.isdigit, part)) and (_STREET.search(part) or _POSTCODE.search(part))
        if coded or is_place(part) or (postal and _mostly_capitals(shown)):
            found.append((start, end))
            addressed = True
        elif at_top and not listing and _is_fact(part) and not (len(part) == 2 and shown.isupper()):
            found.append((start, end))
        elif _may_be_town(shown, part) or (part.isdigit() and not _YEAR.fullmatch(part)):
            towns.append((start, end))
    whole = folded[parts[0][0] : parts[-1][1]] if parts else ""
    if at_top and FULL_DATE.fullmatch(whole):
        return parts
    return found + towns if addressed or (found and FULL_DATE.search(whole)) else found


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
    """True if the text has only personal words, numbers and small words, like "married with two children"."""
    rest, facts = _FACT.subn(" ", folded)
    return bool(facts or FULL_DATE.search(folded)) and not WORD.search(_FILLER.sub(" ", rest))


def body_details(line: TextLine) -> bool:
    """True if the line is a row of personal details, though it stands away from the contact details."""
    if label := _OWN_LABEL.match(line.folded, line.marker):
        found = _LABEL.match(line.folded, label.start())
        if found and found["private"]:
            return (
                bool(found["colon"])
                or found.end() == len(line.text)
                or (len(line.text) - found.end() < 20 and line.text[found.end()].isdigit())
            )
        if found and found["colon"]:
            value = line.folded[found.end() : _value_end(line.folded, found.end())].strip(" .")
            return value.isdigit() or _is_fact(value)
    colon = line.folded.find(":", 0, _LONGEST)
    return colon > 0 and bool(_INLINE_LABEL.search(line.folded, max(0, colon - 30), colon))


def with_separators(text: str, line: TextLine, ranges: list[Range]) -> Iterator[Range]:
    """The ranges of one line, each widened over the bars, commas and icons beside it."""
    for start, end in ranges:
        behind = text[max(line.start, start - 200) : start][::-1]
        left, right = _RIGHT_EDGE.match(behind), _LEFT_EDGE.match(text, end)
        yield start - (left.end() if left else 0), right.end() if right else end
