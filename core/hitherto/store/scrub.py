"""Finishes an erase: gets the old bytes out of every file in the home."""

from hitherto.errors import StoreError
from hitherto.store import files, vectors
from hitherto.store.changes import new_id
from hitherto.store.database import Database
from hitherto.store.failures import explaining
from hitherto.store.rows import to_json
from hitherto.store.snapshot_erasure import erase_in_snapshots

_DUE = "SELECT value FROM local_settings WHERE key = 'scrub_due'"
# An erase can concern snapshots alone, when it names a memory that this store does not hold.
_SNAPSHOTS_BEHIND = """SELECT (SELECT count(*) FROM erased)
    <> coalesce((SELECT CAST(value AS INTEGER) FROM local_settings WHERE key = 'erased_in_snapshots'), 0)"""


def note_scrub_due(db: Database) -> None:
    """Inside the erasing transaction, so that a crash cannot skip the scrub."""
    db.run("INSERT OR REPLACE INTO local_settings VALUES ('scrub_due', ?)", (to_json(new_id()),))


def note_snapshots_scrubbed(db: Database, erased: int) -> None:
    db.run("INSERT OR REPLACE INTO local_settings VALUES ('erased_in_snapshots', ?)", (to_json(erased),))


def is_scrub_due(db: Database) -> bool:
    return bool(db.value(_DUE) or db.value(_SNAPSHOTS_BEHIND))


def scrub_if_due(db: Database) -> None:
    if not is_scrub_due(db) or db.in_transaction:
        return
    try:
        with explaining(db.path), files.workshop(db.home):
            due = db.value(_DUE)
            if is_scrub_due(db):
                # What is damaged cannot be searched, so it goes whole.
                files.remove_folder(db.home / files.DAMAGED)
                note_snapshots_scrubbed(db, erase_in_snapshots(db, db.home))
            if due is not None:
                _rewrite(db)
                db.run("DELETE FROM local_settings WHERE key = 'scrub_due' AND value = ?", (due,))
    except StoreError as error:
        raise StoreError(
            f"What was erased is gone from view, but not yet from the disk. {error.cause}",
            f"{error.remedy} Hitherto then finishes the erase by itself.",
        ) from error


def wipe(db: Database) -> None:
    """Empty this device's store without a trace in the log, so that no other device is affected."""
    with explaining(db.path), files.workshop(db.home), db.writing():
        files.remove_folder(db.home / files.SNAPSHOTS)
        vectors.discard_all(db)
        for table in db.column("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'"):
            if not table.startswith("sqlite_") and table not in ("local_settings", "sync_marks"):
                db.run(f'DELETE FROM "{table}"')
        db.run("DELETE FROM keywords")
        db.run("DELETE FROM local_settings WHERE key NOT IN ('device', 'embedder', 'grants')")
        note_scrub_due(db)
    scrub_if_due(db)


def _rewrite(db: Database) -> None:
    """`secure_delete` zeroes a deleted row, but leaves two kinds of trace."""
    # FTS5's page index keeps the beginnings of deleted words until segments merge. The passing row makes sure
    # that there are two segments.
    with db.writing():
        db.run("INSERT INTO keywords (rowid, text) VALUES (0, '0')")
        db.run("INSERT INTO keywords (keywords) VALUES ('optimize')")
        db.run("DELETE FROM keywords WHERE rowid = 0")
    # A page that was split earlier keeps copies of moved rows in its unused space.
    db.run("VACUUM")
    if db.value("PRAGMA wal_checkpoint(TRUNCATE)"):
        raise StoreError("Another program is reading old pages of the store.", "Close it.")
