"""A damaged store, a newer one, a full disk and crashes: a clear error each, and nothing lost."""

import json
import os
import random
import shutil
import subprocess
import sys

import pytest

from hitherto import Memories
from hitherto.doctor import examine
from hitherto.errors import StoreError
from hitherto.store import encryption, restore, snapshots
from hitherto.store.failures import DamagedStoreError, NewerStoreError
from tests.vault.homes import all_bytes, fill, overwrite, page_offsets, texts, texts_in


def problems(home):
    return [finding for finding in examine(home) if finding.level == "problem"]


@pytest.mark.parametrize("encrypted", [False, True])
@pytest.mark.parametrize("damage", ["emptied", "header", "label", "cut short", "log page", "other page"])
def test_a_damaged_store_is_left_alone_until_a_rebuild_saves_what_there_is(home, damage, encrypted):
    path = home / "memories.db"
    if encrypted:
        encryption.turn_on(home)
    with Memories.open(home) as memories:
        older = fill(memories, 60)
        snapshots.take(memories.parts.db)
        newer = fill(memories, 60)
        pages = {table: page_offsets(memories, table)[1] for table in ("changes", "memories")}
    {
        "emptied": lambda: path.write_bytes(b""),
        "header": lambda: overwrite(path, 0, random.Random(0).randbytes(4096)),
        "label": lambda: overwrite(path, 10, b"\xff\xff"),
        "cut short": lambda: os.truncate(path, path.stat().st_size - 8192),
        "log page": lambda: overwrite(path, pages["changes"], bytes(4096)),
        "other page": lambda: overwrite(path, pages["memories"], bytes(4096)),
    }[damage]()
    damaged = path.read_bytes()

    if damage != "log page":
        with pytest.raises(StoreError, match="hitherto doctor"):
            texts_in(home)
    (problem,) = problems(home)
    assert "damaged" in problem.message and "--rebuild" in problem.message
    assert path.read_bytes() == damaged

    restored = restore.rebuild(home)
    assert (restored.damaged / "memories.db").read_bytes() == damaged
    assert encryption.is_on(home) == encrypted
    if damage.endswith("page"):
        assert texts_in(home) == older | newer
    else:
        assert older <= texts_in(home) <= older | newer


def test_without_a_snapshot_a_rebuild_keeps_the_rest_of_the_log_and_never_makes_an_empty_store(home):
    with Memories.open(home) as memories:
        saved = fill(memories, 200)
        page = page_offsets(memories, "changes")[3]
    overwrite(home / "memories.db", page, b"\xff" * 4096)
    assert "Some changes could not be read." in restore.rebuild(home).sentences()
    assert 180 < len(texts_in(home) & saved) < 200

    shutil.rmtree(home / "snapshots")
    (home / "memories.db").write_text("Not a database at all, but it is somebody's file.")
    with pytest.raises(StoreError, match="no snapshot"):
        restore.rebuild(home)
    with pytest.raises(DamagedStoreError):
        Memories.open(home)


def test_a_process_that_met_the_damage_goes_on_after_a_restore(home):
    with Memories.open(home) as memories:
        saved = fill(memories, 60)
        snapshots.take(memories.parts.db)
        page = page_offsets(memories, "memories")[1]
    overwrite(home / "memories.db", page, bytes(4096))
    with Memories.open(home) as running:
        with pytest.raises(DamagedStoreError):
            texts(running)
        restore.restore(home)
        assert texts(running) == saved


@pytest.mark.parametrize(
    "slip",
    [
        "UPDATE memories SET text = 'I am someone else' WHERE n = 1",
        "DELETE FROM keywords WHERE rowid = 1",
        "DELETE FROM unembedded WHERE n = 1",
    ],
)
def test_the_doctor_finds_indexes_that_differ_from_the_log(memories, home, slip):
    saved = fill(memories, 3)
    memories.parts.db.run(slip)
    assert [problem.area for problem in problems(home)] == ["indexes"]
    restore.rebuild(home)
    assert texts(memories) == saved
    assert problems(home) == []


@pytest.mark.parametrize(("right", "garbled"), [("I know", "I knQw"), ("valid_from", "validQfrom")])
def test_damage_that_sqlite_cannot_see_is_mended_from_the_snapshot(memories, home, right, garbled):
    saved = fill(memories, 3)
    snapshots.take(memories.parts.db)
    saved |= fill(memories, 1)
    memories.parts.db.run("UPDATE changes SET body = replace(body, ?, ?) WHERE seq = 2", (right, garbled))
    assert problems(home)
    restore.rebuild(home)
    assert texts(memories) == saved


def test_the_doctor_command(hitherto, home):
    assert "no store" in hitherto("doctor").stdout
    assert not home.exists()
    with Memories.open(home) as memories:
        saved = fill(memories, 60)
        page = page_offsets(memories, "memories")[1]
    overwrite(home / "memories.db", page, bytes(4096))
    assert "--rebuild" in hitherto("doctor", ok=False).stdout
    findings = json.loads(hitherto("doctor", "--rebuild", "--json").stdout)
    assert {finding["level"] for finding in findings} == {"ok"}
    assert {"store", "indexes", "models", "sync", "snapshots"} <= {finding["area"] for finding in findings}
    assert texts_in(home) == saved


def test_a_newer_store_is_not_touched(home):
    with Memories.open(home) as memories:
        fill(memories, 2)
        snapshots.take(memories.parts.db)
        memories.parts.db.run("PRAGMA user_version = 999")
    before = all_bytes(home)
    for attempt in (Memories.open, encryption.turn_on, restore.restore, restore.rebuild):
        with pytest.raises(NewerStoreError, match="Update Hitherto"):
            attempt(home)
    assert "newer" in problems(home)[0].message
    assert all_bytes(home) == before


def test_a_store_that_cannot_grow(memories):
    saved = fill(memories, 5)
    db = memories.parts.db
    with pytest.raises(StoreError, match="is full"), db.connection():
        db.run("PRAGMA max_page_count = 1")
        fill(memories, 200)
    assert texts(memories) == saved


def test_a_real_full_disk(tmp_path):
    on_small_disk = [
        "unshare",
        "-Urm",
        "sh",
        "-c",
        'mount -t tmpfs -o size=8m small "$0" && "$@"',
        tmp_path / "disk",
    ]
    (tmp_path / "disk").mkdir()
    if (
        not shutil.which("unshare")
        or subprocess.run([*on_small_disk, "true"], capture_output=True).returncode
    ):
        pytest.skip("This system does not let a user mount a small disk.")
    subprocess.run(
        [*on_small_disk, sys.executable, "-m", "tests.vault.full_disk", tmp_path / "disk"], check=True
    )


@pytest.mark.skipif(not hasattr(os, "fork"), reason="It forks.")
def test_killed_at_random_moments():
    work = ["write", "import", "sync", "compaction", "erase", "encryption", "snapshot", "restore"]
    command = [sys.executable, "-m", "benchmarks.crashes", "--kills", "16", "--work", *work]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "every acknowledged write" in done.stdout, done.stderr
