"""The small parts that pages are built from. None of them reads text as markup."""

import html
import re
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | int | None  # A number is a gap, and `None` a gap that stretches.
Box = TypeVar("Box", bound=QBoxLayout)
LabelLook = Literal[
    "",
    "title",
    "heading",
    "large",
    "strong",
    "muted",
    "small",
    "section",
    "accent",
    "error",
    "good",
    "warning",
]
Tone = Literal["plain", "accent", "good", "warning"]

_UNBROKEN = re.compile(r"[!-~]{28,}")


class Label(QLabel):
    def __init__(
        self, text: str = "", look: LabelLook = "", *, wrap: bool = True, selectable: bool = False
    ) -> None:
        super().__init__()
        self._text = ""
        self._selectable = selectable
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(wrap)
        self.setProperty("look", look)
        if selectable:
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setText(text)

    def setText(self, text: str) -> None:
        self._text = text
        if self.property("look") in ("section", "accent"):
            text = text.upper()
        # A long address has nowhere to wrap. What can be copied must stay exact.
        breakable = self.wordWrap() and not self._selectable
        super().setText(_UNBROKEN.sub(lambda run: "\u200b".join(run[0]), text) if breakable else text)

    def text(self) -> str:
        return self._text

    def minimumSizeHint(self) -> QSize:
        hint = super().minimumSizeHint()
        return QSize(min(hint.width(), 80), hint.height()) if self.wordWrap() else hint

    def say(self, text: str) -> None:
        """Set the text, and take no room without one."""
        self.setText(text)
        self.setVisible(bool(text))


class Badge(Label):
    def __init__(self, text: str = "", tone: Tone = "plain") -> None:
        super().__init__(text, wrap=False)
        self.setProperty("tone", tone)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)


class Button(QPushButton):
    def __init__(
        self,
        text: str,
        pressed: Callable[[], object] | None = None,
        look: Literal["", "primary", "danger", "link", "chip"] = "",
        *,
        name: str = "",
        menu: QMenu | None = None,
    ) -> None:
        """`name` is for screen readers, where the text alone says too little."""
        super().__init__(literal(text))
        self.setProperty("look", look)
        self.setAccessibleName(name)
        self.setAutoDefault(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # A click leaves the keyboard where it was.
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        if look == "link":
            self.setCursor(Qt.CursorShape.PointingHandCursor)
        if menu is not None:
            menu.setParent(self, menu.windowFlags())
            self.setMenu(menu)
            self.setProperty("menu", True)
        if pressed is not None:
            self.clicked.connect(lambda: pressed())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Field(QLineEdit):
    def __init__(self, name: str, placeholder: str = "", text: str = "") -> None:
        super().__init__(text)
        self.setAccessibleName(name)
        self.setPlaceholderText(placeholder)


class Card(QFrame):
    """A box around a column, `body`."""

    def __init__(self, *parts: Part, look: Literal["card", "inset", "accent", "warning"] = "card") -> None:
        super().__init__()
        self.setProperty("look", look)
        self.body = column(*parts, margin=18 if look == "card" else 13)
        self.setLayout(self.body)


class Rule(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("look", "rule")


class Empty(QWidget):
    """Stands where there is nothing to show, and says what to do next."""

    def __init__(self, title: str = "", advice: str = "", *buttons: Button) -> None:
        super().__init__()
        self.title, self.advice = Label(title, "heading"), Label(advice, "muted")
        for label in (self.title, self.advice):
            label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = QWidget()
        middle.setMaximumWidth(self.fontMetrics().averageCharWidth() * 62)
        middle.setLayout(column(None, self.title, self.advice, 6, row(None, *buttons, None), None))
        centred = row(None, middle, None, margin=20)
        centred.setStretchFactor(middle, 100)
        self.setLayout(centred)

    def say(self, title: str, advice: str) -> None:
        self.title.setText(title)
        self.advice.setText(advice)


def row(*parts: Part, spacing: int = 8, margin: int = 0) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, spacing, margin)


def column(*parts: Part, spacing: int = 8, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, spacing, margin)


def form() -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=12, verticalSpacing=8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    layout.setLabelAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
    return layout


def add(box: QBoxLayout, *parts: Part) -> None:
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, int):
            box.addSpacing(part)
        elif isinstance(part, QLayout):
            box.addLayout(part)
        else:
            box.addWidget(part)


def clear(layout: QLayout) -> None:
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            clear(inner)
            inner.deleteLater()


def boxed(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget, name: str) -> QScrollArea:
    area = QScrollArea()
    area.setAccessibleName(name)
    area.setWidgetResizable(True)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    return area


def on_key(widget: QWidget, keys: str | QKeySequence.StandardKey, run: Callable[[], object]) -> None:
    """While the keyboard is within that widget. A held key acts once."""
    shortcut = QShortcut(QKeySequence(keys), widget)
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.setAutoRepeat(False)
    shortcut.activated.connect(lambda: run())


def restyle(widget: QWidget, name: str, value: object) -> None:
    """Change a property that the style sheet reads, such as `look` or `tone`."""
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def literal(text: str) -> str:
    """For buttons, menus and check boxes, where & marks a key."""
    return text.replace("&", "&&")


def tooltip(text: str) -> str:
    """Qt guesses whether a tooltip is markup, so text goes in escaped."""
    return f'<p style="white-space: pre-wrap">{html.escape(text)}</p>' if text else ""


def _filled(box: Box, parts: tuple[Part, ...], spacing: int, margin: int) -> Box:
    box.setSpacing(spacing)
    box.setContentsMargins(margin, margin, margin, margin)
    add(box, *parts)
    return box
