"""Stands in for the pages when the store cannot be opened, and offers the ways back in."""

from PySide6.QtWidgets import QWidget

from hitherto.errors import HithertoError
from hitherto.store import encryption, snapshots
from hitherto.store.failures import DamagedStoreError, KeyMissingError
from hitherto_desktop.window.pages.forms import labelled
from hitherto_desktop.window.pages.parts import entry, listed
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.pages.settings.snapshots import RestoreDialog, snapshot_entry
from hitherto_desktop.window.pages.start.cover import centre
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Field, Label, Part, add, column, row

_SNAPSHOTS_OFFERED = 4


class FailurePage(QWidget):
    def __init__(self, session: Session, error: HithertoError) -> None:
        super().__init__()
        self._session = session
        self._more = column(spacing=12)
        title, remedy = "Your memories could not be opened", in_window(error.remedy)
        ways: list[Part] = []
        code = entry(
            "Use your recovery code",
            "You were given it when you encrypted your memories on this device.",
            Button("Enter the recovery code", lambda: UnlockDialog(self, session).open(), "primary"),
        )
        if isinstance(error, KeyMissingError):
            title, remedy = "Your memories are locked", "Nothing has been changed."
            again = Button("Try again", session.open)
            ways = [
                code,
                entry("Unlock the system keychain", "If it still holds the key, that is enough.", again),
            ]
        elif isinstance(error, DamagedStoreError):
            remedy = "Nothing has been changed."
            repair = Button("Repair", lambda: RestoreDialog(self, session, None).open(), "primary")
            how = "Keeps all that can still be read, and fills the gaps from the newest snapshot."
            again = Button("Try again", session.open)
            ways = [
                entry("Repair the store", how, repair),
                entry("Put the file back", "If you moved it, or have a copy.", again),
            ]
            home = session.home
            session.run(self, lambda: snapshots.listed(home), self._offer_snapshots)
        centre(
            self,
            title,
            Label(title, "title"),
            Label(f"{error.cause} {remedy}", "muted"),
            6,
            listed(ways) if ways else row(Button("Try again", session.open, "primary"), None),
            self._more,
        )

    def _offer_snapshots(self, found: list[snapshots.Snapshot]) -> None:
        if found:
            entries = (snapshot_entry(self, self._session, each) for each in found[:_SNAPSHOTS_OFFERED])
            add(self._more, 6, Label("Or start from a snapshot", "section"), listed(entries))


class UnlockDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Unlock your memories", "Unlock")
        self._code = Field("Recovery code")
        advice = "Eight groups of four letters or digits. Sync has a different code."
        self.fill(labelled("Recovery code", self._code, advice))
        self._code.setFocus()

    def submit(self) -> None:
        home = self.session.home
        code = self._code.text()
        self.run("Unlocking", lambda _: encryption.unlock(home, code), self._reopen)

    def _reopen(self, in_keychain: bool) -> None:
        self.accept()
        self.session.open()
        if not in_keychain:
            cause = "The system keychain did not take the key, so only this window is unlocked."
            self.session.fail(
                HithertoError(cause, "Unlock the keychain and restart Hitherto to let assistants in.")
            )
