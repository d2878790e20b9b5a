"""A dialog that stays until its work has ended, and shows how far that is."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from hitherto.errors import CancelledError, HithertoError
from hitherto.model import Progress
from hitherto.read.phrases import counted
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.notices import ProgressBar
from hitherto_desktop.window.pages.sections import order_tab_stops
from hitherto_desktop.window.session import NOTHING_CHANGED, Session
from hitherto_desktop.window.widgets import Label, Part, boxed, column
from hitherto_desktop.window.worker import Task

if TYPE_CHECKING:
    from hitherto.memories import Memories

T = TypeVar("T")

_SECONDS_BEFORE_GUESS = 2


class WorkDialog(Dialog):
    """`fill` sets what it asks or tells. `save` and `start` run its work; errors show in the dialog."""

    lasting = ""  # What its work is called, if Ctrl+Z cannot take that back.

    def __init__(
        self, parent: QWidget, session: Session, title: str, ok: str, *, danger: bool = False
    ) -> None:
        super().__init__(parent, title, ok, danger=danger)
        self.session = session
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 78)
        self._content = QWidget()
        self._busy = False
        self._focused: QWidget | None = None
        self._task: Task | None = None
        self._first_report: tuple[float, int, int] | None = None
        self._doing = Label(look="muted")
        self._bar = ProgressBar("Progress")
        self._progress = boxed(column(self._doing, self._bar))
        self.body.addWidget(self._content)
        self.body.addWidget(self._progress)
        self._progress.hide()

    def fill(self, *parts: Part, title: str = "", ok: str = "") -> None:
        old, self._content = self._content, boxed(column(*parts, spacing=12))
        self.body.replaceWidget(old, self._content)
        old.hide()
        old.deleteLater()
        self._content.show()
        self.error.hide()
        self.heading.setText(title or self.heading.text())
        self.setWindowTitle(self.heading.text())
        self.ok.setText(ok or self.ok.text())
        self.ok.show()
        self.cancel.setText("Cancel")
        order_tab_stops(self)

    def finish_with(self, title: str, *parts: Part) -> None:
        """Tells how it went. All that is left to do is to close it."""
        self.fill(*parts, title=title)
        self.ok.hide()
        self.cancel.setText("Done")
        self.cancel.setDefault(True)
        self.cancel.setFocus()

    def save(self, work: Callable[[Memories], T], done: Callable[[T], object] | None = None) -> None:
        """A quick write. Without `done`, the dialog then closes."""
        self._begin("")
        self.session.write(self, work, self._ending(done), self.fail)

    def adjust(
        self, said: str, work: Callable[[Memories], T], done: Callable[[T], object] | None = None
    ) -> None:
        """As `save`, for a change of settings that Ctrl+Z can take back."""
        self.save(self.session.undoable(said, work), done)

    def adjust_at_length(self, doing: str, said: str, work: Callable[[Memories, Progress], object]) -> None:
        """As `adjust`, with progress and Cancel."""
        task = self.session.undoable_task(said, work)
        self._follow(self.session.start(self, doing, task, self._ending(None), self._fail_whole, atomic=True))

    def start(
        self, doing: str, work: Callable[[Memories, Progress], T], done: Callable[[T], object] | None = None
    ) -> None:
        self._follow(self.session.start(self, doing, work, self._ending(done), self.fail))

    def run(
        self, doing: str, work: Callable[[Progress], T], done: Callable[[T], object] | None = None
    ) -> None:
        """Work that needs no open store, and that is all or nothing."""
        self._follow(self.session.start_outside(self, doing, work, self._ending(done), self._fail_whole))

    def fail(self, error: HithertoError) -> None:
        self._end()
        if isinstance(error, CancelledError):
            self.reject()
        else:
            super().fail(error)

    def reject(self) -> None:
        """Work that ends although it was cancelled may have a result that must be seen."""
        if not self._busy:
            super().reject()
        elif self._task is not None:
            self._task.cancel()
            self._doing.setText("Stopping…")

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self.setFixedHeight(self.heightForWidth(self.width()))
        return handled

    def _fail_whole(self, error: HithertoError) -> None:
        if isinstance(error, CancelledError):
            self.session.notify(NOTHING_CHANGED)
        self.fail(error)

    def _follow(self, task: Task) -> None:
        self._begin(task.title)
        self._task, task.has_own_bar = task, self.isModal()
        task.progressed.connect(self._show_progress)

    def _begin(self, doing: str) -> None:
        self.wait()
        self._busy, self._first_report = True, None
        self._focused = self.focusWidget()
        self._content.setEnabled(not doing)
        self._doing.setText(f"{doing}…")
        self._bar.setMaximum(0)
        self._progress.setVisible(bool(doing))

    def _end(self) -> None:
        was_busy, self._busy, self._task = self._busy, False, None
        self._progress.hide()
        for widget in (self._content, self.ok, self.cancel):
            widget.setEnabled(True)
        if was_busy and self._focused is not None and isValid(self._focused):
            self._focused.setFocus()

    def _ending(self, done: Callable[[T], object] | None) -> Callable[[T], None]:
        def end(result: T) -> None:
            self._end()
            if self.lasting:
                self.session.lasting(self.lasting)
            if done is None:
                self.accept()
            else:
                done(result)

        return end

    def _show_progress(self, done: int, total: int) -> None:
        self._bar.show_share(done, total)
        if self._first_report is None or self._first_report[2] != total:
            self._first_report = time.monotonic(), done, total
        began, done_then, _ = self._first_report
        if self._task is not None and not self._task.cancelled:
            left = time_left(time.monotonic() - began, done - done_then, total - done)
            self._doing.setText(f"{self._task.title}… {left}".strip())


def time_left(seconds: float, done: int, to_do: int) -> str:
    if seconds < _SECONDS_BEFORE_GUESS or done <= 0 or to_do <= 0:
        return ""
    left = seconds * to_do / done
    if left < 55:
        return f"About {int(left // 5 + 1) * 5} seconds left"
    return f"About {counted(round(left / 60), 'minute')} left"
