"""Joining a large folder, the delay of a change, the cost of idling, and the folder after years of use.

python -m benchmarks.sync_speed [join] [loop] [years]
"""

import multiprocessing
import random
import resource
import shutil
import statistics
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from pathlib import Path

import apsw

from hitherto import Memories
from hitherto.model import PERSON, Memory
from hitherto.store.changes import new_id
from hitherto.store.draft import Draft
from hitherto.times import now
from hitherto.write.analysis import analyse
from hitherto_sync import Sync, SyncLoop
from hitherto_sync.engine import Manner, Round

PASSPHRASE = "plum kite harbour violin"
MEMORIES = 100_000
YEARS, WRITES_A_DAY = 5, 10


def sentences(count: int) -> list[str]:
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghilmnoprstu", k=chance.randint(3, 9))) for _ in range(20_000)]
    rarity = [1 / rank for rank in range(1, len(words) + 1)]
    drawn = iter(chance.choices(words, rarity, k=10 * count))
    return [
        f"I {' '.join(next(drawn) for _ in range(8))} with {next(drawn).title()} {next(drawn)}"
        for _ in range(count)
    ]


def write(memories: Memories, texts: list[str]) -> None:
    draft = Draft(memories.log, PERSON)
    for text in texts:
        found, said = analyse(text), now()
        draft.add(Memory(new_id(), text, said, said, entities=found.entities, kinds=found.kinds))
    draft.commit()


def fill(root: Path) -> None:
    texts = sentences(MEMORIES)
    with Memories.open(root / "first") as memories:
        for start in range(0, MEMORIES, 2_000):
            write(memories, texts[start : start + 2_000])
        Sync(memories).init(root / "folder", PASSPHRASE)


def plain_insert(root: Path) -> tuple[float, float]:
    rows = [(text,) for text in sentences(MEMORIES)]
    with closing(apsw.Connection(str(root / f"{new_id()}.db"))) as connection:
        wall, cpu = time.perf_counter(), time.process_time()
        connection.execute("CREATE VIRTUAL TABLE texts USING fts5 (text)")
        with connection:
            connection.executemany("INSERT INTO texts VALUES (?)", rows)
        return time.perf_counter() - wall, time.process_time() - cpu


def timed_join(root: Path) -> tuple[float, float, int]:
    with Memories.open(root / "second") as memories:
        wall, cpu = time.perf_counter(), time.process_time()
        Sync(memories).join(root / "folder", PASSPHRASE)
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        assert memories.count() == MEMORIES
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return wall, cpu, peak >> (20 if sys.platform == "darwin" else 10)


def join(root: Path) -> None:
    # Each step in a process of its own, so that the peak is the join's alone.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        pool.submit(fill, root).result()
        plain_wall, plain_cpu = sorted(pool.submit(plain_insert, root).result() for _ in range(3))[1]
        wall, cpu, peak = pool.submit(timed_join, root).result()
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
            for count, text in enumerate(sentences(20), start=1):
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
    folder, texts = root / "years", sentences(YEARS * 365 * WRITES_A_DAY)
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
