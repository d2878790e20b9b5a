import subprocess
import sys

# ruff: noqa: F811
from hitherto.store import encryption
from hitherto.write.retention import Rule
from tests.core.test_llm import server  # noqa: F401
from tests.vault.test_reembedding import narrow_model  # noqa: F401
from tests.window.driving import Key, databases, put, texts
from tests.window.pages_driving import enter, held, keychain, named, pick, put_code_away, toggle  # noqa: F401


def test_a_category_is_added_renamed_and_removed(memories, open_window):
    databases(memories)
    user = open_window()
    user.go("settings")
    user.click("Add a category")
    user.type("work")
    enter(user, "What belongs in it", "Salary, savings and debts")
    toggle(user, "Never store this")
    user.click("Save")
    assert "already" in user.dialog.error.text()
    enter(user, "Name", "Money")
    user.click("Save")
    assert "Never stored" in user.shown()
    assert memories.as_assistant("Cursor").remember("My salary is 52,000 a year").action == "refused"

    user.click("Edit Work")
    enter(user, "Name", "Job")
    user.press(Key.Key_Return)
    assert memories.count_by("category") == {"Job": 1}
    user.click("Edit Money")
    user.click("Remove this category")
    user.click("Remove")
    assert "Money" not in user.shown()


def test_another_model_indexes_in_the_background(memories, open_window, narrow_model, tmp_path):
    memories.remember("I am allergic to peanuts")
    user = open_window()
    user.go("settings", tab="Models")
    user.click("Change the search model")
    pick(user, "Model", "A model in a folder of my own")
    enter(user, "The model’s folder", tmp_path / "nowhere")
    user.click("Use this model")
    assert "neither" in user.dialog.error.text()
    enter(user, "The model’s folder", narrow_model)
    user.click("Use this model")
    user.until(lambda: "All memories are indexed." in user.shown() and narrow_model in user.shown())
    assert memories.recall("which foods must I avoid?")


def test_an_llm_is_set_up_and_writes_the_profile(memories, open_window, server, keychain):
    _, new = databases(memories)
    server.answer = lambda _: "They use <b>ClickHouse</b>."
    user = open_window()
    user.go("settings", tab="Models")
    user.click("Set up")
    user.type(f"http://127.0.0.1:{server.server_port}/v1")
    enter(user, "Model", "tiny")
    enter(user, "Key", "made-up-key")
    user.click("Save and check")
    assert "Working" in user.shown()
    assert server.requests[-1][1] == "Bearer made-up-key"
    user.click("Edit the prompt")
    enter(user, "What the LLM picks out", "Only facts about bees.")
    user.click("Save")
    assert memories.llm.prompt == "Only facts about bees."

    user.go("profile")
    user.click("Write it")
    assert "They use <b>ClickHouse</b>." in user.shown()
    memories.retract(new.id)
    user.until(lambda: "They use" not in user.shown())

    server.answer = lambda _: (500, "down")
    user.go("settings")
    user.click("Check the LLM")
    assert "Failing" in user.shown()
    user.click("Turn off")
    assert memories.llm.config is None
    assert not list(keychain.iterdir())


def test_a_rule_is_previewed_before_it_is_added(memories, open_window):
    databases(memories)
    user = open_window()
    user.go("settings", tab="Tidying")
    user.click("Add a rule")
    pick(user, "Category", "Work")
    enter(user, "After", 30)
    user.click("Preview")
    assert texts(named(user, "What is due")) == ["I migrated to ClickHouse"]
    assert not memories.retention.rules()
    user.click("Add the rule")
    rule = Rule("expire", 30, "Work")
    assert memories.retention.rules() == [rule]
    user.click("See what is due")
    user.click("Apply the rules now")
    assert not held(memories)
    user.click(f"Remove: {rule.description}")
    assert "There are no rules" in user.shown()


def test_tidying_asks_in_the_inbox(memories, open_window):
    put(memories, "I prefer terse commit messages", 9)
    put(memories, "I prefer my commit messages to be terse", 3)
    user = open_window()
    user.go("settings", tab="Tidying")
    user.click("Tidy now")
    assert "the inbox asks" in user.notice
    assert memories.inbox.count() == 1


def test_encryption_snapshots_and_the_check_up(home, memories, open_window, keychain):
    put(memories, "I keep bees")
    user = open_window()
    user.go("settings", tab="Safekeeping")
    user.click("Encrypt")
    user.click("Encrypt")
    code = put_code_away(user)
    assert b"bees" not in (home / "memories.db").read_bytes()
    user.click("Recovery code")
    assert code in user.shown()
    user.click("Done")
    user.click("Take one now")
    user.click("Check now")
    assert "They agree with the log." in user.shown()
    user.click("Turn off")
    user.click("Turn off")
    assert "Not encrypted" in user.shown()
    assert not encryption.is_on(home)

    put(memories, "I like tea")
    user.click("Restore snapshot 1")
    user.click("Restore")
    user.click("Done")
    assert texts(user.page.list) == ["I keep bees"]


def test_the_window_carries_on_while_another_process_encrypts(home, memories, open_window, keychain):
    put(memories, "I keep bees")
    user = open_window()
    program = (
        "import sys, pathlib, hitherto, hitherto.store.encryption as e; e.turn_on(pathlib.Path(sys.argv[1]));"
        "hitherto.Memories.open(sys.argv[1]).store_verbatim([hitherto.Statement('I like tea')])"
    )
    with subprocess.Popen([sys.executable, "-c", program, home]) as other:
        user.until(lambda: other.poll() is not None, 60)
    user.until(lambda: texts(user.page.list) == ["I like tea", "I keep bees"])
    user.press(Key.Key_Down)
    user.press(Key.Key_P)
    assert user.notice.startswith("Pinned")
    assert not [file for file in home.rglob("*") if file.is_file() and b"keep bees" in file.read_bytes()]


def test_erase_a_space_then_all_then_reset(memories, open_window):
    put(memories, "I keep bees")
    put(memories, "Atlas is written in Rust", space="r&d")
    user = open_window()
    user.go("settings", tab="Your data")
    user.choose(user.button("Erase a space").menu(), "rd")
    user.click("Erase")
    assert held(memories) == ["I keep bees"]
    user.click("Erase everything")
    user.press(Key.Key_Return)
    assert held(memories) == ["I keep bees"]
    user.click("Reset this device")
    assert "no other device has these memories" in user.shown()
    user.click("Wipe this device")
    assert held(memories) == ["I keep bees"]
    toggle(user, "I understand that this cannot be undone")
    user.click("Wipe this device")
    assert not held(memories)
    assert "Welcome to Hitherto" in user.shown()
