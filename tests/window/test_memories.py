import pytest
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from hitherto import Memories, Statement
from hitherto.model import EVERYTHING, Filter, Relation, State
from hitherto.times import format_day
from tests.window.driving import CTRL, SHIFT, Key, click_row, databases, join, put, search, texts
from tests.window.pages_driving import enter


@pytest.fixture
def user(memories, open_window, qtmodeltester):
    databases(memories)
    put(memories, "I am allergic to penicillin", 50, "Claude", category="Health")
    put(memories, "My dog is called Biscuit", 3, "Claude", category="People", space="home")
    user = open_window()
    qtmodeltester.check(user.page.list.model())
    return user


def current(memories):
    return {memory.text for memory in memories.current()}


def test_search_finds_by_meaning_and_by_an_unfinished_word(user):
    search(user, "what database do I use?")
    assert texts(user.page.list)[0] == "I migrated to ClickHouse"
    shown = user.shown(user.page.detail)
    for part in ("I use Postgres", "10 months", "An assistant said so.", "Done: ClickHouse is live"):
        assert part in shown
    search(user, "penic")
    assert texts(user.page.list)[0] == "I am allergic to penicillin"
    user.press(Key.Key_Escape)
    assert len(texts(user.page.list)) == 3


@pytest.mark.parametrize(
    ("chip", "entry", "found"),
    [
        ("category", "Work", "I migrated to ClickHouse"),
        ("client", "Cursor", "I migrated to ClickHouse"),
        ("space", "home", "My dog is called Biscuit"),
        ("date", "Last 7 days", "My dog is called Biscuit"),
    ],
)
def test_filter_menus(user, chip, entry, found):
    user.choose(getattr(user.page.filters, chip).menu(), entry)
    assert texts(user.page.list) == [found]


def test_states_and_a_day_in_the_past(user):
    user.click("Past")
    assert texts(user.page.list) == ["I use Postgres"]
    user.click("Retracted")
    user.click("Look in all")
    assert len(texts(user.page.list)) == 4
    user.click("Current")
    user.choose(user.page.filters.date.menu(), "True on a day…")
    user.type("nonsense")
    user.press(Key.Key_Return)
    assert "nonsense" in user.dialog.error.text()
    user.press(Key.Key_A, CTRL)
    user.type("200 days ago")
    user.press(Key.Key_Return)
    assert texts(user.page.list) == ["I use Postgres"]


def test_add_then_undo_from_the_search_box(user, memories):
    user.press(Key.Key_N, CTRL)
    user.press(Key.Key_Return)
    assert "empty" in user.dialog.error.text()
    user.type("My bike is green")
    user.press(Key.Key_Return)
    assert "My bike is green" in texts(user.page.list)
    user.press(Key.Key_F, CTRL)
    user.press(Key.Key_Z, CTRL)
    assert "My bike is green" not in current(memories)
    assert user.notice == "Undone: Added “My bike is green”"


def test_edit_in_place(user, memories):
    click_row(user, user.page.list, "My dog is called Biscuit")
    user.press(Key.Key_F2)
    user.type(" Junior")
    user.press(Key.Key_Tab)
    user.type("Work")
    user.press(Key.Key_Tab)
    user.type("3 May 2020")
    user.press(Key.Key_Tab)
    user.press(Key.Key_Tab)
    user.type("31 Frobuary")
    user.press(Key.Key_Return)
    assert "31 Frobuary" in user.page.detail.editor.error.text()
    user.press(Key.Key_A, CTRL)
    user.type("1 June 2300")
    user.press(Key.Key_Return)
    (edited,) = memories.find(Filter(spaces=["home"]))
    assert (edited.text, edited.category) == ("My dog is called Biscuit Junior", "Work")
    assert (format_day(edited.valid_from), format_day(edited.expires_at)) == ("3 May 2020", "1 Jun 2300")
    assert user.page.detail.title.text() == edited.text
    assert user.page.list.hasFocus()
    user.click("Undo")
    assert memories.get(edited.id).text == "My dog is called Biscuit"
    assert memories.get(edited.id).expires_at is None


def test_a_half_typed_edit_waits_while_another_memory_is_looked_at(user):
    click_row(user, user.page.list, "My dog is called Biscuit")
    user.click("Edit")
    user.type(" and")
    click_row(user, user.page.list, "I am allergic to penicillin")
    assert user.page.detail.editor is None
    click_row(user, user.page.list, "My dog is called Biscuit")
    assert user.page.detail.editor.text.toPlainText() == "My dog is called Biscuit and"


def test_retract_brings_back_the_predecessor_and_restore_reverses_it(user, memories):
    click_row(user, user.page.list, "I migrated to ClickHouse")
    user.press(Key.Key_Delete)
    assert "I use Postgres" in texts(user.page.list)
    assert "I migrated to ClickHouse" not in texts(user.page.list)
    user.click("Retracted")
    user.click("Restore")
    assert "I use Postgres" not in current(memories)


def test_several_at_once(user, memories):
    click_row(user, user.page.list, "My dog is called Biscuit")
    click_row(user, user.page.list, "I migrated to ClickHouse", CTRL)
    assert "2 memories" in user.shown(user.page.detail)
    user.choose(user.button("Category").menu(), "Preferences")
    assert memories.count(Filter(categories=["Preferences"])) == 2
    user.choose(user.button("Space").menu(), "New space…")
    user.type("Acme")
    user.press(Key.Key_Return)
    assert memories.count(Filter(spaces=["acme"])) == 2
    user.press(Key.Key_C, CTRL)
    assert QApplication.clipboard().text() == "My dog is called Biscuit\nI migrated to ClickHouse"
    user.click("Retract")
    assert current(memories) == {"I use Postgres", "I am allergic to penicillin"}


def test_erase_shows_what_will_go_and_enter_does_not_confirm(user, memories):
    dog = memories.find(Filter(spaces=["home"]))[0]
    join(memories, dog, put(memories, "Biscuit is my dog", space="home"), Relation.SAME)
    click_row(user, user.page.list, dog.text)
    user.press(Key.Key_Delete, SHIFT)
    assert set(texts(user.dialog.list)) == {dog.text, "Biscuit is my dog"}
    user.press(Key.Key_Return)
    assert not memories.get(dog.id).erased
    user.press(Key.Key_Delete, SHIFT)
    user.click("Erase")
    assert not any("Biscuit" in memory.text for memory in memories.find(EVERYTHING))
    assert "Biscuit" not in user.shown() + str(texts(user.page.list))


def test_both_are_true_and_this_replaces(user, memories):
    click_row(user, user.page.list, "I migrated to ClickHouse")
    user.click("Both are true")
    assert {"I use Postgres", "I migrated to ClickHouse"} <= current(memories)
    user.choose(user.button("More").menu(), "This replaces…")
    click_row(user, user.dialog.list, "I use Postgres")
    user.click("Replace")
    assert "I use Postgres" not in current(memories)
    assert "You said so." in user.shown(user.page.detail)


def test_split_off_a_wording_and_see_who_recalled_it(user, memories):
    fact = memories.locate("penicillin")
    join(memories, fact, put(memories, "Penicillin gives me a rash"), Relation.SAME)
    memories.as_assistant("Zed").recall("allergies")
    click_row(user, user.page.list, fact.text)
    user.until(lambda: "Once by Zed, just now" in user.shown())
    user.click("Split off")
    assert "Penicillin gives me a rash" in texts(user.page.list)


def test_a_memory_outside_the_filter_can_be_opened(user, memories):
    (past,) = memories.find(Filter([State.PAST]))
    user.go("memories", memory=past.id)
    assert user.page.detail.title.text() == "I use Postgres"


def test_a_change_from_elsewhere_steals_nothing(home, memories, open_window):
    memories.store_verbatim([Statement(f"Shelf {number} holds jam") for number in range(150)])
    user = open_window()
    view = user.page.list
    view.verticalScrollBar().setValue(4000)
    user.settle()
    chosen = texts(view)[view.rowAt(200)]
    click_row(user, view, chosen)
    user.press(Key.Key_F2)
    user.type(" and hon")
    place = view.visualRect(view.currentIndex())
    with Memories.open(home) as other:
        newer = put(other, "The shelves are gone")
        join(other, other.get(view.current_key), newer)
        other.edit(view.current_key, "Shelf of pickles")
    user.until(
        lambda: newer.id in view.keys and "Shelf of pickles" in user.page.detail.editor.meanwhile.text()
    )
    user.settle()
    assert view.visualRect(view.currentIndex()) == place
    assert view.selected == [view.current_key]
    user.type("ey")
    assert user.page.detail.editor.text.toPlainText() == f"{chosen} and honey"


def test_two_memories_are_merged_by_hand(user, memories):
    put(memories, "Penicillin gives me a rash")
    user.until(lambda: "Penicillin gives me a rash" in texts(user.page.list))
    click_row(user, user.page.list, "Penicillin gives me a rash")
    user.choose(user.button("More").menu(), "This says the same as…")
    click_row(user, user.dialog.list, "I am allergic to penicillin")
    user.click("Merge")
    assert memories.locate("penicillin").times_said == 2


def test_the_topic_is_edited_in_a_narrow_pane_with_a_large_font(memories, open_window, request):
    databases(memories)
    usual = QApplication.font()
    request.addfinalizer(lambda: QApplication.setFont(usual))
    QApplication.setFont(QFont(usual.family(), 12))
    user = open_window()
    user.window.resize(900, 600)
    user.click("Edit")
    editor = user.page.detail.editor
    assert editor.mapTo(user.window, editor.rect().topRight()).x() < 900
    enter(user, "Topic", "warehouse")
    user.press(Key.Key_Return)
    assert [memory.topic for memory in memories.current()] == ["warehouse"]


def test_what_the_owner_adds_is_chosen(user):
    user.press(Key.Key_N, CTRL)
    user.type("My bike is green")
    user.press(Key.Key_Return)
    assert user.page.detail.title.text() == "My bike is green"
