"""What every page is given: the store by way of other threads, and the window by way of signals."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from PySide6.QtCore import QObject, Qt, Signal
from shiboken6 import delete

from hitherto.errors import CancelledError, HithertoError, StoreError
from hitherto.model import Progress, no_progress
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.worker import Job, Saving, Task, Worker

if TYPE_CHECKING:
    from PySide6.QtWidgets import QWidget

    from hitherto.mcp.switch import HttpSwitch
    from hitherto.memories import Memories
    from hitherto_desktop.window.store import OpenStore
    from hitherto_desktop.window.undoing import Undoing
    from hitherto_sync import SyncStatus

T = TypeVar("T")
Failed = Callable[[HithertoError], object]

LONG_FROM = 20  # Memories changed at once. From there on, it is a task with progress.
NOTHING_CHANGED = "Stopped. Nothing was changed."
_QUIT_SECONDS = 10


@dataclass(frozen=True, slots=True)
class Notice:
    text: str
    button: str = ""
    pressed: Callable[[], object] | None = None
    stays: bool = False  # Until it is dismissed.


class Session(QObject):
    """`work` runs on another thread and must not touch widgets. `done` and `failed` run on the GUI thread,
    unless `owner` has been deleted. Without `failed`, the window shows the error.
    """

    opening = Signal()  # Every page is thrown away.
    opened = Signal()
    open_failed = Signal(object)
    changed = Signal()  # By any process.
    sync_changed = Signal(object)
    added = Signal(str)  # The id of a memory that the owner has typed.
    noticed = Signal(object)
    task_started = Signal(object)
    page_wanted = Signal(str, object)
    cover_wanted = Signal(object)
    _sync_reported = Signal(object)

    def __init__(self, home: Path) -> None:
        super().__init__()
        self.own_home = home
        self.home = home  # Another one while sample data is shown.
        self.is_open = False
        self.sync_status: SyncStatus | None = None
        self._store: OpenStore | None = None
        self._opening: QObject | None = None
        self._worker = Worker()
        self._tasks: list[Task] = []
        self._sync_reported.connect(self._note_sync, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return self._worker.idle

    @property
    def tasks(self) -> list[Task]:
        return list(self._tasks)

    @property
    def http(self) -> HttpSwitch:
        """Of the open store. Its methods block."""
        assert self._store is not None
        return self._store.http

    @property
    def indexing_paused(self) -> bool:
        return self._store is not None and self._store.upkeep.paused

    def pause_indexing(self, paused: bool) -> None:
        """Until the store is next opened."""
        if self._store is not None:
            self._store.upkeep.paused = paused
            self.changed.emit()

    def open(self, home: Path | None = None, opener: Callable[[Path], Memories] | None = None) -> None:
        """Close the open store, then open `home` (by default the same). `opener` runs with none open."""
        self.home = home = home or self.home
        self.is_open, self.sync_status = False, None
        self._cancel_tasks()
        self.opening.emit()

        def work() -> None:
            from hitherto.memories import Memories
            from hitherto_desktop.window.store import OpenStore

            self._close_store()
            memories = (opener or Memories.open)(home)
            self._store = OpenStore(
                memories,
                self.changed.emit,
                self._sync_reported.emit,
                lambda: bool(self._tasks),
                lambda: self._worker.refresh_seconds,
            )

        # Deleted by a later `open`, which leaves this one unanswered.
        if self._opening is not None:
            delete(self._opening)
        self._opening = QObject(self)
        self._worker.write(Job(self._opening, work, self._note_opened, self.open_failed.emit))

    def close(self) -> None:
        """Blocks: for when the window has gone."""
        self.is_open = False
        self._cancel_tasks()
        self._worker.stop(_QUIT_SECONDS)
        self._close_store()

    def read(
        self,
        owner: QObject,
        work: Callable[[Memories], T],
        done: Callable[[T], object],
        failed: Failed | None = None,
        *,
        key: str | None = None,
    ) -> None:
        """An owner's reads with one `key` are answered in order, and those overtaken are skipped."""
        store = self._store

        def fail_unless_closed(error: HithertoError) -> None:
            if self.is_open and store is self._store:
                (failed or self.fail)(error)

        if self.is_open:
            self._worker.read(
                Job(owner, self._bound(work), done, fail_unless_closed, key and (id(owner), key))
            )

    def write(
        self,
        owner: QObject,
        work: Callable[[Memories], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
    ) -> Saving:
        """Writes run in order, and `changed` follows each."""
        saving, bound = Saving(), self._bound(work)

        def finish() -> None:
            saving.end()
            self.changed.emit()

        self.task_started.emit(saving)
        save = partial(saving.do, lambda _: bound())
        self._worker.write(Job(owner, save, done or _ignore, failed or self.fail, always=finish))
        return saving

    def act(self, said: str, work: Callable[[Memories], str]) -> None:
        """A write that returns its action's id. The notice offers to undo it."""
        self.write(self, work, lambda action: self.notify_done(said, action))

    def start(
        self,
        owner: QObject,
        title: str,
        work: Callable[[Memories, Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        atomic: bool = False,
    ) -> Task:
        """Long work. The window shows its progress with a Cancel button, and `changed` follows it.

        An `atomic` write, which cancelling rolls back, takes its turn, so that no undo overtakes it.
        """
        with_store = self._bound(lambda memories: memories)
        return self.start_outside(
            owner, title, lambda progress: work(with_store(), progress), done, failed, atomic=atomic
        )

    def start_outside(
        self,
        owner: QObject,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Failed | None = None,
        *,
        atomic: bool = False,
    ) -> Task:
        """As `start`, for work that needs no open store."""
        task = Task(title)

        def finish() -> None:
            self._tasks.remove(task)
            task.end()
            self.changed.emit()

        def fail(error: HithertoError) -> None:
            if isinstance(error, CancelledError):
                self.notify(NOTHING_CHANGED if atomic else "Stopped.")
            else:
                self.fail(error)

        self._tasks.append(task)
        self.task_started.emit(task)
        run = self._worker.write if atomic else self._worker.alone
        run(Job(owner, lambda: task.do(work), done or _ignore, failed or fail, always=finish))
        return task

    def run(
        self, owner: QObject, work: Callable[[], T], done: Callable[[T], object], failed: Failed | None = None
    ) -> None:
        """Work that needs no open store."""
        self._worker.alone(Job(owner, work, done, failed or self.fail))

    def in_turns(self, owner: QObject, steps: Iterator[None]) -> None:
        """Long work on widgets. Events are let in where `steps` yields."""
        self._worker.in_turns(owner, steps)

    def undo(self, action: str | None = None) -> None:
        """That action, or the owner's last."""
        undoing = self._undoing()
        self.start(
            self, "Undoing", lambda _, progress: undoing().undo(action, progress), self.notify, atomic=True
        )

    def undoable(self, said: str, work: Callable[[Memories], T]) -> Callable[[Memories], T]:
        """A change of settings, as a write that Ctrl+Z can take back."""
        long_work = self.undoable_task(said, lambda memories, _: work(memories))
        return lambda memories: long_work(memories, no_progress)

    def undoable_task(
        self, said: str, work: Callable[[Memories, Progress], T]
    ) -> Callable[[Memories, Progress], T]:
        """Start it as `atomic`."""
        undoing = self._undoing()
        return lambda _, progress: undoing().adjust(said, lambda memories: work(memories, progress))

    def lasting(self, said: str) -> None:
        """After something that Ctrl+Z cannot take back, so that it does not fall on an older action."""
        undoing = self._undoing()
        self.write(self, lambda _: undoing().note_lasting(said), failed=_ignore)

    def notify(self, text: str, button: str = "", pressed: Callable[[], object] | None = None) -> None:
        self.noticed.emit(Notice(text, button, pressed))

    def notify_done(self, text: str, action: str) -> None:
        self.notify(text, "Undo", lambda: self.undo(action))

    def fail(self, error: HithertoError, retry: Callable[[], object] | None = None) -> None:
        stays = not isinstance(error, CancelledError)
        self.noticed.emit(Notice(in_window(str(error)), "Try again" if retry else "", retry, stays))

    def go(self, page: str, **wish: Any) -> None:
        """Show a page. `wish` goes to its `arrive`."""
        self.page_wanted.emit(page, wish)

    def cover(self, widget: QWidget | None) -> None:
        """Fill the whole window with a widget, which the window then owns. `None` brings the pages back."""
        self.cover_wanted.emit(widget)

    def _bound(self, work: Callable[[Memories], T]) -> Callable[[], T]:
        """Tied to the store that is open now, so that nothing meant for one lands in another."""
        store = self._store if self.is_open else None

        def bound() -> T:
            if store is None:
                raise StoreError("Your memories are not open.", "Try again once they are.")
            return work(store.memories)

        return bound

    def _undoing(self) -> Callable[[], Undoing]:
        store = self._store
        return self._bound(lambda _: cast("OpenStore", store).undoing)

    def _note_opened(self, _: None) -> None:
        self.is_open = True
        self.opened.emit()

    def _note_sync(self, status: SyncStatus) -> None:
        self.sync_status = status
        self.sync_changed.emit(status)

    def _cancel_tasks(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _close_store(self) -> None:
        store, self._store = self._store, None
        if store is not None:
            store.close()


def _ignore(_: object) -> None:
    pass
