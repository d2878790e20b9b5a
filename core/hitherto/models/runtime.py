"""Opens ONNX networks and tokenizers, the same way for the embedder and the judge."""

from pathlib import Path
from typing import Any


def open_network(path: Path) -> Any:
    import onnxruntime

    from hitherto.heap import give_back_memory

    options = onnxruntime.SessionOptions()
    # More threads only spin on texts this short.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # It would keep what the longest text needed.
    options.log_severity_level = 4
    # On short texts that fused operation is slower than its two parts.
    network = onnxruntime.InferenceSession(
        path, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
    give_back_memory()  # Loading frees a copy of the weights.
    return network


def open_tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
