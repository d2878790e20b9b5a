"""Export, whole or in part, to a file or to the clipboard."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QApplication, QCheckBox, QWidget

from hitherto.errors import NotFoundError
from hitherto.formats import exporter
from hitherto.formats.exporter import ExportFormat
from hitherto.memories import Memories
from hitherto.model import APPROVED, READABLE, Filter, Progress, State
from hitherto_desktop.window.pages.forms import Choice, Period, choose_path, labelled
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, row
from hitherto_desktop.window.words import memories_counted

_FORMATS: dict[str, tuple[ExportFormat, str, str]] = {
    "A backup (JSONL)": (
        "jsonl",
        ".jsonl",
        "Loses nothing. Importing it gives the same memories and histories.",
    ),
    "A readable file (Markdown)": ("markdown", ".md", "By category, with each memory’s history."),
    "A spreadsheet (CSV)": ("csv", ".csv", "One memory on each row."),
    "A prompt (text)": ("prompt", ".txt", "Your current memories, to paste into any assistant."),
}
_STATES = {
    "All": READABLE,
    "Current": (State.CURRENT,),
    "Current and past": APPROVED,
    "Past": (State.PAST,),
    "Waiting for approval": (State.PENDING,),
    "Retracted": (State.RETRACTED,),
}


class ExportDialog(WorkDialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Export", "Save as…")
        self.format = Choice("Format", _FORMATS)
        self._about = Label(look="small")
        self.states = Choice("Which memories", _STATES)
        self.category = Choice("Category", {"Any category": None})
        self.space = Choice("Space", {"Any space": None})
        self.period = Period()
        self.pinned = QCheckBox("Only pinned ones")
        self.format.currentIndexChanged.connect(self._describe)
        self.fill(
            labelled("Format", self.format),
            self._about,
            labelled("Which memories", row(self.states, self.category, self.space)),
            labelled("That began", self.period),
            row(self.pinned, None, Button("Copy as a prompt", self._copy)),
        )
        self._describe()
        self.format.setFocus()
        session.read(self, _labels, self._offer, self.fail)

    def submit(self) -> None:
        choose_path(self, "Export", self._write, save_as=f"memories{self.format.value[1]}")

    def _describe(self) -> None:
        self._about.setText(f"{self.format.value[2]} The file is not encrypted.")

    def _offer(self, labels: tuple[list[str], list[str]]) -> None:
        self.category.offer({"Any category": None} | {name: [name] for name in labels[0]})
        self.space.offer({"Any space": None} | {name: [name] for name in labels[1]})

    def _filter(self) -> Callable[[], Filter | None]:
        """To be called off the GUI thread, since it parses dates."""
        typed = self.period.typed
        where = Filter(
            self.states.value, self.space.value, self.category.value, pinned=self.pinned.isChecked() or None
        )

        def only() -> Filter | None:
            since, until = Period.parsed(typed)
            whole = replace(where, since=since, until=until)
            return None if whole == Filter(READABLE) else whole

        return only

    def _write(self, path: Path) -> None:
        only, format = self._filter(), self.format.value[0]
        self.start(
            "Exporting",
            lambda memories, progress: exporter.export(memories, path, format, only(), progress),
            lambda count: self._tell(f"Wrote {memories_counted(count)} to {path.name}"),
        )

    def _copy(self) -> None:
        only = self._filter()

        def write(memories: Memories, progress: Progress) -> tuple[int, str]:
            text = io.StringIO()
            if not (count := exporter.write(memories, text, "prompt", only())):
                raise NotFoundError("No current memory matches.", "Choose fewer limits.")
            progress(count, count)
            return count, text.getvalue()

        def copy(written: tuple[int, str]) -> None:
            QApplication.clipboard().setText(written[1])
            self._tell(f"Copied {memories_counted(written[0])}. Paste them into any assistant.")

        self.start("Copying", write, copy)

    def _tell(self, said: str) -> None:
        self.accept()
        self.session.notify(said)


def _labels(memories: Memories) -> tuple[list[str], list[str]]:
    where = Filter(READABLE)
    return sorted(filter(None, memories.count_by("category", where))), sorted(
        memories.count_by("space", where)
    )
