"""Ctrl+Z takes back changes to memories and to settings in the one order in which they were made."""

# ruff: noqa: F811

from hitherto.mcp.assistants import Assistants
from hitherto.model import Grant
from tests.window.driving import CTRL, Key, put
from tests.window.pages_driving import enter, keychain, pick, put_code_away  # noqa: F401


def names(memories):
    return [category.name for category in memories.categories.list()]


def test_settings_and_memories_are_undone_in_turn(memories, open_window):
    fact = put(memories, "I use Postgres", category="Work")
    memories.grants.set("Cursor", grant := Grant(categories=frozenset({"Work"})))
    before = names(memories)
    user = open_window()
    user.click("Pin")
    user.go("settings")
    user.click("Edit Work")
    enter(user, "Name", "Job")
    user.click("Save")
    user.go("memories")
    user.click("Retract")

    user.press(Key.Key_Z, CTRL)
    assert memories.count_by("category") == {"Job": 1}
    user.press(Key.Key_Z, CTRL)
    assert user.notice == "Undone: Changed the category “Job”"
    assert (names(memories), memories.grants.get("Cursor")) == (before, grant)
    assert (memories.get(fact.id).category, memories.get(fact.id).pinned) == ("Work", True)
    user.press(Key.Key_Z, CTRL)
    assert not memories.get(fact.id).pinned
    user.press(Key.Key_Z, CTRL)
    assert user.notice == "There is nothing to undo."


def test_limits_are_undone_unless_they_were_changed_elsewhere(memories, open_window):
    put(memories, "I keep bees")
    Assistants(memories).add("Raycast")
    user = open_window()

    def limit():
        user.click("Change what Raycast may do")
        pick(user, "It may", "Only read")
        user.click("Save")
        assert memories.grants.get("Raycast").read_only

    user.go("assistants", tab="Who sees what")
    limit()
    user.press(Key.Key_Z, CTRL)
    assert memories.grants.get("Raycast") == Grant()
    limit()
    memories.grants.set("Raycast", stricter := Grant(spaces=frozenset(), read_only=True))
    user.press(Key.Key_Z, CTRL)
    assert "changed again since" in user.notice
    assert memories.grants.get("Raycast") == stricter


def test_what_cannot_be_undone_does_not_pass_the_undo_on(memories, open_window, keychain):
    fact = put(memories, "I keep bees")
    user = open_window()
    user.click("Pin")
    user.go("settings", tab="Safekeeping")
    user.click("Encrypt")
    user.click("Encrypt")
    put_code_away(user)
    user.press(Key.Key_Z, CTRL)
    assert user.notice.startswith("Encrypting cannot be undone this way.")
    assert memories.get(fact.id).pinned
    user.press(Key.Key_Z, CTRL)
    assert not memories.get(fact.id).pinned
