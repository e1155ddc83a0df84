"""Cuts a line down to the words of its requirement, and a list of keywords into one requirement each."""

import re
from itertools import pairwise

from rolefit.advert.classifier import LineClassifier
from rolefit.advert.wording import label_kind, pattern
from rolefit.retrieval.keywords import STOP_WORDS

KEYWORD_WORDS = 4
SEPARATOR = re.compile(r"\s*[,;|]\s*(?![^()]*\))")
_LOOSE_END = re.compile(r"(?:[;,.]\s*(?:and|or)| OR| AND|(?<=[a-z)][.!])\s*\d\d?)?[\s.;,:!*]*$")


def trimmed(text: str, *, is_duty: bool = False) -> str:
    """Leaves out what only introduces the requirement, as "You must have" does. The rest keeps its words."""
    label, _, rest = text.partition(":")
    if (
        label_kind(text) not in (None, "other")
        and not pattern("requirement.telling_label").search(label)
        and re.search(r"\w\w", rest)
    ):
        text = rest.strip()
    for key in ("requirement.duty_lead_in" if is_duty else "requirement.lead_in", "requirement.lead_out"):
        shorter = pattern(key).sub("", text, count=1).lstrip(" :")
        text = shorter if any(character.isalpha() for character in shorter) else text
    return _LOOSE_END.sub("", text.strip('"') if text.count('"') == 1 else text)


def keywords(text: str, *, in_bare_list: bool = False) -> list[str]:
    """Returns the items of a line such as "Skills: Python, SQL", and nothing for any other line."""
    label, colon, rest = text.rpartition(":")
    if colon and not pattern("requirement.keywords_label").fullmatch(label):
        return []
    items = [re.sub(r"^and\s+", "", item).strip("\"'[]“”. ") for item in SEPARATOR.split(rest.strip()) if item]
    is_phrase = re.search(r"\bor\b", rest) if in_bare_list else pattern("requirement.no_keyword").search(rest)
    too_long = any(len(item.split()) > KEYWORD_WORDS + in_bare_list for item in items)
    return [] if len(items) < 2 or is_phrase or too_long else items


def spaced_keywords(text: str, classifier: LineClassifier) -> list[str]:
    """Cuts "java sql machine learning" into three, and leaves a phrase such as "three years of sales" whole."""
    words = text.split()
    if len(words) < KEYWORD_WORDS or not STOP_WORDS.isdisjoint(text.lower().split()):
        return [text]
    if pattern("requirement.no_keyword").search(text):
        return [text]
    cuts = [place for place, pair in enumerate(pairwise(words), 1) if not classifier.is_phrase(*pair)]
    return [" ".join(words[start:end]) for start, end in pairwise([0, *cuts, len(words)])]
