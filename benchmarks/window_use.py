"""Uses the window as a person would, and reports its stalls. `benchmarks.window` runs it."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from hitherto_desktop.window.app import show_window
from hitherto_desktop.window.main_window import MainWindow

_BEAT_MS = 2
_IMPORTED = 300
_QUERIES = ["what database do I use?", "allergies", "where does my sister live", "running goal"]

_LINES = """
import json, sys
from benchmarks.facts import stored_facts
print(json.dumps([f"{text} (noted by {sys.argv[2]})" for text in stored_facts(int(sys.argv[1]))]))
"""


class Heartbeat:
    """A gap counts as the window's own for as long as the process was running during it."""

    def __init__(self) -> None:
        self.gaps: list[tuple[float, float]] = []
        self._last = time.perf_counter(), time.process_time()
        self._timer = QTimer(interval=_BEAT_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._beat)
        self._timer.start()

    @contextmanager
    def during(self, name: str) -> Iterator[None]:
        self.gaps, began = [], time.perf_counter()
        self._last = began, time.process_time()
        yield
        wall, own = (sorted(1000 * gap[at] for gap in self.gaps) for at in (0, 1))
        print(
            f"{name:10} {time.perf_counter() - began:5.1f} s   longest stall {wall[-1]:4.0f} ms, "
            f"own {own[-1]:4.0f} ms   own over 50 ms: {sum(gap > 50 for gap in own)}   peak {peak_memory()}",
            flush=True,
        )

    def _beat(self) -> None:
        last, self._last = self._last, (time.perf_counter(), time.process_time())
        wall = self._last[0] - last[0]
        self.gaps.append((wall, min(wall, self._last[1] - last[1])))


def peak_memory() -> str:
    # Not getrusage, which starts from the size of the parent process.
    status = Path("/proc/self/status")
    if not status.exists():
        return "unknown"
    return f"{int(status.read_text().split('VmHWM:')[1].split()[0]) / 1024:.0f} MB"


def wait(milliseconds: int, until: Callable[[], bool] = lambda: True) -> None:
    while True:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()
        if until():
            return


def settle(window: MainWindow) -> None:
    wait(200, lambda: window.session.idle)


def scroll(window: MainWindow) -> None:
    view = window.page.list
    bar = view.verticalScrollBar()
    for step in range(300):
        bar.setValue(bar.value() + 60 if step % 10 else bar.maximum() * step // 300)
        wait(16)
    for _ in range(50):
        QTest.keyClick(view, Qt.Key.Key_Down)
        wait(30)
    settle(window)


def search(window: MainWindow) -> None:
    box = window.page.search
    for query in _QUERIES:
        for letter in query:
            QTest.keyClicks(box, letter)
            wait(150)
        settle(window)
        assert window.page.list.keys
        QTest.keyClick(box, Qt.Key.Key_Escape)
        settle(window)


def pages(window: MainWindow) -> None:
    for page in ("inbox", "timeline", "activity", "memories"):
        window.session.go(page)
        settle(window)


def facts_file(home: Path, by: str) -> Path:
    lines = json.loads(subprocess.check_output([sys.executable, "-c", _LINES, str(_IMPORTED), by]))
    path = home.with_name(f"{by}.txt")
    path.write_text("\n".join(lines), encoding="utf-8")
    return path


def import_file(window: MainWindow, path: Path) -> None:
    reports = []
    window.session.start(
        window,
        "Importing",
        lambda memories, progress: memories.import_file(path, progress=progress),
        reports.append,
    )
    settle(window)
    assert reports[0].pending + reports[0].added


def write_elsewhere(home: Path) -> Path:
    """A copy of the home stands for a second device. Returns it with facts that it has yet to send."""
    other = copytree(home, home.with_name("other"))
    program = (
        "import sys; from hitherto import Memories\n"
        "with Memories.open(sys.argv[1]) as memories: memories.import_file(sys.argv[2], verbatim=True)"
    )
    subprocess.run([sys.executable, "-c", program, other, facts_file(home, "Ben")], check=True)
    return other


def receive(window: MainWindow, other: Path) -> None:
    session, before, backlog = window.session, window.sidebar.counts.pages["memories"], [1]
    program = (
        "import sys, hitherto, hitherto_sync as s; s.Sync(hitherto.Memories.open(sys.argv[1])).exchange()"
    )
    with subprocess.Popen([sys.executable, "-c", program, other]) as sender:
        wait(200, lambda: sender.poll() is not None)
    assert sender.returncode == 0
    wait(200, lambda: window.sidebar.counts.pages["memories"] >= before + _IMPORTED // 2)
    deadline = time.monotonic() + 15  # Of embedding and judging what came.
    while backlog[-1] and time.monotonic() < deadline:
        session.read(window, lambda memories: memories.backlog(), backlog.append)
        wait(1000)


def main(home: Path, parts: list[str]) -> None:
    other = write_elsewhere(home) if "sync" in parts else None
    imported = facts_file(home, "Ana") if "import" in parts else None
    QApplication([])
    heartbeat = Heartbeat()
    window = show_window(home)
    with heartbeat.during("starting"):
        settle(window)
    with heartbeat.during("idle"):
        wait(3000)
    uses = {
        "scroll": lambda: scroll(window),
        "search": lambda: search(window),
        "pages": lambda: pages(window),
        "import": lambda: import_file(window, imported),
        "sync": lambda: receive(window, other),
    }
    for name, use in uses.items():
        if name in parts:
            with heartbeat.during(name):
                use()
    window.session.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
