"""Runs the small networks that turn the judge's answers, and what else is known, into chances."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from hitherto.models.runtime import open_network, shipped

if TYPE_CHECKING:
    from hitherto.models.judge import Gist

Question = Literal["relation", "lasting"]


def chances(of: Question, signs: Sequence[float], gist: Gist) -> list[float]:
    import numpy as np

    given = np.concatenate([signs, gist], dtype=np.float32)
    return [to_chance(logit) for logit in _network(of).run(None, {"given": given[None]})[0][0]]


def to_chance(log_odds: float) -> float:
    return (1 + math.tanh(log_odds / 2)) / 2


def to_log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))


def release() -> None:
    _network.cache_clear()


def file_of(question: Question) -> Path:
    return Path(__file__).with_name(f"odds_of_{question}.onnx")


@cache
def _network(question: Question) -> Any:
    with shipped(file_of(question)) as path:
        return open_network(path)
