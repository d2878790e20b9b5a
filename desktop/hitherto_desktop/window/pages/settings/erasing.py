"""Taking memories in and out, erasing many at once, and wiping this device."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from hitherto.errors import HithertoError
from hitherto.memories import Memories
from hitherto.model import READABLE, Filter, Progress
from hitherto_desktop.window.erase_dialog import ask_to_erase
from hitherto_desktop.window.pages import registry
from hitherto_desktop.window.pages.parts import entry, listed, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, Part, literal
from hitherto_desktop.window.words import one_line
from hitherto_sync import Sync


class Erasing(Section[list[str]]):
    def read(self, memories: Memories) -> list[str]:
        return sorted(memories.count_by("space", Filter(READABLE)))

    def draw(self, found: list[str]) -> Iterator[Part]:
        session = self.session
        yield topic("In and out", f"Your memories are kept in {session.home}")
        yield listed(
            [
                entry(
                    "Bring memories in",
                    "From ChatGPT, Claude, notes, other memory systems or a backup.",
                    Button("Import", lambda: registry.on_drop(session, self, [])),
                ),
                entry(
                    "Take them with you",
                    "As a backup, a readable file, a spreadsheet or a prompt.",
                    Button("Export", lambda: registry.export(session, self)),
                ),
            ]
        )
        menu = QMenu()
        for space in found:
            menu.addAction(literal(one_line(space, 60))).triggered.connect(partial(self._erase, space))
        by_space = Button("Erase a space", look="danger", menu=menu)
        everything = Button("Erase everything", lambda: self._erase(None), "danger")
        by_space.setEnabled(bool(found))
        everything.setEnabled(bool(found))
        reset = Button("Reset this device", lambda: ResetDialog(self, session).open(), "danger")
        yield 14
        yield topic("Erasing", "None of this can be undone. Each asks first.")
        yield listed(
            [
                entry("On all your devices", "Shows what would go.", by_space, everything),
                entry("On this device only", "Leaves sync, then wipes this device.", reset),
            ]
        )

    def _erase(self, space: str | None, *_: object) -> None:
        ask_to_erase(
            self,
            self.session,
            lambda memories: memories.erase_all_preview(space),
            lambda memories, progress: memories.erase_all(space, progress),
        )


class ResetDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Wipe this device?", "Wipe this device", danger=True)
        self._agreed = QCheckBox("I understand that this cannot be undone")
        self._agreed.toggled.connect(self.ok.setEnabled)
        self.start("Sending what is left", lambda memories, _: Sync(memories).prepare_reset(), self._warn)

    def fail(self, error: HithertoError) -> None:
        super().fail(error)
        self.ok.setEnabled(self._agreed.isChecked())

    def submit(self) -> None:
        def reset(memories: Memories, progress: Progress) -> None:
            progress(0, 0)
            Sync(memories).leave()  # It can be cancelled until this device has left.
            memories.reset()

        self.start("Wiping", reset, self._start_afresh)

    def _warn(self, lost: str | None) -> None:
        kept = "Your other devices and the sync folder keep their memories."
        loss = Label(lost, "error") if lost else Label(kept)
        self.ok.setEnabled(False)
        self.fill(Label("All memories and snapshots go from this device."), loss, self._agreed)

    def _start_afresh(self, _: None) -> None:
        self.accept()
        self.session.open()
