"""The Inbox page."""

from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QStackedWidget

from hitherto.errors import CancelledError, HithertoError
from hitherto.inbox import InboxItem
from hitherto.model import Memory, no_progress
from hitherto.read.phrases import counted
from hitherto_desktop.window.controls import Chips
from hitherto_desktop.window.editor import edit_in_dialog
from hitherto_desktop.window.page import MARGIN, Page
from hitherto_desktop.window.pages.inbox.card import EDIT_KEY, InboxCard
from hitherto_desktop.window.pages.inbox.choices import CHOICES, choices_for
from hitherto_desktop.window.pages.inbox.entries import (
    Contents,
    Item,
    group_row,
    item_row,
    key_of,
    read_refused,
    read_waiting,
)
from hitherto_desktop.window.row_painter import RowPainter
from hitherto_desktop.window.rows import Row, RowList
from hitherto_desktop.window.session import LONG_FROM, Session
from hitherto_desktop.window.widgets import Button, Empty, Label, Rule, boxed, column, on_key, row
from hitherto_desktop.window.words import quoted

_WAITING, _REFUSED = "Waiting", "Refused"
_EMPTY = {
    _WAITING: (
        "Nothing waits for you",
        "When Hitherto is not sure whether a fact has changed, it asks here.",
    ),
    _REFUSED: (
        "Nothing was refused",
        "Small talk, one-off requests and passwords are not remembered. They are listed here for 30 days.",
    ),
}


class InboxPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._contents = Contents({}, [], {})
        self._tab = ""  # Whose contents those are.
        self._opened: set[str] = set()
        # Gone from the list at once, so that the next key meets the next item.
        self._answered: set[str] = set()
        self._written: set[str] = set()
        self._sought: str | None = None
        self._tabs = Chips(self, [_WAITING, _REFUSED], self.refresh)
        self.card = InboxCard()
        self._empty = Empty("", "", Button("Go to your memories", lambda: session.go("memories")))
        self.list = RowList("Inbox")
        RowPainter(self.list, padding=MARGIN)
        top = row(Label("Inbox", "title", wrap=False), 10, *self._tabs.chips.values(), None)
        top.setContentsMargins(MARGIN, 22, MARGIN, 14)
        above = column(self.card)
        above.setContentsMargins(MARGIN, 0, MARGIN, 16)
        whole = column(above, Rule(), self.list, spacing=0)
        whole.setStretchFactor(self.list, 1)
        self._full = boxed(whole)
        self._results = QStackedWidget()
        self._results.addWidget(self._empty)
        self._results.addWidget(self._full)
        self.setLayout(column(top, self._results, spacing=0))
        self.list.chosen.connect(self._show_card)
        self.list.rows_wanted.connect(lambda keys: self.list.put(self._rows(keys)))
        self.list.opened.connect(self._open)
        self.list.clicked.connect(self._open_clicked_group)
        on_key(self.list, "Right", lambda: self._fold(True))
        on_key(self.list, "Left", lambda: self._fold(False))
        self.card.key_pressed.connect(self._answer)
        for key in {EDIT_KEY, *(choice.key for choice in CHOICES)}:
            on_key(self, key, partial(self._answer, key))

    def refresh(self) -> None:
        tab, written = self._tabs.on, set(self._written)
        read = read_waiting if tab == _WAITING else read_refused
        self.session.read(self, read, lambda contents: self._show(tab, contents, written), key="items")

    def arrive(self, wish: dict[str, Any]) -> None:
        self._tabs.turn_on(_REFUSED if wish.get("refused") else _WAITING)
        self._sought = wish.get("memory") or wish.get("item")
        if self.hasFocus():
            self.list.setFocus()

    def _show(self, tab: str, contents: Contents, written: set[str]) -> None:
        afresh, self._tab, self._contents = tab != self._tab, tab, contents
        self._answered -= written
        self._written -= written
        self._empty.say(*_EMPTY[tab])
        self._list_lines(afresh)
        if self._sought and tab == self._tabs.on:
            sought, self._sought = self._sought, None
            for at, key in enumerate(self.list.keys):
                if key == sought or sought in _memory_ids(contents.items.get(key)):
                    self.list.choose(at)
                    break

    def _list_lines(self, afresh: bool = False) -> None:
        keys, place = [], self.list.currentIndex().row()
        for line in self._contents.lines:
            if members := self._members(line):
                keys += [line, *members] if line in self._opened else [line]
        self.list.show_keys(keys, {}, afresh=afresh)
        if not self.list.selected:
            self.list.choose(0 if afresh else place)
        had_keyboard = self.isAncestorOf(self.window().focusWidget() or self)
        self._results.setCurrentWidget(self._full if keys else self._empty)
        if keys and had_keyboard and (afresh or self.hasFocus()):
            self.list.setFocus()
        self._show_card()

    def _members(self, line: str) -> list[str]:
        keys = self._contents.groups.get(line, [line])
        return [key for key in keys if key not in self._answered and key in self._contents.items]

    def _rows(self, keys: list[str]) -> dict[str, Row]:
        items, groups = self._contents.items, self._contents.groups
        return {
            key: group_row(key, len(self._members(key)), key in self._opened)
            if key in groups
            else item_row(items[key], bool(groups))
            for key in keys
        }

    def _chosen(self) -> list[Item]:
        keys = dict.fromkeys(key for line in self.list.selected for key in self._members(line))
        return [self._contents.items[key] for key in keys]

    def _show_card(self) -> None:
        chosen, waiting = self._chosen(), len(self._contents.items) - len(self._answered)
        self.card.show_items(chosen, f"{waiting:,} waiting" if waiting > 1 and self._tab == _WAITING else "")

    def _open(self, key: str) -> None:
        item = self._contents.items.get(key)
        if isinstance(item, InboxItem):
            self.session.go("memories", memory=item.memory.id)
        elif key in self._contents.groups:
            self._fold(key not in self._opened)

    def _open_clicked_group(self, index: QModelIndex) -> None:
        if len(self.list.selected) == 1 and self.list.selected[0] in self._contents.groups:
            self._open(self.list.selected[0])

    def _fold(self, opened: bool) -> None:
        key = self.list.current_key
        for group, members in self._contents.groups.items():
            if key == group or key in members:
                self._opened = self._opened | {group} if opened else self._opened - {group}
                if not opened:
                    self.list.choose(self.list.keys.index(group))
                self._list_lines()

    def _answer(self, key: str) -> None:
        chosen, session = self._chosen(), self.session
        if key == EDIT_KEY and len(chosen) == 1 and isinstance(chosen[0], InboxItem):
            edit_in_dialog(self, session, chosen[0].memory)
        if key not in (offered := choices_for(chosen)):
            return
        choice, items = offered[key]
        keys = {key_of(item) for item in items}
        what = quoted(_text(items[0])) if len(items) == 1 else counted(len(items), "item")

        def done(action: str | None) -> None:
            self._note_written(keys)
            session.notify(f"{choice.said} {what}", "Undo" if action else "", lambda: session.undo(action))

        def failed(error: HithertoError) -> None:
            self._note_written(keys)
            if isinstance(error, CancelledError):
                session.notify("Stopped. Ctrl+Z takes back what was done.")
            else:
                session.fail(error)

        self._answered |= keys
        self.list.setFocus()
        self._list_lines()
        if len(items) < LONG_FROM:
            session.write(self, lambda memories: choice.answer(memories, items, no_progress), done, failed)
        else:
            title = f"{choice.label}: {what}"
            session.start(self, title, lambda m, progress: choice.answer(m, items, progress), done, failed)

    def _note_written(self, keys: set[str]) -> None:
        """Only a read that begins now can tell what became of them."""
        self._written |= keys
        self.refresh()


def _text(item: Item) -> str:
    return item.memory.text if isinstance(item, InboxItem) else item.text


def _memory_ids(item: Item | None) -> list[str]:
    memories: list[Memory | None] = [item.memory, item.other] if isinstance(item, InboxItem) else []
    return [memory.id for memory in memories if memory]
