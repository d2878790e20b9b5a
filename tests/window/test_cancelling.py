# ruff: noqa: F811
import threading

import pytest
from PySide6.QtCore import Qt

from hitherto import Memories
from hitherto.store import assembly, derive, encryption
from hitherto.write.llm_help import Settler
from hitherto_desktop.window.pages.settings.categories import CategoryDialog
from hitherto_sync import Sync
from hitherto_sync.membership import exclusive
from tests.core.test_llm import server  # noqa: F401
from tests.vault.homes import PASSPHRASE, fill
from tests.window.driving import CTRL, Key, put, texts
from tests.window.pages_driving import dialogs, held, keychain  # noqa: F401


def tap(user, text):
    """Clicks as soon as it shows, and does not wait for the work."""
    user.until(lambda: text.partition(":")[0] in user.shown())
    user.qtbot.mouseClick(user.button(text), Qt.MouseButton.LeftButton)


@pytest.fixture
def silent_llm(memories, server):
    over = threading.Event()
    server.answer = lambda _: over.wait(60) and "OK"
    memories.llm.configure(f"http://127.0.0.1:{server.server_port}/v1", "tiny", timeout=300)
    yield server
    over.set()


@pytest.mark.parametrize(
    ("first", "then"), [("Encrypt", "Encrypt"), ("Rebuild", "Rebuild"), ("Restore snapshot 1", "Restore")]
)
def test_work_on_the_files_is_cancelled(first, then, home, memories, open_window, keychain, monkeypatch):
    put(memories, "I keep bees")
    memories.take_snapshot()
    put(memories, "I like tea")
    cancelled = threading.Event()
    for module, name in ((encryption, "copy_under"), (assembly, "created")):
        step = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given, step=step: cancelled.wait(20) and step(*given))
    user = open_window()
    user.go("settings", tab="Safekeeping")
    user.click(first)
    tap(user, then)
    tap(user, "Cancel")
    assert "Stopping…" in user.shown()
    cancelled.set()
    user.settle()
    assert (dialogs(user), user.notice) == ([], "Stopped. Nothing was changed.")
    assert texts(user.go("memories").list) == ["I like tea", "I keep bees"]
    assert not encryption.is_on(home)


@pytest.mark.parametrize(
    ("page", "wish", "button", "title"),
    [
        ("settings", {"tab": "Models"}, "Check the LLM", "Calling the LLM"),
        ("profile", {}, "Write it", "Writing your profile"),
    ],
)
def test_a_call_to_the_llm_is_cancelled(page, wish, button, title, memories, open_window, silent_llm):
    put(memories, "I keep bees")
    user = open_window()
    user.go(page, **wish)
    user.button(button).click()
    user.until(lambda: silent_llm.requests)
    tap(user, f"Cancel: {title}")
    user.until(lambda: user.notice == "Stopped.", 5)
    assert memories.llm.status().state == "untried"


def test_a_write_goes_on_without_the_llm(memories, open_window, silent_llm, monkeypatch):
    # Every write asks the LLM here, whether or not the judge has a doubt.
    remember = Memories.remember
    monkeypatch.setattr(
        Memories,
        "remember",
        lambda m, *a, **k: Settler(m.llm, m.categories)._is_trusted() or remember(m, *a, **k),
    )
    put(memories, "I keep bees")
    user = open_window()
    user.press(Key.Key_N, CTRL)
    user.type("I like tea")
    user.button("Add").click()
    tap(user, "Don’t wait for the LLM")
    user.until(lambda: user.notice == "Added “I like tea”", 10)
    assert held(memories) == ["I keep bees", "I like tea"]


def test_a_wait_for_another_process_to_sync_is_cancelled(memories, open_window, tmp_path):
    put(memories, "I keep bees")
    Sync(memories).init(tmp_path / "folder", PASSPHRASE)
    with exclusive(memories, 0):
        user = open_window()
        user.go("sync")
        user.button("Sync now").click()
        tap(user, "Cancel: Syncing")
        user.until(lambda: user.notice == "Stopped.", 5)


def test_indexing_shows_in_the_sidebar_and_can_be_paused(memories, open_window):
    put(memories, "I keep bees")
    user = open_window()
    user.session.pause_indexing(True)
    fill(memories, 60)
    tap(user, "Indexing is paused")
    user.qtbot.wait(1200)  # A round of upkeep.
    assert "60 memories to go" in user.shown()
    user.click("Go on")
    user.until(lambda: "All memories are indexed." in user.shown() and "Indexing" not in user.shown())


def test_renaming_a_category_is_cancelled(memories, open_window, monkeypatch):
    put(memories, "I work at Acme")
    memories.update(memories.find_ids(), category="Work")
    cancelled, step = threading.Event(), derive.show_renames
    monkeypatch.setattr(derive, "show_renames", lambda *given: cancelled.wait(20) and step(*given))
    user = open_window()
    user.go("settings")
    user.click("Edit Work")
    (dialog,) = user.window.findChildren(CategoryDialog)
    dialog.name.setText("Job")
    tap(user, "Save")
    tap(user, "Cancel")
    cancelled.set()
    user.until(lambda: "Nothing was changed" in user.shown())
    assert memories.count_by("category") == {memories.categories.get("Work").name: 1}
