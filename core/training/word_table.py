"""The frozen word vectors, in the four bits per number in which they ship."""

import torch
from torch import Tensor, nn

# Lloyd and Max's sixteen levels, which lose least of a normal distribution.
_UPPER_LEVELS = torch.tensor([0.1284, 0.3881, 0.6568, 0.9424, 1.2562, 1.6181, 2.0690, 2.7326])
_LEVELS = torch.cat([-_UPPER_LEVELS.flip(0), _UPPER_LEVELS])


class WordTable(nn.Module):
    def __init__(self, vectors: Tensor) -> None:
        super().__init__()
        self.centre, self.spread = vectors.mean(0), vectors.std(0)
        standard = (vectors - self.centre) / self.spread
        self.scales = standard.square().mean(1, keepdim=True).sqrt()
        levels = torch.bucketize(standard / self.scales, (_LEVELS[1:] + _LEVELS[:-1]) / 2, out_int32=True)
        self.packed = (levels[:, 0::2] * len(_LEVELS) + levels[:, 1::2]).to(torch.uint8)
        self.unpacked = torch.cartesian_prod(_LEVELS, _LEVELS)

    def forward(self, tokens: Tensor) -> Tensor:
        standard = self.unpacked[self.packed[tokens].long()].flatten(2) * self.scales[tokens]
        return standard * self.spread + self.centre
