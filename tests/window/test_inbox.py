import pytest

from hitherto import Statement
from hitherto.model import Author, Filter, Rank, Relation, State
from hitherto.store.draft import Draft
from tests.window.driving import CTRL, Key, click_row, join, put, texts

GO, RUST = "I write backend services in Go", "Writing backend services in Rust these days"


def ask(memories):
    join(memories, put(memories, GO, 200), put(memories, RUST), Relation.PROPOSED)


def current(memories):
    return {memory.text for memory in memories.current()}


@pytest.fixture
def open_inbox(open_window, qtmodeltester):
    def open_():
        user = open_window()
        user.press(Key.Key_1, CTRL)
        qtmodeltester.check(user.page.list.model())
        return user

    return open_


def test_each_answer_to_a_question_by_its_key_and_undone(memories, open_inbox):
    ask(memories)
    user = open_inbox()
    for key, left in [(Key.Key_R, {RUST}), (Key.Key_B, {GO, RUST}), (Key.Key_X, {GO})]:
        assert {"Did this change?", GO, RUST} <= set(user.shown(user.page.card).splitlines())
        user.press(key)
        assert current(memories) == left
        assert "Nothing waits for you" in user.shown()
        user.press(Key.Key_Z, CTRL)
    assert user.window.sidebar.counts.pages["inbox"] == 1


def test_edit_then_approve(memories, open_inbox):
    put(memories, "Likes window seat", pending=True)
    user = open_inbox()
    user.press(Key.Key_E)
    user.type("s")
    user.press(Key.Key_Return)
    user.click("Approve")
    assert current(memories) == {"Likes window seats"}


def test_quick_keys_each_meet_the_next_item(memories, open_inbox, qtbot):
    for text in ("I own a kayak", "I speak Welsh", "My sister is a vet"):
        put(memories, text, pending=True)
    user = open_inbox()
    qtbot.keyClicks(user.page.list, "axa")
    user.settle()
    assert current(memories) == {"I own a kayak", "My sister is a vet"}


def test_an_import_is_answered_by_the_group(memories, open_inbox):
    for source, category in [
        ("ChatGPT import", "Work"),
        ("ChatGPT import", "Other"),
        ("Notes import", "Work"),
    ]:
        statements = [
            Statement(f"{source} {category} note {n}", category=category, pending=True) for n in range(21)
        ]
        memories.acting_as(Author(Rank.ASSISTANT, source)).store_verbatim(statements)
    ask(memories)
    user = open_inbox()
    view = user.page.list
    assert texts(view) == [RUST, "ChatGPT import · Other", "ChatGPT import · Work", "Notes import · Work"]
    user.press(Key.Key_Down)
    user.press(Key.Key_Right)
    assert len(view.keys) == 25
    user.press(Key.Key_Down)
    user.press(Key.Key_Left)
    user.press(Key.Key_A)
    assert memories.count(Filter([State.PENDING])) == 42
    user.press(Key.Key_A, CTRL)
    user.press(Key.Key_X)
    assert memories.count(Filter([State.PENDING])) == 0
    assert RUST in current(memories), "Rejecting the import must leave the question's memory alone."
    user.press(Key.Key_Z, CTRL)
    assert memories.count(Filter([State.PENDING])) == 42


def test_a_conflict_and_a_request(memories, open_inbox):
    flat = put(memories, "My flat is on the second floor")
    memories.edit(flat.id, "My flat is on the third floor")
    memories.as_assistant("Cursor").edit(flat.id, "My flat is on the fourth floor")
    memories.pin(flat.id)
    memories.as_assistant("Cursor").pin(flat.id, False)
    user = open_inbox()
    assert "Unpin it" in user.shown(user.page.card)
    user.press(Key.Key_N)
    assert "Which text is right?" in user.shown(user.page.card)
    user.press(Key.Key_T)
    assert (memories.get(flat.id).text, memories.get(flat.id).pinned) == (
        "My flat is on the fourth floor",
        True,
    )


def test_duplicates_merge(memories, open_inbox):
    draft = Draft(memories.log, Author(Rank.JUDGE))
    draft.link(
        put(memories, "I love tea", 2).id, put(memories, "Tea is great").id, Relation.PROPOSED, "duplicate"
    )
    draft.commit()
    open_inbox().press(Key.Key_M)
    assert current(memories) == {"I love tea"}


def test_keep_anyway_but_never_a_credential(memories, open_inbox):
    for text in ("Can you make that shorter", "My password is hunter2hunter2"):
        memories.as_assistant("Cursor").remember(text)
    user = open_inbox()
    user.click("Refused")
    assert "hunter2" not in user.shown() + str(texts(user.page.list))
    assert "Keep anyway" not in user.shown()
    click_row(user, user.page.list, "Can you make that shorter")
    user.click("Keep anyway")
    assert current(memories) == {"Can you make that shorter"}
