"""The trained pooling of the default embedder, and its two maps."""

import torch
from torch import Tensor, nn
from torch.nn import functional

WIDTH = 384
_FEATURES = 512
_INPUT_GAIN, _OUTPUT_GAIN = 2.5, 0.3


class Pooling(nn.Module):
    """A weighted mean of the token states, plus a correction. Untrained, it is their plain mean."""

    def __init__(self) -> None:
        super().__init__()
        self.widen = nn.Linear(WIDTH, _FEATURES)
        self.weigh = nn.Linear(_FEATURES, 1, bias=False)
        self.correct = nn.Linear(_FEATURES, WIDTH, bias=False)
        nn.init.zeros_(self.weigh.weight)
        nn.init.zeros_(self.correct.weight)

    def forward(self, states: Tensor) -> Tensor:
        """Of one text, as it is exported."""
        mean = states.mean(1)
        features = self._features(states - mean[:, None])
        weights = self.weigh(features).softmax(1)
        return self._joined(mean, (weights * states).sum(1), (weights * features).sum(1))

    def of_many(self, states: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The same for texts laid end to end, with their plain means. Both are of unit length."""
        text_of = torch.repeat_interleave(lengths)

        def sums(rows: Tensor) -> Tensor:
            return torch.zeros(len(lengths), rows.shape[1]).index_add(0, text_of, rows)

        mean = sums(states) / lengths[:, None]
        with torch.autocast("cpu", torch.bfloat16):
            features = self._features(states - mean[text_of]).float()
        weights = self.weigh(features).exp()
        weights = weights / sums(weights)[text_of]
        pooled = self._joined(mean, sums(weights * states), sums(weights * features))
        return functional.normalize(pooled), functional.normalize(mean)

    def _features(self, centred: Tensor) -> Tensor:
        return functional.relu(self.widen(functional.dropout(centred, 0.2, self.training) * _INPUT_GAIN))

    def _joined(self, mean: Tensor, weighted: Tensor, features: Tensor) -> Tensor:
        correction = self.correct(functional.dropout(features, 0.1, self.training))
        return weighted / mean.norm(dim=1, keepdim=True) + _OUTPUT_GAIN * correction


class Mapping(nn.Module):
    """Weight decay pulls it to the identity."""

    def __init__(self) -> None:
        super().__init__()
        self.change = nn.Parameter(torch.zeros(WIDTH, WIDTH))

    def matrix(self) -> Tensor:
        return torch.eye(WIDTH) + self.change

    def forward(self, vectors: Tensor) -> Tensor:
        return functional.normalize(vectors @ self.matrix())
