"""What the window asks of a page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, Literal

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QScrollArea, QWidget

from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Label, column, row, scrolling

if TYPE_CHECKING:
    from hitherto.memories import Memories

MARGIN = 24
_READING_WIDTH = 860


class Page(QWidget):
    """Made when first shown, and only while a store is open."""

    category_shown = Signal(str)  # For the sidebar to mark.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.unbuilt: Iterator[None] = iter(())  # Steps that remain before it can be shown.

    def refresh(self) -> None:
        """Called when it is shown, and on each change to the store while it is. Leave what is being typed."""

    def arrive(self, wish: dict[str, Any]) -> None:
        """What `Session.go` was given. Called before `refresh`."""

    def leave(self) -> None:
        """Another page is shown instead."""

    def focus_search(self) -> bool:
        """For Ctrl+F. False where the page has no search of its own."""
        return False


class ScrollPage(Page):
    """A title above one scrolling column. Fill `body`; `header` takes buttons to the right of the title."""

    def __init__(self, session: Session, title: str, subtitle: str = "") -> None:
        super().__init__(session)
        self.header = row(Label(title, "title", wrap=False), None)
        self.body = column(spacing=14)
        content = QWidget()
        content.setMaximumWidth(_READING_WIDTH)
        top = column(self.header, *([Label(subtitle, "muted")] if subtitle else []), spacing=6)
        content.setLayout(column(top, self.body, None, spacing=18, margin=MARGIN))
        self.scroller: QScrollArea = scrolling(content, title)
        self.setLayout(column(self.scroller))


@dataclass(frozen=True, slots=True)
class PageEntry:
    key: str
    title: str
    maker: str  # "module:Class" under `pages`, imported when the page is first shown.
    group: Literal["top", "bottom", "hidden"]  # Its place in the sidebar.
    count: Callable[[Memories], int] | None = None  # Runs off the GUI thread. Zero shows nothing.

    def make(self, session: Session) -> Page:
        module, name = self.maker.split(":")
        page: Page = getattr(import_module(f"{__package__}.pages.{module}"), name)(session)
        return page


@dataclass(frozen=True, slots=True)
class MenuEntry:
    menu: Literal["File", "Edit", "View", "Help"]
    text: str
    run: Callable[[Session, QWidget], object]  # The widget is the window, as a parent for dialogs.
    shortcut: str = ""
