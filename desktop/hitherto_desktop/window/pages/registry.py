"""The pages and menu entries beyond the main four, and what the window does at a few moments.

This loads before the first paint, so each function imports what it needs when it is called.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from hitherto.errors import HithertoError
from hitherto_desktop.window.page import MenuEntry, PageEntry
from hitherto_desktop.window.session import Session

if TYPE_CHECKING:
    from hitherto.memories import Memories


def _count_assistants(memories: Memories) -> int:
    from hitherto.mcp.assistants import Assistants

    return len(Assistants(memories).all())


def _import(session: Session, window: QWidget) -> None:
    on_drop(session, window, [])


def export(session: Session, window: QWidget) -> None:
    from hitherto_desktop.window.pages.transfer.export_dialog import ExportDialog

    ExportDialog(window, session).open()


def _show_sample(session: Session, window: QWidget) -> None:
    from hitherto_desktop.window.pages.start.sample import ask_for_sample

    ask_for_sample(session, window)


PAGES = [
    PageEntry("profile", "Profile", "profile.page:ProfilePage", "top"),
    PageEntry("people", "People and things", "people.page:PeoplePage", "top"),
    PageEntry("assistants", "Assistants", "assistants.page:AssistantsPage", "bottom", _count_assistants),
    PageEntry("sync", "Sync", "sync.page:SyncPage", "bottom"),
    PageEntry("settings", "Settings", "settings.page:SettingsPage", "bottom"),
]
MENU = [
    MenuEntry("File", "&Import…", _import, "Ctrl+I"),
    MenuEntry("File", "&Export…", export, "Ctrl+E"),
    MenuEntry("Edit", "&Settings", lambda session, _: session.go("settings"), "Ctrl+,"),
    MenuEntry("Help", "Look at &sample data", _show_sample),
]


def on_opened(session: Session, window: QWidget) -> None:
    """A store has opened, and the Memories page is shown."""
    from hitherto_desktop.window.pages.start.welcome import welcome_if_new

    http = session.http
    session.read(session, lambda _: http.resume(), lambda _: None)
    welcome_if_new(session, window)


def on_drop(session: Session, window: QWidget, paths: list[Path]) -> None:
    """Files were dropped on the window."""
    from hitherto_desktop.window.pages.transfer.import_dialog import start_import

    start_import(window, session, paths)


def failure_page(session: Session, error: HithertoError) -> QWidget:
    """Fills the window when the store cannot be opened."""
    from hitherto_desktop.window.pages.start.failure import FailurePage

    return FailurePage(session, error)
