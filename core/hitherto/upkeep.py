"""Background work for a long-running process: catching up, hourly chores, and freeing idle models."""

from __future__ import annotations

import logging
import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Self

from hitherto.errors import CancelledError, HithertoError
from hitherto.heap import give_back_memory
from hitherto.stopping import stoppable

if TYPE_CHECKING:
    from hitherto.memories import Memories

_TICK_SECONDS = 1
_CHORES_SECONDS = 3600
_FIRST_CHORES_SECONDS = 20
_IDLE_SECONDS = 600

_log = logging.getLogger(__name__)


class Upkeep:
    """Stop it before closing the store."""

    def __init__(self, memories: Memories) -> None:
        self._memories = memories
        self.paused = False  # Of catching up.
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="hitherto-upkeep", daemon=True)

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join(timeout=5)  # It may be stuck in a download.

    def _run(self) -> None:
        chores_due = time.monotonic() + _FIRST_CHORES_SECONDS
        while not self._stopping.wait(_TICK_SECONDS):
            self._attempt(self._catch_up)
            if time.monotonic() >= chores_due:
                self._attempt(self._memories.do_chores)
                chores_due = time.monotonic() + _CHORES_SECONDS
                give_back_memory()
            self._memories.release_models(idle_for=_IDLE_SECONDS)

    def _catch_up(self) -> None:
        if not self.paused and self._memories.backlog():
            with self._memories.parts.db.lock("catch-up", timeout=0):
                self._memories.catch_up(self._stop_if_paused)

    def _stop_if_paused(self, done: int, total: int) -> None:
        if self.paused:
            raise CancelledError
        self._stop_if_asked()

    def _stop_if_asked(self) -> None:
        if self._stopping.is_set():
            raise CancelledError

    def _attempt(self, work: Callable[[], None]) -> None:
        try:
            with stoppable(self._stop_if_asked):
                work()
        except (CancelledError, TimeoutError):
            pass  # Stopping, or another process is doing it.
        except Exception as error:  # Nobody would notice if this thread died, and snapshots would stop.
            _log.warning("%s", error, exc_info=not isinstance(error, HithertoError))
            self._stopping.wait(30)
