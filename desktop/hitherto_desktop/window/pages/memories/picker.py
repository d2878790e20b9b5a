"""Lets the owner say which earlier memory one replaces."""

from PySide6.QtWidgets import QWidget

from hitherto.memories import Memories
from hitherto.model import APPROVED, Filter, Memory, Relation
from hitherto_desktop.window.controls import SearchBox
from hitherto_desktop.window.dialogs import Dialog
from hitherto_desktop.window.pages.memories.listing import listing, rows_of
from hitherto_desktop.window.pages.parts import framed_list
from hitherto_desktop.window.rows import Row
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Label, add
from hitherto_desktop.window.words import quoted

_MOST_OFFERED = 50


class ReplacesDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, memory: Memory) -> None:
        super().__init__(parent, "What does this replace?", "Replace")
        self._session, self._memory = session, memory
        self.search = SearchBox("Search for the earlier memory", "Search for the earlier memory")
        self.list = framed_list("Earlier memories")
        self.list.setMinimumHeight(self.list.verticalHeader().defaultSectionSize() * 4)
        advice = f"The one you choose becomes past, and {quoted(memory.text)} follows it in its history."
        add(self.body, Label(advice, "muted"), self.search, self.list)
        self.ok.setEnabled(False)
        self.search.searched.connect(self._find)
        self.search.left_downwards.connect(self.list.enter)
        self.list.chosen.connect(lambda: self.ok.setEnabled(bool(self.list.selected)))
        self.list.opened.connect(lambda: self.ok.click())
        self.search.setFocus()
        self._find()

    def submit(self) -> None:
        old, new = self.list.selected[0], self._memory.id
        self.wait()
        self._session.write(
            self, lambda memories: memories.link(old, new, Relation.REPLACES), self._finish, self.fail
        )

    def _finish(self, action: str) -> None:
        self.accept()
        self._session.notify_done("Replaced", action)

    def _find(self) -> None:
        memory, query = self._memory, self.search.query

        def find(memories: Memories) -> tuple[list[str], dict[str, Row]]:
            where = Filter(APPROVED, [memory.space])
            found = listing(memories, query or memory.text, where)
            # Before anything is typed: the likeliest, then the latest.
            latest = [] if query else [each.id for each in memories.find(where, _MOST_OFFERED)]
            ids = [each for each in dict.fromkeys([*found.ids, *latest]) if each != memory.id][:_MOST_OFFERED]
            return ids, rows_of(memories, ids)

        def show(found: tuple[list[str], dict[str, Row]]) -> None:
            self.list.show_keys(*found, afresh=True)

        self._session.read(self, find, show, self.fail, key="find")
