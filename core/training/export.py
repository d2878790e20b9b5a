"""Writes trained networks as int8 ONNX graphs."""

import tempfile
from pathlib import Path

import onnx
import onnxruntime
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from torch import Tensor, nn

from hitherto.models.judge import TAPS
from training.network import WIDTH, Network

_WORDS = "words.bin"
_TAPPED_LAYERS = (5, 7, 9)


class _Half(nn.Module):
    def __init__(self, network: Network, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, given: Tensor) -> object:
        return getattr(self.network, self.name)(given)


def export(network: Network, folder: Path) -> None:
    network.eval().fix_positions()
    (folder / _WORDS).unlink(missing_ok=True)  # onnx would append to it.
    tokens, hidden = torch.ones(1, 9, dtype=torch.long), torch.ones(1, 9, WIDTH)
    write_graph(_Half(network, "early"), tokens, ["tokens", "logits", "hidden"], folder / "early.onnx")
    write_graph(_Half(network, "late"), hidden, ["hidden", "logits"], folder / "late.onnx")
    (folder / _WORDS).chmod(0o644)
    write_taps(folder)


def write_taps(folder: Path) -> None:
    layers = [f"/layers.{index}/norm/LayerNormalization_output_0" for index in _TAPPED_LAYERS]
    outputs = [onnx.ValueInfoProto(name=name) for name in (*layers, "/late_head/late_head.1/Gelu_output_0")]
    (folder / TAPS).write_bytes(onnx.ModelProto(graph=onnx.GraphProto(output=outputs)).SerializeToString())


def write_graph(part: nn.Module, example: Tensor, names: list[str], path: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        plain, tidy = Path(scratch, "plain.onnx"), Path(scratch, "tidy.onnx")
        torch.onnx.export(
            part,
            (example,),
            plain,
            input_names=names[:1],
            output_names=names[1:],
            dynamic_axes={name: {1: "length"} for name in names if name not in ("logits", "vector")},
            opset_version=20,
            dynamo=False,
        )
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(tidy)
        onnxruntime.InferenceSession(plain, options)
        # Seven bits: with eight, sums overflow on processors without VNNI.
        quantize_dynamic(
            tidy,
            plain,
            op_types_to_quantize=["MatMul"],
            nodes_to_exclude=_position_products(tidy),
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
        model = onnx.load(plain)
    _drop_zero_points(model.graph)
    # From a file of its own, the word table is mapped into memory, and only the rows in use are read.
    onnx.save(model, path, save_as_external_data=True, location=_WORDS, size_threshold=4_000_000)


def _drop_zero_points(graph: onnx.GraphProto) -> None:
    """Those of the weights are all zero, yet they select a slower kernel."""
    constants = {tensor.name: tensor for tensor in graph.initializer}
    for node in graph.node:
        if node.op_type == "MatMulInteger" and node.input[3] in constants:
            zeros = constants[node.input.pop()]
            assert not onnx.numpy_helper.to_array(zeros).any()
            graph.initializer.remove(zeros)


def _position_products(path: Path) -> list[str]:
    """Products with a position table, which has one matrix per head and stays in floats."""
    graph = onnx.load(path).graph
    tables = {tensor.name for tensor in graph.initializer if len(tensor.dims) > 2}
    return [node.name for node in graph.node if tables.intersection(node.input)]
