"""Reads what cannot be derived out of a snapshot, or out of a store however damaged."""

from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

import apsw
import orjson

from hitherto.errors import InvalidInputError
from hitherto.stopping import stop_if_asked
from hitherto.store import snapshots
from hitherto.store.changes import owner_of
from hitherto.store.connections import connect, interruptible, opened
from hitherto.store.failures import DamagedStoreError, NewerStoreError
from hitherto.store.keys import Key
from hitherto.store.migrations import MIGRATIONS
from hitherto.store.records import Record, Records
from hitherto.store.snapshots import Contents, Table

# A garbled schema raises SQLError, and an unreadable sector IOError.
DAMAGE = (apsw.CorruptError, apsw.NotADBError, apsw.SQLError, apsw.IOError, UnicodeDecodeError)

_OTHER_TABLES = ("erased", "imported", "reads", "unjudged", "refusals", "local_settings")
_LAST_SEQ = 1 << 40


@dataclass
class Remains:
    version: int = 0
    changes: Records = field(default_factory=Records)
    tables: dict[str, Table] = field(default_factory=dict)  # Only those that could be read to the end.
    log_whole: bool = False
    sound: bool = False

    def contents(self) -> Contents:
        """For a snapshot."""
        tables = {"changes": as_table(self.changes), "erased": Table(["target"], [])} | self.tables
        return Contents(self.version, {name: tables[name] for name in snapshots.TABLES if name in tables})


def as_table(records: Iterable[Record]) -> Table:
    """Its rows can be read once. Without any, it has no columns."""
    rest = iter(records)
    first = next(rest, {})
    return Table(list(first), (tuple(record.values()) for record in chain([first], rest) if record))


def of_snapshot(path: Path, likely: Key | None) -> Remains:
    with opened(path, likely) as copy, interruptible(copy):
        try:
            if not snapshots.log_is_sound(copy):
                raise DamagedStoreError(path)
            contents = snapshots.contents_of(copy, [*snapshots.TABLES, "amended"])
            unread, changes, held = dict(contents.tables), Records(), set()
            for change in chain(_records(unread.pop("changes")), _records(unread.pop("amended"))):
                if _is_well_formed(change) and change["id"] not in held:  # What an erase blanked is not.
                    held.add(change["id"])
                    changes.append(change)
            tables = {name: Table(each.columns, list(each.rows)) for name, each in unread.items()}
        except (*DAMAGE, KeyError) as error:
            raise DamagedStoreError(path) from error
    return Remains(contents.version, changes, tables, True, True)


def of_log(store: apsw.Connection) -> Remains:
    remains = Remains(store.pragma("user_version"))
    _read_log(store, remains)
    return remains


def disagree(live: Remains, saved: Remains) -> bool:
    """Only an erase alters a change. Any other difference is damage that SQLite cannot see."""
    bodies = {change["id"]: hash(change["body"]) for change in saved.changes}
    return live.version == saved.version and any(
        bodies.get(change["id"]) not in (None, hash(change["body"])) and not is_stripped(change)
        for change in live.changes
    )


def is_stripped(change: Record) -> bool:
    return '"erased"' in change["body"] and "erased" in orjson.loads(change["body"])


def is_sound(store: apsw.Connection) -> bool:
    with suppress(*DAMAGE), interruptible(store):
        return store.pragma("integrity_check", 1) == "ok" and snapshots.log_is_sound(store)
    return False


def of_store(path: Path, key: Key | None) -> Remains:
    remains = Remains()
    with suppress(*DAMAGE), closing(connect(path, key)) as store:
        store.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1)
        remains.sound = is_sound(store)
        store.pragma("writable_schema", True)  # Without it, SQLite refuses a file that is cut short.
        remains.version = store.pragma("user_version")
        if remains.version > len(MIGRATIONS):
            raise NewerStoreError(path)
        for name in _OTHER_TABLES:
            with suppress(*DAMAGE):
                rows = store.execute(f"SELECT * FROM {name}").fetchall()
                remains.tables[name] = Table(snapshots.columns_of(store, name), rows)
        _read_log(store, remains)
    remains.sound &= remains.log_whole
    return remains


def _read_log(store: apsw.Connection, remains: Remains) -> None:
    columns = snapshots.columns_of(store, "changes")
    whole, last_read, after = bool(columns), 0, 0
    while columns and after < _LAST_SEQ:
        try:
            for row in store.execute("SELECT * FROM changes WHERE seq > ? ORDER BY seq", (after,)):
                change = dict(zip(columns, row, strict=True))
                if _is_well_formed(change):
                    remains.changes.append(change)
                    last_read = after = max(after, change["seq"])
                else:
                    whole = False
            break
        except DAMAGE:
            whole = False
            after += 1 + (after - last_read) // 256  # Step over the bad pages, ever faster.
    remains.log_whole = whole


def _is_well_formed(change: Record) -> bool:
    from hitherto.store.change_schema import checked_change

    stop_if_asked()
    try:
        checked_change(change | {"body": orjson.loads(change["body"])})
    except (InvalidInputError, ValueError, TypeError, KeyError):
        return False
    return bool(change["owner"] == owner_of(change["target"]))


def _records(table: Table) -> Iterator[Record]:
    return (dict(zip(table.columns, row, strict=True)) for row in table.rows)
