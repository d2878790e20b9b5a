from PySide6.QtCore import Qt

from hitherto import Statement
from hitherto.model import State
from tests.window.driving import Key, click_row, databases, texts

REPLACED = "Replaced “I use Postgres” with “I migrated to ClickHouse”"


def test_it_tells_who_did_what_and_undoes(memories, open_window, qtbot, qtmodeltester):
    old, _ = databases(memories)
    memories.as_assistant("Zed").remember("Can you make that shorter")
    memories.as_assistant("Zed").recall("ClickHouse")
    memories.reads.flush()
    user = open_window()
    view = user.go("activity").list
    qtmodeltester.check(view.model())
    assert texts(view)[0].startswith("Recalled 2 memories")
    assert texts(view)[1:3] == ["Refused “Can you make that shorter”", REPLACED]
    row = view.source.row_at(2)
    assert row.detail.startswith("Cursor · today")
    link = user.page.painter.link_rect(view.visualRect(view.source.index(2)), row)
    qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=link.center())
    user.settle()
    assert memories.get(old.id).state is State.CURRENT
    click_row(user, view, "Added “I use Postgres”")
    user.press(Key.Key_U)
    assert memories.get(old.id).state is State.RETRACTED
    user.click("Refused")
    user.press(Key.Key_Down)
    user.press(Key.Key_Return)
    assert "Keep anyway" in user.shown()


def test_it_reads_on_at_the_end(memories, open_window):
    for number in range(110):
        memories.store_verbatim([Statement(f"Shelf {number} holds jam")])
    user = open_window()
    view = user.go("activity").list
    assert len(view.keys) == 100
    user.press(Key.Key_End)
    assert texts(view)[-1] == "Added “Shelf 0 holds jam”"
