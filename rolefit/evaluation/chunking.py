"""Section-first against naive chunks: the same questions and the same hybrid retrieval over each."""

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from rolefit.evaluation.chunking_questions import WORD, Question
from rolefit.evaluation.rag import Figure, Metric
from rolefit.matching.matcher import PASSAGES
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import CHUNK_WORDS, Chunk, chunk
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import KeywordIndex, tokenize
from rolefit.retrieval.vectors import Vectors, pack

BASELINE = "section-first"
BUDGET_WORDS = 100
"""Big chunks hold more, so they win at any fixed number of chunks. A budget of words is the same for all."""
MEASURES = {"top_1": "first chunk", "top_k": f"first {PASSAGES} chunks", "budget": f"first {BUDGET_WORDS} words"}
_RESAMPLES = 10_000


def windows(resume: Resume, size: int, overlap: int) -> list[Chunk]:
    """So many words at a time, with no regard for lines, jobs or sections."""
    words = list(re.finditer(r"\S+", resume.blind))
    runs = [words[first : first + size] for first in range(0, max(len(words) - overlap, 1), size - overlap)]
    return [Chunk(run[0].start(), run[-1].end(), "", " ".join(word[0] for word in run)) for run in runs if run]


CHUNKERS: dict[str, Callable[[Resume], list[Chunk]]] = {
    BASELINE: lambda resume: chunk(resume, resume.blind),
    f"naive-{CHUNK_WORDS}": functools.partial(windows, size=CHUNK_WORDS, overlap=0),
    "naive-100": functools.partial(windows, size=100, overlap=20),
}


class Estimate(BaseModel):
    """A mean over the questions, with its 95% interval. One resume alone gives none."""

    mean: float
    interval: tuple[float, float] | None


class Storage(BaseModel):
    chunks: int = 0
    words: int = 0
    text_bytes: int = 0
    vector_bytes: int = 0


class ChunkerResult(BaseModel):
    found: dict[str, Estimate]
    """By measure, the share of questions whose whole evidence was retrieved."""
    against_section_first: dict[str, Estimate] | None
    """The same, less that of section-first chunks, paired by question."""
    words_in_top_k: float
    storage: Storage
    ragas: dict[Metric, Figure] | None = None


class ChunkingReport(BaseModel):
    questions: int
    resumes: int
    left_out: list[str]
    embeddings: str | None
    llm: str | None = None
    chunkers: dict[str, ChunkerResult]


class Retrieved(NamedTuple):
    rankings: list[list[Chunk]]
    """For each question."""
    storage: Storage


def retrieve(
    chunker: str, questions: Sequence[Question], vectors: Vectors | None, progress: Callable[[int, int], None]
) -> Retrieved:
    """Rank the chunks of each question's resume by BM25 and by meaning, fused by reciprocal rank."""
    by_resume: dict[str, list[int]] = {}
    for number, question in enumerate(questions):
        by_resume.setdefault(question.resume.sha256, []).append(number)
    rankings, storage = dict[int, list[Chunk]](), Storage()
    for document, numbers in by_resume.items():
        chunks = CHUNKERS[chunker](questions[numbers[0]].resume)
        texts = [each.text for each in chunks]
        keywords, matrix = KeywordIndex(texts), vectors.of_passages(document, texts) if vectors else None
        _add(storage, texts, [] if matrix is None else pack(matrix))
        for number in numbers:
            orders = [keywords.rank(tokenize(questions[number].text))]
            if vectors and matrix is not None:
                alike = matrix @ vectors.of_queries([questions[number].text])[0]
                orders.append(np.argsort(-alike, kind="stable").tolist())
            rankings[number] = [chunks[place] for place, _ in fuse(orders)]
        progress(len(rankings), len(questions))
    return Retrieved([rankings[number] for number in range(len(questions))], storage)


def _add(storage: Storage, texts: list[str], vectors: list[bytes]) -> None:
    storage.chunks += len(texts)
    storage.words += sum(len(text.split()) for text in texts)
    storage.text_bytes += sum(len(text.encode(errors="replace")) for text in texts)
    storage.vector_bytes += sum(map(len, vectors))


def found(question: Question, ranking: Sequence[Chunk]) -> dict[str, bool]:
    """By measure, whether every word of the evidence was retrieved. It may be spread over several chunks."""
    words = [[word.start() for word in WORD.finditer(question.resume.blind, c.start, c.end)] for c in ranking]
    read = {
        "top_1": itertools.chain(*words[:1]),
        "top_k": itertools.chain(*words[:PASSAGES]),
        "budget": list(dict.fromkeys(itertools.chain(*words)))[:BUDGET_WORDS],  # an overlap is read once
    }
    return {measure: any(map(set(offsets).issuperset, question.places)) for measure, offsets in read.items()}


def compare(questions: Sequence[Question], retrieved: dict[str, Retrieved]) -> dict[str, ChunkerResult]:
    resumes = [question.resume.sha256 for question in questions]
    hits = {
        name: np.array([list(found(*pair).values()) for pair in zip(questions, each.rankings, strict=True)], float)
        for name, each in retrieved.items()
    }

    def estimates(table: np.ndarray) -> dict[str, Estimate]:
        return {measure: estimate(column.tolist(), resumes) for measure, column in zip(MEASURES, table.T, strict=True)}

    return {
        name: ChunkerResult(
            found=estimates(hits[name]),
            against_section_first=None if name == BASELINE else estimates(hits[name] - hits[BASELINE]),
            words_in_top_k=round(sum(len(c.text.split()) for r in rankings for c in r[:PASSAGES]) / len(rankings), 1),
            storage=storage,
        )
        for name, (rankings, storage) in retrieved.items()
    }


def estimate(values: Sequence[float], groups: Sequence[str]) -> Estimate:
    """A percentile bootstrap that draws whole resumes, since the questions about one are not independent."""
    _, group = np.unique(groups, return_inverse=True)
    sums, sizes = np.bincount(group, values), np.bincount(group)
    mean = round(float(sums.sum() / sizes.sum()), 4)
    if len(sizes) < 2:
        return Estimate(mean=mean, interval=None)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    low, high = np.quantile([sums[draw].sum() / sizes[draw].sum() for draw in draws], [0.025, 0.975]).round(4)
    return Estimate(mean=mean, interval=(float(low), float(high)))
