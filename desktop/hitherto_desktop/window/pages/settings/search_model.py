"""The embedding model of this device."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from hitherto.memories import Memories
from hitherto.models.model_files import KnownModel, is_local, known_models
from hitherto_desktop.window.model_start import download_model
from hitherto_desktop.window.pages.forms import Choice, labelled, with_folder_button
from hitherto_desktop.window.pages.parts import entry, listed, topic
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.pages.sections import Section
from hitherto_desktop.window.pages.work_dialog import WorkDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Button, Field, Label, Part, boxed
from hitherto_desktop.window.words import memories_counted

_WATCH_MS = 1000  # Indexing writes no change, so nothing else tells of it.
_OWN_FOLDER = "A model in a folder of my own"


@dataclass(frozen=True, slots=True)
class _Model:
    name: str
    downloaded: bool
    problem: str
    backlog: int
    paused: bool


class SearchModel(Section[_Model]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._watch = QTimer(self, singleShot=True, interval=_WATCH_MS)
        self._watch.timeout.connect(lambda: self.refresh())

    def read(self, memories: Memories) -> _Model:
        embedder = memories.embedder
        problem, paused = str(embedder.problem or ""), self.session.indexing_paused
        return _Model(embedder.name, embedder.downloaded, problem, memories.backlog(), paused)

    def present(self, found: _Model) -> None:
        super().present(found)
        if found.backlog and self.isVisible():
            self._watch.start()

    def draw(self, found: _Model) -> Iterator[Part]:
        yield topic(
            "Search model",
            "It finds memories by their meaning, and runs on this device. Each device has its own.",
        )
        buttons = [
            Button(
                "Change",
                lambda: ModelDialog(self, self.session, found.name).open(),
                name="Change the search model",
            )
        ]
        if found.problem or not found.downloaded:
            detail = in_window(found.problem) or "Until it is here, memories are kept and found by keyword."
            badge = Badge("Not ready", "warning")
            buttons.insert(0, Button("Download", lambda: download_model(self.session), "primary"))
        elif found.backlog:
            detail = f"{memories_counted(found.backlog)} to go. Meanwhile those are found by keyword."
            badge = Badge("Paused") if found.paused else Badge("Indexing", "accent")
            switch = partial(self.session.pause_indexing, not found.paused)
            buttons.insert(0, Button("Go on" if found.paused else "Pause", switch, name="Pause or go on"))
        else:
            detail, badge = "All memories are indexed.", Badge("Ready", "good")
        yield listed([entry(found.name, detail, *buttons, badge=badge)])


class ModelDialog(WorkDialog):
    lasting = "Choosing a model"

    def __init__(self, parent: QWidget, session: Session, current: str) -> None:
        super().__init__(parent, session, "Choose the search model", "Use this model")
        self._current = current
        self.model = Choice("Model", {})
        self.folder = Field("The model’s folder", text=current if is_local(current) else "")
        self._own = boxed(with_folder_button(self.folder))
        self._about = Label("Reading the list…", "muted")
        advice = "All memories are then indexed anew in the background, and are found by keyword meanwhile."
        self.fill(labelled("Model", self.model), self._own, self._about, Label(advice, "small"))
        self._own.hide()
        self.model.setFocus()
        self.ok.setEnabled(False)
        session.read(self, lambda _: known_models(), self._offer, self.fail)

    def submit(self) -> None:
        known: KnownModel | None = self.model.value
        name = known.name if known else self.folder.text().strip()
        if not name:
            self.error.say("No folder is given. Choose the one that holds the model.")
            return
        self.start("Getting the model", lambda memories, progress: memories.embedder.choose(name, progress))

    def _offer(self, models: dict[str, KnownModel]) -> None:
        self.model.offer({**models, _OWN_FOLDER: None})
        self.model.setCurrentText(self._current if self._current in models else _OWN_FOLDER)
        self.model.currentIndexChanged.connect(self._describe)
        self.ok.setEnabled(True)
        self._describe()

    def _describe(self) -> None:
        known: KnownModel | None = self.model.value
        self._own.setVisible(known is None)
        if known is None:
            self._about.setText("It needs one .onnx file, tokenizer.json and tokenizer_config.json.")
        else:
            size = (
                "It is in use." if known.name == self._current else f"A download of {known.megabytes:,} MB."
            )
            self._about.setText(f"{known.description} {size}")
