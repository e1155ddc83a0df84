"""Pairs of texts that belong together, from which the encoder and the adapter learn the words of work."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from rolefit.matching.statements import gist
from rolefit.retrieval.chunking import statements
from training.corpus import Corpus, read_jsonl

Group = tuple[list[str], list[str]]
"""Any text of the first list belongs with any of the second."""


class Source(NamedTuple):
    weight: float
    """How often its pairs are drawn."""
    groups: list[Group]


def _source(weight: float, groups: Iterable[Group]) -> Source:
    return Source(weight, [group for group in groups if all(group)])


def occupation_pairs(folder: Path) -> list[Source]:
    """From O*NET and ESCO: other names for a job or a skill, and what a job involves."""
    onet, jobs, skills = (
        list(read_jsonl(folder / f"{name}.jsonl.gz")) for name in ("onet", "esco_occupations", "esco_skills")
    )
    onet_titles = [[each["title"], *each["titles"]] for each in onet]
    esco_titles = [[each["label"], *each["alt_labels"]] for each in jobs]
    described = [each for each in skills if each.get("description")]
    return [
        _source(1.5, zip(onet_titles, onet_titles, strict=True)),
        _source(1.5, zip(onet_titles, ([*each["tasks"]] for each in onet), strict=True)),
        _source(1, ((activities, [task]) for each in onet for task, activities in each["tasks"].items())),
        _source(1, zip(esco_titles, esco_titles, strict=True)),
        _source(0.7, zip(esco_titles, (each["essential"] for each in jobs), strict=True)),
        _source(1, (([each["label"], *each["alt_labels"]], [each["description"]]) for each in described)),
    ]


def corpus_pairs(corpus: Corpus) -> list[Source]:
    """A title with the lines under it, in adverts and in resumes, and the titles that one person has held."""
    adverts = {job.text: ([job.title], job.lines) for job in corpus.jobs if not job.held_out}
    careers = [[held.title for held in corpus.resume(id).resume.positions if held.title] for id in corpus.texts]
    return [
        _source(1, adverts.values()),
        _source(2, (group for id in corpus.texts for group in _positions(corpus, id))),
        _source(0.3, zip(careers, careers, strict=True)),
    ]


def documents(corpus: Corpus, occupations: list[Source]) -> Iterator[list[str]]:
    """The texts of each resume, advert and entry, by which a term is common enough to keep or not."""
    yield from (corpus.resume(id).text.splitlines() for id in corpus.texts)
    yield from (text.splitlines() for text in {job.text for job in corpus.jobs if not job.held_out})
    yield from ([*left, *right] for source in occupations for left, right in source.groups)


def _positions(corpus: Corpus, id: str) -> Iterator[Group]:
    resume = corpus.resume(id).resume
    parts = statements(resume, resume.blind)
    for held in (each for each in resume.positions if each.title):
        yield [held.title], [gist(resume, part) for part in parts if held.heading_end <= part.start < held.end]
