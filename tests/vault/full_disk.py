"""Run on a small disk of its own, which it fills."""

import sys
from contextlib import suppress
from pathlib import Path

import pytest

from hitherto import Memories
from hitherto.errors import StoreError
from hitherto.store import encryption, restore, snapshots
from tests.vault.homes import all_bytes, fill, texts, texts_in, write


def fill_up(filler):
    with suppress(OSError), filler.open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def main(disk):
    home, filler = disk / "home", disk / "filler"
    with Memories.open(home) as memories:
        saved = fill(memories, 300)
        doomed = write(memories, "I keep axolotls")
        snapshots.take(memories.parts.db)
    with Memories.open(home) as memories:
        for attempt in (
            lambda: fill(memories, 1),
            lambda: memories.erase(doomed),
            lambda: snapshots.take(memories.parts.db),
        ):
            fill_up(filler)
            with pytest.raises(StoreError, match="is full"):
                attempt()
            assert texts(memories) >= saved
    for attempt in (encryption.turn_on, restore.restore, restore.rebuild):
        for room in (0, 200_000):
            fill_up(filler)
            with filler.open("r+b") as file:
                file.truncate(filler.stat().st_size - room)
            with pytest.raises(StoreError, match="is full"):
                attempt(home)
    fill_up(filler)
    with pytest.raises(StoreError, match="is full"):
        Memories.open(disk / "another")

    # Room for the erase itself, but not for rewriting the store.
    with filler.open("r+b") as file:
        file.truncate(filler.stat().st_size - 300_000)
    with Memories.open(home) as memories:
        with pytest.raises(StoreError, match=r"not yet from the disk.*is full"):
            memories.erase(doomed)
        filler.unlink()
        memories.do_chores()
    assert b"axolotl" not in all_bytes(home)
    assert texts_in(home) == saved


if __name__ == "__main__":
    main(Path(sys.argv[1]))
