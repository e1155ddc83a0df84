"""Fits the adapter of rolefit/matching/adapter.py, in two steps.

The vectors of words are first fitted alone, to bring together texts that belong together (pairs.py). They are then
fitted with the tuned encoder's vectors and the query network, on the labelled statuses, proofs and grades.
"""

import random
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from statistics import fmean
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rolefit.matching.adapter import terms_of
from rolefit.matching.statements import gist
from rolefit.retrieval.chunking import statements
from rolefit.retrieval.keywords import tokenize
from training.contrastive import descend, pair_loss
from training.corpus import FOLDS, Corpus, LabelledJob, cached_vectors, overlaps, resume_fold
from training.pairs import Source

Stored = dict[str, np.ndarray]

_WIDTH, _HIDDEN = 128, 512
_LEAST_FOR_A_WORD, _LEAST_FOR_A_PAIR = 5, 12
"""A term is kept only if so many different resumes, adverts or entries have it, which keeps out names."""
_PAIR_STEPS, _PAIRS_A_STEP, _SHARPNESS = 6000, 512, 12
_EPOCHS, _WORD_RATE, _RATE = 4, 3e-3, 1e-2
_RESUMES_A_CHUNK, _CHUNKS_A_STEP = 4, 3
_PROOF, _GRADE = 0.3, 0.15
"""What those losses weigh beside that of the statuses."""
_LINES_OF_A_JOB = 5
_LEVELS = {"N": 0, "P": 1, "M": 2, "-": -100}


class Words(nn.Module):
    """The sum of the vectors of a text's terms, over the root of their number."""

    def __init__(self, terms: Sequence[str]) -> None:
        super().__init__()
        self.terms, self.vectors = terms, nn.EmbeddingBag(len(terms), _WIDTH, mode="sum")
        nn.init.normal_(self.vectors.weight, std=0.02)
        rows = {term: row for row, term in enumerate(terms)}
        self._rows = cache(lambda text: np.array([rows[t] for t in terms_of(tokenize(text)) if t in rows], np.int64))

    def forward(self, texts: Sequence[str], dropout: float) -> Tensor:
        rows = list(map(self._rows, texts))
        sizes = torch.tensor(list(map(len, rows)))
        shares = functional.dropout(sizes.float().rsqrt().repeat_interleave(sizes), dropout, self.training)
        sums: Tensor = self.vectors(torch.tensor(np.concatenate(rows)), sizes.cumsum(0) - sizes, shares)
        return sums


def choose_terms(documents: Iterable[Iterable[str]]) -> list[str]:
    counts = Counter(term for texts in documents for term in {t for text in texts for t in terms_of(tokenize(text))})
    return sorted(term for term, n in counts.items() if n >= (_LEAST_FOR_A_PAIR if " " in term else _LEAST_FOR_A_WORD))


def fit_words(terms: Sequence[str], sources: Sequence[Source]) -> Tensor:
    torch.manual_seed(0)
    chance, words = random.Random(0), Words(terms)
    descend(
        [{"params": words.parameters(), "lr": 1e-2, "weight_decay": 0.05}],
        _PAIR_STEPS,
        lambda step: pair_loss(lambda texts: words(texts, 0.1), sources, chance, _PAIRS_A_STEP, _SHARPNESS),
    )
    return words.vectors.weight.detach()


class Judged(NamedTuple):
    """One resume against the jobs of one pool."""

    jobs: list[LabelledJob]
    resume: str
    statements: list[str]
    status: Tensor
    grade: Tensor
    proof: Tensor
    """A row for each requirement, and a column for each statement."""


def read_judged(corpus: Corpus) -> list[list[Judged]]:
    """A list for each pool but those of general abilities, with which the adapter ranks held-out jobs worse."""
    pools = [jobs for jobs in corpus.pools if fmean(text in job.questions for job in jobs for text in job.judged) < 0.5]
    return [[_judged(corpus, jobs, id) for id in jobs[0].resumes] for jobs in pools]


def _judged(corpus: Corpus, jobs: list[LabelledJob], id: str) -> Judged:
    resume, labels = corpus.resume(id).resume, [job.resumes[id] for job in jobs]
    places: dict[str, list[tuple[int, int]]] = {}
    for part in statements(resume, resume.blind):
        places.setdefault(gist(resume, part), []).append((part.start, part.end))
    proof = [
        [any(overlaps(place, spans) for place in its) for its in places.values()]
        for label in labels
        for spans in label.proof
    ]
    status = [_LEVELS[mark] for label in labels for mark in label.status]
    grades = [label.grade for label in labels]
    return Judged(jobs, id, list(places), torch.tensor(status), torch.tensor(grades), torch.tensor(proof))


class AdapterNetwork(nn.Module):
    """The same arithmetic as `rolefit.matching.adapter.Adapter`, and the cuts that turn similarities into labels."""

    def __init__(self, terms: Sequence[str], vectors: Tensor) -> None:
        super().__init__()
        self.words, self.projection = Words(terms), nn.Linear(_WIDTH, 384, bias=False)
        self.words.vectors.weight.data = 0.1 * vectors / vectors.std()
        nn.init.orthogonal_(self.projection.weight, gain=0.4)
        self.up, self.down, self.dropout = nn.Linear(384, _HIDDEN), nn.Linear(_HIDDEN, 384), nn.Dropout(0.1)
        nn.init.normal_(self.up.weight)
        nn.init.zeros_(self.down.weight)
        nn.init.zeros_(self.down.bias)
        self.pooling, self.slope = nn.Parameter(torch.zeros(3)), nn.Parameter(torch.tensor(0.7))
        self.status_cuts = nn.Parameter(torch.tensor([0.5, 0.65]))
        self.grade_cuts = nn.Parameter(torch.tensor([0.45, 0.6, 0.75]))

    def _shifted(self, vectors: np.ndarray, texts: Sequence[str]) -> Tensor:
        return functional.normalize(torch.tensor(vectors) + self.projection(self.words(texts, 0.3)))

    def loss(self, chunks: Sequence[Sequence[Judged]], chance: random.Random) -> Tensor:
        """Each chunk has a few resumes of one pool. All texts are shifted at once, which is much quicker."""
        lines = [[chance.choices(job.lines, k=_LINES_OF_A_JOB) for job in chunk[0].jobs] for chunk in chunks]
        asked = [
            [text for job in chunk[0].jobs for text in job.judged]
            + [text for job, some in zip(chunk[0].jobs, its, strict=True) for text in (job.title, *some)]
            for chunk, its in zip(chunks, lines, strict=True)
        ]
        resumes, texts = [each for chunk in chunks for each in chunk], [text for some in asked for text in some]
        vectors = [_statement_vectors(each.resume, tuple(each.statements)) for each in resumes]
        rows = self._shifted(
            np.concatenate([cached_vectors().of_queries(texts), *vectors]),
            texts + [text for each in resumes for text in each.statements],
        )
        queries, *shown = rows.split([len(texts), *map(len, vectors)])
        queries = functional.normalize(queries + self.down(self.dropout(self.up(self.dropout(queries)).relu())) / 32)
        own = iter(shown)
        losses = [
            self._loss(each, its, next(own))
            for chunk, its in zip(chunks, queries.split(list(map(len, asked))), strict=True)
            for each in chunk
        ]
        return torch.stack(losses).mean()

    def _loss(self, judged: Judged, queries: Tensor, shown: Tensor) -> Tensor:
        requirements, jobs = (
            queries[: len(judged.status)],
            queries[len(judged.status) :].view(len(judged.jobs), -1, 384),
        )
        similar, proved = requirements @ shown.T, judged.proof.any(1)
        of_jobs = torch.cat([jobs[:, 0], functional.normalize(jobs.sum(1))]) @ shown.T
        found = (20 * similar).log_softmax(1).masked_fill(~judged.proof, -1e4).logsumexp(1)[proved]
        return (
            functional.nll_loss(self._ordinal(similar, self.status_cuts), judged.status)
            + 2 * _GRADE * functional.nll_loss(self._ordinal(of_jobs, self.grade_cuts), judged.grade.repeat(2))
            - _PROOF * 2 * found.sum() / len(similar)  # about half of the verdicts have a proof
        )

    def _ordinal(self, similarities: Tensor, cuts: Tensor) -> Tensor:
        """The log probability of each level, from a mix of the best one, three and ten statements."""
        best = functional.pad(similarities, (0, 10), value=-0.2).topk(10).values
        pooled = torch.stack([best[:, 0], best[:, :3].mean(1), best.mean(1)], 1) @ self.pooling.softmax(0)
        at_least = torch.sigmoid(20 * self.slope * pooled[:, None] - 10 * cuts)
        edges = functional.pad(functional.pad(at_least, (1, 0), value=1.0), (0, 1))
        return (-edges.diff()).clamp(min=1e-6).log()

    @torch.no_grad()
    def stored(self) -> Stored:
        vectors = self.words.vectors.weight
        step = vectors.abs().max() / 127
        up, down = (torch.cat([layer.weight.T, layer.bias[None]]) for layer in (self.up, self.down))
        return {
            "terms": np.frombuffer("\n".join(self.words.terms).encode(), np.uint8),
            "vectors": (vectors / step).round().to(torch.int8).numpy(),
            "projection": (step * self.projection.weight.T).numpy(),
            "up": up.half().numpy(),
            "down": (down / 32).half().numpy(),
        }


@cache
def _statement_vectors(id: str, texts: tuple[str, ...]) -> np.ndarray:
    return cached_vectors().of_passages(id, texts)


def fit_adapter(pools: Sequence[list[Judged]], terms: Sequence[str], vectors: Tensor, fold: int) -> Stored:
    """Fit on all but the held-out jobs, and but a fold's jobs and resumes. Fold number `FOLDS` is empty."""
    assert 0 <= fold <= FOLDS
    torch.manual_seed(0)
    chance, network = random.Random(0), AdapterNetwork(terms, vectors)
    pools = [
        [each for each in pool if resume_fold(each.resume) != fold]
        for pool in pools
        if not pool[0].jobs[0].held_out and pool[0].jobs[0].fold != fold
    ]
    chunks = [chunk for _ in range(_EPOCHS) for chunk in _shuffled_chunks(pools, chance)]
    others = [each for name, each in network.named_parameters() if not name.startswith(("words", "projection"))]
    groups = [
        {"params": [network.words.vectors.weight, network.projection.weight], "lr": _WORD_RATE, "weight_decay": 0.01},
        {"params": others, "lr": _RATE, "weight_decay": 0.1},
    ]
    size = _CHUNKS_A_STEP
    descend(groups, len(chunks) // size, lambda step: network.loss(chunks[step * size : (step + 1) * size], chance))
    return network.stored()


def _shuffled_chunks(pools: Sequence[list[Judged]], chance: random.Random) -> list[list[Judged]]:
    shuffled = [chance.sample(pool, len(pool)) for pool in pools]
    chunks = [pool[n : n + _RESUMES_A_CHUNK] for pool in shuffled for n in range(0, len(pool), _RESUMES_A_CHUNK)]
    return chance.sample(chunks, len(chunks))
