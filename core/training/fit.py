"""The training loop."""

import random
import time
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from training.network import Network

# Token ids, and the wanted outputs: four for a pair, one for a message.
Row = tuple[list[int], tuple[float, ...]]

_TOKENS_PER_BATCH = 1600
_MESSAGE_TOKENS_PER_BATCH = 800
_SORTED_TOGETHER = 4000
_EARLY_WEIGHT = 0.5
_EASY = 0.95
_EASY_ROWS_PASSED_ON = 0.2
_SMOOTHING = 0.01
_RATE = 8e-5
_WARM_UP_STEPS = 80


def batches(rows: Sequence[Row], chance: random.Random) -> list[list[Row]]:
    """Rows of one task and about one length, in random order."""
    made: list[list[Row]] = []
    for outputs, budget in ((4, _TOKENS_PER_BATCH), (1, _MESSAGE_TOKENS_PER_BATCH)):
        task = [row for row in rows if len(row[1]) == outputs]
        chance.shuffle(task)
        for start in range(0, len(task), _SORTED_TOGETHER):
            made.append([])
            for row in sorted(task[start : start + _SORTED_TOGETHER], key=lambda row: len(row[0])):
                if len(made[-1]) * len(row[0]) > budget:
                    made.append([])
                made[-1].append(row)
    chance.shuffle(made)
    return made


def new_optimiser(network: Network) -> torch.optim.Optimizer:
    heads = [*network.early_head.parameters(), *network.late_head[2].parameters()]
    body = [*network.layers.parameters(), *network.late_head[0].parameters()]
    groups = [{"params": body, "full_rate": _RATE}, {"params": heads, "full_rate": 5 * _RATE}]
    return torch.optim.AdamW(groups, weight_decay=0.01, betas=(0.9, 0.99), eps=1e-6, fused=True)


def fit(
    network: Network, optimiser: torch.optim.Optimizer, plan: list[list[Row]], rates: tuple[float, ...]
) -> None:
    """One pass. `rates` are shares of the full rate: before it, at its start and at its end."""
    started, losses, (before, first, last) = time.monotonic(), [], rates
    for step, batch in enumerate(plan, 1):
        share = min(before + step / _WARM_UP_STEPS, first + (last - first) * step / (len(plan) + 1))
        for group in optimiser.param_groups:
            group["lr"] = share * group["full_rate"]
        tokens = torch.nn.utils.rnn.pad_sequence([torch.tensor(ids) for ids, _ in batch], batch_first=True)
        wanted = torch.tensor([wanted for _, wanted in batch])
        with torch.autocast("cpu", torch.bfloat16):
            early, hidden = network.early(tokens, tokens > 0)
            hard = _for_the_late_layers(early.detach().float(), wanted)
            late = network.late(hidden[hard], tokens[hard] > 0)
        loss = _loss(late.float(), wanted[hard]) * hard.float().mean()
        (loss + _EARLY_WEIGHT * _loss(early.float(), wanted)).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        losses.append(loss.item())
        if step % 100 == 0:
            minutes = (time.monotonic() - started) / 60
            print(f"{step}/{len(plan)}  loss {sum(losses[-100:]) / 100:.3f}  {minutes:.1f} min", flush=True)


def _for_the_late_layers(early: Tensor, wanted: Tensor) -> Tensor:
    """In use they never see what the early head is sure of, so most of that would be wasted on them."""
    if wanted.shape[1] == 1:
        easy = (early[:, -1].sigmoid() - wanted[:, 0]).abs() < 1 - _EASY
    else:
        easy = early[:, :-1].softmax(-1)[:, -1] * wanted[:, -1] > _EASY
    draws = torch.rand(len(easy))
    return ~easy | (draws < _EASY_ROWS_PASSED_ON) | (draws == draws.min())


def _loss(logits: Tensor, wanted: Tensor) -> Tensor:
    if wanted.shape[1] == 1:
        return functional.binary_cross_entropy_with_logits(logits[:, -1:], wanted)
    return functional.cross_entropy(logits[:, :-1], wanted, label_smoothing=_SMOOTHING)
