"""The store behind the tools, for as long as a server runs."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from hitherto.errors import HithertoError, StoreError
from hitherto.mcp.assistants import Assistants
from hitherto.mcp.catalogue import TOOLS
from hitherto.memories import Memories

Opener = Callable[[], AbstractContextManager[Memories]]

_SEEN_EVERY_SECONDS = 300
_LAST_CALLS_SECONDS = 10

_log = logging.getLogger(__name__)


class Endpoint:
    """Opens the store on first use, and again at each call while that fails. Threads may share it."""

    def __init__(self, opener: Opener, *, space: str | None = None, project: Path | None = None) -> None:
        self.has_own_space = bool(space or project)
        self._opener = opener
        self._space, self._project = space, project
        self._memories: Memories | None = None
        self._open = ExitStack()
        self._state = threading.Condition()
        self._users = 0
        self._closed = False
        self._warming = threading.Lock()
        self._seen: dict[str, float] = {}

    def call(self, client: str, tool: str, given: dict[str, Any]) -> str:
        asked = TOOLS[tool].arguments.checked(given)
        with self._in_use() as memories:
            view = memories.as_assistant(client, getattr(asked, "space", None) or self._space)
            self._note_seen(memories, client)
            return TOOLS[tool].run(view, asked)

    def holder_of(self, token: str) -> str | None:
        with self._in_use() as memories:
            return Assistants(memories).holder_of(token)

    def warm_up(self) -> None:
        """Returns at once. Only the first call does anything."""
        if self._warming.acquire(blocking=False):
            threading.Thread(target=self._warm_up, name="hitherto-warm-up", daemon=True).start()

    def close(self) -> None:
        """Lets the calls under way finish, then flushes and closes the store."""
        with self._state:
            self._closed = True
            self._state.wait_for(lambda: self._users == 0, _LAST_CALLS_SECONDS)
        self._open.close()

    @contextmanager
    def _in_use(self) -> Iterator[Memories]:
        with self._state:
            memories = self._opened()
            self._users += 1
        try:
            yield memories
        finally:
            with self._state:
                self._users -= 1
                self._state.notify_all()

    def _opened(self) -> Memories:
        if self._closed:
            raise StoreError("Hitherto is shutting down.", "Try again once it has restarted.")
        if self._memories is None:
            with ExitStack() as opening:
                memories = opening.enter_context(self._opener())
                if self._project and not self._space:
                    from hitherto.mcp.projects import project_space

                    self._space = project_space(memories.settings, self._project)
                self._memories, self._open = memories, opening.pop_all()
        return self._memories

    def _warm_up(self) -> None:
        try:
            with self._state:
                memories = self._opened()
            memories.warm_up()  # Not counted as a use: the exit does not wait for a download.
        except HithertoError as error:
            if not self._closed:
                _log.warning("%s", error)

    def _note_seen(self, memories: Memories, client: str) -> None:
        """Off the caller's thread, so that no recall waits for a writer or fails on a full disk."""
        if time.monotonic() < self._seen.get(client, float("-inf")) + _SEEN_EVERY_SECONDS:
            return
        self._seen[client] = time.monotonic()
        in_use = ExitStack()
        in_use.enter_context(self._in_use())

        def note() -> None:
            with in_use, suppress(StoreError):
                Assistants(memories).note_seen(client)

        threading.Thread(target=note, name="hitherto-seen", daemon=True).start()
