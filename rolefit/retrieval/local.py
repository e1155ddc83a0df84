"""The default embedder: MiniLM in int8, on onnxruntime, with its layers tuned to jobs and their duties."""

import functools
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from rolefit.errors import RolefitError
from rolefit.hub import cached_file, model_file
from rolefit.machine import this_machine, why_unsupported
from rolefit.processes.pool import usable_cores
from rolefit.retrieval.encoder import Encoder, Tokens, WrongDownloadError, batches
from rolefit.retrieval.vectors import Matrix

MODEL = "all-MiniLM-L6-v2"
REPOSITORY = f"Xenova/{MODEL}"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TUNED_LAYERS = Path(__file__).with_name("tuned.npz")
"""Matrices that stand in for the model's own, from training/encoder.py."""
INT8_MODEL = "onnx/model_quantized.onnx"
_FILES = ("tokenizer.json", INT8_MODEL)
_MAX_TOKENS = 256  # the length that the model's makers use; its tokenizer file says 128
_REMEMBERED_TEXTS = 12_000  # titles, skills and stock phrases recur from one resume to the next


def is_downloaded() -> bool:
    return all(cached_file(REPOSITORY, REVISION, name) for name in _FILES)


def download() -> list[str]:
    """The paths of the tokenizer and the model, after a download if this is their first use."""
    return [model_file(REPOSITORY, REVISION, name) for name in _FILES]


class LocalEmbedder:
    """Loads the model when it is first used. Only training wants it untuned."""

    def __init__(self, threads: int | None = None, *, tuned: bool = True) -> None:
        self._map = map if threads == 1 else ThreadPoolExecutor(threads or usable_cores(), "embed").map
        self._known: dict[Tokens, Matrix] = {}
        self.name, self.tuned = f"{MODEL} (int8 by token)", tuned
        if tuned:
            with np.load(TUNED_LAYERS) as stored:
                self.name = f"{MODEL} (int8 by token, tuned {stored['digest']})"

    def embed(self, texts: Sequence[str], *, query: bool) -> Matrix:
        if len(self._known) > _REMEMBERED_TEXTS:
            self._known = {}
        known, wanted = self._known, list(map(self.tokens, texts))
        new = batches({each for each in wanted if each not in known})
        for batch, vectors in zip(new, self._map(self._model[1].mean_states, new), strict=True):
            known.update(zip(batch, vectors, strict=True))
        return np.stack([known[each] for each in wanted])

    def tokens(self, text: str) -> Tokens:
        return tuple(self._model[0].encode(text.encode(errors="replace").decode()).ids)

    @functools.cached_property
    def _model(self) -> tuple[Any, Encoder]:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        tokenizer_file, model = download()
        folder = tokenizer_file.partition(f"{os.sep}snapshots{os.sep}")[0]
        damaged = RolefitError(f"The embedding model is damaged. Delete {folder} to download it again.")
        try:
            import tokenizers

            encoder = Encoder(Path(model).read_bytes(), dict(np.load(TUNED_LAYERS)) if self.tuned else {})
        except ImportError as error:
            broken = f"The embedder's libraries do not load ({error}). Install rolefit again."
            raise RolefitError(why_unsupported(this_machine()) or broken) from error
        except (WrongDownloadError, OSError) as error:
            raise damaged from error
        try:
            tokenizer = tokenizers.Tokenizer.from_file(tokenizer_file)
        except Exception as error:  # it raises a bare one
            raise damaged from error
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
        return tokenizer.compile(), encoder
