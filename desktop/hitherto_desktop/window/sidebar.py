"""The pages and categories with their counts, and where sync stands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from hitherto.read.phrases import counted
from hitherto_desktop.window import theme
from hitherto_desktop.window.page import PageEntry
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, column, tooltip
from hitherto_desktop.window.words import ago

if TYPE_CHECKING:
    from hitherto.memories import Memories

_PLACE, _COUNT = Qt.ItemDataRole.UserRole, Qt.ItemDataRole.UserRole + 1
_CATEGORY = "category:"
_MOST_CATEGORIES = 5  # The largest. The filter on the Memories page has them all.
_GAP = 14
_CLOCK_MS = 30_000
_INDEX_MS = 1000  # Indexing writes no change, so nothing else tells of it.
_NOTABLE_BACKLOG = 50


@dataclass(frozen=True, slots=True)
class Counts:
    pages: dict[str, int]
    categories: dict[str, int]


class Sidebar(QFrame):
    counted = Signal(object)

    def __init__(self, session: Session, entries: Sequence[PageEntry]) -> None:
        super().__init__()
        self.setProperty("look", "sidebar")
        self.setFixedWidth(max(172, self.fontMetrics().horizontalAdvance("People and things") + 84))
        self._session, self._entries = session, entries
        self._place, self._category = "", ""
        self.counts = Counts({}, {})
        self.list = QListWidget()
        self.list.setAccessibleName("Pages")
        self.list.setProperty("look", "clear")
        self.list.setItemDelegate(_Painter(self.list))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setMouseTracking(True)
        self.list.installEventFilter(self)
        self.list.currentItemChanged.connect(self._follow)
        name = Label("Hitherto", "heading")
        name.setContentsMargins(10, 8, 0, 8)
        self.sync_line = Button("", lambda: session.go("sync"), "link")
        self.sync_line.setProperty("look", "status")
        self.index_line = Button("", lambda: session.go("settings", tab="Models"), "link")
        self.index_line.setProperty("look", "status")
        self.index_line.hide()
        self._index_due = QTimer(self, singleShot=True, interval=_INDEX_MS)
        self._index_due.timeout.connect(self._read_backlog)
        self.setLayout(column(name, self.list, column(self.index_line, self.sync_line, spacing=0), margin=8))
        self._fill()
        self._show_sync()
        session.sync_changed.connect(self._show_sync)
        session.opening.connect(self._show_sync)
        session.opening.connect(self.index_line.hide)
        clock = QTimer(self, interval=_CLOCK_MS)
        clock.timeout.connect(self._show_sync)
        clock.start()

    def refresh(self) -> None:
        entries = self._entries

        def count(memories: Memories) -> Counts:
            categories = memories.count_by("category")
            pages = {entry.key: entry.count(memories) for entry in entries if entry.count}
            return Counts(pages | {"memories": sum(categories.values())}, categories)

        self._session.read(self, count, self._show_counts, key="counts")
        self._read_backlog()

    def mark(self, page: str) -> None:
        self._place = page
        self._mark()

    def mark_category(self, category: str) -> None:
        """The one that the Memories page is narrowed to."""
        self._category = category
        self._mark()

    def _mark(self) -> None:
        places = [self.list.item(at).data(_PLACE) for at in range(self.list.count())]
        narrowed = _CATEGORY + self._category
        place = narrowed if self._place == "memories" and narrowed in places else self._place
        self.list.blockSignals(True)
        self.list.setCurrentRow(places.index(place) if place in places else -1)
        self.list.blockSignals(False)

    def _read_backlog(self) -> None:
        def read(memories: Memories) -> int:
            return memories.backlog() if memories.embedder.downloaded else 0

        self._session.read(self, read, self._show_backlog, lambda _: None, key="backlog")

    def _show_backlog(self, waiting: int) -> None:
        shown = waiting >= (1 if self.index_line.isVisible() else _NOTABLE_BACKLOG)
        paused, shades = self._session.indexing_paused, theme.colours()
        self.index_line.setVisible(shown)
        if shown:
            self.index_line.setText("Indexing is paused" if paused else f"Indexing · {waiting:,} to go")
            self.index_line.setIcon(theme.dot(shades.faint if paused else shades.accent))
            self._index_due.start()

    def _show_counts(self, counts: Counts) -> None:
        if counts != self.counts:
            self.counts = counts
            self._fill()
            self.counted.emit(counts)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._fill()
        return False

    def _room(self) -> int:
        """For how many categories, so that no page is pushed out of view."""
        spare = self.list.height() - 2 * _GAP - 2
        pages = sum(entry.group != "hidden" for entry in self._entries)
        return max(0, min(_MOST_CATEGORIES, spare // (self.list.fontMetrics().height() + _GAP) - pages))

    def _fill(self) -> None:
        def pages(group: str) -> list[tuple[str, str, int]]:
            return [
                (e.key, e.title, self.counts.pages.get(e.key, 0)) for e in self._entries if e.group == group
            ]

        sizes = {name: size for name, size in self.counts.categories.items() if name}
        largest = sorted(sizes, key=lambda name: (name == "Other", -sizes[name], name))[: self._room()]
        short = [name.partition(" and ")[0] for name in largest]
        titles = short if len(set(short)) == len(short) else largest
        categories = [
            (_CATEGORY + name, title, sizes[name]) for name, title in zip(largest, titles, strict=True)
        ]
        gap = [("", "", 0)]
        rows = pages("top") + gap + (categories + gap if categories else []) + pages("bottom")
        self.list.blockSignals(True)
        while self.list.count() > len(rows):
            self.list.takeItem(len(rows))
        for at, (place, title, count) in enumerate(rows):
            if at == self.list.count():
                self.list.addItem("")
            item = self.list.item(at)
            item.setText(title)
            item.setData(_PLACE, place)
            item.setData(_COUNT, count)
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{title}, {count:,}" if count else title)
            item.setToolTip(tooltip(place.removeprefix(_CATEGORY)) if place.startswith(_CATEGORY) else "")
            usable = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
            item.setFlags(usable if place else Qt.ItemFlag.NoItemFlags)
        self.list.blockSignals(False)
        self.list.doItemsLayout()
        self._mark()

    def _follow(self, item: QListWidgetItem | None) -> None:
        self.go(item.data(_PLACE) if item else "")

    def go(self, place: str) -> None:
        if place == "memories" or place.startswith(_CATEGORY):
            self._session.go("memories", category=place.partition(":")[2])
        elif place:
            self._session.go(place)

    def _show_sync(self) -> None:
        status, shades = self._session.sync_status, theme.colours()
        if status is None or status.state == "off":
            text, colour = "Only on this device", shades.faint
        elif status.state != "ok" or status.problems or status.warnings:
            text, colour = "Sync needs a look", shades.warning
        elif status.unsent or status.last_exchange is None:
            text, colour = "Syncing…", shades.good
        else:
            text, colour = f"Synced {ago(status.last_exchange)}", shades.good
            devices = f"{text} · {counted(len(status.devices), 'device')}"
            fits = self.sync_line.fontMetrics().horizontalAdvance(devices) < self.width() - 44
            text = devices if fits else text
        self.sync_line.setVisible(status is not None)
        self.sync_line.setText(text)
        self.sync_line.setIcon(theme.dot(colour))
        self.sync_line.setToolTip(tooltip(status.summary if status else ""))


class _Painter(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        return QSize(0, option.fontMetrics.height() + _GAP if index.data(_PLACE) else _GAP)

    def paint(
        self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        if not (place := index.data(_PLACE)):
            return
        shades, state = theme.colours(), option.state
        chosen = bool(state & QStyle.StateFlag.State_Selected)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if chosen or state & QStyle.StateFlag.State_MouseOver:
            keyed = QStyle.StateFlag.State_HasFocus | QStyle.StateFlag.State_KeyboardFocusChange
            painter.setPen(QColor(shades.accent_text) if state & keyed == keyed else QColor(0, 0, 0, 0))
            painter.setBrush(QColor(shades.selected if chosen else shades.chip))
            painter.drawRoundedRect(option.rect.toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
        inner = QRect(option.rect).adjusted(10, 0, -10, 0)
        if count := index.data(_COUNT):
            calls = place == "inbox"
            painter.setFont(theme.font("small", QFont.Weight.DemiBold if calls else QFont.Weight.Normal))
            painter.setPen(QColor(shades.warning if calls else shades.muted))
            painter.drawText(inner, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, f"{count:,}")
            inner.adjust(0, 0, -painter.fontMetrics().horizontalAdvance(f"{count:,}") - 8, 0)
        painter.setFont(theme.font("", QFont.Weight.DemiBold if chosen else QFont.Weight.Normal))
        painter.setPen(QColor(shades.accent_text if chosen else shades.text))
        title = painter.fontMetrics().elidedText(index.data(), Qt.TextElideMode.ElideRight, inner.width())
        painter.drawText(inner, Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter, title)
        painter.restore()
