import json
import subprocess
import sys

import pytest

from hitherto import Statement


def test_a_day_at_the_command_line(hitherto):
    def data(*arguments):
        return json.loads(hitherto(*arguments, "--json").stdout)

    old = data("remember", "I use Postgres", "--written-at", "3 May 2025")["memory"]["id"]
    outcome = data("remember", "I migrated to ClickHouse", "--written-at", "2026-03-14")
    assert (outcome["action"], outcome["replaced"][0]["id"]) == ("replaced", old)
    new = outcome["memory"]["id"][:8]

    table = hitherto("recall", "what database do I use?").stdout
    assert "since 14 Mar 2026" in table and "replaced: I use Postgres" in table
    assert [hit["memory"]["id"] for hit in data("recall", "database", "--as-of", "2025-05-03")] == [old]
    assert [step["state"] for step in data("history", "database")] == ["past", "current"]

    hitherto("retract", new)
    assert [memory["id"] for memory in data("list")] == [old]
    hitherto("undo")
    hitherto("edit", new, "I migrated to DuckDB")
    assert [memory["text"] for memory in data("list")] == ["I migrated to DuckDB"]

    assert "--yes" in hitherto("erase", new, ok=False).stderr
    hitherto("erase", new, stdin="y\n")
    assert data("list") == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["remember", " "], "empty"),
        (["remember", "I keep bees", "--valid-from", "the twelfth of never"], "date"),
        (["retract", "ffffffff"], "No memory has the id"),
        (["history", "0123abcd"], "No memory has the id"),
        (["erase"], "--all"),
        (["undo"], "nothing to undo"),
    ],
)
def test_failures_are_a_sentence_and_a_non_zero_exit(hitherto, arguments, cause):
    done = hitherto(*arguments, ok=False)
    assert cause in done.stderr and done.stdout == ""


@pytest.mark.skipif(not sys.platform.startswith("linux"), reason="Only Linux can lack a display")
def test_without_a_display_it_says_what_to_run(hitherto):
    assert "hitherto --help" in hitherto(ok=False, QT_QPA_PLATFORM="", DISPLAY="", WAYLAND_DISPLAY="").stderr


def test_text_stays_text_in_any_terminal(hitherto, memories):
    text = "[red]東京\x1b[2J\nID  FAKE ROW"
    memories.store_verbatim([Statement(text)])
    printed = hitherto("list", PYTHONIOENCODING="cp1252").stdout
    assert len(printed.splitlines()) == 2 and "\x1b" not in printed and "[red]" in printed
    assert json.loads(hitherto("list", "--json", PYTHONIOENCODING="cp1252").stdout)[0]["text"] == text


@pytest.mark.parametrize("command", ["--help", "list", "context"])
def test_simple_commands_import_nothing_heavy(memories, command):
    memories.store_verbatim([Statement("I keep bees")])
    arguments = [sys.executable, "-X", "importtime", "-m", "hitherto_desktop", command]
    report = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert imported.isdisjoint({"PySide6", "mcp", "numpy", "onnxruntime", "fastembed", "rich", "pydantic"})


def test_the_demo_runs_the_main_job_elsewhere(hitherto, home):
    printed = hitherto("demo", "--no-window").stdout
    assert printed.count("replaced: I use Postgres") == 3
    assert "refused." in printed and "said 3 times" in printed
    first, second = (line.partition(":")[2] for line in printed.splitlines() if "timeline on" in line)
    assert first == second
    assert not home.exists()
