"""The sign bits of every vector, which each process holds in memory to find the few worth rescoring.

A process reads only the rows after its last one. Any other change renews the edition, and all is read again.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

import orjson

from hitherto.store.changes import new_id
from hitherto.store.database import Database
from hitherto.store.failures import DamagedStoreError
from hitherto.store.rows import EACH, json_list

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from hitherto.models.embedder import Vector

_BLOCK = 4_096  # Memories. The work on one block stays in the processor's cache.
# A sign counts once for each of these that the query passes there, in standard deviations.
_STRENGTHS = (0.4, 1.0)


class _Block(NamedTuple):
    numbers: NDArray[np.int64]
    words: NDArray[np.uint64]  # A column for each memory.


class _Held(NamedTuple):
    edition: str | None
    blocks: list[_Block]


class Distances(NamedTuple):
    """Roughly how far each memory is from one query."""

    numbers: NDArray[np.int64]
    values: NDArray[np.uint16]

    def nearest(self, most: int) -> list[int]:
        """The nearest first and, among equals, the newest."""
        import numpy as np

        numbers, values = self
        if len(values) > most:
            near = values <= np.partition(values, most)[most]
            numbers, values = numbers[near], values[near]
        found: list[int] = numbers[np.lexsort((-numbers, values))[:most]].tolist()
        return found

    def among(self, numbers: Sequence[int]) -> Distances:
        import numpy as np

        kept = np.isin(self.numbers, numbers)
        return Distances(self.numbers[kept], self.values[kept])


_held: WeakKeyDictionary[Database, _Held] = WeakKeyDictionary()


def save(db: Database, vectors: dict[int, Vector]) -> None:
    last = db.value("SELECT max(n) FROM vector_bits")
    if vectors and (last is None or min(vectors) < last):
        _renew_edition(db)
    rows = ((n, _packed(vector > 0)) for n, vector in vectors.items())
    db.run_many("INSERT INTO vector_bits VALUES (?, ?)", rows)


def discard(db: Database, numbers: Sequence[int]) -> None:
    if db.rows(f"DELETE FROM vector_bits WHERE n IN {EACH} RETURNING 1", (json_list(numbers),)):
        _renew_edition(db)


def discard_all(db: Database) -> None:
    db.run("DELETE FROM vector_bits")
    _renew_edition(db)


def distances(db: Database, query: Vector) -> Distances:
    """From a unit vector as long as the stored ones."""
    import numpy as np

    strength = abs(query) * len(query) ** 0.5
    packed = b"".join(map(_packed, (query > 0, *(strength > least for least in _STRENGTHS))))
    words = np.frombuffer(packed, np.uint64).reshape(1 + len(_STRENGTHS), -1, 1)
    signs, masks = words[0], words[1:]
    blocks = _blocks(db)
    counts = [np.bitwise_count((block.words ^ signs) & masks).sum((0, 1), np.uint16) for block in blocks]
    return Distances(np.concatenate([block.numbers for block in blocks]), np.concatenate(counts))


def _blocks(db: Database) -> list[_Block]:
    with db.reading():
        ((edition, last),) = db.rows("SELECT (SELECT id FROM vector_edition), max(n) FROM vector_bits")
        if last is None:
            raise DamagedStoreError(db.path)
        held = _held.get(db)
        blocks = list(held.blocks) if held and held.edition == edition else []
        if blocks and blocks[-1].numbers[-1] >= last:
            return blocks
        while not blocks or blocks[-1].numbers[-1] < last:
            _read_more(db, blocks)
        if not db.is_writing:  # What is not committed may be rolled back.
            _held[db] = _Held(edition, blocks)
        return blocks


def _read_more(db: Database, blocks: list[_Block]) -> None:
    """Fills the last block, or begins another."""
    import numpy as np

    filled = len(blocks[-1].numbers) % _BLOCK if blocks else 0
    ((listed, bits),) = db.rows(
        """SELECT json_group_array(n), CAST(group_concat(bits, '') AS BLOB)
        FROM (SELECT n, bits FROM vector_bits WHERE n > ? ORDER BY n LIMIT ?)""",
        (int(blocks[-1].numbers[-1]) if blocks else 0, _BLOCK - filled),
    )
    numbers = np.array(orjson.loads(listed), np.int64)
    words = np.frombuffer(bits, np.uint64).reshape(len(numbers), -1).T
    if filled:
        begun = blocks.pop()
        numbers, words = np.hstack([begun.numbers, numbers]), np.hstack([begun.words, words])
    blocks.append(_Block(numbers, np.ascontiguousarray(words)))


def _packed(bits: NDArray[np.bool]) -> bytes:
    """In whole 64-bit words."""
    import numpy as np

    packed = np.packbits(bits).tobytes()
    return packed + bytes(-len(packed) % 8)


def _renew_edition(db: Database) -> None:
    db.run("INSERT OR REPLACE INTO vector_edition (rowid, id) VALUES (1, ?)", (new_id(),))
