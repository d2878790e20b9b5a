import subprocess
import sys
import time

from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QLabel, QWidget

from hitherto.errors import ModelError, StoreError
from hitherto.model import Relation
from hitherto.models import model_files
from hitherto_desktop.window import theme
from hitherto_desktop.window.single_instance import SingleInstance
from hitherto_desktop.window.tray import Tray
from tests.window.driving import CTRL, Key, databases, join, put, store_kept_off_this_thread, texts

MARKUP = "<img src=x><b>R&D</b>"


def every_page(user):
    for entry in user.window.entries:
        if entry.group != "hidden":
            yield user.go(entry.key)


def test_no_page_touches_the_store_on_the_gui_thread(memories, open_window):
    databases(memories)
    with store_kept_off_this_thread():
        assert len(list(every_page(open_window()))) >= 4


def test_markup_stays_text_and_all_has_a_name_and_takes_the_keyboard(memories, open_window):
    memories.categories.add(MARKUP)
    fields = {"by": MARKUP, "category": MARKUP, "quote": MARKUP, "topic": MARKUP}
    old, new = put(memories, f"{MARKUP} one", 9, **fields), put(memories, f"{MARKUP} two", **fields)
    join(memories, old, new)
    join(memories, new, put(memories, f"{MARKUP} three", 1, **fields), Relation.PROPOSED)
    user = open_window()
    tip = QTextDocument()
    tip.setHtml(user.page.list.source.index(0).data(Qt.ItemDataRole.ToolTipRole))
    assert tip.toPlainText() == f"{MARKUP} two"
    for page in every_page(user):
        for widget in filter(QWidget.isVisible, user.window.findChildren(QWidget)):
            if isinstance(widget, QLabel) and "img" in widget.text().lower():
                assert widget.textFormat() is Qt.TextFormat.PlainText
            takes_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
            if takes_tab and widget.focusProxy() is None:
                assert QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name), (
                    page,
                    widget,
                )
            if isinstance(widget, QAbstractButton):
                assert takes_tab or widget.group(), (page, widget.text())


def test_the_sidebar_counts_and_narrows(memories, open_window, qtbot):
    databases(memories)
    put(memories, "I am allergic to penicillin", category="Health")
    user = open_window()
    places = user.window.sidebar.list
    (health,) = places.findItems("Health", Qt.MatchFlag.MatchExactly)
    assert health.data(Qt.ItemDataRole.AccessibleTextRole) == "Health, 1"
    qtbot.mouseClick(places.viewport(), Qt.MouseButton.LeftButton, pos=places.visualItemRect(health).center())
    user.settle()
    assert texts(user.page.list) == ["I am allergic to penicillin"]
    assert places.currentItem() is health
    user.press(Key.Key_2, CTRL)
    assert len(texts(user.page.list)) == 2


def test_categories_make_way_for_the_pages_in_a_low_window(memories, open_window):
    for category in memories.categories.list():
        put(memories, f"A fact about {category.name}", category=category.name)
    user = open_window()
    places = user.window.sidebar.list
    roomy = places.count()
    user.window.resize(user.window.minimumSize())
    user.settle()
    assert places.count() < roomy
    assert places.verticalScrollBar().maximum() == 0


def test_geometry_and_appearance_are_remembered(memories, open_window):
    databases(memories)
    first = open_window().window
    first.resize(first.minimumWidth(), 555)
    first.choose_appearance("dark")
    first.close()
    theme.apply("light")
    second = open_window().window
    assert second.height() == 555
    assert second.grab().toImage().pixelColor(second.width() - 20, 540).lightness() < 60
    second.choose_appearance("system")
    assert second.grab().toImage().pixelColor(second.width() - 20, 540).lightness() > 200


def test_a_damaged_store_is_explained_and_left_alone(home, open_window):
    home.mkdir()
    (home / "memories.db").write_bytes(b"not a database" * 500)
    user = open_window()
    assert not user.session.is_open
    assert "memories.db" in user.shown()
    user.press(Key.Key_N, CTRL)
    assert (home / "memories.db").read_bytes() == b"not a database" * 500


def test_of_two_stores_opened_in_a_row_the_later_is_shown(memories, open_window, tmp_path):
    databases(memories)
    user = open_window()
    user.session.open(tmp_path / "another")
    user.session.open(memories.home)
    user.settle()
    assert texts(user.page.list) == ["I migrated to ClickHouse"]


def test_errors_stay_until_dismissed_and_long_work_can_be_cancelled(memories, open_window):
    databases(memories)
    user = open_window()

    def full(_):
        raise StoreError("The disk is full.", "Free some space.")

    def endless(_, progress):
        while True:
            progress(1, 2)
            time.sleep(0.01)

    user.session.write(user.session, full)
    user.settle()
    assert user.notice == "The disk is full. Free some space."
    user.click("Dismiss")
    user.session.start(user.session, "Counting", endless)
    user.until(lambda: "Counting" in user.shown())
    user.window.close()
    user.qtbot.mouseClick(user.dialog.cancel, Qt.MouseButton.LeftButton)
    assert user.window.isVisible()
    user.click("Cancel: Counting")
    assert user.notice == "Stopped."
    assert "Counting" not in user.shown()


def test_a_failed_download_can_be_retried(memories, open_window, monkeypatch):
    databases(memories)
    attempts, present = [], model_files.is_present

    def download(name, progress):
        attempts.append(name)
        if len(attempts) == 1:
            raise ModelError("There is no connection.", "Go online.")

    monkeypatch.setattr(model_files, "is_present", lambda name: len(attempts) > 1 and present(name))
    monkeypatch.setattr(model_files, "download", download)
    user = open_window()
    assert "found by keyword" in user.notice
    user.click("Try again")
    assert (len(attempts), user.notice) == (2, "")


def test_the_tray_counts_the_inbox_and_adds_without_the_window(memories, open_window, monkeypatch):
    put(memories, "I own a kayak", pending=True)
    user = open_window()
    tray = Tray(user.window)
    assert tray.toolTip() == "Hitherto: 1 in the inbox"
    told = []
    monkeypatch.setattr(tray, "showMessage", lambda title, *_: told.append(title))
    user.window.hide()
    user.choose(tray.contextMenu(), "Add a memory…")
    user.type("My bike is green")
    user.press(Key.Key_Return)
    assert [memory.text for memory in memories.current()] == ["My bike is green"]
    assert told == ["Added “My bike is green”"]


def test_a_second_launch_calls_the_first_and_leaves(home, qtbot):
    first = SingleInstance(home.resolve())
    assert first.claim()
    try:
        with subprocess.Popen([sys.executable, "-m", "hitherto_desktop"]) as second:
            try:
                qtbot.waitSignal(first.called, timeout=60_000).wait()
                assert second.wait(60) == 0
            finally:
                second.kill()
    finally:
        first.release()
    assert not home.exists()
