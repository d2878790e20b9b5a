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
    trees = 1 if len(rows) <= _LEAF else _TREES
    others = np.zeros((len(rows) - first, trees, each), np.intp)
    values = np.full(others.shape, -np.inf, np.float32)
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows, dtype=np.float32)) + np.float32(1e-9)
    for tree in range(trees):
        for leaf in map(np.sort, _leaves(rows, lengths, np.arange(len(rows)), first, random)):
            tick()
            units = rows[leaf] / lengths[leaf, None]
            start = int(np.searchsorted(leaf, first))
            asking, cosines = np.arange(len(leaf) - start), units[start:] @ units.T
            cosines[~np.tri(len(asking), len(leaf), start - 1, dtype=bool)] = -np.inf
            for place in range(each):  # For so few, quicker than a partition.
                best = cosines.argmax(axis=1)
                others[leaf[start:] - first, tree, place] = leaf[best]
                values[leaf[start:] - first, tree, place] = cosines[asking, best]
                cosines[asking, best] = -np.inf
    return {
        row: _best(near.ravel().tolist(), cosines.ravel().tolist(), each, floor)
        for row, (near, cosines) in enumerate(zip(others, values, strict=True), first)
    }


def _best(others: list[int], cosines: list[float], each: int, floor: float) -> dict[int, float]:
    """Several trees may have found the same row."""
    found = {other: cosine for other, cosine in zip(others, cosines, strict=True) if cosine >= floor}
    return {other: found[other] for other in sorted(found, key=found.__getitem__, reverse=True)[:each]}


def _leaves(
    rows: NDArray[np.int8],
    lengths: NDArray[np.float32],
    part: Indexes,
    first: int,
    random: np.random.Generator,
) -> Iterator[Indexes]:
    if not len(part) or part.max() < first:
        return
    if len(part) <= _LEAF:
        yield part
        return
    one, other = (rows[index] / lengths[index] for index in random.choice(part, 2, replace=False))
    pieces = np.array_split(part, len(part) // _LEAF + 1)
    sides = (
        np.concatenate([rows[piece].astype(np.float32) @ (one - other) for piece in pieces]) / lengths[part]
    )
    for half in np.array_split(part[np.argsort(sides, kind="stable")], 2):
        yield from _leaves(rows, lengths, half, first, random)
