"""What the reading pages are made of: titled groups, rows with buttons, lines that lead to a memory."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import ceil

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QStaticText, QTextOption
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from hitherto.model import Memory
from hitherto.read.phrases import period
from hitherto_desktop.window import theme
from hitherto_desktop.window.row_painter import RowPainter
from hitherto_desktop.window.rows import Row, RowList
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Badge, Card, Label, Part, Rule, column, literal, row
from hitherto_desktop.window.words import dotted, isolated, one_line, times_said

_MOST_CHARACTERS = 240
_SIDE, _TOP = 8, 5


class Line(QAbstractButton):
    """A button whose text wraps, with a smaller line beneath. Pages hold scores, so it has no labels."""

    def __init__(self, text: str, detail: str, pressed: Callable[[], object], *, faded: bool = False) -> None:
        super().__init__()
        self._faded = faded
        self._fonts = theme.font(), theme.font("small")
        self._heights: dict[int, int] = {}
        self._upper, self._lower = _wrapping(isolated(text)), _wrapping(detail)
        self.setText(literal(text))
        self.setAccessibleName(text)
        self.setAccessibleDescription(detail)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        self.clicked.connect(lambda: pressed())

    def heightForWidth(self, width: int) -> int:
        if width not in self._heights:  # Nested layouts ask some thirty times.
            self._wrap(width)
            lower = self._lower.size().height() + 2 if self._lower.text() else 0
            self._heights[width] = ceil(self._upper.size().height() + lower) + 2 * _TOP
        return self._heights[width]

    def _wrap(self, width: int) -> None:
        for text, font in zip((self._upper, self._lower), self._fonts, strict=True):
            if text.textWidth() != (room := max(width - 2 * _SIDE, 40)):
                text.setTextWidth(room)
                text.prepare(font=font)

    def paintEvent(self, event: QPaintEvent) -> None:
        shades = theme.colours()
        self._wrap(self.width())
        with QPainter(self) as painter:
            if self.underMouse() or self.hasFocus():
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QColor(shades.accent_text if self.hasFocus() else shades.chip))
                painter.setBrush(QColor(shades.chip))
                painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 6, 6)
            painter.setFont(self._fonts[0])
            painter.setPen(QColor(shades.muted if self._faded else shades.text))
            painter.drawStaticText(_SIDE, _TOP, self._upper)
            painter.setFont(self._fonts[1])
            painter.setPen(QColor(shades.muted))
            painter.drawStaticText(_SIDE, _TOP + ceil(self._upper.size().height()) + 2, self._lower)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def _wrapping(text: str) -> QStaticText:
    static, option = QStaticText(text), QTextOption()
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    static.setTextFormat(Qt.TextFormat.PlainText)
    static.setTextOption(option)
    return static


def memory_line(session: Session, memory: Memory, detail: str = "", *, faded: bool = False) -> Line:
    return Line(
        one_line(memory.text, _MOST_CHARACTERS) or "An erased memory",
        detail or dotted(period(memory), times_said(memory.times_said), "pinned" if memory.pinned else ""),
        lambda: session.go("memories", memory=memory.id),
        faded=faded or memory.erased,
    )


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def lines(*parts: Part) -> Card:
    """A box around `Line`s, which bring their own margins."""
    card = Card(*parts)
    card.body.setSpacing(0)
    card.body.setContentsMargins(8, 8, 8, 8)
    return card


def topic(title: str, advice: str = "", *buttons: QWidget) -> QVBoxLayout:
    """The heading of a group."""
    top = row(Label(isolated(title), "heading"), *buttons)
    top.setStretch(0, 1)
    return column(top, *([Label(advice, "muted")] if advice else []), spacing=4)


def entry(title: str, detail: str = "", *buttons: QWidget, badge: Badge | None = None) -> QHBoxLayout:
    """A name and a sentence, with what can be done at the right."""
    words = column(
        Label(isolated(title), "strong"), *([Label(isolated(detail), "muted")] if detail else []), spacing=3
    )
    whole = row(words, 8, *([badge] if badge else []), *buttons)
    whole.setStretch(0, 1)
    return whole


def listed(entries: Iterable[Part]) -> Card:
    def ruled() -> Iterator[Part]:
        for number, each in enumerate(entries):
            yield from (Rule(), each) if number else (each,)

    card = Card(*ruled())
    card.body.setSpacing(11)
    card.body.setContentsMargins(16, 13, 16, 13)
    return card


def note(*sentences: str, buttons: Sequence[QWidget] = (), warning: bool = False) -> Card:
    """Says that there is nothing here, or that something is wrong, and what to do."""
    words = column(*(Label(sentence, "" if warning else "muted") for sentence in sentences))
    whole = row(words, *buttons)
    whole.setStretch(0, 1)
    return Card(whole, look="warning" if warning else "inset")


def framed_list(name: str) -> RowList:
    view = RowList(name, several=False)
    RowPainter(view)
    view.setProperty("look", "framed")
    return view


def sample_list(name: str, rows: Sequence[Row], most_in_view: int = 3) -> RowList:
    """For a preview in a dialog."""
    view = framed_list(name)
    view.setFixedHeight(view.verticalHeader().defaultSectionSize() * min(len(rows), most_in_view) + 6)
    keyed = {str(number): each for number, each in enumerate(rows)}
    view.show_keys(list(keyed), keyed)
    return view
