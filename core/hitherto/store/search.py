"""Finds memories by meaning, keywords and tags, with filters applied before any cut."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import isqrt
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
_KEPT_PER_WANTED = 3

Likeness = dict[int, tuple[float, float]]


class Match(NamedTuple):
    id: str  # Of the wording that matched.
    fact: str  # Of the memory that stands for it.
    said: int  # This and the next two are in microseconds.
    about: int  # Its event, or else its start.
    valid_to: int | None
    topic: str | None
    subject: str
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
    # Among equals, the newest first.
    by_keyword = sorted(sorted(coverage, reverse=True), key=coverage.__getitem__, reverse=True)
    rows = _passing(db, condition, by_keyword, 2 * wanted)
    if tags:
        tagged = _by_tag(db, condition, tags, 2 * wanted)
        rows |= _passing(db, condition, tagged, len(tagged))
    likeness: Likeness = {}
    if vector is not None:
        nearest, likeness = _by_meaning(db, condition, vector, min(wanted, _MAX_NEIGHBOURS), rows.keys())
        rows |= nearest
    return [
        Match._make(row + likeness.get(n, (None, 0.0)) + (coverage.get(n, 0.0),)) for n, row in rows.items()
    ]


def _passing(db: Database, condition: Condition, numbers: Sequence[int], most: int) -> dict[int, Row]:
    """The first of these memories that pass the filter."""
    first = f"""SELECT n, m.id, coalesce(merged_into, m.id), written_at, coalesce(event_at, valid_from),
        valid_to, topic, subject
        FROM json_each(?) CROSS JOIN memories m ON n = value WHERE {condition[0]} LIMIT ?"""
    # A long list is slow to hand over, and its beginning is nearly always enough.
    rows = db.rows(first, [to_json(numbers[: 4 * most]), *condition[1], most]) if numbers else []
    if len(rows) < most < len(numbers) / 4:
        rows = db.rows(first, [to_json(numbers), *condition[1], most])
    return {row[0]: row[1:] for row in rows}


def _by_meaning(
    db: Database, condition: Condition, vector: Vector, wanted: int, others: Collection[int]
) -> tuple[dict[int, Row], Likeness]:
    """The nearest that pass the filter, and how like the query they and the others are."""
    # Most filters pass most memories, and listing all that pass costs more than the scan.
    filtered = f"AND rowid IN (SELECT n FROM memories m WHERE {condition[0]})"
    for among in (("", []), (filtered, condition[1])):
        near = _scan(db, vectors.to_bits(vector), wanted, among)
        likeness = vectors.compare(db, vector, {*near, *others})
        near.sort(key=likeness.__getitem__, reverse=True)
        rows = _passing(db, condition, near, _KEPT_PER_WANTED * wanted)
        if len(near) < wanted or len(rows) >= min(_KEPT_PER_WANTED * wanted, len(near) / 2):
            break
    return rows, likeness


def _scan(db: Database, bits: bytes, wanted: int, among: Condition) -> list[int]:
    """sqlite-vec's cost grows with each neighbour that it keeps, so a narrow scan bounds the wide one."""
    nearest = f"SELECT rowid, distance FROM vector_bits WHERE bits MATCH vec_bit(?) AND k = ? {among[0]}"
    first = db.rows(nearest, [bits, wanted, *among[1]])
    if len(first) < wanted:
        return [n for n, _ in first]
    reach = first[-1][1] + _BIT_MARGIN * 8 * len(bits)
    # The more memories, the more of them the bits mistake for near ones. This finds 98% of the exact best.
    rescored_per_wanted = max(8, isqrt(db.value("SELECT max(n) FROM vectors")) // 8)
    most = min(wanted * rescored_per_wanted, _MAX_NEIGHBOURS)
    return db.column(f"{nearest} AND distance <= ?", [bits, most, *among[1], reach])


def _by_tag(db: Database, condition: Condition, tags: Collection[str], wanted: int) -> list[int]:
    newest = f"""SELECT n FROM tags CROSS JOIN memories m USING (n) WHERE tag = ? AND {condition[0]}
        ORDER BY tags.n DESC LIMIT ?"""
    return [n for tag in tags for n in db.column(newest, [tag, *condition[1], wanted])]
