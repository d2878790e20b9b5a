"""Where sync stands, and everything that can be done about it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from hitherto.read.phrases import counted
from hitherto_desktop.window.dialogs import confirm
from hitherto_desktop.window.page import ScrollPage
from hitherto_desktop.window.pages.parts import entry, listed, note, topic
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.start.sample import stopped_by_sample
from hitherto_desktop.window.pages.sync import dialogs
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Label, Part, Tone
from hitherto_desktop.window.words import day_and_time
from hitherto_sync import ERASE_LIMIT, Exchange, Fault, Sync, SyncState, SyncStatus

if TYPE_CHECKING:
    from hitherto.memories import Memories

_PROBLEMS_SHOWN = 8
_BADGES: dict[SyncState, tuple[str, Tone]] = {
    SyncState.OK: ("On", "good"),
    SyncState.WAITING: ("Waiting", "warning"),
    SyncState.NEEDS_PASSPHRASE: ("Paused", "warning"),
    SyncState.MOVED: ("Moved", "warning"),
}


class SyncPage(ScrollPage):
    def __init__(self, session: Session) -> None:
        subtitle = (
            "Keep your devices in step through a folder that Dropbox, iCloud Drive, Syncthing or the like "
            "copies. Everything in it is encrypted before it leaves this device."
        )
        super().__init__(session, "Sync", subtitle)
        self._standing = Standing(session)
        self.body.addWidget(self._standing)
        session.sync_changed.connect(self._follow)

    def arrive(self, wish: dict[str, Any]) -> None:
        if wish.get("join"):
            self._standing.ask(dialogs.JoinDialog)

    def refresh(self) -> None:
        self._standing.refresh()

    def _follow(self, status: SyncStatus) -> None:
        if self.isVisibleTo(self.window()):  # Otherwise it is read when next shown.
            self._standing.present(status)


class Standing(Section[SyncStatus]):
    _status: SyncStatus | None = None

    def read(self, memories: Memories) -> SyncStatus:
        return Sync(memories).status()

    def draw(self, found: SyncStatus) -> Iterator[Part]:
        self._status = found
        yield from self._off() if found.state is SyncState.OFF else self._on(found)

    def ask(self, dialog: type[dialogs.SyncDialog]) -> None:
        if not stopped_by_sample(self, self.session):
            dialog(self, self.session, self._status).open()

    def _button(self, text: str, dialog: type[dialogs.SyncDialog], primary: bool = False) -> Button:
        return Button(text, lambda: self.ask(dialog), "primary" if primary else "")

    def _off(self) -> Iterator[Part]:
        yield listed(
            [
                entry(
                    "This is my first device",
                    "Choose a folder and a passphrase.",
                    self._button("Start sync", dialogs.StartDialog, primary=True),
                ),
                entry(
                    "Another device already syncs",
                    "Choose the same folder here. The memories on both sides are kept.",
                    self._button("Join", dialogs.JoinDialog),
                ),
                entry(
                    "I have forgotten the passphrase",
                    "Join with the recovery code, and set a new one.",
                    self._button("Recover", dialogs.RecoverDialog),
                ),
            ]
        )

    def _on(self, status: SyncStatus) -> Iterator[Part]:
        if status.state is SyncState.NEEDS_PASSPHRASE:
            step = self._button("Enter the new passphrase", dialogs.UnlockDialog, primary=True)
        elif status.state is SyncState.MOVED:
            step = self._button("Choose the new folder", dialogs.MoveDialog, primary=True)
        else:
            step = Button("Sync now", self._exchange)
        last = f"Last exchange: {day_and_time(status.last_exchange)}" if status.last_exchange else ""
        yield listed([entry(in_window(status.summary), last, step, badge=Badge(*_BADGES[status.state]))])
        yield from self._trouble(status)
        yield 10
        yield topic("Devices", "To add one, choose Join on its Sync page." * (len(status.devices) < 2))
        yield listed(
            entry(
                device.name,
                f"Last change: {day_and_time(device.last_change)}",
                badge=Badge("This device", "accent") if device.this_device else None,
            )
            for device in sorted(status.devices, key=lambda device: not device.this_device)
        )
        yield 10
        yield topic("Folder and passphrase")
        yield listed(
            [
                entry("Folder", str(status.folder), self._button("Change folder", dialogs.MoveDialog)),
                entry(
                    "Passphrase",
                    "Change it if you have forgotten it, or to lock out a lost device.",
                    self._button("Change passphrase", dialogs.PassphraseDialog),
                ),
                entry(
                    "Stop syncing this device",
                    "Its memories and the folder stay as they are.",
                    self._button("Leave sync", dialogs.LeaveDialog),
                ),
            ]
        )
        yield Label(f"Erasing a memory reaches every device and the folder. {ERASE_LIMIT}", "small")

    def _trouble(self, status: SyncStatus) -> Iterator[Part]:
        sentences = [*status.warnings, *(problem.message for problem in status.problems[:_PROBLEMS_SHOWN])]
        if len(status.problems) > _PROBLEMS_SHOWN:
            sentences.append(f"And {counted(len(status.problems) - _PROBLEMS_SHOWN, 'more file')}.")
        faults, buttons = {problem.fault for problem in status.problems}, []
        if Fault.EARLIER_KEY in faults:
            buttons.append(Button("Take them in", self._ask_about_earlier))
        if Fault.UNKNOWN_KEY in faults:
            buttons.append(self._button("Join", dialogs.JoinDialog))
        if sentences:
            yield note(*map(in_window, sentences), buttons=buttons, warning=True)

    def _ask_about_earlier(self) -> None:
        text = (
            "Anyone who knows the earlier passphrase could have written them, and they can erase memories. "
            "Go on only if no device or passphrase was lost."
        )
        title = "Take in files under an earlier passphrase?"
        confirm(self, title, text, "Take them in", lambda: self._exchange(accept_earlier=True), danger=True)

    def _exchange(self, accept_earlier: bool = False) -> None:
        def tell(result: Exchange) -> None:
            self.session.notify(dialogs.exchanged(result))

        self.session.start(
            self,
            "Syncing",
            lambda memories, progress: Sync(memories).exchange(progress, accept_earlier),
            tell,
        )
