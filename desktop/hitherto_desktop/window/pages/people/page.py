"""A list of everyone and everything named, beside the one that is chosen."""

from typing import Any

from PySide6.QtWidgets import QSplitter, QStackedWidget

from hitherto_desktop.window.page import MARGIN, Page
from hitherto_desktop.window.pages.forms import SpaceChoice
from hitherto_desktop.window.pages.people.detail import Detail
from hitherto_desktop.window.pages.people.finder import Finder
from hitherto_desktop.window.session import Session
from hitherto_desktop.window.widgets import Button, Empty, boxed, column, scrolling


class PeoplePage(Page):
    """`go("people", name=...)` chooses one."""

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.spaces = SpaceChoice(self.refresh)
        self.finder = Finder(session, "People and things", self.spaces)
        self.detail = Detail(session)
        self.finder.list.chosen.connect(self._show_chosen)
        self.finder.filled.connect(self._show_listing)
        self._scroller = scrolling(boxed(column(self.detail, None, margin=MARGIN)), "The one chosen")
        halves = QSplitter(childrenCollapsible=False, handleWidth=1)
        halves.addWidget(self.finder)
        halves.addWidget(self._scroller)
        halves.setSizes([300, 700])
        halves.setStretchFactor(1, 1)
        self._empty = Empty(
            "Nobody here yet",
            "The people, pets, places and things that you mention to your assistants are gathered here.",
            Button("Connect an assistant", lambda: session.go("assistants"), "primary"),
        )
        self._stack = QStackedWidget()
        self._stack.addWidget(halves)
        self._stack.addWidget(self._empty)
        self.setLayout(column(self._stack))
        self.setFocusProxy(self.finder.list)

    def arrive(self, wish: dict[str, Any]) -> None:
        if "name" in wish:
            self.finder.seek(wish["name"])

    def leave(self) -> None:
        self.finder.release()

    def focus_search(self) -> bool:
        return self.finder.search.take_keyboard()

    def refresh(self) -> None:
        self.finder.space = self.detail.space = self.spaces.value
        self.session.read(self, lambda memories: memories.count_by("space"), self._offer_spaces, key="spaces")
        self.finder.refresh()

    def _offer_spaces(self, counts: dict[str, int]) -> None:
        self.spaces.offer_spaces(counts)
        if self.spaces.count() > 1:
            self._stack.setCurrentIndex(0)

    def _show_listing(self, anyone: bool) -> None:
        self._stack.setCurrentIndex(0 if anyone or self.spaces.count() > 1 else 1)
        if not self.finder.list.selected:
            self.finder.list.choose(0)
        self._show_chosen()

    def _show_chosen(self) -> None:
        if self.isHidden():
            return
        name = next(iter(self.finder.list.selected), "")
        if name != self.detail.name:
            self._scroller.verticalScrollBar().setValue(0)
        self.detail.name = name
        self.detail.refresh()
