"""An open store, with the threads that run beside it. Nothing here is called on the GUI thread."""

import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress

from hitherto.errors import HithertoError
from hitherto.mcp.switch import HttpSwitch
from hitherto.memories import Memories
from hitherto.store.connections import limit_page_caches
from hitherto.upkeep import Upkeep
from hitherto_desktop.window.undoing import Undoing
from hitherto_sync import SyncLoop, SyncStatus

_WATCH_SECONDS = 0.25
_REST_PER_CHANGE = 1 / 40_000
_LONGEST_REST = 0.25  # So that a change shows within a second.
_REST_PER_REFRESH = 10
_LONGEST_REST_AT_WORK = 10
_LARGE_BACKLOG = 100
_CACHE_MEGABYTES = 8  # The window stays open all day, and the system caches the file too.


class OpenStore:
    def __init__(
        self,
        memories: Memories,
        on_change: Callable[[], None],
        on_sync: Callable[[SyncStatus], None],
        has_task: Callable[[], bool],
        refresh_seconds: Callable[[], float],
    ) -> None:
        self.memories = memories
        self.undoing = Undoing(memories)
        self.http = HttpSwitch(memories)
        memories.embedder.wait_for_download = 0  # Keyword search must not wait for the download.
        limit_page_caches(_CACHE_MEGABYTES)
        self._on_change, self._has_task, self._refresh_seconds = on_change, has_task, refresh_seconds
        self._closing = threading.Event()
        with ExitStack() as running:
            running.enter_context(memories)
            running.callback(self.http.close)
            self.upkeep = running.enter_context(Upkeep(memories))
            running.enter_context(SyncLoop(memories, on_sync))
            watcher = threading.Thread(target=self._watch, args=[self._marks()], daemon=True)
            watcher.start()
            running.callback(watcher.join)
            self._running = running.pop_all()

    def close(self) -> None:
        self._closing.set()
        self._running.close()

    def _watch(self, seen: object) -> None:
        in_a_row = 0
        while not self._closing.wait(_WATCH_SECONDS):
            with suppress(HithertoError):  # The pages report it when they read.
                marks = self._marks()
                in_a_row = in_a_row + 1 if marks != seen else 0
                seen = marks
                if in_a_row:
                    spent = self._refresh_seconds()
                    self._on_change()
                    if self._has_task() or self.memories.backlog() > _LARGE_BACKLOG:
                        self._rest_at_work(spent)
                    elif in_a_row > 1:
                        self._closing.wait(min(marks[0] * _REST_PER_CHANGE, _LONGEST_REST))

    def _rest_at_work(self, spent_before: float) -> None:
        """Refreshing a large store's page must not starve an import, or catching up."""
        began = time.monotonic()
        while not self._closing.wait(_WATCH_SECONDS * 2):
            rest = _REST_PER_REFRESH * (self._refresh_seconds() - spent_before)
            if time.monotonic() - began >= min(rest, _LONGEST_REST_AT_WORK):
                return

    def _marks(self) -> tuple[int, object]:
        return self.memories.revision(), self.memories.reads.recent(1)
