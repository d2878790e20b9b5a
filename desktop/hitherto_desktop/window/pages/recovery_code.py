"""Hands over a recovery code."""

from PySide6.QtWidgets import QWidget

from hitherto.errors import InvalidInputError
from hitherto_desktop.window.pages.forms import copier, tick
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Card, Label, row


class RecoveryCodeDialog(WorkDialog):
    """A new code must be put away before the dialog closes, lest a stray key lose it."""

    def __init__(
        self, parent: QWidget, session: Session, code: str, advice: str, *, new: bool = True
    ) -> None:
        super().__init__(parent, session, "Your recovery code", "Done")
        self.code = Label(code, "heading", wrap=False, selectable=True)
        self._kept = tick("I have put it somewhere safe", not new)
        shown = Card(row(self.code, None, copier(lambda: code, "Copy the recovery code")), look="inset")
        self.fill(shown, Label(advice), self._kept)
        self._kept.setVisible(new)
        self.cancel.hide()

    def done(self, result: int) -> None:
        if self._kept.isChecked():
            super().done(result)
        else:
            self.fail(InvalidInputError("You may need this code one day.", "Save it, then tick the box."))
