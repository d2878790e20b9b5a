import json

from tests.formats.samples import chatgpt_export, day, write


def test_preview_import_and_undo(hitherto, tmp_path):
    path = chatgpt_export(tmp_path / "export.zip", ("I am allergic to peanuts", day(2023)))
    assert "1 Jan 2023  I am allergic to peanuts" in hitherto("import", path, "--dry-run").stdout
    report = json.loads(hitherto("import", path, "--json").stdout)
    assert (report["added"], report["pending"], report["unreadable"]) == (1, 1, 0)
    hitherto("undo", report["action"])
    assert json.loads(hitherto("list", "--state", "pending", "--json").stdout) == []


def test_a_paste_goes_in_and_a_backup_moves_it(hitherto, tmp_path):
    hitherto("import", "-", "--verbatim", stdin="Office in Đà Nẵng\n")
    backup = write(tmp_path / "backup", hitherto("export", "-", PYTHONIOENCODING="cp1252").stdout)
    other = tmp_path / "other"
    assert hitherto("import", backup, HITHERTO_HOME=other).stdout.startswith("1 added")
    assert "] Office in Đà Nẵng" in hitherto("export", "-", "--format", "prompt", HITHERTO_HOME=other).stdout


def test_an_unknown_file_fails_with_what_is_understood(hitherto, tmp_path):
    assert "Hitherto reads" in hitherto("import", write(tmp_path / "a.json", {"a": 1}), ok=False).stderr


def test_a_backup_erases_nothing_here_without_a_yes(hitherto, new_store, tmp_path):
    there = new_store()
    kept = there.remember("I play the cello").memory
    there.export(backup := tmp_path / "backup.jsonl")
    hitherto("import", backup)
    there.erase([kept.id])
    there.export(backup)
    assert "erases 1 memory for good" in hitherto("import", backup, stdin="", ok=False).stderr
    assert "cello" in hitherto("list").stdout
    hitherto("import", backup, "--yes")
    assert "cello" not in hitherto("list").stdout
