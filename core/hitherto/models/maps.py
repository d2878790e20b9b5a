"""Small trained maps for the default embedder, which only knows when two sentences are alike.

A question and its answer are not alike, and nor are "I take the bus" and "bought a bike for the commute".
"""

from functools import cache
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hitherto.models.runtime import shipped

Map = Literal["to_answers", "to_earlier_facts"]

FOLDER = Path(__file__).parent

# A map lowers all cosines. Other models' vectors are shortened as much, so that one set of thresholds serves.
UNMAPPED_LENGTH = np.float32(0.75)


def moved(vector: NDArray[np.float32], by: Map) -> NDArray[np.float32]:
    # einsum keeps to this thread, where a matrix product would wake those of BLAS.
    product: NDArray[np.float32] = np.einsum("i,ij", vector, _matrix(by))
    return product / max(float(np.linalg.norm(product)), 1e-9)


def file_of(name: Map) -> Path:
    return FOLDER / f"{name}.npy"


@cache
def _matrix(name: Map) -> NDArray[np.float32]:
    with shipped(file_of(name)) as path:
        stored: NDArray[np.float32] = np.load(path).astype(np.float32)
        return stored
