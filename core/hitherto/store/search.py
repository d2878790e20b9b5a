"""Finds memories by meaning, keywords and tags, with filters applied before any cut."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from math import isqrt
from typing import TYPE_CHECKING, NamedTuple

from hitherto.model import Filter
from hitherto.store import keywords, signs, vectors
from hitherto.store.database import Database, Row
from hitherto.store.reader import Condition, Reader
from hitherto.store.rows import EACH, json_list

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_RESCORED_PER_WANTED = 8
_WIDER = 16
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
        nearest, likeness = _by_meaning(db, condition, vector, wanted, rows.keys())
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
    rows = db.rows(first, [json_list(numbers[: 4 * most]), *condition[1], most]) if numbers else []
    if len(rows) < most < len(numbers) / 4:
        rows = db.rows(first, [json_list(numbers), *condition[1], most])
    return {row[0]: row[1:] for row in rows}


def _by_meaning(
    db: Database, condition: Condition, vector: Vector, wanted: int, others: Collection[int]
) -> tuple[dict[int, Row], Likeness]:
    """The nearest that pass the filter, and how like the query they and the others are."""
    distances = signs.distances(db, vector)
    # The more memories, the more of them the bits mistake for near ones.
    rescored = wanted * max(_RESCORED_PER_WANTED, isqrt(len(distances.numbers)) // 12)
    kept = _KEPT_PER_WANTED * wanted

    def rescore(near: list[int]) -> tuple[dict[int, Row], Likeness]:
        likeness = vectors.compare(db, vector, {*near, *others})
        best_first = sorted(likeness.keys() & near, key=likeness.__getitem__, reverse=True)
        return _passing(db, condition, best_first, kept), likeness

    # Most filters pass most memories, and listing all that pass costs more than the scan.
    rows, likeness = rescore(distances.nearest(rescored))
    if len(rows) == kept or len(distances.numbers) <= rescored:
        return rows, likeness
    passing = _numbers(db, condition, distances.nearest(_WIDER * rescored))
    if len(passing) < rescored:
        passing = _numbers(db, condition)
    return rescore(distances.among(passing).nearest(rescored))


def _numbers(db: Database, condition: Condition, among: list[int] | None = None) -> list[int]:
    """Of the memories that pass the filter."""
    sql, bindings = condition
    if among is not None:
        sql, bindings = f"m.n IN {EACH} AND {sql}", [json_list(among), *bindings]
    return db.numbers(f"SELECT n FROM memories m WHERE {sql}", bindings)


def _by_tag(db: Database, condition: Condition, tags: Collection[str], wanted: int) -> list[int]:
    newest = f"""SELECT n FROM tags CROSS JOIN memories m USING (n) WHERE tag = ? AND {condition[0]}
        ORDER BY tags.n DESC LIMIT ?"""
    return [n for tag in tags for n in db.column(newest, [tag, *condition[1], wanted])]
