"""Finds memories by meaning, keywords and tags, with filters applied before any cut."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hitherto.model import Filter
from hitherto.store import keywords, vectors
from hitherto.store.database import Database, Row
from hitherto.store.reader import Condition, Reader
from hitherto.store.rows import to_json

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_MAX_NEIGHBOURS = 4096  # sqlite-vec's limit.
# Sign bits only estimate an angle: a vector this share of its bits further off may still be nearer.
_BIT_MARGIN = 0.05
_RESCORED_PER_WANTED = 16


class Match(NamedTuple):
    id: str  # Of the wording that matched.
    fact: str  # Of the memory that stands for it.
    said: int  # This and the next two are in microseconds.
    about: int  # Its event, or else its start.
    valid_to: int | None
    topic: str | None
    cosine: float | None  # `None` where the query or the memory has no vector.
    contrast: float  # The cosine once what all the matches have in common is taken away.
    coverage: float  # The share of the query's words that it holds.


def search(
    reader: Reader,
    where: Filter,
    wanted: int,
    vector: Vector | None = None,
    words: Sequence[str] = (),
    tags: Collection[str] = (),
    *,
    prefix: bool = False,
) -> list[Match]:
    """At least the best `wanted` of each way of searching, unordered.

    `words` come from `terms.search_terms` and `tags` from `terms.tags`.
    """
    db = reader.db
    condition = reader.condition(where)
    if vector is not None and vectors.dimensions(db) != len(vector):
        vector = None
    coverage = keywords.coverage(db, words, prefix=prefix) if words else {}
    rows = _by_keyword(db, condition, coverage, 2 * wanted)
    if tags:
        rows |= _passing(db, condition, _by_tag(db, condition, tags, 2 * wanted))
    if vector is not None:
        rows |= _by_meaning(db, condition, vectors.to_bits(vector), min(wanted, _MAX_NEIGHBOURS))
    embedded = {n: row[-1] for n, row in rows.items() if row[-1] is not None}
    likeness = {}
    if vector is not None and embedded:
        likeness = dict(zip(embedded, vectors.compare(vector, embedded.values()), strict=True))
    return [
        Match._make(row[:-1] + likeness.get(n, (None, 0.0)) + (coverage.get(n, 0.0),))
        for n, row in rows.items()
    ]


def _passing(db: Database, condition: Condition, numbers: Sequence[int], most: int = -1) -> dict[int, Row]:
    """The first of these memories that pass the filter."""
    rows = db.rows(
        f"""SELECT m.n, m.id, coalesce(m.merged_into, m.id), m.written_at, coalesce(m.event_at, m.valid_from),
            m.valid_to, m.topic, v.vector
        FROM json_each(?) CROSS JOIN memories m ON m.n = value LEFT JOIN vectors v ON v.n = m.n
        WHERE {condition[0]} LIMIT ?""",
        [to_json(numbers), *condition[1], most],
    )
    return {row[0]: row[1:] for row in rows}


def _by_meaning(db: Database, condition: Condition, bits: bytes, wanted: int) -> dict[int, Row]:
    # Most filters pass most memories, and listing all that pass costs more than the scan.
    near = _scan(db, bits, wanted, ("", []))
    kept = _passing(db, condition, near)
    if len(near) < wanted or 2 * len(kept) >= len(near):
        return kept
    among = f"AND rowid IN (SELECT n FROM memories m WHERE {condition[0]})"
    return _passing(db, condition, _scan(db, bits, wanted, (among, condition[1])))


def _scan(db: Database, bits: bytes, wanted: int, among: Condition) -> list[int]:
    """sqlite-vec's cost grows with each neighbour that it keeps, so a narrow scan bounds the wide one."""
    nearest = f"SELECT rowid, distance FROM vector_bits WHERE bits MATCH vec_bit(?) AND k = ? {among[0]}"
    first = db.rows(nearest, [bits, wanted, *among[1]])
    if len(first) < wanted:
        return [n for n, _ in first]
    reach = first[-1][1] + _BIT_MARGIN * 8 * len(bits)
    most = min(wanted * _RESCORED_PER_WANTED, _MAX_NEIGHBOURS)
    return db.column(f"{nearest} AND distance <= ?", [bits, most, *among[1], reach])


def _by_keyword(
    db: Database, condition: Condition, coverage: dict[int, float], wanted: int
) -> dict[int, Row]:
    if not coverage:
        return {}
    # Among equals, the newest first.
    ranked = sorted(sorted(coverage, reverse=True), key=coverage.__getitem__, reverse=True)
    rows = _passing(db, condition, ranked[: 4 * wanted], wanted)
    if len(rows) < wanted < len(ranked) / 4:
        return _passing(db, condition, ranked, wanted)
    return rows


def _by_tag(db: Database, condition: Condition, tags: Collection[str], wanted: int) -> list[int]:
    newest = f"""SELECT n FROM tags CROSS JOIN memories m USING (n) WHERE tag = ? AND {condition[0]}
        ORDER BY tags.n DESC LIMIT ?"""
    return [n for tag in tags for n in db.column(newest, [tag, *condition[1], wanted])]
