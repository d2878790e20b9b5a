from datetime import timedelta

import pytest
from PySide6.QtCore import QPoint, Qt

from hitherto.times import format_day, now
from tests.window.driving import CTRL, Key, databases, put, search, texts

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def user(memories, open_window, qtmodeltester):
    databases(memories)
    put(memories, "I am allergic to penicillin", 50, category="Health")
    user = open_window()
    user.press(Key.Key_3, CTRL)
    qtmodeltester.check(user.page.lanes.model())
    return user


def bars(lanes):
    return lanes.bar_rects(lanes.source.row_at(0).item, lanes.visualRect(lanes.source.index(0)))


def test_bars_lie_on_a_real_time_axis_and_a_click_opens_one(user, qtbot):
    lanes, scale = user.page.lanes, user.page.scale
    assert texts(lanes) == ["Database"]
    (_, old), (_, new) = bars(lanes)
    assert (new.left() - old.left()) / (scale.x_of(now()) - new.left()) == pytest.approx(3, abs=0.02)
    qtbot.mouseClick(lanes.viewport(), LEFT, pos=old.center().toPoint())
    user.settle()
    assert user.page.detail.title.text() == "I use Postgres"


def test_the_marker_shows_what_was_true_then(user, qtbot):
    page, then = user.page, now() - timedelta(days=200)
    qtbot.mousePress(page.axis, LEFT, pos=QPoint(int(page.scale.x_of(now())), 5))
    qtbot.mouseMove(page.axis, QPoint(int(page.scale.x_of(then)), 5))
    qtbot.mouseRelease(page.axis, LEFT, pos=QPoint(int(page.scale.x_of(then)), 5))
    assert abs(page.scale.moment - then) < timedelta(days=2)
    assert [bar.holds_at(page.scale.moment) for bar, _ in bars(page.lanes)] == [True, False]
    user.click(f"List all that was true on {format_day(page.scale.moment)}")
    assert texts(user.page.list) == ["I use Postgres"]


def test_zoom_marker_and_opening_by_keyboard(user):
    scale = user.page.scale

    def pixels_a_day():
        return scale.x_of(now()) - scale.x_of(now() - timedelta(days=1))

    before = pixels_a_day()
    user.press(Key.Key_Plus)
    assert pixels_a_day() == pytest.approx(before * 1.5)
    user.press(Key.Key_0)
    assert pixels_a_day() == pytest.approx(before)
    for _ in range(4):
        user.press(Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    user.press(Key.Key_Down)
    user.press(Key.Key_Return)
    assert user.page.detail.title.text() == "I use Postgres"


def test_search_and_everything_reach_facts_that_never_changed(user):
    user.click("Everything")
    assert len(user.page.lanes.keys) == 2
    user.click("What changed")
    search(user, "penicillin")
    assert [bar.label for bar, _ in bars(user.page.lanes)] == ["I am allergic to penicillin"]
