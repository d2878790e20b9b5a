"""Finds memories by meaning, keywords and tags, with filters applied before any cut."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hitherto.model import Filter
from hitherto.store import terms, vectors
from hitherto.store.reader import Condition, Reader
from hitherto.store.rows import EACH, to_json

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_MAX_NEIGHBOURS = 4096  # sqlite-vec's limit.
# Sign bits only estimate an angle: a vector this share of its bits further off may still be nearer.
_BIT_MARGIN = 0.05
_RESCORED_PER_WANTED = 24


class Match(NamedTuple):
    id: str  # Of the wording that matched.
    fact: str  # Of the memory that stands for it.
    cosine: float | None  # `None` where the query or the memory has no vector.
    bm25: float  # 0 where no keyword matched.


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

    `words` come from `terms.search_terms` and `tags` from `terms.tags`. With `prefix`, the last word may be
    unfinished.
    """
    db = reader.db
    condition = reader.condition(where)
    if vector is not None and vectors.dimensions(db) != len(vector):
        vector = None
    scores = _by_keyword(reader, condition, words, 2 * wanted, prefix)
    numbers = {*scores, *_by_tag(reader, condition, tags, 2 * wanted)}
    if vector is not None:
        numbers.update(_by_meaning(reader, condition, vectors.to_bits(vector), wanted))
    rows = db.rows(
        """SELECT m.n, m.id, coalesce(m.merged_into, m.id),
            iif(?1 NOTNULL AND vector NOTNULL, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?1)), NULL)
        FROM json_each(?2) CROSS JOIN memories m ON m.n = value LEFT JOIN vectors v ON v.n = m.n""",
        (None if vector is None else vectors.to_int8(vector), to_json(numbers)),
    )
    return [Match(wording, fact, cosine, scores.get(n, 0.0)) for n, wording, fact, cosine in rows]


def _by_meaning(reader: Reader, condition: Condition, bits: bytes, wanted: int) -> list[int]:
    wanted = min(wanted, _MAX_NEIGHBOURS)
    passing = f"SELECT n FROM memories m WHERE {condition[0]}"
    # Most filters pass most memories, and listing all that pass costs more than the scan.
    near = _scan(reader, bits, wanted, ("", []))
    kept = reader.db.column(f"{passing} AND n IN {EACH}", [*condition[1], to_json(near)])
    if len(kept) >= min(wanted, len(near)) * 0.75:
        return kept
    return _scan(reader, bits, wanted, (f"AND rowid IN ({passing})", condition[1]))


def _scan(reader: Reader, bits: bytes, wanted: int, among: Condition) -> list[int]:
    """sqlite-vec's cost grows with each neighbour that it keeps, so a narrow scan bounds the wide one."""
    nearest = f"SELECT rowid, distance FROM vector_bits WHERE bits MATCH vec_bit(?) AND k = ? {among[0]}"
    first = reader.db.rows(nearest, [bits, wanted, *among[1]])
    if len(first) < wanted:
        return [n for n, _ in first]
    reach = first[-1][1] + _BIT_MARGIN * 8 * len(bits)
    most = min(wanted * _RESCORED_PER_WANTED, _MAX_NEIGHBOURS)
    return reader.db.column(f"{nearest} AND distance <= ?", [bits, most, *among[1], reach])


def _by_keyword(
    reader: Reader, condition: Condition, words: Sequence[str], wanted: int, prefix: bool
) -> dict[int, float]:
    if not words:
        return {}
    expression = " OR ".join(map(terms.phrase, words))
    if prefix:
        expression += f" OR {terms.phrase(words[-1])}*"
    return dict(
        reader.db.rows(
            f"""SELECT n, score FROM (
                SELECT rowid AS n, -bm25(keywords, 1, 0.5) AS score FROM keywords WHERE keywords MATCH ?
                ORDER BY score DESC LIMIT -1 OFFSET 0
            ) CROSS JOIN memories m USING (n) WHERE {condition[0]} LIMIT ?""",
            [expression, *condition[1], wanted],
        )
    )


def _by_tag(reader: Reader, condition: Condition, tags: Collection[str], wanted: int) -> list[int]:
    newest = f"""SELECT n FROM tags CROSS JOIN memories m USING (n) WHERE tag = ? AND {condition[0]}
        ORDER BY tags.n DESC LIMIT ?"""
    return [n for tag in tags for n in reader.db.column(newest, [tag, *condition[1], wanted])]
