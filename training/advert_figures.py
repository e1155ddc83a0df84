"""Measures the whole advert reader against labels. Requirements and labelled lines are matched by their words."""

import re
from collections import Counter
from collections.abc import Iterable

from rolefit.advert.classifier import LineClassifier
from rolefit.advert.reader import parse_jd
from rolefit.model import Job
from training.advert_data import LabelledAdvert

_Labelled = list[tuple[set[str], str]]
_MOST, _JOINED, _FOUND = 0.8, 0.5, 0.4
"""Shares of a text's words. They are those with which the test set is scored, so that the figures compare."""
_SHARES = {
    "must precision": ("musts right", "musts read"),
    "must recall": ("must found", "must"),
    "junk": ("junk", "read"),
    "nice recall": ("nice found", "nice"),
    "duty recall": ("duty found", "duty"),
    "question recall": ("ask found", "ask"),
    "question precision": ("questions right", "questions read"),
}


def figures(adverts: Iterable[LabelledAdvert], classifier: LineClassifier | None = None) -> dict[str, float]:
    """Junk is what was read and is no requirement at all. A must that is labelled as a question is not counted."""
    count = sum((_count(advert, parse_jd(advert.text, classifier)) for advert in adverts), Counter[str]())
    return {name: count[part] / max(count[whole], 1) for name, (part, whole) in _SHARES.items()}


def _count(advert: LabelledAdvert, job: Job) -> Counter[str]:
    labelled = [(_words(advert.text[start:end]), kind) for start, end, kind in advert.spans]
    labelled = [(words, kind) for words, kind in labelled if words and kind not in ("heading", "title")]
    count = Counter[str]()
    for requirement in job.requirements:
        kinds = _kinds_of(_words(requirement.text), labelled)
        count.update({"read": 1, "junk": not kinds})
        if requirement.priority == "must" and kinds != {"ask"}:
            count.update({"musts read": 1, "musts right": "must" in kinds})
        if requirement.use == "ask":
            count.update({"questions read": 1, "questions right": "ask" in kinds})
    read = {
        "must": [r for r in job.requirements if r.priority == "must"],
        "nice": [r for r in job.requirements if r.priority == "nice"],
        "duty": [r for r in job.requirements if r.priority == "nice"],
        "ask": [r for r in job.requirements if r.use == "ask"],
    }
    for words, kind in labelled:
        count.update({kind: 1, f"{kind} found": _is_found(words, [_words(r.text) for r in read[kind]])})
    return count


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text.casefold()))


def _kinds_of(read: set[str], labelled: _Labelled) -> set[str]:
    """Returns the labels that a requirement has: that of the line it was cut from, or those of the lines it joins."""
    for words, kind in sorted(labelled, key=lambda pair: len(pair[0])):
        if _has(words, _MOST, read):
            return {kind}
    joined = [(words, kind) for words, kind in labelled if _has(read, _MOST, words)]
    together = {word for words, _ in joined for word in words}
    return {kind for _, kind in joined} if _has(together, _JOINED, read) else set()


def _is_found(line: set[str], read: list[set[str]]) -> bool:
    """Whether the requirements that lie within a labelled line, or hold it, have enough of its words between them."""
    related = [words for words in read if _has(line, _MOST, words) or _has(words, _MOST, line)]
    return _has({word for words in related for word in words}, _FOUND, line)


def _has(words: set[str], share: float, of: set[str]) -> bool:
    return len(words & of) >= share * len(of)
