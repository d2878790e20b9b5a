"""Replays each half of the lives with a pooling and maps that learnt only from the other half.

Closeness is then as unsure as on a new life, and yet the shipped pooling may learn from them all.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zlib import crc32

from hitherto.models import encoders, maps
from training import search
from training.base import unseen_lives
from training.replay import Meeting, meetings


def lives_of(half: int) -> list[dict[str, Any]]:
    return [life for life in unseen_lives() if crc32(life["steps"][0]["text"].encode()) % 2 == half]


def use_pooling_in(folder: Path) -> None:
    """For the rest of this process."""
    encoders.POOLING, maps.FOLDER = folder / encoders.POOLING.name, folder


def meetings_of(half: int) -> Iterator[list[Meeting]]:
    with tempfile.TemporaryDirectory() as scratch:
        search.train(lives_of(1 - half), Path(scratch))
        use_pooling_in(Path(scratch))
        yield from meetings(lives_of(half))
