"""The networks that rolefit/advert/classifier.py runs, in torch, and how one is fitted."""

import functools
import random
from collections.abc import Callable, Iterator

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, dropout, relu

from rolefit.advert.classifier import KindProbabilities
from rolefit.advert.features import EDGE, UNKNOWN, layout_features, word_features
from rolefit.advert.lines import AdvertLine
from rolefit.advert.wording import table
from training.advert_data import Example
from training.advert_variants import Variants

KINDS = KindProbabilities._fields
EPOCHS = 14
COMPOSED_ADVERTS = 1200
"""In each epoch, beside the labelled ones."""
BATCH_LINES = 300
LEARNING_RATE = 3e-3
WORDING_LOSS = 0.3
"""The weight of the guess by wording alone, against that of the guess in context."""
_CHANNELS, _LINE_SIZE, _STATE_SIZE = 160, 96, 64


class LineNetwork(nn.Module):
    def __init__(self, vectors: Tensor, vocabulary: dict[str, int]) -> None:
        super().__init__()
        self.vectors, self.unknown, self.edge = vectors, vocabulary[UNKNOWN], vocabulary[EDGE]
        own_size = _LINE_SIZE + layout_features([AdvertLine("Any line")]).shape[1]
        self.convolution = nn.Linear(3 * (vectors.shape[1] + 2), _CHANNELS)
        self.line = nn.Linear(2 * _CHANNELS, _LINE_SIZE)
        self.wording = nn.Linear(_LINE_SIZE, len(KINDS))
        self.gru = nn.GRU(own_size, _STATE_SIZE, bidirectional=True)
        self.merge = nn.Linear(own_size + 2 * _STATE_SIZE, _LINE_SIZE)
        self.kind = nn.Linear(_LINE_SIZE, len(KINDS))

    def forward(self, words: Tensor, lengths: Tensor, layout: Tensor, sizes: list[int]) -> tuple[Tensor, Tensor]:
        """Scores each line in context and by wording, with the noise of training. `sizes` are the adverts' lengths."""
        lines = self._encode(words, lengths)
        # A usual heading is often hidden, so that the network learns what headings mean from their words.
        headings = len(table("headings"))
        layout = torch.cat([layout[:, :-headings], layout[:, -headings:] * (torch.rand(len(layout), 1) > 0.3)], 1)
        own = torch.cat([dropout(lines, 0.15), layout], 1)
        packed, _ = self.gru(nn.utils.rnn.pack_sequence(list(own.split(sizes)), enforce_sorted=False))
        padded, _ = nn.utils.rnn.pad_packed_sequence(packed, batch_first=True)
        around = padded[torch.arange(padded.shape[1]) < torch.tensor(sizes)[:, None]]
        return self.kind(relu(self.merge(torch.cat([own, dropout(around, 0.15)], 1)))), self.wording(lines)

    def _encode(self, words: Tensor, lengths: Tensor) -> Tensor:
        inside = words[:, 0] != self.edge
        numbers = torch.where(inside & (torch.rand(len(words)) < 0.08), self.unknown, words[:, 0])
        kept = dropout(torch.ones(len(lengths), self.vectors.shape[1]), 0.1).repeat_interleave(lengths, 0)
        given = torch.cat([self.vectors[numbers] * kept, words[:, 1:].float()], 1)
        seen = relu(self.convolution(torch.cat([given[:-2], given[1:-1], given[2:]], 1)[inside[1:-1]]))
        line_of = torch.arange(len(lengths)).repeat_interleave(lengths - 2)
        empty = torch.zeros(len(lengths), _CHANNELS)
        most = empty.scatter_reduce(0, line_of[:, None].expand_as(seen), seen, "amax")
        mean = empty.index_add(0, line_of, seen) / (lengths - 2)[:, None]
        return relu(self.line(dropout(torch.cat([most, mean], 1), 0.3)))


def fit_network(
    examples: list[Example], vocabulary: dict[str, int], vectors: np.ndarray, seed: int
) -> dict[str, np.ndarray]:
    """Returns one network's weights by name. The word vectors stay fixed, so words that no advert has still work."""
    torch.manual_seed(seed)
    chance = random.Random(seed)
    variants = Variants(examples, chance)
    batches = [batch for _ in range(EPOCHS) for batch in _batches(_epoch(examples, variants), chance)]
    network = LineNetwork(torch.tensor(vectors, dtype=torch.float32), vocabulary)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.1)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, len(batches), pct_start=0.15)
    features: Callable[[str], np.ndarray] = functools.cache(lambda text: word_features(text, vocabulary))
    for batch in batches:
        words = [features(line.text) for example in batch for line, _ in example]
        layout = np.concatenate([layout_features([line for line, _ in example]) for example in batch])
        kinds = torch.tensor([KINDS.index(kind) for example in batch for _, kind in example])
        in_context, by_wording = network(
            torch.tensor(np.concatenate(words)),
            torch.tensor([len(line) for line in words]),
            torch.tensor(layout),
            [len(example) for example in batch],
        )
        loss = cross_entropy(in_context, kinds, label_smoothing=0.02) + WORDING_LOSS * cross_entropy(by_wording, kinds)
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1)
        optimizer.step()
        schedule.step()
    return {name: weights.detach().numpy() for name, weights in network.named_parameters()}


def _epoch(examples: list[Example], variants: Variants) -> list[Example]:
    made = [variants.restyled(example) for example in examples]
    made += [variants.composed() for _ in range(COMPOSED_ADVERTS)]
    made += [variants.unheaded() for _ in range(COMPOSED_ADVERTS // 6)]
    made += [variants.keywords() for _ in range(COMPOSED_ADVERTS // 12)]
    return [example for example in made if example]


def _batches(examples: list[Example], chance: random.Random) -> Iterator[list[Example]]:
    """Groups adverts of roughly one length, since the GRU takes as many steps as the longest has lines."""
    batches: list[list[Example]] = [[]]
    for example in sorted(examples, key=lambda example: len(example) * chance.uniform(0.4, 1.6)):
        if sum(map(len, batches[-1])) > BATCH_LINES:
            batches.append([])
        batches[-1].append(example)
    yield from chance.sample(batches, len(batches))
