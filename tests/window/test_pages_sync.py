# ruff: noqa: F811
from hitherto_sync import Sync
from tests.sync.conftest import cheap_argon2, folder, laptop  # noqa: F401
from tests.sync.devices import ANOTHER, PASSPHRASE
from tests.window.driving import Key, put
from tests.window.pages_driving import choose_file, enter, held, put_code_away


def new_passphrase(user, text, again=None):
    enter(user, "New passphrase", text)
    enter(user, "The same again", again or text)
    user.press(Key.Key_Return)


def test_start_change_the_passphrase_move_and_leave(memories, open_window, folder, laptop, tmp_path):
    put(memories, "I keep bees")
    folder.mkdir()
    user = open_window()
    user.go("sync")
    user.click("Start sync")
    user.click("Choose a folder")
    choose_file(user, folder)
    new_passphrase(user, "password1")
    assert "Too easy to guess" in user.shown()
    assert "could guess" in user.dialog.error.text()
    new_passphrase(user, PASSPHRASE, ANOTHER)
    assert "Strong enough" in user.shown()
    assert "differ" in user.dialog.error.text()
    assert not list(folder.iterdir())
    new_passphrase(user, PASSPHRASE)
    other = laptop()
    other.sync.join(folder, put_code_away(user))
    assert other.texts() == ["I keep bees"]

    user.click("Change passphrase")
    new_passphrase(user, ANOTHER)
    put_code_away(user)
    user.click("Change folder")
    enter(user, "Sync folder", moved := tmp_path.resolve() / "moved")
    user.press(Key.Key_Return)
    assert str(moved) in user.shown()
    third = laptop()
    third.sync.join(moved, ANOTHER)
    assert third.texts() == ["I keep bees"]

    user.click("Leave sync")
    user.click("Leave")
    assert "This is my first device" in user.shown()
    assert held(memories) == ["I keep bees"]


def test_join_then_follow_a_new_passphrase_and_see_trouble(memories, open_window, folder, laptop):
    other = laptop()
    other.write("I play the oboe")
    other.sync.init(folder, PASSPHRASE)
    put(memories, "I keep bees")
    user = open_window()
    user.go("sync")
    user.click("Join")
    enter(user, "Sync folder", folder)
    enter(user, "Passphrase", ANOTHER)
    user.press(Key.Key_Return)
    assert user.dialog.error.text()
    assert not Sync(memories).enabled
    enter(user, "Passphrase", PASSPHRASE)
    user.press(Key.Key_Return)
    assert held(memories) == ["I keep bees", "I play the oboe"]
    assert user.shown().count("Last change") == 2

    other.sync.change_passphrase(ANOTHER)
    user.until(lambda: "Enter the new passphrase" in user.shown())
    user.click("Enter the new passphrase")
    user.type(ANOTHER)
    user.press(Key.Key_Return)
    assert "Paused" not in user.shown()

    folder.rename(folder.with_name("unplugged"))
    user.click("Sync now")
    user.until(lambda: "Waiting" in user.shown())
    assert "choose “Change folder”" in user.shown()


def test_recover_sets_a_new_passphrase(memories, open_window, folder, laptop):
    other = laptop()
    other.write("I play the oboe")
    code = other.sync.init(folder, PASSPHRASE)
    user = open_window()
    user.go("sync")
    user.click("Recover")
    enter(user, "Sync folder", folder)
    enter(user, "Recovery code", code)
    new_passphrase(user, ANOTHER)
    assert put_code_away(user) != code
    assert held(memories) == ["I play the oboe"]
    assert other.sync.unlock(ANOTHER).status.state == "ok"
