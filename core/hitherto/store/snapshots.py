"""Snapshots: copies of the log and of the little else that cannot be derived from it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, cast

import apsw

from hitherto.errors import NotFoundError, StoreError
from hitherto.store import files
from hitherto.store.connections import created, interruptible, opened
from hitherto.store.failures import explaining
from hitherto.store.keys import Key, label_of
from hitherto.times import now

if TYPE_CHECKING:
    from hitherto.store.database import Database

Kind = Literal["daily", "manual", "migration", "replaced", "restored"]

KEPT: dict[Kind, int] = {"daily": 7, "manual": 5, "migration": 2, "replaced": 3, "restored": 2}
TABLES = ("changes", "erased", "imported", "reads", "unjudged")

_SETTINGS = "settings.db"
_TIME = "%Y%m%dT%H%M%SZ"
_NAME = re.compile(rf"(\d+)-(\d{{8}}T\d{{6}}Z)-({'|'.join(KEPT)})\.db")
_DAY = timedelta(hours=20)  # Someone who starts work a little earlier each day still gets one a day.
_ALL_SETTINGS = "SELECT key, value FROM local_settings ORDER BY key"


@dataclass(frozen=True, slots=True)
class Snapshot:
    number: int
    taken_at: datetime
    kind: Kind
    size: int
    path: Path


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Iterable[Sequence[Any]]


class Contents(NamedTuple):
    version: int  # Of the store's format.
    tables: Mapping[str, Table]


def listed(home: Path) -> list[Snapshot]:
    """Newest first, by number: clocks can be wrong."""
    found = []
    for path in (home / files.SNAPSHOTS).glob("*.db"):
        if name := _NAME.fullmatch(path.name):
            with suppress(FileNotFoundError, ValueError):
                taken_at = datetime.strptime(name[2], _TIME).replace(tzinfo=UTC)
                found.append(Snapshot(int(name[1]), taken_at, cast(Kind, name[3]), path.stat().st_size, path))
    return sorted(found, key=lambda snapshot: -snapshot.number)


def numbered(home: Path, number: int) -> Snapshot:
    for snapshot in listed(home):
        if snapshot.number == number:
            return snapshot
    raise NotFoundError(f"There is no snapshot {number}.", "See `hitherto snapshot list`.")


def take(db: Database) -> Snapshot:
    # On a connection of its own, since stopping leaves its other queries open.
    with explaining(db.path), files.workshop(db.home) as workshop:
        _copy_settings(db, workshop)
        with opened(db.path, db.key) as store, interruptible(store):
            store.execute("BEGIN")
            return _take_from(store, workshop, "manual", db.key)


def take_if_due(db: Database) -> None:
    """One a day, if anything has changed. Quick when none is due, and never waits for another process."""
    if _is_due(db):
        with explaining(db.path), suppress(TimeoutError), files.workshop(db.home, timeout=0) as workshop:
            if _is_due(db):
                take_in(db, workshop, "daily")


def settings_path(home: Path) -> Path:
    return home / files.SNAPSHOTS / _SETTINGS


def all_files(home: Path) -> list[Path]:
    return [path for path in (settings_path(home), *(each.path for each in listed(home))) if path.exists()]


def labels(home: Path) -> set[bytes]:
    """Of the keys that the snapshots are under."""
    found = set()
    for path in all_files(home):
        with suppress(StoreError), explaining(path):
            found.add(label_of(path))
    return {label for label in found if label is not None}


def copy_settings(db: Database) -> None:
    """Keep one copy of this device's settings, so that no restore brings back an old grant or sync key."""

    def copy() -> None:
        with suppress(StoreError), explaining(db.path):
            if listed(db.home) and _settings_differ(db, db.home):
                with files.workshop(db.home) as workshop:
                    _copy_settings(db, workshop)

    db.once_committed(copy)


def copied_settings(home: Path, likely: Key | None) -> list[tuple[Any, ...]] | None:
    with suppress(StoreError), opened(settings_path(home), likely) as copy:
        return copy.execute(_ALL_SETTINGS).fetchall()
    return None


def columns_of(connection: apsw.Connection, table: str) -> list[str]:
    return [name for (name,) in connection.execute("SELECT name FROM pragma_table_info(?)", (table,))]


def contents_of(store: apsw.Connection, tables: Iterable[str] = TABLES) -> Contents:
    """The rows are read as they are used."""
    columns = {table: columns_of(store, table) for table in tables}
    return Contents(
        store.pragma("user_version"),
        {
            name: Table(names, store.execute(f"SELECT * FROM {name}"))
            for name, names in columns.items()
            if names
        },
    )


def write(workshop: Path, contents: Contents, kind: Kind, key: Key | None) -> Snapshot:
    home = workshop.parent
    earlier = listed(home)
    name = f"{earlier[0].number + 1 if earlier else 1:04}-{now():{_TIME}}-{kind}.db"
    with created(workshop / name, key) as copy, copy:
        _fill(copy, contents)
        # `amended` takes what an erase leaves, so that no row of `changes` ever moves.
        copy.execute(
            "CREATE INDEX changes_by_owner ON changes (owner);"
            "CREATE TABLE amended AS SELECT * FROM changes LIMIT 0"
        )
    files.put_in_place(workshop / name, home / files.SNAPSHOTS / name)
    for surplus in [snapshot for snapshot in earlier if snapshot.kind == kind][KEPT[kind] - 1 :]:
        files.remove_database(surplus.path)
    return listed(home)[0]


def insert(connection: apsw.Connection, name: str, table: Table) -> None:
    marks = ", ".join("?" * len(table.columns))
    connection.executemany(
        f"INSERT OR IGNORE INTO {name} ({', '.join(table.columns)}) VALUES ({marks})", table.rows
    )


def _fill(copy: apsw.Connection, contents: Contents) -> None:
    copy.pragma("user_version", contents.version)
    for name, table in contents.tables.items():
        copy.execute(f"CREATE TABLE {name} ({', '.join(table.columns)})")
        insert(copy, name, table)


def _is_due(db: Database) -> bool:
    latest = next((snapshot for snapshot in listed(db.home) if snapshot.kind == "daily"), None)
    if latest is not None and abs(now() - latest.taken_at) < _DAY:
        return False
    last_change = "SELECT id FROM changes ORDER BY rowid DESC LIMIT 1"
    live = db.value(last_change)
    if latest is not None:
        with suppress(StoreError), opened(latest.path, db.key) as copy:
            return live is not None and copy.execute(last_change).get != live
    return live is not None


def take_in(db: Database, workshop: Path, kind: Kind) -> Snapshot:
    _copy_settings(db, workshop)
    with db.reading(), db.connection() as store:
        return _take_from(store, workshop, kind, db.key)


def _take_from(store: apsw.Connection, workshop: Path, kind: Kind, key: Key | None) -> Snapshot:
    # A damaged log must not push the good snapshots out.
    if not log_is_sound(store):
        raise apsw.CorruptError
    return write(workshop, contents_of(store), kind, key)


def log_is_sound(connection: apsw.Connection) -> bool:
    """Of a store or a snapshot."""
    malformed = "SELECT 1 FROM changes WHERE NOT json_valid(body) AND trim(body) <> '' LIMIT 1"
    return (
        connection.pragma("quick_check", "changes") == "ok" and not connection.execute(malformed).fetchall()
    )


def _settings_differ(db: Database, home: Path) -> bool:
    return copied_settings(home, db.key) != db.rows(_ALL_SETTINGS)


def _copy_settings(db: Database, workshop: Path) -> None:
    if _settings_differ(db, workshop.parent):
        with db.connection() as store, created(workshop / _SETTINGS, db.key) as copy, copy:
            _fill(copy, contents_of(store, ["local_settings"]))
        files.put_in_place(workshop / _SETTINGS, settings_path(workshop.parent))
