"""What can be done to the chosen memories, from a button, a menu or a key."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from hitherto.memories import Memories
from hitherto.model import Memory, State
from hitherto_desktop.window.dialogs import ask_text
from hitherto_desktop.window.erase_dialog import ask_to_erase
from hitherto_desktop.window.pages.memories.filters import Options
from hitherto_desktop.window.pages.memories.listing import memories_of
from hitherto_desktop.window.pages.memories.picker import ReplacesDialog
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import literal
from hitherto_desktop.window.words import memories_counted, quoted

_SLOW_FROM = 200


class Actions(QObject):
    acted = Signal()  # So the chosen rows may leave the list.

    def __init__(self, page: QWidget, session: Session) -> None:
        super().__init__(page)
        self._page, self._session = page, session
        self.options = Options([], [], [])
        self.ids: list[str] = []
        self.memory: Memory | None = None  # Where one is chosen, once it has been read.

    def pin(self, pinned: bool | None = None) -> None:
        on = not (self.memory and self.memory.pinned) if pinned is None else pinned
        self._act("Pinned {}" if on else "Unpinned {}", lambda memories, ids: memories.pin(ids, on))

    def retract(self) -> None:
        self._act("Retracted {}", Memories.retract)

    def restore(self) -> None:
        pending = self.memory is not None and self.memory.state is State.PENDING
        self._act("Approved {}" if pending else "Restored {}", Memories.restore)

    def erase(self) -> None:
        if ids := self.ids:
            dialog = ask_to_erase(
                self._page,
                self._session,
                lambda memories: memories.erase_preview(ids),
                lambda memories: memories.erase(ids),
            )
            dialog.accepted.connect(self.acted)

    def copy(self) -> None:
        ids = self.ids

        def text(memories: Memories) -> str:
            texts = {memory.id: memory.text for memory in memories_of(memories, ids)}
            return "\n".join(texts[each] for each in ids)

        if ids:
            self._session.read(self, text, QApplication.clipboard().setText)

    def fill_more(self, menu: QMenu) -> None:
        if (memory := self.memory) is not None and memory.state in (State.CURRENT, State.PAST):
            _entry(menu, "This replaces…", lambda: ReplacesDialog(self._page, self._session, memory).open())
            _entry(menu, "Show in the timeline", lambda: self._session.go("timeline", memory=memory.id))
        self.fill_categories(menu.addMenu("Category"))
        self.fill_spaces(menu.addMenu("Space"))
        _entry(menu, "Copy the text", self.copy)
        menu.addSeparator()
        _entry(menu, "Erase for good…", self.erase)

    def fill_categories(self, menu: QMenu) -> None:
        for name in self.options.categories:
            _entry(menu, literal(name), partial(self._file, name))

    def fill_spaces(self, menu: QMenu) -> None:
        for name in self.options.spaces:
            _entry(menu, literal(name), partial(self._move, name))
        advice = "A space keeps a project's facts apart. A memory moves with its whole history."
        _entry(
            menu,
            "New space…",
            lambda: ask_text(self._page, "Move to a new space", advice, "Move", self._move),
        )

    def _file(self, category: str) -> None:
        self._act("Filed {} under " + category, lambda memories, ids: memories.update(ids, category=category))

    def _move(self, space: str) -> None:
        self._act("Moved {} to " + space, lambda memories, ids: memories.update(ids, space=space))

    def _act(self, said: str, work: Callable[[Memories, list[str]], str]) -> None:
        if not (ids := self.ids):
            return
        what = quoted(self.memory.text) if self.memory else memories_counted(len(ids))
        if len(ids) >= _SLOW_FROM:
            self._session.notify(f"Changing {what}…")
        self.acted.emit()
        self._session.act(said.replace("{}", what, 1), lambda memories: work(memories, ids))


def filled_on_demand(fill: Callable[[QMenu], None]) -> QMenu:
    menu = QMenu()

    def refill() -> None:
        for inner in menu.findChildren(QMenu):
            inner.deleteLater()
        menu.clear()
        fill(menu)

    menu.aboutToShow.connect(refill)
    return menu


def _entry(menu: QMenu, text: str, run: Callable[[], object]) -> None:
    menu.addAction(text).triggered.connect(lambda: run())
