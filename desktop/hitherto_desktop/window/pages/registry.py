"""The pages and menu entries beyond the main four, and what the window does at a few moments."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from hitherto.errors import HithertoError
from hitherto_desktop.window.page import MenuEntry, PageEntry
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Empty

PAGES: list[PageEntry] = []
MENU: list[MenuEntry] = []


def on_opened(session: Session, window: QWidget) -> None:
    """A store has opened, and the Memories page is shown."""


def on_drop(session: Session, window: QWidget, paths: list[Path]) -> None:
    """Files were dropped on the window."""


def failure_page(session: Session, error: HithertoError) -> QWidget:
    """Fills the window when the store cannot be opened."""
    return Empty(
        "Your memories could not be opened", str(error), Button("Try again", session.open, "primary")
    )
