"""Table rows as values, and values as bindings."""

from collections.abc import Iterable
from dataclasses import fields, make_dataclass
from functools import lru_cache
from typing import Any

import orjson

from hitherto.model import Memory, Source, Status
from hitherto.store.changes import Change
from hitherto.store.database import Row
from hitherto.times import from_micros

# Binds a whole list as one parameter: `id IN {EACH}` with `json_list(ids)`.
EACH = "(SELECT value FROM json_each(?))"

CHANGE_COLUMNS = "id, stamp, device, rank, author, action, kind, target, body"
MEMORY_COLUMNS = """m.id, m.text, m.written_at, m.valid_from, m.valid_to, m.event_at, m.expires_at, m.status,
    m.erased, m.pinned, m.space, m.category, m.topic, m.subject, m.entities, m.kinds, m.client,
    m.conversation, m.device, m.quote, m.times_said, m.last_said_at, m.replaced_by, m.merged_into, m.chain,
    m.stamp, m.undone"""

# A frozen dataclass takes five times as long to fill, which is half the cost of listing a store.
_Unfrozen = make_dataclass(
    "_Unfrozen", [each.name for each in fields(Memory)], slots=True, eq=False, repr=False
)
_STATUSES = {status.value: status for status in Status}
_unquoted_source = lru_cache(maxsize=256)(Source)


def to_json(value: Any) -> str:
    return orjson.dumps(value, default=list).decode()


def json_list(values: Iterable[object]) -> str:
    """Of a dict, its keys: `json_each` would give its values."""
    return to_json(list(values))


def to_change(row: Row) -> Change:
    return {
        "id": row[0],
        "stamp": row[1],
        "device": row[2],
        "rank": row[3],
        "author": row[4],
        "action": row[5],
        "kind": row[6],
        "target": row[7],
        "body": orjson.loads(row[8]),
    }


def to_memory(row: Row) -> Memory:
    """The columns are in the order of its fields."""
    written_at = from_micros(row[2])
    memory = _Unfrozen(
        row[0],
        row[1],
        written_at,
        written_at if row[3] == row[2] else from_micros(row[3]),
        None if row[4] is None else from_micros(row[4]),
        None if row[5] is None else from_micros(row[5]),
        None if row[6] is None else from_micros(row[6]),
        _STATUSES[row[7]],
        row[8] != 0,
        row[9] != 0,
        *row[10:14],
        split_names(row[14]),
        split_names(row[15]),
        Source(*row[16:20]) if row[19] else _unquoted_source(*row[16:19]),
        row[20],
        written_at if row[21] == row[2] else from_micros(row[21]),
        *row[22:26],
        row[26] != 0,
    )
    memory.__class__ = Memory
    return memory  # type: ignore[no-any-return]


def join_names(names: Iterable[Any] | None) -> str:
    return "\n".join(names or ())


def split_names(joined: str) -> tuple[str, ...]:
    return tuple(joined.split("\n")) if joined else ()
