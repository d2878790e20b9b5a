"""Joining a large folder, the delay of a change, the cost of idling, and the folder after years of use.

python -m benchmarks.sync_speed [join] [loop] [years]
"""

import multiprocessing
import random
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import apsw

from benchmarks.facts import made_up_sentences
from benchmarks.stores import PASSPHRASE
from benchmarks.timing import Seconds, middle, peak_megabytes, timed
from hitherto import Memories
from hitherto.model import PERSON, Memory
from hitherto.store.changes import new_id
from hitherto.store.draft import Draft
from hitherto.times import now
from hitherto.write.analysis import analyse
from hitherto_sync import Sync, SyncLoop
from hitherto_sync.engine import Manner, Round

MEMORIES = 100_000
YEARS, WRITES_A_DAY = 5, 10


def write(memories: Memories, texts: list[str]) -> None:
    draft = Draft(memories.log, PERSON)
    for text in texts:
        found, said = analyse(text), now()
        draft.add(Memory(new_id(), text, said, said, entities=found.entities, kinds=found.kinds))
    draft.commit()


def fill(root: Path) -> None:
    texts = made_up_sentences(MEMORIES)
    with Memories.open(root / "first") as memories:
        for start in range(0, MEMORIES, 2_000):
            write(memories, texts[start : start + 2_000])
        Sync(memories).init(root / "folder", PASSPHRASE)


def plain_insert(root: Path) -> Seconds:
    def insert() -> None:
        connection.execute("CREATE VIRTUAL TABLE texts USING fts5 (text)")
        with connection:
            connection.executemany("INSERT INTO texts VALUES (?)", rows)

    rows = [(text,) for text in made_up_sentences(MEMORIES)]
    with closing(apsw.Connection(str(root / f"{new_id()}.db"))) as connection:
        return timed(insert)


def timed_join(root: Path) -> tuple[Seconds, int]:
    with Memories.open(root / "second") as memories:
        taken = timed(lambda: Sync(memories).join(root / "folder", PASSPHRASE))
        assert memories.count() == MEMORIES
    return taken, peak_megabytes()


def join(root: Path) -> None:
    # Each step in a process of its own, so that the peak is the join's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(fill, root).result()
        plain_cpu, plain_wall = middle([pool.submit(plain_insert, root).result() for _ in range(3)])
        (cpu, wall), peak = pool.submit(timed_join, root).result()
    sizes = [path.stat().st_size for path in (root / "folder").iterdir()]
    print(
        f"join of {MEMORIES:,}: {wall:.1f} s, {wall / plain_wall:.1f} x a plain insert ({plain_wall:.2f} s)"
    )
    print(f"  CPU {cpu:.1f} s, {cpu / plain_cpu:.1f} x ({plain_cpu:.2f} s); peak {peak} MB")
    print(f"  folder: {len(sizes)} files, {sum(sizes) / 1e6:.1f} MB")


def loop(root: Path) -> None:
    here, there = root / "here", root / "there"
    with Memories.open(root / "sender") as sender, Memories.open(root / "receiver") as receiver:
        Sync(sender).init(here, PASSPHRASE)
        Sync(receiver).join(shutil.copytree(here, there), PASSPHRASE)
        delays = []
        with SyncLoop(receiver):
            for count, text in enumerate(made_up_sentences(20), start=1):
                time.sleep(random.uniform(0.1, 0.6))
                before = set(here.iterdir())
                write(sender, [text])
                Sync(sender).flush()
                shutil.copy(*set(here.iterdir()) - before, there)
                arrived = time.perf_counter()
                while receiver.count() < count:
                    time.sleep(0.002)
                delays.append(1000 * (time.perf_counter() - arrived))
            time.sleep(1)
            cpu = time.process_time()
            time.sleep(30)
            idle = (time.process_time() - cpu) / 30
    print(f"from arrival to the store: median {statistics.median(delays):.0f} ms, worst {max(delays):.0f} ms")
    print(f"idle: {idle:.2%} of a core")


def years(root: Path) -> None:
    folder, texts = root / "years", made_up_sentences(YEARS * 365 * WRITES_A_DAY)
    devices = [(Memories.open(root / f"device{number}"), Manner()) for number in range(3)]
    Sync(devices[0][0]).init(folder, PASSPHRASE)
    for memories, _ in devices[1:]:
        Sync(memories).join(folder, PASSPHRASE)
    most, written = 0, {}
    for number, text in enumerate(texts):
        memories, manner = devices[number // WRITES_A_DAY % 3]
        write(memories, [text])
        manner.clock = lambda number=number: number * 3600.0  # type: ignore[misc]
        Round(memories, manner).run()
        present = {path.name: path.stat().st_size for path in folder.iterdir()}
        most = max(most, len(present))
        written |= present
    print(f"{len(texts):,} writes on 3 devices, each sent at once: at most {most} files")
    print(
        f"  {sum(present.values()) / 1e6:.1f} MB in the folder, {sum(written.values()) / 1e6:.0f} MB written"
    )
    for memories, _ in devices:
        memories.close()


if __name__ == "__main__":
    for name in sys.argv[1:] or ["join", "loop", "years"]:
        with tempfile.TemporaryDirectory() as directory:
            {"join": join, "loop": loop, "years": years}[name](Path(directory))
