"""What the encoder and the adapter share: the loss on pairs of texts, and the descent."""

import random
from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from training.pairs import Source


def pair_loss(
    embed: Callable[[list[str]], Tensor], sources: Sequence[Source], chance: random.Random, size: int, sharpness: float
) -> Tensor:
    """Each text of a pair has to pick out the other from among `size` pairs, which come from two sources."""
    chosen = chance.choices(sources, [source.weight for source in sources], k=2)
    groups = [group for source in chosen for group in chance.sample(source.groups, size // 2)]
    texts = [chance.choice(group[side]) for side in (0, 1) for group in groups]
    left, right = functional.normalize(embed(texts)).chunk(2)
    odds, own = sharpness * left @ right.T, torch.arange(size)
    return functional.cross_entropy(odds, own) + functional.cross_entropy(odds.T, own)


def descend(groups: list[dict[str, Any]], steps: int, loss_at: Callable[[int], Tensor]) -> None:
    optimizer = torch.optim.AdamW(groups, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda n: min((n + 1) / (0.06 * steps), 1 - n / steps))
    for step in range(steps):
        optimizer.zero_grad()
        loss_at(step).backward()
        optimizer.step()
        schedule.step()
