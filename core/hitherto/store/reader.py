"""Reads memories for one caller. Every query here applies that caller's grant."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, Literal

from hitherto.errors import InvalidInputError, NotFoundError
from hitherto.model import APPROVED, EVERYTHING, Filter, Grant, Memory, State
from hitherto.store import terms
from hitherto.store.database import Database
from hitherto.store.id_list import IdList
from hitherto.store.rows import EACH, MEMORY_COLUMNS, json_list, to_memory
from hitherto.times import now, to_micros

SHORT_ID = 8
_ID_PREFIX = re.compile("[0-9a-f]{4,16}")
_NEWEST_FIRST = "m.valid_from DESC, m.written_at DESC, m.stamp DESC"
_PAGE = 500
_NEVER = 2**62
_END = f"min(coalesce(m.valid_to, {_NEVER}), coalesce(m.expires_at, {_NEVER}))"

Condition = tuple[str, list[Any]]


class Reader:
    def __init__(self, db: Database, grant: Grant | None = None, *, only_approved: bool = False) -> None:
        self.db = db
        self.grant = grant
        self.only_approved = only_approved

    def get(self, memory_id: str) -> Memory:
        """By its id, or by a beginning that only one id has."""
        prefix = memory_id.strip().strip("[]").lower()
        found = []
        if _ID_PREFIX.fullmatch(prefix):
            found = self.select(EVERYTHING, ("m.id >= ? AND m.id < ?", [prefix, prefix + "g"]), "LIMIT 2")
        if len(found) > 1:
            raise InvalidInputError(f"Several ids begin with {prefix}.", "Give more of the id.")
        if not found:
            raise NotFoundError(
                f"No memory has the id {memory_id[:40]!r}.", "Look the id up with recall or list."
            )
        return found[0]

    def get_each(self, ids: Collection[str]) -> list[Memory]:
        """As `get`, with one query for all the whole ids."""
        found = self.by_id(ids)
        return [found.get(each) or self.get(each) for each in ids]

    def by_id(self, ids: Collection[str], where: Filter = EVERYTHING) -> dict[str, Memory]:
        if not ids:
            return {}
        return {memory.id: memory for memory in self.select(where, (f"m.id IN {EACH}", [json_list(ids)]))}

    def passing(self, ids: Collection[str], where: Filter) -> set[str]:
        """Those that `by_id` would find."""
        condition, bindings = self.condition(where)
        sql = f"SELECT id FROM memories m WHERE m.id IN {EACH} AND {condition}"
        return set(self.db.column(sql, [json_list(ids), *bindings]))

    def find(self, where: Filter, limit: int | None = None, offset: int = 0) -> list[Memory]:
        page = f"LIMIT {-1 if limit is None else int(limit)} OFFSET {int(offset)}"
        return self.select(where, tail=f"ORDER BY {_NEWEST_FIRST} {page}")

    def ids(self, where: Filter) -> list[str]:
        return self.id_list(where)[:]

    def id_list(self, where: Filter) -> IdList:
        """In the order of `find`, for a view that loads its rows as they are shown."""
        condition, bindings = self.condition(where)
        # As one value: APSW takes the GIL anew for each row, which is slow beside a busy thread.
        # SQLite keeps a subquery's order here, and takes it from the index.
        listed = f"SELECT id FROM memories m WHERE {condition} ORDER BY {_NEWEST_FIRST}"
        return IdList(self.db.value(f"SELECT group_concat(id, ' ') FROM ({listed})", bindings) or "")

    def stream(self, where: Filter, limit: int | None = None) -> Iterator[Memory]:
        """As `find`, holding one page in memory at a time, and no transaction in between."""
        condition, bindings = self.condition(where)
        listed = f"SELECT n FROM memories m WHERE {condition} ORDER BY {_NEWEST_FIRST} LIMIT ?"
        numbers = self.db.numbers(listed, [*bindings, -1 if limit is None else limit])
        page = (
            f"SELECT {MEMORY_COLUMNS} FROM json_each(?) CROSS JOIN memories m ON n = value WHERE {condition}"
        )
        for start in range(0, len(numbers), _PAGE):
            yield from map(
                to_memory, self.db.rows(page, [json_list(numbers[start : start + _PAGE]), *bindings])
            )

    def count(self, where: Filter) -> int:
        condition, bindings = self.condition(where)
        return int(self.db.value(f"SELECT count(*) FROM memories m WHERE {condition}", bindings))

    def count_by(self, column: Literal["category", "space", "client"], where: Filter) -> dict[str, int]:
        condition, bindings = self.condition(where)
        sql = f"SELECT coalesce({column}, ''), count(*) FROM memories m WHERE {condition} GROUP BY 1"
        return dict(self.db.rows(sql, bindings))

    def same_words(self, text: str, space: str) -> list[Memory]:
        """Memories with this very text. A wording stops counting once the fact it joined is edited."""
        digest = terms.digest(text)
        if not self.db.rows("SELECT 1 FROM memories WHERE digest = ? LIMIT 1", (digest,)):
            return []  # Nearly always, and each write asks several times.
        condition = """m.digest = ? AND (m.merged_into IS NULL OR m.stamp > (
            SELECT iif(text_stamp = stamp, 0, text_stamp) FROM memories WHERE id = m.merged_into))"""
        return self.select(replace(EVERYTHING, spaces=[space]), (condition, [digest]))

    def ended_by(self, successors: Collection[str]) -> list[Memory]:
        """The latest first."""
        condition = (f"m.replaced_by IN {EACH}", [json_list(successors)])
        return self.select(Filter(APPROVED), condition, f"ORDER BY {_NEWEST_FIRST}")

    def quotes(self) -> dict[str, str]:
        """The source quotes, by the id of their memory."""
        condition, bindings = self.condition(EVERYTHING)
        return dict(
            self.db.rows(f"SELECT id, quote FROM memories m WHERE quote <> '' AND {condition}", bindings)
        )

    def select(self, where: Filter, also: Condition = ("1", []), tail: str = "") -> list[Memory]:
        """For the store's own modules. The table is `memories m`."""
        condition, bindings = self.condition(where)
        sql = f"SELECT {MEMORY_COLUMNS} FROM memories m WHERE {also[0]} AND {condition} {tail}"
        return [to_memory(row) for row in self.db.rows(sql, [*also[1], *bindings])]

    def condition(self, where: Filter) -> Condition:
        """The filter and the grant as SQL about `memories m`."""
        grant = self.grant or Grant()
        parts = [_state_condition(where, only_approved=self.only_approved)]
        for column, allowed in [
            ("m.space", where.spaces),
            ("m.space", grant.spaces),
            ("m.category", where.categories),
            ("m.category", grant.categories),
            ("m.client", where.clients),
            ("m.id", where.ids),
        ]:
            if allowed is not None:
                parts.append(_one_of(column, allowed))
        for comparison, moment in [
            ("m.valid_from >= ?", where.since),
            ("m.valid_from <= ?", where.until),
            ("m.event_at >= ?", where.events_since),
            (f"{_END} > ?", where.over_after),
        ]:
            if moment is not None:
                parts.append((comparison, [to_micros(moment)]))
        if where.chains is not None:
            members = f"SELECT id FROM memories WHERE chain <> id AND chain IN {EACH}"
            chains = json_list(where.chains)
            parts.append((f"m.id IN ({members} UNION ALL SELECT value FROM json_each(?))", [chains, chains]))
        if where.entity is not None:
            parts.append(("m.n IN (SELECT n FROM tags WHERE tag = ?)", [terms.entity_tag(where.entity)]))
        if where.pinned is not None:
            parts.append(("m.pinned" if where.pinned else "NOT m.pinned", []))
        if not where.wordings:
            parts.append(("m.merged_into IS NULL", []))
        return " AND ".join(sql for sql, _ in parts), [value for _, values in parts for value in values]


def _one_of(column: str, values: Collection[str]) -> Condition:
    """SQLite compares with so few directly, and builds an index for more."""
    if len(values) <= 2:
        return f"{column} IN ({', '.join('?' * len(values))})", list(values)
    return f"{column} IN {EACH}", [json_list(values)]


def _state_condition(where: Filter, *, only_approved: bool) -> Condition:
    states = {State(state) for state in where.states if state in APPROVED or not only_approved}
    options = [f"m.status = '{state}'" for state in (State.PENDING, State.RETRACTED) if state in states]
    bindings = []
    if not states.isdisjoint(APPROVED):
        approved = "m.status = 'approved'"
        if not states.issuperset(APPROVED):
            approved += f" AND {_END} {'>' if State.CURRENT in states else '<='} ?"
            bindings.append(to_micros(where.as_of or now()))
        if where.as_of is not None:
            approved += " AND m.valid_from <= ?"
            bindings.append(to_micros(where.as_of))
        options.append(approved)
    readable = f"NOT m.erased AND ({' OR '.join(options) or '0'})"
    return f"({readable}{' OR m.erased' if State.ERASED in states else ''})", bindings
