"""Runs the two small models that turn the signs about a pair into a chance."""

from functools import cache
from pathlib import Path
from typing import Any

from hitherto.models.runtime import open_network


def chance(of: str, signs: list[float]) -> float:
    return float(_model(of).run(["probabilities"], {"signs": [signs]})[0][0, 1])


def file_of(name: str) -> Path:
    return Path(__file__).with_name(f"odds_of_{name}.onnx")


@cache
def _model(name: str) -> Any:
    return open_network(file_of(name))
