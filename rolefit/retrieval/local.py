"""The default embedder: MiniLM in int8, on onnxruntime, with its layers tuned to jobs and their duties."""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from rolefit.errors import RolefitError
from rolefit.hub import cached_file, model_file
from rolefit.machine import this_machine, why_unsupported
from rolefit.processes.pool import usable_cores
from rolefit.retrieval.vectors import Matrix

MODEL = "all-MiniLM-L6-v2"
REPOSITORY = f"Xenova/{MODEL}"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
TUNED_LAYERS = Path(__file__).with_name("tuned.npz")
"""Matrices that stand in for the model's own, from training/encoder.py."""
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MAX_TOKENS = 256  # the length that the model's makers use; its tokenizer file says 128
_REMEMBERED_TEXTS = 8192  # titles, skills and stock phrases recur from one resume to the next


def is_downloaded() -> bool:
    return all(cached_file(REPOSITORY, REVISION, name) for name in _FILES)


class LocalEmbedder:
    """Downloads the model when it is made, and loads it when it is first used. Only training wants it untuned."""

    def __init__(self, threads: int | None = None, *, tuned: bool = True) -> None:
        self._tokenizer_file, self._model_file = (model_file(REPOSITORY, REVISION, name) for name in _FILES)
        self._map = map if threads == 1 else ThreadPoolExecutor(threads or usable_cores(), "embed").map
        self.name, self.tuned = f"{MODEL} (int8)", tuned
        if tuned:
            with np.load(TUNED_LAYERS) as stored:
                self.name = f"{MODEL} (int8, tuned {stored['digest']})"

    def embed(self, texts: Sequence[str], *, query: bool) -> Matrix:
        # In int8 a text's vector depends on the rest of its batch. So each runs alone, and threads use the cores.
        return np.stack(list(self._map(self._model[1], list(map(self.tokens, texts)))))

    def tokens(self, text: str) -> tuple[int, ...]:
        return tuple(self._model[0].encode(text.encode(errors="replace").decode()).ids)

    @functools.cached_property
    def _model(self) -> tuple[Any, Callable[[tuple[int, ...]], Matrix]]:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        try:
            import onnxruntime
            import tokenizers
        except ImportError as error:
            broken = f"The embedder's libraries do not load ({error}). Install rolefit again."
            raise RolefitError(why_unsupported(this_machine()) or broken) from error

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        if self.tuned:
            with np.load(TUNED_LAYERS) as stored:  # the session does not copy these, so they are kept beside it
                names = [name for name in stored if name != "digest"]
                self._layers = {name: onnxruntime.OrtValue.ortvalue_from_numpy(stored[name]) for name in names}
            for name, value in self._layers.items():
                options.add_initializer(name, value)
        try:
            tokenizer = tokenizers.Tokenizer.from_file(self._tokenizer_file)
            session = onnxruntime.InferenceSession(self._model_file, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise bare exceptions for a damaged file
            folder = self._tokenizer_file.partition(f"{os.sep}snapshots{os.sep}")[0]
            raise RolefitError(f"The embedding model is damaged. Delete {folder} to download it again.") from error
        tokenizer.padding = None
        tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
        return tokenizer.compile(), functools.lru_cache(_REMEMBERED_TEXTS)(functools.partial(_mean_state, session))


def _mean_state(session: Any, tokens: tuple[int, ...]) -> Matrix:
    ids = np.array([tokens], dtype=np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
    states: Matrix = session.run(None, inputs)[0][0]
    return np.asarray(states.mean(axis=0), dtype=np.float32)
