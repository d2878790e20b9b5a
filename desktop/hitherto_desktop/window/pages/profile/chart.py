"""Bars for what was added, and beneath them a row of dots for each theme, on one time axis."""

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import (
    QAccessible,
    QAccessibleAnnouncementEvent,
    QColor,
    QFontMetrics,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
)
from PySide6.QtWidgets import QWidget

from hitherto.read.patterns import Series
from hitherto_desktop.window import theme
from hitherto_desktop.window.pages.parts import capitalised
from hitherto_desktop.window.row_painter import paint_text
from hitherto_desktop.window.words import dotted

_MOST_THEMES = 6
_BAR_LINES = 6
_WIDEST_BAR = 36


class Chart(QWidget):
    """The pointer, or Left and Right, choose the period that the caption tells of."""

    def __init__(self, series: Series) -> None:
        super().__init__()
        self._series, self._themes = series, series.themes[:_MOST_THEMES]
        self._line = QFontMetrics(theme.font("small")).height() + 8
        self._chosen = max(at for at, added in enumerate(series.added) if added)
        self.setAccessibleName(f"Memories and themes by {series.unit}")
        self.setAccessibleDescription(self.caption)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMouseTracking(True)
        self.setFixedHeight(self._line * (_BAR_LINES + len(self._themes) + 2) + 8)

    @property
    def caption(self) -> str:
        series, at = self._series, self._chosen
        replaced = f"{series.replaced[at]:,} replaced" if series.replaced[at] else ""
        themes = [f"{each.theme.label} {each.counts[at]:,}×" for each in self._themes if each.counts[at]]
        week = "Week of " if series.unit == "week" else ""
        return dotted(f"{week}{series.labels[at]}", f"{series.added[at]:,} added", replaced, *themes)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        left, step = self._axis()
        self._choose(int((event.position().x() - left) // step))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._choose(self._chosen + (1 if event.key() == Qt.Key.Key_Right else -1))
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, self.caption))
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        shades, line = theme.colours(), self._line
        left, step = self._axis()
        top = line + 8
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font("small"))
            band = QRectF(left + step * self._chosen, top, step, line * (_BAR_LINES + len(self._themes)))
            painter.fillRect(band, QColor(shades.selected if self.hasFocus() else shades.panel))
            painter.setPen(QColor(shades.text))
            paint_text(painter, QRect(left, 0, self.width() - left, line), self.caption)
            self._paint_bars(painter, top)
            for number in range(len(self._themes)):
                self._paint_theme(painter, number, top + line * (_BAR_LINES + number))
            self._paint_dates(painter, self.height() - line)

    def _axis(self) -> tuple[int, float]:
        """Where the first period begins, and how wide each is."""
        metrics = QFontMetrics(theme.font("small"))
        names = ["Replaced   ", *(each.theme.label for each in self._themes)]
        left = min(max(map(metrics.horizontalAdvance, names)) + 24, self.width() // 3)
        return left, max(1, self.width() - left) / len(self._series.starts)

    def _choose(self, at: int) -> None:
        self._chosen = max(0, min(at, len(self._series.starts) - 1))
        self.setAccessibleDescription(self.caption)
        self.update()

    def _paint_bars(self, painter: QPainter, top: int) -> None:
        shades, series, height = theme.colours(), self._series, self._line * _BAR_LINES - 4
        left, step = self._axis()
        most, width = max(*series.added, *series.replaced), min(step * 0.7, _WIDEST_BAR)
        painter.fillRect(left, top + 6, self.width() - left, 1, QColor(shades.line))
        kinds = [("Added", series.added, shades.accent, 1), ("Replaced", series.replaced, shades.faint, 0.45)]
        for number, (name, counts, colour, share) in enumerate(kinds):
            key = top + height + self._line * (number - 2)
            painter.setPen(QColor(shades.muted))
            paint_text(painter, QRect(14, key, left - 14, self._line), name)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colour))
            painter.drawRoundedRect(QRectF(0, key + self._line / 2 - 4, 8, 8), 2, 2)
            for at, count in enumerate(counts):
                tall = max(2, (height - 6) * count / most) if count else 0
                x = left + step * (at + 0.5) + width / 2 - width * share
                painter.drawRoundedRect(QRectF(x, top + height - tall, width * share, tall), 1.5, 1.5)
        painter.setPen(QColor(shades.muted))
        scale = QRect(0, top - 4, left - 8, self._line)
        painter.drawText(scale, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, f"{most:,}")
        painter.fillRect(left, top + height, self.width() - left, 1, QColor(shades.border))

    def _paint_theme(self, painter: QPainter, number: int, top: int) -> None:
        shades, shown, middle = theme.colours(), self._themes[number], top + self._line // 2
        left, step = self._axis()
        painter.setPen(QColor(shades.muted))
        paint_text(painter, QRect(0, top, left - 8, self._line), capitalised(shown.theme.label))
        painter.fillRect(left, middle, self.width() - left, 1, QColor(shades.line))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(shades.warning))
        for at, count in enumerate(shown.counts):
            if count:
                radius = min(2.5 + count**0.5, self._line / 2 - 3, max(2, step / 2))
                painter.drawEllipse(QPointF(left + step * (at + 0.5), middle + 0.5), radius, radius)

    def _paint_dates(self, painter: QPainter, top: int) -> None:
        labels, metrics = self._series.labels, painter.fontMetrics()
        left, step = self._axis()
        painter.setPen(QColor(theme.colours().muted))
        every = int(max(map(metrics.horizontalAdvance, labels)) * 1.6 // step) + 1
        for at in range(len(labels) - 1, -1, -every):
            width = metrics.horizontalAdvance(labels[at]) + 2
            x = min(round(left + step * (at + 0.5) - width / 2), self.width() - width)
            paint_text(painter, QRect(x, top, width, self._line), labels[at])
