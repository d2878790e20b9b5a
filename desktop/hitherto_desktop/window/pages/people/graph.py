"""One entity at the left, and a labelled line to each of its neighbours."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRect, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPaintEvent, QPen, QResizeEvent
from PySide6.QtWidgets import QWidget

from hitherto.read.graph import Edge, Graph, Node
from hitherto_desktop.window import theme
from hitherto_desktop.window.row_painter import paint_badge, paint_text
from hitherto_desktop.window.widgets import Button, literal, tooltip

_WIDEST = 620
_HEAD = 4


class GraphView(QWidget):
    def __init__(self, graph: Graph, open_node: Callable[[Node], object]) -> None:
        super().__init__()
        self._graph = graph
        self._step = self.fontMetrics().height() + 24
        self._buttons: list[Button] = []
        self.setAccessibleName("Connections")
        self.setFixedHeight(self._step * len(graph.edges) + 4)
        self.setMaximumWidth(_WIDEST)
        for node, edge in zip(graph.nodes[1:], graph.edges, strict=True):
            told = f"{edge.source}, {_label(edge)}, {edge.target}"
            button = Button(node.name, partial(open_node, node), name=told)
            button.setToolTip(tooltip(told))
            button.setParent(self)
            self._buttons.append(button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        left, metrics = round(self.width() * 0.68), self.fontMetrics()
        for at, (node, button) in enumerate(zip(self._graph.nodes[1:], self._buttons, strict=True)):
            name = metrics.elidedText(node.name, Qt.TextElideMode.ElideRight, self.width() - left - 32)
            button.setText(literal(name))
            button.adjustSize()
            button.move(left, self._middle(at) - button.height() // 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        name, height = self._graph.nodes[0].name, self._step - 10
        width = min(self.fontMetrics().horizontalAdvance(name) + 20, self.width() // 4)
        centre = QRect(0, (self.height() + 4 - height) // 2, width, height)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            paint_badge(painter, centre, name, "accent")
            painter.setFont(theme.font("small"))
            for at, edge in enumerate(self._graph.edges):
                self._paint_edge(painter, edge, QPointF(width + 4, self.height() / 2 + 2), at)

    def _middle(self, at: int) -> int:
        return self._step * at + self._step // 2 + 4

    def _paint_edge(self, painter: QPainter, edge: Edge, start: QPointF, at: int) -> None:
        shades, y, right = theme.colours(), self._middle(at), self._buttons[at].x() - 5
        bend = start.x() + (right - start.x()) * (0.3 if len(self._buttons) > 1 else 0)
        between = (start.x() + bend) / 2
        path = QPainterPath(start)
        path.cubicTo(between, start.y(), between, y, bend, y)
        path.lineTo(right, y)
        painter.strokePath(
            path,
            QPen(QColor(shades.faint), 1.2, Qt.PenStyle.SolidLine if edge.current else Qt.PenStyle.DashLine),
        )
        outwards = edge.source == self._graph.nodes[0].name
        tip, back = (right, right - _HEAD) if outwards else (bend, bend + _HEAD)
        painter.setPen(QPen(QColor(shades.faint), 1.2))
        painter.drawPolyline([QPointF(back, y - _HEAD), QPointF(tip, y), QPointF(back, y + _HEAD)])
        painter.setPen(QColor(shades.muted))
        height = painter.fontMetrics().height()
        paint_text(
            painter, QRect(round(bend) + 10, y - height - 2, round(right - bend) - 18, height), _label(edge)
        )


def _label(edge: Edge) -> str:
    return edge.label if edge.current else f"{edge.label} (past)"
