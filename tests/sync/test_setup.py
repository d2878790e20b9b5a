import shutil

import pytest

from hitherto_sync import Fault, FolderError, PassphraseError, SyncError, SyncState
from tests.sync.devices import ANOTHER, PASSPHRASE, bytes_under, decrypted, snapshot


def test_joining_unites_both_sides_and_the_folder_shows_nothing(laptop, folder):
    one, two = laptop(), laptop()
    one.write(*(f"Fact number {number}" for number in range(400)))
    two.write("I keep bees")
    one.sync.init(folder, PASSPHRASE)
    reports = []
    two.sync.join(folder, PASSPHRASE, lambda done, total: reports.append((done, total)))
    one.sync.exchange()
    assert one.texts() == two.texts()
    assert len(one.texts()) == 401
    assert reports[-1][0] == reports[-1][1] > 0
    assert b"bees" not in bytes_under(folder)
    assert PASSPHRASE.encode() not in bytes_under(one.memories.home)


def test_a_device_is_listed_as_soon_as_it_joins(pair):
    devices = pair[0].sync.status().devices
    assert [device.this_device for device in devices] == [False, True]
    assert all(device.name != device.id for device in devices)


def test_a_wrong_passphrase_writes_nothing(pair, laptop, folder):
    stranger, before = laptop(), snapshot(folder)
    stranger.write("I keep bees")
    with pytest.raises(PassphraseError, match="does not open"):
        stranger.sync.join(folder, ANOTHER)
    assert snapshot(folder) == before
    assert stranger.sync.status().state is SyncState.OFF


def test_creating_and_joining_are_not_mistaken_for_each_other(pair, laptop, folder, tmp_path):
    (empty := tmp_path / "empty").mkdir()
    with pytest.raises(SyncError, match="already holds"):
        laptop().sync.init(folder, PASSPHRASE)
    with pytest.raises(SyncError, match="no usable Hitherto key"):
        laptop().sync.join(empty, PASSPHRASE)
    with pytest.raises(SyncError, match="already syncs"):
        pair[0].sync.init(empty, PASSPHRASE)
    assert not any(empty.iterdir())


def test_a_damaged_key_file_is_not_blamed_on_the_passphrase(pair, laptop, folder):
    (key_file,) = folder.glob("*.hkey")
    key_file.write_bytes(key_file.read_bytes()[:-5])
    with pytest.raises(SyncError, match="damaged"):
        laptop().sync.join(folder, PASSPHRASE)
    assert not pair[0].sync.exchange().status.problems
    assert laptop().sync.join(folder, PASSPHRASE).status.state is SyncState.OK


def test_unsafe_folders_and_weak_passphrases_are_refused(laptop, folder, tmp_path):
    one = laptop()
    home = one.memories.home
    for place in (home, home.parent, home / "inside", home / ".." / home.name, ""):
        with pytest.raises(SyncError):
            one.sync.init(place, PASSPHRASE)
    with pytest.raises(FolderError, match="cannot be created"):
        one.sync.init(tmp_path / "Dropbx" / "Hitherto", PASSPHRASE)
    with pytest.raises(PassphraseError):
        one.sync.init(folder, "password1")
    assert not one.sync.enabled
    assert not folder.exists()


def test_a_folder_full_of_other_things_gets_a_subfolder(laptop, folder):
    folder.mkdir()
    (folder / "taxes.pdf").write_bytes(b"%PDF")
    laptop().sync.init(folder, PASSPHRASE)
    assert laptop().sync.join(folder, PASSPHRASE).status.folder == folder / "Hitherto"
    assert sorted(path.name for path in folder.iterdir()) == ["Hitherto", "taxes.pdf"]


def test_a_new_passphrase_pauses_the_others_until_they_have_it(pair, laptop, folder):
    one, two = pair
    old_keys = one.keys()
    two.write("Sent before the change")
    two.sync.exchange()
    two.write("Written while paused")
    one.sync.change_passphrase(ANOTHER)
    assert decrypted(folder, one.keys()[:1])  # Every pack opens with the new key alone.
    assert not any(key in bytes_under(folder) for key in old_keys)

    before = snapshot(folder)
    assert two.sync.exchange().status.state is SyncState.NEEDS_PASSPHRASE
    assert snapshot(folder) == before
    for outdated in (PASSPHRASE, one.code):
        with pytest.raises(PassphraseError):
            laptop().sync.join(folder, outdated)
    with pytest.raises(SyncError, match="paused"):
        two.sync.change_passphrase(ANOTHER)

    two.sync.unlock(ANOTHER)
    one.sync.exchange()
    assert one.texts() == two.texts() == ["Sent before the change", "Written while paused"]


def test_deleting_the_new_key_file_does_not_bring_the_old_key_back(pair, folder):
    one, two = pair
    one.sync.change_passphrase(ANOTHER)
    two.sync.exchange()
    next(folder.glob("*.hkey")).unlink()
    assert two.sync.exchange().status.state is SyncState.NEEDS_PASSPHRASE
    assert two.sync.unlock(ANOTHER).status.state is SyncState.OK


def test_a_lost_laptop_cannot_erase_and_its_files_are_kept_for_the_owner(pair, folder, tmp_path):
    one, lost = pair
    memory_id = one.write("I keep bees")
    one.sync.exchange()
    lost.sync.exchange()
    lost.sync.move(shutil.copytree(folder, tmp_path / "its own copy"))
    one.sync.change_passphrase(ANOTHER)

    lost.memories.erase(memory_id)
    lost.sync.exchange()
    shutil.copytree(tmp_path / "its own copy", folder, dirs_exist_ok=True)
    one.sync.exchange()
    assert one.texts() == ["I keep bees"]
    assert set(one.faults()) == {Fault.EARLIER_KEY}

    assert not one.sync.exchange(accept_earlier=True).status.problems
    assert one.texts() == []


def test_the_recovery_code_opens_the_folder_once(pair, laptop, folder):
    one, _ = pair
    one.write("I keep bees")
    one.sync.exchange()
    new = laptop()
    code = new.sync.recover(folder, one.code.lower(), ANOTHER)
    assert new.texts() == ["I keep bees"]
    with pytest.raises(PassphraseError):
        laptop().sync.recover(folder, one.code, ANOTHER)
    assert laptop().sync.join(folder, code).received


def test_moving_empties_the_old_folder_and_tells_the_others(pair, laptop, folder, tmp_path):
    one, two = pair
    one.write("I keep bees")
    one.sync.move(new := tmp_path / "elsewhere")
    two.write("I row")
    assert two.sync.exchange().status.state is SyncState.MOVED
    assert not list(folder.glob("*.hpack"))
    with pytest.raises(SyncError, match="moved away"):
        laptop().sync.join(folder, PASSPHRASE)
    for wrong in (folder, tmp_path / "mistyped"):
        with pytest.raises(SyncError, match="does not hold it"):
            two.sync.move(wrong)
    two.sync.move(new)
    one.sync.exchange()
    assert one.texts() == two.texts() == ["I keep bees", "I row"]

    assert one.sync.move(folder).status.state is SyncState.OK
    assert laptop().sync.join(folder, PASSPHRASE).received


def test_a_folder_that_was_relocated_is_followed_without_a_write(pair, folder, tmp_path):
    before = snapshot(folder)
    folder.rename(new := tmp_path / "relocated")
    assert pair[0].sync.move(new).status.state is SyncState.OK
    assert snapshot(new) == before
    assert not folder.exists()


def test_moving_into_somebody_elses_folder_is_refused(pair, laptop, folder, tmp_path):
    laptop().sync.init(tmp_path / "theirs", ANOTHER)
    with pytest.raises(SyncError, match="another key"):
        pair[0].sync.move(tmp_path / "theirs")
    assert pair[0].sync.status().folder == folder


def test_leaving_sends_the_rest_and_keeps_the_memories_but_not_the_key(pair):
    one, two = pair
    (key,) = one.keys()
    one.write("I keep bees")
    one.sync.leave()
    two.sync.exchange()
    assert one.texts() == two.texts() == ["I keep bees"]
    assert one.sync.status().state is SyncState.OFF
    assert key.hex().encode() not in bytes_under(one.memories.home)


def test_status_does_not_claim_to_be_in_step_while_packs_wait(pair):
    one, two = pair
    one.write("I keep bees")
    assert one.sync.status().summary == "1 change to send."
    one.sync.flush()
    assert two.sync.status(look=True).summary == "1 file to read."
    assert two.sync.exchange().status.summary == "In step with the folder."
