# ruff: noqa: F811
from hitherto import Memories
from hitherto.store import encryption, snapshots
from tests.clients.conftest import scratch_machine  # noqa: F401
from tests.window.driving import CTRL, Key, databases, texts
from tests.window.pages_driving import dialogs, enter, keychain, put_code_away  # noqa: F401


def test_the_welcome_leads_on_and_is_shown_once(open_window):
    user = open_window()
    assert "Welcome to Hitherto" in user.shown()
    user.press(Key.Key_Return)
    assert "Any other assistant" in user.shown()
    assert "Welcome" not in open_window().shown()


def test_the_welcome_leads_to_import_and_to_sync(open_window, tmp_path):
    user = open_window()
    user.click("Import")
    assert "Or paste a list" in user.shown()
    user.click("Cancel")
    user = open_window(tmp_path / "second")
    user.click("Join sync")
    assert "Join your other devices" in user.shown()


def test_the_welcome_makes_way_for_the_first_memory(memories, open_window):
    user = open_window()
    databases(memories)
    user.until(lambda: "Welcome" not in user.shown() and texts(user.page.list))


def test_sample_data_is_apart_and_thrown_away(memories, open_window, scratch_machine):
    (scratch_machine / ".cursor").mkdir()
    user = open_window()
    user.click("See a sample")
    sample = user.session.home
    assert len(texts(user.page.list)) > 10
    assert "This is sample data" in user.shown()
    user.go("assistants")
    user.click("Connect Cursor")
    assert "This is only sample data" in user.shown()
    user.click("Back to my memories")
    assert "Welcome to Hitherto" in user.shown()
    assert "This is sample data" not in user.shown()
    assert not sample.parent.exists()
    assert not list((scratch_machine / ".cursor").iterdir())
    assert memories.count() == 0


def test_encryption_at_the_start_and_its_code_cannot_be_dismissed(home, open_window, keychain):
    user = open_window()
    user.click("Encrypt my memories on this device")
    user.click("Encrypt")
    user.press(Key.Key_Escape)
    user.dialog.close()
    assert "Save it, then tick the box" in user.shown()
    assert put_code_away(user) == encryption.recovery_code(home)
    assert "Your memories are encrypted on this device." in user.shown()


def test_without_a_keychain_encryption_says_why(home, open_window, monkeypatch):
    monkeypatch.delenv("TEST_KEYRING", raising=False)
    user = open_window()
    user.click("Encrypt my memories on this device")
    user.click("Encrypt")
    assert "keychain" in user.dialog.error.text()
    assert not encryption.is_on(home)


def test_a_missing_key_is_asked_for(home, open_window, keychain):
    code = encryption.turn_on(home)
    with Memories.open(home) as memories:
        databases(memories)
    for key in keychain.iterdir():
        key.unlink()
    user = open_window()
    assert "Your memories are locked" in user.shown()
    user.click("Enter the recovery code")
    user.type("1234")
    user.press(Key.Key_Return)
    assert "not a recovery code" in user.dialog.error.text()
    enter(user, "Recovery code", code.lower())
    user.press(Key.Key_Return)
    assert texts(user.page.list) == ["I migrated to ClickHouse"]
    assert list(keychain.iterdir())


def test_a_damaged_store_is_repaired_from_its_snapshot(home, open_window):
    with Memories.open(home) as memories:
        databases(memories)
        snapshots.take(memories.parts.db)
    (home / "memories.db").write_bytes(b"not a database" * 500)
    user = open_window()
    assert "Snapshot 1" in user.shown()
    assert "`" not in user.shown()
    user.click("Repair")
    user.click("Rebuild")
    assert "It holds 2 memories" in user.shown()
    user.click("Done")
    assert texts(user.page.list) == ["I migrated to ClickHouse"]
    assert not dialogs(user)
    user.press(Key.Key_Comma, CTRL)
    assert "Add a category" in user.shown()


def test_damage_and_a_lost_key_are_put_right_in_turn(home, open_window, keychain):
    code = encryption.turn_on(home)
    with Memories.open(home) as memories:
        databases(memories)
        snapshots.take(memories.parts.db)
    (home / "memories.db").write_bytes(b"not a database" * 500)
    for key in keychain.iterdir():
        key.unlink()
    user = open_window()
    user.click("Repair")
    user.click("Rebuild")
    user.click("Enter the recovery code")
    user.type(code)
    user.press(Key.Key_Return)
    user.click("Repair")
    user.click("Rebuild")
    assert texts(user.page.list) == ["I migrated to ClickHouse"]
