"""A list of any length whose rows are read as they come into view."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress, count
from typing import Any, NamedTuple

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QTableView, QWidget

from hitherto_desktop.window.widgets import Tone, tooltip
from hitherto_desktop.window.words import one_line

Index = QModelIndex | QPersistentModelIndex
Selection = QItemSelectionModel.SelectionFlag

_READ_AHEAD = 30
_MOST_KEPT = 2000
_USUAL_MOVE = 2500
_AT_ONCE = 2000
_LONGEST_TOOLTIP = 600


@dataclass(frozen=True, slots=True)
class Row:
    text: str
    detail: str = ""
    badges: tuple[tuple[str, Tone], ...] = ()
    faded: bool = False
    link: str = ""  # Something to click, at the right.
    opened: bool | None = None  # For the heading of a group.
    indented: bool = False
    lines: int = 1  # Its height, in rows.
    item: Any = None


class Located(NamedTuple):
    """Where the chosen keys are in a new list."""

    chosen: Sequence[str]
    runs: list[tuple[int, int]]  # The first and last position of each stretch.


class RowModel(QAbstractListModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.keys: Sequence[str] = []
        self.rows: dict[str, Row] = {}

    def rowCount(self, parent: Index | None = None) -> int:
        return 0 if parent is not None and parent.isValid() else len(self.keys)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        row = self.row_at(index.row())
        if row is None:
            return None
        if role == Qt.ItemDataRole.DisplayRole:
            return row.text
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join(filter(None, [row.text, row.detail, *(text for text, _ in row.badges)]))
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(one_line(row.text, _LONGEST_TOOLTIP))
        return None

    def row_at(self, position: int) -> Row | None:
        return self.rows.get(self.keys[position]) if 0 <= position < len(self.keys) else None


class RowList(QTableView):
    """A table of one column, since a list view visits every row to lay itself out."""

    chosen = Signal()  # The selection holds other keys than before.
    opened = Signal(str)  # By Enter or a double click.
    rows_wanted = Signal(object)  # Answer with `put`.

    def __init__(self, name: str, *, several: bool = True) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.source = RowModel(self)
        self.setModel(self.source)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setMouseTracking(True)
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.selected: list[str] = []
        self._fresh: set[str] = set()
        self._rearranging = False
        self.selectionModel().selectionChanged.connect(self._note_selection)
        self.verticalScrollBar().valueChanged.connect(self._fill_view)
        self.doubleClicked.connect(lambda index: self.opened.emit(self.keys[index.row()]))

    @property
    def keys(self) -> Sequence[str]:
        return self.source.keys

    @property
    def current_key(self) -> str | None:
        return self.keys[at] if (at := self.currentIndex().row()) >= 0 else None

    def set_row_height(self, height: int) -> None:
        self.verticalHeader().setDefaultSectionSize(height)
        self.verticalScrollBar().setSingleStep(height // 3)

    def show_keys(
        self,
        keys: Sequence[str],
        rows: Mapping[str, Row],
        *,
        afresh: bool = False,
        located: Located | None = None,
    ) -> None:
        """Unless `afresh`, the same rows stay selected and in the same place on screen."""
        self._fresh = set(rows)
        # Rows in view keep their old look until they are read again, so that nothing flickers.
        kept = {key: self.source.rows[key] for key in self._near() if key in self.source.rows}
        if afresh or keys != self.keys:
            self._rearrange(keys, kept | dict(rows), afresh, located)
        else:
            self.source.rows = kept | dict(rows)
        self._announce()

    def put(self, rows: Mapping[str, Row]) -> None:
        if len(self._fresh) > _MOST_KEPT:
            self.source.rows = {key: self.source.rows[key] for key in self._near() if key in self.source.rows}
            self._fresh &= self.source.rows.keys()
        self.source.rows.update(rows)
        self._fresh.update(rows)
        self._announce(ask=False)

    def choose(self, position: int) -> None:
        if self.keys:
            index = self.source.index(max(0, min(position, len(self.keys) - 1)))
            self.selectionModel().setCurrentIndex(index, Selection.ClearAndSelect)

    def enter(self) -> None:
        """From the search box above it."""
        self.setFocus()
        self.choose(0)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current_key:
            self.opened.emit(self.current_key)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers():
            self.choose(0 if event.key() == Qt.Key.Key_Home else len(self.keys))
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_view()

    def paintEvent(self, event: QPaintEvent) -> None:
        # Entered from Python, a paint takes the interpreter's lock once, and not for every call to the model.
        super().paintEvent(event)

    def _rearrange(
        self, keys: Sequence[str], rows: dict[str, Row], afresh: bool, located: Located | None
    ) -> None:
        bar, top = self.verticalScrollBar(), max(0, self.rowAt(0))
        anchors = {
            key: self.rowViewportPosition(top + at)
            for at, key in enumerate(self.keys[top : self._in_view().stop])
        }
        scrolled, current, near = bar.value(), self.current_key, self.currentIndex().row()
        self._rearranging = True
        self.source.beginResetModel()
        self.source.keys, self.source.rows = keys, rows
        self.source.endResetModel()
        self.updateGeometries()
        runs = []
        if afresh:
            bar.setValue(0)
        else:
            if located is None or located.chosen is not self.selected:
                located = locate(keys, self.selected, near)
            self._select(runs := located.runs, current, near)
            places = _positions(keys, anchors, top) if scrolled else []
            places = [at for at in places if keys[at] == current] or places
            if places:
                scrolled = self.verticalHeader().sectionPosition(places[0]) - anchors[keys[places[0]]]
            bar.setValue(scrolled)
        self._rearranging = False
        if sum(last - first + 1 for first, last in runs) != len(self.selected):
            self._note_selection()

    def _select(self, runs: list[tuple[int, int]], current: str | None, near: int) -> None:
        selection = QItemSelection()
        for first, last in runs:
            selection.select(self.source.index(first), self.source.index(last))
        self.setAutoScroll(False)
        for at in _positions(self.keys, [current] if current else [], near):
            self.selectionModel().setCurrentIndex(self.source.index(at), Selection.NoUpdate)
        self.selectionModel().select(selection, Selection.ClearAndSelect)
        self.setAutoScroll(True)

    def _note_selection(self) -> None:
        if self._rearranging:
            return
        selection = self.selectionModel().selection()
        runs = sorted((selection.at(at).top(), selection.at(at).bottom()) for at in range(selection.count()))
        selected: list[str] = []
        for first, last in runs:
            selected += self.keys[first : last + 1]
        if selected != self.selected:
            self.selected = selected
            self.chosen.emit()

    def _in_view(self) -> range:
        first = max(0, self.rowAt(0))
        most = self.viewport().height() // self.verticalHeader().defaultSectionSize() + 2
        return range(first, min(first + most, len(self.keys)))

    def _near(self) -> Sequence[str]:
        shown = self._in_view()
        return self.keys[max(0, shown.start - _READ_AHEAD) : shown.stop + _READ_AHEAD]

    def _announce(self, *, ask: bool = True) -> None:
        if shown := self._in_view():
            self.source.dataChanged.emit(self.source.index(shown[0]), self.source.index(shown[-1]))
        self._fit_heights()
        if ask:
            self._fill_view()

    def _fit_heights(self) -> None:
        for at in self._in_view():
            if row := self.source.row_at(at):
                self.setRowHeight(at, row.lines * self.verticalHeader().defaultSectionSize())

    def _fill_view(self) -> None:
        if not self._rearranging:
            self._fit_heights()
            if missing := [key for key in self._near() if key not in self._fresh]:
                self.rows_wanted.emit(missing)


def _positions(keys: Sequence[str], wanted: Collection[str], near: int) -> list[int]:
    """Rows seldom move far, and looking through a long list takes a visible moment."""
    start = max(0, near - _USUAL_MOVE)
    found = [at for at, key in enumerate(keys[start : near + _USUAL_MOVE], start) if key in wanted]
    return found if len(found) == len(wanted) else list(compress(count(), map(wanted.__contains__, keys[:])))


def locate(keys: Sequence[str], chosen: Sequence[str], near: int = 0) -> Located:
    """All may be chosen, so it is best done on another thread. No step keeps the interpreter for long."""
    if len(chosen) <= 1:
        return Located(chosen, [(at, at) for at in _positions(keys, chosen, near)])
    wanted: set[str] = set()
    for piece in _pieces(chosen):
        wanted.update(piece)
    marks = b"".join(bytes(map(wanted.__contains__, piece)) for piece in _pieces(keys))
    return Located(chosen, [(run.start(), run.end() - 1) for run in re.finditer(b"\1+", marks)])


def _pieces(keys: Sequence[str]) -> Iterator[Sequence[str]]:
    return (keys[start : start + _AT_ONCE] for start in range(0, len(keys), _AT_ONCE))
