import shutil
import subprocess
import sys
import time

import pytest

from hitherto_sync import SyncLoop, SyncState, loop
from tests.sync.devices import ANOTHER, PASSPHRASE, decrypted, eventually, snapshot


@pytest.fixture(autouse=True)
def short_ticks(monkeypatch):
    monkeypatch.setattr(loop, "TICK_SECONDS", 0.02)
    monkeypatch.setattr(loop, "LISTING_SECONDS", 0.1)


def test_loops_notice_set_up_writes_and_erases_by_themselves(laptop, folder):
    one, two, statuses = laptop(), laptop(), []
    with SyncLoop(one.memories, statuses.append), SyncLoop(two.memories):
        eventually(lambda: statuses)
        one.sync.init(folder, PASSPHRASE)
        two.sync.join(folder, PASSPHRASE)
        memory_id = two.write("My locker code is zebra-42")
        eventually(one.texts)
        one.memories.erase(memory_id)
        eventually(lambda: not two.texts() and not one.sync.status().erase_incomplete)
        two.sync.change_passphrase(ANOTHER)
        eventually(lambda: statuses[-1].state is SyncState.NEEDS_PASSPHRASE)
    assert statuses[0].state is SyncState.OFF
    assert "zebra" not in decrypted(folder, two.keys())


def test_an_arriving_file_is_heard_without_a_listing(pair, monkeypatch):
    monkeypatch.setattr(loop, "LISTING_SECONDS", 600)
    one, two = pair
    with SyncLoop(two.memories):
        for count in (1, 2):
            one.write("I keep bees")
            one.sync.flush()
            eventually(lambda count=count: len(two.texts()) == count)


def test_it_goes_on_after_the_root_is_recreated(pair, folder, tmp_path):
    one, two = pair
    with SyncLoop(two.memories):
        shutil.copytree(folder, tmp_path / "copy")
        shutil.rmtree(folder)
        eventually(lambda: two.sync.status().state is SyncState.WAITING)
        (tmp_path / "copy").rename(folder)
        one.write("I keep bees")
        one.sync.flush()
        eventually(lambda: two.texts() and two.sync.status().state is SyncState.OK)


def test_another_loop_takes_over_when_the_first_stops(pair, laptop):
    one, two = pair
    with SyncLoop(two.memories) as first:
        one.write("I keep bees")
        one.sync.flush()
        eventually(two.texts)
        with SyncLoop(laptop(two.memories.home.name).memories):
            first.stop()
            one.write("I row")
            one.sync.flush()
            eventually(lambda: len(two.texts()) == 2)


def test_the_last_write_is_sent_at_exit(pair, monkeypatch):
    monkeypatch.setattr(loop, "TICK_SECONDS", 600)
    one, two = pair
    with SyncLoop(one.memories):
        time.sleep(0.2)
        one.write("I keep bees")
    assert two.sync.exchange().received == 1


def test_an_idle_loop_is_not_woken_by_its_own_reads(pair, folder, monkeypatch):
    rounds, run = [], loop.Round.run
    monkeypatch.setattr(loop.Round, "run", lambda self: rounds.append(run(self)))
    before = snapshot(folder)
    with SyncLoop(pair[0].memories):
        eventually(lambda: rounds)
        snapshot(folder)
        time.sleep(0.5)
    assert len(rounds) == 1
    assert snapshot(folder) == before


def test_without_sync_nothing_heavy_is_loaded():
    program = """
import sys
from hitherto import Memories
from hitherto_sync import Sync, SyncLoop
with Memories.open() as memories, SyncLoop(memories):
    Sync(memories).flush()
assert not {"cryptography", "watchdog", "zxcvbn", "pydantic", "numpy"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
