"""Trains the default embedder's pooling and maps: `python -m training.search`, run in `core/`."""

import random
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from hitherto.models.encoders import POOLING, MeanPooled
from hitherto.models.maps import file_of
from hitherto.read.asking import in_first_person
from hitherto.write.lexicon import with_kinds
from training.base import default_embedder, rows, unseen_lives
from training.export import write_graph
from training.pooling import WIDTH, Mapping, Pooling
from training.threads import EPISODES, Line, threaded_lives

_PASSES = 3
_GROUPS_PER_STEP = 3
_RATE = 1e-3
_SHARPNESS = 26
# These three keep what the embedder knows of subjects that the lives do not cover.
_POOLING_DECAY = 0.5
_MAP_DECAY = 1.2
_KEEP_COSINES = 40
_FACTS_PER_GROUP = 32
_EPISODE_WEIGHT = 4
_LIFE_WEIGHT = 2  # Dated lives read more like real stores than threads do.
_NAME_IS_KNOWN = 0.7


class Group(NamedTuple):
    """Facts and questions that each have to pick the facts of their own thread."""

    facts: list[Line]
    questions: list[Line]

    def of_own_thread(self, seekers: list[Line]) -> Tensor:
        own = [
            [one.thread == fact.thread and "~" not in (one.mark, fact.mark) for fact in self.facts]
            for one in seekers
        ]
        return torch.tensor(own, dtype=torch.bool).reshape(len(seekers), len(self.facts))


def groups(lives: list[dict[str, Any]]) -> Iterator[Group]:
    for life in threaded_lives() + threaded_lives(EPISODES) * _EPISODE_WEIGHT:
        yield Group(life.marked("+>=~"), life.marked("?"))
    for life in [life for life in rows("lives*.jsonl") + lives if "name" in life] * _LIFE_WEIGHT:
        said, threads = [step for step in life["steps"] if step["expect"] != "skip"], {}
        for step in said:
            target = step["target"][0] if isinstance(step["target"], list) else step["target"]
            threads[step["id"]] = threads.get(target, step["id"])
        asked = [each for each in life.get("questions", []) if len(each["current"]) == 1]
        yield Group(
            [Line("+", step["text"], threads[step["id"]]) for step in said],
            [Line("?", _as_searched(each["q"], life["name"]), threads[each["current"][0]]) for each in asked],
        )
    asked = rows("questions-*.jsonl")
    random.shuffle(asked)
    for start in range(0, len(asked), _FACTS_PER_GROUP):
        some = list(enumerate(asked[start : start + _FACTS_PER_GROUP]))
        yield Group(
            [Line("+", row["fact"], number) for number, row in some],
            [Line("?", text, number) for number, row in some for text in row["questions"]],
        )


def _as_searched(question: str, owner: str) -> str:
    """Recall takes the owner's name out of a question, once it knows the name."""
    is_known = random.random() < _NAME_IS_KNOWN
    return re.sub(rf"\b{re.escape(owner.split()[0])}\b", "the user", question) if is_known else question


@cache
def _embedder() -> MeanPooled:
    return MeanPooled(default_embedder())


@cache
def _states(line: Line) -> Tensor:
    text = in_first_person(line.text) if line.mark == "?" else with_kinds(line.text)
    return torch.from_numpy(_embedder().states(text)).half()


def _misses(seekers: Tensor, facts: Tensor, own: Tensor, itself: Tensor) -> Tensor:
    scores = _SHARPNESS * seekers @ facts.T
    rivals = scores.masked_fill(own | itself, -99).logsumexp(1, keepdim=True)
    losses = functional.softplus(rivals - scores)[own & ~itself]
    return losses.sum() / max(len(losses), 1)


def _loss(batch: list[Group], pooling: Pooling, to_answers: Mapping, to_earlier_facts: Mapping) -> Tensor:
    said = [line for group in batch for line in group.facts]
    states = [_states(line) for line in said + [line for group in batch for line in group.questions]]
    pooled, plain = pooling.of_many(torch.cat(states).float(), torch.tensor([len(each) for each in states]))
    facts, questions = pooled[: len(said)], pooled[len(said) :]
    earlier = torch.block_diag(*(group.of_own_thread(group.facts) for group in batch))
    answers = torch.block_diag(*(group.of_own_thread(group.questions) for group in batch))
    return (
        _misses(to_earlier_facts(facts), facts, earlier, torch.eye(len(facts), dtype=torch.bool))
        + _misses(to_answers(questions), facts, answers, torch.zeros_like(answers))
        + _KEEP_COSINES * functional.mse_loss(pooled @ pooled.T, plain @ plain.T)
    )


def train(lives: list[dict[str, Any]], folder: Path) -> None:
    """On these lives and the judge's own data."""
    random.seed(0)
    torch.manual_seed(0)
    torch.set_num_threads(1)
    pooling, to_answers, to_earlier_facts = Pooling(), Mapping(), Mapping()
    decays = {pooling: _POOLING_DECAY, to_answers: _MAP_DECAY, to_earlier_facts: _MAP_DECAY}
    optimiser = torch.optim.AdamW(
        [{"params": part.parameters(), "weight_decay": decay} for part, decay in decays.items()],
        _RATE,
        fused=True,
    )
    every = list(groups(lives))
    order = [group for _ in range(_PASSES) for group in random.sample(every, len(every))]
    starts = range(0, len(order), _GROUPS_PER_STEP)
    falling = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(starts))
    for start in starts:
        _loss(order[start : start + _GROUPS_PER_STEP], pooling, to_answers, to_earlier_facts).backward()
        optimiser.step()
        optimiser.zero_grad()
        falling.step()
    write_graph(pooling.eval(), torch.ones(1, 9, WIDTH), ["states", "vector"], folder / POOLING.name)
    for name, mapping in (("to_answers", to_answers), ("to_earlier_facts", to_earlier_facts)):
        np.save(folder / file_of(name).name, mapping.matrix().detach().half().numpy())


if __name__ == "__main__":
    train(unseen_lives(), POOLING.parent)
