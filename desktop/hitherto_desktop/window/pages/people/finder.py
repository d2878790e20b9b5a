"""The list of people and things, with its search."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from hitherto.heap import give_back_memory
from hitherto.memories import Memories
from hitherto.read.entities import Entity
from hitherto_desktop.window.controls import Chips, Flow, SearchBox
from hitherto_desktop.window.row_painter import RowPainter
from hitherto_desktop.window.rows import Row, RowList
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Rule, column
from hitherto_desktop.window.words import dotted, memories_counted

_KINDS = {"All": (), "People": ("person",), "Pets": ("pet",), "Places": ("place",), "Things": ("thing",)}


class Finder(QWidget):
    filled = Signal(bool)  # Whether there is anyone at all, whatever is being searched for.

    def __init__(self, session: Session, name: str, *above: QWidget, without: str = "") -> None:
        super().__init__()
        self._session, self._without = session, without
        self._sought = ""
        self.space: str | None = None
        self.search = SearchBox(f"Search: {name}", "Search by name")
        self._kinds = Chips(self, list(_KINDS), self.refresh)
        self.list = RowList(name, several=False)
        RowPainter(self.list)
        top = column(self.search, Flow(*self._kinds.chips.values()), *above, margin=0 if without else 14)
        self.setLayout(column(top, 10 if without else Rule(), self.list, spacing=0))
        self.list.setProperty("look", "framed" if without else "")  # In a dialog.
        self.setMinimumWidth(self.fontMetrics().averageCharWidth() * 36)
        self.search.searched.connect(self.refresh)
        self.search.left_downwards.connect(self.list.enter)

    def seek(self, name: str) -> None:
        """Choose it at the next refresh."""
        self._sought = name
        self.search.setText("")
        self._kinds.turn_on("All")

    def release(self) -> None:
        """Frees what the store keeps to list everyone, once no listing is under way."""

        def release(memories: Memories) -> None:
            memories.entities.release()
            give_back_memory()

        self._session.read(self, release, lambda _: None, key="list")

    def refresh(self) -> None:
        space, without, sought = self.space, self._without, self._sought
        typed, kinds = self.search.query.casefold(), _KINDS[self._kinds.on]

        def find(memories: Memories) -> tuple[dict[str, Row], bool]:
            everyone = memories.entities.list(space)
            rows = {
                each.name: Row(each.name, dotted(described(each), memories_counted(each.count)))
                for each in everyone
                if each.name != without
                and (not kinds or each.kind in kinds)
                and any(typed in name.casefold() for name in (each.name, *each.aliases))
            }
            return rows, bool(everyone)

        def show(found: tuple[dict[str, Row], bool]) -> None:
            rows, anyone = found
            self.list.show_keys(list(rows), rows)
            if sought and sought == self._sought:
                self._sought = ""
                if sought in rows:
                    self.list.choose(self.list.keys.index(sought))
            self.filled.emit(anyone)

        self._session.read(self, find, show, key="list")


def described(entity: Entity) -> str:
    return f"Your {', '.join(entity.roles[:3])}" if entity.roles else entity.kind.title()
