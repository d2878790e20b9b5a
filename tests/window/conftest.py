import logging
import sys

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QWidget

from hitherto_desktop.window.app import show_window


def pytest_itemcollected(item):
    # The offscreen platform says so of raising a window, grabbing the keyboard and size hints.
    item.add_marker(pytest.mark.qt_log_ignore("^This plugin does not support ", extend=True))


class User:
    """Drives the real window by clicks and keys."""

    def __init__(self, qtbot, home):
        self.qtbot = qtbot
        self.window = show_window(home)
        self.session = self.window.session
        self.window.activateWindow()
        qtbot.waitExposed(self.window)
        self.settle()

    @property
    def page(self):
        return self.window.page

    @property
    def dialog(self):
        self.until(lambda: self._dialogs())
        return self._dialogs()[-1]

    @property
    def notice(self):
        return self.window.toast.label.text()

    def until(self, condition, seconds=20):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=int(seconds * 1000))

    def settle(self):
        """Waits for all the work that has been asked for."""
        for _ in range(2):
            self.qtbot.wait(5)
            self.until(lambda: self.session.idle, 60)

    def go(self, page, **wish):
        self.session.go(page, **wish)
        self.settle()
        return self.page

    def button(self, text):
        """The visible button with that text or accessible name, in the open dialog if there is one."""
        found = [
            button
            for button in self._front().findChildren(QAbstractButton)
            if button.isVisible() and text in (button.text().split("  ")[0], button.accessibleName())
        ]
        assert found, f"No button {text!r} among: {self.shown()}"
        return found[0]

    def click(self, text):
        self.qtbot.mouseClick(self.button(text), Qt.MouseButton.LeftButton)
        self.settle()

    def choose(self, menu, text):
        """Opens a menu and clicks an entry."""
        menu.popup(self.window.geometry().center())
        (action,) = [action for action in menu.actions() if action.text().replace("&", "") == text]
        self.qtbot.mouseClick(menu, Qt.MouseButton.LeftButton, pos=menu.actionGeometry(action).center())
        self.settle()

    def press(self, key, modifiers=Qt.KeyboardModifier.NoModifier):
        self.qtbot.keyClick(self._focused(), key, modifiers)
        self.settle()

    def type(self, text):
        self.qtbot.keyClicks(self._focused(), text)
        self.settle()

    def shown(self, within=None):
        """The text of all visible labels and buttons."""
        widgets = (within or self._front()).findChildren(QWidget)
        return "\n".join(
            f"{w.text()}\n{w.accessibleDescription()}".strip("\n")
            for w in widgets
            if isinstance(w, QLabel | QAbstractButton) and w.isVisible()
        )

    def close(self):
        self.session.close()
        self.window.hide()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    def _front(self):
        return (self._dialogs() or [self.window])[-1]

    def _focused(self):
        front = self._front()
        if not front.isActiveWindow() or QApplication.focusWidget() is None:
            front.activateWindow()
            self.qtbot.wait(5)
        return front.focusWidget() or front


@pytest.fixture
def open_window(qtbot, qtlog, home, caplog):
    """Call it once the store is as the test wants it."""
    users, interval = [], sys.getswitchinterval()

    def open_(folder=home):
        users.append(User(qtbot, folder))
        return users[-1]

    yield open_
    for user in users:
        user.close()
    sys.setswitchinterval(interval)
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
