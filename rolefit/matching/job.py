"""The first stage: a job description's title and requirements, in the job's own words."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal

from rolefit.advert.checks import check_criteria
from rolefit.matching.outline import AdvertLine, outline
from rolefit.matching.terms import is_personal_quality, read_words, weight_of
from rolefit.matching.vocabulary import load_vocabulary
from rolefit.matching.wording import pattern
from rolefit.model import Job, Requirement
from rolefit.retrieval.chunking import sentences

DUTY_WEIGHT = 0.5
QUALITY_WEIGHT = 0.5
"""For the likes of "self-motivated", which anyone can write and no resume can prove."""

_Kind = Literal["must", "nice", "duty"]
_LISTS: dict[str, _Kind] = {"must": "must", "nice": "nice", "duties": "duty"}
_SEPARATOR = re.compile(r"\s*[,;|•·\t]\s*(?![^()]*\))")
_CLAUSE = re.compile(r";\s+|,\s+(?:but|though|while)\s+(?!not\b)|,\s+and\s+(?=(?:an?|you|experience|knowledge)\b)")
_KEYWORD_WORDS = 5
_PHRASE_WORDS = 3
_TITLE_WORDS = 12


def parse_jd(text: str) -> Job:
    """The requirements are empty if the text has none."""
    lines = [line for line in outline(text) if line.under not in ("skip", "end")]
    title, lines = _take_title(lines)
    found = [
        Requirement(id="", text=words, priority="must" if kind == "must" else "nice", weight=_weight(words, kind))
        for words, kind in _requirements([line for line in lines if line.under != "title"])
    ]
    unique = {r.text.casefold(): r for r in sorted(found, key=lambda r: (r.priority == "must", r.weight))}
    ordered = sorted(dict.fromkeys(unique[r.text.casefold()] for r in found), key=lambda r: r.priority != "must")
    requirements, warnings = check_criteria(ordered)
    return Job(title=title, text=text, requirements=requirements, warnings=warnings)


def _weight(text: str, kind: _Kind) -> float:
    return DUTY_WEIGHT if kind == "duty" else QUALITY_WEIGHT if is_personal_quality(text) else 1.0


def _is_noise(text: str) -> bool:
    return bool(pattern("job", "noise").search(text))


def _take_title(lines: list[AdvertLine]) -> tuple[str, list[AdvertLine]]:
    """The title, or "", and the lines that remain."""
    if labelled := next((line for line in lines if line.under == "title"), None):
        return labelled.text, lines
    top = [line for line in lines if line.under == "none" and not line.bullet and not _is_noise(line.text)]
    short = [line for line in top if _could_be_title(line.text)]
    named = next((line for line in short[:12] if pattern("job", "role").search(line.text)), None)
    if _is_keyword_list(lines):
        chosen = named if named is lines[0] and len(lines) > 1 and "," not in named.text else None
    else:
        chosen = named or (top[0] if short and short[0] is top[0] else None)
    if chosen:
        also_a_keyword = chosen.text.islower() and _is_keyword_list(lines)
        return chosen.text.rstrip(":"), [line for line in lines if line is not chosen or also_a_keyword]
    said = next(filter(None, (pattern("job", "title_in_prose").search(line.text) for line in lines)), None)
    return said["title"] if said else "", lines


def _could_be_title(text: str) -> bool:
    sentence = text.endswith((".", "!", "?")) or pattern("job", "asks").search(text)
    return len(text.split()) <= _TITLE_WORDS and text.count(",") < 3 and not sentence


def _is_keyword_list(lines: list[AdvertLine]) -> bool:
    """Whether the whole text is a few words a line, or between commas, with no heading and no bullet."""
    plain = all(line.under == "none" and not line.bullet for line in lines)
    pieces = [piece for line in lines for piece in _SEPARATOR.split(line.text)]
    if not lines or not plain or any(pattern("job", "boast").search(line.text) for line in lines):
        return False
    short = sum(len(piece.split()) <= _KEYWORD_WORDS for piece in pieces)
    prose = any(line.text.endswith((".", "!")) and line.text.count(",") < 2 for line in lines)
    return not prose and (short >= 0.75 * len(pieces) or (len(lines) == 1 and len(pieces) == 1))


def _requirements(lines: list[AdvertLine]) -> Iterator[tuple[str, _Kind]]:
    keywords = _is_keyword_list(lines)
    headed = any(line.under == "must" and not line.labelled for line in lines)
    for line in lines:
        kind = _LISTS.get(line.under)
        if keywords and len(lines) == 1 and not _SEPARATOR.search(line.text):
            found: list[tuple[str, _Kind]] = [(word, "must") for word in _spaced_keywords(line.text)]
        elif keywords or (kind and kind != "duty" and not line.bullet and _is_comma_list(line.text)):
            found = [(word, kind or "must") for word in _keywords(line.text)]
        elif kind or (line.bullet and not headed):
            found = [(part, kind or "must") for part in _parts(line) if line.bullet or not _boasts(part)]
        elif headed:
            found = []
        elif _is_comma_list(line.text) and line.text.count(",") > 1 and not pattern("job", "asks").search(line.text):
            found = [(word, "must") for word in _keywords(line.text)] if not _boasts(line.text) else []
        else:
            found = list(_from_prose(line))
        for text, default in found:
            if not _is_noise(text) and not pattern("job", "waived").search(text) and (words := _trim(text)):
                yield words, _by_wording(text, default)


def _boasts(text: str) -> bool:
    return bool(pattern("job", "boast").search(text))


def _is_comma_list(text: str) -> bool:
    pieces = _SEPARATOR.split(text)
    short = all(len(piece.split()) < _KEYWORD_WORDS for piece in pieces)
    return len(pieces) > 1 and short and not re.search(r",[^,]*\bor\b[^,]*$", text)


def _keywords(text: str) -> list[str]:
    if re.search(r",\s*or\b", text):
        return [text]
    return [re.sub(r"^and\s+", "", piece).strip("\"'[]“”") for piece in _SEPARATOR.split(text)]


def _spaced_keywords(text: str) -> list[str]:
    """Cuts "java sql machine learning" into three, and leaves a phrase such as "three years of sales" whole."""
    found = read_words(text)
    if len(text.split()) <= _PHRASE_WORDS or not all(weight_of(word.token) for word in found if word.key == word.token):
        return [text]
    inside = [(found[first].start, found[last - 1].end) for first, last, _ in load_vocabulary().phrases(found)]
    cuts = [gap.start() for gap in re.finditer(" ", text) if not any(a < gap.start() < b for a, b in inside)]
    return [text[start:end].strip() for start, end in pairwise([0, *cuts, len(text)])]


def _parts(line: AdvertLine) -> list[str]:
    """A line's sentences, and their clauses where one is a must and the next a wish."""
    parts: list[str] = []
    for start, end in sentences(line.text, 0, len(line.text)):
        sentence = line.text[start:end]
        clauses = _CLAUSE.split(sentence)
        mixed = len({bool(pattern("job", "nice").search(clause)) for clause in clauses}) > 1
        separable = all(len(clause.split()) > 1 for clause in clauses)
        parts += clauses if separable and (mixed or not line.bullet) else [sentence]
    return parts


def _from_prose(line: AdvertLine) -> Iterator[tuple[str, _Kind]]:
    for start, end in sentences(line.text, 0, len(line.text)):
        sentence = line.text[start:end]
        if _boasts(sentence) or _is_noise(sentence):
            continue
        if _asks(sentence):
            for part in _parts(AdvertLine(sentence, line.under)):
                yield part, "duty" if pattern("job", "does").search(part) and not _asks(part) else "must"
        elif pattern("job", "does").search(sentence):
            yield sentence, "duty"


def _asks(text: str) -> bool:
    return bool(pattern("job", "asks").search(text) or pattern("job", "nice").search(text))


def _by_wording(text: str, default: _Kind) -> _Kind:
    if default == "duty":
        return default
    # In "Nursing degree (BSN preferred)" and "SQL, Postgres preferred", only the detail is a wish.
    main = re.sub(r"\((?=[^)]*\w+ \w+)(?!(?:an? |nice|not|highly|strongly|is |would))[^)]*\)", "", text)
    main = re.sub(r"^([^,]+),(?![^,]*\b(?:or|and|is|are|would)\b)[^,]+ preferred\W*$", r"\1", main)
    if pattern("job", "nice").search(main):
        return "nice"
    return "must" if pattern("job", "must").search(main) else default


def _trim(text: str) -> str:
    lead_in = pattern("job", "lead_in").search(text)
    rest = text[lead_in.end() :] if lead_in and text[lead_in.end() :].strip(" .:") else text
    rest = re.sub(r"(?:[;,]\s*(?:and|or))?[\s.;,:]*$", "", rest).strip()
    return rest if any(c.isalpha() for c in rest) else ""
