"""The network that weighs signs and the judge's gist, and how it learns."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from training.export import write_graph

_SIGNS_GAIN, _GIST_GAIN = 1.5, 0.5
# The gist has thousands of numbers, and would learn the examples by heart.
_GIST_DROPOUT = 0.6
_GIST_DECAY, _OTHER_DECAY = 2.5, 0.1
_PASSES = 14
_BATCH = 256
_RATE = 1e-3


class Shape(NamedTuple):
    signs: int
    features: int
    judges_odds: list[int]  # For each answer, the sign that holds the judge's own.


class Weighing(nn.Module):
    """From signs followed by gist, to log odds. Untrained, it follows the judge."""

    def __init__(self, shape: Shape, sample: Tensor) -> None:
        super().__init__()
        self.shape = shape
        self.spread, self.mean = torch.std_mean(sample, 0)
        self.of_signs = nn.Linear(shape.signs, shape.features)
        self.of_gist = nn.Linear(sample.shape[1] - shape.signs, shape.features)
        self.correct = nn.Linear(shape.features, len(shape.judges_odds))
        self.trust = nn.Parameter(torch.ones(len(shape.judges_odds)))
        nn.init.zeros_(self.correct.weight)

    def forward(self, given: Tensor) -> Tensor:
        scaled = (given - self.mean) / self.spread
        signs, gist = scaled[:, : self.shape.signs], scaled[:, self.shape.signs :]
        if self.training:
            gist = gist * functional.dropout(torch.ones(gist.shape[1]), _GIST_DROPOUT)
        with torch.autocast("cpu", torch.bfloat16, enabled=self.training):
            of_gist = self.of_gist(gist)
        features = functional.gelu(_GIST_GAIN * of_gist + _SIGNS_GAIN * self.of_signs(signs))
        return self.trust * given[:, self.shape.judges_odds] / 2 + self.correct(features)


def write_weighing(shape: Shape, examples: np.ndarray, labels: np.ndarray, path: Path) -> None:
    torch.manual_seed(0)
    given, wanted = torch.from_numpy(examples), torch.from_numpy(labels).float()
    network = Weighing(shape, given.float())
    others = [each for each in network.parameters() if each is not network.of_gist.weight]
    groups = [{"params": [network.of_gist.weight], "weight_decay": _GIST_DECAY}, {"params": others}]
    optimiser = torch.optim.AdamW(groups, _RATE, weight_decay=_OTHER_DECAY, fused=True)
    batches = [batch for _ in range(_PASSES) for batch in torch.randperm(len(given)).split(_BATCH)]
    falling = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in batches:
        functional.binary_cross_entropy_with_logits(network(given[batch].float()), wanted[batch]).backward()
        optimiser.step()
        optimiser.zero_grad()
        falling.step()
    write_graph(network.eval(), given[:1].float(), ["given", "logits"], path)
