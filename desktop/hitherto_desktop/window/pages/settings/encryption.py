"""Encryption of the store on this device."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from hitherto.memories import Memories
from hitherto.store import encryption
from hitherto_desktop.window.pages.parts import entry, listed, topic
from hitherto_desktop.window.pages.recovery_code import RecoveryCodeDialog
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.start.sample import stopped_by_sample
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Label, Part

_KEEP_THE_CODE = (
    "Keep it away from this device. If the keychain loses the key, nothing else opens your memories."
)


class Encryption(Section[bool]):
    def read(self, memories: Memories) -> bool:
        return encryption.is_on(memories.home)

    def draw(self, found: bool) -> Iterator[Part]:
        yield topic("Encryption")
        if found:
            code = Button("Recovery code", self._show_code)
            off = Button("Turn off", lambda: DecryptDialog(self, self.session).open())
            state = entry(
                "On this device",
                "The key is in the system keychain.",
                code,
                off,
                badge=Badge("Encrypted", "good"),
            )
        else:
            detail = "Anyone who can read your files can read your memories."
            state = entry(
                "On this device", detail, Button("Encrypt", self._encrypt), badge=Badge("Not encrypted")
            )
        yield listed([state])

    def _encrypt(self) -> None:
        if not stopped_by_sample(self, self.session):
            EncryptDialog(self, self.session).open()

    def _show_code(self) -> None:
        def show(code: str) -> None:
            RecoveryCodeDialog(self, self.session, code, _KEEP_THE_CODE, new=False).open()

        self.session.read(self, lambda memories: encryption.recovery_code(memories.home), show)


class EncryptDialog(WorkDialog):
    lasting = "Encrypting"

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Encrypt your memories on this device?", "Encrypt")
        self.fill(
            Label(
                "The key goes in the system keychain, so the window and your assistants work as before. "
                "Snapshots are encrypted too. You get a recovery code, in case the keychain is lost."
            )
        )

    def submit(self) -> None:
        home = self.session.home
        self.run("Encrypting", partial(encryption.turn_on, home), self._hand_over)

    def _hand_over(self, code: str) -> None:
        window = self.parentWidget()
        assert window is not None
        self.accept()
        RecoveryCodeDialog(window, self.session, code, _KEEP_THE_CODE).open()


class DecryptDialog(WorkDialog):
    lasting = "Decrypting"

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Turn encryption off?", "Turn off", danger=True)
        self.fill(Label("Anyone who can read your files can then read your memories. Sync stays encrypted."))

    def submit(self) -> None:
        home = self.session.home
        self.run("Decrypting", partial(encryption.turn_off, home))
