"""Trains the maps of `hitherto.models.maps`: `python -m training.maps`, run in `core/`."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hitherto.models.maps import TO_ANSWERS, TO_EARLIER_FACTS
from hitherto.read.ranking import in_first_person
from training.base import rows
from training.lives import plain_vector, vector
from training.threads import EPISODES, Life, Line, threaded_lives

_PASSES = 4
_RATE = 1e-3
_SHARPNESS = 17
_PULL_TO_IDENTITY = 1.5  # Keeps what the embedder knows of subjects that the lives do not cover.
_FACTS_PER_GROUP = 16
_EPISODE_WEIGHT = 4


class Group(NamedTuple):
    """Texts that each have to pick the facts of their own thread out of a life."""

    seekers: Tensor
    facts: Tensor
    own: Tensor  # For each seeker, the facts of its thread,
    sought: Tensor  # and those of them that are not itself.


def _group(seekers: list[Line], facts: list[Line]) -> Group:
    def embedded(lines: list[Line]) -> Tensor:
        vectors = [
            plain_vector(in_first_person(text)) if mark == "?" else vector(text) for mark, text, _ in lines
        ]
        return torch.tensor(np.array(vectors))

    own = torch.tensor(
        [[one.thread == fact.thread and fact.mark != "~" for fact in facts] for one in seekers]
    )
    itself = torch.tensor([[one == fact for fact in facts] for one in seekers])
    return Group(embedded(seekers), embedded(facts), own, own & ~itself)


def life_groups(seeking: str, lives: list[Life]) -> Iterator[Group]:
    for life in lives:
        yield _group(life.marked(seeking), life.marked("+>=~"))


def question_groups() -> Iterator[Group]:
    asked = rows("questions-*.jsonl")
    random.shuffle(asked)
    for start in range(0, len(asked), _FACTS_PER_GROUP):
        some = list(enumerate(asked[start : start + _FACTS_PER_GROUP]))
        questions = [Line("?", text, number) for number, row in some for text in row["questions"]]
        yield _group(questions, [Line("+", row["fact"], number) for number, row in some])


def fit(groups: list[Group]) -> np.ndarray:
    identity = torch.eye(groups[0].facts.shape[1])
    change = torch.zeros_like(identity, requires_grad=True)
    optimiser = torch.optim.AdamW([change], _RATE, weight_decay=_PULL_TO_IDENTITY)
    steps = _PASSES * len(groups) // 2
    falling = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, steps)
    for _ in range(steps):
        seekers, facts, own, sought = zip(*random.sample(groups, 2), strict=True)
        moved = functional.normalize(torch.cat(seekers) @ (identity + change))
        scores = _SHARPNESS * moved @ torch.cat(facts).T
        rivals = scores.masked_fill(torch.block_diag(*own), -99).logsumexp(1, keepdim=True)
        functional.softplus(rivals - scores)[torch.block_diag(*sought)].mean().backward()
        optimiser.step()
        optimiser.zero_grad()
        falling.step()
    return (identity + change).detach().half().numpy()


if __name__ == "__main__":
    random.seed(0)
    torch.set_num_threads(1)
    np.save(TO_EARLIER_FACTS, fit(list(life_groups("+>=", threaded_lives()))))
    asked_about = threaded_lives() + threaded_lives(EPISODES) * _EPISODE_WEIGHT
    np.save(TO_ANSWERS, fit([*life_groups("?", asked_about), *question_groups()]))
