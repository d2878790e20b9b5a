"""This device's vectors: int8 for rescoring, beside the sign bits that are scanned."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, Any

import orjson

from hitherto.store import signs
from hitherto.store.database import Database
from hitherto.store.rows import EACH, json_list

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector, Vectors

_CENTRE_DAMPING = 20  # A few matches have no centre to speak of.


def to_int8(vector: Vector) -> bytes:
    # Cosine ignores scale, so each vector can use the whole range.
    return (vector * (127 / (abs(vector).max() or 1))).round().astype("int8").tobytes()


def dimensions(db: Database) -> int | None:
    """Of the stored vectors; `None` while there are none."""
    found: int | None = db.value("SELECT length(vector) FROM vectors LIMIT 1")
    return found


def request(db: Database, numbers: Collection[int]) -> None:
    db.run_many("INSERT OR IGNORE INTO unembedded VALUES (?)", ((n,) for n in numbers))


def discard(db: Database, numbers: Sequence[int]) -> None:
    if not numbers:
        return
    listed = (json_list(numbers),)
    db.run(f"DELETE FROM vectors WHERE n IN {EACH}", listed)
    signs.discard(db, numbers)
    db.run(f"DELETE FROM unembedded WHERE n IN {EACH}", listed)


def discard_all(db: Database) -> None:
    db.run("DELETE FROM vectors; DELETE FROM unembedded")
    signs.discard_all(db)
    db.run("INSERT INTO unembedded SELECT n FROM memories WHERE NOT erased")


def count_missing(db: Database, most: int = -1) -> int:
    return int(db.value("SELECT count(*) FROM (SELECT 1 FROM unembedded LIMIT ?)", (most,)))


def missing(db: Database, limit: int) -> list[tuple[str, str]]:
    """The (id, text) of memories that have no vector, in order of arrival."""
    return db.rows("SELECT id, text FROM unembedded JOIN memories USING (n) ORDER BY n LIMIT ?", (limit,))


def save(db: Database, embedded: Sequence[tuple[str, str, Vector]]) -> None:
    """Takes each (id, text, vector), unless the text was edited or erased meanwhile."""
    taken = {}
    for memory_id, text, vector in embedded:
        n = db.value(
            "DELETE FROM unembedded WHERE n = (SELECT n FROM memories WHERE id = ? AND text = ?) RETURNING n",
            (memory_id, text),
        )
        if n is not None:
            taken[n] = vector
    db.run_many("INSERT INTO vectors VALUES (?, ?)", ((n, to_int8(vector)) for n, vector in taken.items()))
    signs.save(db, taken)


def compare(db: Database, query: Vector, numbers: Collection[int]) -> dict[int, tuple[float, float]]:
    """For each that has a vector: its cosine with the query, and that cosine around the centre of them all.

    The second ranks better, since it ignores what every match shares, such as one person's name.
    """
    import numpy as np

    # As two values, which cross into Python much faster than a row each.
    ((listed, joined),) = db.rows(
        """SELECT json_group_array(n), CAST(group_concat(vector, '') AS BLOB)
        FROM json_each(?) CROSS JOIN vectors ON n = value""",
        (json_list(sorted(numbers)),),
    )
    if not (stored := orjson.loads(listed)):
        return {}
    rows = _unpack(joined, len(stored))
    centre = rows.sum(axis=0) / (len(rows) + _CENTRE_DAMPING)
    cosines, along = rows @ query, rows @ centre
    query_along, square = query @ centre, centre @ centre
    lengths = np.sqrt((1 - 2 * along + square) * (query @ query - 2 * query_along + square))
    contrasts = (cosines - along - query_along + square) / lengths
    return dict(zip(stored, zip(cosines.tolist(), contrasts.tolist(), strict=True), strict=True))


def load(db: Database, ids: Collection[str]) -> dict[str, Vector]:
    """Unit vectors, for those of the memories that have one."""
    found = f"SELECT id, vector FROM memories JOIN vectors USING (n) WHERE id IN {EACH}"
    stored: dict[Any, bytes] = dict(db.rows(found, (json_list(ids),)))
    return dict(zip(stored, _unpack(b"".join(stored.values()), len(stored)), strict=True)) if stored else {}


def _unpack(joined: bytes, count: int) -> Vectors:
    import numpy as np

    rows = np.frombuffer(joined, np.int8).reshape(count, -1).astype(np.float32)
    rows /= np.sqrt(np.maximum(np.vecdot(rows, rows), 1))[:, None]
    return rows
