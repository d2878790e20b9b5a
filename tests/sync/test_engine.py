import os
import shutil
import threading
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import pytest

from benchmarks.sync_simulation import simulate
from hitherto import Memories
from hitherto_sync import Fault, FolderError, Sync, SyncState, compaction, crypto, packs
from hitherto_sync.folder import Folder, Listing, is_placeholder
from hitherto_sync.membership import Membership
from tests.sync.devices import ANOTHER, PASSPHRASE, bytes_under, decrypted, snapshot


def publish(laptop, folder, text):
    """Returns the memory's id and the pack that holds it."""
    before = set(folder.iterdir())
    memory_id = laptop.write(text)
    laptop.background_round()
    (pack,) = set(folder.iterdir()) - before
    return memory_id, pack


@pytest.mark.parametrize("seed", range(20))
def test_devices_converge_through_every_mishap(seed):
    simulate(seed, Counter())


def test_an_idle_round_writes_nothing_anywhere(pair, folder):
    one, _ = pair
    before = snapshot(folder)
    log = (one.memories.home / "memories.db-wal").read_bytes()
    one.background_round(minutes_later=600)
    one.sync.exchange()
    assert snapshot(folder) == before
    assert (one.memories.home / "memories.db-wal").read_bytes() == log


def test_an_emptied_folder_deletes_nothing_and_is_refilled_after_a_while(pair, laptop, folder):
    one, two = pair
    publish(one, folder, "I keep bees")
    two.background_round()
    for path in folder.iterdir():
        path.unlink()
    two.background_round()
    two.background_round(minutes_later=1)
    assert not any(folder.iterdir())
    two.background_round(minutes_later=5)
    (new := laptop()).sync.join(folder, PASSPHRASE)
    assert new.texts() == two.texts() == ["I keep bees"]


def test_an_absent_folder_is_awaited_and_never_recreated(pair, folder, tmp_path):
    one, two = pair
    folder.rename(tmp_path / "away")
    one.write("I keep bees")
    status = one.sync.flush()
    assert (status.state, status.unsent) == (SyncState.WAITING, 1)
    with pytest.raises(FolderError, match="not there"):
        one.sync.exchange()
    assert not folder.exists()
    (tmp_path / "away").rename(folder)
    assert one.sync.flush().state is SyncState.OK
    assert two.sync.exchange().received == 1


def test_an_empty_mount_point_is_not_an_emptied_folder(pair, folder):
    one, _ = pair
    member = Membership.require(one.memories)
    replace(member, folder=replace(member.folder, mount=folder)).save(one.memories)
    shutil.rmtree(folder)
    folder.mkdir()
    with pytest.raises(FolderError):
        one.sync.exchange()
    assert not any(folder.iterdir())


def test_a_placeholder_is_neither_missing_nor_read(pair, folder):
    one, two = pair
    _, pack = publish(one, folder, "I keep bees")
    data = pack.read_bytes()
    pack.rename(stub := folder / f".{pack.name}.icloud")
    assert one.sync.exchange().sent == 0
    assert two.sync.exchange().received == 0
    assert (one.faults(), two.faults()) == ([], [Fault.NOT_DOWNLOADED])
    stub.unlink()
    pack.write_bytes(data)
    assert two.sync.exchange().received == 1
    assert is_placeholder(SimpleNamespace(st_flags=0x40000000))
    assert is_placeholder(SimpleNamespace(st_file_attributes=0x400020))
    assert not is_placeholder(pack.stat())


def test_bad_files_are_shown_kept_and_block_nothing(pair, folder):
    one, two = pair
    _, partial = publish(one, folder, "I keep bees")
    whole = partial.read_bytes()
    _, renamed = publish(one, folder, "I row")
    partial.write_bytes(whole[:900])
    renamed.rename(renamed.with_stem(f"{renamed.stem} (conflicted copy)"))
    malformed = packs.seal(one.keys()[0], b'{"id":"1"}\n')
    for data in (packs.seal(bytes(32), b"{}\n"), packs.MAGIC + b"\x02 later", malformed):
        (folder / f"{crypto.digest(data)}.hpack").write_bytes(data)
    (folder / "notes.txt").write_text("not ours")
    (folder / "directory.hpack").mkdir()
    names = set(folder.iterdir())

    two.sync.exchange()
    assert two.texts() == ["I row"]
    assert two.faults() == [Fault.DAMAGED, Fault.DAMAGED, Fault.NEWER_FORMAT, Fault.UNKNOWN_KEY]
    assert set(folder.iterdir()) == names
    partial.write_bytes(whole)
    two.background_round()
    assert two.texts() == ["I keep bees", "I row"]


def test_silent_damage_is_found_and_repaired(pair, folder):
    one, two = pair
    _, pack = publish(one, folder, "I keep bees")
    was, data = pack.stat(), bytearray(pack.read_bytes())
    data[10] ^= 1  # In the key id, where it could pass for another key.
    pack.write_bytes(data)
    os.utime(pack, ns=(was.st_atime_ns, was.st_mtime_ns))
    assert one.sync.exchange().sent == 1
    two.sync.exchange()
    assert (two.texts(), two.faults()) == (["I keep bees"], [Fault.DAMAGED])


def test_erase_reaches_the_folder_at_once_and_every_store(pair, folder):
    one, two = pair
    memory_id = one.write("I row", "My locker code is zebra-42")
    one.sync.exchange()
    two.sync.exchange()
    two.memories.edit(memory_id, "My locker code is zebra-43")
    two.sync.exchange()  # The erasing device has not read this pack.
    one.memories.erase(memory_id)
    assert one.sync.status().erase_incomplete
    assert not one.sync.flush().erase_incomplete
    assert "zebra" not in decrypted(folder, one.keys())
    two.background_round()
    for each in pair:
        assert each.texts() == ["I row"]
        assert b"zebra" not in bytes_under(each.memories.home)


def test_a_pack_that_comes_back_after_an_erase_is_rewritten_by_anyone(pair, folder):
    one, two = pair
    memory_id, pack = publish(one, folder, "My locker code is zebra-42")
    data = pack.read_bytes()
    one.memories.erase(memory_id)
    one.sync.flush()
    pack.write_bytes(data)
    assert two.background_round().erase_incomplete
    assert not two.background_round(minutes_later=3).erase_incomplete
    assert "zebra" not in decrypted(folder, two.keys())
    assert b"zebra" not in bytes_under(two.memories.home)


def test_an_erase_is_incomplete_while_a_file_cannot_be_read(pair, folder):
    one, _ = pair
    memory_id, pack = publish(one, folder, "My locker code is zebra-42")
    (damaged := folder / "copy.hpack").write_bytes(pack.read_bytes()[:-1])
    one.memories.erase(memory_id)
    assert one.sync.flush().erase_incomplete
    damaged.unlink()
    assert not one.background_round().erase_incomplete


def test_what_a_killed_writer_left_is_swept_up(pair, folder):
    one, _ = pair
    own = folder / f"~hitherto-{Membership.require(one.memories).folder.writer}-1.tmp"
    in_progress = folder / "~hitherto-other-1.tmp"
    own.touch(), in_progress.touch()
    one.background_round()
    assert (own.exists(), in_progress.exists()) == (False, True)


def test_compaction_keeps_the_folder_small_and_carries_unknown_kinds(pair, laptop, folder):
    one, two = pair
    ((_, known),) = list(one.memories.log.read())[:1]
    later = {**known, "id": "from-a-later-version", "kind": "hologram", "target": "x", "body": {"depth": 3}}
    one.memories.log.receive([later])
    for number in range(150):
        pair[number % 2].write(f"Fact {number}")
        pair[number % 2].background_round()
        assert len(list(folder.iterdir())) <= compaction.FEWEST_TO_MERGE + 1
    (new := laptop()).sync.join(folder, PASSPHRASE)
    assert len(new.texts()) == 150
    assert new.memories.log.get([later["id"]]) == [later]
    assert two.sync.status().unsent == 0


def test_a_clock_years_ahead_is_a_warning_and_loses_nothing(pair, monkeypatch):
    one, two = pair
    with monkeypatch.context() as patch:
        patch.setattr("hitherto.store.log.now", lambda: datetime(2099, 6, 1, tzinfo=UTC))
        one.write("I keep bees")
    one.sync.exchange()
    (warning,) = two.sync.exchange().status.warnings
    assert "2099" in warning
    assert two.texts() == ["I keep bees"]


def test_a_malformed_change_does_not_hold_back_its_neighbours(pair, folder):
    one, two = pair
    one.write("I keep bees")
    *_, (_, good) = one.memories.log.read()
    ((_, lines),) = packs.batches([{**good, "id": "bad", "rank": 9}, good])
    (folder / "mixed.hpack").write_bytes(packs.seal(one.keys()[0], lines))
    two.sync.exchange()
    assert (two.texts(), two.faults()) == (["I keep bees"], [Fault.DAMAGED])


def test_a_file_that_resists_deletion_is_replaced_only_once(pair, folder, monkeypatch):
    one, _ = pair
    memory_id, stuck = publish(one, folder, "My locker code is zebra-42")
    unlink = Path.unlink

    def refuse(path, missing_ok=False):
        if path == stuck:
            raise PermissionError(13, "In use")
        unlink(path, missing_ok)

    one.memories.erase(memory_id)
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", refuse)
        assert "In use" in one.sync.flush().summary
        before = snapshot(folder)
        assert one.sync.flush().erase_incomplete
        assert snapshot(folder) == before
    assert not one.sync.flush().erase_incomplete
    assert not stuck.exists()


def test_nothing_is_sent_while_a_new_key_file_is_in_the_cloud(pair, folder):
    one, two = pair
    one.sync.change_passphrase(ANOTHER)
    (key_file,) = folder.glob("*.hkey")
    key_file.rename(folder / f".{key_file.name}.icloud")
    two.write("I keep bees")
    status = two.sync.flush()
    assert (status.state, status.unsent) == (SyncState.WAITING, 1)
    assert not one.sync.exchange().status.problems


def test_a_folder_that_hangs_does_not_hang_a_command(pair, monkeypatch):
    one, released = pair[0], threading.Event()
    one.write("I keep bees")
    with monkeypatch.context() as patch:
        patch.setattr("hitherto_sync.sync._STALLED_SECONDS", 0.1)
        patch.setattr(Folder, "listing", lambda folder: released.wait(60) and Listing())
        assert one.sync.flush().unsent == 1
        released.set()
    assert one.sync.exchange().status.unsent == 0


def test_a_copied_home_leaves_the_originals_unfinished_file_alone(tmp_path, pair, folder):
    one, _ = pair
    in_progress = folder / f"~hitherto-{Membership.require(one.memories).folder.writer}-1.tmp"
    in_progress.write_bytes(b"half")
    with Memories.open(shutil.copytree(one.memories.home, tmp_path / "copy")) as copy:
        Sync(copy).exchange()
    assert in_progress.exists()
