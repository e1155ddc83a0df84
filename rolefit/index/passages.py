"""Passages are what search finds: neighbouring statements of one section, joined.

A passage's vector is the mean of its statements', so indexing embeds nothing that judging does not, and the dense index
has a fraction of the rows.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rolefit.matching.statements import gist
from rolefit.resume.model import Resume
from rolefit.retrieval.chunking import Chunk, statements
from rolefit.retrieval.vectors import Matrix
from rolefit.store.passages import PassageRow

PASSAGE_WORDS = 70


class IndexPassage(NamedTuple):
    row: PassageRow
    texts: list[str]
    """For each of its statements, the text that is embedded."""


def passages_of(resume: Resume) -> list[IndexPassage]:
    groups: list[list[Chunk]] = []
    size = 0
    for each in statements(resume, resume.blind):
        words = each.text.count(" ") + 1
        if groups and groups[-1][0].section == each.section and size + words <= PASSAGE_WORDS:
            groups[-1].append(each)
            size += words
        else:
            groups.append([each])
            size = words
    return [
        IndexPassage(
            PassageRow(resume.sha256, run[0].start, run[-1].end, run[0].section), [gist(resume, c) for c in run]
        )
        for run in groups
    ]


def statement_texts(passages: Sequence[IndexPassage]) -> list[str]:
    return [each for passage in passages for each in passage.texts]


def passage_vectors(passages: Sequence[IndexPassage], statement_vectors: Matrix) -> Matrix:
    starts = np.cumsum([0, *(len(passage.texts) for passage in passages[:-1])])
    sums = np.add.reduceat(statement_vectors, starts)
    return np.asarray(sums / np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-12), dtype=np.float32)
