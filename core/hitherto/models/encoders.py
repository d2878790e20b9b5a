"""The embedding models themselves: texts in, unit vectors out."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from hitherto.models import model_files
from hitherto.models.runtime import open_network, open_tokenizer, shipped

Vectors = NDArray[np.float32]

POOLING = Path(__file__).with_name("pooling.onnx")

_MOST_TOKENS = 256
_UNRELATED = [
    "I keep bees on the roof",
    "The invoices are sent on Fridays",
    "My brother teaches physics",
    "User is allergic to latex",
    "We deploy with blue-green releases",
    "Prefers short answers",
    "The mortgage rate is fixed until 2031",
    "Climbed a volcano last summer",
    "My cat sleeps in the sink",
    "Worried about the driving test",
    "Speaks fluent Hungarian",
    "The kitchen tap drips",
]
_SKEWED_FROM = 0.2  # The mean cosine of unrelated texts. The default model's is under 0.1.


class Encoder:
    def __init__(self, name: str) -> None:
        folder = model_files.folder_of(name)
        self._model: MeanPooled | _FromCatalogue
        self._skew: Vectors | int = 0
        if name == model_files.DEFAULT_MODEL:
            self._model = _TrainedPooling(folder)
        else:
            self._model = MeanPooled(folder) if model_files.is_local(name) else _FromCatalogue(name, folder)
            self._skew = _skew(_unit(self._model.passages(_UNRELATED)))

    def passages(self, texts: Sequence[str]) -> Vectors:
        return _unit(_unit(self._model.passages(texts)) - self._skew)

    def query(self, text: str) -> Vectors:
        return _unit(_unit(self._model.query(text)) - self._skew)


class MeanPooled:
    """Run directly, since importing fastembed takes longer than the rest of a command."""

    def __init__(self, folder: Path) -> None:
        self._tokenizer = open_tokenizer(folder)
        self._network = open_network(min(folder.rglob("*.onnx")))
        self._inputs = [each.name for each in self._network.get_inputs()]

    def passages(self, texts: Sequence[str]) -> Vectors:
        # In a batch, texts would share int8 scales, and a vector would depend on its neighbours.
        return np.array([self.query(text) for text in texts], np.float32)

    def query(self, text: str) -> Vectors:
        output = self.states(text)
        return output.sum(axis=0) / len(output) if output.ndim == 2 else output

    def states(self, text: str) -> Vectors:
        """A row for each token, unless the network pools them itself."""
        ids = self._tokenizer.encode(text, padding=None, truncation=None).ids
        ids = ids[:-1][: _MOST_TOKENS - 1] + ids[-1:]
        rows = np.array([[ids], [[1] * len(ids)], [[0] * len(ids)]], np.int64)
        given = {"input_ids": rows[0], "attention_mask": rows[1], "token_type_ids": rows[2]}
        output: Vectors = self._network.run(None, {name: given[name] for name in self._inputs})[0][0]
        return output


class _TrainedPooling(MeanPooled):
    """A plain mean drowns what a fact is about (a job, a home) in its names and details."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        with shipped(POOLING) as path:
            self._pooling = open_network(path)

    def query(self, text: str) -> Vectors:
        pooled: Vectors = self._pooling.run(None, {"states": self.states(text)[None]})[0][0]
        return pooled


class _FromCatalogue:
    def __init__(self, name: str, folder: Path) -> None:
        from fastembed import TextEmbedding

        self._model = TextEmbedding(name, str(folder), threads=1, cuda=False, specific_model_path=str(folder))

    def passages(self, texts: Sequence[str]) -> Vectors:
        return np.array(list(self._model.passage_embed(texts)), np.float32)

    def query(self, text: str) -> Vectors:
        return np.array(next(iter(self._model.query_embed(text))), np.float32)


def _skew(unrelated: Vectors) -> Vectors | int:
    """Many models put all texts close together. Moving their centre lets one set of thresholds serve all."""
    pairs = np.triu_indices(len(unrelated), 1)
    centre: Vectors = unrelated.mean(axis=0)
    return centre if (unrelated @ unrelated.T)[pairs].mean() > _SKEWED_FROM else 0


def _unit(rows: Vectors) -> Vectors:
    scaled: Vectors = rows / np.sqrt(np.vecdot(rows, rows) + 1e-18)[..., None]
    return scaled
