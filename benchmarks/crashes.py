"""Kills a process at a random moment of its work, then checks that nothing acknowledged is lost.

python -m benchmarks.crashes --kills 200
python -m benchmarks.crashes --kills 200 --work erase encryption snapshot restore
"""

import argparse
import itertools
import json
import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from functools import cache
from pathlib import Path
from typing import NoReturn
from unittest.mock import patch

import keyring

from benchmarks.crash_work import WORK, Work
from hitherto import caller
from hitherto.models import embedder
from hitherto_sync import compaction, keys
from tests.vault.file_keyring import FileKeyring

KILLS_PER_HOME = 5  # So that crashes also strike what earlier ones left.


def work_until_killed(work: Work, pipe: int) -> NoReturn:
    """One round is timed, and the parent is told when the next begins."""

    def tell(*message: object) -> None:
        os.write(pipe, json.dumps(message).encode() + b"\n")

    try:
        work.begin(tell)
        seconds = 0.0
        for round_ in itertools.count():
            work.prepare()
            tell("aim" if round_ == 1 else "start", seconds)
            started = time.perf_counter()
            work.act()
            seconds = time.perf_counter() - started
            tell("end", None)
    except BaseException:
        traceback.print_exc()
    os._exit(1)


def kill_once(work: Work, chance: random.Random) -> bool:
    """Whether the kill came in the middle of the work in question."""
    reading, writing = os.pipe()
    work.seed = chance.random()
    child = os.fork()  # The models are loaded already, which saves a second for each kill.
    if child == 0:
        work_until_killed(work, writing)
    os.close(writing)
    busy = False
    with os.fdopen(reading) as lines:
        for line in lines:
            if not line.endswith("\n"):
                break
            kind, value = json.loads(line)
            if kind == "aim":
                time.sleep(chance.uniform(0, value))
                os.kill(child, signal.SIGKILL)
            if kind in ("aim", "start", "end"):
                busy = kind != "end"
            else:
                work.heard[kind].update(value)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL, "The work failed by itself."
    return busy


def run(names: list[str], kills: int, seed: int, root: Path) -> None:
    chance = random.Random(seed)
    (root / "keychain").mkdir()
    os.environ["TEST_KEYRING"] = str(root / "keychain")
    keyring.set_keyring(FileKeyring())
    print(f"{'work':12}{'kills':>6}{'mid-work':>10}{'acknowledged':>14}")
    for index, name in enumerate(names):
        share = len(range(index, kills, len(names)))
        totals: Counter[str] = Counter()
        for home, first in enumerate(range(0, share, KILLS_PER_HOME)):
            work = WORK[name](root / f"{name}{home}", encrypted=(home + index) % 2 == 1)
            for _ in range(min(KILLS_PER_HOME, share - first)):
                totals["busy"] += kill_once(work, chance)
                work.check()
            totals["acknowledged"] += len(work.heard["saved"])
        print(f"{name:12}{share:6}{totals['busy']:10}{totals['acknowledged']:14,}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--work", nargs="+", choices=WORK, default=["write", "import", "sync", "compaction"])
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    if not hasattr(os, "fork"):
        sys.exit("This needs fork().")
    judge = caller.Judge()
    judge.load()
    load = embedder._load
    model = cache(lambda name: load(name, lambda *_: None))
    model(embedder.model_files.DEFAULT_MODEL)
    with (
        tempfile.TemporaryDirectory() as folder,
        patch.object(caller, "Judge", lambda: judge),
        patch.object(embedder, "_load", lambda name, _: model(name)),
        patch.object(keys, "COST", keys.Cost(8, 1, 1)),
        patch.object(compaction, "FEWEST_TO_MERGE", 4),
    ):
        run(options.work, options.kills, options.seed, Path(folder).resolve())
    print("The store opened with every acknowledged write each time.")


if __name__ == "__main__":
    main()
