"""Finishes an erase: gets the old bytes out of the database file and its write-ahead log."""

from hitherto.errors import StoreError
from hitherto.store import vectors
from hitherto.store.changes import new_id
from hitherto.store.database import Database
from hitherto.store.rows import to_json


def note_scrub_due(db: Database) -> None:
    """Inside the erasing transaction, so that a crash cannot skip the scrub."""
    db.run("INSERT OR REPLACE INTO local_settings VALUES ('scrub_due', ?)", (to_json(new_id()),))


def scrub_if_due(db: Database) -> None:
    due = db.value("SELECT value FROM local_settings WHERE key = 'scrub_due'")
    if due is None or db.in_transaction:
        return
    # `secure_delete` zeroes a deleted row, but not the copies that page splits left behind earlier,
    # nor the word beginnings in FTS5's page index.
    db.run("INSERT INTO keywords (keywords) VALUES ('rebuild')")
    db.run("VACUUM")
    if db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise StoreError(
            "The memory is erased, but another program keeps old pages of the store on disk.",
            "Close programs that have the store open. Hitherto then finishes by itself.",
        )
    db.run("DELETE FROM local_settings WHERE key = 'scrub_due' AND value = ?", (due,))


def wipe(db: Database) -> None:
    """Empty this device's store without a trace in the log, so that no other device is affected."""
    with db.writing():
        vectors.discard_all(db)
        for table in db.column("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"):
            if not table.startswith("sqlite_") and table not in ("local_settings", "sync_marks"):
                db.run(f'DELETE FROM "{table}"')
        db.run(
            "DELETE FROM keywords; DELETE FROM local_settings WHERE key NOT IN ('device', 'embedder', 'grants')"
        )
        note_scrub_due(db)
    scrub_if_due(db)
