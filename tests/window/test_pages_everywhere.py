"""What must hold on every tab and in every dialog that a button opens."""

# ruff: noqa: F811

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QAbstractItemModelTester
from PySide6.QtWidgets import QAbstractItemView, QComboBox, QLabel, QWidget
from shiboken6 import delete

from hitherto.mcp.assistants import Assistants
from tests.clients.conftest import scratch_machine  # noqa: F401
from tests.window.driving import Key, databases, put, store_kept_off_this_thread
from tests.window.pages_driving import dialogs

HARD = "<img src=x><b>R&D</b> القاهرة 乌龙茶 " + "W" * 120
TOUR = {
    "profile": {"In brief": [], "Patterns": [], "What changed": [], "As assistants get it": []},
    "people": {"": ["Rename", "Merge with…"]},
    "assistants": {
        "Connect": ["Connect Cursor", "Show the entry"],
        "Who sees what": [f"Change what {HARD} may do", f"Forget {HARD}"],
        "What they read": [],
        "Over HTTP": ["Turn on", "New token"],
    },
    "sync": {"": ["Start sync", "Join", "Recover"]},
    "settings": {
        "Categories": [f"Edit {HARD}"],
        "Models": ["Change the search model", "Set up"],
        "Tidying": ["Add a rule"],
        "Safekeeping": ["Encrypt", "Rebuild"],
        "Your data": ["Import", "Export", "Reset this device"],
    },
}


def audit(front):
    for widget in filter(QWidget.isVisible, front.findChildren(QWidget)):
        if isinstance(widget, QLabel):
            assert widget.textFormat() is Qt.TextFormat.PlainText
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and widget.focusProxy() is None:
            part_of_another = widget.objectName().startswith("qt_")
            assert part_of_another or QAccessible.queryAccessibleInterface(widget).text(
                QAccessible.Text.Name
            ), widget
        if isinstance(widget, QAbstractItemView | QComboBox):
            # Deleted at once: it would go on to probe a list widget's model while that is being destroyed.
            delete(
                QAbstractItemModelTester(
                    widget.model(), QAbstractItemModelTester.FailureReportingMode.Warning
                )
            )


@pytest.mark.parametrize("key", TOUR)
def test_all_is_named_plain_narrow_and_off_the_gui_thread(key, memories, open_window, scratch_machine):
    (scratch_machine / ".cursor").mkdir()
    databases(memories)
    memories.categories.add(HARD, HARD)
    put(memories, f"My sister Anna likes {HARD}", category=HARD)
    put(memories, "Atlas is written in Rust", space=HARD)
    Assistants(memories).issue_token(HARD)
    memories.as_assistant(HARD).note_read(list(memories.current()))
    memories.reads.flush()
    with store_kept_off_this_thread():
        user = open_window()
        user.window.resize(900, 600)
        page = user.go(key)
        for tab, buttons in TOUR[key].items():
            if tab:
                user.click(tab)
                assert page.scroller.widget().width() <= page.scroller.viewport().width()
            audit(page)
            for button in buttons:
                user.click(button)
                audit(user.dialog)
                assert user.dialog.width() <= 900, button
                assert user.dialog.height() <= 600, button
                user.press(Key.Key_Escape)
                assert not dialogs(user)
    assert user.window.width() == 900
