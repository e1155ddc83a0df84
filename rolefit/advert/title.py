"""Finds an advert's title, without the text that a site puts around it."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rolefit.advert.classifier import KindProbabilities, LineClassifier
from rolefit.advert.lines import AdvertLine
from rolefit.advert.wording import heading_kind, pattern

_LIKELY = 0.4
_CLOSE = 0.15
"""Of the lines that are this near to the likeliest, the first is taken."""
_TITLE_WORDS = 14
_SITE_SEPARATOR = re.compile(r"\s+(?:\||·|•|::|»|›)\s+")


def find_title(
    lines: Sequence[AdvertLine],
    kinds: Sequence[KindProbabilities],
    required: set[AdvertLine],
    classifier: LineClassifier,
) -> str:
    """Returns the title, or "" if the advert has none. The `required` lines gave requirements."""
    employers = {line.text.removesuffix(" logo") for line in lines if line.text.endswith(" logo")}
    others = [(line, kind) for line, kind in zip(lines, kinds, strict=True) if line not in required]
    chances = [(line.text, kind.title) for line, kind in others if line.text not in employers]
    bar = max([_LIKELY, *(chance - _CLOSE for _, chance in chances)])
    likely = [text for text, chance in chances if chance > bar and not pattern("page.furniture").search(text)]
    titles = [title for text in [*_labelled(lines), *likely] if (title := _without_site_text(text, classifier))]
    if titles:
        # A page often names the job twice: once with the site or the place, and once as its heading.
        return next((title for title in titles[1:4] if _is_cut_from(title, titles[0])), titles[0])
    said = next(filter(None, (pattern("title.in_prose").search(line.text) for line in lines)), None)
    if lines and lines[0] not in required and _could_be_title(lines[0]) and not (said and said["title"].istitle()):
        return _without_site_text(lines[0].text, classifier)
    return said["title"] if said else ""


def is_title_field(line: AdvertLine) -> bool:
    """Whether the line is such as "Job title: Cook"."""
    label, _, value = line.text.partition(":")
    return bool(pattern("title.label").fullmatch(label.strip())) and _is_short(value)


def _labelled(lines: Sequence[AdvertLine]) -> list[str]:
    beside = [line.text for line in lines if is_title_field(line)]
    below = [
        line.text
        for label, line in pairwise(lines)
        if re.fullmatch(r"(?i)(?:\w+ )?title:?", label.text) and _is_short(line.text) and not heading_kind(line.text)
    ]
    # "Role:" and "Position:" also head other things, such as a board's category, so they count only near the top.
    return [text for text in beside if "title" in text.partition(":")[0].lower() or text == lines[0].text] + below


def _is_short(text: str) -> bool:
    return 0 < len(text.split()) <= _TITLE_WORDS and not text.endswith((".", "!", "?", ":"))


def _could_be_title(line: AdvertLine) -> bool:
    plain = not line.bullet and not heading_kind(line.text) and not pattern("page.furniture").search(line.text)
    return plain and _is_short(line.text)


def _is_cut_from(title: str, longer: str) -> bool:
    return bool(re.match(rf"{re.escape(title)}(?: [-–—] | at | in )", longer))


def _without_site_text(text: str, classifier: LineClassifier) -> str:
    label, _, value = text.partition(":")
    parts = _SITE_SEPARATOR.split(value if pattern("title.label").fullmatch(label.strip()) else text)
    if text.lower().startswith("job application for"):
        parts = [pattern("title.employer").sub("", part) for part in parts]
    cleaned = [
        title for part in parts if (title := pattern("title.site_text").sub("", part).strip(" :,-–—").rstrip(" (["))
    ]
    return max(cleaned, key=lambda title: classifier.by_wording(title).title, default="")
