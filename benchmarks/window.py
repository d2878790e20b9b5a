"""The window on a large store: first paint beside a bare Qt window, stalls of the event loop, and memory.

python -m benchmarks.window [--size 100000] [--facts 2000] [--keep FOLDER] [PART ...]
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.stores import PASSPHRASE, add_history, copy_of_store
from hitherto import Memories
from hitherto_sync import Sync

PARTS = ["paint", "scroll", "search", "pages", "insights", "follow", "import", "sync", "insights"]
_STARTS = 5
_SMALL = 1000
_LOADING = ["pages", "insights", "import", "sync"]  # Between them, they import every module that is used.

_REPORT_FIRST_PAINT = """
import os, runpy, sys, time
from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication, QMainWindow

class Watch(QObject):
    painted = False
    def eventFilter(self, watched, event):
        if event.type() is QEvent.Type.Paint and not self.painted:
            self.painted = True
            QApplication.postEvent(self, QEvent(QEvent.Type.User), 1)
        return False
    def customEvent(self, event):
        print(time.time(), time.process_time(), flush=True)
        os._exit(0)

watch, show = Watch(), QMainWindow.show
QMainWindow.show = lambda window: (window.installEventFilter(watch), show(window))
"""
_BARE = "app = QApplication([]); window = QMainWindow(); window.resize(1180, 740); window.show(); app.exec()"
_OURS = "os.environ['HITHERTO_HOME'] = sys.argv.pop(); runpy.run_module('hitherto_desktop', None, '__main__')"


def first_paint(home: Path) -> None:
    times: dict[str, list[tuple[float, float]]] = {_BARE: [], _OURS: []}
    for _ in range(_STARTS):
        for program, taken in times.items():
            began = time.time()
            command = [sys.executable, "-c", _REPORT_FIRST_PAINT + program, str(home)]
            painted, cpu = map(float, subprocess.check_output(command).split())
            taken.append((painted - began, cpu))
    for at, measure in enumerate(["wall", "CPU"]):
        bare, ours = (statistics.median(each[at] for each in taken) for taken in times.values())
        print(f"first paint, {measure}: {ours:.2f} s, bare {bare:.2f} s, {ours / bare:.1f}x", flush=True)


def use_window(home: Path, facts: int, parts: list[str], *, quiet: bool = False) -> None:
    """In a process of its own, so that its memory is the window's alone."""
    if "sync" in parts:
        with Memories.open(home) as memories:
            Sync(memories).init(home.with_name("folder"), PASSPHRASE)
    use = [sys.executable, "-m", "benchmarks.window_use", str(home), str(facts), *parts]
    as_the_program = {"OPENBLAS_NUM_THREADS": "1"} | os.environ
    subprocess.run(use, check=True, env=as_the_program, stdout=subprocess.DEVNULL if quiet else None)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; by default all, in that order")
    parser.add_argument("--size", type=int, default=100_000)
    parser.add_argument("--facts", type=int, default=2000, help="how many to import, and to receive")
    parser.add_argument("--keep", type=Path, help="where to keep the built store for the next run")
    options = parser.parse_args()
    parts = options.parts or PARTS
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch)
        home = copy_of_store(options.size, options.keep or root, root / "home")
        with Memories.open(home) as memories:
            add_history(memories)
        # As in an installed package, the modules are compiled beforehand: here, by using a small store.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(root / "compiled")
        use_window(
            copy_of_store(_SMALL, options.keep or root, root / "small" / "home"), 5, _LOADING, quiet=True
        )
        if "paint" in parts:
            first_paint(home)
        if parts != ["paint"]:
            use_window(home, options.facts, parts)


if __name__ == "__main__":
    main()
