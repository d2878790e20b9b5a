"""The doctor's questions to the store. None of them changes it."""

from contextlib import closing

from hitherto.collector import collector_paused
from hitherto.model import Progress, no_progress
from hitherto.store import files, salvage
from hitherto.store.assembly import assemble
from hitherto.store.connections import interruptible
from hitherto.store.database import Database
from hitherto.store.failures import DamagedStoreError, explaining

_DERIVED = {
    "memories": "SELECT * FROM memories",
    "keywords": "SELECT rowid, * FROM keywords",
    "tags": "SELECT * FROM tags",
    "repeats": "SELECT * FROM repeats",
    "links": "SELECT * FROM links",
    "disputes": "SELECT * FROM disputes",
    "settings": "SELECT * FROM shared_settings",
}


@collector_paused()
def tables_unlike_the_log(db: Database, progress: Progress = no_progress) -> list[str]:
    """Derives everything a second time, aside, and compares."""
    with explaining(db.path), files.workshop(db.home) as workshop:
        with db.reading(), db.connection() as store:
            log = salvage.of_log(store)
            if not log.log_whole:
                raise DamagedStoreError(db.path)
            stored = _fingerprints(db)
            store.release_memory()  # The page caches share one limit, and the second store needs it now.
        with closing(assemble(workshop, db.key, log, salvage.Remains(), progress)) as second:
            return [
                name for name, fingerprint in _fingerprints(second).items() if fingerprint != stored[name]
            ]


def vectors_agree(db: Database) -> bool:
    """Each memory has a vector, in both of its forms, or waits for one. Nothing else has."""
    with db.reading():
        stored = set(db.column("SELECT n FROM vectors"))
        if stored != set(db.column("SELECT n FROM vector_bits")):
            return False
        wanted = set(db.column("SELECT n FROM memories WHERE text <> ''"))
        lengths = db.column("SELECT DISTINCT length(vector) FROM vectors")
        return stored.union(db.column("SELECT n FROM unembedded")) == wanted and len(lengths) <= 1


def _fingerprints(db: Database) -> dict[str, int]:
    with db.connection() as connection, interruptible(connection):
        return {name: sum(map(hash, connection.execute(rows))) for name, rows in _DERIVED.items()}
