import json
from datetime import timedelta

import pytest

from hitherto import Memories
from hitherto.errors import NotFoundError
from hitherto.mcp.assistants import Assistants
from hitherto.model import Grant
from hitherto.store import encryption, migrations, restore, snapshots
from hitherto.store.failures import DamagedStoreError, NewerStoreError
from hitherto.times import now
from hitherto_sync import Sync
from tests.vault.homes import PASSPHRASE, all_bytes, fill, overwrite, page_offsets, texts, texts_in, write


def test_one_a_day_if_something_changed_and_only_the_last_seven(memories, home, monkeypatch):
    def chores_on(day):
        monkeypatch.setattr(snapshots, "now", lambda: now() + timedelta(days=day))
        memories.do_chores()
        return [snapshot.number for snapshot in snapshots.listed(home)]

    assert chores_on(0) == []
    fill(memories, 1)
    assert chores_on(0) == [1]
    assert chores_on(1) == [1]
    fill(memories, 1)
    assert chores_on(0) == [1]
    for day in (4000, *range(1, 8)):  # A clock that was once years ahead stops nothing.
        fill(memories, 1)
        numbers = chores_on(day)
    assert numbers == [9, 8, 7, 6, 5, 4, 3]


def test_someone_who_only_uses_commands_gets_snapshots_and_can_restore(hitherto, home):
    with Memories.open(home) as memories:
        write(memories, "I keep axolotls")
    hitherto("list")
    assert [each["kind"] for each in json.loads(hitherto("snapshot", "list", "--json").stdout)] == ["daily"]
    (home / "memories.db").unlink()
    assert "missing" in hitherto("list", ok=False).stderr
    assert "1 memory" in hitherto("snapshot", "restore", "--yes").stdout
    with Memories.open(home) as memories:
        assert texts(memories) == {"I keep axolotls"}
        assert memories.backlog() == 0


def test_a_migration_is_preceded_by_a_snapshot_that_the_new_format_restores(home):
    with Memories.open(home) as running:
        saved = fill(running, 2)
        migrations.MIGRATIONS.append(lambda connection: connection.execute("ALTER TABLE reads ADD why"))
        try:
            with Memories.open(home) as memories:
                (snapshot,) = snapshots.listed(home)
                assert snapshot.kind == "migration"
                fill(memories, 1)
                restore.restore(home, snapshot.number)
                assert texts(memories) == saved
                assert memories.parts.db.rows("SELECT why FROM reads") == []
        finally:
            migrations.MIGRATIONS.pop()
        with pytest.raises(NewerStoreError):
            fill(running, 1)


@pytest.mark.parametrize("encrypted", [False, True])
def test_going_back_can_itself_be_undone(memories, home, encrypted):
    old = memories.remember("I use Postgres", written_at=now() - timedelta(days=9)).memory
    new = memories.remember("I migrated to ClickHouse", replaces=old.id).memory
    timeline = memories.history(new.id)
    snapshot = snapshots.take(memories.parts.db)
    if encrypted:
        encryption.turn_on(home)
    later = fill(memories, 2)

    replaced = restore.restore(home, snapshot.number).replaced
    assert texts(memories) == {new.text}
    assert memories.history(new.id) == timeline
    assert memories.recall("which database?")[0].memory.id == new.id

    restore.restore(home, replaced.number)
    assert texts(memories) == {new.text, *later}
    assert encryption.is_on(home) == encrypted
    with pytest.raises(NotFoundError, match="no snapshot 99"):
        restore.restore(home, 99)


@pytest.mark.parametrize("destroyed", [False, True])
def test_grants_tokens_and_sync_keys_stay_as_they_were_last(home, tmp_path, destroyed):
    with Memories.open(home) as memories:
        saved = fill(memories, 2)
        Sync(memories).init(tmp_path / "cloud", PASSPHRASE)
        snapshots.take(memories.parts.db)
        saved |= fill(memories, 2)
        Sync(memories).change_passphrase("otter lantern quince saddle")
        memories.grants.set("Cursor", Grant(read_only=True))
        token = Assistants(memories).issue_token("Zed")
        memories.do_chores()
        Assistants(memories).forget("Zed")
    if destroyed:
        (home / "memories.db").write_bytes(b"")
    restore.restore(home, 1)
    with Memories.open(home) as memories:
        assert memories.grants.get("Cursor").read_only
        assert Assistants(memories).holder_of(token) is None
        assert Sync(memories).exchange().received >= 2
        assert texts(memories) == saved


def test_a_category_that_must_never_be_stored_stays_so(memories, home):
    snapshots.take(memories.parts.db)
    memories.categories.edit("health", never_store=True)
    restore.restore(home)
    assert memories.categories.get("health").never_store


@pytest.mark.parametrize("destroyed", [False, True])
def test_what_was_erased_stays_erased_even_when_a_backup_brings_it_again(home, destroyed):
    with Memories.open(home) as memories:
        before, _ = write(memories, "I keep axolotls", "I like tea")
        snapshots.take(memories.parts.db)
        (after,) = write(memories, "I sold the axolotls")
        backup = [change for _, change in memories.log.read()]
        memories.erase([before, after])
    if destroyed:
        (home / "memories.db").unlink()
    restore.restore(home, 1)
    with Memories.open(home) as memories:
        memories.log.receive(backup)
        assert texts(memories) == {"I like tea"}
    assert b"axolotl" not in all_bytes(home)


def test_a_damaged_log_pushes_no_snapshot_out(home):
    with Memories.open(home) as memories:
        fill(memories, 100)
        page = page_offsets(memories, "changes")[2]
    overwrite(home / "memories.db", page, bytes(4096))
    with Memories.open(home) as memories, pytest.raises(DamagedStoreError):
        snapshots.take(memories.parts.db)
    assert snapshots.listed(home) == []


def test_a_damaged_snapshot_is_passed_over(memories, home):
    saved = fill(memories, 50)
    snapshots.take(memories.parts.db)
    fill(memories, 50)
    newest = snapshots.take(memories.parts.db)
    overwrite(newest.path, newest.size // 2 // 4096 * 4096, bytes(4096))
    with pytest.raises(DamagedStoreError):
        restore.restore(home, newest.number)
    assert restore.restore(home).snapshot.number == 1
    assert texts_in(home) == saved
