"""The nearest earlier vectors of many vectors at once, in n log n: a forest of random splits."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

Indexes = NDArray[np.intp]

_LEAF = 1_024
_TREES = 6


def nearest_earlier(
    rows: NDArray[np.int8], first: int, each: int, floor: float, tick: Callable[[], None]
) -> dict[int, dict[int, float]]:
    """For every row from `first` on, the `each` nearest rows before it, with their cosines.

    `tick` is called often, and may raise to stop the work.
    """
    random = np.random.default_rng(0)
    everything = np.arange(len(rows))
    found: dict[int, dict[int, float]] = {}
    for _ in range(1 if len(rows) <= _LEAF else _TREES):
        for leaf in _leaves(rows, everything, first, random):
            tick()
            units = _units(rows[leaf])
            asking = np.flatnonzero(leaf >= first)
            cosines = np.where(leaf < leaf[asking, None], units[asking] @ units.T, -1)
            best = np.argpartition(-cosines, min(each, len(leaf) - 1), axis=1)[:, :each]
            for row, others, values in zip(
                leaf[asking].tolist(),
                leaf[best].tolist(),
                np.take_along_axis(cosines, best, 1).tolist(),
                strict=True,
            ):
                known = found.get(row, {}) | {o: v for o, v in zip(others, values, strict=True) if v >= floor}
                found[row] = dict(sorted(known.items(), key=lambda pair: -pair[1])[:each])
    return found


def _leaves(
    rows: NDArray[np.int8], part: Indexes, first: int, random: np.random.Generator
) -> Iterator[Indexes]:
    if not len(part) or part.max() < first:
        return
    if len(part) <= _LEAF:
        yield part
        return
    one, other = _units(rows[random.choice(part, 2, replace=False)])
    pieces = np.array_split(part, len(part) // _LEAF + 1)
    sides = np.concatenate([_units(rows[piece]) @ (one - other) for piece in pieces])
    for half in np.array_split(part[np.argsort(sides, kind="stable")], 2):
        yield from _leaves(rows, half, first, random)


def _units(rows: NDArray[np.int8]) -> NDArray[np.float32]:
    floats = rows.astype(np.float32)
    floats /= np.sqrt(np.einsum("ij,ij->i", floats, floats))[:, None] + 1e-9
    return floats
