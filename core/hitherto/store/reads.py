"""Which assistant read which memory, on this device. Queries are not kept."""

import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta

from hitherto.errors import StoreError
from hitherto.store.database import Database
from hitherto.times import from_micros, now, to_micros

KEPT_FOR = timedelta(days=365)
_FLUSH_SECONDS = 0.5


@dataclass(frozen=True, slots=True)
class Read:
    at: datetime
    client: str
    ids: list[str]


@dataclass(frozen=True, slots=True)
class ReadCount:
    client: str
    times: int
    last: datetime


class ReadLog:
    """Written a moment later and off the caller's thread, so that no recall waits for the disk."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._unwritten: list[tuple[int, str, str]] = []
        self._timer: threading.Timer | None = None
        self._noting = threading.Lock()
        self._flushing = threading.Lock()

    def note(self, client: str, ids: Iterable[str]) -> None:
        at = to_micros(now())
        with self._noting:
            self._unwritten += [(at, client, memory_id) for memory_id in dict.fromkeys(ids)]
            if self._unwritten and self._timer is None:
                self._timer = threading.Timer(_FLUSH_SECONDS, self.flush)
                self._timer.start()

    def flush(self) -> None:
        with self._flushing:
            with self._noting:
                rows, self._unwritten = self._unwritten, []
                if self._timer is not None:
                    self._timer.cancel()
                    self._timer = None
            if rows:
                # A full disk must not stop recall.
                with suppress(StoreError), self._db.writing():
                    self._db.run_many("INSERT INTO reads VALUES (?, ?, ?)", rows)

    def recent(self, limit: int = 100, client: str | None = None) -> list[Read]:
        self.flush()
        rows = self._db.rows(
            """SELECT at, group_concat(DISTINCT client), group_concat(id) FROM reads
            WHERE ?1 IS NULL OR client = ?1 GROUP BY at ORDER BY at DESC LIMIT ?2""",
            (client, limit),
        )
        return [Read(from_micros(at), name, ids.split(",")) for at, name, ids in rows]

    def counts(self, memory_id: str) -> list[ReadCount]:
        """Who read this memory, the latest reader first."""
        self.flush()
        rows = self._db.rows(
            "SELECT client, count(*), max(at) FROM reads WHERE id = ? GROUP BY client ORDER BY 3 DESC",
            (memory_id,),
        )
        return [ReadCount(client, times, from_micros(last)) for client, times, last in rows]

    def drop_old(self) -> None:
        self._db.run("DELETE FROM reads WHERE at < ?", (to_micros(now() - KEPT_FOR),))
