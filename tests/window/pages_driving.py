"""Filling in forms as a person does, and what the tests of the further pages share."""

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QWidget

from hitherto_desktop.window.pages.parts import Line
from tests.window.driving import CTRL, NO_KEY, Key


def dialogs(user):
    return [dialog for dialog in user.window.findChildren(QDialog) if dialog.isVisible()]


def named(user, name):
    front = (dialogs(user) or [user.window])[-1]
    return next(w for w in front.findChildren(QWidget) if w.isVisible() and w.accessibleName() == name)


def enter(user, name, text):
    """Types over what the field holds."""
    field = named(user, name)
    field.setFocus()
    user.qtbot.keyClick(field, Key.Key_A, CTRL)
    for number, line in enumerate(str(text).split("\n")):
        if number:
            user.qtbot.keyClick(field, Key.Key_Return)
        user.qtbot.keyClicks(field, line)
    user.settle()


def pick(user, name, option):
    choice = named(user, name)
    assert choice.findText(option) >= 0
    while (steps := choice.findText(option) - choice.currentIndex()) != 0:
        user.qtbot.keyClick(choice, Key.Key_Down if steps > 0 else Key.Key_Up)
    user.settle()


def toggle(user, text):
    user.qtbot.keyClick(user.button(text), Key.Key_Space)
    user.settle()


def choose_file(user, path):
    chooser = user.dialog
    assert isinstance(chooser, QFileDialog)
    name = chooser.findChild(QLineEdit, "fileNameEdit")
    name.setText(str(path))
    user.qtbot.keyClick(name, Key.Key_Return)
    user.settle()


def drop(widget, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, NO_KEY
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(9, 9), *rest))
    QApplication.sendEvent(widget, QDropEvent(QPointF(9, 9), *rest))


def lines(user):
    return [line.accessibleName() for line in user.page.findChildren(Line) if line.isVisible()]


def put_code_away(user):
    code = user.dialog.code.text()
    toggle(user, "I have put it somewhere safe")
    user.click("Done")
    return code


def held(memories):
    return sorted(memory.text for memory in memories.current())


@pytest.fixture
def keychain(tmp_path, monkeypatch):
    (folder := tmp_path / "keychain").mkdir()
    monkeypatch.setenv("TEST_KEYRING", str(folder))
    return folder
