"""Lets the owner say which other memory one replaces, or repeats."""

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
_WORDS = {
    Relation.REPLACES: (
        "What does this replace?",
        "Replace",
        "Replaced",
        "The one you choose becomes past, and {} follows it in its history.",
    ),
    Relation.SAME: (
        "Which one says the same?",
        "Merge",
        "Merged",
        "It and {} become one memory. Both wordings are kept, and can be split again.",
    ),
}


class LinkDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, memory: Memory, relation: Relation) -> None:
        title, ok, self._said, advice = _WORDS[relation]
        super().__init__(parent, title, ok)
        self._session, self._memory, self._relation = session, memory, relation
        self.search = SearchBox("Search for the other memory", "Search for the other memory")
        self.list = framed_list("Other memories")
        self.list.setMinimumHeight(self.list.verticalHeader().defaultSectionSize() * 4)
        add(self.body, Label(advice.format(quoted(memory.text)), "muted"), self.search, self.list)
        self.ok.setEnabled(False)
        self.search.searched.connect(self._find)
        self.search.left_downwards.connect(self.list.enter)
        self.list.chosen.connect(lambda: self.ok.setEnabled(bool(self.list.selected)))
        self.list.opened.connect(lambda: self.ok.click())
        self.search.setFocus()
        self._find()

    def submit(self) -> None:
        old, new, relation = self.list.selected[0], self._memory.id, self._relation
        self.wait()
        self._session.write(self, lambda memories: memories.link(old, new, relation), self._finish, self.fail)

    def _finish(self, action: str) -> None:
        self.accept()
        self._session.notify_done(self._said, action)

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
