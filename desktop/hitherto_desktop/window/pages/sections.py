"""Parts of a page that read the store and draw what they found, and a page of them under tabs."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QAbstractButton, QLayout, QScrollArea, QWidget

from hitherto.errors import HithertoError
from hitherto_desktop.window.controls import Chips
from hitherto_desktop.window.page import ScrollPage
from hitherto_desktop.window.pages.parts import note
from hitherto_desktop.window.pages.remedies import in_window
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Label, Part, Rule, boxed, column, restyle, row

if TYPE_CHECKING:
    from hitherto.memories import Memories

T = TypeVar("T")
_UNREAD = object()
_GAP_BELOW = 26


class Section(QWidget, Generic[T]):
    """Drawn anew only when `read` finds something else. Inputs go in `top`, which is never redrawn."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.space: str | None = None
        self.unfolded: set[str] = set()
        self.top = column(spacing=10)
        self._found: object = _UNREAD
        self._drawn: QWidget = Label("Reading…", "muted")
        self._coming: QWidget | None = None
        self._layout = column(self.top, self._drawn, spacing=12)
        self.setLayout(self._layout)
        self._tab_order_due = QTimer(self, singleShot=True, interval=1)  # Once it has been painted.
        self._tab_order_due.timeout.connect(lambda: order_tab_stops(self))

    def read(self, memories: Memories) -> T:
        """Runs on another thread, so it touches no widget."""
        raise NotImplementedError

    def draw(self, found: T) -> Iterable[Part]:
        raise NotImplementedError

    def refresh(self, later: Sequence[Section[Any]] = ()) -> None:
        """The `later` sections follow in turn: reading them all at once would take far more memory."""

        def then(show: Callable[[Any], None], result: object) -> None:
            show(result)
            if later:
                later[0].refresh(later[1:])

        self.session.read(
            self, self.read, partial(then, self.present), partial(then, self._fail), key="section"
        )

    def present(self, found: T) -> None:
        if found != self._found:
            self._found = found
            self._replace(self.draw(found))

    def _fail(self, error: HithertoError) -> None:
        self._found = _UNREAD
        again = Button("Try again", self.refresh)
        self._replace([note(in_window(str(error)), buttons=[again], warning=True)])

    def _replace(self, parts: Iterable[Part]) -> None:
        drawn = column(*parts, spacing=12)
        drawn.setContentsMargins(0, 0, 0, _GAP_BELOW if drawn.count() else 0)
        if self._coming is not None:
            self._coming.deleteLater()
        self._coming = boxed(drawn)
        self.session.in_turns(self._coming, self._prepare(self._coming))

    def _prepare(self, coming: QWidget) -> Iterator[None]:
        """Styling and measuring a long section takes a visible moment, so it is done out of sight."""
        coming.setParent(self)
        for widget in reversed(coming.findChildren(QWidget)):
            yield
            if coming is not self._coming:
                return
            widget.ensurePolished()
            widget.sizeHint()
        self._coming = None
        self._swap(coming)

    def _swap(self, new: QWidget) -> None:
        """The new is in place before the old goes, so that neither scroll position nor keyboard is lost."""
        old, self._drawn = self._drawn, new
        self._layout.addWidget(self._drawn)
        self._drawn.show()
        focused = self.window().focusWidget()
        if focused is not None and old.isAncestorOf(focused):
            twins = (each for each in _stops(self._drawn) if _name(each) == _name(focused))
            next(twins, self).setFocus(Qt.FocusReason.OtherFocusReason)
        self._layout.removeWidget(old)
        old.hide()
        old.deleteLater()
        self._tab_order_due.start()


class TabbedPage(ScrollPage):
    """Each tab's sections are made when it is first shown. `go(key, tab=name)` opens one."""

    def __init__(
        self, session: Session, title: str, subtitle: str, tabs: Mapping[str, Sequence[type[Section[Any]]]]
    ) -> None:
        super().__init__(session, title, subtitle)
        self._makers = tabs
        self._made: dict[str, list[Section[Any]]] = {}
        self._sections = column(spacing=0)
        self.space: str | None = None
        self.tabs = Chips(self, list(tabs), self.refresh)
        for chip in self.tabs.chips.values():
            restyle(chip, "look", "tab")
        self.body.addLayout(column(row(*self.tabs.chips.values(), None, spacing=6), Rule(), spacing=0))
        self.body.addSpacing(4)
        self.body.addLayout(self._sections)

    def arrive(self, wish: dict[str, Any]) -> None:
        if "tab" in wish:
            self.tabs.turn_on(wish["tab"])

    def refresh(self) -> None:
        shown = self.tabs.on
        if shown not in self._made:
            self._made[shown] = [make(self.session) for make in self._makers[shown]]
            for section in self._made[shown]:
                self._sections.addWidget(section)
        for name, sections in self._made.items():
            for section in sections:
                section.setVisible(name == shown)
        for section in self._made[shown]:
            section.space = self.space
        first, *later = self._made[shown]
        first.refresh(later)


def order_tab_stops(within: QWidget) -> None:
    """Qt puts new widgets last. This has Tab follow the page from top to bottom again."""
    page = within
    while not page.isWindow() and (parent := page.parentWidget()) and not isinstance(parent, QScrollArea):
        page = parent
    stops = list(_stops(page))
    for first, second in pairwise(stops):
        QWidget.setTabOrder(first, second)


def _stops(part: QWidget | QLayout) -> Iterator[QWidget]:
    if isinstance(part, QLayout):
        for at in range(part.count()):
            if (item := part.itemAt(at)) and (inner := item.widget() or item.layout()) is not None:
                yield from _stops(inner)
    elif part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif (layout := part.layout()) is not None:
        yield from _stops(layout)
    else:
        for child in part.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
            yield from _stops(child)


def _name(widget: QWidget) -> str:
    return widget.accessibleName() or (widget.text() if isinstance(widget, QAbstractButton) else "")
