"""Opens ONNX networks and tokenizers, the same way for the embedder and the judge."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hitherto.errors import ModelError


class DamagedInstall(ModelError):
    """Unlike a damaged download, it cannot be mended by fetching the model again."""


@contextmanager
def shipped(path: Path) -> Iterator[Path]:
    """Around the loading of a model that is part of the package."""
    try:
        yield path
    except Exception as error:  # The libraries raise plain subclasses of Exception.
        raise DamagedInstall(
            f"The model at {path} is missing or damaged.", "Install Hitherto again."
        ) from error


def open_network(graph: Path | bytes) -> Any:
    import onnxruntime

    from hitherto.heap import give_back_memory

    options = onnxruntime.SessionOptions()
    # More threads only spin on texts this short.
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_cpu_mem_arena = False  # It would keep what the longest text needed.
    options.log_severity_level = 4
    # On short texts that fused operation is slower than its two parts.
    network = onnxruntime.InferenceSession(
        graph, options, providers=["CPUExecutionProvider"], disabled_optimizers=["SkipLayerNormFusion"]
    )
    network._model_bytes = None  # Kept only to open it again for another provider.
    del graph
    give_back_memory()  # Loading frees a copy of the weights.
    return network


def open_tokenizer(folder: Path) -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
