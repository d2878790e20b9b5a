"""One dialog for each step that sync can take."""

from PySide6.QtWidgets import QWidget

from hitherto.read.phrases import counted
from hitherto_desktop.window.pages.forms import Secret, labelled, revealer, with_folder_button
from hitherto_desktop.window.pages.recovery_code import RecoveryCodeDialog
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.pages.sync.passphrase import NewPassphrase
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Field, Label, Part
from hitherto_sync import Exchange, PassphraseError, Sync, SyncState, SyncStatus

_KEEP_THE_CODE = (
    "It opens your memories if you forget the passphrase, and it is not shown again. "
    "Keep it away from this device and from the sync folder."
)
_OTHERS_PAUSE = "Your other devices pause until you enter the new passphrase on them."


class SyncDialog(WorkDialog):
    title = ""
    verb = ""
    lasting = "A change to sync"

    def __init__(self, parent: QWidget, session: Session, status: SyncStatus | None) -> None:
        super().__init__(parent, session, self.title, self.verb)
        self.status = status
        self.fill(*self.questions())
        if fields := self.findChildren(Field):
            fields[0].setFocus()

    def questions(self) -> list[Part]:
        raise NotImplementedError

    def go_on(self) -> None:
        raise NotImplementedError

    def submit(self) -> None:
        try:
            self.go_on()
        except PassphraseError as error:
            self.fail(error)

    def ask_folder(self, advice: str, known: str = "") -> Part:
        self.folder = Field("Sync folder", text=known)
        return labelled("Folder", with_folder_button(self.folder), advice)

    def ask_passphrase(self) -> list[Part]:
        self.passphrase = Secret("Passphrase")
        return [labelled("Passphrase", self.passphrase), revealer(self.passphrase)]

    def ask_new_passphrase(self) -> Part:
        self.new = NewPassphrase(self.session)
        return self.new

    def hand_over(self, code: str, then: str) -> None:
        window = self.parentWidget()
        assert window is not None
        self.accept()
        RecoveryCodeDialog(window, self.session, code, f"{_KEEP_THE_CODE}\n\n{then}").open()

    def tell(self, result: Exchange) -> None:
        self.accept()
        self.session.notify(exchanged(result))


class StartDialog(SyncDialog):
    title, verb = "Start sync", "Start"

    def questions(self) -> list[Part]:
        advice = (
            "One that your sync service copies. If it holds other files, Hitherto makes a folder inside it."
        )
        return [self.ask_folder(advice), self.ask_new_passphrase()]

    def go_on(self) -> None:
        folder, passphrase = self.folder.text().strip(), self.new.typed()
        self.start(
            "Starting sync",
            lambda memories, progress: Sync(memories).init(folder, passphrase, progress),
            lambda code: self.hand_over(code, "On each other device, choose Join on the Sync page."),
        )


class JoinDialog(SyncDialog):
    title, verb = "Join your other devices", "Join"

    def questions(self) -> list[Part]:
        advice = "The one that your other device syncs through. The memories on both sides are kept."
        known = str(self.status.folder or "") if self.status else ""
        return [self.ask_folder(advice, known), *self.ask_passphrase()]

    def go_on(self) -> None:
        folder, passphrase = self.folder.text().strip(), self.passphrase.text()
        self.start(
            "Joining", lambda memories, progress: Sync(memories).join(folder, passphrase, progress), self.tell
        )


class RecoverDialog(SyncDialog):
    title, verb = "Join with the recovery code", "Recover"

    def questions(self) -> list[Part]:
        self.code = Field("Recovery code", "Eight groups of four letters or digits")
        folder = self.ask_folder("The one that your other devices sync through.")
        return [folder, labelled("Recovery code", self.code), self.ask_new_passphrase()]

    def go_on(self) -> None:
        folder, code, passphrase = self.folder.text().strip(), self.code.text(), self.new.typed()
        self.start(
            "Recovering",
            lambda memories, progress: Sync(memories).recover(folder, code, passphrase, progress),
            lambda new_code: self.hand_over(new_code, _OTHERS_PAUSE),
        )


class PassphraseDialog(SyncDialog):
    title, verb = "Change the passphrase", "Change"

    def questions(self) -> list[Part]:
        advice = f"The folder is encrypted anew, and you get a new recovery code. {_OTHERS_PAUSE}"
        return [Label(advice, "muted"), self.ask_new_passphrase()]

    def go_on(self) -> None:
        passphrase = self.new.typed()
        self.start(
            "Encrypting the folder anew",
            lambda memories, progress: Sync(memories).change_passphrase(passphrase, progress),
            lambda code: self.hand_over(code, _OTHERS_PAUSE),
        )


class UnlockDialog(SyncDialog):
    title, verb = "Enter the new passphrase", "Go on syncing"

    def questions(self) -> list[Part]:
        advice = "The one that was set on your other device. Its recovery code works too."
        return [Label(advice, "muted"), *self.ask_passphrase()]

    def go_on(self) -> None:
        passphrase = self.passphrase.text()
        self.start(
            "Syncing", lambda memories, progress: Sync(memories).unlock(passphrase, progress), self.tell
        )


class MoveDialog(SyncDialog):
    title, verb = "Change the sync folder", "Use this folder"

    def questions(self) -> list[Part]:
        advice = "An empty folder to move sync to, or the place where it is now. Each device must be told."
        return [self.ask_folder(advice)]

    def go_on(self) -> None:
        folder = self.folder.text().strip()
        self.start("Moving sync", lambda memories, progress: Sync(memories).move(folder, progress), self.tell)


class LeaveDialog(SyncDialog):
    title, verb = "Leave sync?", "Leave"

    def questions(self) -> list[Part]:
        text = "This device keeps its memories, and the folder stays. To join again you need the passphrase."
        return [Label(text)]

    def go_on(self) -> None:
        self.start("Sending what is left", lambda memories, _: Sync(memories).leave(), self._left)

    def _left(self, last: SyncStatus) -> None:
        unsent = f"{counted(last.unsent, 'change')} could not be sent first. Join again to send them."
        if told := [unsent] * bool(last.unsent) + list(last.warnings):
            self.finish_with("This device has left sync", *map(Label, told))
        else:
            self.accept()
            self.session.notify("This device has left sync and keeps its memories.")


def exchanged(result: Exchange) -> str:
    if result.status.state is SyncState.OK and (result.received or result.sent):
        return f"Received {counted(result.received, 'change')}, sent {result.sent:,}."
    return in_window(result.status.summary)
