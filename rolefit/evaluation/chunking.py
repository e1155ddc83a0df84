"""Compares section-first chunks with naive ones, on the same questions and with the same hybrid retrieval."""

import functools
import itertools
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from pydantic import BaseModel

from rolefit.evaluation.chunking_questions import WORD, Question
from rolefit.evaluation.metrics import interval
from rolefit.evaluation.rag import Figure, Metric
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import CHUNK_WORDS, Chunk, chunk
from rolefit.retrieval.fusion import fuse
from rolefit.retrieval.keywords import KeywordIndex, tokenize
from rolefit.retrieval.vectors import Vectors, pack

BASELINE = "section-first"
PASSAGES = 4
BUDGET_WORDS = 100
"""Big chunks hold more, so they win at any fixed number of chunks. A budget of words is the same for all."""
MEASURES = {"top_1": "first chunk", "top_k": f"first {PASSAGES} chunks", "budget": f"first {BUDGET_WORDS} words"}


def windows(resume: Resume, size: int, overlap: int) -> list[Chunk]:
    """Cut a resume into windows of `size` words, with no regard for lines, positions or sections."""
    words = list(re.finditer(r"\S+", resume.blind))
    runs = [words[first : first + size] for first in range(0, max(len(words) - overlap, 1), size - overlap)]
    return [Chunk(run[0].start(), run[-1].end(), "", " ".join(word[0] for word in run)) for run in runs if run]


CHUNKERS: dict[str, Callable[[Resume], list[Chunk]]] = {
    BASELINE: lambda resume: chunk(resume, resume.blind),
    f"naive-{CHUNK_WORDS}": functools.partial(windows, size=CHUNK_WORDS, overlap=0),
    "naive-100": functools.partial(windows, size=100, overlap=20),
}


class ShareEstimate(BaseModel):
    """A share of the questions, with its 95% interval. Questions about a single resume give no interval."""

    mean: float
    interval: tuple[float, float] | None


class Storage(BaseModel):
    chunks: int
    words: int
    text_bytes: int
    vector_bytes: int


class ChunkerResult(BaseModel):
    found: dict[str, ShareEstimate]
    """By measure, the share of questions whose whole evidence was retrieved."""
    against_section_first: dict[str, ShareEstimate] | None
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
    """For each question, the chunks of its resume, best first."""
    storage: Storage


def retrieve(
    chunker: str, questions: Sequence[Question], vectors: Vectors | None, progress: Callable[[int, int], None]
) -> Retrieved:
    """Rank the chunks of each question's resume by BM25 and by meaning, fused by reciprocal rank."""
    rankings: dict[int, list[Chunk]] = {}
    stored: list[str] = []
    vector_bytes = 0
    for document, resume in {question.resume.sha256: question.resume for question in questions}.items():
        chunks = CHUNKERS[chunker](resume)
        texts = [each.text for each in chunks]
        keywords = KeywordIndex([tokenize(text) for text in texts])
        matrix = vectors.of_passages(document, texts) if vectors else None
        stored += texts
        vector_bytes += 0 if matrix is None else sum(map(len, pack(matrix)))
        for number, question in enumerate(questions):
            if question.resume.sha256 == document:
                orders = [keywords.rank(tokenize(question.text))]
                if vectors and matrix is not None:
                    similarity = matrix @ vectors.of_queries([question.text])[0]
                    orders.append(np.argsort(-similarity, kind="stable").tolist())
                rankings[number] = [chunks[place] for place, _ in fuse(orders)]
        progress(len(rankings), len(questions))
    words, text_bytes = len(" ".join(stored).split()), len("".join(stored).encode(errors="replace"))
    storage = Storage(chunks=len(stored), words=words, text_bytes=text_bytes, vector_bytes=vector_bytes)
    return Retrieved([rankings[number] for number in range(len(questions))], storage)


def found(question: Question, ranking: Sequence[Chunk]) -> dict[str, bool]:
    """Say for each measure whether every word of the evidence was retrieved, in one chunk or several."""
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

    def estimates(table: np.ndarray) -> dict[str, ShareEstimate]:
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


def estimate(values: Sequence[float], groups: Sequence[str]) -> ShareEstimate:
    """Return a mean with a bootstrap interval. It draws whole resumes, since one's questions are not independent."""
    mean = round(sum(values) / len(values), 4)
    if len(set(groups)) < 2:
        return ShareEstimate(mean=mean, interval=None)
    low, high = interval(values, groups)
    return ShareEstimate(mean=mean, interval=(round(low, 4), round(high, 4)))
