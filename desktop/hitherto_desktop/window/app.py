"""Starts the window."""

import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from pkgutil import walk_packages
from types import TracebackType

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QSystemTrayIcon

from hitherto.home import home_folder
from hitherto.memories import Memories
from hitherto_desktop.window import pages, process
from hitherto_desktop.window.main_window import MainWindow
from hitherto_desktop.window.model_start import prepare_model
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.single_instance import SingleInstance
from hitherto_desktop.window.worker import explained

_SIGNAL_MS = 500


def run(home: str | os.PathLike[str] | None = None) -> int:
    app = QApplication.instance() or QApplication(sys.argv[:1])
    app.setApplicationName("Hitherto")
    QApplication.setDesktopFileName("hitherto")
    instance = SingleInstance(home_folder(home))
    if not instance.claim():
        return 0
    window = show_window(home)
    instance.called.connect(window.bring_forward)
    _handle_faults_and_signals(window)
    try:
        return app.exec()
    finally:
        window.save_preferences()
        instance.release()
        window.session.close()


def show_window(home: str | os.PathLike[str] | None = None) -> MainWindow:
    """Call `window.session.close()` when it has gone."""
    process.tune()
    session = Session(home_folder(home))
    window = MainWindow(session)
    window.begun.connect(lambda: prepare_model(session, then=_load_further_pages))
    window.show()
    # After the first paint, which would otherwise share the interpreter with the store's imports.
    QTimer.singleShot(0, session, lambda: _start(window))
    return window


def _start(window: MainWindow) -> None:
    # At the first plain widget that it hands over, PySide sets up all its widget classes. Not amid a page.
    window.sidebar.list.viewport()
    window.session.open(opener=_open_and_load_first_page)
    if QSystemTrayIcon.isSystemTrayAvailable():
        from hitherto_desktop.window.tray import Tray

        Tray(window).show()


def _open_and_load_first_page(home: Path) -> Memories:
    for module in ("memories.page", "start.welcome"):  # Off the GUI thread.
        import_module(f"{pages.__name__}.{module}")
    return Memories.open(home)


def _load_further_pages() -> None:
    """Ahead of their first use, where importing would hold up the GUI thread."""
    for module in walk_packages(pages.__path__, f"{pages.__name__}."):
        import_module(module.name)


def _handle_faults_and_signals(window: MainWindow) -> None:
    def show_fault(_: type[BaseException], error: BaseException, __: TracebackType | None) -> None:
        window.session.fail(explained(error))

    sys.excepthook = show_fault
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: QApplication.exit())
    # Python only sees a signal when some of its code runs.
    pulse = QTimer(window, interval=_SIGNAL_MS)
    pulse.timeout.connect(lambda: None)
    pulse.start()
