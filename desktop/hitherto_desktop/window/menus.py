"""The menu bar, which also holds every shortcut that works on all pages."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject
from PySide6.QtGui import QAction, QActionGroup, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QFormLayout, QLineEdit, QMenu, QPlainTextEdit, QWidget

from hitherto_desktop.window import theme
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.pages import registry
from hitherto_desktop.window.widgets import Label, add

if TYPE_CHECKING:
    from hitherto_desktop.window.main_window import MainWindow

Key = QKeySequence.StandardKey

_APPEARANCES: dict[theme.Appearance, str] = {"system": "As the &system", "light": "&Light", "dark": "&Dark"}
_KEYS = [
    ("Anywhere", "Ctrl+N adds, Ctrl+F searches, Ctrl+Z undoes, Ctrl+1 to Ctrl+9 open the pages."),
    ("Memories", "F2 or Enter edits, P pins, Delete retracts, Shift+Delete erases, Ctrl+C copies."),
    ("Inbox", "R replaces, B keeps both, A approves, X rejects, E edits, K keeps what was refused."),
    ("Timeline", "Left and Right move the marker, + and − zoom, 0 shows all, Enter opens the memory."),
    ("Activity", "Enter opens the memory, U undoes the chosen line."),
    ("Lists", "Shift and Ctrl choose several, Ctrl+A chooses all."),
]


def build_menus(window: MainWindow) -> list[QAction]:
    """Returns the actions that need an open store."""
    session = window.session
    menus = {name: window.menuBar().addMenu(f"&{name}") for name in ("File", "Edit", "View", "Help")}
    need_store = [
        _action(menus["File"], "&New memory…", window.add_memory, Key.New),
        _action(menus["Edit"], "&Undo last change", session.undo, Key.Undo),
        _action(menus["Edit"], "&Find", window.search, Key.Find),
    ]
    listed = [entry for entry in window.entries if entry.group != "hidden"]
    for number, page in enumerate(listed, start=1):
        keys = f"Ctrl+{number}" if number < 10 else ""
        need_store.append(_action(menus["View"], page.title, partial(window.sidebar.go, page.key), keys))
    for entry in registry.MENU:
        need_store.append(
            _action(menus[entry.menu], entry.text, partial(entry.run, session, window), entry.shortcut)
        )
    menus["View"].addSeparator()
    _add_appearances(menus["View"].addMenu("&Appearance"), window)
    menus["File"].addSeparator()
    _action(menus["File"], "&Close window", window.close, Key.Close)
    _action(menus["File"], "&Quit", window.quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
    _action(menus["Help"], "&Keyboard shortcuts", partial(_show_keys, window), Key.HelpContents)
    _action(menus["Help"], "&About Hitherto", partial(_show_about, window))
    return need_store


class UndoAnywhere(QObject):
    """Text boxes keep Ctrl+Z for themselves. This lets it through those that hold no typing."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow)

    def _follow(self, _: QWidget | None, focused: QWidget | None) -> None:
        if isinstance(focused, QLineEdit | QPlainTextEdit):
            focused.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is not QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
            return False
        assert isinstance(watched, QLineEdit | QPlainTextEdit)
        typing = watched if isinstance(watched, QLineEdit) else watched.document()
        return event.matches(Key.Undo) and not (typing.isUndoAvailable() or typing.isRedoAvailable())


def _action(menu: QMenu, text: str, run: Callable[[], object], keys: Key | str = "") -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(keys))
    action.setAutoRepeat(False)
    action.triggered.connect(lambda: run())
    return action


def _add_appearances(menu: QMenu, window: MainWindow) -> None:
    group = QActionGroup(menu)
    for appearance, text in _APPEARANCES.items():
        action = _action(menu, text, partial(window.choose_appearance, appearance))
        action.setCheckable(True)
        action.setChecked(appearance == theme.appearance())
        group.addAction(action)


def _show_keys(window: QWidget) -> None:
    dialog = Dialog(window, "Keyboard shortcuts", "Close")
    form = QFormLayout(horizontalSpacing=18, verticalSpacing=10)
    for place, keys in _KEYS:
        form.addRow(Label(place, "strong", wrap=False), Label(keys))
    dialog.body.addLayout(form)
    dialog.cancel.hide()
    dialog.open()


def _show_about(window: MainWindow) -> None:
    from importlib.metadata import version

    dialog = Dialog(window, f"Hitherto {version('hitherto')}", "Close")
    add(
        dialog.body,
        Label("One memory for all of your AI assistants, on your own machines."),
        Label(f"Your memories are kept in {window.session.home}", "muted", selectable=True),
        Label("Free software under the Apache License 2.0. Built with Qt for Python (LGPL).", "small"),
    )
    dialog.cancel.hide()
    dialog.open()
