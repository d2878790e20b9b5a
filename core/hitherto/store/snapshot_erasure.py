"""Carries erases into snapshots, without rewriting them.

A snapshot's log is written once, in order, so each body is in the file once. Blanking it in place is enough.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import apsw

from hitherto.errors import StoreError
from hitherto.store import files, snapshots
from hitherto.store.changes import holds_content, owner_of, stripped
from hitherto.store.connections import opened
from hitherto.store.database import Database, Row
from hitherto.store.failures import DamagedStoreError, KeyMissingError, NewerStoreError
from hitherto.store.rows import CHANGE_COLUMNS, EACH, json_list, to_change, to_json

ROLLED_BACK = "rolled_back"  # The local setting that holds the last snapshot's number at the last restore.

_COLUMNS = f"{CHANGE_COLUMNS}, owner, local"
_TELLS_OF_ERASE = "(kind = 'erase' OR body -> 'erased' NOTNULL)"


def erase_in_snapshots(db: Database, home: Path) -> int:
    """Returns how many erased targets they now know of. The caller holds the workshop."""
    erased = set(db.column("SELECT target FROM erased"))
    key = db.key
    for snapshot in snapshots.listed(home):
        try:
            with opened(snapshot.path, key) as copy, copy:
                _erase(db, copy, erased)
        except (DamagedStoreError, KeyMissingError, NewerStoreError, json.JSONDecodeError):
            files.remove_database(snapshot.path)  # It cannot be searched.
    return len(erased)


def left_behind(db: Database) -> dict[str, tuple[str, str]]:
    """The memories and quotes that a restore took out of the store, and that snapshots still hold.

    By target: its space, and all its texts, one to a line.
    """
    last = int(db.value("SELECT value FROM local_settings WHERE key = ?", (ROLLED_BACK,)) or 0)
    holders = [snapshot for snapshot in snapshots.listed(db.home) if snapshot.number <= last]
    if not holders:
        return {}
    held = set(db.column("SELECT id FROM memories UNION ALL SELECT target FROM erased"))
    spaces: dict[str, str] = {}
    texts: dict[str, dict[str, None]] = defaultdict(dict)
    for snapshot in reversed(holders):
        with suppress(StoreError), opened(snapshot.path, db.key) as copy:
            rows: Iterable[Row] = copy.execute(
                "SELECT owner, target, body ->> 'space', body ->> 'text' FROM changes WHERE json_valid(body)"
            )
            for owner, target, space, text in rows:
                if owner not in held and space:
                    spaces[owner] = space
                if owner not in held and target not in held and text:
                    texts[target][text] = None
    return {target: (spaces.get(owner_of(target), ""), "\n".join(all_)) for target, all_ in texts.items()}


def _erase(db: Database, copy: apsw.Connection, erased: set[str]) -> None:
    fresh = erased.difference(target for (target,) in copy.execute("SELECT target FROM erased"))
    if not fresh:
        return
    owners = (json_list({owner_of(target) for target in fresh}),)
    amend = f"INSERT INTO amended ({_COLUMNS}, seq) VALUES ({', '.join('?' * 12)})"
    own = f"SELECT {_COLUMNS}, seq, rowid FROM changes WHERE owner IN {EACH} AND trim(body) <> ''"
    rows: list[Row] = copy.execute(own, owners).fetchall()
    for row in rows:
        change = to_change(row)
        if not fresh.isdisjoint((change["target"], owner_of(change["target"]))) and holds_content(change):
            with copy.blob_open("main", "changes", "body", row[-1], True) as body:
                body.write(b" " * body.length())
            copy.execute(amend, (*row[:8], to_json(stripped(change)["body"]), *row[9:-1]))
    # With these, a store restored from it refuses the erased text when sync or an import brings it again.
    copy.executemany(
        amend,
        db.rows(f"SELECT {_COLUMNS}, NULL FROM changes WHERE owner IN {EACH} AND {_TELLS_OF_ERASE}", owners),
    )
    copy.executemany("INSERT INTO erased VALUES (?)", ((target,) for target in fresh))
