"""The change log. Local writes, undo, imports and sync all go through its one `_apply`."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import islice
from operator import itemgetter
from typing import Any

from hitherto.collector import collector_paused
from hitherto.model import Progress, no_progress
from hitherto.store import derive, unjudged, vectors
from hitherto.store.changes import SETTING_PREFIX, Change, new_id, owner_of, tells_of_erase
from hitherto.store.database import Database
from hitherto.store.rows import CHANGE_COLUMNS, EACH, json_list, to_change, to_json
from hitherto.store.scrub import note_scrub_due, scrub_if_due
from hitherto.times import from_micros, now, to_micros

# A stamp further ahead than this comes from a wrong clock, and must not drag ours along.
_CLOCK_TOLERANCE = 24 * 3600 * 1_000_000
_ENVELOPE = itemgetter(*CHANGE_COLUMNS.split(", ")[:-1])  # All but the body.
_BATCH = 2_000
_RECEIVED_AT_ONCE = 12_000  # Each commit rewrites most pages of the indexes on random ids.


@dataclass(frozen=True, slots=True)
class Device:
    id: str
    name: str
    last_change: datetime


class ChangeLog:
    def __init__(self, db: Database) -> None:
        self.db = db
        self._device: str | None = None

    @property
    def device(self) -> str:
        """This device's id, made on first use."""
        if self._device is None:
            stored = "SELECT value FROM local_settings WHERE key = 'device'"
            if self.db.value(stored) is None:
                self.db.run("INSERT OR IGNORE INTO local_settings VALUES ('device', ?)", (to_json(new_id()),))
                if self.db.in_transaction:  # It may yet be rolled back.
                    return str(json.loads(self.db.value(stored)))
            self._device = json.loads(self.db.value(stored))
        return self._device

    def append(self, changes: Sequence[Change]) -> None:
        """Stamp changes made on this device, and apply them."""
        with self.db.writing():
            moment = to_micros(now())
            latest = "SELECT max(stamp) FROM changes WHERE stamp <= ?"
            clock = max(moment, (self.db.value(latest, (moment + _CLOCK_TOLERANCE,)) or 0) + 1)
            # A change must win over those it has seen, even ones stamped by a clock that is years ahead.
            ahead: dict[str, int] = dict(
                self.db.rows(
                    f"SELECT owner, max(stamp) FROM changes WHERE owner IN {EACH} GROUP BY owner",
                    (json_list({owner_of(c["target"]) for c in changes if c["kind"] != "add"}),),
                )
            )
            device = self.device
            seen: dict[str, int] = dict(self.db.rows("SELECT id, last_add FROM devices WHERE last_add"))
            for offset, change in enumerate(changes):
                change["stamp"] = max(clock, ahead.get(owner_of(change["target"]), 0) + 1) + offset
                change["device"] = device
                if change["kind"] == "add":
                    change["body"]["seen"] = seen
            self._apply(changes, local=True)

    def receive(self, changes: Iterable[Mapping[str, Any]]) -> int:
        """Apply changes from elsewhere, in any order and any number of times. Returns how many were new."""
        from hitherto.store.change_schema import checked_change

        received = 0
        checked = map(checked_change, changes)
        while batch := list(islice(checked, _RECEIVED_AT_ONCE)):
            with self.db.writing():
                before = self.last_seq()
                new = self._apply(batch, local=False)
                unjudged.note_arrivals(self.db, self.device, new, before)
            received += len(new)
        scrub_if_due(self.db)
        return received

    def rebuild(self, progress: Progress = no_progress) -> None:
        """Derive everything anew from the log."""
        with collector_paused(), self.db.writing():
            derive.clear(self.db)
            vectors.discard_all(self.db)
            self.db.run("DELETE FROM devices; DELETE FROM erased")
            changes = (change for _, change in self.read())
            done, total = 0, self.db.value("SELECT count(*) FROM changes")
            while batch := list(islice(changes, _BATCH)):
                self._derive(batch, batch, at_hand=batch)
                progress(done := done + len(batch), total)

    def read(self, after: int = 0) -> Iterator[tuple[int, Change]]:
        """Each (seq, change) in order of arrival, holding no transaction open in between."""
        page = f"SELECT {CHANGE_COLUMNS}, seq FROM changes WHERE seq > ? ORDER BY seq LIMIT {_BATCH}"
        while rows := self.db.rows(page, (after,)):
            yield from ((row[-1], to_change(row)) for row in rows)
            after = rows[-1][-1]

    def get(self, ids: Collection[str]) -> list[Change]:
        return self._select(f"id IN {EACH}", json_list(ids))

    def of_action(self, action: str) -> list[Change]:
        return self._select("action = ?1 OR id IN (SELECT change FROM imported WHERE action = ?1)", action)

    def of_owners(self, owners: Collection[str]) -> dict[str, list[Change]]:
        """The changes of each of these memories or pairs."""
        grouped = defaultdict(list)
        for change in self._select(f"owner IN {EACH}", json_list(owners)):
            grouped[owner_of(change["target"])].append(change)
        return grouped

    def last_seq(self) -> int:
        return int(self.db.value("SELECT max(seq) FROM changes") or 0)

    def erased_targets(self) -> set[str]:
        return set(self.db.column("SELECT target FROM erased"))

    def devices(self) -> list[Device]:
        rows = self.db.rows("SELECT id, name, last_change FROM devices ORDER BY last_change DESC")
        return [Device(device, name, from_micros(stamp)) for device, name, stamp in rows]

    def future_stamps(self) -> list[Device]:
        """The devices whose clock is, or was, far ahead of this one."""
        horizon = from_micros(to_micros(now()) + _CLOCK_TOLERANCE)
        return [device for device in self.devices() if device.last_change > horizon]

    def _select(self, condition: str, binding: str) -> list[Change]:
        rows = self.db.rows(
            f"SELECT {CHANGE_COLUMNS} FROM changes WHERE {condition} ORDER BY seq", (binding,)
        )
        return [to_change(row) for row in rows]

    def _apply(self, changes: Sequence[Change], *, local: bool) -> list[Change]:
        unique = {change["id"]: change for change in changes}
        held = "SELECT value FROM json_each(?) CROSS JOIN changes c ON c.id = value"
        known = set(self.db.column(held, (json_list(unique.keys()),)))
        new = [change for change in unique.values() if change["id"] not in known]
        self.db.run_many(
            f"INSERT INTO changes ({CHANGE_COLUMNS}, owner, local) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            ((*_ENVELOPE(c), to_json(c["body"]), owner_of(c["target"]), local) for c in new),
        )
        # A local body may hold tuples where the log holds lists.
        self._derive(new, changes, at_hand=() if local else new)
        return new

    def _derive(self, new: Sequence[Change], given: Sequence[Change], at_hand: Sequence[Change]) -> None:
        owners = {owner_of(change["target"]) for change in new}
        # A known change that comes again stripped still tells of an erase.
        for target in {c["target"] for c in given if tells_of_erase(c) and _is_erasable(c["target"])}:
            if self.db.rows("INSERT OR IGNORE INTO erased VALUES (?) RETURNING 1", (target,)):
                owners.add(owner_of(target))
        if owners and derive.refresh(self.db, owners, at_hand):
            note_scrub_due(self.db)
        self._note_devices(new)

    def _note_devices(self, changes: Sequence[Change]) -> None:
        latest = {(c["device"], c["kind"] == "add"): c for c in sorted(changes, key=itemgetter("stamp"))}
        self.db.run_many(
            """INSERT INTO devices VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET
            name = iif(?2 <> '' AND (?4 > last_add OR name = ''), ?2, name),
            last_change = max(last_change, ?3), last_add = max(last_add, ?4)""",
            (
                (device, c["body"].get("device_name", "") if is_add else "", c["stamp"], c["stamp"] * is_add)
                for (device, is_add), c in latest.items()
            ),
        )


def _is_erasable(target: str) -> bool:
    return ":" not in target and not target.startswith(SETTING_PREFIX)
