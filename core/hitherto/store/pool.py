"""A process's connections to the store, which it gives up whenever another wants to replace the file.

Whoever has connections holds a shared lock on `open.lock`. The replacer reserves that lock, which the others
notice, and then waits to have it alone. These are SQLite's own file locks, so they work on every platform and
end with their process.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw

from hitherto.store.connections import connect_checked
from hitherto.store.failures import BusyStoreError
from hitherto.store.files import STORE, open_raw
from hitherto.store.keys import Key, key_of

_NOTICE_SECONDS = 0.25
_DRAIN_SECONDS = 1
_CLAIM_SECONDS = 30
_REPLACEMENT_SECONDS = 300
_PAUSE = 0.01


class Pool:
    def __init__(self, home: Path, likely_key: Key | None) -> None:
        self.key = likely_key  # As of the last connection made.
        self._path = home / STORE
        self._gate = _open_gate(home)
        self._changed = threading.Condition()
        self._idle: list[apsw.Connection] = []
        self._lent = 0
        self._inside = False
        self._asked_to_leave = False
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="hitherto-store", daemon=True).start()

    def take(self) -> apsw.Connection:
        with self._changed:
            if self._asked_to_leave:
                # Not for ever: a thread that has a connection may be waiting for this one.
                self._changed.wait_for(lambda: not self._asked_to_leave, _DRAIN_SECONDS)
            if not self._inside:
                _acquire(self._gate, apsw.SQLITE_LOCK_SHARED, _REPLACEMENT_SECONDS)
                self._inside = True
            self._lent += 1
            if self._idle:
                return self._idle.pop()
        try:
            self.key = key = key_of(self._path, self.key)
            return connect_checked(self._path, key)
        except BaseException:
            self.give_back(None)
            raise

    def give_back(self, connection: apsw.Connection | None) -> None:
        with self._changed:
            self._lent -= 1
            if connection is not None:
                self._idle.append(connection)
            if self._asked_to_leave or self._closed.is_set():
                self._leave_if_idle()

    def close(self) -> None:
        with self._changed:
            self._closed.set()
            self._leave_if_idle()

    def _watch(self) -> None:
        while not self._closed.wait(_NOTICE_SECONDS):
            with self._changed:
                self._asked_to_leave = self._inside and self._gate.xCheckReservedLock()
                if self._asked_to_leave:
                    self._leave_if_idle()

    def _leave_if_idle(self) -> None:
        if self._lent:
            return
        while self._idle:
            self._idle.pop().close()
        if self._inside:
            self._gate.xUnlock(apsw.SQLITE_LOCK_NONE)
        if self._closed.is_set():
            self._gate.xClose()
        self._inside = self._asked_to_leave = False
        self._changed.notify_all()


@contextmanager
def alone(home: Path) -> Iterator[None]:
    """Every pool, in this process too, waits without connections. The caller holds the workshop."""
    gate = _open_gate(home)
    try:
        for level in (apsw.SQLITE_LOCK_SHARED, apsw.SQLITE_LOCK_RESERVED, apsw.SQLITE_LOCK_EXCLUSIVE):
            _acquire(gate, level, _CLAIM_SECONDS)
        yield
    finally:
        gate.xClose()


def _open_gate(home: Path) -> apsw.VFSFile:
    path = home / "open.lock"
    if not path.exists():
        path.touch(mode=0o600)
    return open_raw(path, apsw.SQLITE_OPEN_READWRITE)


def _acquire(gate: apsw.VFSFile, level: int, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    while True:
        try:
            return gate.xLock(level)
        except apsw.BusyError:
            if time.monotonic() > deadline:
                raise BusyStoreError from None
            time.sleep(_PAUSE)
