"""Table rows as values, and values as bindings."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any

import orjson

from hitherto.model import Memory, Source, Status
from hitherto.store.changes import Change
from hitherto.store.database import Row
from hitherto.times import from_micros

# Binds a whole list as one parameter: `id IN {EACH}` with `to_json(ids)`.
EACH = "(SELECT value FROM json_each(?))"

CHANGE_COLUMNS = "id, stamp, device, rank, author, action, kind, target, body"
MEMORY_COLUMNS = """m.id, m.text, m.written_at, m.valid_from, m.valid_to, m.event_at, m.expires_at, m.status,
    m.erased, m.pinned, m.space, m.category, m.topic, m.subject, m.entities, m.kinds, m.client,
    m.conversation, m.device, m.quote, m.times_said, m.last_said_at, m.replaced_by, m.merged_into, m.chain,
    m.stamp, m.undone"""


def to_json(value: Any) -> str:
    return orjson.dumps(value, default=list).decode()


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
    return Memory(
        id=row[0],
        text=row[1],
        written_at=from_micros(row[2]),
        valid_from=from_micros(row[3]),
        valid_to=_moment(row[4]),
        event_at=_moment(row[5]),
        expires_at=_moment(row[6]),
        status=Status(row[7]),
        erased=bool(row[8]),
        pinned=bool(row[9]),
        space=row[10],
        category=row[11],
        topic=row[12],
        subject=row[13],
        entities=split_names(row[14]),
        kinds=split_names(row[15]),
        source=Source(*row[16:20]),
        times_said=row[20],
        last_said_at=from_micros(row[21]),
        replaced_by=row[22],
        merged_into=row[23],
        chain=row[24],
        stamp=row[25],
        undone=bool(row[26]),
    )


def join_names(names: Iterable[Any] | None) -> str:
    return "\n".join(names or ())


def split_names(joined: str) -> tuple[str, ...]:
    return tuple(joined.split("\n")) if joined else ()


def _moment(micros: int | None) -> datetime | None:
    return None if micros is None else from_micros(micros)
