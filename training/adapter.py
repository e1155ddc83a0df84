"""Fits the adapter, which turns MiniLM's vectors into ones whose product says whether a statement proves a requirement.

It learns from the labelled statuses and proofs and from the grades. One adapter is
fitted for each fold as well, so that the judge is fitted on similarities of jobs that its adapter has not seen.
"""

import itertools
import random
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from rolefit.matching.fitted import Adapter
from rolefit.matching.statements import gist
from rolefit.retrieval.chunking import statements
from training.corpus import FOLDS, Corpus, LabelledJob, cached_vectors

_IGNORED = -100
_HIDDEN, _DROPOUT = 512, 0.1
_EPOCHS, _RATE, _DECAY = 6, 5e-3, 0.1
_PROOF, _GRADE = 0.5, 0.3
"""What those two losses weigh beside that of the statuses."""


class Pool(NamedTuple):
    """Axes: r is a resume, s a statement, q a requirement and j a job."""

    statements: Tensor
    """r, s, and the vector. A resume with fewer statements is padded with zeros."""
    requirements: Tensor
    titles: Tensor
    status: Tensor
    """r, q: 0 missing, 1 partial, 2 met."""
    proof: Tensor
    """r, q, s."""
    grade: Tensor
    """r, j."""


def read_pool(corpus: Corpus, jobs: Sequence[LabelledJob]) -> Pool:
    vectors, ids = cached_vectors(), list(jobs[0].resumes)
    rows, proofs = [], []
    for id in ids:
        resume = corpus.resume(id).resume
        parts = statements(resume, resume.blind)
        gists = [gist(resume, part) for part in parts]
        distinct = list(dict.fromkeys(gists))
        rows.append(torch.tensor(vectors.of_passages(id, distinct)))
        spans = [each for job in jobs for each in job.resumes[id].proof]
        proof = torch.zeros(len(distinct), len(spans), dtype=torch.bool)
        for column, labelled in enumerate(spans):
            for (start, end), (part, text) in itertools.product(labelled, zip(parts, gists, strict=True)):
                if min(end, part.end) - max(start, part.start) > 2:
                    proof[distinct.index(text), column] = True
        proofs.append(proof)
    marks = {"N": 0, "P": 1, "M": 2, "-": _IGNORED}
    return Pool(
        nn.utils.rnn.pad_sequence(rows, batch_first=True),
        torch.tensor(vectors.of_queries([text for job in jobs for text in job.judged])),
        torch.tensor(vectors.of_queries([job.title for job in jobs])),
        torch.tensor([[marks[mark] for job in jobs for mark in job.resumes[id].status] for id in ids]),
        nn.utils.rnn.pad_sequence(proofs, batch_first=True).transpose(1, 2),
        torch.tensor([[job.resumes[id].grade for job in jobs] for id in ids]),
    )


class Side(nn.Module):
    """The same arithmetic as `rolefit.matching.fitted.Adapter`."""

    def __init__(self) -> None:
        super().__init__()
        self.up, self.down = nn.Linear(384, _HIDDEN), nn.Linear(_HIDDEN, 384)
        self.dropout = nn.Dropout(_DROPOUT)
        nn.init.normal_(self.up.weight, std=1.0)
        nn.init.zeros_(self.down.weight)
        nn.init.zeros_(self.down.bias)

    def forward(self, vectors: Tensor) -> Tensor:
        change = self.down(self.dropout(functional.relu(self.up(self.dropout(vectors)))))
        return functional.normalize(vectors + change / 32, dim=-1)


class AdapterNetwork(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.query = Side()
        self.statement = Side()
        self.pooling, self.slope = nn.Parameter(torch.zeros(3)), nn.Parameter(torch.tensor(0.7))
        self.status_cuts = nn.Parameter(torch.tensor([0.5, 0.65]))
        self.grade_cuts = nn.Parameter(torch.tensor([0.45, 0.6, 0.75]))

    def similarities(self, pool: Pool, chosen: Tensor) -> Tensor:
        """r, then the requirements followed by the titles, then s."""
        raw = pool.statements[chosen]
        real = raw.any(-1)
        adapted = torch.zeros_like(raw).index_put((real,), self.statement(raw[real]))
        found: Tensor = self.query(torch.cat([pool.requirements, pool.titles])) @ adapted.transpose(1, 2)
        return found.masked_fill(~real[:, None], -0.2)

    def ordinal(self, similarities: Tensor, cuts: Tensor) -> Tensor:
        """The log probability of each level, from a mix of the best one, three and ten statements."""
        best = similarities.topk(10).values
        pooled = torch.stack([best[..., 0], best[..., :3].mean(-1), best.mean(-1)], -1) @ self.pooling.softmax(0)
        at_least = torch.sigmoid(20 * self.slope * pooled[..., None] - 10 * cuts)
        edges = functional.pad(functional.pad(at_least, (1, 0), value=1.0), (0, 1))
        return (-edges.diff()).clamp(min=1e-6).log()


def fit(pools: Sequence[Pool]) -> AdapterNetwork:
    torch.manual_seed(0)
    chance, network = random.Random(0), AdapterNetwork()
    batches = [(pool, chosen) for pool in pools for chosen in torch.arange(len(pool.grade)).split(8)]
    optimizer = torch.optim.AdamW(network.parameters(), _RATE, weight_decay=_DECAY, fused=True)
    steps = _EPOCHS * len(batches)
    for step in range(steps):
        if step % len(batches) == 0:
            chance.shuffle(batches)
        pool, chosen = batches[step % len(batches)]
        similarities, proof = network.similarities(pool, chosen), pool.proof[chosen]
        asked, titles = similarities.split([len(pool.requirements), len(pool.titles)], 1)
        loss = functional.nll_loss(
            network.ordinal(asked, network.status_cuts).flatten(0, 1), pool.status[chosen].flatten()
        )
        loss += _GRADE * functional.nll_loss(
            network.ordinal(titles, network.grade_cuts).flatten(0, 1), pool.grade[chosen].flatten()
        )
        loss -= _PROOF * (20 * asked).log_softmax(-1).masked_fill(~proof, -1e4).logsumexp(-1)[proof.any(-1)].mean()
        optimizer.param_groups[0]["lr"] = _RATE * min((step + 1) / 20, 1 - step / steps)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
    return network.eval()


@torch.no_grad()
def measure(network: AdapterNetwork, pools: Sequence[Pool]) -> str:
    odds, truth, hits = [], [], []
    for pool in pools:
        asked = network.similarities(pool, torch.arange(len(pool.grade)))[:, : len(pool.requirements)]
        odds.append(network.ordinal(asked, network.status_cuts)[pool.status >= 0])
        truth.append(pool.status[pool.status >= 0])
        hits.append(pool.proof.gather(-1, asked.argmax(-1, keepdim=True))[pool.proof.any(-1)])
    exact, loss = (
        (torch.cat(odds).argmax(1) == torch.cat(truth)).float().mean(),
        functional.nll_loss(torch.cat(odds), torch.cat(truth)),
    )
    return f"exact {exact:.3f}, log loss {loss:.3f}, first statement is the proof {torch.cat(hits).float().mean():.3f}"


def exported(network: AdapterNetwork) -> Adapter:
    def matrix(layer: nn.Linear) -> Tensor:
        return torch.cat([layer.weight.T, layer.bias[None]]).detach()

    layers = [each for side in (network.query, network.statement) for each in (matrix(side.up), matrix(side.down) / 32)]
    return Adapter(*(each.half().float().numpy() for each in layers))


def fit_adapters(corpus: Corpus) -> list[Adapter]:
    """An adapter without each fold, and last the one to ship, which is fitted on all but the held-out jobs."""
    jobs = [job for job in corpus.jobs if not job.held_out]
    pools = {pool: read_pool(corpus, list(its)) for pool, its in itertools.groupby(jobs, lambda job: job.pool)}
    adapters = []
    for fold in range(FOLDS + 1):
        network = fit([each for pool, each in pools.items() if pool % FOLDS != fold])
        if fold < FOLDS:
            unseen = [each for pool, each in pools.items() if pool % FOLDS == fold]
            print(f"The adapter without fold {fold}, on that fold: {measure(network, unseen)}")
        adapters.append(exported(network))
    return adapters
