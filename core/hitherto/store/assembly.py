"""Makes a whole store in the workshop out of a log."""

from collections.abc import Iterable
from pathlib import Path

import apsw

from hitherto.model import Progress
from hitherto.store import files, snapshots
from hitherto.store.changes import SETTING_PREFIX
from hitherto.store.connections import created
from hitherto.store.database import Database
from hitherto.store.keys import Key
from hitherto.store.log import ChangeLog
from hitherto.store.migrations import MIGRATIONS
from hitherto.store.records import Record, Records
from hitherto.store.salvage import Remains, as_table, is_stripped

_FROM_BOTH = {"imported", "unjudged"}
_FROM_EITHER = {"reads", "refusals"}


def assemble(workshop: Path, key: Key | None, live: Remains, saved: Remains, progress: Progress) -> Database:
    """From both logs. If both are sound it is going back: of the live one, only erases and settings stay."""
    going_back = saved.sound and live.sound
    kept = _outlasting(live.changes) if going_back else live.changes
    from_saved = _FROM_BOTH | _FROM_EITHER.difference(live.tables)
    with created(workshop / files.STORE, key) as store:
        with store:
            # Rows go into the format that they came from, and are upgraded with it.
            for remains, changes, tables in (
                (saved, saved.changes, from_saved),
                (live, kept, _FROM_BOTH | _FROM_EITHER),
            ):
                _upgrade(store, max(1, remains.version))
                _add_changes(store, changes)
                for name in tables.intersection(remains.tables):
                    snapshots.insert(store, name, remains.tables[name])
            _upgrade(store, len(MIGRATIONS))
            # No seq is given out twice, so whoever remembers one still notices each new change.
            last_seq = max((change["seq"] for change in live.changes), default=0)
            store.execute("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = 'changes'", (last_seq,))
        store.pragma("journal_mode", "wal")
    db = Database(workshop, key)
    try:
        ChangeLog(db).rebuild(progress)
        db.run("DELETE FROM unjudged WHERE n NOT IN (SELECT n FROM memories)")
    except BaseException:
        db.close()
        raise
    return db


def _upgrade(store: apsw.Connection, version: int) -> None:
    done = store.pragma("user_version")
    for number, migration in enumerate(MIGRATIONS[done:version], start=done + 1):
        migration(store)
        store.pragma("user_version", number)


def _add_changes(store: apsw.Connection, changes: Records) -> None:
    """Each keeps its seq if that is free. Of two versions of a change, the stripped one stays."""
    _insert(store, (change for change in changes if change["seq"] is not None))
    held = {change_id for (change_id,) in store.execute("SELECT id FROM changes")}
    _insert(store, (change | {"seq": None} for change in changes if change["id"] not in held))
    stripped = filter(is_stripped, changes)
    store.executemany("UPDATE changes SET body = :body WHERE id = :id AND body <> :body", stripped)


def _insert(store: apsw.Connection, changes: Iterable[Record]) -> None:
    if (table := as_table(changes)).columns:
        snapshots.insert(store, "changes", table)


def _outlasting(changes: Records) -> Records:
    # Settings include the categories that must never be stored.
    kept = Records()
    for change in changes:
        if change["kind"] == "erase" or is_stripped(change) or change["owner"].startswith(SETTING_PREFIX):
            kept.append(change)
    return kept
