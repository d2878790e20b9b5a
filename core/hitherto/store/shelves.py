"""The few memories that a profile chooses from, found through indexes however large the store is."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from datetime import datetime

from hitherto.model import APPROVED, Filter, Memory
from hitherto.store import terms
from hitherto.store.reader import Reader
from hitherto.times import to_micros

# One category of one space. `memories_by_shelf` indexes this very expression.
_SHELF = "coalesce(category, '') || char(10) || space"


def latest_by_category(reader: Reader, where: Filter, each: int) -> list[Memory]:
    """Of every category in every space, the memories said last."""
    allowed = reader.grant.categories if reader.grant else None
    found = []
    for shelf in _shelves(reader):
        category, _, space = shelf.rpartition("\n")
        if (where.spaces is None or space in where.spaces) and (allowed is None or category in allowed):
            found += _first(
                reader, where, "memories_by_shelf", f"{_SHELF} = ?", [shelf], "last_said_at DESC", each
            )
    return found


def pinned(reader: Reader, where: Filter, limit: int = -1) -> list[Memory]:
    return _first(reader, where, "memories_pinned", "pinned", [], "valid_from DESC", limit)


def most_repeated(reader: Reader, where: Filter, limit: int) -> list[Memory]:
    return _first(reader, where, "memories_repeated", "times_said > 1", [], "times_said DESC", limit)


def events(reader: Reader, where: Filter, start: datetime, end: datetime, limit: int) -> list[Memory]:
    """The soonest first."""
    span = [to_micros(start), to_micros(end)]
    return _first(reader, where, "memories_by_event", "event_at BETWEEN ? AND ?", span, "event_at", limit)


def about_the_owner(reader: Reader, where: Filter, topics: Collection[str], each: int) -> list[Memory]:
    """A fact that names no such topic ("We got the keys") has that of the one that it replaced."""
    condition, bindings = reader.condition(replace(where, states=APPROVED))
    newest = f"""SELECT m.chain FROM tags CROSS JOIN memories m USING (n)
        WHERE tag = ? AND m.subject = '' AND {condition} ORDER BY tags.n DESC LIMIT ?"""
    topic_of = {
        chain: topic
        for topic in reversed(list(topics))
        for tag in terms.tags((), (), topic)
        for chain in reader.db.column(newest, [tag, *bindings, each])
    }
    found = reader.select(replace(where, chains=topic_of.keys()))
    return [m if m.topic in topics else replace(m, topic=topic_of[m.chain]) for m in found]


def _shelves(reader: Reader) -> Iterator[str]:
    following = f"SELECT min({_SHELF}) FROM memories INDEXED BY memories_by_shelf WHERE {_SHELF} > ?"
    shelf = ""
    while shelf := reader.db.value(following, [shelf]):
        yield shelf


def _first(
    reader: Reader,
    where: Filter,
    index: str,
    test: str,
    values: list[str] | list[int],
    order: str,
    limit: int,
) -> list[Memory]:
    condition, bindings = reader.condition(where)
    ids = reader.db.column(
        f"SELECT id FROM memories m INDEXED BY {index} WHERE {test} AND {condition} ORDER BY {order} LIMIT ?",
        [*values, *bindings, limit],
    )
    found = reader.by_id(ids)
    return [found[each] for each in ids if each in found]
