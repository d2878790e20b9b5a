"""The first start."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from hitherto_desktop.window import theme
from hitherto_desktop.window.pages import registry
from hitherto_desktop.window.pages.parts import entry, listed
from hitherto_desktop.window.pages.start.cover import centre
from hitherto_desktop.window.pages.start.sample import show_sample
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, row

if TYPE_CHECKING:
    from hitherto.memories import Memories

_WELCOMED = "window.welcomed"


class Welcome(QWidget):
    def __init__(self, session: Session, window: QWidget, encrypted: bool) -> None:
        super().__init__()
        self._session, self._window = session, window
        self.first = Button(
            "Connect", lambda: self._leave("assistants"), "primary", name="Connect an assistant"
        )
        ways = [
            (
                "Connect an assistant",
                "Claude, Cursor, VS Code and others then remember what you tell them.",
                self.first,
            ),
            (
                "Bring what you already have",
                "A ChatGPT or Claude export, notes, or a list of saved memories.",
                Button("Import", lambda: self._leave("memories", self._import)),
            ),
            (
                "Join your other devices",
                "If Hitherto already syncs on another computer.",
                Button("Join sync", lambda: self._leave("sync", join=True)),
            ),
            (
                "Look around first",
                "With sample data, which is thrown away afterwards.",
                Button("See a sample", lambda: show_sample(session, window)),
            ),
        ]
        width = max(button.sizeHint().width() for _, _, button in ways) + 12
        for _, _, button in ways:
            button.setMinimumWidth(width)
        self._encrypt = Button("Encrypt my memories on this device", self._ask_to_encrypt, "link")
        self._encrypted = Label("Your memories are encrypted on this device.", "good", wrap=False)
        skip = Button("Start empty", lambda: self._leave("memories", search=True), "link")
        promise = (
            "One memory for all your AI assistants. It knows what is true now and what was true before, "
            "and it stays on your own machines."
        )
        logo = Label()
        logo.setPixmap(theme.icon().pixmap(QSize(40, 40), self.devicePixelRatioF()))
        centre(
            self,
            "Welcome",
            row(logo, Label("Welcome to Hitherto", "title", wrap=False), None, spacing=12),
            Label(promise, "muted"),
            6,
            listed(entry(*way) for way in ways),
            row(self._encrypt, self._encrypted, None, skip),
        )
        self._show_encryption(encrypted)
        session.changed.connect(self._make_way)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._leave("memories", search=True)
        else:
            super().keyPressEvent(event)

    def _leave(self, page: str, then: Callable[[], object] | None = None, **wish: bool) -> None:
        self._session.write(self._session, lambda memories: memories.settings.set_local(_WELCOMED, True))
        self._session.go(page, **wish)
        if then is not None:
            then()

    def _make_way(self) -> None:
        """For memories that arrive meanwhile: from a dropped file, say."""

        def follow(is_new: bool) -> None:
            if not is_new and not self.isHidden():
                self._session.go("memories")

        self._session.read(self, _is_new, follow, key="new")

    def _import(self) -> None:
        registry.on_drop(self._session, self._window, [])

    def _ask_to_encrypt(self) -> None:
        from hitherto_desktop.window.pages.settings.encryption import EncryptDialog

        dialog = EncryptDialog(self, self._session)
        dialog.accepted.connect(self._show_encryption)
        dialog.open()

    def _show_encryption(self, encrypted: bool = True) -> None:
        self._encrypt.setVisible(not encrypted)
        self._encrypted.setVisible(encrypted)


def welcome_if_new(session: Session, window: QWidget) -> None:
    def show(found: tuple[bool, bool]) -> None:
        is_new, encrypted = found
        if is_new:
            welcome = Welcome(session, window, encrypted)
            session.cover(welcome)
            welcome.first.setFocus()

    session.read(window, lambda memories: (_is_new(memories), memories.parts.db.key is not None), show)


def _is_new(memories: Memories) -> bool:
    return not (memories.settings.local(_WELCOMED) or memories.revision())
