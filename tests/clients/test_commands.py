import json
import subprocess

import pytest

from hitherto import Grant


def files_under(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_plain_connect_prints_the_entry_and_changes_nothing(hitherto, scratch_machine, tmp_path, home):
    (scratch_machine / ".cursor").mkdir()
    (scratch_machine / ".cursor/mcp.json").write_text("{}")
    before = files_under(tmp_path)
    printed = hitherto("connect").stdout
    assert "cursor" in printed and "not connected" in printed
    entry = json.loads(printed[printed.index("{") :])["mcpServers"]["hitherto"]
    assert (entry["args"][-1], entry["env"]["HITHERTO_HOME"]) == ("mcp", str(home))
    assert files_under(tmp_path) == before


def test_connect_all_verifies_and_goes_on_past_a_broken_file(hitherto, scratch_machine):
    for folder in (".cursor", ".gemini"):
        (scratch_machine / folder).mkdir()
    (scratch_machine / ".cursor/mcp.json").write_text("{oops")
    done = hitherto("connect", "all", ok=False)
    assert "left alone" in done.stderr and '"mcpServers"' in done.stdout
    assert "Gemini CLI is connected: Hitherto answered with 7 tools" in done.stdout
    assert (scratch_machine / ".cursor/mcp.json").read_text() == "{oops"
    assert "disconnected" in hitherto("connect", "gemini", "--remove").stdout


def test_the_installed_hook_supplies_the_context_within_the_grant(memories, scratch_machine, monkeypatch):
    from hitherto_desktop.clients import Connection, client_named

    memories.remember("My office is in Đà Nẵng", category="Work", force=True)
    memories.remember("I take lisinopril", category="health", force=True)
    memories.grants.set("claude-code", Grant(categories=frozenset({"Work"})))
    Connection(client_named("claude-code"), memories.home).connect(hook=True)
    settings = json.loads((scratch_machine / ".claude/settings.json").read_text())
    (hook,) = settings["hooks"]["SessionStart"][0]["hooks"]
    monkeypatch.delenv("HITHERTO_HOME")
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    done = subprocess.run([hook["command"], *hook["args"]], input=b"{}", capture_output=True, check=True)
    output = json.loads(done.stdout)["hookSpecificOutput"]
    assert output["hookEventName"] == "SessionStart"
    assert "Đà Nẵng" in output["additionalContext"] and "lisinopril" not in output["additionalContext"]


@pytest.mark.parametrize("arguments", [["--what"], ["start", "--client"], ["start"]])
def test_a_hook_never_exits_with_2(hitherto, home, arguments):
    home.mkdir()
    (home / "memories.db").write_bytes(b"not a store" * 100)
    assert hitherto("hook", *arguments, ok=False).returncode == 1


def test_grants_tokens_and_the_read_log(hitherto, memories):
    memory = memories.remember("I use Vim", space="work", category="Work", force=True).memory
    hitherto("assistants", "grant", "Claude Code", "--space", "Work", "--hide", "health")
    assert "only read" in hitherto("assistants", "grant", "claude-code", "--read-only").stdout
    grant = memories.grants.get("claude-code")
    assert (grant.spaces, grant.read_only) == ({"work"}, True)
    assert "Work" in grant.categories and memories.categories.get("health").name not in grant.categories
    assert "has been seen" in hitherto("assistants", "grant", "typo", "--read-only").stderr

    memories.as_assistant("claude-code").history(memory.id)
    memories.reads.flush()
    (read,) = json.loads(hitherto("assistants", "reads", "Claude-Code", "--json").stdout)
    assert (read["client"], read["text"]) == ("claude-code", "I use Vim")

    token = hitherto("assistants", "token", "claude-code").stdout.strip()
    assert not any(token.encode() in content for content in files_under(memories.home).values())
    assert [each["has_token"] for each in json.loads(hitherto("assistants", "--json").stdout)] == [
        True,
        False,
    ]
    assert "no longer works" in hitherto("assistants", "revoke", "claude-code").stdout
    hitherto("assistants", "forget", "claude-code", ok=False)
    assert memories.grants.get("claude-code") == grant
