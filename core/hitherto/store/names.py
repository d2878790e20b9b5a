"""Memories read for the names in them."""

from __future__ import annotations

from array import array
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hitherto.model import Filter
from hitherto.store import terms, vectors
from hitherto.store.database import Database
from hitherto.store.reader import Reader
from hitherto.store.rows import EACH, json_list, split_names

if TYPE_CHECKING:
    from hitherto.models.embedder import Vector

_MOST_COMPARED = 200
_PAGE = 1_000
_NUMBERED = """SELECT m.n, m.id, m.text, m.subject, m.entities, m.valid_from,
    coalesce(m.valid_to, m.expires_at) FROM json_each(?) each CROSS JOIN memories m ON m.n = each.value"""
# Cheap signs that a text introduces a name, so that few have to be read.
_INTRODUCES = """instr(m.text, 'called') OR instr(m.text, 'name') OR instr(m.kinds, 'dog breed')
    OR instr(m.text, ' is my ') OR instr(m.text, ' is our ') OR instr(m.text, ' now my ')
    OR instr(m.text, ', my ') OR instr(m.text, '(my ') OR m.text LIKE '% is %user_s %'"""
_COSINE = "iif(length(vector) = length(?1), 1 - vec_distance_cosine(vec_int8(vector), vec_int8(?1)), 0)"


class Named(NamedTuple):
    number: int
    id: str
    text: str
    subject: str
    entities: str  # One a line.
    start: int  # In microseconds, as is `end`.
    end: int | None


def every(reader: Reader, where: Filter) -> Iterator[Named]:
    """Newest first, a page at a time. Read it within one transaction."""
    condition, bindings = reader.condition(where)
    listed = f"SELECT n FROM memories m WHERE {condition} ORDER BY valid_from DESC, n DESC"
    numbers = array("q", reader.db.numbers(listed, bindings))
    for at in range(0, len(numbers), _PAGE):
        yield from map(Named._make, reader.db.rows(_NUMBERED, [json_list(numbers[at : at + _PAGE])]))


def numbered(reader: Reader, where: Filter, numbers: Iterable[int]) -> list[Named]:
    """Newest first."""
    condition, bindings = reader.condition(where)
    sql = f"{_NUMBERED} WHERE {condition} ORDER BY m.valid_from DESC, m.n DESC"
    return list(map(Named._make, reader.db.rows(sql, [json_list(numbers), *bindings])))


def aliases(reader: Reader, where: Filter) -> dict[str, tuple[str, ...]]:
    """What the owner's merges and renames have left on each memory."""
    condition, bindings = reader.condition(where)
    rows = reader.db.rows(
        f"""SELECT id, aliases FROM memories m INDEXED BY memories_with_aliases
        WHERE aliases <> '' AND {condition}""",
        bindings,
    )
    return {memory_id: split_names(marks) for memory_id, marks in rows}


def all_aliases(db: Database) -> list[str]:
    """Whatever the grant: only to learn whether `aliases` is worth asking."""
    stored = db.column(
        "SELECT DISTINCT aliases FROM memories INDEXED BY memories_with_aliases WHERE aliases <> ''"
    )
    return [mark for marks in stored for mark in split_names(marks)]


def introducing(
    reader: Reader, where: Filter, roles: Sequence[str], nouns: Sequence[str], limit: int
) -> list[tuple[str, str, int | None]]:
    """Each (id, text, end) that may give the name of one of these, the latest first.

    The word for a role need only stand near a capital; any other noun must be "called" or "named".
    """
    condition, bindings = reader.condition(where)
    called = [f"NEAR({terms.phrase(noun)} {verb}, 3)" for noun in nouns for verb in ("called", "named")]
    before_a_capital = "OR instr(m.text, ?) AND substr(m.text, instr(m.text, ?) + ?, 9) GLOB '*[A-ZÀ-ſ]*' "
    return reader.db.rows(
        f"""SELECT m.id, m.text, coalesce(m.valid_to, m.expires_at)
        FROM keywords k CROSS JOIN memories m ON m.n = k.rowid
        WHERE keywords MATCH ? AND ({_INTRODUCES} {before_a_capital * len(roles)}) AND {condition}
        ORDER BY k.rowid DESC LIMIT ?""",
        [
            " OR ".join([*map(terms.phrase, roles), *called]),
            *(value for role in roles for value in _found_by(role)),
            *bindings,
            limit,
        ],
    )


def nearest_holding(
    reader: Reader, where: Filter, words: Collection[str], vector: Vector | None, limit: int
) -> list[tuple[str, str, float]]:
    """Each (id, text, cosine), from among the latest memories that hold one of the words."""
    condition, bindings = reader.condition(where)
    return reader.db.rows(
        f"""SELECT id, text, {_COSINE} AS cosine FROM (
            SELECT m.n, m.id, m.text FROM keywords k CROSS JOIN memories m ON m.n = k.rowid
            WHERE keywords MATCH ?2 AND {condition} ORDER BY k.rowid DESC LIMIT {_MOST_COMPARED}
        ) LEFT JOIN vectors USING (n) ORDER BY cosine DESC, n DESC LIMIT ?""",
        [
            None if vector is None else vectors.to_int8(vector),
            " OR ".join(terms.phrase(terms.indexable(word)) for word in words),
            *bindings,
            limit,
        ],
    )


def cosines(reader: Reader, ids: Collection[str], vector: Vector | None) -> dict[str, float]:
    if vector is None or not ids:
        return {}
    sql = f"SELECT id, {_COSINE} FROM memories JOIN vectors USING (n) WHERE id IN {EACH}"
    return dict(reader.db.rows(sql, (vectors.to_int8(vector), json_list(ids))))


def _found_by(role: str) -> tuple[str, str, int]:
    """Of "work at", only "at" stands unchanged in "works at"."""
    last = " " + role.rpartition(" ")[2]
    return last, last, len(last)
