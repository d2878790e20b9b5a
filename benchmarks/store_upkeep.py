"""Erase, snapshots, encryption and restore on a large store, against a plain copy of its file.

python -m benchmarks.store_upkeep [--memories 100000] [--kept FOLDER]
"""

import argparse
import os
import shutil
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import keyring

from benchmarks.stores import copy_of_store
from hitherto import Memories
from hitherto.doctor import examine
from hitherto.store import encryption, files, restore, snapshots
from tests.vault.file_keyring import FileKeyring


def timed(work: Callable[[], object]) -> tuple[float, float]:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    return time.perf_counter() - wall, time.process_time() - cpu


def measure(home: Path) -> None:
    def copy() -> None:
        shutil.copy(home / files.STORE, home.parent / "unfinished")
        files.put_in_place(home.parent / "unfinished", home.parent / "copy")

    def report(name: str, work: Callable[[], object]) -> None:
        wall, cpu = timed(work)
        print(f"{name:34}{wall:8.2f}{cpu:8.2f}{wall / copying:8.1f}", flush=True)

    copying, _ = timed(copy)
    print(f"Copying the store's {(home / files.STORE).stat().st_size / 1e6:.0f} MB takes {copying:.2f} s.")
    print(f"{'':34}{'wall s':>8}{'CPU s':>8}{'copies':>8}")
    with Memories.open(home) as memories:
        db, ids = memories.parts.db, memories.find_ids()[::50]
        report("erase one", lambda: memories.erase(ids.pop()))
        report("snapshot", lambda: snapshots.take(db))
        for _ in range(snapshots.KEPT["manual"] - 1):
            snapshots.take(db)
        report("erase one, with 5 snapshots", lambda: memories.erase(ids.pop()))
        report("erase 1,000, with 5 snapshots", lambda: memories.erase(ids[:1000]))
        report("encrypt, with 5 snapshots", lambda: encryption.turn_on(home))
        report("erase one, encrypted", lambda: memories.erase(ids.pop()))
        report("doctor, encrypted", lambda: examine(home))
        report("restore, encrypted", lambda: restore.restore(home))
    print(f"A snapshot takes {snapshots.listed(home)[0].size / 1e6:.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memories", type=int, default=100_000)
    parser.add_argument("--kept", type=Path, help="Where built stores are kept between runs.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["TEST_KEYRING"] = folder
        keyring.set_keyring(FileKeyring())
        measure(copy_of_store(options.memories, options.kept or Path(folder), Path(folder, "home")))


if __name__ == "__main__":
    main()
