"""Builds a new store from a snapshot, from its own log or from both, and puts it in the old one's place."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

from hitherto.collector import collector_paused
from hitherto.errors import NotFoundError, StoreError
from hitherto.model import Progress, no_progress
from hitherto.read.phrases import counted
from hitherto.store import damaged, files, salvage, snapshots
from hitherto.store.assembly import assemble
from hitherto.store.connections import opened
from hitherto.store.database import Database
from hitherto.store.failures import BusyStoreError, DamagedStoreError, KeyMissingError, explaining
from hitherto.store.keys import Key, key_of
from hitherto.store.pool import alone
from hitherto.store.salvage import Remains
from hitherto.store.scrub import note_snapshots_scrubbed, scrub_if_due
from hitherto.store.snapshot_erasure import ROLLED_BACK, erase_in_snapshots
from hitherto.store.snapshots import Snapshot, Table
from hitherto.times import format_day

_SYNC_WAIT_SECONDS = 120


@dataclass(frozen=True, slots=True)
class Restored:
    memories: int
    snapshot: Snapshot | None  # `None` if the store's own log was all that was used.
    replaced: Snapshot | None  # What the store held before.
    damaged: Path | None  # Where its damaged files now are.
    log_whole: bool  # Whether all of the old store's log could be read.
    settings_lost: bool

    def sentences(self) -> list[str]:
        source = "its log"
        if self.snapshot:
            source = f"snapshot {self.snapshot.number} of {format_day(self.snapshot.taken_at)}"
            source += " and all that could still be read" if self.damaged else ""
        holds = counted(self.memories, "memory", "memories")
        said = [f"The store was built anew from {source}. It holds {holds}."]
        if not self.log_whole:
            said.append(
                "Later changes may be missing." if self.snapshot else "Some changes could not be read."
            )
        if self.replaced:
            said.append(f"What it held before is now snapshot {self.replaced.number}.")
        if self.damaged:
            said.append(f"The damaged files are in {self.damaged} until the next erase.")
        if self.snapshot or not self.log_whole:
            said.append("If sync is on, it brings back every change that the folder holds.")
        if self.settings_lost:
            said.append("This device's settings were lost: set up sync and your assistants' access again.")
        return said


def restore(home: Path, number: int | None = None, progress: Progress = no_progress) -> Restored:
    """Go back to that snapshot, or the newest readable one. A damaged store keeps all that can be read."""

    def choose(_: Remains, key: Key | None) -> tuple[Snapshot, Remains]:
        if number is not None:
            snapshot = snapshots.numbered(home, number)
            return snapshot, salvage.of_snapshot(snapshot.path, key)
        if newest := _newest_readable(home, key):
            return newest
        raise NotFoundError(
            "There is no snapshot that can be read.",
            "`hitherto doctor --rebuild` saves what the store holds.",
        )

    return _replace(home, choose, progress)


def rebuild(home: Path, progress: Progress = no_progress) -> Restored:
    """Derive everything anew from the log. Gaps in a damaged log are filled from the newest snapshot."""

    def choose(live: Remains, key: Key | None) -> tuple[Snapshot, Remains] | None:
        newest = _newest_readable(home, key)
        if newest and salvage.disagree(live, newest[1]):
            live.sound = False
        return None if live.sound else newest

    return _replace(home, choose, progress)


@collector_paused()
def _replace(
    home: Path, choose: Callable[[Remains, Key | None], tuple[Snapshot, Remains] | None], progress: Progress
) -> Restored:
    path = home / files.STORE
    if not path.exists() and not snapshots.listed(home):
        raise NotFoundError(f"There is no store in {home}.", "Check HITHERTO_HOME.")
    # A round of sync must not straddle the change: it would take for read what the new store lacks.
    with explaining(path), files.lock(home, "sync", _SYNC_WAIT_SECONDS), files.workshop(home) as workshop:
        key, opens = _key_of_home(home)
        with alone(home):
            live = salvage.of_store(path, key) if opens else Remains()
            snapshot, saved = choose(live, key) or (None, Remains())
            if not (snapshot or live.changes or live.log_whole):
                raise StoreError(
                    f"Nothing in {path} can be read, and there is no snapshot.",
                    f"Move {home} aside, then join sync again or import an export.",
                )
            settings = _settings(home, live, key)
            with closing(assemble(workshop, key, live, saved, progress)) as db:
                # From here on the snapshots change, so it cannot be cancelled.
                scrub_if_due(db)
                going_back = snapshot is not None and live.sound and bool(live.changes)
                replaced = snapshots.write(workshop, live.contents(), "replaced", key) if going_back else None
                _finish(db, workshop, settings, replaced)
                if snapshot or not live.sound:
                    # The newest snapshot then holds what was saved, and nothing that was given up.
                    snapshots.take_in(db, workshop, "restored")
                count = db.value("SELECT count(*) FROM memories WHERE NOT erased AND merged_into ISNULL")
            aside = _swap(workshop, key, live)
    return Restored(count, snapshot, replaced, aside, live.log_whole, settings is None)


def _key_of_home(home: Path) -> tuple[Key | None, bool]:
    """The key, and whether the store's first bytes are intact. If not, the snapshots tell the key."""
    try:
        return key_of(home / files.STORE), True
    except (DamagedStoreError, KeyMissingError) as error:
        for path in snapshots.all_files(home):
            with suppress(DamagedStoreError):
                key = key_of(path)
                if key is not None or isinstance(error, DamagedStoreError):
                    return key, False
        if isinstance(error, KeyMissingError):
            raise
        return None, False


def _newest_readable(home: Path, key: Key | None) -> tuple[Snapshot, Remains] | None:
    # What a restore replaced was given up, and comes back only when asked for by number.
    for snapshot in sorted(snapshots.listed(home), key=lambda each: each.kind == "replaced"):
        with suppress(DamagedStoreError, KeyMissingError):
            return snapshot, salvage.of_snapshot(snapshot.path, key)
    return None


def _settings(home: Path, live: Remains, key: Key | None) -> Table | None:
    if "local_settings" in live.tables:
        with suppress(ValueError, TypeError):
            table = live.tables["local_settings"]
            for _, value in table.rows:
                json.loads(value)
            return table
    rows = snapshots.copied_settings(home, key)
    return None if rows is None else Table(["key", "value"], rows)


def _finish(db: Database, workshop: Path, settings: Table | None, replaced: Snapshot | None) -> None:
    if settings is not None:
        db.run_many("INSERT OR REPLACE INTO local_settings VALUES (?, ?)", settings.rows)
    if replaced is not None:
        db.run("INSERT OR REPLACE INTO local_settings VALUES (?, ?)", (ROLLED_BACK, replaced.number))
    note_snapshots_scrubbed(db, erase_in_snapshots(db, workshop.parent))


def _swap(workshop: Path, key: Key | None, live: Remains) -> Path | None:
    path, aside = workshop.parent / files.STORE, None
    if live.sound:
        with opened(path, key):
            pass  # Closing folds in the write-ahead log, unless some other program has the file open.
        if files.companions(path):
            raise BusyStoreError
    elif path.exists() or files.companions(path):
        aside = damaged.set_aside(workshop.parent, path)
    files.put_in_place(workshop / files.STORE, path)
    return aside
