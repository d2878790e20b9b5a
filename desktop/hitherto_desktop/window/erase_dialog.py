"""Erase cannot be undone, so it shows what will go and asks."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from hitherto.model import Memory, Progress
from hitherto.read.phrases import period
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.pages.parts import sample_list
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Label
from hitherto_desktop.window.words import dotted, memories_counted

if TYPE_CHECKING:
    from hitherto.memories import Memories

    Finder = Callable[[Memories], list[Memory]]
    Eraser = Callable[[Memories, Progress], list[Memory]]

_MOST_LISTED = 500


class EraseDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, preview: Finder, erase: Eraser) -> None:
        super().__init__(parent, "Erase for good?", "Erase", danger=True)
        self._session, self._erase = session, erase
        self._warning = Label("Finding what would go…")
        self.body.addWidget(self._warning)
        self.wait()
        session.read(self, lambda memories: _listed(preview(memories)), self._show, self.fail)

    def submit(self) -> None:
        session, erase = self._session, self._erase
        self.accept()
        session.start(
            session,
            "Erasing",
            lambda memories, progress: len(erase(memories, progress)),
            lambda gone: session.notify(f"Erased {memories_counted(gone)}"),
            atomic=True,
        )

    def _show(self, listed: tuple[list[Row], int]) -> None:
        from hitherto_sync import ERASE_LIMIT

        rows, count = listed
        status = self._session.sync_status
        syncs = status is not None and status.state != "off"
        where = "all your devices" if syncs else "this device"
        self.heading.setText(f"Erase {memories_counted(count)} for good?")
        self._warning.setText(
            (f"The first {len(rows):,} are listed. " if count > len(rows) else "")
            + f"The text, earlier edits and source quotes go from {where}."
            + " This cannot be undone."
            + (f" {ERASE_LIMIT}" if syncs else "")
        )
        if rows:
            self.list = sample_list("What will be erased", rows, 4)
            self.body.insertWidget(0, self.list)
            self.list.show()
        self.ok.setEnabled(True)
        self.adjustSize()


def ask_to_erase(parent: QWidget, session: Session, preview: Finder, erase: Eraser) -> EraseDialog:
    dialog = EraseDialog(parent, session, preview, erase)
    dialog.open()
    return dialog


def _listed(doomed: list[Memory]) -> tuple[list[Row], int]:
    rows = [
        Row(
            memory.text,
            dotted(memory.category, period(memory)),
            (("another wording", "plain"),) if memory.merged_into else (),
        )
        for memory in doomed[:_MOST_LISTED]
    ]
    return rows, len(doomed)
