"""Inputs for the pages' dialogs."""

from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QFontDatabase, QWheelEvent
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from hitherto.errors import InvalidInputError
from hitherto.model import DEFAULT_SPACE
from hitherto.times import through_day
from hitherto_desktop.window import theme
from hitherto_desktop.window.widgets import Button, Field, Label, Part, column, row

_COPIED_MS = 2000


class Choice(QComboBox):
    """Each option is a text and a value."""

    def __init__(self, name: str, options: Mapping[str, Any]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(16)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._options: dict[str, Any] = {}
        self.offer(options)

    @property
    def value(self) -> Any:
        return self._options.get(self.currentText())

    def offer(self, options: Mapping[str, Any]) -> None:
        """What was chosen stays chosen, if it is still there."""
        if options != self._options:
            chosen, self._options = self.currentText(), dict(options)
            self.clear()
            self.addItems(list(options))
            self.setCurrentText(chosen)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the page past it must not change it.


class SpaceChoice(Choice):
    """Which space to read beside the default one. Hidden while there is no other."""

    def __init__(self, changed: Callable[[], object]) -> None:
        super().__init__("Space", {"Default space": None})
        self._changed = changed
        self.activated.connect(lambda: changed())
        self.hide()

    def offer_spaces(self, counts: Mapping[str, int]) -> None:
        chosen, others = self.value, sorted(counts.keys() - {DEFAULT_SPACE})
        self.offer({"Default space": None} | {f"With {space}": space for space in others})
        self.setVisible(bool(others))
        if self.value != chosen:
            self._changed()


class Number(QSpinBox):
    def __init__(self, name: str, value: int, least: int, most: int, suffix: str = "") -> None:
        super().__init__(minimum=least, maximum=most, value=value, suffix=suffix)
        self.setAccessibleName(name)


class Secret(Field):
    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(name, placeholder)
        self.setEchoMode(QLineEdit.EchoMode.Password)


class Exact(QPlainTextEdit):
    """Text to be copied letter for letter."""

    def __init__(self, name: str, text: str = "", lines: int = 10) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName(name)
        fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        fixed.setPointSizeF(theme.font("small").pointSizeF())
        self.setFont(fixed)
        self.setPlainText(text)
        self.setFixedHeight(self.fontMetrics().lineSpacing() * lines + 26)


class Period(QWidget):
    """Two dates in any spelling. Either may be left out."""

    entered = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._fields = Field("From", "From, such as 1 March 2025"), Field("Until", "Until")
        for field in self._fields:
            field.returnPressed.connect(self.entered)
        self.setLayout(row(*self._fields))

    @property
    def typed(self) -> tuple[str, str]:
        return self._fields[0].text().strip(), self._fields[1].text().strip()

    @staticmethod
    def parsed(typed: tuple[str, str]) -> tuple[datetime | None, datetime | None]:
        """Slow the first time: not for the GUI thread."""
        from hitherto.write.dates import parse_date

        since, until = (parse_date(text) if text else None for text in typed)
        if since and until and since > through_day(until):
            raise InvalidInputError("The first date is after the second.", "Swap them.")
        return since, until and through_day(until)


def tick(text: str, ticked: bool = False) -> QCheckBox:
    box = QCheckBox(text)
    box.setChecked(ticked)
    return box


def revealer(*secrets: Secret) -> QCheckBox:
    def reveal(shown: bool) -> None:
        for secret in secrets:
            secret.setEchoMode(QLineEdit.EchoMode.Normal if shown else QLineEdit.EchoMode.Password)

    box = QCheckBox("Show what I type")
    box.toggled.connect(reveal)
    return box


def copier(text: Callable[[], str], name: str) -> Button:
    def copy() -> None:
        QApplication.clipboard().setText(text())
        button.setText("Copied")
        QTimer.singleShot(_COPIED_MS, button, lambda: button.setText("Copy"))

    button = Button("Copy", copy, name=name)
    return button


def labelled(name: str, part: Part, advice: str = "") -> QVBoxLayout:
    return column(Label(name, "strong"), part, *([Label(advice, "small")] if advice else []), spacing=4)


def with_folder_button(field: Field) -> QHBoxLayout:
    def browse() -> None:
        choose_path(field, field.accessibleName(), lambda path: field.setText(str(path)), folder=True)

    return row(field, Button("Choose…", browse, name="Choose a folder"))


def choose_path(
    parent: QWidget, title: str, then: Callable[[Path], object], *, folder: bool = False, save_as: str = ""
) -> None:
    dialog = QFileDialog(parent.window(), title, str(Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        dialog.selectFile(save_as)
    else:
        dialog.setFileMode(QFileDialog.FileMode.Directory if folder else QFileDialog.FileMode.ExistingFile)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, folder)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.open()
