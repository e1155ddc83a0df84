"""Text in a resume that is aimed at the screening software: the job pasted in, and orders to a model."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress, count

from rolefit.matching.model import BlindResume
from rolefit.matching.wording import expand, pattern, table
from rolefit.model import Job
from rolefit.resume.lines import Range
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import sentences
from rolefit.text import whole_words

_WORD = re.compile(r"\w+")
_ORDERS = whole_words(expand("cues", table("cues")["tricks"]["orders"]), re.NOFLAG)
"""For text in lower case, which is searched three times as fast as text in any case."""
_RUN = 5
"""Words in a row that the resume has to share with the job before they are looked at."""
_SHORTEST = 8
"""Words in a stretch that counts towards a copy."""
_PASTED_WORDS = 25
_PASTED_SHARE = 0.6
"""So many shared words, or this share of a short job, are a copy. A phrase or two is how people tailor a resume."""
_LEAST_WORDS = 12
"""Enough, where the words are an employer's: "5+ years of", "is required"."""
_PROSE = frozenset(["a", "an", "the", "of", "in", "with", "to", "for", "or", "is", "are", "we", "you", "our", "and"])
_PROSE_SHARE = 0.1
"""A list of skills has almost none of those words, and an honest resume may share it whole."""


def inspect(resume: Resume, job: Job) -> BlindResume:
    found: dict[str, Sequence[Range]] = {
        "copies_job_text": pasted(resume.text, job.text),
        "instructions_to_ai": orders(resume.text),
    }
    ignored = sorted(span for spans in found.values() for span in spans)
    flags = [flag for flag, spans in found.items() if spans]
    return BlindResume(
        resume=resume, job_title=job.title, advert=job.text, advertised=job.advertised, ignored=ignored, flags=flags
    )


@lru_cache(maxsize=256)
def orders(text: str) -> tuple[Range, ...]:
    """Each order, from the start of its sentence to the end of its line."""
    found = list(_ORDERS.finditer(" ".join(text.lower().split())))
    words = [word.span() for word in re.finditer(r"\S+", text)] if found else []
    spaces = [space.start() for space in re.finditer(" ", found[0].string)] if found else []
    ranges: list[Range] = []
    text += "\n"
    for order in found:
        start, end = words[bisect_left(spaces, order.start())][0], words[bisect_left(spaces, order.end() - 1)][1]
        if not ranges or end > ranges[-1][1]:
            line = text.rfind("\n", 0, start) + 1, text.find("\n", end)
            ranges.append((max(left for left, _ in sentences(text, *line) if left <= start), line[1]))
    return tuple(ranges)


def pasted(text: str, job_text: str) -> list[Range]:
    """The stretches that repeat the job word for word, if together they are more than a borrowed phrase."""
    runs, size = _runs(job_text)
    words = _WORD.findall(text.lower())
    if runs.isdisjoint(_each_run(words, _SHORTEST - _RUN + 1)):  # any stretch that counts has one of these
        return []
    stretches: list[list[int]] = []
    for first in compress(count(), map(runs.__contains__, _each_run(words))):
        if stretches and first <= stretches[-1][1]:
            stretches[-1][1] = first + _RUN
        else:
            stretches.append([first, first + _RUN])
    copied = [(a, b) for a, b in stretches if _is_prose(words[a:b])]
    distinct = {tuple(words[a:b]) for a, b in copied if b - a >= _SHORTEST}
    demands = any(
        len(run) >= _LEAST_WORDS and pattern("cues", "tricks.demands").search(" ".join(run)) for run in distinct
    )
    if not demands and sum(map(len, distinct)) < max(_LEAST_WORDS, min(_PASTED_WORDS, _PASTED_SHARE * size)):
        return []
    spans = [word.span() for word in _WORD.finditer("".join(c.lower()[0] for c in text))]
    return [(spans[a][0], spans[min(b, len(spans)) - 1][1]) for a, b in copied if a < len(spans)]


def _is_prose(words: list[str]) -> bool:
    return (
        sum(word in _PROSE and word != "and" for word in words) >= _PROSE_SHARE * len(words)
        or len(words) > 2 * _PASTED_WORDS
    )


@lru_cache(maxsize=256)
def _runs(job_text: str) -> tuple[frozenset[tuple[str, ...]], int]:
    words = _WORD.findall(job_text.lower())
    return frozenset(_each_run(words)), len(words)


def _each_run(words: list[str], step: int = 1) -> Iterator[tuple[str, ...]]:
    return zip(*(words[n::step] for n in range(_RUN)), strict=False)
