"""Runs the small models that turn what is known about a pair into a chance."""

from __future__ import annotations

import math
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from hitherto.models.runtime import open_network, shipped

if TYPE_CHECKING:
    from hitherto.models.judge import Gist


def chance(of: str, signs: list[float], gist: Gist | None) -> float:
    by_signs = float(_model(of).run(["probabilities"], {"signs": [signs]})[0][0, 1])
    if gist is None:
        return by_signs
    # The gist shows the kinds of wording on which the signs run too high or too low.
    weights = _correction(of)
    return 1 / (1 + math.exp(-float(weights[0] + weights[1] * to_log_odds(by_signs) + weights[2:] @ gist)))


def to_log_odds(probability: float) -> float:
    return math.log((probability + 1e-6) / (1 - probability + 1e-6))


def release() -> None:
    _model.cache_clear()


def file_of(name: str) -> Path:
    return Path(__file__).with_name(f"odds_of_{name}.onnx")


def correction_file_of(name: str) -> Path:
    return Path(__file__).with_name(f"correction_of_{name}.npy")


@cache
def _model(name: str) -> Any:
    with shipped(file_of(name)) as path:
        return open_network(path)


@cache
def _correction(name: str) -> Gist:
    import numpy as np

    with shipped(correction_file_of(name)) as path:
        weights: Gist = np.load(path)
        return weights
