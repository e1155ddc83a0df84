"""A text's words as the judge reads them: where each lies, which sense it has, and how much it says."""

import re
from typing import NamedTuple

from rolefit.advert.wording import is_condition
from rolefit.matching.wording import pattern, stems, words
from rolefit.retrieval.keywords import STOP_WORDS, WORD, stem, tokenize

GENERIC_WEIGHT = 0.35
PLAIN_WEIGHT = 1.0
PHRASE_WEIGHT = 1.5
NAME_WEIGHT = 2.0
BREAK = 3
"""What a comma adds to a word's `segment`. A preposition adds 1."""

ARTICLES = frozenset(["a", "an", "the", "s"])
LETTER_PAIR = re.compile(r"[Aa]/(?<!\w./)(?=[A-Za-z]\b)")
"""The start of "A/B" or "A/P", which is no article."""
_PUNCTUATION = re.compile(r"[,;:|•·()\[\]\t]|\s[-–—]\s")
_OPENS = re.compile(r"(?:^|[,;:|•·(/&\n]|\b(?:in|with|using|and|or|of|ms|microsoft))\s*$", re.IGNORECASE)
_CLOSES = re.compile(r"\s*(?:$|[,;:|•·()/&.\n]|\d|[-–] )")
_DETERMINER = re.compile(r"\b(?:the|an?|our|its|their|each|every|annual|new) $", re.IGNORECASE)
_NOUN = re.compile(r" ([a-z]{3,})\b")
_PAST_VERB = re.compile(r" (?:[a-z]{3,}ed|ran|led|built|wrote|kept|made|took|sold|taught|drove) ")
_COMPOUND = re.compile(r"-(?!based|driven|powered|native)[a-z]")


class Token(NamedTuple):
    start: int
    end: int
    token: str
    key: str
    """The token, or for an ambiguous word that is written as a name, `name_key` of it."""
    segment: int
    """Words with the same number have no preposition or comma between them."""
    joined: bool
    """No punctuation parts it from the word before, so the two may be one phrase."""


def name_key(word: str) -> str:
    return f"{word.lower()}!"


def read_words(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The words of one statement, without articles."""
    end = len(text) if end is None else end
    ambiguous, prepositions = words("ambiguous"), words("prepositions")
    found: list[Token] = []
    segment, last = 0, start
    for match in WORD.finditer(text, start, end):
        raw, (left, right) = match[0], match.span()
        token, gap, last = stem(raw), text[last:left], right
        if gap == "/" and len(raw) == 1 and LETTER_PAIR.match(text, left - 2):
            left, token = left - 2, f"a{token}"
        joined = gap == " " or not _PUNCTUATION.search(gap)
        segment += (0 if joined else BREAK) + (token in prepositions)
        if token == "and" and len(found) > 1 and found[-2].segment == segment and _PAST_VERB.match(text, right):
            segment += BREAK  # "planned lessons and prepared meals" is two deeds, and "planned and prepared meals" one
        if token not in ARTICLES or not joined:
            named = raw.lower() in ambiguous and _is_written_as_name(text[start:end], left - start, right - start)
            found.append(Token(left, right, token, name_key(raw) if named else token, segment, joined))
    return found


def _is_written_as_name(text: str, start: int, end: int) -> bool:
    """Whether "go", "React" or "R" is the skill here, and not the verb, the season or an initial."""
    raw, before, after = text[start:end], text[:start].rstrip("*_`#"), text[end : end + 30].lstrip("*_`")
    others = pattern("cues", "not_names").finditer(text, max(0, start - 12), end + 16)
    if _COMPOUND.match(after) or any(other.start() <= start < other.end() for other in others):
        return False
    if raw.lower() in STOP_WORDS:
        return raw.isupper() or text.strip() == raw
    if raw.lower() in words("everyday") and _DETERMINER.search(before) and (noun := _NOUN.match(after)):
        followers = words("name_followers") | words("software")
        return not {noun[1], f"{noun[1]}s"}.isdisjoint(followers)  # "the Spring menu", "a Spring service"
    if raw[0].isupper() and before.strip():
        return not (len(raw) == 1 and re.match(r"\.\s?[A-Z]", after))
    following = after.split()[0].lower().strip(",.;") if after.strip() else ""
    if following in words("name_followers") and following not in STOP_WORDS:
        return not before.endswith("to ")
    return bool(_OPENS.search(before) and (_CLOSES.match(after) or following in words("name_followers")))


def weight_of(token: str) -> float:
    """A fixed weight, which no pool of resumes can move."""
    if token in STOP_WORDS or token in stems("filler") or token.isdigit():
        return 0.0
    return GENERIC_WEIGHT if token in stems("generic") or token in stems("qualities") else PLAIN_WEIGHT


def is_personal_quality(text: str) -> bool:
    """Whether a requirement is a trait or a condition of the job, on which a resume's silence says nothing."""
    if is_condition(text):
        return True
    tokens = [token for token in tokenize(text) if weight_of(token)]
    traits = sum(token in stems("qualities") for token in tokens)
    specific = sum(weight_of(token) == PLAIN_WEIGHT for token in tokens)
    return traits > 2 * specific and 3 * traits >= len(tokens)
