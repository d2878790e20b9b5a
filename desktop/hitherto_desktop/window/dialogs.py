"""Dialogs. Show them with `open`, never `exec`: the window goes on updating behind them."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from hitherto.errors import HithertoError
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.widgets import Button, Field, Label, column


class Dialog(QDialog):
    """A heading, `body`, a line for errors, and Cancel beside `ok`, which calls `submit`."""

    def __init__(self, parent: QWidget, title: str, ok: str, *, danger: bool = False) -> None:
        super().__init__(parent.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 66)
        self.heading = Label(title, "heading")
        self.body = column(spacing=10)
        self.error = Label(look="error")
        self.error.hide()
        self.ok = Button(ok, self.submit, "danger" if danger else "primary")
        self.cancel = Button("Cancel", self.reject)
        self.buttons = QDialogButtonBox()
        self.buttons.addButton(self.ok, QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.addButton(self.cancel, QDialogButtonBox.ButtonRole.RejectRole)
        self.setLayout(column(self.heading, self.body, self.error, 4, self.buttons, spacing=12, margin=22))
        safe = self.cancel if danger else self.ok
        safe.setDefault(True)
        if danger:
            safe.setFocus()

    def submit(self) -> None:
        self.accept()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():  # Qt reckons with wrapped text at a narrower width.
            self.resize(self.width(), self.heightForWidth(self.width()))
        super().showEvent(event)

    def wait(self) -> None:
        """While the work that `submit` asked for runs. `fail` ends it."""
        self.error.hide()
        self.ok.setEnabled(False)

    def fail(self, error: HithertoError) -> None:
        self.ok.setEnabled(True)
        self.error.say(in_window(str(error)))
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))


def confirm(
    parent: QWidget, title: str, text: str, ok: str, then: Callable[[], object], *, danger: bool = False
) -> Dialog:
    dialog = Dialog(parent, title, ok, danger=danger)
    dialog.body.addWidget(Label(text))
    dialog.accepted.connect(then)
    dialog.open()
    return dialog


def ask_text(parent: QWidget, title: str, advice: str, ok: str, then: Callable[[str], object]) -> Dialog:
    dialog = Dialog(parent, title, ok)
    field = Field(title)
    dialog.body.addWidget(Label(advice, "muted"))
    dialog.body.addWidget(field)
    dialog.accepted.connect(lambda: then(field.text()))
    dialog.open()
    field.setFocus()
    return dialog
