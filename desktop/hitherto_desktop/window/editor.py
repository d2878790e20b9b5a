"""The form that corrects one memory."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QTextCursor
from PySide6.QtWidgets import QWidget

from hitherto.errors import HithertoError, InvalidInputError
from hitherto.model import Memory
from hitherto.times import format_day, through_day
from hitherto_desktop.window.controls import TextBox
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.pages.forms import Choice
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Field, Label, column, form, row
from hitherto_desktop.window.words import quoted

if TYPE_CHECKING:
    from hitherto.memories import Memories

_DATES = {
    "valid_from": ("True since", "Such as “last March”"),
    "event_at": ("Happens on", "Not an event"),
    "expires_at": ("Expires", "Never"),
}


class Editor(QWidget):
    """Saves only what was changed in it, so that it undoes nothing that changed elsewhere meanwhile."""

    finished = Signal()

    def __init__(self, session: Session, memory: Memory, categories: Sequence[str]) -> None:
        super().__init__()
        self._session, self.memory = session, memory
        self.text = TextBox("Text", text=memory.text, lines=4)
        self.text.moveCursor(QTextCursor.MoveOperation.End)
        self.text.entered.connect(self._save)
        self._first_text = self.text.toPlainText()  # Qt changes some spaces and line ends.
        self.category = Choice("Category", dict.fromkeys([*categories, memory.category or ""]))
        self.category.setMinimumContentsLength(4)  # The pane can be narrow.
        self.category.setCurrentText(memory.category or "")
        self.topic = Field("Topic", "Such as “home”", memory.topic or "")
        self.topic.returnPressed.connect(self._save)
        rows = form()
        rows.addRow("Category", self.category)
        self.dates = {}
        for name, (label, placeholder) in _DATES.items():
            self.dates[name] = field = Field(label, placeholder, _written(getattr(memory, name)))
            field.returnPressed.connect(self._save)
            rows.addRow(label, field)
        rows.addRow("Topic", self.topic)
        self.meanwhile, self.error = Label(look="warning"), Label(look="error")
        self.save = Button("Save", self._save, "primary")
        advice = Label("This corrects the memory. If things have changed, add a new one instead.", "small")
        buttons = row(self.save, Button("Cancel", self.finished.emit), None)
        self.setLayout(column(self.text, self.meanwhile, rows, self.error, buttons, advice, spacing=10))
        self.meanwhile.hide()
        self.error.hide()
        self.setFocusProxy(self.text)

    def note_latest(self, memory: Memory) -> None:
        changed = memory.text != self.memory.text and self.save.isEnabled()
        self.meanwhile.say(f"Meanwhile it was changed to {quoted(memory.text, 200)}." if changed else "")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.finished.emit()
        else:
            super().keyPressEvent(event)

    def _save(self) -> None:
        memory, category = self.memory, self.category.currentText()
        text = None if self.text.toPlainText() == self._first_text else self.text.toPlainText()
        typed = {name: field.text().strip() for name, field in self.dates.items()}
        typed = {name: date for name, date in typed.items() if date != _written(getattr(memory, name))}
        given = {"category": category or None, "topic": self.topic.text().strip() or None}
        chosen = {name: value for name, value in given.items() if value != (getattr(memory, name) or None)}

        def edit(memories: Memories) -> str:
            fields: dict[str, Any] = chosen | {name: _parsed(name, date) for name, date in typed.items()}
            return memories.edit(memory.id, text, **fields)

        if text is None and not typed and not chosen:
            self.finished.emit()
        elif self.save.isEnabled():
            self.save.setEnabled(False)
            self._session.write(self, edit, self._saved, self._fail)

    def _saved(self, action: str) -> None:
        self._session.notify_done("Saved", action)
        self.finished.emit()

    def _fail(self, error: HithertoError) -> None:
        self.save.setEnabled(True)
        self.error.say(in_window(str(error)))


def edit_in_dialog(parent: QWidget, session: Session, memory: Memory) -> None:
    def show(categories: list[str]) -> None:
        dialog, editor = Dialog(parent, "Edit", ""), Editor(session, memory, categories)
        dialog.buttons.hide()
        dialog.body.addWidget(editor)
        editor.finished.connect(dialog.accept)
        dialog.open()
        editor.setFocus()

    session.read(parent, lambda memories: [category.name for category in memories.categories.list()], show)


def _written(moment: datetime | None) -> str:
    return format_day(moment) if moment else ""


def _parsed(name: str, typed: str) -> datetime | None:
    from hitherto.write.dates import parse_date

    if not typed and name == "valid_from":
        raise InvalidInputError("“True since” is empty.", "Give a date, such as 3 May 2025.")
    if not typed:
        return None
    moment = parse_date(typed, forwards=name != "valid_from")
    return through_day(moment) if name == "expires_at" else moment
