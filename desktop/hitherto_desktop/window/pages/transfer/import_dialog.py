"""An import from start to end: the source, a preview, the work, the report."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from hitherto.errors import HithertoError
from hitherto.formats.report import ImportReport, Preview
from hitherto.formats.spelled_dates import AmbiguousDateError, DateOrder
from hitherto.formats.summary import describe
from hitherto.memories import Memories
from hitherto.model import Progress
from hitherto.times import format_day
from hitherto_desktop.window.controls import Flow
from hitherto_desktop.window.pages.forms import Choice, labelled
from hitherto_desktop.window.pages.parts import sample_list
from hitherto_desktop.window.pages.start.sample import stopped_by_sample
from hitherto_desktop.window.pages.transfer.source import Source, SourceForm
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, Part, boxed, column, scrolling
from hitherto_desktop.window.words import dotted

_MOST_LISTED = 200
_MOST_LINES = 5
_ORDERS = {"Day first: 01/02 is 1 February": "day-first", "Month first: 01/02 is 2 January": "month-first"}


def start_import(parent: QWidget, session: Session, paths: list[Path]) -> None:
    """Several files are taken in turn."""
    if not stopped_by_sample(parent, session):
        ImportDialog(parent, session, paths).show()


class ImportDialog(WorkDialog):
    """Not modal: a large import takes minutes, and the window stays usable meanwhile."""

    def __init__(self, parent: QWidget, session: Session, paths: list[Path]) -> None:
        super().__init__(parent, session, "Import", "Preview")
        self._later = paths[1:]
        self._next: Callable[[], object] = self._take_source
        self._source: Source | None = None
        self._date_order: DateOrder | None = None
        self.source = SourceForm(paths[0] if paths else None)
        self.source.chosen.connect(self._take_source)
        self._order = Choice("Order of day and month", _ORDERS)
        self._ask_order = boxed(labelled("How are its dates written?", self._order))
        self.fill(self.source, self._ask_order)
        self._ask_order.hide()
        self.source.setFocus()
        session.opening.connect(self.accept)
        self.finished.connect(self._take_next_file)
        if paths:
            self._take_source()

    def submit(self) -> None:
        self._next()

    def fail(self, error: HithertoError) -> None:
        if isinstance(error, AmbiguousDateError):
            self._ask_order.show()
            error = HithertoError(error.cause, "Choose the order above.")
        super().fail(error)

    def _take_source(self) -> None:
        self._source = self.source.value()
        if not self._ask_order.isHidden():
            self._date_order = self._order.value
        self._read()

    def _read(self) -> None:
        source, order = self._source, self._date_order
        if source is None:
            self.error.say("There is nothing to import yet. Choose a file, or paste a list.")
            return

        def read(memories: Memories, progress: Progress) -> Preview:
            return memories.preview_import(
                source.path, verbatim=source.verbatim, space=source.space, date_order=order, progress=progress
            )

        self.start("Reading", read, self._preview)

    def _preview(self, preview: Preview) -> None:
        if not (preview.new or preview.changes or preview.erased or preview.waiting):
            self.finish_with("There is nothing new to import", _told(preview))
            return
        parts: list[Part] = [_told(preview)]
        if preview.new:
            rows = [
                Row(
                    each.statement.text,
                    dotted(each.format, format_day(at) if (at := each.statement.written_at) else ""),
                )
                for each in preview.new[: -_MOST_LISTED - 1 : -1]
            ]
            parts.append(sample_list("What would be imported", rows))
        approve = QCheckBox("Approve facts from chats now, without the inbox")
        restore = QCheckBox("Bring back what I have erased since")
        self.fill(*parts, column(approve, restore), title="Import this?", ok="Import")
        approve.setVisible(bool(preview.waiting) or any(each.from_chat for each in preview.new))
        restore.setVisible(bool(preview.erased))
        self._next = lambda: self._import(preview, approve.isChecked(), restore.isChecked())
        safe = self.cancel if preview.erases else self.ok
        safe.setDefault(True)
        safe.setFocus()

    def _import(self, preview: Preview, approve: bool, restore: bool) -> None:
        def run(memories: Memories, progress: Progress) -> ImportReport:
            return memories.import_file(preview, approve=approve, restore_erased=restore, progress=progress)

        self.heading.setText("Import")
        self.start("Importing", run, self._report)

    def _report(self, report: ImportReport) -> None:
        buttons = [Button("Go on", self._read, "primary")] if report.cancelled else []
        if report.pending:
            buttons.append(Button("Open the inbox", lambda: self._then(lambda: self.session.go("inbox"))))
        if report.refused.count:
            refused = partial(self.session.go, "inbox", refused=True)
            buttons.append(Button("See what was refused", lambda: self._then(refused)))
        if report.added or report.merged or report.approved or report.changes:
            buttons.append(
                Button("Undo the import", lambda: self._then(lambda: self.session.undo(report.action)))
            )
        self.finish_with(
            "The import was stopped" if report.cancelled else "Imported", _told(report), Flow(*buttons)
        )

    def _then(self, action: Callable[[], object]) -> None:
        self.accept()
        action()

    def _take_next_file(self) -> None:
        window = self.parentWidget()
        if self._later and self.session.is_open and window is not None:
            start_import(window, self.session, self._later)


def _told(result: Preview | ImportReport) -> QWidget:
    sentences = describe(result)
    told = boxed(column(*map(Label, sentences), spacing=4))
    if len(sentences) <= _MOST_LINES:
        return told
    scroller = scrolling(told, "What was found")
    scroller.setFixedHeight((told.fontMetrics().lineSpacing() + 4) * (_MOST_LINES + 1))
    return scroller
