"""`python -m training.encoder CORPUS OCCUPATIONS` tunes MiniLM's layers on the pairs of pairs.py.

It sees no verdict and no grade, so one encoder serves every fold. Only the matrices change, and they are rounded to the
scales of the int8 model, in whose graph they then stand.
"""

import hashlib
import random
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from rolefit.retrieval.encoder import HEADS
from rolefit.retrieval.local import INT8_MODEL, TUNED_LAYERS, LocalEmbedder
from training import pairs
from training.contrastive import descend, pair_loss
from training.corpus import Corpus
from training.graph import LAYERS, WIDTH, weights_in

_STEPS, _PAIRS_A_STEP, _RATE, _SHARPNESS = 1200, 256, 1.5e-4, 20
_KEPT = 0.5
"""The share of the change that is kept. The rest of it would cost MiniLM some of its general English."""
_MAX_TOKENS = 64
_INT8_RANGE = 64
"""The int8 model uses half of the range, so that sums cannot overflow on older processors."""


def _initializers(name: str) -> dict[str, Tensor]:
    return {key: torch.tensor(array) for key, array in weights_in(name).items()}


class Encoder(nn.Module):
    """MiniLM's arithmetic, without padding: the tokens of all texts are the rows of one matrix."""

    def __init__(self) -> None:
        super().__init__()
        self._original, self._embedder = _initializers("onnx/model.onnx"), LocalEmbedder(tuned=False)
        self._names = sorted(name for name in self._original if name.startswith("onnx::MatMul"))
        self.matrices = nn.ParameterList(self._original[name].clone() for name in self._names)

    def forward(self, texts: Sequence[str]) -> Tensor:
        tokens = [(*ids[:-1][: _MAX_TOKENS - 1], ids[-1]) for ids in map(self._embedder.tokens, texts)]
        order = sorted(range(len(texts)), key=lambda n: len(tokens[n]))
        text, place, token = torch.tensor([(n, *each) for n in order for each in enumerate(tokens[n])]).T
        states = sum(
            self._original[f"embeddings.{kind}_embeddings.weight"][rows]
            for kind, rows in (("word", token), ("position", place), ("token_type", 0))
        )
        lengths = dict(sorted(Counter(map(len, tokens)).items()))
        with torch.autocast("cpu", torch.bfloat16):
            states = self._normed(states, "embeddings")
            for number in range(LAYERS):
                states = self._layer(states, number, lengths)
        return functional.normalize(torch.zeros(len(texts), WIDTH).index_add(0, text, states))

    def _layer(self, states: Tensor, number: int, lengths: dict[int, int]) -> Tensor:
        layer, (*heads, mix, up, down) = f"encoder.layer.{number}", list(self.matrices)[6 * number : 6 * number + 6]

        def linear(rows: Tensor, matrix: Tensor, name: str) -> Tensor:
            return functional.linear(rows, matrix.T, self._original[f"{layer}.{name}.bias"])

        roles = zip(heads, ("query", "key", "value"), strict=True)
        projected = torch.stack([linear(states, matrix, f"attention.self.{role}") for matrix, role in roles], 1)
        groups = projected.float().split([length * count for length, count in lengths.items()])
        attended = torch.cat(list(map(_attention, groups, lengths)))
        states = self._normed(states + linear(attended, mix, "attention.output.dense"), f"{layer}.attention.output")
        wide = functional.gelu(linear(states, up, "intermediate.dense"))
        return self._normed(states + linear(wide, down, "output.dense"), f"{layer}.output")

    def _normed(self, states: Tensor, name: str) -> Tensor:
        weight, bias = (self._original[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, [WIDTH], weight, bias, 1e-12)

    @torch.no_grad()
    def stored(self) -> dict[str, np.ndarray]:
        """The matrices under the int8 model's names for them, and a digest that keeps cached vectors apart."""
        quantized, stored = _initializers(INT8_MODEL), {}
        for name, matrix in zip(self._names, self.matrices, strict=True):
            steps = self._original[name].lerp(matrix, _KEPT) / quantized[f"{name}_scale"]
            stored[f"{name}_quantized"] = steps.round().clamp(-_INT8_RANGE, _INT8_RANGE).to(torch.int8).numpy()
        digest = hashlib.sha256(b"".join(each.tobytes() for each in stored.values())).hexdigest()[:8]
        return stored | {"digest": np.array(digest)}


@torch.autocast("cpu", enabled=False)
def _attention(rows: Tensor, length: int) -> Tensor:
    """For texts of one length. On so few tokens, this is much quicker on a CPU than torch's own."""
    query, key, value = rows.view(-1, length, 3, HEADS, WIDTH // HEADS).permute(2, 0, 3, 1, 4)
    shares = (query @ key.mT / query.shape[-1] ** 0.5).softmax(-1)
    return (shares @ value).transpose(1, 2).reshape(-1, WIDTH)


def main(folder: Path, occupations: Path) -> None:
    torch.set_num_threads(1)  # more threads add in another order, and give other weights
    sources = pairs.occupation_pairs(occupations) + pairs.corpus_pairs(Corpus(folder))
    chance, encoder = random.Random(0), Encoder()

    def loss_at(step: int) -> Tensor:
        loss = pair_loss(encoder, sources, chance, _PAIRS_A_STEP, _SHARPNESS)
        if step % 100 == 0:
            print(f"step {step} of {_STEPS}: loss {loss.item() / 2:.2f}", flush=True)
        return loss

    descend([{"params": encoder.parameters(), "lr": _RATE, "weight_decay": 0}], _STEPS, loss_at)
    np.savez(TUNED_LAYERS, allow_pickle=False, **encoder.stored())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
