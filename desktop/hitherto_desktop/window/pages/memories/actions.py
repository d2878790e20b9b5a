"""What can be done to the chosen memories, from a button, a menu or a key."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Unpack

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QMenu, QWidget

from hitherto.memories import Memories
from hitherto.model import Memory, Progress, Relation, State, no_progress
from hitherto_desktop.window.dialogs import ask_text
from hitherto_desktop.window.erase_dialog import ask_to_erase
from hitherto_desktop.window.pages.memories.filters import Options
from hitherto_desktop.window.pages.memories.listing import memories_of
from hitherto_desktop.window.pages.memories.picker import LinkDialog
from hitherto_desktop.window.session import LONG_FROM, Session
from hitherto_desktop.window.widgets import literal
from hitherto_desktop.window.words import memories_counted, quoted

if TYPE_CHECKING:
    from hitherto.write.curation import Fields

_Change = Callable[[Memories, list[str], Progress], str]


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
        self._update("Pinning" if on else "Unpinning", "Pinned {}" if on else "Unpinned {}", pinned=on)

    def retract(self) -> None:
        self._act("Retracting", "Retracted {}", Memories.retract)

    def restore(self) -> None:
        pending = self.memory is not None and self.memory.state is State.PENDING
        doing, said = ("Approving", "Approved {}") if pending else ("Restoring", "Restored {}")
        self._act(doing, said, Memories.restore, atomic=False)  # Each is judged in turn.

    def erase(self) -> None:
        if ids := self.ids:
            dialog = ask_to_erase(
                self._page,
                self._session,
                lambda memories: memories.erase_preview(ids),
                lambda memories, progress: memories.erase(ids, progress),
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
            _entry(menu, "This replaces…", partial(self._link, memory, Relation.REPLACES))
            _entry(menu, "This says the same as…", partial(self._link, memory, Relation.SAME))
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

    def _link(self, memory: Memory, relation: Relation) -> None:
        LinkDialog(self._page, self._session, memory, relation).open()

    def _file(self, category: str) -> None:
        self._update("Filing", "Filed {} under " + category, category=category)

    def _move(self, space: str) -> None:
        self._update("Moving", "Moved {} to " + space, space=space)

    def _update(self, doing: str, said: str, **fields: Unpack[Fields]) -> None:
        self._act(doing, said, lambda memories, ids, progress: memories.update(ids, progress, **fields))

    def _act(self, doing: str, said: str, work: _Change, *, atomic: bool = True) -> None:
        if not (ids := self.ids):
            return
        session, what = self._session, quoted(self.memory.text) if self.memory else memories_counted(len(ids))
        self.acted.emit()
        said = said.replace("{}", what, 1)
        if len(ids) < LONG_FROM:
            session.act(said, lambda memories: work(memories, ids, no_progress))
        else:
            session.start(
                session,
                f"{doing} {what}",
                lambda memories, progress: work(memories, ids, progress),
                partial(session.notify_done, said),
                atomic=atomic,
            )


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
