"""Sample data, in a store that is thrown away afterwards."""

from __future__ import annotations

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMainWindow, QSizePolicy, QToolBar, QWidget

from hitherto_desktop.window.dialogs import confirm
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, boxed, row

if TYPE_CHECKING:
    from hitherto.memories import Memories

_SCRATCH = "hitherto-demo-"  # As `hitherto demo` names its folder.
_BACK = "Back to my memories"


class _Banner(QToolBar):
    """Stays for as long as the sample is open, and takes its folder with it."""

    def __init__(self, session: Session, scratch: TemporaryDirectory[str]) -> None:
        super().__init__("Sample data", movable=False)
        self._session, self._scratch = session, scratch
        self.setProperty("look", "banner")
        self.toggleViewAction().setVisible(False)
        back = Button(_BACK, lambda: session.open(session.own_home), "link")
        words = Label(
            "This is sample data about an invented person. Nothing you do here is kept.", wrap=False
        )
        strip = boxed(row(10, words, None, back, 6, margin=5))
        strip.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(strip)
        session.opened.connect(self._follow)
        session.open_failed.connect(self._follow)

    def _follow(self) -> None:
        if self._session.home.parent != Path(self._scratch.name):
            self._session.run(self._session, self._scratch.cleanup, lambda _: None)
            self.hide()
            self.deleteLater()


def ask_for_sample(session: Session, window: QWidget) -> None:
    """Opening another store stops the work that is under way."""
    if session.tasks:
        text = f"{session.tasks[0].title} has not finished. What is done so far is kept."
        confirm(
            window, "Look at sample data now?", text, "Stop and look", lambda: show_sample(session, window)
        )
    else:
        show_sample(session, window)


def show_sample(session: Session, window: QWidget) -> None:
    def begin(scratch: TemporaryDirectory[str]) -> None:
        assert isinstance(window, QMainWindow)
        session.open(Path(scratch.name, "sample"), _filled)
        window.addToolBar(_Banner(session, scratch))

    if not _is_sample(session):
        session.run(window, lambda: TemporaryDirectory(prefix=_SCRATCH, ignore_cleanup_errors=True), begin)


def stopped_by_sample(parent: QWidget, session: Session) -> bool:
    """Assistants, sync, keys and imports must not be tied to a store that is about to go."""
    if not _is_sample(session):
        return False
    title, text = (
        "This is only sample data",
        "It is thrown away afterwards, so do this with your own memories.",
    )
    if session.home == session.own_home:
        confirm(
            parent, title, f"{text} Close the demo, then start Hitherto.", "OK", lambda: None
        ).cancel.hide()
    else:
        confirm(parent, title, text, _BACK, lambda: session.open(session.own_home))
    return True


def _is_sample(session: Session) -> bool:
    return session.home.parent.name.startswith(_SCRATCH)


def _filled(home: Path) -> Memories:
    from hitherto.memories import Memories
    from hitherto.sample import fill

    with Memories.open(home) as memories:
        fill(memories)
    return Memories.open(home)
