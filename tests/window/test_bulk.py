import threading

import pytest

from hitherto import Statement
from hitherto.store.log import ChangeLog
from hitherto_desktop.window.notices import TaskBar
from tests.window.driving import CTRL, SHIFT, Key, texts


@pytest.fixture
def user(memories, open_window):
    """With thirty memories chosen."""
    memories.store_verbatim([Statement(f"Shelf {number} holds jam") for number in range(30)])
    user = open_window()
    user.press(Key.Key_Down)
    user.press(Key.Key_A, CTRL)
    return user


def test_a_bulk_action_is_told_with_its_number(user, memories):
    user.press(Key.Key_Delete)
    assert user.notice == "Retracted 30 memories"
    assert texts(user.go("activity").list)[0].startswith("Retracted 30 memories, such as “Shelf")
    user.press(Key.Key_Z, CTRL)
    assert user.notice.startswith("Undone: Retracted 30 memories")
    assert memories.count() == 30


@pytest.mark.parametrize("erase", [False, True])
def test_it_shows_progress_and_cancelling_changes_nothing(user, memories, monkeypatch, erase):
    cancelled, append = threading.Event(), ChangeLog.append
    monkeypatch.setattr(ChangeLog, "append", lambda *given: cancelled.wait(20) and append(*given))
    if erase:
        user.press(Key.Key_Delete, SHIFT)
    user.button("Erase" if erase else "Retract").click()
    user.until(lambda: any(bar.isVisible() for bar in user.window.findChildren(TaskBar)))
    user.button("Cancel").click()
    cancelled.set()
    user.settle()
    assert user.notice == "Stopped. Nothing was changed."
    assert memories.count() == len(user.page.list.keys) == 30
