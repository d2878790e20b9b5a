"""The lanes, and the axis above them with its marker."""

from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFont,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QToolTip,
    QWidget,
)

from hitherto.read.phrases import period
from hitherto.read.timeline import Bar, Lane
from hitherto.times import format_day, local_day, now
from hitherto_desktop.window import theme
from hitherto_desktop.window.page import MARGIN
from hitherto_desktop.window.pages.timeline.scale import Scale
from hitherto_desktop.window.row_painter import paint_badge, paint_text
from hitherto_desktop.window.rows import Index, RowList
from hitherto_desktop.window.widgets import tooltip
from hitherto_desktop.window.words import one_line

ZOOM_STEP = 1.5
_TICKS_APART = 76
_NARROWEST_BAR = 6
_NARROWEST_NAMED = 36
_GRIP = 5
_RIGHT_MARGIN = 36  # With room for the scroll bar.


class Lanes(RowList):
    memory_clicked = Signal(str)

    def __init__(self, scale: Scale) -> None:
        super().__init__("Timeline", several=False)
        self.setAccessibleDescription("Left and Right move the marker, plus and minus zoom, Enter opens.")
        self.scale = scale
        self._dragging = False
        self.setItemDelegate(_LanePainter(self))
        self.set_row_height(self.fontMetrics().height() + 26)
        scale.changed.connect(self.viewport().update)

    def bar_rects(self, lane: Lane, rect: QRect) -> list[tuple[Bar, QRectF]]:
        scale, height = self.scale, self.verticalHeader().defaultSectionSize()
        right, found = scale.left + scale.width, []
        for bar in lane.bars:
            start = scale.x_of(bar.memory.valid_from)
            end = max(right if bar.end is None else scale.x_of(bar.end) - 2, start + _NARROWEST_BAR)
            start, end = max(start, scale.left), min(end, right + _NARROWEST_BAR)
            if end > start:
                found.append(
                    (bar, QRectF(start, rect.top() + bar.track * height + 7, end - start, height - 14))
                )
        return found

    def bar_at(self, point: QPointF) -> Bar | None:
        index = self.indexAt(point.toPoint())
        row = self.source.row_at(index.row())
        rects = self.bar_rects(row.item, self.visualRect(index)) if row else []
        return next((bar for bar, rect in reversed(rects) if rect.contains(point)), None)

    def open_marked(self, chain: str) -> None:
        """The fact that held on the marked day, or else the latest."""
        if row := self.source.rows.get(chain):
            held = [bar for bar in row.item.bars if bar.holds_at(self.scale.moment)] or row.item.bars
            self.memory_clicked.emit(held[-1].memory.id)

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, scale = theme.colours(), self.scale
        bottom = min(self.viewport().height(), self.verticalHeader().length() + 12)
        with QPainter(self.viewport()) as painter:
            for x, _ in scale.ticks(_TICKS_APART):
                painter.fillRect(int(x), 0, 1, bottom, QColor(shades.line))
            if scale.left <= (x := scale.x_of(scale.moment)) <= scale.left + scale.width + 1:
                painter.fillRect(int(x) - 1, 0, 2, bottom, QColor(shades.warning))
        super().paintEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        stride = 10 if event.modifiers() & Qt.KeyboardModifier.ShiftModifier else 1
        match event.key():
            case Qt.Key.Key_Left:
                self.scale.step(-stride)
            case Qt.Key.Key_Right:
                self.scale.step(stride)
            case Qt.Key.Key_Plus | Qt.Key.Key_Equal:
                self.scale.zoom(ZOOM_STEP)
            case Qt.Key.Key_Minus:
                self.scale.zoom(1 / ZOOM_STEP)
            case Qt.Key.Key_0:
                self.scale.show_all()
            case Qt.Key.Key_T:
                self.scale.mark(local_day(now()))
            case _:
                super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not _wheel(self.scale, event):
            super().wheelEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        free = point.x() >= self.scale.left and self.bar_at(point) is None
        self._dragging = event.button() is Qt.MouseButton.LeftButton and (free or self._on_marker(point))
        if self._dragging:
            self.scale.mark_at(point.x())
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shapes = event.position(), Qt.CursorShape
        if self._dragging:
            self.scale.mark_at(point.x())
        elif self._on_marker(point):
            self.viewport().setCursor(shapes.SizeHorCursor)
        else:
            self.viewport().setCursor(shapes.PointingHandCursor if self.bar_at(point) else shapes.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragging = self._dragging, False
        super().mouseReleaseEvent(event)
        if (
            not dragged
            and event.button() is Qt.MouseButton.LeftButton
            and (bar := self.bar_at(event.position()))
        ):
            self.memory_clicked.emit(bar.memory.id)

    def _on_marker(self, point: QPointF) -> bool:
        return abs(point.x() - self.scale.x_of(self.scale.moment)) <= _GRIP


class _LanePainter(QStyledItemDelegate):
    def __init__(self, view: Lanes) -> None:
        super().__init__(view)
        self._view = view

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        view, shades, rect = self._view, theme.colours(), option.rect
        if not (row := view.source.row_at(index.row())):
            return
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        title = QRect(
            MARGIN, rect.top(), view.scale.left - MARGIN - 14, view.verticalHeader().defaultSectionSize()
        )
        chosen = bool(option.state & (QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus))
        if chosen:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shades.selected))
            painter.drawRoundedRect(title.adjusted(-8, 7, 6, -7), 6, 6)
        painter.setPen(QColor(shades.accent_text if chosen else shades.text))
        paint_text(painter, title, row.text)
        moment = view.scale.moment
        for bar, box in view.bar_rects(row.item, rect):
            held = bar.holds_at(moment)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(shades.accent if held else shades.line))
            painter.drawRoundedRect(box, 5, 5)
            painter.setPen(QColor("#ffffff" if held else shades.text))
            painter.setFont(theme.font("", QFont.Weight.Medium if held else QFont.Weight.Normal))
            needed = painter.fontMetrics().horizontalAdvance(one_line(bar.label)) + 16
            before = min(needed, int(box.left()) - view.scale.left)
            if bar is row.item.bars[0] and box.width() < before:
                painter.setPen(QColor(shades.text if held else shades.muted))
                beside = QRect(int(box.left()) - before + 6, int(box.top()), before - 12, int(box.height()))
                paint_text(painter, beside, bar.label)
            elif box.width() > _NARROWEST_NAMED:
                paint_text(painter, box.toRect().adjusted(9, 0, -6, 0), bar.label)
        painter.restore()

    def helpEvent(
        self, event: QHelpEvent, view: QAbstractItemView, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if bar := self._view.bar_at(event.pos().toPointF()):
            told = f"{one_line(bar.memory.text)}\n{period(bar.memory)}"
            QToolTip.showText(event.globalPos(), tooltip(told), view)
            return True
        return event.pos().x() < self._view.scale.left and super().helpEvent(event, view, option, index)


class Axis(QWidget):
    def __init__(self, scale: Scale) -> None:
        super().__init__()
        self._scale = scale
        self.setAccessibleName("Time axis")
        self.setFixedHeight(self.fontMetrics().height() * 2 + 14)
        self.setCursor(Qt.CursorShape.SizeHorCursor)
        scale.changed.connect(self.update)

    def event(self, event: QEvent) -> bool:
        if event.type() is QEvent.Type.Resize:
            self._scale.left = MARGIN + min(max(110, self.width() // 7), 220)
            self._scale.width = max(1, self.width() - self._scale.left - _RIGHT_MARGIN)
            self._scale.changed.emit()
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        scale, shades, half = self._scale, theme.colours(), self.height() // 2 - 2
        with QPainter(self) as painter:
            painter.setFont(theme.font("small"))
            marker = scale.x_of(scale.moment)
            for x, label in scale.ticks(_TICKS_APART):
                painter.fillRect(int(x), self.height() - 4, 1, 4, QColor(shades.line))
                painter.setPen(QColor(shades.text if label.isdigit() else shades.muted))
                if abs(x - marker) > painter.fontMetrics().horizontalAdvance(label) / 2 + 2:
                    painter.drawText(QRectF(x - 50, half, 100, half), Qt.AlignmentFlag.AlignCenter, label)
            if scale.left <= marker <= scale.left + scale.width + 1:
                painter.fillRect(int(marker) - 1, half, 2, self.height(), QColor(shades.warning))
                label = "Today" if scale.is_today else format_day(scale.moment)
                width = painter.fontMetrics().horizontalAdvance(label) + 18
                left = min(int(marker) - width // 2, self.width() - width - 6)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_badge(painter, QRect(left, 0, width, half), label, "warning")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._scale.mark_at(event.position().x())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._scale.mark_at(event.position().x())

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not _wheel(self._scale, event):
            self._scale.zoom(ZOOM_STEP ** (event.angleDelta().y() / 240), event.position().x())


def _wheel(scale: Scale, event: QWheelEvent) -> bool:
    """Ctrl zooms; Shift, or a sideways swipe, moves along the axis."""
    turn = event.angleDelta()
    if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
        scale.zoom(ZOOM_STEP ** (turn.y() / 240), event.position().x())
    elif abs(turn.x()) > abs(turn.y()) or event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
        scale.pan(-(turn.x() or turn.y()) / 2)
    else:
        return False
    return True
