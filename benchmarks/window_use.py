"""Uses the window as a person would, and reports its stalls. `benchmarks.window` runs it."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copytree

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog

from hitherto import Memories
from hitherto_desktop.window.app import show_window
from hitherto_desktop.window.main_window import MainWindow
from hitherto_desktop.window.pages import registry

_BEAT_MS = 2
_PATIENCE_SECONDS = 600
_QUERIES = ["what database do I use?", "allergies", "where does my sister live", "running goal"]

_WRITE_FACTS = """
import pathlib, sys
from benchmarks.facts import stored_facts
lines = [f"{text} (noted by {sys.argv[2]})" for text in stored_facts(int(sys.argv[1]))]
pathlib.Path(sys.argv[3]).write_text("\\n".join(lines), encoding="utf-8")
"""
_WRITE_SLOWLY = """
import sys, time
from hitherto import Memories, Statement
with Memories.open(sys.argv[1]) as memories:
    for number in range(12):
        (outcome,) = memories.store_verbatim([Statement(f"Locker {number} holds the spare keys")])
        print(outcome.memory.id, time.time())
        time.sleep(0.3)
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
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < deadline:
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()
        if until():
            return
    raise TimeoutError("The window did not get there.")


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
    for page in ("inbox", "timeline", "activity", "assistants", "sync", "settings", "memories"):
        window.session.go(page)
        settle(window)


def insights(window: MainWindow) -> None:
    window.session.go("profile")
    for tab in window.page.tabs.chips.values():
        tab.click()
        settle(window)
    for page in ("people", "memories"):
        window.session.go(page)
        settle(window)


def follow(window: MainWindow, home: Path) -> None:
    """How long each of a run of writes by another process takes to be listed."""
    listed: dict[str, float] = {}

    def note() -> bool:
        for key in window.page.list.keys[:2000]:
            listed.setdefault(key, time.time())
        return True

    with subprocess.Popen(
        [sys.executable, "-c", _WRITE_SLOWLY, home], stdout=subprocess.PIPE, text=True
    ) as writer:
        wait(20, lambda: note() and writer.poll() is not None)
        written = dict(map(str.split, writer.stdout))
    wait(20, lambda: note() and written.keys() <= listed.keys())
    longest = max(listed[key] - float(at) for key, at in written.items())
    print(f"another process's write is listed after {longest:.2f} s at most")


def facts_file(home: Path, count: int, by: str) -> Path:
    path = home.with_name(f"{by}.txt")
    subprocess.run([sys.executable, "-c", _WRITE_FACTS, str(count), by, path], check=True)
    return path


def import_file(window: MainWindow, path: Path) -> None:
    registry.on_drop(window.session, window, [path])
    settle(window)
    dialog = window.findChild(QDialog)
    dialog.ok.click()
    settle(window)
    assert dialog.heading.text() == "Imported"
    dialog.close()


def write_elsewhere(home: Path, facts: int) -> Path:
    """A copy of the home stands for a second device. Returns it with facts that it has yet to send."""
    other = copytree(home, home.with_name("other"))
    program = (
        "import sys; from hitherto import Memories\n"
        "with Memories.open(sys.argv[1]) as memories: memories.import_file(sys.argv[2], verbatim=True)"
    )
    subprocess.run([sys.executable, "-c", program, other, facts_file(home, facts, "Ben")], check=True)
    return other


def receive(window: MainWindow, other: Path, facts: int) -> None:
    def ask(question: Callable[[Memories], int]) -> int:
        answers: list[int] = []
        window.session.read(window, question, answers.append)
        wait(500, lambda: bool(answers))
        return answers[0]

    before = ask(Memories.revision)
    program = (
        "import sys, hitherto, hitherto_sync as s; s.Sync(hitherto.Memories.open(sys.argv[1])).exchange()"
    )
    with subprocess.Popen([sys.executable, "-c", program, other]) as sender:
        wait(200, lambda: sender.poll() is not None)
    assert sender.returncode == 0
    wait(0, lambda: ask(Memories.revision) >= before + facts)
    wait(0, lambda: not ask(Memories.backlog))  # Of embedding and judging what came.


def main(home: Path, facts: int, parts: list[str]) -> None:
    other = write_elsewhere(home, facts) if "sync" in parts else None
    imported = facts_file(home, facts, "Ana") if "import" in parts else None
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
        "follow": lambda: follow(window, home),
        "import": lambda: import_file(window, imported),
        "sync": lambda: receive(window, other, facts),
        "insights": lambda: insights(window),
    }
    for name in filter(uses.get, parts):
        with heartbeat.during(name):
            uses[name]()
    window.session.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
