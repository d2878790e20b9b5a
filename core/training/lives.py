"""Pairs from whole lives: each statement against what it changes, and against its nearest neighbours."""

import random
import re
from collections.abc import Iterator
from functools import cache

import numpy as np

from hitherto.models.encoders import Encoder
from hitherto.models.maps import moved
from hitherto.models.model_files import DEFAULT_MODEL
from hitherto.write.lexicon import with_kinds
from training.base import default_embedder, rows
from training.examples import BOTH, REPLACES, Pair, rewording

_NEIGHBOURS = 5
_NEAR = 0.1


@cache
def _encoder() -> Encoder:
    default_embedder()
    return Encoder(DEFAULT_MODEL)


@cache
def vector(text: str) -> np.ndarray:
    return _encoder().passages([with_kinds(text)])[0]


def as_the_judge_sees(text: str, owner: str) -> str:
    """With "User" for the owner's name, unless the name is what it is about."""
    if re.search(r"(?i)\b(?:(?:sur|nick|user)?name|call (?:me|her|him|them)|go(?:es)? by)\b", text):
        return text
    return re.sub(rf"\b(?:{re.escape(owner)}|{re.escape(owner.split()[0])})\b", "User", text)


def life_pairs(chance: random.Random) -> Iterator[Pair]:
    for life in rows("lives*.jsonl"):
        current: dict[int, list[str]] = {}  # The wordings of each fact that holds, by its first step.
        fact_of: dict[int, int] = {}
        for step in life["steps"]:
            if step["expect"] == "skip":
                continue
            text = as_the_judge_sees(step["text"], life["name"])
            targets = step["target"] if isinstance(step["target"], list) else [step["target"]]
            met = [fact_of[target] for target in targets if fact_of.get(target) in current]
            others = [wordings[0] for fact, wordings in current.items() if fact not in met]
            for other in neighbours(text, others, chance, changes=step["expect"] == "replaces"):
                yield Pair(other, text, BOTH)
            for earlier in (wording for fact in met for wording in current[fact]):
                changes = step["expect"] == "replaces"
                yield Pair(earlier, text, REPLACES) if changes else rewording(earlier, text)
            if step["expect"] == "replaces":
                for fact in met:
                    current.pop(fact, None)
            fact_of[step["id"]] = met[0] if met and step["expect"] != "replaces" else step["id"]
            current.setdefault(fact_of[step["id"]], []).append(text)


def neighbours(text: str, others: list[str], chance: random.Random, *, changes: bool) -> list[str]:
    """The nearer, the likelier. A change meets more, or its wording alone would come to mean "replaces"."""
    seeker = moved(vector(text), "to_earlier_facts")
    scored = sorted(((float(seeker @ vector(other)), other) for other in others), reverse=True)
    if changes:
        nearest = enumerate(scored[: 2 * _NEIGHBOURS])
        return [other for rank, (_, other) in nearest if chance.random() < 0.7 * 0.72**rank]
    return [
        other
        for rank, (similarity, other) in enumerate(scored[:_NEIGHBOURS])
        if similarity > _NEAR and chance.random() < 2.4 * similarity / (1 + rank)
    ]
