"""Says how likely each line of an advert is to be of each kind. training/adverts.py fits the weights.

Each word has a fixed vector. A network reads a line three words at a time (a convolution), and pools what it sees into
one vector, from which it can already guess the kind by wording alone. A GRU then runs down the lines and another up
them, which is how a heading or the rest of a list bears on a line. A few such networks are averaged.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rolefit.advert.features import layout_features, word_features
from rolefit.advert.lines import AdvertLine
from rolefit.advert.wording import DATA

Array = NDArray[np.float32]
_Network = dict[str, Array]


class KindProbabilities(NamedTuple):
    nothing: float
    must: float
    nice: float
    duty: float
    ask: float
    heading: float
    title: float

    @property
    def requirement(self) -> float:
        return self.must + self.nice + self.duty + self.ask


class LineClassifier:
    """Runs the fitted networks with numpy. Each array of weights is stored as int8, beside the scale of its rows."""

    def __init__(self, stored: Mapping[str, NDArray[np.generic]]) -> None:
        self._vocabulary = _numbered(stored["words"])
        self._phrases = _numbered(stored["phrases"])
        self._vectors = stored["vectors"].astype(np.float32) * np.float32(stored["vectors.scale"])
        weights = {
            name: stored[name].astype(np.float32) * stored[f"{name}.scale"].astype(np.float32)
            for name in stored
            if f"{name}.scale" in stored and name != "vectors"
        }
        self._networks = [dict(zip(weights, arrays, strict=True)) for arrays in zip(*weights.values(), strict=True)]

    def in_context(self, lines: Sequence[AdvertLine]) -> list[KindProbabilities]:
        """Classifies the lines of one advert by their words, their layout and the lines around them."""
        if not lines:
            return []
        windows, layout = [self._windows(line.text) for line in lines], layout_features(lines)
        scores = []
        for network in self._networks:
            own = np.hstack([_encode(network, windows), layout])
            both = np.hstack([own, _gru(network, own, ""), _gru(network, own[::-1], "_reverse")[::-1]])
            scores.append(_dense(network, "kind", _relu(_dense(network, "merge", both))))
        return _averaged(scores)

    def by_wording(self, text: str) -> KindProbabilities:
        """Classifies one line by its words alone. The text must not be blank."""
        windows = [self._windows(text)]
        return _averaged([_dense(network, "wording", _encode(network, windows)) for network in self._networks])[0]

    def is_phrase(self, first: str, second: str) -> bool:
        """Whether two words usually belong together, as "machine learning" does."""
        return f"{first} {second}".lower() in self._phrases

    def _windows(self, text: str) -> Array:
        features = word_features(text, self._vocabulary)
        words = np.hstack([self._vectors[features[:, 0]], features[:, 1:].astype(np.float32)])
        return np.hstack([words[:-2], words[1:-1], words[2:]])


@cache
def load_classifier() -> LineClassifier:
    with (DATA / "classifier.npz").open("rb") as file, np.load(file, allow_pickle=False) as stored:
        return LineClassifier(stored)


def _numbered(stored: NDArray[np.generic]) -> dict[str, int]:
    return {entry: number for number, entry in enumerate(stored.tobytes().decode().split("\n"))}


def _encode(network: _Network, windows: list[Array]) -> Array:
    seen = [_relu(_dense(network, "convolution", line)) for line in windows]
    pooled = np.array([np.concatenate([line.max(axis=0), line.mean(axis=0)]) for line in seen])
    return _relu(_dense(network, "line", pooled))


def _gru(network: _Network, lines: Array, direction: str) -> Array:
    """Runs one direction of the GRU, by the equations and with the names of torch.nn.GRU."""
    inputs = lines @ network[f"gru.weight_ih_l0{direction}"].T + network[f"gru.bias_ih_l0{direction}"]
    weight, bias = network[f"gru.weight_hh_l0{direction}"], network[f"gru.bias_hh_l0{direction}"]
    states = [np.zeros(weight.shape[1], dtype=np.float32)]
    for given in inputs.reshape(len(lines), 3, -1):
        held = (weight @ states[-1] + bias).reshape(3, -1)
        reset, update = 0.5 + 0.5 * np.tanh((given[:2] + held[:2]) / 2)  # the sigmoid, in a form that cannot overflow
        states.append((1 - update) * np.tanh(given[2] + reset * held[2]) + update * states[-1])
    return np.array(states[1:])


def _dense(network: _Network, layer: str, values: Array) -> Array:
    return values @ network[f"{layer}.weight"].T + network[f"{layer}.bias"]


def _relu(values: Array) -> Array:
    return np.maximum(values, 0)


def _averaged(scores: list[Array]) -> list[KindProbabilities]:
    odds = np.exp(scores - np.max(scores, axis=2, keepdims=True))
    return [KindProbabilities(*row) for row in (odds / odds.sum(axis=2, keepdims=True)).mean(axis=0).tolist()]
