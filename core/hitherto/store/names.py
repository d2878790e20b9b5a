"""Memories read for the names in them."""

from __future__ import annotations

from collections.abc import Collection
from typing import TYPE_CHECKING, NamedTuple

from hitherto.model import Filter
from hitherto.store import terms, vectors
from hitherto.store.reader import Reader
from hitherto.store.rows import EACH, split_names, to_json

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

# Cheap signs that a text may introduce a name, so that few have to be read.
_MAY_INTRODUCE = (
    "(m.entities <> '' OR instr(m.text, ' name') OR instr(m.text, 'called') OR instr(m.text, ' is '))"
)


class Named(NamedTuple):
    id: str
    text: str
    subject: str
    entities: str  # One a line.
    start: int  # In microseconds, as is `end`.
    end: int | None


def every(reader: Reader, where: Filter) -> list[Named]:
    """Newest first."""
    condition, bindings = reader.condition(where)
    rows = reader.db.rows(
        f"""SELECT id, text, subject, entities, valid_from, coalesce(valid_to, expires_at)
        FROM memories m NOT INDEXED WHERE {condition} ORDER BY valid_from DESC, n DESC""",
        bindings,
    )
    return list(map(Named._make, rows))


def aliases(reader: Reader, where: Filter) -> dict[str, tuple[str, ...]]:
    """What the owner's merges and renames have left on each memory."""
    condition, bindings = reader.condition(where)
    rows = reader.db.rows(
        f"""SELECT id, aliases FROM memories m INDEXED BY memories_with_aliases
        WHERE aliases <> '' AND {condition}""",
        bindings,
    )
    return {memory_id: split_names(marks) for memory_id, marks in rows}


def introducing(reader: Reader, where: Filter, words: Collection[str], limit: int) -> list[tuple[str, str]]:
    """The (id, text) of the earliest and the latest memories that hold one of the words and maybe a name."""
    first = _holding(reader, where, words, _MAY_INTRODUCE, "ASC", limit)
    if len(first) < limit:
        return first
    return list(dict.fromkeys(first + _holding(reader, where, words, _MAY_INTRODUCE, "DESC", limit)))


def holding(reader: Reader, where: Filter, words: Collection[str], limit: int) -> list[tuple[str, str]]:
    """The (id, text) of the latest memories that hold one of the words."""
    return _holding(reader, where, words, "1", "DESC", limit)


def cosines(reader: Reader, ids: Collection[str], vector: Vector | None) -> dict[str, float]:
    if vector is None or not ids or vectors.dimensions(reader.db) != len(vector):
        return {}
    return dict(
        reader.db.rows(
            f"""SELECT id, 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?))
            FROM memories JOIN vectors USING (n) WHERE id IN {EACH}""",
            (vectors.to_int8(vector), to_json(ids)),
        )
    )


def _holding(
    reader: Reader, where: Filter, words: Collection[str], test: str, order: str, limit: int
) -> list[tuple[str, str]]:
    condition, bindings = reader.condition(where)
    expression = f"text: ({' OR '.join(terms.phrase(terms.indexable(word)) for word in words)})"
    return reader.db.rows(
        f"""SELECT m.id, m.text FROM keywords k CROSS JOIN memories m ON m.n = k.rowid
        WHERE keywords MATCH ? AND {test} AND {condition} ORDER BY k.rowid {order} LIMIT ?""",
        [expression, *bindings, limit],
    )
