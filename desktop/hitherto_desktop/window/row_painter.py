"""Draws a row: its text, and beneath it the details and badges."""

from PySide6.QtCore import QAbstractItemModel, QEvent, QRect, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QMouseEvent, QPainter
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from hitherto_desktop.window import theme
from hitherto_desktop.window.rows import Index, Row, RowList
from hitherto_desktop.window.widgets import Tone
from hitherto_desktop.window.words import isolated, one_line

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_INDENT = 20


class RowPainter(QStyledItemDelegate):
    link_clicked = Signal(str)

    def __init__(self, view: RowList, padding: int = 16) -> None:
        super().__init__(view)
        self._view, self._padding = view, padding
        self._large, self._small = theme.font("large"), theme.font("small")
        self._strong = theme.font("large", QFont.Weight.DemiBold)
        self._upper, self._lower = QFontMetrics(self._large).height(), QFontMetrics(self._small).height() + 4
        view.setItemDelegate(self)
        view.set_row_height(self._upper + self._lower + 22)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        shades, rect = theme.colours(), option.rect
        painter.save()
        chosen = paint_ground(painter, option)
        painter.fillRect(rect.left(), rect.bottom(), rect.width(), 1, QColor(shades.line))
        if row := self._view.source.row_at(index.row()):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_row(painter, rect, row, chosen)
        painter.restore()

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        row = self._view.source.row_at(index.row())
        clicked = event.type() is QEvent.Type.MouseButtonRelease
        if row and clicked and isinstance(event, QMouseEvent) and event.button() is Qt.MouseButton.LeftButton:
            on_link = row.link and self.link_rect(option.rect, row).contains(event.position().toPoint())
            if on_link:
                self.link_clicked.emit(self._view.keys[index.row()])
        return False

    def link_rect(self, rect: QRect, row: Row) -> QRect:
        width = self._view.fontMetrics().horizontalAdvance(row.link) + 2 * self._padding
        return QRect(rect.right() - width, rect.top(), width, rect.height())

    def _paint_row(self, painter: QPainter, rect: QRect, row: Row, chosen: bool) -> None:
        shades = theme.colours()
        left, right = rect.left() + self._padding, rect.right() - self._padding
        if row.link:
            link = self.link_rect(rect, row)
            painter.setPen(QColor(shades.accent_text))
            painter.drawText(link, Qt.AlignmentFlag.AlignCenter, row.link)
            right = link.left()
        if row.opened is not None:
            _paint_chevron(painter, left + 5, rect.top() + 10 + self._upper // 2, row.opened)
        left += _INDENT if row.indented or row.opened is not None else 0
        painter.setFont(self._large if row.opened is None else self._strong)
        painter.setPen(QColor(shades.muted if row.faded else shades.text))
        paint_text(painter, QRect(left, rect.top() + 10, right - left, self._upper), row.text)
        painter.setFont(self._small)
        metrics, top = painter.fontMetrics(), rect.top() + 12 + self._upper
        widths = [min(metrics.horizontalAdvance(text) + 18, (right - left) // 2) for text, _ in row.badges]
        room = max((right - left) // 3, right - left - sum(widths) - 6 * len(widths) - 4)
        painter.setPen(QColor(shades.muted))
        left += paint_text(painter, QRect(left, top, room, self._lower), row.detail) + 10
        for (text, tone), width in zip(row.badges, widths, strict=True):
            if right - left >= min(width, 70):
                paint_badge(
                    painter, QRect(left, top, min(width, right - left), self._lower), text, tone, chosen
                )
                left += width + 6


def paint_ground(painter: QPainter, option: QStyleOptionViewItem) -> bool:
    """Returns whether the row is selected."""
    shades, state, rect = theme.colours(), option.state, option.rect
    chosen = bool(state & QStyle.StateFlag.State_Selected)
    if chosen or state & QStyle.StateFlag.State_MouseOver:
        painter.fillRect(rect, QColor(shades.selected if chosen else shades.panel))
    if state & QStyle.StateFlag.State_HasFocus:
        painter.fillRect(rect.left(), rect.top(), 2, rect.height(), QColor(shades.accent_text))
    return chosen


def paint_text(painter: QPainter, rect: QRect, text: str) -> int:
    """One line, cut to fit. Returns its width."""
    metrics = painter.fontMetrics()
    line = metrics.elidedText(isolated(one_line(text)), Qt.TextElideMode.ElideRight, rect.width())
    painter.drawText(rect, LEFT | Qt.TextFlag.TextSingleLine | Qt.TextFlag.TextDontClip, line)
    return metrics.horizontalAdvance(line)


def paint_badge(painter: QPainter, rect: QRect, text: str, tone: Tone, on_selection: bool = False) -> None:
    shades = theme.colours()
    ground, ink = {
        "plain": (shades.chip, shades.muted),
        "accent": (shades.selected, shades.accent_text),
        "good": (shades.good_ground, shades.good),
        "warning": (shades.warning_ground, shades.warning),
    }[tone]
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(shades.window if on_selection and tone in ("plain", "accent") else ground))
    painter.drawRoundedRect(rect, rect.height() / 2, rect.height() / 2)
    painter.setPen(QColor(ink))
    paint_text(painter, rect.adjusted(9, 0, -7, 0), text)


def _paint_chevron(painter: QPainter, x: int, y: int, opened: bool) -> None:
    painter.save()
    painter.translate(x, y)
    painter.rotate(90 if opened else 0)
    painter.setPen(QColor(theme.colours().muted))
    painter.drawLine(-2, -4, 2, 0)
    painter.drawLine(2, 0, -2, 4)
    painter.restore()
