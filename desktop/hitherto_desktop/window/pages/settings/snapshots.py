"""Snapshots, and building the store anew from one or from its own log."""

from collections.abc import Iterator
from functools import partial

from PySide6.QtWidgets import QWidget

from hitherto.doctor import megabytes
from hitherto.errors import HithertoError
from hitherto.memories import Memories
from hitherto.store import restore, snapshots
from hitherto.store.failures import KeyMissingError
from hitherto.store.snapshots import Snapshot
from hitherto_desktop.window.pages.parts import capitalised, entry, listed, note, topic
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, Part
from hitherto_desktop.window.words import day_and_time, dotted

_KINDS = {
    "daily": "Daily",
    "manual": "Taken by you",
    "migration": "Before an upgrade",
    "replaced": "Before a restore",
    "restored": "After a restore",
}


class Snapshots(Section[list[Snapshot]]):
    def read(self, memories: Memories) -> list[Snapshot]:
        return snapshots.listed(memories.home)

    def draw(self, found: list[Snapshot]) -> Iterator[Part]:
        advice = "A copy is kept on this device for each day on which your memories change."
        yield topic("Snapshots", advice, Button("Take one now", self._take))
        if found:
            yield listed(snapshot_entry(self, self.session, each) for each in found)
        else:
            yield note("There are none yet.")

    def _take(self) -> None:
        self.session.start(self, "Taking a snapshot", lambda memories, _: memories.take_snapshot())


def snapshot_entry(parent: QWidget, session: Session, snapshot: Snapshot) -> Part:
    when = day_and_time(snapshot.taken_at)
    name = f"Restore snapshot {snapshot.number}"
    return entry(
        capitalised(when),
        dotted(f"Snapshot {snapshot.number}", _KINDS[snapshot.kind], megabytes(snapshot.size)),
        Button("Restore", lambda: RestoreDialog(parent, session, snapshot).open(), name=name),
    )


class RestoreDialog(WorkDialog):
    """Without a snapshot, it rebuilds the store from its own log."""

    def __init__(self, parent: QWidget, session: Session, snapshot: Snapshot | None) -> None:
        if snapshot is None:
            title, ok = "Build the store anew?", "Rebuild"
            text = (
                "Every memory that can be read is kept. Search by meaning then catches up in the background."
            )
        else:
            title, ok = f"Go back to {day_and_time(snapshot.taken_at)}?", "Restore"
            text = (
                "What the store holds now is kept aside, and what you erased stays erased. "
                "If sync is on, it brings the later changes back."
            )
        super().__init__(parent, session, title, ok, danger=snapshot is not None)
        self._snapshot = snapshot
        self.fill(Label(text))

    def submit(self) -> None:
        home, snapshot = self.session.home, self._snapshot
        self.run(
            "Building the store",
            partial(restore.restore, home, snapshot.number) if snapshot else partial(restore.rebuild, home),
            self._tell,
        )

    def fail(self, error: HithertoError) -> None:
        super().fail(error)
        if isinstance(error, KeyMissingError) and not self.session.is_open:
            # Damage can hide that the key is missing too, and the key must come first.
            self.reject()
            self.session.open_failed.emit(error)

    def _tell(self, restored: restore.Restored) -> None:
        self.finish_with("Your memories are back", Label(" ".join(restored.sentences())))
        self.session.open()
