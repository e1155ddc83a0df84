"""Wording that narrows a requirement: a detail that must be shown as well, or a thing that is ruled out."""

import re

from rolefit.advert.wording import is_condition
from rolefit.matching.degrees import degree_marks
from rolefit.matching.items import Group, Item, is_named, read_groups
from rolefit.matching.terms import is_personal_quality, read_words, weight_of
from rolefit.matching.vocabulary import Vocabulary
from rolefit.matching.wording import pattern, stems
from rolefit.retrieval.keywords import stem

_BRACKET = re.compile(r"(?P<head>[^()]+)\((?P<detail>[^()]+)\)(?P<rest>[^()]*)")
_MOST_WORDS = 3
"""For each thing in a detail. More are a remark or an explanation."""


def without_exclusions(text: str) -> str:
    """What is left of "Java, not JavaScript". The rest must not be looked for, by its words or by its meaning."""
    return pattern("cues", "need.excluded").sub("", text).strip(" ,;") or text


def narrowed(text: str, vocabulary: Vocabulary) -> tuple[str, str]:
    """Cuts "CDL (Class A)" or "an ERP, specifically SAP" into its head and a detail. Most texts have no such detail.

    Nor has one that is only reworded: a remark is dropped, and a degree's field or a list of names joins the head.
    """
    head, written = _cut(text)
    detail = pattern("cues", "need.narrowing").sub(" ", pattern("cues", "parts.or_higher").sub("", written))
    detail = pattern("cues", "need.demanded").sub(" ", detail).strip()
    if not detail or not (kinds := read_groups(head, vocabulary)):
        return text, ""
    is_issuer = is_named(kinds[-1]) and pattern("cues", "resume.issuer").fullmatch(detail)
    if "(" in text and (is_issuer or is_condition(detail) or pattern("cues", "need.remark").search(detail)):
        return head, ""
    groups = read_groups(detail, vocabulary)
    items, names = [item for group in groups for item in group], all(map(is_named, groups))
    if len(detail.split()) > _MOST_WORDS * len(items):
        return text, ""
    demanded, stressed = (pattern("cues", f"need.{cue}").search(written) for cue in ("demanded", "narrowing"))
    if marks := degree_marks(head):
        if (stressed or demanded) and not degree_marks(detail):
            return f"{head[: marks[-1].end]} degree in {detail}", ""
        return text, ""
    if len(kinds[-1]) > 1:  # the detail may be of one alternative alone
        return text, ""
    if demanded or (not groups[1:] and (names if stressed else _narrows(head, detail, kinds, items))):
        is_implied = names and not kinds[1:] and _is_a_kind_of_tool(head)
        return ("" if is_implied else head), detail
    is_suite = any(vocabulary.bundled_in(key) for term in kinds[-1][0].terms for key in term.keys)
    if names and (stressed or is_suite or " and " in detail):
        return f"{head} including {detail}", ""
    return text, ""


def _cut(text: str) -> tuple[str, str]:
    """A head, and the bracket or the stressed phrase that ends it. That is empty if it gives examples or a wish."""
    head, written = text, ""
    if bracket := _BRACKET.fullmatch(text):
        if not any(weight_of(word.key) for word in read_words(bracket["rest"])):
            head, written = bracket["head"], bracket["detail"]
    elif "(" not in text and (cue := pattern("cues", "need.narrowing").search(text)):
        head, written = text[: cue.start()], text[cue.start() :]
    is_optional = pattern("cues", "need.optional").search(written) or pattern("cues", "need.example").search(text)
    return head.rstrip(" ,–—-"), "" if is_optional else written


def _narrows(head: str, detail: str, kinds: list[Group], items: list[Item]) -> bool:
    """Whether a bare bracket does. After a long head it is mostly an example, and it may be its head's other name."""
    [kind], keys = kinds[-1], {key for term in kinds[-1][0].terms for key in term.keys}
    is_alias = all(not term.keys.isdisjoint(keys) for item in items for term in item.terms)
    is_short_form = _abbreviates(items[0].text, head) or _abbreviates(kind.text.split()[-1], detail)
    is_brief = not kinds[1:] and len(kind.terms) <= _MOST_WORDS
    return is_brief and not (is_alias or is_short_form or is_personal_quality(head))


def _is_a_kind_of_tool(head: str) -> bool:
    """Whoever names Oracle need not add that it is a "database system"."""
    return stem(head.split()[-1]) in stems("containers") and not pattern("cues", "need.years").search(head)


def _abbreviates(short: str, long: str) -> bool:
    letters = re.sub(r"\W|s$", "", short)
    rest = iter(long.upper())
    return letters.isupper() and all(letter in rest for letter in letters)
