# ruff: noqa: F811
import json
import socket
from contextlib import closing

from PySide6.QtWidgets import QApplication

from hitherto.mcp.assistants import Assistants
from hitherto.model import Grant
from tests.clients.conftest import scratch_machine  # noqa: F401
from tests.window.driving import Key, click_row, databases, put, texts
from tests.window.pages_driving import enter, named, pick, toggle


def test_connect_check_and_disconnect(memories, open_window, scratch_machine):
    config = scratch_machine / ".claude.json"
    config.write_text('{"theme": "dark"}')
    user = open_window()
    user.go("assistants")
    user.click("Connect Claude Code")
    toggle(user, "Keep each project’s facts in a space of its own")
    user.click("Connect")
    assert "Claude Code is connected" in user.shown()
    assert "--per-project" in json.loads(config.read_text())["mcpServers"]["hitherto"]["args"]
    assert "SessionStart" in (scratch_machine / ".claude/settings.json").read_text()
    user.click("Choose what it may see")
    assert user.button("Change what Claude Code may do")
    user.click("Connect")
    user.click("Check Claude Code")
    assert "answers" in user.notice
    user.choose(user.button("More for Claude Code").menu(), "Disconnect")
    assert "Not connected" in user.shown()
    assert json.loads(config.read_text())["theme"] == "dark"
    assert "hitherto" not in config.read_text()


def test_a_file_that_cannot_be_read_is_left_alone(memories, open_window, scratch_machine):
    (config := scratch_machine / ".cursor/mcp.json").parent.mkdir()
    config.write_text("{oops")
    user = open_window()
    user.go("assistants")
    user.click("Show the entry for Cursor")
    user.click("Copy the entry")
    entry = json.loads(QApplication.clipboard().text())["mcpServers"]["hitherto"]
    assert entry["env"]["HITHERTO_HOME"] == str(memories.home)
    assert config.read_text() == "{oops"


def test_limits_are_set_kept_and_forgotten(memories, open_window):
    databases(memories)
    memories.grants.set("cursor", Grant(spaces=frozenset({"default", "not-made-yet"})))
    user = open_window()
    user.go("assistants", tab="Who sees what")
    user.click("Change what Cursor may do")
    pick(user, "It may", "Only read")
    toggle(user, "All categories, also later ones")
    categories = named(user, "The categories that it may see")
    categories.setCurrentRow([each.name for each in memories.categories.list()].index("Work"))
    user.qtbot.keyClick(categories, Key.Key_Space)
    user.click("Save")
    grant = memories.grants.get("cursor")
    assert (grant.read_only, grant.spaces) == (True, {"default", "not-made-yet"})
    assert memories.as_assistant("cursor").count() == 0
    assert "May only read" in user.shown()
    user.click("Forget Cursor")
    user.press(Key.Key_Return)
    assert memories.grants.get("cursor") == grant
    user.click("Forget Cursor")
    user.click("Forget")
    assert not Assistants(memories).all()


def test_the_read_log_follows_and_leads_to_the_memory(memories, open_window):
    bees, tea = put(memories, "I keep bees"), put(memories, "I like tea")
    user = open_window()
    user.go("assistants", tab="What they read")
    assert "Nothing has been read yet" in user.shown()
    for name, memory in (("cursor", bees), ("zed", tea)):
        Assistants(memories).note_seen(name)
        memories.as_assistant(name).note_read([memory])
        memories.reads.flush()
    user.until(lambda: "Nothing has been read" not in user.shown())
    log = named(user, "What assistants have read")
    user.until(lambda: texts(log) == ["I like tea", "I keep bees"])
    pick(user, "Assistant", "Cursor")
    assert texts(log) == ["I keep bees"]
    click_row(user, log, "I keep bees")
    user.press(Key.Key_Return)
    assert user.page.list.selected == [bees.id]


def test_http_is_switched_and_tokens_are_revoked(memories, open_window):
    databases(memories)
    user = open_window()
    user.go("assistants", tab="Over HTTP")
    user.click("Turn on")
    with closing(socket.create_server(("127.0.0.1", 0))) as taken:
        port = taken.getsockname()[1]
        enter(user, "Port", port)
        user.click("Turn on")
        assert str(port) in user.dialog.error.text()
    user.click("Turn on")
    assert f":{port}/" in user.shown()
    user.session.open()
    user.settle()
    assert user.session.http.running

    user.go("assistants", tab="Over HTTP")
    user.click("New token")
    user.type("Notebook")
    user.press(Key.Key_Return)
    token = named(user, "The token").toPlainText()
    assert Assistants(memories).holder_of(token) == "Notebook"
    user.click("Done")
    user.click("Revoke the token of Notebook")
    assert Assistants(memories).holder_of(token) is None
    user.click("Turn off")
    assert not user.session.http.running
