"""A whole log in memory, compressed. Never on disk: the store may be encrypted."""

import marshal
import zlib
from collections.abc import Iterator
from typing import Any

Record = dict[str, Any]

_BLOCK = 1_000


class Records:
    """Each pass over them makes fresh copies."""

    def __init__(self) -> None:
        self._packed: list[bytes] = []
        self._latest: list[Record] = []

    def append(self, record: Record) -> None:
        self._latest.append(record)
        if len(self._latest) == _BLOCK:
            self._packed.append(zlib.compress(marshal.dumps(self._latest), 1))
            self._latest = []

    def __len__(self) -> int:
        return len(self._packed) * _BLOCK + len(self._latest)

    def __iter__(self) -> Iterator[Record]:
        for block in self._packed:
            yield from marshal.loads(zlib.decompress(block))
        yield from map(dict, self._latest)
