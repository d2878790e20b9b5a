"""Asks what to import: a file, a folder or a pasted list."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QPlainTextEdit, QWidget

from hitherto.formats.files import Pasted
from hitherto_desktop.window.pages.forms import choose_path, labelled
from hitherto_desktop.window.widgets import Button, Field, Label, boxed, column, row

_UNDERSTOOD = (
    "A ChatGPT or Claude export, notes, a spreadsheet, another memory system’s file or a Hitherto backup. "
    "You can also drop it here. You see a preview first."
)


@dataclass(frozen=True, slots=True)
class Source:
    path: Path | Pasted
    space: str | None
    verbatim: bool


class SourceForm(QWidget):
    chosen = Signal()

    def __init__(self, path: Path | None) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self._path = path
        self._name = Label(path.name if path else "", "strong")
        self.pasted = QPlainTextEdit(tabChangesFocus=True, placeholderText="One memory on each line")
        self.pasted.setAcceptDrops(False)
        self.pasted.viewport().setAcceptDrops(False)
        self.pasted.setAccessibleName("A list to import")
        self.pasted.setFixedHeight(self.fontMetrics().lineSpacing() * 5 + 26)
        self.pasted.textChanged.connect(self._prefer_pasted)
        self.space = Field("Into the space", "The default space")
        self.verbatim = QCheckBox("Keep each line as it is, with no filtering or merging")
        options = boxed(column(labelled("Into the space", self.space), self.verbatim))
        more = Button("More options", lambda: options.setVisible(options.isHidden()), "link")
        file = Button("Choose a file…", lambda: choose_path(self, "Import a file", self._take))
        folder = Button(
            "Choose a folder…", lambda: choose_path(self, "Import a folder", self._take, folder=True)
        )
        choices = row(file, folder, self._name)
        choices.setStretch(2, 1)
        pasting = labelled("Or paste a list", self.pasted)
        self.setLayout(
            column(Label(_UNDERSTOOD, "muted"), choices, pasting, row(more, None), options, spacing=12)
        )
        options.hide()
        self.setFocusProxy(self.pasted)

    def value(self) -> Source | None:
        pasted = self.pasted.toPlainText()
        if self._path is None and not pasted.strip():
            return None
        return Source(
            self._path or Pasted(pasted), self.space.text().strip() or None, self.verbatim.isChecked()
        )

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if [url.isLocalFile() for url in event.mimeData().urls()] == [True]:
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self._take(Path(event.mimeData().urls()[0].toLocalFile()))

    def _take(self, path: Path) -> None:
        self._path = path
        self._name.setText(path.name)
        self.chosen.emit()

    def _prefer_pasted(self) -> None:
        self._path = None
        self._name.setText("")
