"""Wording that narrows a requirement: a detail that must be shown as well, or a thing that is ruled out."""

import re

from rolefit.matching.degrees import degree_marks
from rolefit.matching.items import Group, Item, is_named, read_groups
from rolefit.matching.terms import read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern

_BRACKET = re.compile(r"(?P<head>[^()]+)\((?P<detail>[^()]+)\)(?P<rest>[^()]*)")
_MOST_WORDS = 3
"""For each thing in a detail. More are a remark or an explanation."""


def without_exclusions(text: str) -> str:
    """What is left of "Java, not JavaScript". The rest must not be looked for, by its words or by its meaning."""
    return pattern("cues", "need.excluded").sub("", text).strip(" ,;") or text


def narrowed(text: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """Cuts "CDL (Class A)" or "an ERP, specifically SAP" into its head and a detail. Most texts have no such detail."""
    bracket, cue = _BRACKET.fullmatch(text), pattern("cues", "need.narrowing").search(text)
    if bracket and not any(weight_of(word.key) for word in read_words(bracket["rest"])):
        head, written = bracket["head"], bracket["detail"]
    elif cue and "(" not in text:
        head, written = text[: cue.start()].rstrip(" ,–—-"), text[cue.start() :]
    else:
        return text, ""
    if pattern("cues", "need.optional").search(written) or pattern("cues", "need.example").search(text):
        return text, ""
    detail, stressed = pattern("cues", "need.narrowing").subn(" ", written)
    detail, demanded = pattern("cues", "need.demanded").subn(" ", pattern("cues", "parts.or_higher").sub("", detail))
    kinds, groups = read_groups(head, vocabulary), read_groups(detail, vocabulary)
    items = [item for group in groups for item in group]
    if all(item.vague for item in items) or len(detail.split()) > _MOST_WORDS * len(items):
        return text, ""
    if marks := degree_marks(head):
        is_field = (stressed or demanded) and not degree_marks(detail)
        return f"{head[: marks[-1].end]} degree in {detail}" if is_field else text, ""
    if not kinds or len(kinds[-1]) > 1:  # the detail may be of one alternative alone
        return text, ""
    if is_named(kinds[-1]) and pattern("cues", "resume.issuer").fullmatch(detail):  # resumes seldom name it
        return head, ""
    names = all(map(is_named, groups))
    if demanded or (not groups[1:] and ((stressed and names) or (bracket and _narrows(head, detail, kinds, items)))):
        return head, detail
    is_suite = any(vocabulary.bundled_in(key) for term in kinds[-1][0].terms for key in term.keys)
    return f"{head} including {detail}" if names and (stressed or is_suite or " and " in detail) else text, ""


def _narrows(head: str, detail: str, kinds: list[Group], items: list[Item]) -> bool:
    """Whether a bare bracket does, after a name or years. Otherwise it is an example, or its head written otherwise."""
    [kind], keys = kinds[-1], {key for term in kinds[-1][0].terms for key in term.keys}
    is_alias = all(not term.keys.isdisjoint(keys) for item in items for term in item.terms)
    is_short_form = _abbreviates(items[0].text, head) or _abbreviates(kind.text.split()[-1], detail)
    is_exact = kind.named and not kinds[1:] and len(kind.terms) <= _MOST_WORDS
    return bool(is_exact or pattern("cues", "need.years").search(head)) and not (is_alias or is_short_form)


def _abbreviates(short: str, long: str) -> bool:
    letters = re.sub(r"\W|s$", "", short)
    rest = iter(long.upper())
    return letters.isupper() and all(letter in rest for letter in letters)
