"""The profile in prose, on this device only. It is deleted when a source is changed or withdrawn."""

import json
from collections.abc import Collection
from datetime import datetime

from hitherto.store.database import Database
from hitherto.store.rows import EACH, json_list
from hitherto.times import from_micros, now, to_micros


def load(db: Database, scope: str) -> tuple[str, datetime, list[str]] | None:
    """Its text, when it was written, and the ids of its sources."""
    rows = db.rows(
        """SELECT text, at, (SELECT json_group_array(id) FROM prose_sources WHERE scope = ?1)
        FROM prose WHERE scope = ?1""",
        (scope,),
    )
    return next(((text, from_micros(at), json.loads(ids)) for text, at, ids in rows), None)


def save(db: Database, scope: str, text: str, sources: Collection[str]) -> None:
    with db.writing():
        drop(db, scope)
        db.run("INSERT INTO prose VALUES (?, ?, ?)", (scope, text, to_micros(now())))
        db.run(
            f"INSERT INTO prose_sources SELECT id, ?, text_stamp FROM memories WHERE id IN {EACH}",
            (scope, json_list(sources)),
        )


def drop_outdated(db: Database, changed: Collection[str]) -> None:
    """In the transaction that erases, retracts or edits a source, whichever device that came from."""
    outdated = db.column(
        """SELECT DISTINCT scope FROM json_each(?) CROSS JOIN prose_sources s ON s.id = value
        CROSS JOIN memories m ON m.id = s.id
        WHERE m.erased OR m.status <> 'approved' OR m.text_stamp <> s.text_stamp""",
        (json_list(changed),),
    )
    for scope in outdated:
        drop(db, scope)


def drop(db: Database, scope: str) -> None:
    with db.writing():
        db.run("DELETE FROM prose WHERE scope = ?", (scope,))
        db.run("DELETE FROM prose_sources WHERE scope = ?", (scope,))
