"""Runs work on other threads, and hands each result back on the GUI thread."""

import logging
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from queue import SimpleQueue
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from shiboken6 import isValid

from hitherto.errors import CancelledError, HithertoError
from hitherto.heap import give_back_memory
from hitherto.model import Progress
from hitherto.stopping import stoppable

T = TypeVar("T")

_READERS = 4  # A slow search must not hold up the rows on screen.
_REPORT_SECONDS = 0.05
_LARGE_JOB_SECONDS = 0.2
_TURN_SECONDS = 0.005

_log = logging.getLogger(__name__)


@dataclass(slots=True)
class Job:
    owner: QObject  # Once it is gone, nobody is told.
    work: Callable[[], Any]
    done: Callable[[Any], object]
    failed: Callable[[HithertoError], object]
    key: Hashable = None
    always: Callable[[], object] | None = None


class Task(QObject):
    """Long work, as the window sees it."""

    progressed = Signal(object, object)  # Done and total, which is 0 while unknown. Bytes outgrow a C int.
    finished = Signal()

    def __init__(self, title: str) -> None:
        super().__init__()
        self.title = title
        self.cancelled = False
        self.ended = False
        self.has_own_bar = False  # In a dialog that blocks the window.
        self.share = 0, 0
        self._reported_at = 0.0

    def end(self) -> None:
        self.ended = True
        self.finished.emit()

    def cancel(self) -> None:
        self.cancelled = True

    def report(self, done: int, total: int) -> None:
        """The `Progress` that the work is given."""
        self._stop_if_cancelled()
        self.share = done, total
        if time.monotonic() - self._reported_at >= _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self.progressed.emit(done, total)

    def do(self, work: Callable[[Progress], T]) -> T:
        with stoppable(self._stop_if_cancelled):
            return work(self.report)

    def _stop_if_cancelled(self) -> None:
        if self.cancelled:
            raise CancelledError


class Saving(Task):
    """A small write, which is always made. All that can be stopped is its wait for an LLM."""

    awaits_llm = Signal()

    def __init__(self) -> None:
        super().__init__("Saving")

    def _stop_if_cancelled(self) -> None:
        self.awaits_llm.emit()
        super()._stop_if_cancelled()


class Worker(QObject):
    """Its threads are daemons, so that a download or folder that hangs cannot stop the app quitting."""

    _ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self._reads: SimpleQueue[Job | None] = SimpleQueue()
        self._writes: SimpleQueue[Job | None] = SimpleQueue()
        self._next: dict[Hashable, Job | None] = {}
        self.refresh_seconds = 0.0  # The processor time of all reads that keep a view up to date.
        self._unanswered = 0
        self._stopped = False
        self._threads: list[threading.Thread] = []
        self._ended.connect(self._answer, Qt.ConnectionType.QueuedConnection)
        for queue in [self._reads] * _READERS + [self._writes]:
            self._spawn(self._serve, queue)

    @property
    def idle(self) -> bool:
        return self._unanswered == 0

    def read(self, job: Job) -> None:
        """Of the jobs with one key, one runs at a time, and only the latest waits."""
        if job.key is not None:
            running = job.key in self._next
            self._next[job.key] = job if running else None
            if running:
                return
        self._unanswered += 1
        # Once the page that asks has been drawn, which a busy reader would slow.
        QTimer.singleShot(0, self, lambda: self._reads.put(job))

    def write(self, job: Job) -> None:
        """In the order asked."""
        self._unanswered += 1
        self._writes.put(job)

    def alone(self, job: Job) -> None:
        self._unanswered += 1
        self._spawn(self._do, job)

    def in_turns(self, owner: QObject, steps: Iterator[None]) -> None:
        """Work on widgets, which only the GUI thread may do. It begins at once, and lets events in."""

        def go_on() -> None:
            self._unanswered -= 1
            if isValid(owner) and not self._stopped:
                self.in_turns(owner, steps)

        ends = time.monotonic() + _TURN_SECONDS
        for _ in steps:
            if time.monotonic() > ends:
                self._unanswered += 1
                QTimer.singleShot(1, self, go_on)
                return

    def stop(self, seconds: float) -> None:
        """Writes that were asked for are still made."""
        self._stopped = True
        for queue in [self._reads] * _READERS + [self._writes]:
            queue.put(None)
        deadline = time.monotonic() + seconds
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _spawn(self, target: Callable[[Any], None], argument: object) -> None:
        thread = threading.Thread(target=target, args=[argument], name="hitherto-window", daemon=True)
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]
        thread.start()

    def _serve(self, queue: SimpleQueue[Job | None]) -> None:
        while job := queue.get():
            if not (self._stopped and queue is self._reads):
                self._do(job)

    def _do(self, job: Job) -> None:
        result, error, began = None, None, time.thread_time()
        try:
            result = job.work()
        except Exception as raised:
            error = explained(raised)
            # Its frames hold all that the work had read.
            error.__traceback__ = error.__context__ = error.__cause__ = None
        if not self._stopped:
            self._ended.emit(job, [result], error)
        spent = time.thread_time() - began
        self.refresh_seconds += spent * (job.key is not None)
        if spent > _LARGE_JOB_SECONDS:
            give_back_memory()

    def _answer(self, job: Job, result: list[Any], error: HithertoError | None) -> None:
        self._unanswered -= 1
        if self._stopped:
            return
        if job.key is not None and (waiting := self._next.pop(job.key)):
            self.read(waiting)
        if job.always is not None:
            job.always()
        if isValid(job.owner) and error is None:
            job.done(result[0])
        elif isValid(job.owner) and error is not None:
            job.failed(error)


def explained(error: BaseException) -> HithertoError:
    if isinstance(error, HithertoError):
        return error
    _log.error("Unexpected error", exc_info=error)
    return HithertoError(
        f"Something unexpected went wrong ({type(error).__name__}: {error}).",
        "What was saved before is safe. Try again, and restart Hitherto if it happens again.",
    )
