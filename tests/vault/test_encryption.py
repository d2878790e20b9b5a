import asyncio
import json
import os
import shutil
import sys
import threading

import apsw
import pytest
from mcp import Client, StdioServerParameters

from hitherto import Memories
from hitherto.errors import InvalidInputError
from hitherto.keychain import KeychainError
from hitherto.store import encryption, keys, pool, restore, snapshots
from hitherto.store.failures import BusyStoreError, KeyMissingError
from tests.vault.homes import all_bytes, fill, overwrite, texts, texts_in, write


def empty(keychain):
    for entry in keychain.iterdir():
        entry.unlink()


def test_no_file_holds_plain_text_and_switching_off_loses_nothing(home):
    with Memories.open(home) as memories:
        write(memories, "I keep axolotls")
        snapshots.take(memories.parts.db)
    overwrite(home / "memories.db", 0, b"rubbish")
    damaged_bytes = (home / "memories.db").read_bytes()
    aside = restore.restore(home).damaged
    restore.restore(home, 1)
    with Memories.open(home) as memories:
        encryption.turn_on(home)
        write(memories, "I breed axolotls")
        snapshots.take(memories.parts.db)
        assert b"axolotl" not in all_bytes(home)
        assert encryption.is_on(home)

        encryption.turn_off(home)
        assert texts(memories) == {"I keep axolotls", "I breed axolotls"}
    assert not any(map(keys.label_of, [home / "memories.db", *snapshots.all_files(home)]))
    assert (aside / "memories.db").read_bytes() == damaged_bytes


def test_the_copy_that_a_crash_left_half_decrypted_goes_at_the_next_start(home):
    encryption.turn_on(home)
    (home / "unfinished").mkdir()
    (home / "unfinished" / "memories.db").write_text("I keep axolotls")
    Memories.open(home).close()
    assert b"axolotl" not in all_bytes(home)


def test_a_store_can_be_created_encrypted_in_a_folder_with_an_awkward_name(tmp_path):
    home = tmp_path / "Zoë's 100% #1 & key=x"
    code = encryption.turn_on(home)
    with Memories.open(home) as memories:
        memories.remember("I am allergic to penicillin")
        assert memories.recall("allergies")[0].memory.text == "I am allergic to penicillin"
        assert b"penicillin" not in all_bytes(home)
    assert encryption.turn_on(home) == encryption.recovery_code(home) == code
    assert code.encode() not in all_bytes(home)


@pytest.mark.skipif(os.name != "posix", reason="Modes are POSIX's.")
def test_all_files_are_private(memories, home):
    fill(memories, 1)
    snapshots.take(memories.parts.db)
    encryption.turn_on(home)
    restore.restore(home)
    fill(memories, 1)
    assert [path for path in home.rglob("*") if path.stat().st_mode & 0o077] == []


def test_a_missing_key_changes_nothing_and_the_code_brings_it_back(home, keychain):
    code = encryption.turn_on(home)
    with Memories.open(home) as memories:
        saved = fill(memories, 3)
        snapshots.take(memories.parts.db)
    before = all_bytes(home)
    empty(keychain)
    for attempt in (Memories.open, encryption.turn_on, encryption.turn_off, restore.restore, restore.rebuild):
        with pytest.raises(KeyMissingError, match="recovery code"):
            attempt(home)
    for wrong, cause in (("hello", "not a recovery code"), (keys.Key.new().code, "not this store's")):
        with pytest.raises(InvalidInputError, match=cause):
            encryption.unlock(home, wrong)
    assert all_bytes(home) == before

    assert encryption.unlock(home, f" {code.lower().replace('-', ' ').replace('o', '0')}\n")
    assert texts_in(home) == saved


def test_without_a_keychain_only_the_code_opens_it(home, keychain, monkeypatch):
    code = encryption.turn_on(home)
    shutil.rmtree(keychain)
    with pytest.raises(KeyMissingError, match="missing or locked"):
        Memories.open(home)
    with monkeypatch.context() as scope:
        scope.setenv(keys.CODE_VARIABLE, code)
        assert texts_in(home) == set()
    assert not encryption.unlock(home, code)
    assert texts_in(home) == set()


def test_nothing_is_encrypted_unless_the_keychain_keeps_the_key(memories, home, monkeypatch):
    import keyring.backends.null

    monkeypatch.setattr(keyring.core, "_keyring_backend", keyring.backends.null.Keyring())
    with pytest.raises(KeychainError):
        encryption.turn_on(home)
    assert not encryption.is_on(home)


def test_busy_threads_lose_no_write_while_it_is_switched(memories, home):
    saved, stop = set(), threading.Event()

    def keep_writing():
        while not stop.wait(0.01):
            saved.update(fill(memories, 1))

    writers = [threading.Thread(target=keep_writing) for _ in range(3)]
    for writer in writers:
        writer.start()
    try:
        for switch in (encryption.turn_on, encryption.turn_off, encryption.turn_on):
            switch(home)
            saved.update(fill(memories, 1))
    finally:
        stop.set()
        for writer in writers:
            writer.join()
    assert len(saved) > 3
    assert texts_in(home) == saved


def test_a_running_mcp_server_goes_on_working(home):
    async def session():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "hitherto_desktop", "mcp"], env=dict(os.environ)
        )
        async with Client(server) as client:
            await client.call_tool("remember", {"memory": ["I am allergic to penicillin"]})
            await asyncio.to_thread(encryption.turn_on, home)
            await client.call_tool("remember", {"memory": ["My sister lives in Trondheim"]})
            assert b"penicillin" not in (held := all_bytes(home)) and b"Trondheim" not in held
            return await client.call_tool("recall", {"query": "allergies"})

    assert "penicillin" in asyncio.run(session()).content[0].text
    assert len(texts_in(home)) == 2


def test_a_program_that_will_not_let_go_stops_the_switch(memories, home, monkeypatch):
    saved = fill(memories, 2)
    with monkeypatch.context() as scope, memories.parts.db.reading(), pytest.raises(BusyStoreError):
        scope.setattr(pool, "_CLAIM_SECONDS", 0.3)
        encryption.turn_on(home)
    foreign = apsw.Connection(str(home / "memories.db"))
    foreign.pragma("user_version")
    with pytest.raises(BusyStoreError):
        encryption.turn_on(home)
    foreign.close()
    assert not encryption.is_on(home)
    assert texts(memories) == saved


def test_the_commands(hitherto, home, keychain):
    code = json.loads(hitherto("encryption", "on", "--json").stdout)["recovery_code"]
    with Memories.open(home) as memories:
        write(memories, "I keep axolotls")
    empty(keychain)
    assert "hitherto encryption unlock" in hitherto("list", ok=False).stderr
    hitherto("encryption", "unlock", stdin=code)
    assert "axolotls" in hitherto("list").stdout
    assert code in hitherto("encryption", "code").stdout
    hitherto("encryption", "off", "--yes")
    assert json.loads(hitherto("encryption", "status", "--json").stdout) == {"encrypted": False}
