"""Inputs that several pages share: the search box, chips, and a row of them that wraps."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QButtonGroup, QPlainTextEdit, QToolButton, QWidget

from hitherto_desktop.window import theme
from hitherto_desktop.window.widgets import Button, Field

_PAUSE_MS = 120
_GAP = 6


class SearchBox(Field):
    searched = Signal()  # After a pause in typing.
    left_downwards = Signal()

    def __init__(self, name: str, placeholder: str) -> None:
        super().__init__(name, placeholder)
        self.setClearButtonEnabled(True)
        for button in self.findChildren(QToolButton):
            button.setAccessibleName("Clear the search")
            button.setIcon(theme.icon("clear"))
        self.pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self.pause.timeout.connect(self.searched)
        self.textEdited.connect(lambda: self.pause.start())

    @property
    def query(self) -> str:
        return self.text().strip()

    def take_keyboard(self) -> bool:
        self.setFocus()
        self.selectAll()
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Down, Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.left_downwards.emit()
        elif event.key() == Qt.Key.Key_Escape and self.text():
            self.setText("")
            self.searched.emit()
        else:
            super().keyPressEvent(event)


class TextBox(QPlainTextEdit):
    """For a memory's words. Enter is `entered`; Shift+Enter breaks the line."""

    entered = Signal()

    def __init__(self, name: str, placeholder: str = "", text: str = "", lines: int = 3) -> None:
        super().__init__()
        self.setPlainText(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)
        self.setTabChangesFocus(True)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 26)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.entered.emit()


class Chips(QButtonGroup):
    """One of them is on."""

    def __init__(self, parent: QWidget, names: Sequence[str], changed: Callable[[], object]) -> None:
        super().__init__(parent)
        self.chips = {name: Button(name, changed, "chip") for name in names}
        for chip in self.chips.values():
            chip.setCheckable(True)
            self.addButton(chip)
        self.turn_on(names[0])

    @property
    def on(self) -> str:
        return next(name for name, chip in self.chips.items() if chip.isChecked())

    def turn_on(self, name: str) -> None:
        self.chips[name].setChecked(True)


class Flow(QWidget):
    """Sets its widgets side by side, on as many lines as they need."""

    def __init__(self, *widgets: QWidget) -> None:
        super().__init__()
        self._widgets = widgets
        for widget in widgets:
            widget.setParent(self)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Show):
            self._arrange()
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        x = y = height = 0
        for widget in self._widgets:
            if not widget.isVisibleTo(self):
                continue
            size = widget.sizeHint()
            if x and x + size.width() > self.width():
                x, y = 0, height + _GAP
            widget.setGeometry(x, y, min(size.width(), self.width()), size.height())
            x, height = x + size.width() + _GAP, max(height, y + size.height())
        self.setFixedHeight(height)
