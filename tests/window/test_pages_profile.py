from datetime import timedelta

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from hitherto.times import now
from hitherto_desktop.window.pages.profile.chart import Chart
from tests.window.driving import Key, click_row, databases, join, put, texts
from tests.window.pages_driving import enter, lines, named, pick


def test_a_line_leads_to_its_source_and_spaces_stay_apart(memories, open_window):
    _, new = databases(memories)
    put(memories, "Atlas is written in Rust", space="atlas")
    user = open_window()
    user.go("profile")
    assert lines(user) == [new.text]
    pick(user, "Space", "With atlas")
    assert sorted(lines(user)) == ["Atlas is written in Rust", new.text]
    user.click(new.text)
    assert user.page.list.selected == [new.id]


def test_a_change_elsewhere_keeps_the_scroll_position_and_the_keyboard(memories, open_window):
    for category in memories.categories.list():
        for number in range(4):
            put(memories, f"{category.name} fact {'abcd'[number]}", category=category.name)
    user = open_window()
    page = user.go("profile")
    before = lines(user)
    user.button(before[12]).setFocus()
    page.scroller.verticalScrollBar().setValue(500)
    put(memories, "I keep bees", category="Other")
    user.until(lambda: "I keep bees" in lines(user))
    user.settle()
    assert page.scroller.verticalScrollBar().value() == 500
    assert user.window.focusWidget().accessibleName() == before[12]
    user.press(Key.Key_Tab)
    assert user.window.focusWidget().accessibleName() == before[13]


def test_patterns_show_their_memories(memories, open_window):
    for days, occasion in ((200, "board"), (120, "sales"), (5, "quarterly")):
        put(memories, f"I am stressed about the {occasion} presentation", days)
    join(memories, put(memories, "My goal is to run 5 km", 300), put(memories, "My goal is to run 10 km", 9))
    put(memories, "I have a job interview", 5, event_at=now() - timedelta(days=2))
    user = open_window()
    user.go("profile")
    user.click("Patterns")
    assert "5 km → 10 km" in user.shown()
    user.click(f"The memories behind {memories.patterns.themes()[0].label}")
    assert len(lines(user)) == 3

    chart = user.page.findChild(Chart)
    chart.setFocus()
    latest = chart.caption
    user.press(Key.Key_Left)
    assert chart.accessibleDescription() == chart.caption != latest

    (check_in,) = memories.patterns.check_ins()
    user.click(f"Don’t ask: {check_in.question}")
    assert not memories.patterns.check_ins()
    assert check_in.question not in user.shown()
    assert len(lines(user)) == 3


def test_what_changed_in_a_period(memories, open_window):
    databases(memories)
    user = open_window()
    user.go("profile", tab="What changed")
    assert "Nothing changed" in user.shown()
    user.click("Last year")
    assert "before: “I use Postgres”" in user.shown()
    user.click("Other dates")
    enter(user, "From", "the day the moon fell")
    user.click("Show")
    assert not lines(user)
    enter(user, "From", "2001-01-01")
    user.click("Show")
    assert lines(user) == ["I migrated to ClickHouse", "I use Postgres"]


def test_looking_at_the_context_uses_no_check_in_up(memories, open_window):
    put(memories, "I have a job interview", 5, event_at=now() - timedelta(days=2))
    user = open_window()
    user.go("profile", tab="As assistants get it")
    user.click("Copy the context block")
    assert "job interview" in QApplication.clipboard().text()
    assert QApplication.clipboard().text() == memories.context(peek=True)
    assert memories.patterns.check_ins()


def family(memories):
    put(memories, "My dog is called Biscuit", 30)
    put(memories, "Biscuit cannot eat chicken", 20)
    put(memories, "My sister Anna lives in Porto", 10)
    put(memories, "Annie plays the oboe", 5)


def test_people_are_found_and_lead_to_each_other(memories, open_window):
    family(memories)
    user = open_window()
    page = user.go("people")
    assert lines(user) == ["Biscuit cannot eat chicken", "My dog is called Biscuit"]
    user.press(Key.Key_F, Qt.KeyboardModifier.ControlModifier)
    user.type("sister")
    user.until(lambda: texts(page.finder.list) == ["Anna"])
    user.settle()
    user.click("Porto")
    assert page.finder.list.selected == ["Porto"]
    assert lines(user) == ["My sister Anna lives in Porto"]


def test_merge_rename_and_undo(memories, open_window):
    family(memories)
    user = open_window()
    page = user.go("people")
    click_row(user, page.finder.list, "Annie")
    user.click("Merge with…")
    click_row(user, named(user, "The one to merge with"), "Anna")
    user.click("Merge")
    assert page.finder.list.selected == ["Anna"]
    assert "also called Annie" in user.shown()
    user.click("Rename")
    user.type("Biscuit")
    user.press(Key.Key_Return)
    assert "already goes by that name" in user.dialog.error.text()
    enter(user, "New name", "Anna Silva")
    user.press(Key.Key_Return)
    assert page.finder.list.selected == ["Anna Silva"]
    user.click("Undo")
    assert "Anna" in texts(page.finder.list)
    click_row(user, page.finder.list, "Anna")
    user.click("Separate the names")
    assert "Annie" in texts(page.finder.list)
