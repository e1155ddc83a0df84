"""Measures the whole advert reader against labels. Requirements and labelled lines are matched by their words."""

import re
from collections import Counter
from collections.abc import Iterable

from rolefit.advert.classifier import LineClassifier
from rolefit.advert.reader import parse_jd
from rolefit.model import Job
from training.advert_data import LabelledAdvert

_Labelled = list[tuple[set[str], str]]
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
    """Returns the kind of the shortest labelled line that holds these words, or else of the lines that they hold."""
    if around := [(len(words), kind) for words, kind in labelled if len(read & words) >= 0.8 * len(read)]:
        return {min(around, key=lambda pair: pair[0])[1]}
    within = [(words, kind) for words, kind in labelled if len(read & words) >= 0.8 * len(words)]
    covered = read & set().union(*(words for words, _ in within))
    return {kind for _, kind in within} if len(covered) >= 0.5 * len(read) else set()


def _is_found(wanted: set[str], read: list[set[str]]) -> bool:
    """A line may be cut into several requirements, or trimmed to its core."""
    parts = [wanted & words for words in read if len(wanted & words) >= 0.8 * min(len(words), len(wanted))]
    return len(set().union(*parts)) >= 0.4 * len(wanted)
