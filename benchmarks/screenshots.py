"""Renews the pictures in docs/images from the real window, on the sample memories.

python -m benchmarks.screenshots
"""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QFont
from PySide6.QtWidgets import QApplication

from benchmarks.window_use import settle
from hitherto import Memories, sample
from hitherto_desktop.window import theme
from hitherto_desktop.window.app import show_window

IMAGES = Path(__file__).parents[1] / "docs" / "images"
SHOTS = [
    ("memories", "light", "memories", 700, {"query": "what do we run analytics on?"}),
    ("memories-dark", "dark", "memories", 700, {"query": "what do we run analytics on?"}),
    ("timeline", "light", "timeline", 600, {}),
    ("inbox", "light", "inbox", 600, {}),
]


def main() -> None:
    os.environ.update(QT_QPA_PLATFORM="offscreen", QT_SCALE_FACTOR="1.5")
    app = QApplication([])
    app.setFont(QFont("Inter", 10))  # Where it is missing, the system's font stands in.
    IMAGES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        with Memories.open(home) as memories:
            sample.fill(memories)
        window = show_window(home)
        settle(window)
        for name, appearance, page, height, wish in SHOTS:
            theme.apply(appearance)
            window.resize(1240, height)
            window.session.go(page, **wish)
            settle(window)
            window.centralWidget().grab().save(str(IMAGES / f"{name}.png"))
            print(IMAGES / f"{name}.png")
        window.session.close()


if __name__ == "__main__":
    main()
