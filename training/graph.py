"""`python -m training.graph` writes the ONNX graph in which rolefit runs MiniLM, and where its weights lie.

The download's own graph takes one int8 scale for a whole batch, so that a text's vector would depend on its neighbours,
and a batch of one spends much of its time fetching the weights. This graph has a scale for each token, which also
rounds less. The tokens of all texts are the rows of one matrix, and only attention sees them padded. The inputs are
made in `retrieval.encoder`.
"""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from rolefit.hub import model_file
from rolefit.retrieval.encoder import GRAPH, HEADS, LAYOUT
from rolefit.retrieval.local import INT8_MODEL, REPOSITORY, REVISION

LAYERS, WIDTH = 6, 384
_INPUT_RANKS = {"tokens": 1, "places": 1, "to_heads": 3, "from_heads": 2}
_RUNTIME = "com.microsoft"
_LEAST_GELU, _GELU_ZERO = -0.17, 15
"""GELU gives nothing lower, so its zero point leaves most of the range to what is positive."""

_Constant = float | list[int] | np.uint8


class _Quantized(NamedTuple):
    """Rows in uint8, with a column of their scales and the zero point that they share."""

    rows: str
    scale: str
    zero: np.uint8


class _Builder:
    """A value in the graph goes by its name."""

    def __init__(self, weights: dict[str, np.ndarray]) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self._matrices = iter(sorted({found[0] for name in weights if (found := re.match(r"onnx::MatMul_\d+", name))}))
        """They are numbered in the order of their use."""

    def op(self, kind: str, *inputs: str | _Constant, **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        self.nodes.append(helper.make_node(kind, names, [name := str(len(self.nodes))], **attributes))
        return name

    def _constant(self, value: _Constant) -> str:
        array = np.array(value, np.float32 if isinstance(value, int | float) else None)
        return self.op("Constant", value=numpy_helper.from_array(array))

    def encoder(self) -> str:
        states = self.op("Add", self._embedded("word", "tokens"), self._embedded("token_type", [0]))
        states = self._normed(states, self._embedded("position", "places"), "embeddings")
        for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
            mixed = self._linear(self._quantized(self._attention(states, layer)), f"{layer}.attention.output.dense")
            states = self._normed(mixed, states, f"{layer}.attention.output")
            wide = self._linear(self._quantized(states), f"{layer}.intermediate.dense")
            active = self._quantized(self.op("Gelu", wide, domain=_RUNTIME), _GELU_ZERO, _LEAST_GELU)
            narrow = self._linear(active, f"{layer}.output.dense")
            states = self._normed(narrow, states, f"{layer}.output")
        return states

    def _embedded(self, kind: str, rows: str | list[int]) -> str:
        name = f"embeddings.{kind}_embeddings.weight"
        found = self.op("Gather", f"{name}_quantized", rows)
        return self.op("DequantizeLinear", found, f"{name}_scale", f"{name}_zero_point")

    def _normed(self, one: str, other: str, name: str) -> str:
        weights = f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"
        return self.op("LayerNormalization", self.op("Add", one, other), *weights, epsilon=1e-12)

    def _quantized(self, states: str, zero: int = 128, least: float | None = None) -> _Quantized:
        """onnxruntime's products take one zero point for all rows, so only the scale follows a row's range."""
        op = self.op
        low = least or op("ReduceMin", states, axes=[1], keepdims=0)
        scale = op("Max", op("Div", op("ReduceMax", states, axes=[1], keepdims=0), 255 - zero), op("Div", low, -zero))
        rows = op("QuantizeLinear", states, scale, op("Expand", np.uint8(zero), op("Shape", "tokens")), axis=0)
        return _Quantized(rows, op("Unsqueeze", scale, [1]), np.uint8(zero))

    def _linear(self, states: _Quantized, name: str) -> str:
        op, matrix = self.op, next(self._matrices)
        inputs = states.rows, f"{matrix}_quantized", 1, f"{matrix}_scale", states.zero
        product = op("Mul", op("MatMulIntegerToFloat", *inputs, domain=_RUNTIME), states.scale)
        # A key's bias would add the same to all of a query's scores, which softmax takes off again.
        return product if name.endswith(".key") else op("Add", product, f"{name}.bias")

    def _attention(self, states: str, layer: str) -> str:
        op, rows, size = self.op, self._quantized(states), WIDTH // HEADS
        query, key, value = (
            op("Gather", op("Reshape", self._linear(rows, f"{layer}.attention.self.{role}"), [-1, size]), "to_heads")
            for role in ("query", "key", "value")
        )
        scores = op("FusedMatMul", query, key, transB=1, alpha=float(1 / np.float32(size**0.5)), domain=_RUNTIME)
        attended = op("MatMul", op("Softmax", op("Add", scores, "mask")), value)
        return op("Reshape", op("Gather", op("Reshape", attended, [-1, size]), "from_heads"), [-1, WIDTH])


def _without_data(name: str, array: np.ndarray) -> TensorProto:
    tensor = TensorProto(name=name, dims=array.shape, data_type=helper.np_dtype_to_tensor_dtype(array.dtype))
    tensor.data_location = TensorProto.EXTERNAL
    tensor.external_data.add(key="location", value="given at run time")
    return tensor


def weights_in(file: str) -> dict[str, np.ndarray]:
    graph = onnx.load(model_file(REPOSITORY, REVISION, file)).graph
    return {each.name: numpy_helper.to_array(each) for each in graph.initializer}


def main() -> None:
    download, weights = Path(model_file(REPOSITORY, REVISION, INT8_MODEL)).read_bytes(), weights_in(INT8_MODEL)
    builder = _Builder(weights)
    output = helper.make_tensor_value_info(builder.encoder(), TensorProto.FLOAT, [None, WIDTH])
    inputs = [helper.make_tensor_value_info(n, TensorProto.INT64, [None] * rank) for n, rank in _INPUT_RANKS.items()]
    inputs.append(helper.make_tensor_value_info("mask", TensorProto.FLOAT, [None, 1, 1, None]))
    used = {name: weights[name] for node in builder.nodes for name in node.input if name in weights}
    tensors = [_without_data(n, each) if each.ndim else numpy_helper.from_array(each, n) for n, each in used.items()]
    graph = helper.make_graph(builder.nodes, "MiniLM with a scale for each token", inputs, [output], tensors)
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid(_RUNTIME, 1)]
    GRAPH.write_bytes(helper.make_model(graph, ir_version=8, opset_imports=opsets).SerializeToString())
    places = {n: [each.shape, each.dtype.str, download.index(each.tobytes())] for n, each in used.items() if each.ndim}
    LAYOUT.write_text(json.dumps({"sha256": hashlib.sha256(download).hexdigest(), "weights": places}), encoding="utf-8")


if __name__ == "__main__":
    main()
