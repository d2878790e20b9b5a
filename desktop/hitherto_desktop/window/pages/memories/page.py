"""The Memories page."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget

from hitherto.model import Filter, State
from hitherto.store.id_list import IdList
from hitherto_desktop.window.add_dialog import AddDialog
from hitherto_desktop.window.controls import SearchBox
from hitherto_desktop.window.page import Page
from hitherto_desktop.window.pages import registry
from hitherto_desktop.window.pages.memories.actions import Actions, filled_on_demand
from hitherto_desktop.window.pages.memories.detail import Detail
from hitherto_desktop.window.pages.memories.filters import Filters, Options, read_options
from hitherto_desktop.window.pages.memories.listing import Listing, listing, rows_of
from hitherto_desktop.window.row_painter import RowPainter
from hitherto_desktop.window.rows import RowList
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Empty, Rule, boxed, column, on_key, row

Asked = tuple[str, Filter]
_ROWS_PER_MS_OF_REST = 25  # Finding the chips' options reads the whole store twice, and they seldom change.


class MemoriesPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._listed: Asked | None = None
        self._sought: str | None = None  # To be chosen once the list has been read.
        self._may_leave: list[str] = []
        self.search = SearchBox("Search memories", "Search by meaning or keyword")
        self.filters = Filters(self, session)
        self.unbuilt = self._build(session)

    def _build(self, session: Session) -> Iterator[None]:
        self.list = RowList("Memories")
        RowPainter(self.list)
        self._actions = Actions(self, session)
        yield
        self.detail = Detail(session, self._actions)
        yield
        self._no_match = Empty(
            "Nothing matches",
            "Try other words, or look among all memories.",
            Button("Look in all", self._widen),
        )
        self._no_memories = self._make_no_memories()
        self._results = QStackedWidget()
        for widget in (self.list, self._no_match, self._no_memories):
            self._results.addWidget(widget)
        self._options_due = QTimer(self, singleShot=True)
        self._options_due.timeout.connect(
            lambda: session.read(self, read_options, self._offer, key="options")
        )
        yield
        yield from self._lay_out()
        self._connect()

    def refresh(self) -> None:
        self._read_list()
        self.detail.refresh()
        if not self._options_due.isActive():
            self._options_due.start(len(self.list.keys) // _ROWS_PER_MS_OF_REST)

    def arrive(self, wish: dict[str, Any]) -> None:
        if wish.get("search"):
            self.focus_search()
        if "memory" in wish:
            self._sought = wish["memory"]
        elif wish.keys() == {"category"}:
            self.filters.category.set(wish["category"] or None)
        elif wish.keys() - {"search"}:
            self._reset(**wish)
        self.category_shown.emit(self.filters.category.value or "")

    def focus_search(self) -> bool:
        return self.search.take_keyboard()

    def _lay_out(self) -> Iterator[None]:
        add = Button("+ Add", self._add, name="Add a memory")
        top = column(row(self.search, add), self.filters.widget, spacing=10)
        top.setContentsMargins(16, 16, 16, 12)
        left = boxed(column(top, Rule(), self._results, spacing=0))
        splitter = QSplitter(childrenCollapsible=False, handleWidth=1)
        for pane in (left, self.detail):
            pane.setMinimumWidth(300)
            splitter.addWidget(pane)
            yield
        splitter.setSizes([5400, 4600])  # Shares.
        self.setLayout(column(splitter))
        self.setFocusProxy(self.list)
        yield

    def _connect(self) -> None:
        self.session.added.connect(self._show_added)
        self.search.searched.connect(self._read_list)
        self.search.left_downwards.connect(self._enter_list)
        self.filters.changed.connect(self._read_list)
        self.list.rows_wanted.connect(self._read_rows)
        self.list.chosen.connect(self._show_chosen)
        self.list.opened.connect(self.detail.edit)
        self.detail.edit_ended.connect(self.list.setFocus)
        self._actions.acted.connect(self._let_chosen_leave)
        on_key(self.list, "F2", self.detail.edit)
        on_key(self.list, "P", self._actions.pin)
        on_key(self.list, "Del", self._actions.retract)
        on_key(self.list, "Shift+Del", self._actions.erase)
        on_key(self.list, QKeySequence.StandardKey.Copy, self._actions.copy)
        self.context_menu = filled_on_demand(self._fill_context_menu)
        self.context_menu.setParent(self, self.context_menu.windowFlags())
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.list.customContextMenuRequested.connect(self._open_context_menu)

    def _make_no_memories(self) -> Empty:
        buttons = [Button("Connect an assistant", lambda: self.session.go("assistants"), "primary")]
        for entry in registry.MENU:
            if entry.text.startswith("&Import"):
                buttons.append(Button("Import…", partial(entry.run, self.session, self)))
        advice = (
            "Connect an assistant and it will remember what you tell it. You can also add a fact yourself."
        )
        return Empty("No memories yet", advice, *buttons)

    def _asked(self) -> Asked:
        return self.search.query, self.filters.where

    def _read_list(self) -> None:
        asked, chosen = self._asked(), self.list.selected
        self.category_shown.emit(self.filters.category.value or "")
        self.session.read(
            self,
            lambda memories: listing(memories, *asked, chosen),
            lambda found: self._show(asked, found),
            key="list",
        )

    def _read_rows(self, ids: list[str]) -> None:
        self.session.read(self, lambda memories: rows_of(memories, ids), self.list.put, key="rows")

    def _show(self, asked: Asked, found: Listing) -> None:
        if asked != self._asked() and self._sought is not None:
            return
        afresh, self._listed = asked != self._listed, asked
        ids, place, had_chosen = found.ids, self.list.currentIndex().row(), bool(self.list.selected)
        sought, self._sought = self._sought, None
        if sought and sought not in ids:
            ids.insert(0, sought)
        elif (
            not (afresh or sought) and len(self.list.selected) == 1 and self.list.selected != self._may_leave
        ):
            self._keep_chosen(ids)
        self.list.show_keys(ids, found.rows, afresh=afresh, located=None if sought else found.located)
        if sought:
            self.list.choose(ids.index(sought))
        elif not self.list.selected and (afresh or had_chosen or place < 0):
            self.list.choose(0 if afresh else place)
        empty = self._no_memories if found.store_is_empty else self._no_match
        self._results.setCurrentWidget(self.list if ids else empty)
        self.detail.setVisible(not found.store_is_empty)

    def _keep_chosen(self, ids: IdList) -> None:
        """What is being looked at stays, even once another program has made it fall outside the filter."""
        (chosen,) = self.list.selected
        if chosen not in ids:
            place = self.list.keys.index(chosen)
            above = self.list.keys[place - 1] if place else None
            ids.insert(ids.index(above) + 1 if above and above in ids else place, chosen)

    def _show_added(self, memory_id: str) -> None:
        if self.isVisible():
            self._sought = memory_id
            self._read_list()

    def _show_chosen(self) -> None:
        ids, self._may_leave = self.list.selected, []
        row = self.list.source.rows.get(ids[0]) if len(ids) == 1 else None
        self.detail.show_ids(ids, row.item if row else None)

    def _let_chosen_leave(self) -> None:
        self._may_leave = self.list.selected

    def _offer(self, options: Options) -> None:
        self._actions.options = options
        self.filters.offer(options)

    def _reset(self, query: str = "", **narrowing: Any) -> None:
        self.search.setText(query)
        self.filters.reset(**narrowing)

    def _widen(self) -> None:
        self._reset("" if self.filters.state.on == "All" else self.search.text())
        self.filters.state.turn_on("All")
        self._read_list()

    def _enter_list(self) -> None:
        if self.list.keys:
            self.list.setFocus()

    def _add(self) -> None:
        AddDialog(self, self.session).open()

    def _open_context_menu(self, at: QPoint) -> None:
        if self.list.selected:
            self.context_menu.popup(self.list.viewport().mapToGlobal(at))

    def _fill_context_menu(self, menu: QMenu) -> None:
        memory = self._actions.memory
        if memory is not None:
            menu.addAction("Edit").triggered.connect(self.detail.edit)
        menu.addAction("Unpin" if memory and memory.pinned else "Pin").triggered.connect(
            lambda: self._actions.pin()
        )
        if memory is None:
            menu.addAction("Unpin").triggered.connect(lambda: self._actions.pin(False))
        if memory is None or memory.state is not State.RETRACTED:
            menu.addAction("Retract").triggered.connect(self._actions.retract)
        if memory is None or memory.state is State.RETRACTED:
            menu.addAction("Restore").triggered.connect(self._actions.restore)
        self._actions.fill_more(menu)
