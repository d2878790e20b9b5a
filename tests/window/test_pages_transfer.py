import tempfile
import threading

from PySide6.QtWidgets import QApplication

from hitherto import Memories
from hitherto_desktop.window.pages.work_dialog import time_left
from tests.formats.samples import chatgpt_chat, day, turn, write
from tests.window.driving import CTRL, Key, databases, put, texts
from tests.window.pages_driving import choose_file, dialogs, drop, enter, held, named, pick, toggle


def test_a_pasted_list_is_previewed_imported_and_undone(memories, open_window):
    put(memories, "I keep bees")
    user = open_window()
    user.press(Key.Key_I, CTRL)
    user.click("Preview")
    assert "nothing to import" in user.dialog.error.text()
    enter(user, "A list to import", "- I play the oboe\n- My brother Sam lives in Oslo")
    user.click("Preview")
    assert len(texts(named(user, "What would be imported"))) == 2
    assert memories.count() == 1
    user.press(Key.Key_Return)
    assert "2 added" in user.shown()
    user.click("Undo the import")
    assert held(memories) == ["I keep bees"]


def test_a_pasted_backup_is_restored_without_a_file(memories, open_window, tmp_path, monkeypatch):
    with Memories.open(tmp_path / "other") as other:
        databases(other)
        other.export(backup := tmp_path / "backup.jsonl")
    put(memories, "I keep bees")
    user = open_window()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    user.press(Key.Key_I, CTRL)
    QApplication.clipboard().setText(backup.read_text(encoding="utf-8"))
    user.press(Key.Key_V, CTRL)
    user.click("Preview")
    user.click("Import")
    assert held(memories) == ["I keep bees", "I migrated to ClickHouse"]


def test_dropped_files_are_taken_in_turn(memories, open_window, tmp_path):
    put(memories, "I keep bees")
    chat = chatgpt_chat("a", turn("I am allergic to peanuts", day(2024)))
    dated = write(tmp_path / "dated.csv", "text,date\nI play the oboe,01/02/2024\n")
    user = open_window()
    drop(
        user.window,
        write(tmp_path / "conversations.json", [chat]),
        write(tmp_path / "x.bin", b"\0\1" * 99),
        dated,
    )
    user.settle()
    user.click("Import")
    assert "waits in the inbox" in user.shown()
    user.click("Done")
    assert "ChatGPT" in user.dialog.error.text()
    user.click("Cancel")
    pick(user, "Order of day and month", "Month first: 01/02 is 2 January")
    user.click("Preview")
    assert "2 Jan 2024" in user.shown()
    user.click("Import")
    user.click("Done")
    assert not dialogs(user)
    assert held(memories) == ["I keep bees", "I play the oboe"]


def test_an_import_is_cancelled_and_goes_on_later(memories, open_window, tmp_path, monkeypatch):
    put(memories, "I keep bees")
    path = write(tmp_path / "list.txt", "\n".join(f"Shelf {number} holds maps" for number in range(600)))
    user = open_window()
    began, cancelled, store = threading.Event(), threading.Event(), Memories.store_verbatim

    def held_up(*arguments, **options):
        began.set()
        cancelled.wait(20)
        return store(*arguments, **options)

    monkeypatch.setattr(Memories, "store_verbatim", held_up)
    user.press(Key.Key_I, CTRL)
    user.click("More options")
    toggle(user, "Keep each line as it is, with no filtering or merging")
    user.click("Choose a file…")
    choose_file(user, path)
    user.button("Import").click()
    user.until(began.is_set)
    assert named(user, "Progress")
    user.qtbot.keyClick(user.dialog, Key.Key_Escape)
    cancelled.set()
    user.settle()
    assert "The import was stopped" in user.shown()
    assert 1 < memories.count() < 601
    user.click("Go on")
    user.click("Import")
    assert memories.count() == 601
    user.click("Undo the import")
    assert memories.count() == 1


def test_time_left_waits_for_something_to_go_by():
    assert time_left(0.5, 10, 100) == time_left(9, 0, 100) == ""
    assert time_left(4, 50, 100) == "About 10 seconds left"
    assert time_left(10, 10, 180) == "About 3 minutes left"


def test_export_is_filtered_and_a_backup_comes_back(memories, open_window, tmp_path):
    databases(memories)
    put(memories, "I am allergic to penicillin", category="Health")
    user = open_window()
    user.press(Key.Key_E, CTRL)
    pick(user, "Category", "Work")
    user.click("Copy as a prompt")
    copied = QApplication.clipboard().text()
    assert "ClickHouse" in copied
    assert "penicillin" not in copied

    user.press(Key.Key_E, CTRL)
    user.click("Save as…")
    choose_file(user, tmp_path / "all")
    assert user.notice == "Wrote 3 memories to all.jsonl"
    with Memories.open(tmp_path / "other") as other:
        other.import_file(tmp_path / "all.jsonl")
        assert held(other) == held(memories)
