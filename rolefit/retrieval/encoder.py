"""Runs MiniLM in int8 on batches of texts, so that each vector depends on its own text alone, to the last bit.

The graph is rolefit's own, from training/graph.py, and holds no weights. The layout says where the download has them.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import numpy as np

from rolefit.retrieval.vectors import Matrix

GRAPH, LAYOUT = (Path(__file__).with_name(name) for name in ("encoder.onnx", "encoder.json"))
HEADS = 12
_PADDING_STEP = 16
_BATCH_TOKENS = 640  # more are no quicker

Tokens = tuple[int, ...]


class WrongDownloadError(Exception):
    """The file is not the one that the layout describes."""


def _padded(tokens: Tokens) -> int:
    """The length at which attention sees a text. Its batch has no say in that, since it can change how sums round."""
    return len(tokens) + -len(tokens) % _PADDING_STEP


def batches(texts: Iterable[Tokens]) -> list[list[Tokens]]:
    found: list[list[Tokens]] = []
    for text in sorted(texts, key=len):
        if not found or _padded(text) != _padded(found[-1][0]) or len(found[-1]) * len(text) >= _BATCH_TOKENS:
            found.append([])
        found[-1].append(text)
    return found


class Encoder:
    """`changed` stands in for the download's weights of the same names."""

    def __init__(self, download: bytes, changed: Mapping[str, np.ndarray]) -> None:
        import onnxruntime

        layout = json.loads(LAYOUT.read_bytes())
        if hashlib.sha256(download).hexdigest() != layout["sha256"]:
            raise WrongDownloadError
        values = [
            onnxruntime.OrtValue.ortvalue_from_numpy(
                changed[name] if name in changed else np.ndarray(shape, dtype, download, offset).copy()
            )
            for name, (shape, dtype, offset) in layout["weights"].items()
        ]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it would keep a plan for each shape, and few batches share one
        options.add_external_initializers(list(layout["weights"]), values)  # the session copies them
        self._session = onnxruntime.InferenceSession(GRAPH.read_bytes(), options, providers=["CPUExecutionProvider"])

    def mean_states(self, batch: Sequence[Tokens]) -> list[Matrix]:
        """A vector for each text of one of the `batches`."""
        lengths, width = np.array(list(map(len, batch))), _padded(batch[0])
        starts, steps, heads = lengths.cumsum() - lengths, np.arange(width), np.arange(HEADS)
        real = steps < lengths[:, None]
        texts, places = real.nonzero()
        rows = starts[:, None] + steps * real  # a line for each text, padded with its first token
        inputs = {
            "tokens": np.concatenate(batch),
            "places": places,
            "to_heads": rows[:, None] * HEADS + heads[:, None],  # by text, head and place
            "from_heads": (texts[:, None] * HEADS + heads) * width + places[:, None],  # by token and head
            "mask": np.where(real, 0, -np.inf).astype(np.float32)[:, None, None],
        }
        return [states.mean(axis=0) for states in np.split(self._session.run(None, inputs)[0], starts[1:])]
