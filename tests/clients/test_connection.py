import json
import os
import tomllib
from pathlib import Path

import pytest

from hitherto.errors import HithertoError
from hitherto_desktop.clients import ConfigError, Connection, Machine, Standing, client_named, known_clients
from hitherto_desktop.clients.files import ConfigFile
from hitherto_desktop.clients.jsonc import parse

ZED = """// Zed settings
{
    "theme": "One Dark", // Größe: "14", }
    "url": "https://example.com/*not a comment*/",
    "context_servers": {
        /* mine */
        "other": {"command": "other"}, // keep
    },
}
"""
CODEX = """# my settings
model = "large"  # the big one

[mcp_servers.other]
command = "other"

# about profiles
[profiles.fast]
model = "small"
"""


@pytest.fixture
def client(scratch_machine, home):
    def with_file(name, content=None):
        connection = Connection(client_named(name, Machine(scratch_machine, "linux", {})), home)
        file = connection.client.files[0]
        file.parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            file.write_bytes(content if isinstance(content, bytes) else content.encode())
        return Connection(client_named(name, Machine(scratch_machine, "linux", {})), home), file

    return with_file


@pytest.mark.parametrize("platform", ["linux", "darwin", "win32"])
def test_every_client_connects_and_disconnects(scratch_machine, home, platform):
    clients = known_clients(Machine(scratch_machine, platform, {}))
    assert len(clients) == 9
    for each in clients:
        connection, (file,) = Connection(each, home), each.files
        assert file.is_relative_to(scratch_machine)
        assert connection.look().standing is Standing.NOT_INSTALLED
        assert connection.connect() == {file: None}
        written = (tomllib.loads if file.suffix == ".toml" else json.loads)(file.read_text())
        entry = written[each.section]["hitherto"]
        assert Path(entry["command"]).is_absolute()
        assert entry["args"][-3:] == ["mcp", "--client", each.name]
        assert entry["env"]["HITHERTO_HOME"] == str(home)
        assert connection.look().standing is Standing.CONNECTED
        assert connection.connect() == {}
        connection.disconnect()
        assert "hitherto" not in file.read_text()
    assert all(each.installed for each in known_clients(Machine(scratch_machine, platform, {})))


def test_packaged_and_renamed_clients_are_found(scratch_machine, home):
    package = scratch_machine / "AppData/Local/Packages/Claude_abc"
    for folder in (package, scratch_machine / ".config/devin", scratch_machine / ".codeium/windsurf"):
        folder.mkdir(parents=True)
    (file,) = client_named("Claude Desktop", Machine(scratch_machine, "win32", {})).files
    assert file == package / "LocalCache/Roaming/Claude/claude_desktop_config.json"
    assert (
        len(Connection(client_named("windsurf", Machine(scratch_machine, "linux", {})), home).connect()) == 2
    )


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(("name", "text"), [("zed", ZED), ("zed", "\ufeff" + ZED), ("codex", CODEX)])
def test_the_rest_of_the_file_is_kept_and_backed_up(client, name, text, newline):
    original = text.replace("\n", newline).encode()
    connection, file = client(name, original)
    assert connection.connect()[file].read_bytes() == original
    lines = iter(file.read_bytes().splitlines(keepends=True))
    assert all(line in lines for line in original.splitlines(keepends=True))
    assert file.read_bytes().count(b"\n") == file.read_bytes().count(newline.encode())
    assert connection.look().standing is Standing.CONNECTED
    connection.disconnect()
    assert file.read_bytes().split() == original.split()


@pytest.mark.parametrize(
    "text",
    [
        'mcp_servers = { other = { command = "other" } }\n',
        'mcp_servers.other.command = "other"\n',
        '[mcp_servers.other]\ncommand = "other"\n[tui]\nx = 1\n[mcp_servers.third]\ncommand = "third"\n',
        '[mcp_servers]\nother = { command = "other" }',
    ],
)
def test_other_ways_to_write_toml(client, text):
    connection, file = client("codex", text)
    connection.connect()
    assert {"other", "hitherto"} <= tomllib.loads(file.read_text())["mcp_servers"].keys()
    connection.disconnect()
    assert tomllib.loads(file.read_text()) == tomllib.loads(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cursor", '{"mcpServers": {"a": {}'),
        ("cursor", "[]"),
        ("cursor", '{"mcpServers": []}'),
        ("cursor", "{}".encode("utf-16")),
        pytest.param("cursor", "[" * 100_000, id="deep"),
        ("codex", "model = "),
    ],
)
def test_a_file_that_cannot_be_parsed_is_left_alone(client, name, content):
    connection, file = client(name, content)
    before = file.read_bytes()
    with pytest.raises(ConfigError, match="left alone"):
        connection.connect()
    assert (list(file.parent.iterdir()), file.read_bytes()) == ([file], before)
    assert connection.look().standing is Standing.UNREADABLE
    assert "hitherto" in connection.to_paste()


@pytest.mark.parametrize("content", ["", "\n", "// nothing yet", "{}"])
def test_an_empty_file_is_filled(client, content):
    connection, file = client("vscode", content)
    connection.connect()
    assert parse(file.read_text())["servers"]["hitherto"]["type"] == "stdio"


def test_connecting_again_mends_the_command_and_keeps_the_users_choices(client):
    old = {"command": "/gone/hitherto", "args": ["mcp", "--client", "work"], "env": {"A": "1"}, "trust": True}
    connection, file = client("gemini", json.dumps({"mcpServers": {"hitherto": old}}))
    assert connection.look().standing is Standing.OUTDATED
    with pytest.raises(HithertoError, match="did not answer"):
        connection.verify()
    connection.connect(per_project=True)
    connection.connect()
    entry = json.loads(file.read_text())["mcpServers"]["hitherto"]
    assert (entry["trust"], entry["env"]["A"]) == (True, "1")
    found = connection.look()
    assert (found.standing, found.assistant, found.per_project) == (Standing.CONNECTED, "work", True)


@pytest.mark.skipif(os.name == "nt", reason="Links and modes")
def test_a_link_stays_a_link_and_the_mode_stays(client, tmp_path):
    connection, file = client("cursor")
    target = tmp_path / "dotfiles.json"
    target.write_text("{}")
    target.chmod(0o640)
    file.symlink_to(target)
    backup = connection.connect()[file]
    assert file.is_symlink() and "hitherto" in target.read_text()
    assert (target.stat().st_mode & 0o777, backup.stat().st_mode & 0o777) == (0o640, 0o600)


def test_what_the_client_wrote_meanwhile_is_not_overwritten(client):
    _, file = client("cursor", "{}")
    opened = ConfigFile(file)
    opened.put(["a"], 1)
    file.write_text('{"b": 2}')
    with pytest.raises(ConfigError, match="another program"):
        opened.save()
    assert file.read_text() == '{"b": 2}'


def test_the_hook_is_added_once_beside_other_hooks(client):
    connection, _ = client("claude-code", '{"projects": {}}')
    theirs = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo hi"}]}]}}
    settings = connection.client.hooks_file
    settings.parent.mkdir()
    settings.write_text(json.dumps(theirs))
    connection.connect(hook=True)
    connection.connect(per_project=True)
    _, ours = json.loads(settings.read_text())["hooks"]["SessionStart"]
    assert ours["hooks"][0]["args"][-3:] == ["--client", "claude-code", "--per-project"]
    assert connection.look().hook
    connection.disconnect()
    assert json.loads(settings.read_text()) == theirs
