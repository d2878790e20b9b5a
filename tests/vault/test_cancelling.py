"""Long work on the store's files can be cancelled at any of its checks, and then has changed nothing."""

from contextlib import suppress
from itertools import count

import pytest

from hitherto import Memories, doctor
from hitherto.errors import CancelledError
from hitherto.stopping import stoppable
from hitherto.store import connections, encryption, restore, snapshots
from tests.vault.homes import fill, texts, write

WORK = {
    "encrypt": lambda memories, progress: encryption.turn_on(memories.home, progress),
    "decrypt": lambda memories, progress: encryption.turn_off(memories.home, progress),
    "restore": lambda memories, progress: restore.restore(memories.home, 1, progress),
    "rebuild": lambda memories, progress: restore.rebuild(memories.home, progress),
    "check": lambda memories, progress: doctor.examine(memories.home, progress),
    "snapshot": lambda memories, _: memories.take_snapshot(),
}


def state(memories, keychain):
    home = memories.home
    return (
        texts(memories),
        encryption.is_on(home),
        {path.name: path.read_bytes() for path in snapshots.all_files(home)},
        sorted(path.name for path in home.iterdir() if path.is_dir()),
        sorted(keychain.iterdir()),
    )


@pytest.mark.parametrize("name", WORK)
def test_cancelling_at_any_point_changes_nothing(name, home, keychain, monkeypatch):
    monkeypatch.setattr(connections, "_STEPS_PER_CHECK", 150)
    with Memories.open(home) as memories:
        fill(memories, 30)
        memories.take_snapshot()
        write(memories, "I keep bees")
        if name == "decrypt":
            encryption.turn_on(home)
        before = state(memories, keychain)
        for attempt in count():
            calls = count()

            def check(*_, calls=calls, patience=int(1.7**attempt) - 1):
                if next(calls) >= patience:
                    raise CancelledError

            with suppress(CancelledError), stoppable(check):
                WORK[name](memories, check)
                break
            assert state(memories, keychain) == before
        assert attempt > 2
        assert ("I keep bees" in texts(memories)) == (name != "restore")
        assert encryption.is_on(home) == (name == "encrypt")
    assert not [finding for finding in doctor.examine(home) if finding.level == "problem"]
