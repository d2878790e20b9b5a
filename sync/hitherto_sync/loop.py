"""Sync that runs by itself, on its own thread, in one of the long-running processes."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from hitherto.errors import CancelledError, HithertoError
from hitherto.memories import Memories
from hitherto_sync.engine import Manner, Round
from hitherto_sync.errors import BusyError, FolderError
from hitherto_sync.folder import Listing
from hitherto_sync.membership import Membership, exclusive
from hitherto_sync.status import Report, SyncStatus
from hitherto_sync.sync import Sync
from hitherto_sync.watcher import Watcher

TICK_SECONDS = 0.5
LISTING_SECONDS = 2.0  # Events can be lost, and network disks send none.
ROUND_SECONDS = 60.0  # For waits that have run out, and files that failed.
VERIFY_SECONDS = 6 * 3600.0
EXIT_SECONDS = 8.0

_log = logging.getLogger(__name__)


class SyncLoop:
    """Any number may run on one home: one works, and another takes over when it stops.

    `on_status` is called from the loop's thread, at the start and whenever the status changes.
    """

    def __init__(self, memories: Memories, on_status: Callable[[SyncStatus], None] | None = None) -> None:
        self._memories, self._on_status = memories, on_status
        self._sync = Sync(memories)
        self._wake, self._stopping = threading.Event(), threading.Event()
        self._thread: threading.Thread | None = None
        self._watcher = Watcher(self._wake.set)
        self._manner = Manner()
        self._member: Membership | None = None
        self._status: SyncStatus | None = None
        self._report: Report | None = None
        self._last_seq = 0
        self._listing: Listing | None = None
        self._round_owed = True
        self._next_listing = self._next_round = 0.0
        self._next_verify = time.monotonic() + ROUND_SECONDS

    def start(self) -> None:
        if self._thread is None:
            self._stopping.clear()
            self._thread = threading.Thread(target=self._run, name="hitherto-sync", daemon=True)
            self._thread.start()

    def stop(self) -> None:
        """Sends what is left. A folder that hangs delays the exit by `EXIT_SECONDS` at most."""
        if self._thread is not None:
            self._stopping.set()
            self._wake.set()
            self._thread.join(EXIT_SECONDS)
            self._thread = None

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    def _run(self) -> None:
        from filelock import FileLock, Timeout

        lead = FileLock(self._memories.home / "sync-loop.lock", mode=0o600)
        woken = False
        try:
            while not self._stopping.is_set():
                try:
                    self._notice_writes()
                    if self._member and not lead.is_locked:
                        with suppress(Timeout):
                            lead.acquire(blocking=False)
                    if lead.is_locked:
                        self._work(woken)
                except Exception as error:
                    # Nobody would notice that this thread had died, and sync would stop for good.
                    unforeseen = not isinstance(error, HithertoError)
                    _log.warning("Sync will try again: %s", error, exc_info=unforeseen)
                    self._stopping.wait(10 * TICK_SECONDS)
                woken = self._wake.wait(TICK_SECONDS)
                self._wake.clear()
            with suppress(HithertoError):
                self._sync.flush(reading_seconds=TICK_SECONDS)
        finally:
            lead.release()
            self._watcher.watch(None)

    def _notice_writes(self) -> None:
        member, last_seq = Membership.load(self._memories), self._memories.log.last_seq()
        if member != self._member:
            self._manner.known_bad.clear()
        if (member, last_seq) != (self._member, self._last_seq):
            self._member, self._last_seq, self._round_owed, self._report = member, last_seq, True, None
        if self._on_status and (report := Report.load(self._memories)) != self._report:
            self._report, status = report, self._sync.status()
            if status != self._status:
                self._status = status
                self._on_status(status)

    def _work(self, woken: bool) -> None:
        if self._member is None:
            self._watcher.watch(None)
            return
        now = time.monotonic()
        if woken or now >= self._next_listing:
            self._next_listing = now + LISTING_SECONDS
            self._notice_files(self._member)
        if now >= self._next_round:
            self._next_round, self._round_owed = now + ROUND_SECONDS, True
            self._manner.known_bad.clear()
        if not self._round_owed:
            return
        self._manner.verify = now >= self._next_verify
        try:
            with exclusive(self._memories, 0):
                if Membership.exists(self._memories):
                    Round(self._memories, self._manner, self._stop_if_asked).run()
        except (BusyError, CancelledError):
            return
        except FolderError:
            pass  # It is in the status, and the next listing or round tries again.
        self._round_owed = False
        if self._manner.verify:
            self._next_verify = now + VERIFY_SECONDS

    def _notice_files(self, member: Membership) -> None:
        try:
            listing = member.folder.listing()
        except FolderError:
            listing = None
        self._watcher.watch(None if listing is None else member.folder.path)
        if listing != self._listing:
            self._listing, self._round_owed = listing, True

    def _stop_if_asked(self, done: int, total: int) -> None:
        if self._stopping.is_set():
            raise CancelledError
